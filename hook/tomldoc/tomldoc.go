// Package tomldoc reads a TOML file as a flat list of settings with their places. It is built on go-toml's parser
// rather than its decoder, which keeps no places and so knows no line for a wrong value.
package tomldoc

import (
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Document is a file's settings, in their order.
type Document struct {
	Text     string
	Start    int // after any byte order mark
	Settings []Setting
}

// Setting is a "key = value", or a table's header.
type Setting struct {
	Path       []string
	Key        string // Path, dotted
	Start, End int    // of a header, without its brackets
	KeyEnd     int
	Value      Value
	Inline     bool // it stands between the braces of another
}

// Value is a setting's value. A header has only the kind Table or ArrayTable.
type Value struct {
	Kind       unstable.Kind
	Text       string
	Start, End int // of a scalar
	Items      []Value
}

// IsHeader reports whether the setting is a line such as [limits].
func (s Setting) IsHeader() bool {
	return s.Value.Kind == unstable.Table || s.Value.Kind == unstable.ArrayTable
}

// SyntaxError is a fault at an offset in the text.
type SyntaxError struct {
	Offset  int
	Message string
}

func (e SyntaxError) Error() string { return e.Message }

// Parse reads text. With an error, the document holds the settings before it.
func Parse(text string) (*Document, error) {
	d := &Document{Text: text, Start: len(text) - len(strings.TrimPrefix(text, "\ufeff"))}
	body := []byte(text[d.Start:])
	var parser unstable.Parser
	parser.Reset(body)
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			d.add(table, node, false)
			continue
		}
		header := d.named(nil, node)
		header.End, header.Value.Kind = header.KeyEnd, node.Kind
		d.Settings = append(d.Settings, header)
		table = header.Path
	}
	if syntax, found := errors.AsType[*unstable.ParserError](parser.Error()); found {
		// The highlight is a slice of the body, so their capacities give its offset.
		offset := min(max(cap(body)-cap(syntax.Highlight), 0), len(body))
		return d, SyntaxError{d.Start + offset, syntax.Message}
	}
	return d, parser.Error()
}

func (d *Document) add(table []string, node *unstable.Node, inline bool) {
	s := d.named(table, node)
	_, s.End = d.span(node)
	s.Value, s.Inline = d.valueOf(node.Value()), inline
	d.Settings = append(d.Settings, s)
	if s.Value.Kind == unstable.InlineTable {
		for children := node.Value().Children(); children.Next(); {
			d.add(s.Path, children.Node(), true)
		}
	}
}

func (d *Document) span(node *unstable.Node) (start, end int) {
	start = d.Start + int(node.Raw.Offset)
	return start, start + int(node.Raw.Length)
}

func (d *Document) named(table []string, node *unstable.Node) Setting {
	s := Setting{Path: slices.Clone(table)}
	for names := node.Key(); names.Next(); {
		start, end := d.span(names.Node())
		if len(s.Path) == len(table) {
			s.Start = start
		}
		s.Path, s.KeyEnd = append(s.Path, string(names.Node().Data)), end
	}
	s.Key = strings.Join(s.Path, ".")
	return s
}

func (d *Document) valueOf(node *unstable.Node) Value {
	v := Value{Kind: node.Kind, Text: string(node.Data)}
	v.Start, v.End = d.span(node)
	if node.Kind == unstable.Array {
		for children := node.Children(); children.Next(); {
			v.Items = append(v.Items, d.valueOf(children.Node()))
		}
	}
	return v
}

// Find returns the first setting with a key.
func (d *Document) Find(path ...string) (Setting, bool) {
	if i := slices.IndexFunc(d.Settings, func(s Setting) bool { return slices.Equal(s.Path, path) }); i >= 0 {
		return d.Settings[i], true
	}
	return Setting{}, false
}

// ValueStart is where the value of a "key = value" begins.
func (d *Document) ValueStart(s Setting) int {
	return s.End - len(strings.TrimLeft(d.Text[s.KeyEnd:s.End], " \t="))
}

// LineStart is where the line around an offset begins.
func (d *Document) LineStart(offset int) int {
	return max(strings.LastIndexByte(d.Text[:offset], '\n')+1, d.Start)
}

// NextLine is where the line after an offset begins, or else the text's end.
func (d *Document) NextLine(offset int) int {
	if rest := strings.IndexByte(d.Text[offset:], '\n'); rest >= 0 {
		return offset + rest + 1
	}
	return len(d.Text)
}
