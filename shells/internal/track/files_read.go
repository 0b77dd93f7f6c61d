package track

import (
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
	"rmguard/shells/scriptfile"
)

// maxFileSize bounds a script, or any other file that is read to judge a command.
const maxFileSize = 256 << 10

// PipedFile is the file that <(...) names.
type PipedFile struct{ Lines sym.Value }

func (*PipedFile) IsObject() {}

// Contents is what reading a file prints. A file on disk is not read until something runs its text.
func (tr *Tracker) Contents(s *flow.State, name sym.Text) sym.Text {
	if piped := PipedFileOf(name); piped != nil {
		return piped.Lines.Members().Join("\n")
	}
	if name.Is("/dev/null") {
		return nil
	}
	if s.Files != nil {
		for _, place := range tr.Locate(s, name, true) {
			if f, made := (Overlay{tr.Machine, s.Files}).Lookup(place.Path); made && f.Kind == paths.File && f.CopyOf == "" {
				return f.Contents
			}
		}
	}
	if typed, known := name.Path(); known {
		return sym.Text{{Kind: sym.Hole, Flags: sym.FileText, Text: typed}}
	}
	return sym.Unknown("the contents of " + name.String())
}

// PipedFileOf returns nil for a name that no <(...) has made.
func PipedFileOf(name sym.Text) *PipedFile {
	if len(name) != 1 {
		return nil
	}
	piped, _ := name[0].Object.(*PipedFile)
	return piped
}

// WithFileText reads the file that a text stands for, if it does.
func (tr *Tracker) WithFileText(s *flow.State, t sym.Text) sym.Text {
	if len(t) == 1 && t.Flagged(sym.FileText) {
		if contents, _, found := tr.ReadFile(s, sym.Plain(t[0].Text)); found {
			return contents
		}
	}
	return t
}

// ReadFile returns a text file's contents, and its path if they come from the disk rather than from this command.
func (tr *Tracker) ReadFile(s *flow.State, name sym.Text) (contents sym.Text, onDisk string, found bool) {
	if piped := PipedFileOf(name); piped != nil {
		return tr.Contents(s, name), "", true
	}
	for _, place := range tr.Locate(s, name, true) {
		if place.Kind != paths.File {
			continue
		}
		if f, made := (Overlay{tr.Machine, s.Files}).Lookup(place.Path); made && f.Kind == paths.File {
			if f.CopyOf == "" {
				return f.Contents, "", true
			}
			place.Path = f.CopyOf
		}
		if data, err := tr.Machine.ReadFile(place.Path, maxFileSize); err == nil {
			source, isText := scriptfile.Decode(data)
			return sym.Plain(source), place.Path, isText
		}
	}
	return nil, "", false
}
