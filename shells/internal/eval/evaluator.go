package eval

import (
	"cmp"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/track"
	"rmguard/shells/scriptfile"
)

// MaxDepth bounds the nodes that are running, across functions and nested shells, since Go cannot recover from a full stack.
const MaxDepth = 600

const tooManySteps = "it takes too many steps to work out"

// RunCommand runs a whole command, or with a path the script on disk that holds that text, and leaves its effects in
// the tracker.
func (e *Evaluator) RunCommand(dialect shells.Dialect, command, script string) {
	if !dialect.IsShell() {
		e.NoteUnread()
	}
	start := &flow.State{Cwd: e.StartFolder(), Args: sym.Value{nil}}
	e.scriptSteps = allScriptSteps
	e.Script = script
	e.Argv0 = sym.Plain(cmp.Or(script, "bash"))
	// A NUL ends an argument but is dropped from standard input, and an agent may start its shell either way.
	source := scriptfile.Normalise(command)
	if before, _, found := strings.Cut(source, "\x00"); found {
		e.runProgram(dialect, before, start)
		source = strings.ReplaceAll(source, "\x00", "")
	}
	e.runProgram(dialect, source, start)
	if e.Steps < 0 {
		e.Source, e.Span.End = source, len(source)
		e.unfinished(source, tooManySteps)
	}
	if len(e.jobOwners) > 0 {
		e.NoteBackground()
	}
	e.AddGitRestores()
	e.AddGuesses(command, start)
}

// runProgram runs the whole command in a subshell, so that its traps fire and an exit ends only it.
func (e *Evaluator) runProgram(dialect shells.Dialect, source string, s *flow.State) {
	e.Subshell(s, func(s *flow.State) flow.Outcome { return e.runSource(dialect, source, s) })
}

// Evaluator runs the tree that every front end yields, on every branch that can run. It knows no program and no syntax
// but that of POSIX shells: the rest comes from its handlers, which call back into it for whatever they start.
type Evaluator struct {
	track.Tracker
	Scope
	Handlers *Handlers
	// Watch says which programs yield a Run effect, and GitAlias looks up an alias of git's. Either may be nil.
	Watch    func(program string) bool
	GitAlias func(dir, name string) (value string, found bool)
	// GitListing returns what a call of git that lists refs or stashes prints. It may be nil.
	GitListing func(call *shells.Invocation) (output string, known bool)

	scriptSteps int // what is left of the budget for scripts on disk
	Depth       int // of the nodes that are running
	// jobOwners holds the shells that have started a job with & and have not waited for it.
	jobOwners     map[*Exits]bool
	variables     variableCheck
	lastUnwatched string
}

// Run returns no state at all for a node that cannot be reached.
func (e *Evaluator) Run(node syntax.Node, s *flow.State) flow.Outcome {
	if s == nil || !e.Spend(1) {
		return flow.Outcome{}
	}
	if node == nil {
		return flow.Success(s)
	}
	if e.Depth >= MaxDepth {
		e.unfinished(e.Source, "it is nested too deeply")
		return flow.Either(s)
	}
	outer := e.Span
	e.Span = node.Pos()
	e.Depth++
	o := e.runNode(node, s)
	e.Depth--
	e.Span = outer
	return o
}

func (e *Evaluator) runNode(node syntax.Node, s *flow.State) flow.Outcome {
	switch n := node.(type) {
	case *syntax.Sequence:
		o := flow.Success(s)
		for _, next := range n.Nodes {
			o = e.Run(next, e.Settle(o))
		}
		return o
	case *syntax.Chain:
		return e.runChain(n, s)
	case *syntax.Not:
		o := e.test(n.Body, s)
		return flow.Outcome{OK: o.Failed, Failed: o.OK}
	case *syntax.If:
		cond := e.test(n.Cond, s)
		return e.Merge(e.Run(n.Then, cond.OK), e.Run(n.Else, cond.Failed))
	case *syntax.Pipe:
		return e.checkError(e.runPipe(n, s))
	case *syntax.Subshell:
		return e.runSubshell(n, s)
	case *syntax.Loop:
		return e.runLoop(n, s)
	case *syntax.ForEach:
		return e.runForEach(n, s)
	case *syntax.Case:
		return e.runCase(n, s)
	case *syntax.Function:
		return flow.Success(e.define(n, s))
	case *syntax.Try:
		return e.runTry(n, s)
	case *syntax.Assign:
		return e.assign(n, s)
	case *syntax.Expression:
		return e.Handlers.Expression(e, n, s)
	case *syntax.Call:
		return e.checkError(e.runCall(n, s))
	case *syntax.Redirected:
		return e.runRedirected(n, s)
	case *syntax.Unreadable:
		e.Unreadable(e.SourceOf(n.Span), n.Why)
	}
	return flow.Either(s)
}

// test runs a node whose failure is expected.
func (e *Evaluator) test(node syntax.Node, s *flow.State) flow.Outcome {
	outer := e.Tested
	e.Tested = true
	o := e.Run(node, s)
	e.Tested = outer
	return o
}

// runChain sends only the failures to the right of ||, and only the successes to the right of &&. That is why "cd typo
// && rm -rf *" deletes nothing here.
func (e *Evaluator) runChain(n *syntax.Chain, s *flow.State) flow.Outcome {
	o := e.test(n.First, s)
	for i, link := range n.Links {
		run := e.test
		if i == len(n.Links)-1 {
			run = e.Run
		}
		if link.Or {
			o = e.Merge(flow.Success(o.OK), run(link.Node, o.Failed))
		} else {
			o = e.Merge(flow.Failure(o.Failed), run(link.Node, o.OK))
		}
	}
	return o
}

func (e *Evaluator) runSubshell(n *syntax.Subshell, s *flow.State) flow.Outcome {
	o := e.Subshell(s, func(s *flow.State) flow.Outcome { return e.Run(n.Body, s) })
	if n.Background {
		e.noteJob()
		return flow.Success(e.Join(s, e.Settle(o)))
	}
	return e.checkError(o)
}

// runPipe runs the stages one after another, each on what the one before has printed. zsh runs the last stage in the
// shell itself, and PowerShell all of them.
func (e *Evaluator) runPipe(n *syntax.Pipe, s *flow.State) flow.Outcome {
	outer := e.Stdin
	defer func() { e.Stdin = outer }()
	last := len(n.Stages) - 1
	stage := func(i int, s *flow.State) flow.Outcome {
		isEarlyInZsh := e.Dialect == shells.Zsh && i < last
		if e.Dialect == shells.Bash || e.Dialect == shells.Cmd || isEarlyInZsh {
			return e.Subshell(s, func(s *flow.State) flow.Outcome { return e.test(n.Stages[i], s) })
		}
		return e.Run(n.Stages[i], s)
	}
	for i := range last {
		o, printed := e.Capture(s, func(s *flow.State) flow.Outcome { return stage(i, s) })
		s = e.Settle(o)
		e.Stdin = printed.OK.Or(printed.Failed)
	}
	if s == nil {
		return flow.Outcome{}
	}
	return stage(last, s)
}
