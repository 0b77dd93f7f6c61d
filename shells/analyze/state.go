package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// state is what is known at one point of a command. It is never changed in place; nil means that the point cannot be
// reached.
type state struct {
	cwd       []text // alternatives, absolute and with their links as typed
	vars      *table[variable]
	functions *table[[]*function] // alternatives; a nil one means "not defined"
	args      value
	traps     []*trap
	options   shellOptions

	// What outlives a subshell:
	files   *table[file]
	moves   *move
	sweeps  *sweep
	steps   []gitStep
	printed value // while the output is captured
	// murky is set once something that was not read may have set variables, and busy once it may have made files.
	murky, busy bool
}

type variable struct {
	value    value // nil if it is as in the environment
	exported bool
	removed  bool // by unset
}

type shellOptions uint8

const (
	exitOnError shellOptions = 1 << iota
	exitOnUnset
	noGlob
	dotGlob
)

// outcome is the states in which a node may succeed and fail.
type outcome struct{ ok, failed *state }

func either(s *state) outcome  { return outcome{s, s} }
func success(s *state) outcome { return outcome{ok: s} }
func failure(s *state) outcome { return outcome{failed: s} }

// verdict is the outcome of a test that changes nothing.
func verdict(s *state, mayPass, mayFail bool) (o outcome) {
	if mayPass {
		o.ok = s
	}
	if mayFail {
		o.failed = s
	}
	return o
}

// each changes both states.
func (o outcome) each(change func(*state) *state) (changed outcome) {
	if o.ok != nil {
		changed.ok = change(o.ok)
	}
	if o.failed == o.ok {
		return either(changed.ok)
	}
	if o.failed != nil {
		changed.failed = change(o.failed)
	}
	return changed
}

func (s *state) with(change func(*state)) *state {
	changed := *s
	change(&changed)
	return &changed
}

func (e *evaluator) variableName(name string) string {
	if e.os == paths.Windows && !e.dialect.IsPOSIX() && !strings.HasPrefix(name, "$") {
		return strings.ToUpper(name)
	}
	return name
}

// set gives a variable a value. It stays exported if it was, and outside POSIX shells all but "$" names are.
func (e *evaluator) set(s *state, name string, v value) *state {
	name = e.variableName(name)
	old, assigned := s.vars.get(name)
	if !assigned {
		_, old.exported = e.environment(name)
	}
	exported := old.exported || !e.dialect.IsPOSIX() && !strings.HasPrefix(name, "$")
	return s.bind(name, variable{value: v, exported: exported})
}

func (s *state) bind(name string, v variable) *state {
	return s.with(func(s *state) { s.vars = s.vars.with(name, v) })
}

// restore gives the named variables back the values that they had in earlier.
func (e *evaluator) restore(s, earlier *state, names []string) *state {
	for _, name := range names {
		old, assigned := earlier.vars.get(name)
		if !assigned {
			_, old.exported = e.environment(name)
		}
		s = s.bind(name, old)
	}
	return s
}

// get returns a variable's value in the command, else in the hook's environment, else a hole.
func (e *evaluator) get(s *state, name string) value {
	name = e.variableName(name)
	if v, _ := s.vars.get(name); v.value != nil {
		return v.value
	}
	if name == "PWD" {
		return alternatives(s.cwd)
	}
	if inherited, set := e.environment(name); set {
		return one(plain(inherited))
	}
	missing := piece{kind: hole, flags: unset, text: e.variableAsTyped(name)}
	if !e.dialect.IsShell() && strings.HasPrefix(name, "$") {
		return e.global(s, name[1:])
	}
	if !s.murky {
		missing.flags |= orphan
	}
	return one(text{missing})
}

func (e *evaluator) variableAsTyped(name string) string {
	switch {
	case strings.HasPrefix(name, "$"):
		return name
	case e.dialect == shells.PowerShell:
		return "$env:" + name
	case e.dialect == shells.Cmd:
		return "%" + name + "%"
	}
	return "$" + name
}

func (e *evaluator) environment(name string) (string, bool) {
	if strings.HasPrefix(name, "$") {
		return "", false
	}
	if e.container != nil {
		return "/root", name == "HOME"
	}
	inherited, set := e.Machine.Getenv(name)
	if name == "HOME" && inherited == "" && e.dialect.IsPOSIX() && e.Machine.Home() != "" {
		return e.Machine.Home(), true // as a login shell or Git Bash sets it
	}
	return inherited, set
}

