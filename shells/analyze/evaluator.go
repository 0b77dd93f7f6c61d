package analyze

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/paths"
)

// evaluator runs the tree that every front end yields, on every branch that can run, and gathers effects. Its handlers
// call each other freely, so they share this one type.
type evaluator struct {
	Input
	context
	os      paths.OS
	effects []shells.Effect
	reach   *reachRecord // nil unless it is asked for
	// gitVersions are the files that git has printed so far.
	gitVersions []gitVersion

	steps, scriptSteps, entries int // what is left of the budgets
	depth                       int
	serial                      int         // orders files and git steps, and tells temp names apart
	embedded                    []sym.Piece // what the placeholders in nested source stand for
	// neededNames is set when a test or a string operation meets a wildcard or search, whose matches it needs one by one.
	neededNames bool
	// listings are the searches that code has made, and walked the folders that a function goes through by recursion.
	listings []*sym.Search
	walked   []string
}

// context is what a node inherits from the nodes around it. Whoever changes it puts it back.
type context struct {
	origin
	span      syntax.Span // of the current command, in source
	argv0     text        // $0
	stdin     value       // nil if nothing is known of it
	captured  bool        // something reads the output
	tested    bool        // failure is being tested for, so set -e does not fire
	exits     *exits
	frame     *frame
	loop      *loop
	container *container
	scripts   int // how many scripts on disk are open
	batch     *batch
	calls     *activeCall

	underTestRunner bool // the program's tests are called after it has been read
	stopsAtYield    bool // a fixture is being set up
	rakeTasks       list // that rake has been asked for
	pythonTasks     list // that Invoke or Nox has been asked for
}

// origin is the text that the running code came from.
type origin struct {
	dialect shells.Dialect
	source  string
	script  string // the file on disk, if the code is from one
	line    int    // in script, when source is a string inside it; 0 when source is all of it
}

// spend counts work against the budget, and reports whether any is left. Once none is, every node gives up at once, and
// Effects reports what was left unread.
func (e *evaluator) spend(steps int) bool {
	e.steps -= steps
	return e.steps >= 0
}

// sourceOf clamps the span, since a trap or a function may run while another text is the source.
func (e *evaluator) sourceOf(span syntax.Span) string {
	return e.source[min(span.Start, len(e.source)):min(max(span.Start, span.End), len(e.source))]
}

func (e *evaluator) lineInScript() int {
	if e.script == "" || e.line > 0 {
		return e.line
	}
	return 1 + strings.Count(e.sourceOf(syntax.Span{End: e.span.Start}), "\n")
}

func (e *evaluator) emit(effect shells.Effect) {
	effect.Source, effect.Script, effect.Line = e.currentSource(), e.script, e.lineInScript()
	if e.gathersWrites() {
		e.noteEffect(&effect)
	}
	if e.spend(1) {
		e.effects = append(e.effects, effect)
	}
}

// currentSource is the running command as a message shows it.
func (e *evaluator) currentSource() string {
	if len(e.embedded) == 0 {
		return e.sourceOf(e.span)
	}
	return e.decode(e.sourceOf(e.span)).String()
}

// run returns no state at all for a node that cannot be reached.
func (e *evaluator) run(node syntax.Node, s *state) outcome {
	if s == nil || !e.spend(1) {
		return outcome{}
	}
	if node == nil {
		return success(s)
	}
	if e.depth >= maxDepth {
		e.unfinished(e.source, "it is nested too deeply")
		return either(s)
	}
	outer := e.span
	e.span = node.Pos()
	e.depth++
	o := e.runNode(node, s)
	e.depth--
	e.span = outer
	return o
}

func (e *evaluator) runNode(node syntax.Node, s *state) outcome {
	switch n := node.(type) {
	case *syntax.Sequence:
		o := success(s)
		for _, next := range n.Nodes {
			o = e.run(next, e.settle(o))
		}
		return o
	case *syntax.Chain:
		return e.runChain(n, s)
	case *syntax.Not:
		o := e.test(n.Body, s)
		return outcome{o.failed, o.ok}
	case *syntax.If:
		cond := e.test(n.Cond, s)
		return e.merge(e.run(n.Then, cond.ok), e.run(n.Else, cond.failed))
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
		return success(e.define(n, s))
	case *syntax.Try:
		return e.runTry(n, s)
	case *syntax.Assign:
		return e.assign(n, s)
	case *syntax.Expression:
		return e.runExpression(n, s)
	case *syntax.Call:
		return e.checkError(e.runCall(n, s))
	case *syntax.Redirected:
		return e.runRedirected(n, s)
	case *syntax.Unreadable:
		e.unreadable(e.sourceOf(n.Span), n.Why)
	}
	return either(s)
}

// test runs a node whose failure is expected.
func (e *evaluator) test(node syntax.Node, s *state) outcome {
	outer := e.tested
	e.tested = true
	o := e.run(node, s)
	e.tested = outer
	return o
}

// runChain sends only the failures to the right of ||, and only the successes to the right of &&. That is why "cd typo
// && rm -rf *" deletes nothing here.
func (e *evaluator) runChain(n *syntax.Chain, s *state) outcome {
	o := e.test(n.First, s)
	for i, link := range n.Links {
		run := e.test
		if i == len(n.Links)-1 {
			run = e.run
		}
		if link.Or {
			o = e.merge(success(o.ok), run(link.Node, o.failed))
		} else {
			o = e.merge(failure(o.failed), run(link.Node, o.ok))
		}
	}
	return o
}

func (e *evaluator) runSubshell(n *syntax.Subshell, s *state) outcome {
	o := e.subshell(s, func(s *state) outcome { return e.run(n.Body, s) })
	if n.Background {
		e.noteJob()
		return success(e.join(s, e.settle(o)))
	}
	return e.checkError(o)
}

// runPipe runs the stages one after another, each on what the one before has printed. zsh runs the last stage in the
// shell itself, and PowerShell all of them.
func (e *evaluator) runPipe(n *syntax.Pipe, s *state) outcome {
	outer := e.stdin
	defer func() { e.stdin = outer }()
	last := len(n.Stages) - 1
	stage := func(i int, s *state) outcome {
		if e.dialect == shells.Bash || e.dialect == shells.Cmd || e.dialect == shells.Zsh && i < last {
			return e.subshell(s, func(s *state) outcome { return e.test(n.Stages[i], s) })
		}
		return e.run(n.Stages[i], s)
	}
	for i := range last {
		o, printed := e.capture(s, func(s *state) outcome { return stage(i, s) })
		s, e.stdin = e.settle(o), printed.ok.Or(printed.failed)
	}
	if s == nil {
		return outcome{}
	}
	return stage(last, s)
}
