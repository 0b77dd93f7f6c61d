package eval

import (
	"slices"
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/posix"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/track"
)

func (e *Evaluator) runCall(n *syntax.Call, s *flow.State) (o flow.Outcome) {
	if len(n.Words) == 0 {
		o = flow.Success(s)
		for _, assign := range n.Assigns {
			o = e.assign(assign, e.Settle(o))
		}
		return o
	}
	if !e.Dialect.IsPOSIX() {
		return e.Handlers.FrontEnd(e.Dialect).Call(e, n, s)
	}
	if name, _ := n.Words[0].Bare(); posix.IsDeclaration(name) {
		return e.declare(name, n.Words[1:], s)
	}
	// The words are expanded before the assignments in front of them take effect.
	x := e.Expansion(s)
	argvs := x.words(n.Words)
	outer, inner := x.State, x.State
	var assigned []string
	for _, assign := range n.Assigns {
		inner = e.Export(e.Settle(e.assign(assign, inner)), assign.Name)
		assigned = append(assigned, assign.Name)
	}
	if inner == nil {
		return o
	}
	for _, argv := range argvs {
		o = e.Merge(o, e.runShellCommand(argv, inner))
	}
	isDoubleBracket := len(n.Words) > 1 && n.Words[1].Whole
	if name, _ := n.Words[0].Bare(); name == "[" || name == "test" || isDoubleBracket {
		o = e.learnFromTest(n.Words[1:], o)
	}
	if assigned == nil {
		return o
	}
	return o.Each(func(s *flow.State) *flow.State { return e.Restore(s, outer, assigned) })
}

// runShellCommand runs a function if the name is one, and else a builtin or program.
func (e *Evaluator) runShellCommand(argv sym.List, s *flow.State) (o flow.Outcome) {
	name, known := argv.First().Known()
	if !known || len(argv) == 0 {
		return e.RunArgv(argv, s)
	}
	if s.Vars != nil {
		o = e.runAlias(name, argv[1:], s)
	}
	for _, f := range s.Definitions(name) {
		if f == nil {
			o = e.Merge(o, e.RunArgv(argv, s))
		} else {
			o = e.Merge(o, e.callFunction(f, argv[1:], s))
		}
	}
	return o
}

// Start runs a program as another one starts it: in a process of its own.
func (e *Evaluator) Start(argv sym.List, s *flow.State) flow.Outcome {
	return e.Subshell(s, func(s *flow.State) flow.Outcome { return e.RunArgv(argv, s) })
}

// RunArgv runs a builtin or program from the command table, or a script on disk.
func (e *Evaluator) RunArgv(argv sym.List, s *flow.State) flow.Outcome {
	if len(argv) == 0 || s == nil {
		return flow.Success(s)
	}
	if !e.Spend(1+len(argv)/8) || e.Depth >= MaxDepth {
		e.unfinished(e.Source, "it is nested too deeply")
		return flow.Either(s)
	}
	e.Depth++
	defer func() { e.Depth-- }()

	name, known := e.ProgramName(argv[0])
	if !known {
		return e.runUnknownProgram(argv, s)
	}
	c := Call{Name: name, Args: argv[1:], State: s}
	e.noteCall(argv[0], c)
	if e.isWatched(name) {
		e.emitRun(c)
	}
	if printed := e.Handlers.Listed(e, c); printed != nil {
		return flow.Either(e.Print(s, printed...))
	}
	row := e.Handlers.Lookup(name)
	if e.mayBeScript(argv[0], row) {
		if o, isScript := e.runExecutable(argv[0], c); isScript && row.Kind == StateOnly {
			return o
		}
	}
	if row.Run != nil {
		return row.Run(e, c)
	}
	return UnknownProgram(e, c)
}

// isWatched remembers its last no, since a long script runs one program over and over.
func (e *Evaluator) isWatched(program string) bool {
	if e.Watch == nil || program == e.lastUnwatched {
		return false
	}
	isWatched := e.Watch(program)
	if !isWatched {
		e.lastUnwatched = program
	}
	return isWatched
}

// ProgramName drops a program's folder and suffix, and its case, which macOS and Windows ignore.
func (e *Evaluator) ProgramName(program sym.Text) (string, bool) {
	typed, known := program.Known()
	if !known {
		parts := program.Split(e.Separators())
		typed, known = parts[len(parts)-1].Known()
		if !known || len(parts) == 1 {
			return "", false
		}
	}
	name := strings.ToLower(typed[strings.LastIndexAny(typed, e.Separators())+1:])
	if e.Dialect == shells.Zsh {
		name = strings.TrimPrefix(name, "=")
	}
	return TrimProgramSuffix(name), true
}

