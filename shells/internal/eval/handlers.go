package eval

import (
	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
)

// Call is a command with its words expanded, for one alternative of their values.
type Call struct {
	Name  string // as the command table knows it
	Args  sym.List
	State *flow.State
}

// Handler does what a program would, as far as that matters: it emits its effects, and returns the states that it leaves.
type Handler func(e *Evaluator, c Call) flow.Outcome

// Command is a row of the command table.
type Command struct {
	Kind CommandKind
	Run  Handler
	// Needs, if set, is true of an argument without which the command has no effect. The prefilter uses it.
	Needs func(arg string) bool
	// IsInterpreter is true of a program whose arguments may be code in a programming language.
	IsInterpreter bool

	// A wrapper runs the rest of its arguments, and is described by sets of words instead of code:
	Subcommands string // one of which must come first
	Valued      string // options that take a value, as for getopt
	Inert       string // options with which nothing is run
	Chdir       string // options that give the folder to run in
	Script      string // options whose value is a shell command
	Operands    int    // how many come before the command
	InShell     bool   // the command runs in the calling shell
}

// CommandKind tells the prefilter which programs it may pass without reading their arguments.
type CommandKind uint8

// The kinds of command. A Wrapper has the effects of the program that it starts.
const (
	StateOnly CommandKind = iota // it has no effect itself, though it may print or change what later commands do
	Acts
	Wrapper
)

// Handlers is what the evaluator leaves to the packages above it.
type Handlers struct {
	// Lookup is the command table.
	Lookup func(name string) Command
	// Listed emits what the table of programs says of a call, and returns what the call prints if that is known.
	Listed func(e *Evaluator, c Call) sym.List
	// FrontEnd is asked for every dialect that is no POSIX shell.
	FrontEnd func(dialect shells.Dialect) FrontEnd
	// ActsInWindowsShell reports whether a name is a cmdlet or one of cmd's builtins that may have an effect.
	ActsInWindowsShell func(name string) bool
	// Expression and Operation work out the nodes that only PowerShell and the programming languages have.
	Expression func(e *Evaluator, n *syntax.Expression, s *flow.State) flow.Outcome
	Operation  func(x *Expansion, p *syntax.Operation) sym.Value
	// CallByName calls a function that is named without arguments, which in Ruby is a call.
	CallByName func(x *Expansion, f *flow.Function) sym.Value
}

// FrontEnd is what differs between the dialects that are no POSIX shell.
type FrontEnd struct {
	// Run parses the evaluator's source and runs it.
	Run func(e *Evaluator, s *flow.State) flow.Outcome
	// Call expands and runs a call that has words.
	Call func(e *Evaluator, n *syntax.Call, s *flow.State) flow.Outcome
	// RedirectTarget expands the file of a redirection.
	RedirectTarget func(x *Expansion, target syntax.Word) sym.Value
}
