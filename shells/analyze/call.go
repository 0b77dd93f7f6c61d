package analyze

import (
	"slices"
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/posix"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
)

// call is a command with its words expanded, for one alternative of their values.
type call struct {
	name string // as the command table knows it
	args list
	s    *state
}

type handler func(e *evaluator, c call) outcome

func (e *evaluator) runCall(n *syntax.Call, s *state) (o outcome) {
	if len(n.Words) == 0 {
		o = success(s)
		for _, assign := range n.Assigns {
			o = e.assign(assign, e.settle(o))
		}
		return o
	}
	if !e.dialect.IsPOSIX() {
		return frontEndOf(e.dialect).call(e, n, s)
	}
	if name, _ := n.Words[0].Bare(); posix.IsDeclaration(name) {
		return e.declare(name, n.Words[1:], s)
	}
	// The words are expanded before the assignments in front of them take effect.
	x := e.expansion(s)
	argvs := x.words(n.Words)
	outer, inner := x.s, x.s
	var assigned []string
	for _, assign := range n.Assigns {
		inner = e.export(e.settle(e.assign(assign, inner)), assign.Name)
		assigned = append(assigned, assign.Name)
	}
	if inner == nil {
		return o
	}
	for _, argv := range argvs {
		o = e.merge(o, e.runShellCommand(argv, inner))
	}
	if name, _ := n.Words[0].Bare(); name == "[" || name == "test" || len(n.Words) > 1 && n.Words[1].Whole {
		o = e.learnFromTest(n.Words[1:], o)
	}
	if assigned == nil {
		return o
	}
	return o.each(func(s *state) *state { return e.restore(s, outer, assigned) })
}

// runShellCommand runs a function if the name is one, and else a builtin or program.
func (e *evaluator) runShellCommand(argv list, s *state) (o outcome) {
	name, known := argv.First().Known()
	if !known || len(argv) == 0 {
		return e.runArgv(argv, s)
	}
	if s.vars != nil {
		o = e.runAlias(name, argv[1:], s)
	}
	for _, f := range s.definitions(name) {
		if f == nil {
			o = e.merge(o, e.runArgv(argv, s))
		} else {
			o = e.merge(o, e.callFunction(f, argv[1:], s))
		}
	}
	return o
}

// start runs a program as another one starts it: in a process of its own.
func (e *evaluator) start(argv list, s *state) outcome {
	return e.subshell(s, func(s *state) outcome { return e.runArgv(argv, s) })
}

// runArgv runs a builtin or program from the command table, or a script on disk.
func (e *evaluator) runArgv(argv list, s *state) outcome {
	if len(argv) == 0 || s == nil {
		return success(s)
	}
	if !e.spend(1+len(argv)/8) || e.depth >= maxDepth {
		e.unfinished(e.source, "it is nested too deeply")
		return either(s)
	}
	e.depth++
	defer func() { e.depth-- }()

	name, known := e.programName(argv[0])
	if !known {
		return e.runUnknownProgram(argv, s)
	}
	c := call{name: name, args: argv[1:], s: s}
	e.noteCall(argv[0], c)
	if e.Watch != nil && e.Watch(name) {
		e.emitRun(c)
	}
	if printed := append(e.runListed(c), e.serversList(c)...); printed != nil {
		return either(e.print(s, printed...))
	}
	row := lookup(name)
	if e.mayBeScript(argv[0], row) {
		if o, isScript := e.runExecutable(argv[0], c); isScript && row.kind == stateOnly {
			return o
		}
	}
	switch {
	case row.run != nil:
		return row.run(e, c)
	case row.kind == wrapper:
		return e.runWrapped(row, c)
	}
	return unknownProgram(e, c)
}

// programName drops a program's folder and suffix, and its case, which macOS and Windows ignore.
func (e *evaluator) programName(program text) (string, bool) {
	typed, known := program.Known()
	if !known {
		parts := program.Split(e.separators())
		if typed, known = parts[len(parts)-1].Known(); !known || len(parts) == 1 {
			return "", false
		}
	}
	name := strings.ToLower(typed[strings.LastIndexAny(typed, e.separators())+1:])
	if e.dialect == shells.Zsh {
		name = strings.TrimPrefix(name, "=")
	}
	return trimProgramSuffix(name), true
}

