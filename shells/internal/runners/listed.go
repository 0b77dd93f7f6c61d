package runners

import (
	"slices"
	"strings"

	"rmguard/shells"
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

// LaunchListed is php and java, whose code is not read, but which start programs that the table knows.
func LaunchListed(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if c.Name == "php" {
		code := getopt.Read(c.Args, "-r --execute").Values("-r --execute").Join("\n")
		languages.SendFromPHP(e, c.State, code)
		c.State = languages.RunPlainCalls(e, c.State, code)
	}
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

// FrameworkConsole is rails runner and Django's shell, which run the code that they are given or fed.
func FrameworkConsole(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-c -e --command --environment")
	switch verb := o.Operands.First().Lead(); {
	case c.Name != "rails" && verb == "shell":
		return languages.Interpret(e, shells.Python, o.Values("-c --command"), nil, c.State)
	case c.Name != "rails" || !wordset.Has("runner r", verb) || len(o.Operands) < 2:
		return eval.UnknownProgram(e, c)
	case e.Exists(c.State, o.Operands[1]) || o.Operands[1].Is("-"):
		return languages.Interpret(e, shells.Ruby, nil, o.Operands[1:], c.State)
	}
	return languages.Interpret(e, shells.Ruby, o.Operands[1:2], o.Operands[2:], c.State)
}

// Lftp runs its own commands, which the table has as subcommands.
func Lftp(e *eval.Evaluator, c eval.Call) flow.Outcome {
	scripts := slices.Concat(getopt.Read(c.Args, "-c -e -u -p").Values("-c -e"), e.Stdin.Members())
	for _, line := range scripts.Join("\n").Split(";\n") {
		filetools.RunListed(e, eval.Call{Name: c.Name, Args: eval.SplitLikeXargs(line), State: c.State})
	}
	return eval.UnknownProgram(e, c)
}
