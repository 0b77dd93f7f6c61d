package track

import (
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
)

// InputItems cuts standard input at the separators. Input that is not known is one unknown item.
func (tr *Tracker) InputItems(s *flow.State, separators string) (items sym.List) {
	if tr.Stdin == nil {
		return sym.List{sym.Unknown("its input")}
	}
	for _, t := range tr.Stdin.Members() {
		items = append(items, tr.WithListFile(s, t).Words(separators)...)
	}
	return items
}

// InputWithFileText is standard input, with the files read that it stands for.
func (tr *Tracker) InputWithFileText(s *flow.State) sym.Value {
	return tr.Stdin.Each(func(t sym.Text) sym.Text { return tr.WithFileText(s, t) })
}

// InputLines returns what a filter reads: the files that it is given, or else standard input.
func (tr *Tracker) InputLines(s *flow.State, files sym.List) (lines sym.List) {
	if len(files) == 0 {
		return tr.InputItems(s, "\n\x00")
	}
	for _, name := range files {
		if name.Is("-") {
			lines = append(lines, tr.InputItems(s, "\n\x00")...)
		} else {
			lines = append(lines, tr.linesOf(s, name)...)
		}
	}
	return lines
}

// linesOf returns the lines of a file that lists paths.
func (tr *Tracker) linesOf(s *flow.State, name sym.Text) sym.List {
	return tr.WithListFile(s, tr.Contents(s, name)).Words("\n\x00")
}

// WithListFile reads the file that a text stands for, if it does. Once a program that was not read has run, the file
// may have changed, so it then gets an unknown line as well.
func (tr *Tracker) WithListFile(s *flow.State, t sym.Text) sym.Text {
	if len(t) != 1 || !t.Flagged(sym.FileText) || s == nil {
		return t
	}
	contents, _, found := tr.ReadFile(s, sym.Plain(t[0].Text))
	if !found || !tr.Spend(contents.Size()/256) {
		return t
	}
	contents = contents.TrimRight("\n")
	if s.MayHaveMadeFiles {
		return sym.List{contents, sym.Unknown("the contents of " + t[0].Text)}.Join("\n")
	}
	return contents
}