// TrimProgramSuffix drops what Windows adds to a program's name.
func TrimProgramSuffix(name string) string {
	for _, suffix := range [...]string{".exe", ".cmd", ".com"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

// mayBeScript reports whether a program is given by a path that is worth reading. /bin/rm is not.
func (e *Evaluator) mayBeScript(program sym.Text, row Command) bool {
	typed := program.String()
	if row.Run != nil {
		return strings.ContainsAny(typed, e.Separators()) && !e.OS.IsAbs(typed) && !strings.Contains(typed, "bin/")
	}
	return strings.ContainsAny(typed, e.Separators())
}

// UnknownProgram is the handler of a program that is not followed. It may fail, make files and print anything.
func UnknownProgram(e *Evaluator, c Call) flow.Outcome {
	s := c.State
	if !s.MayHaveMadeFiles {
		s = s.With(func(s *flow.State) { s.MayHaveMadeFiles = true })
	}
	return flow.Either(e.PrintAbout(s, c.Args))
}

// runUnknownProgram handles a name that is not worked out. It may also be empty, as in "$SUDO rm -rf x".
func (e *Evaluator) runUnknownProgram(argv sym.List, s *flow.State) flow.Outcome {
	e.NoteUnreadCall(s, argv[1:])
	flags := getopt.Read(argv[1:], "")
	const optionsOfRm = "-r -R -f -v -d -i -I --recursive --force --verbose --no-preserve-root"
	looksLikeRm := flags.Has("-r -R --recursive") && flags.Has("-f --force") && flags.Only(optionsOfRm)
	if looksLikeRm && !argv[0].MayBeEmpty() {
		e.Unreadable("rm", "`"+argv[0].String()+"` is not known, and is given the options of rm")
	} else if rest := argv[1:]; argv[0].MayBeEmpty() && len(rest) > 0 {
		if strings.HasPrefix(rest[0].Lead(), "-") {
			return e.runUnknownProgram(slices.Concat(sym.List{argv[0].NotEmpty()}, rest), s)
		}
		e.Start(rest, s)
	}
	if !argv[0].Flagged(sym.Unset) {
		e.Unreadable(argv[0].String(), "the name of the program is not known")
	}
	return UnknownProgram(e, Call{State: s})
}

// ReaderFor returns a function that reads a file as a program would see it in this state.
func (e *Evaluator) ReaderFor(s *flow.State) func(typed string) (string, bool) {
	saved := e.SaveContext()
	return func(typed string) (string, bool) {
		e.RestoreContext(saved)
		contents, _, found := e.ReadFile(s, sym.Plain(typed))
		return contents.Argument(), found
	}
}

func (e *Evaluator) emitRun(c Call) {
	s := c.State
	elsewhere := e.Container != nil
	readFile := e.ReaderFor(c.State)
	piped := map[string]string{} // what each <(...) prints, under the name that the shell gives it
	c.Args = sym.Value{c.Args}.Each(func(t sym.Text) sym.Text {
		if last := len(t) - 1; last >= 0 && track.PipedFileOf(t[last:]) != nil {
			name := "/dev/fd/" + strconv.Itoa(63-len(piped))
			piped[name] = e.WithFileText(s, e.Contents(s, t[last:])).Argument()
			return sym.Concat(t[:last], sym.Plain(name))
		}
		return e.WithFileText(s, t)
	})[0]
	read := func(typed string) (string, bool) {
		if printed, isPiped := piped[typed]; isPiped {
			return printed, true
		}
		return readFile(typed)
	}
	for _, invocation := range e.Invocations(c) {
		invocation.Elsewhere = elsewhere
		invocation.Stdin = e.InputWithFileText(s).Members().Join("\n").Argument()
		e.Emit(shells.Effect{Kind: shells.Run, Call: invocation, ReadFile: read})
	}
}

// Invocations describes a call, once for each folder that it may run in.
func (e *Evaluator) Invocations(c Call) (calls []*shells.Invocation) {
	var env []string
	c.State.Vars.Differences(nil, func(name string) {
		if v, _ := c.State.Vars.Get(name); v.Exported && v.Value != nil && !v.Removed {
			env = append(env, name+"="+v.Value[len(v.Value)-1].First().Argument())
		}
	})
	for _, dir := range e.WorkingFolders(c.State) {
		calls = append(calls, &shells.Invocation{Program: c.Name, Args: c.Args.Arguments(), Env: env, Dir: dir, NewDir: e.IsNew(c.State, dir)})
	}
	return calls
}

// RunWithPairs runs a command that may start with NAME=value words.
func (e *Evaluator) RunWithPairs(argv sym.List, s *flow.State) flow.Outcome {
	for isPair := true; isPair && len(argv) > 0 && s != nil; {
		s, isPair = e.ExportPair(s, argv[0])
		if isPair {
			argv = argv[1:]
		}
	}
	return e.RunArgv(argv, s)
}

// EmitIfWatched shows the caller a script or module as the program that it is, such as manage.py.
func (e *Evaluator) EmitIfWatched(name string, args sym.List, s *flow.State) {
	if e.isWatched(name) {
		e.emitRun(Call{name, args, s})
	}
}

func (e *Evaluator) runAlias(name string, args sym.List, s *flow.State) (o flow.Outcome) {
	defined := s.Recall(flow.AliasOf(name))
	for _, code := range defined.Members() {
		line := slices.Concat(sym.List{code}, sym.Value{args}.Each(track.Quoted)[0]).Join(" ")
		o = e.Merge(o, e.RunText(e.Dialect, line, s.Remember(flow.AliasOf(name), nil)))
	}
	return o
}
