package filetools

import (
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
)

// Mktemp makes the file or folder in the overlay, so that a cd to it is sure to succeed.
func Mktemp(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-p --suffix")
	template := o.Operands.First()
	dir, _ := o.Value("-p --tmpdir")
	goesToTemp := len(template) == 0 || o.Has("-t --tmpdir")
	if len(dir) == 0 && goesToTemp {
		dir = e.TempFolder(c.State)
	}
	suffix, _ := o.Value("--suffix")
	if len(dir) > 0 {
		template = sym.Concat(dir, sym.Plain("/"), template)
	}
	s, path := e.MakeTemp(c.State, sym.Concat(template.TrimRight("X"), e.TempName(), suffix), o.Has("-d --directory"))
	return flow.Success(e.Print(s, path))
}

// Mkdir records the folder, so that a cd to it is sure to succeed.
func Mkdir(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-m --mode")
	s := c.State
	for _, dir := range o.Operands {
		if o.Has("-p --parents") || e.IsFolder(s, e.DirName(dir)) {
			s = e.MakeFolder(s, dir)
		} else {
			e.NoteWrite(s, dir, false)
		}
	}
	if o.Has("-p --parents") {
		return flow.Success(s)
	}
	return flow.Either(s)
}
