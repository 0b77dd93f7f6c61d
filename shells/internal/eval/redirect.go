package eval

import (
	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/track"
)

func (e *Evaluator) runRedirected(n *syntax.Redirected, s *flow.State) flow.Outcome {
	outer := e.SaveContext()
	defer e.RestoreContext(outer)
	x := e.Expansion(s)
	var files sym.List // that standard output goes to
	appends := false
	for _, r := range n.Redirects {
		target := x.redirectTarget(r)
		if x.State == nil {
			return flow.Outcome{}
		}
		switch {
		case r.Op == syntax.ReadText && r.FD == 0:
			e.Stdin = target.Each(func(t sym.Text) sym.Text { return t.TrimRight("\n") })
		case r.Op == syntax.ReadFile && r.FD == 0:
			e.Stdin = target.Each(func(t sym.Text) sym.Text { return e.Contents(x.State, t) })
		case r.Op == syntax.Duplicate && r.FD == 1 && !target[0].First().Is("1"):
			e.Captured, files = false, nil
		case r.Op != syntax.WriteFile && r.Op != syntax.AppendFile:
		case r.FD == 1:
			for _, file := range files { // an earlier one is opened too
				x.State = e.Write(x.State, file, nil, appends)
			}
			e.Captured = false
			files = target.Members()
			appends = r.Op == syntax.AppendFile
		default:
			for _, file := range target.Members() {
				x.State = e.Write(x.State, file, sym.Unknown("its output"), r.Op == syntax.AppendFile)
			}
		}
	}
	isDiscarded := len(files) == 1 && track.IsSink(files[0])
	if len(files) == 0 || isDiscarded {
		return e.Run(n.Body, x.State)
	}

	// The files are opened even if the command then ends the shell.
	before := len(e.Effects)
	for _, file := range files {
		e.EmitWrite(x.State, file, sym.Unknown("its output"), appends)
	}
	opened := len(e.Effects)
	o, printed := e.Capture(x.State, func(s *flow.State) flow.Outcome { return e.Run(n.Body, s) })
	contents := sym.Unknown("its output")
	if all := printed.OK.Or(printed.Failed); len(all) == 1 {
		contents = all[0].Join("\n")
	} else if len(all) > 1 {
		contents = all.Members().Join("\n")
	}
	for i := before; i < opened; i++ {
		e.Effects[i].Text = contents.Argument()
	}
	return o.Each(func(s *flow.State) *flow.State {
		for _, file := range files {
			s = e.RecordWrite(s, file, contents, appends)
		}
		return s
	})
}

func (x *Expansion) redirectTarget(r *syntax.Redirect) sym.Value {
	switch {
	case r.Op == syntax.ReadText:
		return x.whole(r.Target)
	case x.Dialect == shells.Cmd, x.Dialect == shells.PowerShell:
		return x.Handlers.FrontEnd(x.Dialect).RedirectTarget(x, r.Target)
	}
	return x.words([]syntax.Word{r.Target})
}
