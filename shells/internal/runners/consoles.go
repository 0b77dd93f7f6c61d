package runners

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/languages"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// IsConsoleCommand is true of the subcommands with which a framework runs code inside the application.
func IsConsoleCommand(arg string) bool {
	return wordset.Has("runner r console c shell shell_plus tinker", arg)
}

// FrameworkConsole is Rails' runner and console, Django's shell and Laravel's tinker, which run the code that they are
// given or fed.
func FrameworkConsole(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-c -e --command --environment --execute")
	verb := o.Operands.First().Lead()
	switch {
	case o.Has("--sandbox"): // Rails rolls everything back
	case o.Operands.IndexOf("tinker") >= 0:
		c.State = languages.RunPHP(e, c.State, codeOrInput(e, c.State, o.Values("--execute")), nil)
	case c.Name != "rails" && strings.HasPrefix(verb, "shell"):
		return languages.Interpret(e, shells.Python, o.Values("-c --command"), nil, c.State)
	case c.Name != "rails":
	case wordset.Has("console c", verb):
		return languages.Interpret(e, shells.Ruby, nil, nil, c.State)
	case !wordset.Has("runner r", verb) || len(o.Operands) < 2:
	case e.Exists(c.State, o.Operands[1]) || o.Operands[1].Is("-"):
		return languages.Interpret(e, shells.Ruby, nil, o.Operands[1:], c.State)
	default:
		return languages.Interpret(e, shells.Ruby, o.Operands[1:2], o.Operands[2:], c.State)
	}
	return eval.UnknownProgram(e, c)
}

func codeOrInput(e *eval.Evaluator, s *flow.State, code sym.List) sym.Text {
	if code == nil {
		code = e.InputWithFileText(s).Members()
	}
	return code.Join("\n")
}

// PHP runs code, a script, or a program that is written in it.
func PHP(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Leading(c.Args, "-r -f -d -c -S -t")
	words := append(o.Values("-f"), o.Operands...)
	switch {
	case o.Has("-l -v -h -i -m -S --version --help --ini"):
	case o.Has("-r") || len(words) == 0:
		c.State = languages.RunPHP(e, c.State, codeOrInput(e, c.State, o.Values("-r")), words)
	case e.BaseName(words[0]).Is("artisan"):
		return FrameworkConsole(e, eval.Call{Name: "artisan", Args: words[1:], State: c.State})
	case strings.HasSuffix(strings.ToLower(words[0].Lead()), ".php"):
		c.State = languages.RunPHPFile(e, c.State, words[0], words[1:])
	}
	if c.State == nil {
		return flow.Outcome{}
	}
	return LaunchListed(e, c)
}
