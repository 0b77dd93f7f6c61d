package languages

import (
	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/powershell"
	"rmguard/shells/internal/sym"
)

// fromProcessFolder anchors a relative path that is given to .NET.
func fromProcessFolder(x *eval.Expansion, t sym.Text) sym.Text {
	if x.Dialect != shells.PowerShell {
		return t
	}
	started := x.State.Recall(flow.ProcessFolder)
	t = x.LocalPath(t)
	if len(t) == 0 || t[0].Kind != sym.Literal || x.IsRooted(t) || len(started) != 1 {
		return t
	}
	return sym.Concat(started[0].First(), sym.Plain("/"), t)
}

func newScriptBlock(x *eval.Expansion, code sym.Text) sym.Value {
	from := x.Origin
	from.Line = x.LineInScript()
	from.Source = x.Encode(code)
	return sym.One(sym.Box(&flow.Function{Function: powershell.Parse(from.Source), Origin: from}))
}
