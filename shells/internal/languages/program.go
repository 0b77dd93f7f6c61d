package languages

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/inline"
	"rmguard/shells/internal/sym"
)

// runProgramText runs Python, JavaScript, Ruby or Perl, and then the tests and tasks that it has only declared.
func runProgramText(e *eval.Evaluator, s *flow.State) flow.Outcome {
	tree, defined := inline.ParseWithDefinitions(e.Source, e.Dialect)
	isTest := e.UnderTestRunner
	tasks := e.PythonTasks
	e.UnderTestRunner = false
	e.PythonTasks = nil // for what it starts in turn
	isImported := isTest || tasks != nil
	if isImported && e.Dialect == shells.Python {
		s = e.Set(s, "$__name__", sym.One(sym.Plain("tests")))
	}
	isTest = isTest || slices.ContainsFunc([]string{"unittest.main(", "pytest.main(", "minitest/autorun", "test/unit", "node:test"},
		func(start string) bool { return strings.Contains(e.Source, start) })
	if isTest && e.Dialect != shells.Python {
		m := mocksIn(e.Source)
		if m.disk {
			return flow.Either(s)
		}
		s = withMocks(e, s, m)
	}

	o := e.Run(tree, s)
	x := e.Expansion(e.Settle(o))
	if x.State == nil {
		return o
	}
	if isTest {
		runTestFunctions(e, defined, x.State)
	}
	runAfterHooks(&x, nil)
	if e.Dialect == shells.Python && !isImported {
		runDecoratedCommands(&x, defined)
	}
	if x.State == nil {
		return o
	}
	runRakeTasks(&x)
	runPythonTasks(&x, tasks, defined)
	return o
}

// RunInline runs the evaluator's source as a program, unless no word in it could lead to an effect.
func RunInline(e *eval.Evaluator, s *flow.State) flow.Outcome {
	// A test that does nothing itself still has its fixtures.
	isWanted := e.UnderTestRunner || e.PythonTasks != nil || s.Recall(flow.StandardOutput) != nil
	if !isWanted && !inline.MayAct(e.Source) && !mayWrite(e.Source) {
		return flow.Either(s)
	}
	return runProgramText(e, s)
}

// Interpret runs code if there is any, and else the script that the first argument names, or standard input.
func Interpret(e *eval.Evaluator, dialect shells.Dialect, code, args sym.List, s *flow.State) flow.Outcome {
	argv := slices.Concat(sym.PlainList("-c"), args)
	if code == nil {
		argv = args
		if len(args) == 0 {
			argv = sym.PlainList("-")
		}
	}
	captured := e.Captured
	e.Captured = false // there it means that a function's result is wanted
	var printed sym.Value
	o := e.InChild(argv, s, func(s *flow.State) flow.Outcome {
		s = s.Remember(flow.ProgramArguments, s.Args)
		if code == nil {
			ran, _ := e.RunFile(dialect, argv[0], s)
			return ran
		}
		if captured && dialect != shells.Perl && printsOnlyLines(code.Join("\n")) {
			s = s.Remember(flow.StandardOutput, sym.Value{nil})
		}
		ran := e.RunText(dialect, code.Join("\n"), s)
		if end := e.Settle(ran); end != nil {
			printed = end.Recall(flow.StandardOutput)
		}
		return ran
	})
	e.Captured = captured
	if isWorkedOut(printed) {
		return flow.Either(e.PrintValue(e.Settle(o), printed))
	}
	return eval.UnknownProgram(e, eval.Call{State: e.Join(s, e.Settle(o))})
}
