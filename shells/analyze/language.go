package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/inline"
	"rmguard/shells/paths"
)

func runInline(e *evaluator, s *state) outcome {
	if !inline.MayAct(e.source) {
		return either(s)
	}
	return e.run(inline.Parse(e.source, e.dialect), s)
}

func interpreters(name string) command {
	switch strings.TrimRight(name, "0123456789.") {
	case "python", "pythonw", "pypy", "py":
		return acting(python)
	case "node", "nodejs", "tsx", "ts-node", "zx":
		return acting(node)
	case "bun", "deno":
		return acting(bunOrDeno)
	case "ruby", "perl":
		return acting(rubyOrPerl)
	}
	return command{}
}

// interpret runs code if there is any, and else the script that the first argument names, or standard input.
func (e *evaluator) interpret(dialect shells.Dialect, code, args list, s *state) outcome {
	argv := slices.Concat(plainList("-c"), args)
	if code == nil {
		if argv = args; len(args) == 0 {
			argv = plainList("-")
		}
	}
	captured := e.captured
	e.captured = false // there it means that a function's result is wanted
	o := e.inChild(argv, s, func(s *state) outcome {
		if s = s.bind(argumentsVariable, variable{value: s.args}); code != nil {
			return e.runText(dialect, code.join("\n"), s)
		}
		ran, _ := e.runFile(dialect, argv[0], s)
		return ran
	})
	e.captured = captured
	return unknownProgram(e, call{s: e.join(s, e.settle(o))})
}

func python(e *evaluator, c call) outcome {
	args := c.args
	if end := slices.IndexFunc(args, func(t text) bool { return t.is("-c") || t.is("-m") }); end >= 0 && end+2 < len(args) && len(leadingOptions(args[:end], "-W -X").operands) == 0 {
		args = slices.Insert(slices.Clone(args), end+2, plain("--")) // the rest is the program's own
	}
	o := leadingOptions(args, "-c -m -W -X")
	if module, given := o.value("-m"); given {
		e.announce(strings.Replace(module.argument(), "django", "django-admin", 1), o.operands, c.s)
		return e.runModule(module.argument(), call{args: o.operands, s: c.s})
	}
	if o.has("-V -h --version --help") {
		return unknownProgram(e, c)
	}
	if !o.has("-c") && len(o.operands) > 0 {
		e.announce(e.baseName(o.operands[0]).argument(), o.operands[1:], c.s)
	}
	return e.interpret(shells.Python, o.values("-c"), o.operands, c.s)
}

// runModule is python -m. Only a module below the working folder is read.
func (e *evaluator) runModule(module string, c call) outcome {
	if module == "venv" || module == "virtualenv" {
		return virtualEnvironment(e, c)
	}
	for _, suffix := range [...]string{".py", "/__main__.py"} {
		file := plain(strings.ReplaceAll(module, ".", "/") + suffix)
		if places := e.locate(c.s, file, true); len(places) > 0 && places[0].Kind == paths.File {
			return e.interpret(shells.Python, nil, slices.Concat(list{file}, c.args), c.s)
		}
	}
	return unknownProgram(e, c)
}

// announce shows the caller a script or module as the program that it is, such as manage.py.
func (e *evaluator) announce(name string, args list, s *state) {
	if e.Watch != nil && e.Watch(name) {
		e.emitRun(call{name, args, s})
	}
}

func node(e *evaluator, c call) outcome {
	args := c.args
	if args.first().is("-pe") {
		args = slices.Concat(plainList("-p"), args[1:])
	}
	o := leadingOptions(args, "-e -p -r --eval --print --require --import --loader --input-type --env-file --tsconfig")
	if o.has("-v -c -h --version --check --help --test") {
		return unknownProgram(e, c)
	}
	return e.interpret(shells.JavaScript, o.values("-e -p --eval --print"), o.operands, c.s)
}

func bunOrDeno(e *evaluator, c call) outcome {
	o := leadingOptions(c.args, "-e -p --eval --print --cwd")
	verb := o.operands.first()
	if verb.is("run") || verb.is("eval") {
		o.operands = leadingOptions(o.operands[1:], "").operands
	}
	name := o.operands.first().String()
	switch {
	case verb.is("eval") && c.name == "deno" && len(o.operands) > 0:
		return e.interpret(shells.JavaScript, o.operands[:1], o.operands[1:], c.s)
	case o.has("-e -p --eval --print"), name == "-", inSet("js mjs cjs ts mts", name[strings.LastIndexByte(name, '.')+1:]):
		return e.interpret(shells.JavaScript, o.values("-e -p --eval --print"), o.operands, c.s)
	case c.name == "bun":
		return packageManager(e, c)
	}
	return unknownProgram(e, c)
}

func rubyOrPerl(e *evaluator, c call) outcome {
	dialect, valued, evaluates := shells.Perl, "-e -E -I -M= -m= -i= -F= -C= -x=", "-e -E"
	if strings.HasPrefix(c.name, "ruby") {
		dialect, valued, evaluates = shells.Ruby, "-e -r -I -C -E -i= -F= -W= -x=", "-e"
	}
	o := leadingOptions(c.args, valued)
	if o.has("-c -v -h --version --help") && !o.has(evaluates) || o.has("-c") {
		return unknownProgram(e, c)
	}
	if o.has("-i") {
		for _, file := range o.operands[min(boolToInt(!o.has(evaluates)), len(o.operands)):] {
			e.affect(c.s, file, shells.Effect{Kind: shells.Change}, false)
		}
	}
	return e.interpret(dialect, o.values(evaluates), o.operands, c.s)
}
