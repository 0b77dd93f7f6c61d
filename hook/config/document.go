package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

const byteOrderMark = "\ufeff"

// document is a config file as a flat list of settings with their places. It is built on go-toml's parser rather than
// its decoder, which knows no line for a wrong value and would link encoding/json into the hook.
type document struct {
	name     string // the native path
	text     []byte // without a byte order mark
	settings []setting
	topEnd   int // where the last setting above the first table ends; 0 if there is none
	tableAt  int // where the first table's name starts; 0 if there is none
}

type setting struct {
	key        string // dotted
	start, end int    // of "key = value"
	keyEnd     int
	value      value
}

type value struct {
	kind       unstable.Kind
	text       string
	start, end int // of a scalar
	items      []value
}

func parse(name string, data []byte) (*document, error) {
	d := &document{name: name, text: bytes.TrimPrefix(data, []byte(byteOrderMark))}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, fmt.Errorf("%s: is not UTF-8 text (UTF-16?); save it as UTF-8", name)
	}
	var parser unstable.Parser
	parser.Reset(d.text)
	table := ""
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			d.add(table, node)
			if table == "" {
				d.topEnd = int(node.Raw.Offset + node.Raw.Length)
			}
			continue
		}
		key, start, end := keyOf(node)
		table = key + "."
		if d.tableAt == 0 {
			d.tableAt = start
		}
		d.settings = append(d.settings, setting{key: key, start: start, end: end, value: value{kind: node.Kind}})
	}
	var syntax *unstable.ParserError
	if errors.As(parser.Error(), &syntax) {
		// The highlight is a slice of the text, so their capacities give its offset.
		return nil, d.syntaxError(min(max(cap(d.text)-cap(syntax.Highlight), 0), len(d.text)), syntax.Message)
	}
	return d, parser.Error()
}

func (d *document) add(table string, node *unstable.Node) {
	key, start, keyEnd := keyOf(node)
	s := setting{table + key, start, int(node.Raw.Offset + node.Raw.Length), keyEnd, valueOf(node.Value())}
	d.settings = append(d.settings, s)
	if s.value.kind == unstable.InlineTable {
		for children := node.Value().Children(); children.Next(); {
			d.add(s.key+".", children.Node())
		}
	}
}

func keyOf(node *unstable.Node) (key string, start, end int) {
	var parts []string
	for names := node.Key(); names.Next(); {
		name := names.Node()
		if parts == nil {
			start = int(name.Raw.Offset)
		}
		parts, end = append(parts, string(name.Data)), int(name.Raw.Offset+name.Raw.Length)
	}
	return strings.Join(parts, "."), start, end
}

func valueOf(node *unstable.Node) value {
	v := value{kind: node.Kind, text: string(node.Data), start: int(node.Raw.Offset), end: int(node.Raw.Offset + node.Raw.Length)}
	if node.Kind == unstable.Array {
		for children := node.Children(); children.Next(); {
			v.items = append(v.items, valueOf(children.Node()))
		}
	}
	return v
}

func (d *document) find(key string) (setting, bool) {
	if i := slices.IndexFunc(d.settings, func(s setting) bool { return s.key == key }); i >= 0 {
		return d.settings[i], true
	}
	return setting{}, false
}

func (d *document) errorAt(offset int, key, problem string) error {
	if key != "" {
		key += ": "
	}
	return fmt.Errorf("%s:%d: %s%s", d.name, 1+bytes.Count(d.text[:offset], []byte("\n")), key, problem)
}

const backslashHint = `write a Windows path in single quotes, as 'C:\Users\me'`

// syntaxError adds the unfinished setting's key to the parser's message, and the fix for the usual slips.
func (d *document) syntaxError(offset int, message string) error {
	key := ""
	parsed := 0
	for _, s := range d.settings {
		parsed = max(parsed, s.end)
	}
	for line := range strings.Lines(string(d.text[min(parsed, offset):offset])) {
		if name, _, found := strings.Cut(line, "="); found && key == "" && !strings.Contains(name, "#") {
			key = strings.TrimSpace(name)
		}
	}
	line, _, _ := strings.Cut(string(d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1:]), "\n")
	switch at, _ := utf8.DecodeRune(d.text[offset:]); {
	case at > '~' && unicode.IsSpace(at): // as pasted from a web page
		message = fmt.Sprintf("%U looks like a space but is not one; type a plain space", at)
	case strings.Contains(line, `\`) && strings.Contains(line, `"`):
		message += "; " + backslashHint
	case strings.ContainsAny(line, "“”‘’"):
		message += `; use straight quotes (")`
	case key != "" && offset < len(d.text) && !strings.ContainsAny(line, `"'`):
		message += "; text needs quotes"
	}
	return d.errorAt(offset, key, message)
}
