package packs

import (
	"errors"
	"fmt"
	"strings"
)

// badValue is a fault in one string of a pack.
type badValue struct {
	value string
	err   error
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
	var bad badValue
	if !errors.As(err, &bad) {
		bad.value = header
	}
	return p.errorAt(p.lineOf(p.tableOffset(header, index), bad.value), err.Error())
}

func (p *Pack) tableOffset(header string, index int) int {
	offset := 0
	for line := range strings.Lines(p.text) {
		if strings.HasPrefix(strings.TrimLeft(line, " \t\ufeff"), header) {
			if index == 0 {
				return offset
			}
			index--
		}
		offset += len(line)
	}
	return 0
}

// lineOf returns the line of the first text at or after offset, or of the offset itself.
func (p *Pack) lineOf(offset int, text string) int {
	return 1 + strings.Count(p.text[:offset+max(0, strings.Index(p.text[offset:], text))], "\n")
}
