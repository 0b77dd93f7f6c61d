package flow

import (
	"slices"

	"rmguard/shells"
	"rmguard/shells/internal/persistent"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
)

// Origin is the text that the running code came from.
type Origin struct {
	Dialect shells.Dialect
	Source  string
	Script  string // the file on disk, if the code is from one
	Line    int    // in script, when source is a string inside it; 0 when source is all of it
}

// Trap is a signal's handler. It keeps its origin, since it runs when another text may be the source.
type Trap struct {
	Origin
	Signal string
	Code   sym.Text
}

// Function is a definition, or as an object a script block, with the text that it came from.
type Function struct {
	*syntax.Function
	Origin
}

func (*Function) IsObject() {}

// Definitions returns what a name may be defined as. A nil member means that it may not be defined.
func (s *State) Definitions(name string) []*Function {
	if defined, _ := s.Functions.Get(name); defined != nil {
		return defined
	}
	return notDefined[:]
}

var notDefined [1]*Function

// BoolToInt is 1 for true.
func BoolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// State is what is known at one point of a command. It is never changed in place; nil means that the point cannot be
// reached.
type State struct {
	Cwd       []sym.Text // alternatives, absolute and with their links as typed
	Vars      *persistent.Map[Variable]
	Functions *persistent.Map[[]*Function] // alternatives; a nil one means "not defined"
	Args      sym.Value
	Traps     []*Trap
	Options   ShellOptions

	// What outlives a subshell:
	Files          *persistent.Map[File]
	Moves          *Move
	RemovedMatches *RemovedMatches
	GitSteps       []GitStep
	Printed        sym.Value                  // while the output is captured
	Guards         *persistent.Map[sym.Value] // what tests have shown about holes, by their source
	// MayHaveSetVariables is set once something that was not read may have set variables, and busy once it may have made files.
	MayHaveSetVariables, MayHaveMadeFiles bool
}

// Variable is what the command has done to a name. The zero Variable is one that it has not touched.
type Variable struct {
	Value    sym.Value // nil if it is as in the environment
	Exported bool
	Removed  bool // by unset
}

// ShellOptions holds only the options that change what a later command reaches.
type ShellOptions uint8

// The options: set -e, set -u, set -f, dotglob and extendedglob.
const (
	ExitOnError ShellOptions = 1 << iota
	ExitOnUnset
	NoGlob
	DotGlob
	ExtendedGlob // of zsh
)

// With returns a changed copy. The tables in it are shared, so that costs little.
func (s *State) With(change func(*State)) *State {
	changed := *s
	change(&changed)
	return &changed
}

// After is s once a subshell of it has ended in inner.
func (s *State) After(inner *State) *State {
	sameDisk := inner.Files == s.Files && inner.Moves == s.Moves && inner.RemovedMatches == s.RemovedMatches
	sameHistory := inner.MayHaveMadeFiles == s.MayHaveMadeFiles && slices.Equal(inner.GitSteps, s.GitSteps)
	if sameDisk && sameHistory && inner.Printed.Same(s.Printed) && inner.Guards == s.Guards {
		return s
	}
	return s.With(func(s *State) {
		s.Files = inner.Files
		s.Moves = inner.Moves
		s.RemovedMatches = inner.RemovedMatches
		s.GitSteps = inner.GitSteps
		s.MayHaveMadeFiles = inner.MayHaveMadeFiles
		s.Printed = inner.Printed
		s.Guards = inner.Guards
	})
}

// Child is the state in which a program started from s begins.
func (s *State) Child(args sym.List) *State {
	child := s.With(func(s *State) {
		s.Vars = nil
		s.Functions = nil
		s.Traps = nil
		s.Options = 0
		s.Args = sym.Value{args}
	})
	s.Vars.Differences(nil, func(name string) {
		if v, _ := s.Vars.Get(name); v.Exported {
			child.Vars = child.Vars.With(name, v)
		}
	})
	return child
}

// Union returns a with the members of b that it lacks. It never writes to a's array, which other states may share.
func Union[T comparable](a, b []T) []T {
	a = slices.Clip(a)
	for _, member := range b {
		if !slices.Contains(a, member) {
			a = append(a, member)
		}
	}
	return a
}

// Bind sets a variable exactly as given, without the rules for case and export that a shell applies.
func (s *State) Bind(name string, v Variable) *State {
	return s.With(func(s *State) { s.Vars = s.Vars.With(name, v) })
}
