package runners

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/wordset"
)

// Tmux runs commands in new panes, and types them into old ones. One call may hold several, with ";" between them.
func Tmux(e *eval.Evaluator, c eval.Call) flow.Outcome {
	words := getopt.Leading(c.Args, "-L -S -f").Operands
	pane := terminal{Evaluator: e, s: c.State}
	for len(words) > 0 {
		end := words.IndexOf(";")
		if end < 0 {
			end = len(words)
		}
		if end > 0 {
			pane.runTmuxCommand(words[0].Lead(), getopt.Leading(words[1:end], "-s -n -t -c -x -y -e -F -N -p -b"))
		}
		words = words[min(end+1, len(words)):]
	}
	return eval.UnknownProgram(e, eval.Call{State: pane.s})
}

// Screen starts a command, or with -X stuff types one.
func Screen(e *eval.Evaluator, c eval.Call) flow.Outcome {
	at := c.Args.IndexOf("stuff")
	if at < 0 || c.Args[:at].IndexOf("-X") < 0 {
		return RunWrapped(e, c)
	}
	pane := terminal{Evaluator: e, s: c.State}
	pane.typeIn(c.Args[at+1:].First().Unescaped().Replace("^M", sym.Plain("\n")).Replace("\r", sym.Plain("\n")))
	return eval.UnknownProgram(e, eval.Call{State: pane.s})
}

// terminal is a session of tmux or screen. Its folder is known if the command has made it, or has typed a cd into it.
type terminal struct {
	*eval.Evaluator
	s       *flow.State
	session string
}

func (t *terminal) runTmuxCommand(verb string, o getopt.Options) {
	if target, given := o.Value("-s -t"); given {
		t.session = target.Split(":.")[0].String()
	}
	const starting = "new new-session new-window neww split-window splitw respawn-pane respawnp respawn-window respawnw " +
		"run run-shell popup display-popup"
	switch {
	case wordset.Has("send-keys send", verb):
		t.typeIn(typedBy(o))
	case wordset.Has("set-buffer setb", verb):
		t.s = t.s.Remember(flow.PasteBuffer, sym.One(o.Operands.First()))
	case wordset.Has("load-buffer loadb", verb) && o.Operands.First().Is("-"):
		t.s = t.s.Remember(flow.PasteBuffer, sym.One(codeOrInput(t.Evaluator, t.s, nil)))
	case wordset.Has("load-buffer loadb", verb):
		text, _, _ := t.ReadFile(t.s, o.Operands.First())
		t.s = t.s.Remember(flow.PasteBuffer, sym.One(text))
	case wordset.Has("paste-buffer pasteb", verb):
		t.typeIn(t.s.Recall(flow.PasteBuffer).Members().First())
	case wordset.Has(starting, verb):
		inPane := t.s
		for _, dir := range o.Values("-c") {
			inPane = t.Enter(inPane, dir, false).OK
		}
		if wordset.Has("new new-session", verb) {
			t.s = t.s.Remember(flow.PaneFolder(t.session), sym.Alternatives(inPane.Cwd))
		} else {
			t.s = t.s.Remember(flow.PaneFolder(t.session), nil) // the session now has panes in several folders
		}
		t.run(commandOfPane(o.Operands), inPane)
	}
}

// commandOfPane is one word for a shell, or several that are a program's arguments.
func commandOfPane(words sym.List) sym.Text {
	if len(words) == 1 {
		return words[0]
	}
	return sym.Value{words}.Each(track.Quoted)[0].Join(" ")
}

// typedBy returns the text that send-keys types. A control key starts a new line, as far as a shell is concerned.
func typedBy(o getopt.Options) sym.Text {
	if o.Has("-l") {
		return o.Operands.Join("")
	}
	return sym.Value{o.Operands}.Each(func(key sym.Text) sym.Text {
		name, _ := key.Known()
		name = strings.ToLower(name)
		isControl := len(name) == len("c-c") && strings.HasPrefix(name, "c-")
		switch {
		case name == "space":
			return sym.Plain(" ")
		case isControl, wordset.Has("enter kpenter escape ^m ^c", name):
			return sym.Plain("\n")
		}
		return key
	})[0].Join("")
}

// typeIn judges keys as a command for a shell. The pane may hold any other program, so what is no command passes.
func (t *terminal) typeIn(keys sym.Text) {
	folder := t.s.Recall(flow.PaneFolder(t.session)).Members()
	if folder == nil {
		folder = sym.List{sym.SomeName("the pane's folder")}
	}
	before := len(t.Effects)
	if end := t.run(keys, t.s.With(func(s *flow.State) { s.Cwd = folder })); end != nil {
		t.s = t.s.Remember(flow.PaneFolder(t.session), sym.Alternatives(end.Cwd))
	}
	readable := slices.DeleteFunc(t.Effects[before:], func(effect shells.Effect) bool { return effect.Kind == shells.Opaque })
	t.Effects = t.Effects[:before+len(readable)]
}

// run returns the state in which the pane's own shell is left.
func (t *terminal) run(code sym.Text, inPane *flow.State) (end *flow.State) {
	o := t.InChild(nil, inPane, func(s *flow.State) flow.Outcome {
		o := t.RunText(shells.Bash, code, s)
		end = t.Settle(o)
		return o
	})
	t.s = t.s.After(t.Join(inPane, t.Settle(o)))
	return end
}
