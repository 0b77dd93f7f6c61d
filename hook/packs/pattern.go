package packs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"rmguard/shells"
)

// The words of a pattern that stand for something other than themselves.
const (
	anyOperands   = "..."
	noMore        = "$"
	protectedSlot = "<protected>"
	commandSlot   = "<command>"
	shellSlot     = "<shell-command>"
	textSlot      = "<text>"
	fileSlot      = "<file>"
	restSlot      = "<rest>"
	stdinSlot     = "<stdin>"
)

// pattern is operands that must come first and in order, and flags that may stand anywhere.
type pattern struct {
	operands []term
	flags    []flagTerm
	stdin    bool
}

type term struct {
	special string // one of the words above, or "" for globs
	globs   globs
}

func (t term) takesTheRest() bool {
	return t.special == restSlot || t.special == commandSlot || t.special == shellSlot
}

type flagTerm struct {
	names []string
	value *term
}

// parsePattern reads words, of which those in angle brackets must be among slots.
func (p *Program) parsePattern(words []string, slots ...string) (pattern, error) {
	var parsed pattern
	for _, word := range words {
		var err error
		switch {
		case word == stdinSlot && slices.Contains(slots, word):
			parsed.stdin = true
		case isFlag(word):
			var f flagTerm
			f, err = p.parseFlagTerm(word, slots)
			parsed.flags = append(parsed.flags, f)
		default:
			var t term
			t, err = parseTerm(word, slots)
			parsed.operands = append(parsed.operands, t)
		}
		if err != nil {
			return parsed, fmt.Errorf("%q %w", word, err)
		}
	}
	return parsed, nil
}

func parseTerm(word string, slots []string) (term, error) {
	if word == anyOperands || word == noMore || slices.Contains(slots, word) {
		return term{special: word}, nil
	}
	if strings.HasPrefix(word, "<") {
		return term{}, errors.New("is not a placeholder that can stand here")
	}
	all, err := alternatives(strings.ToLower(word))
	return term{globs: all}, err
}

func (p *Program) parseFlagTerm(word string, slots []string) (flagTerm, error) {
	names, value, hasValue := strings.Cut(word, "=")
	all, err := alternatives(names)
	if err != nil {
		return flagTerm{}, err
	}
	for i, name := range all {
		if !isFlag(name) {
			return flagTerm{}, errors.New("mixes flags with operands")
		}
		if len(name) > 2 && name[1] != '-' && !p.SingleDash && !slices.Contains(p.valueFlags, name) {
			return flagTerm{}, errors.New("is a cluster of flags: write each alone, or set single_dash = true for the program")
		}
		all[i] = p.spelling(name)
	}
	if !hasValue {
		return flagTerm{names: all}, nil
	}
	t, err := parseTerm(value, slots)
	if t.takesTheRest() || t.special == anyOperands || t.special == noMore || t.special == stdinSlot {
		err = errors.New("cannot be a flag's value")
	}
	return flagTerm{all, &t}, err
}

// capture is an argument that stood where a pattern has a placeholder.
type capture struct {
	slot, text string
	words      []string // of a command
}

// match returns what the placeholders stood for. With lenient set, doubtful operands may be passed over; an excuse is
// matched without, so that doubt never excuses.
func (p pattern) match(a arguments, lenient bool) (captures []capture, ok bool) {
	for _, f := range p.flags {
		found, ok := f.match(a.flags)
		if !ok {
			return nil, false
		}
		captures = append(captures, found...)
	}
	// reached[i] says that the terms so far can account for exactly the first i operands.
	reached := make([]bool, len(a.operands)+1)
	reached[0] = true
	for _, t := range p.operands {
		for i, o := range a.operands {
			reached[i+1] = reached[i+1] || reached[i] && (t.special == anyOperands || lenient && o.doubtful && !t.takesTheRest())
		}
		switch t.special {
		case anyOperands:
		case noMore:
			clear(reached[:len(a.operands)])
		case restSlot:
			if first := slices.Index(reached, true); first >= 0 {
				captures = append(captures, capture{slot: textSlot, text: joinOperands(a.operands[first:])})
			}
		case commandSlot, shellSlot:
			if first := slices.Index(reached, true); first == len(a.operands) {
				captures = append(captures, capture{slot: t.special})
			} else if first >= 0 {
				captures = append(captures, capture{slot: t.special, words: a.typed[a.operands[first].at:]})
			}
		default:
			next := make([]bool, len(reached))
			for i, o := range a.operands {
				next[i+1] = reached[i] && (t.special != "" || t.globs.match(o.text))
				if next[i+1] && t.special != "" {
					captures = append(captures, capture{slot: t.special, text: o.text})
				}
			}
			reached = next
		}
	}
	return captures, slices.Contains(reached, true)
}

func joinOperands(operands []operand) string {
	words := make([]string, len(operands))
	for i, o := range operands {
		words[i] = o.text
	}
	return strings.Join(words, " ")
}

func (f flagTerm) match(flags []flag) (captures []capture, ok bool) {
	for _, given := range flags {
		switch {
		case !slices.Contains(f.names, given.name):
		case f.value == nil: // the last one counts
			ok = !given.given || !switchesOff(given.value)
		case f.value.special != "":
			captures, ok = append(captures, capture{slot: f.value.special, text: given.value}), true
		default:
			ok = ok || f.value.globs.match(given.value)
		}
	}
	return captures, ok
}

func switchesOff(value string) bool {
	switch strings.ToLower(value) {
	case "false", "f", "0", "no", "none", "$false":
		return true
	}
	return false
}

// excuses reports whether one of the patterns certainly holds.
func excuses(patterns []pattern, a arguments) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool {
		_, ok := p.match(a, false)
		return ok && !p.restsOnUnknownSwitch(a)
	})
}

// restsOnUnknownSwitch is true for --dry-run=$MODE, which may be off.
func (p pattern) restsOnUnknownSwitch(a arguments) bool {
	for _, f := range p.flags {
		for _, given := range a.flags {
			if f.value == nil && given.given && given.value == shells.Unknown && slices.Contains(f.names, given.name) {
				return true
			}
		}
	}
	return false
}
