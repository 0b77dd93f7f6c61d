package runners

import (
	"slices"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/languages"
	"rmguard/shells/internal/programs"
	"rmguard/shells/internal/wordset"
)

// launchedName returns the program that php or java starts for a file: vendor/bin/pint, or ktlint-1.5.jar.
func launchedName(file string) string {
	name := file[strings.LastIndexAny(file, `/\`)+1:]
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".phar"), ".jar")
	if version := strings.IndexAny(name, "0123456789"); version > 0 {
		return strings.TrimRight(name[:version], "-_")
	}
	return name
}

// NamesListedProgram reports whether an argument of php or java is a program that the table knows.
func NamesListedProgram(arg string) bool { return len(programs.Named(launchedName(arg))) > 0 }

// LaunchListed is java or php, as far as they start a program that the table knows.
func LaunchListed(e *eval.Evaluator, c eval.Call) flow.Outcome {
	for i, arg := range c.Args {
		if !strings.HasPrefix(arg.Lead(), "-") && NamesListedProgram(arg.Lead()) {
			filetools.RunListed(e, eval.Call{Name: launchedName(arg.Lead()), Args: c.Args[i+1:], State: c.State})
			break
		}
	}
	return eval.UnknownProgram(e, c)
}

// NamesListedPackage reports whether an argument of go is such a program.
func NamesListedPackage(arg string) bool {
	name := programs.OfPackage(arg)
	return !strings.HasPrefix(arg, ".") && len(programs.Named(name[strings.LastIndexByte(name, '/')+1:])) > 0
}

// GoRun is go run, go tool and go test, for Go files and for a package whose last name is a program that the table knows.
func GoRun(e *eval.Evaluator, c eval.Call) flow.Outcome {
	verb := c.Args.First().Lead()
	if !wordset.Has("run tool test", verb) {
		return eval.UnknownProgram(e, c)
	}
	argv := asProgram(getopt.Leading(c.Args[1:], "").Operands)
	if verb != "test" && NamesListedPackage(argv.First().Lead()) {
		filetools.RunListed(e, eval.Call{Name: e.BaseName(argv[0]).Lead(), Args: argv[1:], State: c.State})
	} else if verb != "tool" && c.Args.IndexOf("-c", "-n", "-list") < 0 {
		languages.RunGoFiles(e, c.State, argv, verb == "test")
	}
	return eval.UnknownProgram(e, c)
}

// Lftp runs its own commands, which the table has as subcommands.
func Lftp(e *eval.Evaluator, c eval.Call) flow.Outcome {
	scripts := slices.Concat(getopt.Read(c.Args, "-c -e -u -p").Values("-c -e"), e.Stdin.Members())
	for _, line := range scripts.Join("\n").Split(";\n") {
		filetools.RunListed(e, eval.Call{Name: c.Name, Args: eval.SplitLikeXargs(line), State: c.State})
	}
	return eval.UnknownProgram(e, c)
}