func trimProgramSuffix(name string) string {
	for _, suffix := range [...]string{".exe", ".cmd", ".com"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

// mayBeScript reports whether a program is given by a path that is worth reading. /bin/rm is not.
func (e *evaluator) mayBeScript(program text, row command) bool {
	typed := program.String()
	if row.run != nil || row.kind == wrapper {
		return strings.ContainsAny(typed, e.separators()) && !e.os.IsAbs(typed) && !strings.Contains(typed, "bin/")
	}
	return strings.ContainsAny(typed, e.separators())
}

func unknownProgram(e *evaluator, c call) outcome {
	s := c.s
	if !s.mayHaveMadeFiles {
		s = s.with(func(s *state) { s.mayHaveMadeFiles = true })
	}
	return either(e.printAbout(s, c.args))
}

// runUnknownProgram handles a name that is not worked out. It may also be empty, as in "$SUDO rm -rf x".
func (e *evaluator) runUnknownProgram(argv list, s *state) outcome {
	e.noteUnreadCall(s, argv[1:])
	flags := getopt.Read(argv[1:], "")
	if flags.Has("-r -R --recursive") && flags.Has("-f --force") && flags.Only("-r -R -f -v -d -i -I --recursive --force --verbose --no-preserve-root") && !argv[0].MayBeEmpty() {
		e.unreadable("rm", "`"+argv[0].String()+"` is not known, and is given the options of rm")
	} else if rest := argv[1:]; argv[0].MayBeEmpty() && len(rest) > 0 {
		if strings.HasPrefix(rest[0].Lead(), "-") {
			return e.runUnknownProgram(slices.Concat(list{argv[0].NotEmpty()}, rest), s)
		}
		e.start(rest, s)
	}
	if !argv[0].Flagged(sym.Unset) {
		e.unreadable(argv[0].String(), "the name of the program is not known")
	}
	return unknownProgram(e, call{s: s})
}

// readerFor returns a function that reads a file as a program would see it in this state.
func (e *evaluator) readerFor(s *state) func(typed string) (string, bool) {
	context := e.context
	return func(typed string) (string, bool) {
		e.context = context
		contents, _, found := e.readFile(s, sym.Plain(typed))
		return contents.Argument(), found
	}
}

func (e *evaluator) emitRun(c call) {
	s, elsewhere, readFile := c.s, e.container != nil, e.readerFor(c.s)
	piped := map[string]string{} // what each <(...) prints, under the name that the shell gives it
	c.args = value{c.args}.Each(func(t text) text {
		if last := len(t) - 1; last >= 0 && pipedFileOf(t[last:]) != nil {
			name := "/dev/fd/" + strconv.Itoa(63-len(piped))
			piped[name] = e.withFileText(s, e.contents(s, t[last:])).Argument()
			return sym.Concat(t[:last], sym.Plain(name))
		}
		return e.withFileText(s, t)
	})[0]
	read := func(typed string) (string, bool) {
		if printed, isPiped := piped[typed]; isPiped {
			return printed, true
		}
		return readFile(typed)
	}
	for _, invocation := range e.invocations(c) {
		invocation.Elsewhere = elsewhere
		invocation.Stdin = e.stdin.Each(func(t text) text { return e.withFileText(s, t) }).Members().Join("\n").Argument()
		e.emit(shells.Effect{Kind: shells.Run, Call: invocation, ReadFile: read})
	}
}

// invocations describes a call, once for each folder that it may run in.
func (e *evaluator) invocations(c call) (calls []*shells.Invocation) {
	var env []string
	c.s.vars.Differences(nil, func(name string) {
		if v, _ := c.s.vars.Get(name); v.exported && v.value != nil && !v.removed {
			env = append(env, name+"="+v.value[len(v.value)-1].First().Argument())
		}
	})
	for _, dir := range e.workingFolders(c.s) {
		calls = append(calls, &shells.Invocation{Program: c.name, Args: c.args.Arguments(), Env: env, Dir: dir, NewDir: e.isNew(c.s, dir)})
	}
	return calls
}
