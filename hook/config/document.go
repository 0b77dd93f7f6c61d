package config

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"rmguard/hook/tomldoc"
)

// document is a config file, which can word its own faults.
type document struct {
	*tomldoc.Document
	name string // the native path
}

func parse(name, text string) (*document, error) {
	if strings.Contains(text, "\x00") {
		return nil, fmt.Errorf("%s: is not UTF-8 text (UTF-16?); save it as UTF-8", name)
	}
	parsed, err := tomldoc.Parse(text)
	d := &document{parsed, name}
	if syntax, found := errors.AsType[tomldoc.SyntaxError](err); found {
		return nil, d.syntaxError(syntax.Offset, syntax.Message)
	}
	return d, err
}

func (d *document) errorAt(offset int, key, problem string) error {
	if key != "" {
		key += ": "
	}
	return fmt.Errorf("%s:%d: %s%s", d.name, 1+strings.Count(d.Text[:offset], "\n"), key, problem)
}

const backslashHint = `write a Windows path in single quotes, as 'C:\Users\me'`

// syntaxError adds the unfinished setting's key to the parser's message, and the fix for the usual slips.
func (d *document) syntaxError(offset int, message string) error {
	key := ""
	parsed := d.Start
	for _, s := range d.Settings {
		parsed = max(parsed, s.End)
	}
	for line := range strings.Lines(d.Text[min(parsed, offset):offset]) {
		if name, _, found := strings.Cut(line, "="); found && key == "" && !strings.Contains(name, "#") {
			key = strings.TrimSpace(name)
		}
	}
	line := d.Text[d.LineStart(offset):d.NextLine(offset)]
	switch at, _ := utf8.DecodeRuneInString(d.Text[offset:]); {
	case at > '~' && unicode.IsSpace(at): // as pasted from a web page
		message = fmt.Sprintf("%U looks like a space but is not one; type a plain space", at)
	case strings.Contains(line, `\`) && strings.Contains(line, `"`):
		message += "; " + backslashHint
	case strings.ContainsAny(line, "“”‘’"):
		message += `; use straight quotes (")`
	case key != "" && offset < len(d.Text) && !strings.ContainsAny(line, `"'`):
		message += "; text needs quotes"
	}
	return d.errorAt(offset, key, message)
}
