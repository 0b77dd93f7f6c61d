package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/powershell"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/paths"
)

// What PowerShell's front end keeps among the variables, under names that no script can spell.
const (
	processFolder = "$(process folder)" // .NET's working folder, which Set-Location does not change
	scriptCall    = "$(script call)"    // the arguments for the script that is about to run
	testedPath    = "$(tested path)"    // what Test-Path was last asked about
	aliasPrefix   = "$(alias)"
)

// psArgument is an argument of a command: a value, a -Name, or a -Name:value.
type psArgument struct {
	name  string // as typed, with its dash
	value value
}

type psArguments struct{ all []psArgument }

func (*psArguments) isObject() {}

func runPowerShell(e *evaluator, s *state) outcome {
	if v, _ := s.vars.get(processFolder); v.value == nil {
		s = s.bind(processFolder, variable{value: alternatives(s.cwd)})
	}
	script := &function{powershell.Parse(e.source), e.origin}
	pending, _ := s.vars.get(scriptCall)
	args := unbox[*psArguments](pending.value.members().first())
	if args == nil && script.Params == nil {
		return e.run(script.Body, s)
	}
	if args == nil {
		args = &psArguments{}
	}
	return e.runFunction(script, bindByName(script.Params, args.all), s.bind(scriptCall, variable{}), false)
}

// fromProcessFolder anchors a relative path that is given to .NET.
func (x *expansion) fromProcessFolder(t text) text {
	if x.dialect != shells.PowerShell {
		return t
	}
	started, _ := x.s.vars.get(processFolder)
	if t = x.localPath(t); len(t) == 0 || t[0].kind != literal || x.isRooted(t) || len(started.value) != 1 {
		return t
	}
	return concat(started.value[0].first(), plain("/"), t)
}

func (x *expansion) newScriptBlock(code text) value {
	from := x.origin
	from.line, from.source = x.lineInScript(), x.encode(code)
	return one(box(&function{powershell.Parse(from.source), from}))
}

func callInPowerShell(e *evaluator, n *syntax.Call, s *state) (o outcome) {
	words := n.Words
	operator, _ := words[0].Bare()
	if operator != "" {
		words = words[1:]
	}
	x, input := e.expansion(s), e.stdin
	e.stdin = nil
	commands, args := x.value(words[0]).members(), x.psArguments(words[1:])
	if e.stdin = input; x.s == nil {
		return o
	}
	for _, command := range commands {
		o = e.merge(o, e.runPowerShellCommand(command, args, x.s, operator != "."))
	}
	if len(commands) == 0 {
		return failure(x.s)
	}
	return o
}

func (x *expansion) psArguments(words []syntax.Word) (args []psArgument) {
	for _, word := range words {
		if name, bare := word.Bare(); bare {
			args = append(args, psArgument{name: name})
			continue
		}
		v := x.value(word)
		if named := word.As(syntax.Named); named != nil {
			args = append(args, psArgument{named.Args[0].Fixed(), v})
		} else if word.As(syntax.Spread) == nil {
			args = append(args, psArgument{value: v})
		} else if r := unbox[*record](v.members().first()); r == nil {
			args = append(args, asTyped(v.members())...)
		} else {
			for _, table := range v.members() {
				for i := 0; unbox[*record](table) != nil && i < len(unbox[*record](table).keys); i++ {
					r = unbox[*record](table)
					args = append(args, psArgument{"-" + r.keys[i], r.get(r.keys[i])})
				}
			}
		}
	}
	return args
}

// asTyped reads plain words as a script's arguments, in which a dash starts a name.
func asTyped(words list) (args []psArgument) {
	for _, word := range words {
		name, rest, attached := strings.Cut(word.lead(), ":")
		switch {
		case len(name) < 2 || name[0] != '-':
			args = append(args, psArgument{value: one(word)})
		case attached && strings.EqualFold(rest, "$false"):
			args = append(args, psArgument{name, one(boolean(false, true))})
		case attached:
			args = append(args, psArgument{name, one(word.after(len(name) + 1))})
		default:
			args = append(args, psArgument{name: name})
		}
	}
	return args
}

