package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/powershell"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/paths"
)

// psArgument is an argument of a command: a value, a -Name, or a -Name:value.
type psArgument struct {
	name  string // as typed, with its dash
	value value
}

type psArguments struct{ all []psArgument }

func (*psArguments) IsObject() {}

// runPowerShell runs a text as a function, since a script may start with a param block.
func runPowerShell(e *evaluator, s *state) outcome {
	if v := s.recall(processFolder); v == nil {
		s = s.remember(processFolder, sym.Alternatives(s.cwd))
	}
	script := &function{powershell.Parse(e.source), e.origin}
	pending := s.recall(scriptCall)
	args := sym.Unbox[*psArguments](pending.Members().First())
	if args == nil && script.Params == nil {
		return e.run(script.Body, s)
	}
	if args == nil {
		args = &psArguments{}
	}
	return e.runFunction(script, bindByName(script.Params, args.all), s.remember(scriptCall, nil), false)
}

// fromProcessFolder anchors a relative path that is given to .NET.
func (x *expansion) fromProcessFolder(t text) text {
	if x.dialect != shells.PowerShell {
		return t
	}
	started := x.s.recall(processFolder)
	if t = x.localPath(t); len(t) == 0 || t[0].Kind != sym.Literal || x.isRooted(t) || len(started) != 1 {
		return t
	}
	return sym.Concat(started[0].First(), sym.Plain("/"), t)
}

func (x *expansion) newScriptBlock(code text) value {
	from := x.origin
	from.line, from.source = x.lineInScript(), x.encode(code)
	return sym.One(sym.Box(&function{powershell.Parse(from.source), from}))
}

func callInPowerShell(e *evaluator, n *syntax.Call, s *state) (o outcome) {
	words := n.Words
	operator, _ := words[0].Bare()
	if operator != "" {
		words = words[1:]
	}
	x, input := e.expansion(s), e.stdin
	e.stdin = nil
	commands, args := x.value(words[0]).Members(), x.psArguments(words[1:])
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
		} else if r := sym.Unbox[*sym.Record](v.Members().First()); r == nil {
			args = append(args, asTyped(v.Members())...)
		} else {
			for _, table := range v.Members() {
				for i := 0; sym.Unbox[*sym.Record](table) != nil && i < len(sym.Unbox[*sym.Record](table).Keys); i++ {
					r = sym.Unbox[*sym.Record](table)
					args = append(args, psArgument{"-" + r.Keys[i], r.Get(r.Keys[i])})
				}
			}
		}
	}
	return args
}

// asTyped reads plain words as a script's arguments, in which a dash starts a name.
func asTyped(words list) (args []psArgument) {
	for _, word := range words {
		name, rest, attached := strings.Cut(word.Lead(), ":")
		switch {
		case len(name) < 2 || name[0] != '-':
			args = append(args, psArgument{value: sym.One(word)})
		case attached && strings.EqualFold(rest, "$false"):
			args = append(args, psArgument{name, sym.One(sym.Boolean(false, true))})
		case attached:
			args = append(args, psArgument{name, sym.One(word.After(len(name) + 1))})
		default:
			args = append(args, psArgument{name: name})
		}
	}
	return args
}

// runPowerShellCommand looks a name up in PowerShell's order: alias, function, cmdlet, and then a script or program.
func (e *evaluator) runPowerShellCommand(command text, args []psArgument, s *state, ownScope bool) (o outcome) {
	if block := sym.Unbox[*function](command); block != nil {
		return e.runFunction(block, bindByName(block.Params, args), s, ownScope)
	}
	name := strings.ToLower(command.Argument())
	if alias := s.recall(aliasOf(name)); alias != nil {
		command = alias.Members().First()
		name = strings.ToLower(command.Argument())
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
			e.noteCmdlet(full, args, s)
			o = e.merge(o, e.runCmdlet(row, args, s))
		case strings.HasSuffix(name, ".ps1"):
			o = e.merge(o, e.runPowerShellFile(command, args, s, ownScope))
		case len(name) == 2 && name[1] == ':' || name == "cd.." || name == `cd\`:
			o = e.merge(o, e.enter(s, sym.Plain(strings.TrimPrefix(name, "cd")), false))
		default:
			o = e.merge(o, e.runNative(command, args, s))
		}
	}
	return o
}

// runPowerShellFile runs a script in this process, so its Set-Location stays, while its exit ends only the script.
func (e *evaluator) runPowerShellFile(path text, args []psArgument, s *state, ownScope bool) outcome {
	path = e.expandTilde(s, e.localPath(path))[0].First()
	outer, ended := e.context, &exits{}
	e.exits, e.argv0 = ended, e.fullPath(s, path)[0].First()
	run := func(s *state) outcome {
		o, read := e.runFile(shells.PowerShell, path, s.remember(scriptCall, sym.One(sym.Box(&psArguments{args}))))
		return e.merge(o, ended.outcome).each(func(s *state) *state {
			return s.remember(scriptCall, nil).with(func(s *state) { s.mayHaveSetVariables = s.mayHaveSetVariables || !read })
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
			a.at = append(a.at, sym.One(sym.Plain(arg.name)))
			continue
		case n < 0:
			continue
		case arg.value == nil && (isSwitch(params[n]) || i+1 == len(args)):
			arg.value = sym.One(sym.Boolean(true, false))
		case arg.value == nil:
			i++
			arg.value = args[i].value.OrNone()
		}
		a.named = *a.named.With(params[n].Name[1:], arg.value)
	}
	return a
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
