package analyze

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/syntax"
)

func (e *evaluator) runRedirected(n *syntax.Redirected, s *state) outcome {
	outer := e.context
	defer func() { e.context = outer }()
	x := e.expansion(s)
	var files list // that standard output goes to
	appends := false
	for _, r := range n.Redirects {
		target := x.redirectTarget(r)
		if x.s == nil {
			return outcome{}
		}
		switch {
		case r.Op == syntax.ReadText && r.FD == 0:
			e.stdin = target.each(func(t text) text { return t.trimRight("\n") })
		case r.Op == syntax.ReadFile && r.FD == 0:
			e.stdin = target.each(func(t text) text { return e.contents(x.s, t) })
		case r.Op == syntax.Duplicate && r.FD == 1 && !target[0].first().is("1"):
			e.captured, files = false, nil
		case r.Op != syntax.WriteFile && r.Op != syntax.AppendFile:
		case r.FD == 1:
			e.captured, files, appends = false, target.members(), r.Op == syntax.AppendFile
		default:
			for _, file := range target.members() {
				x.s = e.write(x.s, file, unknown("its output"), r.Op == syntax.AppendFile)
			}
		}
	}
	if len(files) == 0 || len(files) == 1 && isSink(files[0]) {
		return e.run(n.Body, x.s)
	}

	// The files are opened even if the command then ends the shell.
	before := len(e.effects)
	for _, file := range files {
		e.emitWrite(x.s, file, unknown("its output"), appends)
	}
	opened := len(e.effects)
	o, printed := e.capture(x.s, func(s *state) outcome { return e.run(n.Body, s) })
	contents := unknown("its output")
	if all := printed.ok.or(printed.failed); len(all) == 1 {
		contents = all[0].join("\n")
	} else if len(all) > 1 {
		contents = all.members().join("\n")
	}
	for i := before; i < opened; i++ {
		e.effects[i].Text = contents.argument()
	}
	return o.each(func(s *state) *state {
		for _, file := range files {
			s = e.recordWrite(s, file, contents, appends)
		}
		return s
	})
}

func (x *expansion) redirectTarget(r *syntax.Redirect) value {
	switch {
	case r.Op == syntax.ReadText:
		return x.whole(r.Target)
	case x.dialect == shells.Cmd:
		return x.expandLate(x.s, r.Target.Fixed()).each(x.localPath)
	case x.dialect == shells.PowerShell:
		return x.value(r.Target).flatMap(func(t text) value { return one(x.filePaths(x.s, t).first()) })
	}
	return x.words([]syntax.Word{r.Target})
}

// isSink reports whether writing to a name stores nothing.
func isSink(file text) bool {
	name, known := file.known()
	return known && (name == "" || name == "/dev/null" || name == "/dev/stderr" || name == "/dev/stdout" || name == "/dev/tty" || strings.EqualFold(name, "nul"))
}

// write is a command that puts contents in a file.
func (e *evaluator) write(s *state, file, contents text, appends bool) *state {
	if isSink(file) {
		return s
	}
	e.emitWrite(s, file, contents, appends)
	return e.recordWrite(s, file, contents, appends)
}

func (e *evaluator) emitWrite(s *state, file, contents text, appends bool) {
	effect := shells.Effect{Kind: shells.Overwrite, Text: contents.argument()}
	if appends {
		effect.Kind = shells.Change
	}
	if e.isRawDisk(s, file) {
		e.wipe(file)
	} else {
		e.affect(s, file, effect, true)
	}
}
