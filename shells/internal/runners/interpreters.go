package runners

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/gittool"
	"rmguard/shells/internal/languages"
	"rmguard/shells/internal/programs"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// Python runs code, a script or a module.
func Python(e *eval.Evaluator, c eval.Call) flow.Outcome {
	args := c.Args
	end := args.IndexOf("-c", "-m")
	if end >= 0 && end+2 < len(args) && len(getopt.Leading(args[:end], "-W -X").Operands) == 0 {
		args = slices.Insert(slices.Clone(args), end+2, sym.Plain("--")) // the rest is the program's own
	}
	o := getopt.Leading(args, "-c -m -W -X")
	if module, given := o.Value("-m"); given {
		e.EmitIfWatched(strings.Replace(module.Argument(), "django", "django-admin", 1), o.Operands, c.State)
		if module.Is("django") {
			return FrameworkConsole(e, eval.Call{Name: "django-admin", Args: o.Operands, State: c.State})
		}
		return runModule(e, module.Argument(), eval.Call{Args: o.Operands, State: c.State})
	}
	if o.Has("-V -h --version --help") {
		return eval.UnknownProgram(e, c)
	}
	if !o.Has("-c") && len(o.Operands) > 0 {
		name := e.BaseName(o.Operands[0]).Argument()
		e.EmitIfWatched(name, o.Operands[1:], c.State)
		if name == "manage.py" && IsConsoleCommand(o.Operands[1:].First().Lead()) {
			return FrameworkConsole(e, eval.Call{Name: name, Args: o.Operands[1:], State: c.State})
		}
	}
	return languages.Interpret(e, shells.Python, o.Values("-c"), o.Operands, c.State)
}

// runModule is python -m. Only a module below the working folder is read.
func runModule(e *eval.Evaluator, module string, c eval.Call) flow.Outcome {
	runTestModule(e, module, c)
	for _, suffix := range [...]string{".py", "/__main__.py"} {
		file := sym.Plain(strings.ReplaceAll(module, ".", "/") + suffix)
		if places := e.Locate(c.State, file, true); len(places) > 0 && places[0].Kind == paths.File {
			return languages.Interpret(e, shells.Python, nil, slices.Concat(sym.List{file}, c.Args), c.State)
		}
	}
	c.Name = programs.OfModule(module)
	if wordset.Has("zipfile tarfile", module) && len(c.Args) > 1 && c.Args[0].Is("-e") {
		filetools.Extract(e, c.State, filetools.Extraction{Archive: c.Args[1], Dir: track.OrDot(c.Args[2:].First())})
	} else if c.Name == "git-filter-repo" {
		return gittool.DashedGit(e, c)
	} else if printed := filetools.RunListed(e, c); printed != nil {
		return flow.Either(e.Print(c.State, printed...))
	}
	return eval.UnknownProgram(e, c)
}

const nodeValued = "-e -p -r -C --eval --print --require --import --loader --experimental-loader --input-type --env-file " +
	"--tsconfig --run --conditions --watch-path --test-reporter --test-reporter-destination --test-name-pattern " +
	"--test-skip-pattern --test-concurrency --test-timeout --test-shard --test-isolation"

// Node runs code, a script, a script of package.json or tests.
func Node(e *eval.Evaluator, c eval.Call) flow.Outcome {
	args := c.Args
	if args.First().Is("-pe") {
		args = slices.Concat(sym.PlainList("-p"), args[1:])
	}
	o := getopt.Leading(args, nodeValued)
	if script, given := o.Value("--run"); given {
		return e.Start(slices.Concat(sym.PlainList("npm", "run"), sym.List{script}, sym.PlainList("--"), o.Operands), c.State)
	}
	if o.Has("--test") {
		return runNodeTests(e, eval.Call{Args: o.Operands, State: c.State})
	}
	if o.Has("-v -c -h --version --check --help") {
		return eval.UnknownProgram(e, c)
	}
	code := o.Values("-e -p --eval --print")
	if e.Captured && o.Has("-p --print") && len(code) == 1 && !strings.ContainsAny(code[0].String(), ";\n") {
		code = sym.List{sym.Concat(sym.Plain("console.log("), code[0], sym.Plain(")"))}
	}
	return languages.Interpret(e, shells.JavaScript, code, o.Operands, c.State)
}

// BunOrDeno tells a file to run from a task or a package's script.
func BunOrDeno(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Leading(c.Args, "-e -p --eval --print --cwd")
	verb := o.Operands.First()
	if verb.Is("run") || verb.Is("eval") {
		o.Operands = getopt.Leading(o.Operands[1:], "").Operands
	}
	name := o.Operands.First().String()
	switch {
	case verb.Is("test"):
		return runNodeTests(e, c)
	case verb.Is("task") && c.Name == "deno":
		return denoTask(e, eval.Call{Args: o.Operands[1:], State: c.State})
	case verb.Is("eval") && c.Name == "deno" && len(o.Operands) > 0:
		return languages.Interpret(e, shells.JavaScript, o.Operands[:1], o.Operands[1:], c.State)
	case strings.HasPrefix(name, "npm:"):
		return e.Start(asProgram(o.Operands), c.State)
	case o.Has("-e -p --eval --print"), name == "-", wordset.Has("js mjs cjs ts mts", name[strings.LastIndexByte(name, '.')+1:]):
		return languages.Interpret(e, shells.JavaScript, o.Values("-e -p --eval --print"), o.Operands, c.State)
	case c.Name == "bun":
		return PackageManager(e, c)
	}
	return eval.UnknownProgram(e, c)
}

// RubyOrPerl runs code or a script, and with -i rewrites the files that it is given.
func RubyOrPerl(e *eval.Evaluator, c eval.Call) flow.Outcome {
	dialect := shells.Perl
	valued := "-e -E -I -M= -m= -i= -F= -C= -x="
	evaluates := "-e -E"
	if strings.HasPrefix(c.Name, "ruby") {
		dialect = shells.Ruby
		valued = "-e -r -I -C -E -i= -F= -W= -x="
		evaluates = "-e"
	}
	o := getopt.Leading(c.Args, valued)
	onlyInforms := o.Has("-c -v -h --version --help") && !o.Has(evaluates)
	if onlyInforms || o.Has("-c") {
		return eval.UnknownProgram(e, c)
	}
	if suffix, editsInPlace := o.Value("-i"); editsInPlace {
		filetools.EditInPlace(e, c.State, o.Operands[min(flow.BoolToInt(!o.Has(evaluates)), len(o.Operands)):], suffix, false)
	}
	return languages.Interpret(e, dialect, o.Values(evaluates), o.Operands, c.State)
}
