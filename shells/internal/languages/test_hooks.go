package languages

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// frameworkFunctions is the part of the library table for what test frameworks and rake are handed, to call later.
func frameworkFunctions(name string) libraryAction {
	// Node's module and Playwright's function are both called test.
	const modules = "vitest. @jest/globals. bun:test. @playwright/test. mocha. ava. rspec. deno. test. test."
	for module := range strings.SplitSeq(modules, " ") {
		name = strings.TrimPrefix(name, module)
	}
	switch strings.TrimSuffix(name, ".only") {
	case "describe", "suite", "context":
		return runGroup
	case "it", "test", "only", "specify", "before", "beforeeach", "beforeall":
		return runCallback
	case "after", "aftereach", "afterall":
		return keepAfterHook
	case "skip", "it.skip", "describe.skip", "xit", "xdescribe", "todo":
		return func(*eval.Expansion, Arguments) sym.Value { return sym.Value{nil} }
	case "let", "let!":
		return defineLazily
	case "monkeypatch.setenv":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			x.State = x.Set(x.State, a.get(0, "name").Members().First().String(), a.get(1, "value").OrNone())
			return sym.Value{nil}
		}
	case "monkeypatch.chdir":
		return changeDirectory
	case "tmp_path_factory.mktemp", "tmpdir_factory.mktemp":
		return newTemp
	case "task":
		return keepRakeTask
	case "namespace":
		return runNamespace
	}
	return nil
}

// runCallback runs a test, or what prepares one. The next one runs even if it throws.
func runCallback(x *eval.Expansion, a Arguments) sym.Value {
	f := a.callback()
	before := x.State
	if f == nil {
		return nil
	}
	call(x, f, Arguments{At: slices.Repeat([]sym.Value{sym.One(sym.Unknown("an argument"))}, len(f.Params))})
	x.State = cmp.Or(x.State, before)
	return sym.Value{nil}
}

// runGroup runs a block of tests and then its hooks, which still see its variables.
func runGroup(x *eval.Expansion, a Arguments) sym.Value {
	f := a.callback()
	outer := x.State.Recall(flow.AfterHooks)
	if f == nil {
		return nil
	}
	x.State = cmp.Or(x.Settle(RunFunction(x.Evaluator, f, Arguments{}, x.State.Remember(flow.AfterHooks, nil), false)), x.State)
	runAfterHooks(x, outer)
	return sym.Value{nil}
}

func keepAfterHook(x *eval.Expansion, a Arguments) sym.Value {
	if a.callback() == nil {
		return nil
	}
	x.State = x.State.Remember(flow.AfterHooks, sym.Value{append(slices.Clip(x.State.Recall(flow.AfterHooks).Members()), sym.Box(a.callback()))})
	return sym.Value{nil}
}

// runAfterHooks calls those that have been kept, and puts back those of the block around them.
func runAfterHooks(x *eval.Expansion, outer sym.Value) {
	for _, hook := range x.State.Recall(flow.AfterHooks).Members() {
		runCallback(x, Arguments{At: []sym.Value{sym.One(hook)}})
	}
	x.State = x.State.Remember(flow.AfterHooks, outer)
}

// defineLazily is RSpec's let, which is taken to be worked out at once.
func defineLazily(x *eval.Expansion, a Arguments) sym.Value {
	if f, before := a.callback(), x.State; f != nil && x.Dialect == shells.Ruby {
		v := call(x, f, Arguments{})
		x.State = x.Set(cmp.Or(x.State, before), "$"+a.get(0, "").Members().First().String(), v)
	}
	return nil
}

// cleanupMethod is unittest's addCleanup, which is taken to call its function at once.
func cleanupMethod(x *eval.Expansion, _ sym.Value, name string, a Arguments) sym.Value {
	if !wordset.Has("addcleanup addclasscleanup", name) || len(a.At) == 0 {
		return nil
	}
	before := x.State
	callValue(x, a.At[0], Arguments{a.At[1:], a.Named})
	x.State = before
	return sym.Value{nil}
}
