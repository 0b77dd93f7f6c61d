package analyze

import (
	"strconv"

	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// mktemp makes the file or folder in the overlay, so that a cd to it is sure to succeed.
func mktemp(e *evaluator, c call) outcome {
	o := getopt.Read(c.args, "-p --suffix")
	template := o.Operands.First()
	dir, _ := o.Value("-p --tmpdir")
	if len(dir) == 0 && (len(template) == 0 || o.Has("-t --tmpdir")) {
		dir = e.tempFolder(c.s)
	}
	suffix, _ := o.Value("--suffix")
	if len(dir) > 0 {
		template = sym.Concat(dir, sym.Plain("/"), template)
	}
	s, path := e.makeTemp(c.s, sym.Concat(template.TrimRight("X"), e.tempName(), suffix), o.Has("-d --directory"))
	return success(e.print(s, path))
}

func (e *evaluator) tempFolder(s *state) text {
	for _, name := range [...]string{"TMPDIR", "TEMP", "TMP"} {
		if dir := e.get(s, name).Members().First(); len(dir) > 0 && !dir.Has(sym.Hole) && (name == "TMPDIR" || e.os == paths.Windows) {
			return dir.TrimRight(`/\`)
		}
	}
	return sym.Plain("/tmp")
}

// tempName is a name that nothing else has.
func (e *evaluator) tempName() text {
	e.serial++
	return sym.UniqueText("temp" + strconv.Itoa(e.serial))
}

// makeTemp records a new temp file or folder. Its name is safe to delete even in a folder that is not known, so then
// it is taken to be in the temp folder.
func (e *evaluator) makeTemp(s *state, path text, isFolder bool) (*state, text) {
	if path.Has(sym.Hole) {
		e.noteUnread()
		path = sym.Concat(e.tempFolder(s), sym.Plain("/"), e.tempName())
	}
	if isFolder {
		return e.makeFolder(s, path), path
	}
	return e.recordWrite(s, path, nil, false), path
}

func (e *evaluator) newTempFolder(s *state) (*state, text) {
	return e.makeTemp(s, sym.Concat(e.tempFolder(s), sym.Plain("/"), e.tempName()), true)
}
