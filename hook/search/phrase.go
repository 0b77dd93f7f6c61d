package search

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/charlievieth/strcase/bytcase"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxPhrase bounds a phrase, in bytes.
	MaxPhrase = 4 << 10
	// maxGap is how much white space may stand between two words, as where a line was wrapped and indented.
	maxGap = 64
	// excerptRadius is how much of a long line is given on each side of a match.
	excerptRadius = 80
)

// Phrase is some words to look for, whatever their case and the space between them.
type Phrase struct {
	// anchor is the longest word, which is quick to find. pattern is tried only around it.
	anchor  []byte
	pattern *regexp.Regexp
	// reach is the most bytes that a match can have.
	reach int
}

// NewPhrase reads what a person has typed.
func NewPhrase(text string) (*Phrase, error) {
	words := strings.Fields(strings.ToValidUTF8(text, " "))
	if len(words) == 0 || len(text) > MaxPhrase {
		return nil, errors.New("a phrase needs at least one word, and at most 4 KiB")
	}
	p := &Phrase{anchor: []byte(slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })), reach: 2*len(text) + maxGap*len(words)}
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	p.pattern = regexp.MustCompile(`(?i)` + strings.Join(words, `[\s\p{Zs}]+`))
	return p, nil
}

// index returns the start and end of the first match, or nil.
func (p *Phrase) index(data []byte) []int {
	for from := 0; from < len(data); {
		place := bytcase.Index(data[from:], p.anchor)
		if place < 0 {
			break
		}
		start, end := max(from+place-p.reach, 0), min(from+place+2*p.reach, len(data))
		if match := p.pattern.FindIndex(data[start:end]); match != nil {
			return []int{start + match[0], start + match[1]}
		}
		from += place + p.reach
	}
	return nil
}

// Match is where a phrase stands in a content.
type Match struct {
	// Line counts from 1.
	Line int
	// Text is that line, or its part around the phrase.
	Text string
}

func (p *Phrase) matchIn(data []byte, linesBefore int) *Match {
	place := p.index(data)
	if place == nil {
		return nil
	}
	before, after := data[max(place[0]-excerptRadius, 0):place[0]], data[place[0]:min(place[1]+excerptRadius, len(data))]
	before = before[bytes.LastIndexAny(before, "\n\x00")+1:]
	if end := bytes.IndexAny(after, "\n\x00"); end >= 0 {
		after = after[:end]
	}
	text := strings.TrimSpace(strings.ToValidUTF8(string(before)+string(after), ""))
	return &Match{Line: linesBefore + bytes.Count(data[:place[0]], []byte("\n")) + 1, Text: text}
}

// asUTF8 reads a text that starts with a byte order mark, as Windows saves them, and leaves any other as it is.
func asUTF8(data []byte) []byte {
	if len(data) == 0 || data[0] < 0xEF { // which spares all others a copy
		return data
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	return decoded
}
