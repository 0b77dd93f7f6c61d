package languages

import (
	"slices"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
)

// printingFunctions is the part of the library table that writes a line to standard output.
func printingFunctions(name string) libraryAction {
	switch name {
	case "print", "console.log", "puts":
		return printLine
	}
	return nil
}

// printLine adds to the program's output, if something reads that.
func printLine(x *eval.Expansion, a Arguments) sym.Value {
	earlier := x.State.Recall(flow.StandardOutput)
	if earlier == nil {
		return nil
	}
	line := sym.One(sym.Unknown("its output"))
	if len(a.At) == 1 && len(a.Named.Keys) == 0 {
		line = a.At[0]
	}
	x.Spend(len(earlier.Members()) / 16)
	x.State = x.State.Remember(flow.StandardOutput, sym.Value{slices.Clip(earlier.Members())}.FollowedBy(line))
	return sym.Value{nil}
}

// printsOnlyLines reports whether all that code writes can be taken to go through printLine.
func printsOnlyLines(code sym.Text) bool {
	others := []string{"stdout", "STDOUT", "system", "subprocess", "exec", "spawn", "`", "exit", "pprint"}
	return !slices.ContainsFunc(others, code.Contains)
}

// isWorkedOut reports whether a program has printed something, and nothing that is not known.
func isWorkedOut(printed sym.Value) bool {
	lines := printed.Members()
	return len(lines) > 0 && !slices.ContainsFunc(lines, func(line sym.Text) bool { return line.Has(sym.Hole, sym.Boxed) })
}
