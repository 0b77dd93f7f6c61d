package search

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charlievieth/strcase/bytcase"
	"golang.org/x/text/unicode/norm"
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
	// anchors are the runs of letters that have only one spelling, longest first. They are quick to find, and pattern is
	// tried only where all of them are.
	anchors [][]byte
	pattern *regexp.Regexp
	// reach is the most bytes that a match can have.
	reach int
}

// NewPhrase reads what a person has typed.
func NewPhrase(text string) (*Phrase, error) {
	words := strings.Fields(norm.NFC.String(strings.ToValidUTF8(text, " ")))
	if len(words) == 0 || len(text) > MaxPhrase {
		return nil, errors.New("a phrase needs at least one word, and at most 4 KiB")
	}
	p := &Phrase{reach: 3*len(text) + maxGap*(len(words)-1)}
	for _, word := range words {
		p.anchors = append(p.anchors, bytes.FieldsFunc([]byte(word), func(r rune) bool { return len(spellings(r, true)) > 1 })...)
	}
	slices.SortStableFunc(p.anchors, func(a, b []byte) int { return len(b) - len(a) })
	for i, word := range words {
		words[i] = ""
		for _, r := range word {
			words[i] += "(?:" + strings.Join(spellings(r, len(p.anchors) > 0), "|") + ")"
		}
	}
	p.pattern = regexp.MustCompile(`(?i)` + strings.Join(words, `[\s\p{Zs}]+`))
	return p, nil
}

// spellings returns a pattern for each way in which a file may hold a letter: with its accent apart, as an editor's curly
// quote or long dash, or as one byte of an older encoding such as Latin-1. That byte could be any letter, so it counts only
// among others.
func spellings(letter rune, isAmongOthers bool) []string {
	all := []string{regexp.QuoteMeta(string(letter))}
	for _, alike := range [...]string{"'‘’", `"“”`, "-–—"} {
		if strings.ContainsRune(alike, letter) {
			all = strings.Split(alike, "")
		}
	}
	mayBeOneByte := len(all) > 1 || letter > unicode.MaxASCII && unicode.In(letter, unicode.Latin, unicode.Common)
	if apart := norm.NFD.String(string(letter)); apart != string(letter) {
		all = append(all, regexp.QuoteMeta(apart))
	}
	if isAmongOthers && mayBeOneByte {
		all = append(all, string(utf8.RuneError))
	}
	return all
}

// IsIn reports whether a text has the phrase.
func (p *Phrase) IsIn(text string) bool { return p.index([]byte(text)) != nil }

// index returns the start and end of the first match, or nil.
func (p *Phrase) index(data []byte) []int {
	if len(p.anchors) == 0 {
		return p.pattern.FindIndex(data)
	}
	for from := 0; from < len(data); {
		place := bytcase.Index(data[from:], p.anchors[0])
		if place < 0 {
			break
		}
		start := max(from+place-p.reach, 0)
		around := data[start:min(from+place+2*p.reach, len(data))]
		from += place + p.reach
		if slices.ContainsFunc(p.anchors[1:], func(anchor []byte) bool { return !bytcase.Contains(around, anchor) }) {
			continue
		}
		if match := p.pattern.FindIndex(around); match != nil {
			return []int{start + match[0], start + match[1]}
		}
	}
	return nil
}

// Match is where a phrase stands in a content.
type Match struct {
	// Line counts from 1.
	Line int
	// Words are the phrase as it is spelled there, on one line. Before and After are the rest of its lines, or the nearest part.
	Before, Words, After string
}

// Text is the phrase with what surrounds it.
func (m *Match) Text() string { return m.Before + m.Words + m.After }

func (p *Phrase) matchIn(data []byte, linesBefore int) *Match {
	place := p.index(data)
	if place == nil {
		return nil
	}
	start, end := max(place[0]-excerptRadius, 0), min(place[1]+excerptRadius, len(data))
	for start < place[0] && !utf8.RuneStart(data[start]) {
		start++
	}
	for place[1] < end && end < len(data) && !utf8.RuneStart(data[end]) {
		end--
	}
	const lineEnds = "\n\r\x00"
	before, after := data[start:place[0]], data[place[1]:end]
	before = before[bytes.LastIndexAny(before, lineEnds)+1:]
	if end := bytes.IndexAny(after, lineEnds); end >= 0 {
		after = after[:end]
	}
	return &Match{
		Line:   linesBefore + bytes.Count(data[:place[0]], []byte("\n")) + 1,
		Before: string(bytes.TrimLeftFunc(before, unicode.IsSpace)),
		Words:  strings.Join(strings.Fields(string(data[place[0]:place[1]])), " "),
		After:  string(bytes.TrimRightFunc(after, unicode.IsSpace)),
	}
}
