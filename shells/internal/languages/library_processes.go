package languages

import (
	"encoding/base64"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/builtins"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/paths"
)

// process starts another program from a language, with the folder and environment that the call gives, and returns
// what it prints.
func process(x *eval.Expansion, a Arguments, run func(s *flow.State) flow.Outcome) sym.Value {
	e := x.Evaluator
	o, printed := e.Capture(x.State, func(s *flow.State) flow.Outcome {
		return e.Subshell(s, func(s *flow.State) (o flow.Outcome) {
			if env := sym.Unbox[*sym.Record](a.option("env").Members().First()); env != nil {
				for i, name := range env.Keys {
					s = e.Set(s, name, env.Values[i])
				}
			}
			dirs := a.option("cwd chdir").Texts()
			if len(dirs) == 0 {
				return run(s)
			}
			for _, dir := range dirs {
				if inside := e.Enter(s, dir, false).OK; inside != nil {
					o = e.Merge(o, run(inside))
				}
			}
			return o
		})
	})
	x.State = x.State.After(e.Join(x.State, e.Settle(o)))
	return sym.Combine([]sym.Value{printed.OK.Or(printed.Failed).Lines()}, func(l sym.List) sym.Value { return sym.Value{l} })
}

// startShell runs a command line in the system's shell, which on Windows is cmd.
func startShell(x *eval.Expansion, a Arguments) sym.Value {
	dialect := shells.Bash
	if x.OS == paths.Windows && x.Container == nil {
		dialect = shells.Cmd
	}
	return process(x, a, func(s *flow.State) (o flow.Outcome) {
		for _, words := range a.get(0, "args cmd command").Opened() {
			o = x.Merge(o, x.RunShellText(dialect, words.Join(" "), sym.List{sym.Plain("-c")}, s))
		}
		return o
	})
}

// commandWords returns a program and its arguments, however the call groups them.
func commandWords(args []sym.Value) sym.Value {
	words := sym.Value{nil}
	for _, arg := range args {
		if first := arg.Members().First(); sym.Unbox[*sym.Record](first) == nil && sym.Unbox[*flow.Function](first) == nil {
			words = words.FollowedBy(arg.Opened())
		}
	}
	return words
}

// startProgram starts a program without a shell, unless the call asks for one.
func startProgram(x *eval.Expansion, a Arguments) sym.Value {
	args := append([]sym.Value{a.get(0, "args")}, a.At[min(1, len(a.At)):min(2, len(a.At))]...)
	words := commandWords(args)
	if a.option("shell").MayBeTrue() || x.Dialect == shells.PowerShell {
		return startShell(x, Arguments{slices.Concat([]sym.Value{words}, a.At), a.Named})
	}
	return startEach(x, words, a)
}

func startEach(x *eval.Expansion, words sym.Value, a Arguments) sym.Value {
	return process(x, a, func(s *flow.State) (o flow.Outcome) {
		for _, argv := range words {
			o = x.Merge(o, x.Start(argv, s))
		}
		return o
	})
}

// startWords is system in Perl and Ruby, which uses a shell for one string and none for several.
func startWords(x *eval.Expansion, a Arguments) sym.Value {
	words := commandWords(a.At)
	switch {
	case x.Dialect == shells.Python:
		return evaluateText(x, a)
	case len(words[0]) == 1:
		return startShell(x, Arguments{[]sym.Value{words}, a.Named})
	}
	return startEach(x, words, a)
}

func evaluateText(x *eval.Expansion, a Arguments) sym.Value {
	if code, known := a.get(0, "").Members().First().Known(); known {
		x.State = x.Join(x.State, x.Settle(x.RunText(x.Dialect, sym.Plain(code), x.State)))
	}
	return nil
}

func mapOrFilter(name string) libraryAction {
	return func(x *eval.Expansion, a Arguments) sym.Value {
		if len(a.At) < 2 {
			return nil
		}
		return listMethod(x, commandWords(a.At[1:]), strings.Replace(name, "grep", "filter", 1), Arguments{At: a.At[:1]})
	}
}

func shiftArgument(x *eval.Expansion, a Arguments) sym.Value {
	if len(a.At) > 0 {
		return sym.Alternatives(a.At[0].Texts())
	}
	first := sym.Element(x.State.Args, 0)
	x.State = builtins.Shift(x.Evaluator, eval.Call{State: x.State}).OK
	return first
}

func fromBase64(_ *eval.Expansion, a Arguments) sym.Value {
	decoded, err := base64.StdEncoding.DecodeString(a.get(0, "").Members().First().Argument())
	if err != nil {
		return nil
	}
	return sym.One(sym.Plain(string(decoded)))
}

func expandVariables(x *eval.Expansion, a Arguments) sym.Value {
	return a.get(0, "").FlatMap(func(t sym.Text) sym.Value {
		source := x.Encode(t)
		hasPercents := x.OS == paths.Windows && strings.Contains(source, "%")
		if x.Dialect == shells.PowerShell || hasPercents {
			return x.ExpandPercents(x.State, source)
		}
		out := sym.One(nil)
		for {
			before, rest, found := strings.Cut(source, "$")
			out = out.Each(func(t sym.Text) sym.Text { return sym.Concat(t, x.Decode(before)) })
			if !found {
				return out
			}
			rest = strings.TrimPrefix(rest, "{")
			end := strings.IndexFunc(rest+"/", func(r rune) bool { return r >= 0x80 || !syntax.IsNameByte(byte(r)) })
			out = sym.Concatenated(out, x.Get(x.State, rest[:end]))
			source = strings.TrimPrefix(rest[end:], "}")
		}
	})
}

// specialFolder is .NET's GetFolderPath.
func specialFolder(x *eval.Expansion, a Arguments) sym.Value {
	name := strings.ToLower(a.get(0, "").Members().First().String())
	inHome := func(folder string) sym.Value { return sym.Concatenated(x.Home(x.State), sym.One(sym.Plain(folder))) }
	switch name[strings.LastIndexByte(name, '.')+1:] {
	case "userprofile":
		return inHome("")
	case "desktop", "desktopdirectory":
		return inHome("/Desktop")
	case "mydocuments", "personal":
		return inHome("/Documents")
	case "mypictures":
		return inHome("/Pictures")
	case "mymusic":
		return inHome("/Music")
	case "myvideos":
		return inHome("/Videos")
	case "applicationdata":
		return x.Get(x.State, "APPDATA")
	case "localapplicationdata":
		return x.Get(x.State, "LOCALAPPDATA")
	case "commonapplicationdata":
		return x.Get(x.State, "ProgramData")
	case "programfiles":
		return x.Get(x.State, "ProgramFiles")
	case "windows":
		return x.Get(x.State, "SystemRoot")
	}
	return nil
}
