package languages

import (
	"slices"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// consoleFunctions is the part of the library table by which code runs its framework's own commands. Each is shown as
// that command, which the framework's pack knows.
func consoleFunctions(name string) libraryAction {
	last := name[strings.LastIndexByte(name, '.')+1:]
	switch {
	case last == "call_command":
		return callDjangoCommand
	case last == "execute_from_command_line":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			argv := a.get(0, "argv").Texts()
			return runInFramework(x, "manage.py", argv[min(1, len(argv)):])
		}
	case name == "rake.application":
		return func(*eval.Expansion, Arguments) sym.Value {
			return sym.One(sym.Text{{Kind: sym.Hole, Flags: sym.Symbol | sym.Unset, Text: "Rake.Task"}})
		}
	case name == "rake.task.invoke_task", name == "rails.command.invoke":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return runInFramework(x, "rails", a.get(0, "").Texts())
		}
	case strings.HasPrefix(name, "rake.task.") && wordset.Has("invoke execute", last):
		task := strings.TrimSuffix(strings.TrimPrefix(name, "rake.task."), "."+last)
		return func(x *eval.Expansion, _ Arguments) sym.Value { return runInFramework(x, "rails", sym.PlainList(task)) }
	case strings.Contains(name, "databasetasks.") && isDestructiveDatabaseTask(last), name == "databasecleaner.clean_with":
		return func(x *eval.Expansion, _ Arguments) sym.Value {
			return runInFramework(x, "rails", sym.PlainList("db:purge"))
		}
	}
	return nil
}

func isDestructiveDatabaseTask(method string) bool {
	return slices.ContainsFunc([]string{"drop", "purge", "truncate", "load_schema", "reconstruct"}, func(start string) bool {
		return strings.HasPrefix(method, start)
	})
}

// callDjangoCommand writes an option that is given by name, such as plan=True, as it is on the command line.
func callDjangoCommand(x *eval.Expansion, a Arguments) sym.Value {
	words := commandWords(a.At).Members()
	for i, name := range a.Named.Keys {
		if a.Named.Values[i].IsTrue() && a.Named.Values[i][0].First().Is("True") {
			words = append(slices.Clip(words), sym.Plain("--"+name))
		}
	}
	return runInFramework(x, "manage.py", words)
}

func runInFramework(x *eval.Expansion, program string, words sym.List) sym.Value {
	if !isTestOfModels(x) {
		x.EmitIfWatched(program, words, x.State)
	}
	return sym.One(sym.Unknown("its result"))
}
