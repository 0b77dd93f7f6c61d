package track

import (
	"strconv"

	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// TempFolder is where mktemp and its like would put a file. TEMP and TMP count only on Windows.
func (tr *Tracker) TempFolder(s *flow.State) sym.Text {
	for _, name := range [...]string{"TMPDIR", "TEMP", "TMP"} {
		isHonoured := name == "TMPDIR" || tr.OS == paths.Windows
		if dir := tr.Get(s, name).Members().First(); len(dir) > 0 && !dir.Has(sym.Hole) && isHonoured {
			return dir.TrimRight(`/\`)
		}
	}
	return sym.Plain("/tmp")
}

// TempName is a name that nothing else has.
func (tr *Tracker) TempName() sym.Text {
	tr.Serial++
	return sym.UniqueText("temp" + strconv.Itoa(tr.Serial))
}

// MakeTemp records a new temp file or folder. Its name is safe to delete even in a folder that is not known, so then
// it is taken to be in the temp folder.
func (tr *Tracker) MakeTemp(s *flow.State, path sym.Text, isFolder bool) (*flow.State, sym.Text) {
	if path.Has(sym.Hole) {
		tr.NoteUnread()
		path = sym.Concat(tr.TempFolder(s), sym.Plain("/"), tr.TempName())
	}
	if isFolder {
		return tr.MakeFolder(s, path), path
	}
	return tr.RecordWrite(s, path, nil, false), path
}

// NewTempFolder makes a folder there that nothing else names.
func (tr *Tracker) NewTempFolder(s *flow.State) (*flow.State, sym.Text) {
	return tr.MakeTemp(s, sym.Concat(tr.TempFolder(s), sym.Plain("/"), tr.TempName()), true)
}