func (e *evaluator) runPowerShellCommand(command text, args []psArgument, s *state, ownScope bool) (o outcome) {
	if block := unbox[*function](command); block != nil {
		return e.runFunction(block, bindByName(block.Params, args), s, ownScope)
	}
	name := strings.ToLower(command.argument())
	if alias, _ := s.vars.get(aliasPrefix + name); alias.value != nil {
		command = alias.value.members().first()
		name = strings.ToLower(command.argument())
	}
	if strings.HasPrefix(name, "microsoft.powershell.") {
		name = name[strings.IndexByte(name, '\\')+1:]
	}
	full := cmdletName(name, e.os == paths.Windows)
	for _, f := range s.definitions(full) {
		switch row := cmdlets(full); {
		case f != nil:
			o = e.merge(o, e.runFunction(f, bindByName(f.Params, args), s, ownScope))
		case row.run != nil:
			o = e.merge(o, e.runCmdlet(row, args, s))
		case strings.HasSuffix(name, ".ps1"):
			o = e.merge(o, e.runPowerShellFile(command, args, s, ownScope))
		case len(name) == 2 && name[1] == ':' || name == "cd.." || name == `cd\`:
			o = e.merge(o, e.enter(s, plain(strings.TrimPrefix(name, "cd")), false))
		default:
			o = e.merge(o, e.runNative(command, args, s))
		}
	}
	return o
}

// runPowerShellFile runs a script in this process, so its Set-Location stays, while its exit ends only the script.
func (e *evaluator) runPowerShellFile(path text, args []psArgument, s *state, ownScope bool) outcome {
	path = e.expandTilde(s, e.localPath(path))[0].first()
	outer, ended := e.context, &exits{}
	e.exits, e.zero = ended, e.fullPath(s, path)[0].first()
	run := func(s *state) outcome {
		o, read := e.runFile(shells.PowerShell, path, s.bind(scriptCall, variable{value: one(box(&psArguments{args}))}))
		return e.merge(o, ended.outcome).each(func(s *state) *state {
			return s.bind(scriptCall, variable{}).with(func(s *state) { s.murky = s.murky || !read })
		})
	}
	var o outcome
	if ownScope {
		o = e.inFrame(s, s.args, run)
	} else {
		o = run(s)
	}
	e.context = outer
	return o
}

// bindByName matches arguments to a function's parameters, whose names may be cut short.
func bindByName(params []syntax.Parameter, args []psArgument) (a arguments) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		prefix := "$" + strings.ToLower(strings.TrimPrefix(arg.name, "-"))
		n := slices.IndexFunc(params, func(p syntax.Parameter) bool { return p.Name == prefix })
		if n < 0 {
			n = slices.IndexFunc(params, func(p syntax.Parameter) bool { return strings.HasPrefix(p.Name, prefix) })
		}
		switch {
		case arg.name == "":
			a.at = append(a.at, arg.value)
			continue
		case n < 0 && params == nil:
			a.at = append(a.at, one(plain(arg.name)))
			continue
		case n < 0:
			continue
		case arg.value == nil && (isSwitch(params[n]) || i+1 == len(args)):
			arg.value = one(boolean(true, false))
		case arg.value == nil:
			i++
			arg.value = args[i].value.orNone()
		}
		a.named = *a.named.with(params[n].Name[1:], arg.value)
	}
	return a
}

// runNative runs a program, or a cmdlet that is not known, which may run the script blocks that it is given.
func (e *evaluator) runNative(program text, args []psArgument, s *state) (o outcome) {
	argvs := one(e.localPath(program))
	for i, arg := range args {
		switch {
		case arg.name == "--%":
			for _, line := range e.expandPercents(s, e.encode(args[i+1].value.members().first())) {
				o = e.merge(o, e.runCommandLine(concat(legacyLine(argvs[0]), plain(" "), line.first()), s))
			}
			return o
		case arg.value == nil:
			arg.value = one(plain(arg.name))
		case arg.name != "":
			arg.value = concatenated(one(plain(arg.name+":")), arg.value)
		}
		if block := unbox[*function](arg.value.members().first()); block != nil && strings.Contains(program.lead(), "-") && !isRemote(args) {
			s = e.join(s, e.settle(e.runBlock(block, one(unknown("its input")), s)))
		}
		if e.os != paths.Windows { // where PowerShell does what a POSIX shell would
			arg.value = arg.value.flatMap(func(t text) value { return e.expandTilde(s, t.globbed()) })
		}
		argvs = argvs.followedBy(arg.value)
	}
	for _, argv := range argvs {
		o = e.merge(o, e.startFromPowerShell(argv, s))
	}
	return o
}

func isRemote(args []psArgument) bool {
	return slices.ContainsFunc(args, func(arg psArgument) bool {
		return inSet("-computername -cn -session -vmname -hostname -containerid", strings.ToLower(arg.name))
	})
}

// startFromPowerShell judges both ways of passing arguments, where they differ. PowerShell 5.1 does not escape quotes,
// and neither does 7 for cmd. Inline code that loses its quotes does not run, so there only 7's way counts.
func (e *evaluator) startFromPowerShell(argv list, s *state) outcome {
	name, _ := e.programName(argv[0])
	if name == "cmd" || strings.HasSuffix(name, ".bat") {
		return e.runCommandLine(legacyLine(argv), s)
	}
	o := e.start(argv, s)
	differs := slices.ContainsFunc(argv, func(t text) bool { return t.contains(`"`) || t.contains(" ") && strings.HasSuffix(t.String(), `\`) })
	if differs && e.os == paths.Windows && lookup(name).kind != stateOnly && interpreters(name).run == nil && name != "git" {
		o = e.merge(o, e.runCommandLine(legacyLine(argv), s))
	}
	return o
}

// runBlock runs a script block in its caller's scope, with $_ set.
func (e *evaluator) runBlock(block *function, item value, s *state) outcome {
	if s == nil {
		return outcome{}
	}
	input := e.stdin
	e.stdin = nil
	o := e.runFunction(block, arguments{}, e.set(s, "$_", item), false)
	e.stdin = input
	return o.each(func(after *state) *state { return e.restore(after, s, []string{"$_"}) })
}
