package winshells

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/languages"
	"rmguard/shells/internal/powershell"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// psArgument is an argument of a command: a value, a -Name, or a -Name:value.
type psArgument struct {
	name  string // as typed, with its dash
	value sym.Value
}

type psArguments struct{ all []psArgument }

func (*psArguments) IsObject() {}

// RunPowerShell runs a text as a function, since a script may start with a param block.
func RunPowerShell(e *eval.Evaluator, s *flow.State) flow.Outcome {
	if v := s.Recall(flow.ProcessFolder); v == nil {
		s = s.Remember(flow.ProcessFolder, sym.Alternatives(s.Cwd))
	}
	script := &flow.Function{Function: powershell.Parse(e.Source), Origin: e.Origin}
	pending := s.Recall(flow.ScriptCall)
	args := sym.Unbox[*psArguments](pending.Members().First())
	if args == nil && script.Params == nil {
		return e.Run(script.Body, s)
	}
	if args == nil {
		args = &psArguments{}
	}
	return languages.RunFunction(e, script, bindByName(script.Params, args.all), s.Remember(flow.ScriptCall, nil), false)
}

// CallInPowerShell runs a command. Its arguments are worked out without the pipe's input, which is the command's own.
func CallInPowerShell(e *eval.Evaluator, n *syntax.Call, s *flow.State) (o flow.Outcome) {
	words := n.Words
	operator, _ := words[0].Bare()
	if operator != "" {
		words = words[1:]
	}
	x := e.Expansion(s)
	input := e.Stdin
	e.Stdin = nil
	commands := x.Value(words[0]).Members()
	args := expandArguments(&x, words[1:])
	e.Stdin = input
	if x.State == nil {
		return o
	}
	for _, command := range commands {
		o = e.Merge(o, runPowerShellCommand(e, command, args, x.State, operator != "."))
	}
	if len(commands) == 0 {
		return flow.Failure(x.State)
	}
	return o
}

func expandArguments(x *eval.Expansion, words []syntax.Word) (args []psArgument) {
	for _, word := range words {
		if name, bare := word.Bare(); bare {
			args = append(args, psArgument{name: name})
			continue
		}
		v := x.Value(word)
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
func asTyped(words sym.List) (args []psArgument) {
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
func runPowerShellCommand(e *eval.Evaluator, command sym.Text, args []psArgument, s *flow.State, ownScope bool) (o flow.Outcome) {
	if block := sym.Unbox[*flow.Function](command); block != nil {
		return languages.RunFunction(e, block, bindByName(block.Params, args), s, ownScope)
	}
	name := strings.ToLower(command.Argument())
	if alias := s.Recall(flow.AliasOf(name)); alias != nil {
		command = alias.Members().First()
		name = strings.ToLower(command.Argument())
	}
	if strings.HasPrefix(name, "microsoft.powershell.") {
		name = name[strings.IndexByte(name, '\\')+1:]
	}
	full := CmdletName(name, e.OS == paths.Windows)
	for _, f := range s.Definitions(full) {
		isDrive := len(name) == 2 && name[1] == ':'
		switch row := Cmdlets(full); {
		case f != nil:
			o = e.Merge(o, languages.RunFunction(e, f, bindByName(f.Params, args), s, ownScope))
		case row.Run != nil:
			noteCmdlet(e, full, args, s)
			o = e.Merge(o, runCmdlet(e, row, args, s))
		case strings.HasSuffix(name, ".ps1"):
			o = e.Merge(o, runPowerShellFile(e, command, args, s, ownScope))
		case isDrive || name == "cd.." || name == `cd\`:
			o = e.Merge(o, e.Enter(s, sym.Plain(strings.TrimPrefix(name, "cd")), false))
		default:
			o = e.Merge(o, runNative(e, command, args, s))
		}
	}
	return o
}

// runPowerShellFile runs a script in this process, so its Set-Location stays, while its exit ends only the script.
func runPowerShellFile(e *eval.Evaluator, path sym.Text, args []psArgument, s *flow.State, ownScope bool) flow.Outcome {
	path = e.ExpandTilde(s, e.LocalPath(path))[0].First()
	outer := e.SaveContext()
	ended := &eval.Exits{}
	e.Argv0 = e.FullPath(s, path)[0].First()
	e.Exits = ended
	run := func(s *flow.State) flow.Outcome {
		o, read := e.RunFile(shells.PowerShell, path, s.Remember(flow.ScriptCall, sym.One(sym.Box(&psArguments{args}))))
		return e.Merge(o, ended.Outcome).Each(func(s *flow.State) *flow.State {
			return s.Remember(flow.ScriptCall, nil).With(func(s *flow.State) { s.MayHaveSetVariables = s.MayHaveSetVariables || !read })
		})
	}
	var o flow.Outcome
	if ownScope {
		o = e.InFrame(s, s.Args, run)
	} else {
		o = run(s)
	}
	e.RestoreContext(outer)
	return o
}

// bindByName matches arguments to a function's parameters, whose names may be cut short.
func bindByName(params []syntax.Parameter, args []psArgument) (a languages.Arguments) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		prefix := "$" + strings.ToLower(strings.TrimPrefix(arg.name, "-"))
		n := slices.IndexFunc(params, func(p syntax.Parameter) bool { return p.Name == prefix })
		if n < 0 {
			n = slices.IndexFunc(params, func(p syntax.Parameter) bool { return strings.HasPrefix(p.Name, prefix) })
		}
		switch {
		case arg.name == "":
			a.At = append(a.At, arg.value)
			continue
		case n < 0 && params == nil:
			a.At = append(a.At, sym.One(sym.Plain(arg.name)))
			continue
		case n < 0:
			continue
		case arg.value == nil && languages.IsSwitch(params[n]), arg.value == nil && i+1 == len(args):
			arg.value = sym.One(sym.Boolean(true, false))
		case arg.value == nil:
			i++
			arg.value = args[i].value.OrNone()
		}
		a.Named = *a.Named.With(params[n].Name[1:], arg.value)
	}
	return a
}

// runBlock runs a script block in its caller's scope, with $_ set.
func runBlock(e *eval.Evaluator, block *flow.Function, item sym.Value, s *flow.State) flow.Outcome {
	if s == nil {
		return flow.Outcome{}
	}
	input := e.Stdin
	e.Stdin = nil
	o := languages.RunFunction(e, block, languages.Arguments{}, e.Set(s, "$_", item), false)
	e.Stdin = input
	return o.Each(func(after *flow.State) *flow.State { return e.Restore(after, s, []string{"$_"}) })
}

// RedirectInPowerShell expands the file of a redirection.
func RedirectInPowerShell(x *eval.Expansion, target syntax.Word) sym.Value {
	return x.Value(target).FlatMap(func(t sym.Text) sym.Value { return sym.One(filePaths(x.Evaluator, x.State, t).First()) })
}

// noteCmdlet adds a cmdlet that has a handler to the reach.
func noteCmdlet(e *eval.Evaluator, name string, args []psArgument, s *flow.State) {
	const followed = "remove-item move-item rename-item copy-item new-item mkdir set-content add-content clear-content " +
		"out-file tee-object new-temporaryfile foreach-object invoke-expression set-alias set-variable"
	if !e.GathersReach() || wordset.Has(followed, name) || eval.OnlyReads(name, nil) {
		return
	}
	var given sym.List
	waits := false
	for _, arg := range args {
		given = append(given, arg.value.Each(e.LocalPath).Members()...)
		waits = waits || strings.EqualFold(arg.name, "-wait")
	}
	if name == "start-process" && !waits {
		e.NoteBackground()
	}
	e.NoteUnreadCall(s, given)
}
