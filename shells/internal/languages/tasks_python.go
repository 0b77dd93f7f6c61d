package languages

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/inline"
	"rmguard/shells/internal/sym"
)

// taskContext names what Invoke and Nox hand to a task, for the library table.
const taskContext = "task context"

// InvokeOrNox runs the named functions of tasks.py or noxfile.py.
func InvokeOrNox(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-f -p -k -t --noxfile --python")
	file := sym.Plain("tasks.py")
	if c.Name == "nox" {
		file = append(o.Values("-f --noxfile"), sym.Plain("noxfile.py"))[0]
	}
	if len(o.Operands) > 0 && !o.Has("-l -h -R --list --help --dry --version") && e.Exists(c.State, file) {
		e.Subshell(c.State, func(s *flow.State) flow.Outcome {
			e.PythonTasks = o.Operands
			return Interpret(e, shells.Python, nil, sym.List{file}, s)
		})
	}
	return eval.UnknownProgram(e, c)
}

func runPythonTasks(x *eval.Expansion, names sym.List, defined []inline.Definition) {
	context := sym.One(sym.Text{{Kind: sym.Hole, Flags: sym.Symbol | sym.Unset, Text: taskContext}})
	for _, name := range names {
		isNamed := func(d inline.Definition) bool { return d.Name == strings.ReplaceAll(name.Lead(), "-", "_") }
		if i := slices.IndexFunc(defined, isNamed); i >= 0 && x.State != nil {
			call(x, &flow.Function{Function: defined[i].Function, Origin: x.Origin}, Arguments{At: []sym.Value{context}})
		}
	}
}

func taskFunctions(name string) libraryAction {
	switch name {
	case taskContext + ".run", taskContext + ".sudo":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			if len(a.At) > 1 { // Nox takes the words one by one
				return startEach(x, commandWords(a.At), a)
			}
			return startShell(x, a)
		}
	case taskContext + ".cd", taskContext + ".chdir":
		return changeDirectory
	}
	return nil
}
