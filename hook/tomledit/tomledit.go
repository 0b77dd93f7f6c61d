// Package tomledit changes one key of a TOML file, and leaves every other byte as it is. It serves rmguard's own config
// and the agents'. Keys are bare words, and the caller checks that the result means what it should.
package tomledit

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"rmguard/hook/tomldoc"
)

// Form says how an Edit fits into the text.
type Form uint8

// The forms.
const (
	NewValue Form = iota // takes the place of the key's value
	InBraces             // goes at the start of an inline table
	NewLines             // goes at the start of a line, or at the text's end
)

// Edit puts Text in place of the bytes from Start to End. Its lines are parted by "\n", and the last has no break.
type Edit struct {
	Form       Form
	Start, End int
	Text       string
}

// Apply makes the edit, with the line breaks that text uses.
func (e Edit) Apply(text string) string {
	before, inserted := text[:e.Start], e.Text
	if e.Form == NewLines {
		inserted += "\n"
		if !strings.HasSuffix(before, "\n") && strings.TrimPrefix(before, "\ufeff") != "" {
			inserted = "\n" + inserted
		}
	}
	if strings.Contains(text, "\r\n") {
		inserted = strings.ReplaceAll(inserted, "\n", "\r\n")
	}
	return before + inserted + text[e.End:]
}

// Set returns the edit that gives a key a value, which is written as TOML.
func Set(text string, key []string, value string) (Edit, error) {
	d, err := tomldoc.Parse(text)
	if err != nil {
		return Edit{}, err
	}
	if s, found := d.Find(key...); found && !s.IsHeader() {
		return Edit{NewValue, d.ValueStart(s), s.End, value}, nil
	}
	pairBelow := func(depth int) string { return strings.Join(key[depth:], ".") + " = " + value }
	for depth := len(key) - 1; depth > 0; depth-- {
		switch table, _ := d.Find(key[:depth]...); table.Value.Kind {
		case unstable.InlineTable:
			return inBraces(d, table, pairBelow(depth)), nil
		case unstable.Table:
			return newLines(endOfTable(d, table.End), pairBelow(depth)), nil
		}
	}
	// A table that dotted keys have made cannot be given a header.
	isDotted := slices.ContainsFunc(topLevel(d), func(s tomldoc.Setting) bool { return s.Path[0] == key[0] })
	if len(key) == 1 || isDotted {
		return newLines(roomAtTop(d), pairBelow(0)), nil
	}
	last := len(key) - 1
	return newLines(len(text), "["+strings.Join(key[:last], ".")+"]\n"+pairBelow(last)), nil
}

func newLines(at int, lines string) Edit { return Edit{NewLines, at, at, lines} }

func inBraces(d *tomldoc.Document, table tomldoc.Setting, pair string) Edit {
	at := d.ValueStart(table) + len("{")
	separator := ","
	if strings.TrimSpace(d.Text[at:table.End]) == "}" {
		separator = " "
	}
	return Edit{InBraces, at, at, " " + pair + separator}
}

// endOfTable is the line after the last setting that follows an offset with no header in between.
func endOfTable(d *tomldoc.Document, offset int) int {
	for _, s := range d.Settings {
		if s.Start > offset && s.IsHeader() {
			break
		}
		offset = max(offset, s.End)
	}
	return d.NextLine(offset)
}

func topLevel(d *tomldoc.Document) []tomldoc.Setting {
	if header := slices.IndexFunc(d.Settings, tomldoc.Setting.IsHeader); header >= 0 {
		return d.Settings[:header]
	}
	return d.Settings
}

// roomAtTop is the line after the last top-level setting, or else above the first table and the comment on it.
func roomAtTop(d *tomldoc.Document) int {
	if len(d.Settings) == 0 {
		return len(d.Text)
	}
	if first := d.Settings[0]; !first.IsHeader() {
		return endOfTable(d, first.End)
	}
	at := d.LineStart(d.Settings[0].Start)
	for at > d.Start {
		above := d.Text[d.LineStart(at-1):at]
		if !strings.HasPrefix(above, "#") || strings.HasPrefix(above, "#:schema") { // editors look for that on the first line
			break
		}
		at -= len(above)
	}
	return at
}

// Unset returns the text without a key. A comment beside it stays.
func Unset(text string, key []string) (string, error) {
	d, err := tomldoc.Parse(text)
	s, found := d.Find(key...)
	if err != nil || !found || s.IsHeader() {
		return text, err
	}
	before, after := text[:s.Start], strings.TrimLeft(text[s.End:], " \t")
	switch {
	case s.Inline && strings.HasPrefix(after, ","):
		return before + strings.TrimLeft(after[1:], " \t"), nil
	case s.Inline:
		return strings.TrimSuffix(strings.TrimRight(before, " \t"), ",") + text[s.End:], nil
	case strings.HasPrefix(after, "#"):
		return before + after, nil
	}
	return text[:d.LineStart(s.Start)] + text[d.NextLine(s.End):], nil
}