func alternatives(texts []text) (v value) {
	for _, t := range texts {
		v = v.or(one(t))
	}
	return v
}

// join returns a state that covers both.
func (e *evaluator) join(a, b *state) *state {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	s := *a
	if !list(a.cwd).equal(b.cwd) {
		e.spend(len(a.cwd) * len(b.cwd) / 32)
		s.cwd = alternatives(a.cwd).or(alternatives(b.cwd)).members()
	}
	a.vars.differences(b.vars, func(name string) {
		e.spend(1)
		mine, _ := a.vars.get(name)
		theirs, _ := b.vars.get(name)
		if !mine.value.same(theirs.value) || mine.exported != theirs.exported {
			joined := defaulted(rejoined(e.get(a, name), e.get(b, name))).each(adopted)
			e.spend(joined.weight())
			s.vars = s.vars.with(name, variable{value: joined, exported: mine.exported || theirs.exported})
		}
	})
	a.functions.differences(b.functions, func(name string) {
		if mine, theirs := a.definitions(name), b.definitions(name); !slices.Equal(mine, theirs) {
			s.functions = s.functions.with(name, union(mine, theirs))
		}
	})
	s.files, s.sweeps = e.joinFiles(a.files, b.files), e.joinSweeps(a.sweeps, b.sweeps)
	if b.moves.count() > a.moves.count() {
		s.moves = b.moves
	}
	s.args, s.printed = a.args.or(b.args), a.printed.or(b.printed)
	s.traps, s.steps = union(a.traps, b.traps), joinSteps(a.steps, b.steps)
	s.options = a.options&b.options | (a.options|b.options)&dotGlob
	s.murky, s.busy = a.murky || b.murky, a.busy || b.busy
	return &s
}

// defaulted gives [ -z "$X" ] && X=build the value of ${X:-build}: a variable that is not set takes the default.
func defaulted(v value) value {
	for i := 0; len(v) == 2 && i < 2; i++ {
		if tested, other := v[i].first(), v[1-i].first(); len(tested) == 1 && tested.flagged(presumed) && len(other) > 0 && !other.flagged(unset) {
			return value{v[1-i]}
		}
	}
	return v
}

// adopted clears the mark of a variable that nothing can have set, since one branch did.
func adopted(t text) text {
	if len(t) == 1 && t[0].flags&orphan != 0 {
		return text{{kind: hole, flags: unset, text: t[0].text}}
	}
	return t
}

func union[T comparable](a, b []T) []T {
	a = slices.Clip(a)
	for _, member := range b {
		if !slices.Contains(a, member) {
			a = append(a, member)
		}
	}
	return a
}

// merge returns an outcome that covers both.
func (e *evaluator) merge(a, b outcome) outcome {
	ok := e.join(a.ok, b.ok)
	if a.ok == a.failed && b.ok == b.failed {
		return either(ok)
	}
	return outcome{ok, e.join(a.failed, b.failed)}
}

// settle forgets whether a node succeeded.
func (e *evaluator) settle(o outcome) *state { return e.join(o.ok, o.failed) }

// after is s once a subshell of it has ended in inner.
func (s *state) after(inner *state) *state {
	if inner.files == s.files && inner.moves == s.moves && inner.sweeps == s.sweeps && inner.busy == s.busy && inner.printed.same(s.printed) && slices.Equal(inner.steps, s.steps) {
		return s
	}
	return s.with(func(s *state) {
		s.files, s.moves, s.sweeps, s.steps, s.printed, s.busy = inner.files, inner.moves, inner.sweeps, inner.steps, inner.printed, inner.busy
	})
}

// child is the state in which a program started from s begins.
func (s *state) child(args list) *state {
	child := s.with(func(s *state) { s.vars, s.functions, s.traps, s.options, s.args = nil, nil, nil, 0, value{args} })
	s.vars.differences(nil, func(name string) {
		if v, _ := s.vars.get(name); v.exported {
			child.vars = child.vars.with(name, v)
		}
	})
	return child
}
