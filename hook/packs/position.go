package packs

import (
	"errors"
	"fmt"
	"strings"
)

// badValue is a fault in one string of a pack. key is "" if it may stand under several.
type badValue struct {
	key, value string
	err        error
}

func (b badValue) Error() string { return fmt.Sprintf("%q: %v", b.value, b.err) }

func (p *Pack) errorAt(line int, message string) error {
	return fmt.Errorf("%s:%d: %s", p.source(), line, message)
}

func (p *Pack) source() string {
	if p.File == "" {
		return p.Name + ".toml"
	}
	return p.File
}

// locate gives err the line of its value, or else of the table that it is in. The decoder keeps no positions.
func (p *Pack) locate(header string, index int, err error) error {
	offset := p.lineStarting(0, header, index)
	var bad badValue
	if errors.As(err, &bad) {
		offset = p.lineStarting(offset, bad.key, 0)
	}
	return p.errorAt(p.lineOf(offset, bad.value), err.Error())
}

// lineStarting returns the offset of the index-th line after from that starts with a text, or else from.
func (p *Pack) lineStarting(from int, start string, index int) int {
	offset := from
	for line := range strings.Lines(p.text[from:]) {
		if strings.HasPrefix(strings.TrimLeft(line, " \t\ufeff"), start) {
			if index == 0 {
				return offset
			}
			index--
		}
		offset += len(line)
	}
	return from
}

// lineOf returns the line of the first text at or after offset, or of the offset itself.
func (p *Pack) lineOf(offset int, text string) int {
	return 1 + strings.Count(p.text[:offset+max(0, strings.Index(p.text[offset:], text))], "\n")
}
