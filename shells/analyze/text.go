package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/pattern"
)

// text is one string, of which some pieces may not be known. The empty string has no pieces.
type text []piece

type piece struct {
	kind  pieceKind
	flags pieceFlags
	// text is a literal's text, a wildcard's pattern, a unique piece's stand-in, or the source that a hole came from.
	text   string
	search *search // of found
	object object  // of boxed
}

type pieceKind uint8

const (
	literal  pieceKind = iota
	wildcard           // each name that the pattern matches
	found              // each path that a search finds
	unique             // a date, process id or number: never empty, and the name of nothing that matters
	hole               // any text
	boxed              // a value that is not text, such as a script block or a table
)

// object is a boxed value. Each front end has its own kinds.
type object interface{ isObject() }

type pieceFlags uint16

const (
	nonEmpty pieceFlags = 1 << iota // of a hole
	unset                           // a hole for a variable that has no value here
	orphan                          // an unset one that nothing can have set
	fileText                        // a hole for the contents of the file that text names
	matched                         // a literal that a wildcard or search produced
	// leftover marks a wildcard or search whose matches were taken one by one, so that it stands only for an arbitrary
	// name. Whatever happens to it happens with no name filter.
	leftover
	symbol   // a hole for a module, type or global, whose dotted name is its text
	presumed // a hole for an unset variable, on the branch where a test finds it set
	unquoted // a hole that makes no argument at all if it is empty
)

func plain(s string) text {
	if s == "" {
		return nil
	}
	return text{{text: s}}
}

// unknown is text that cannot be worked out, and may be empty.
func unknown(source string) text { return text{{kind: hole, text: source}} }

// someName is unknown text that is not empty.
func someName(source string) text { return text{{kind: hole, flags: nonEmpty, text: source}} }

func uniqueText(label string) text { return text{{kind: unique, text: "{" + label + "}"}} }

func box(o object) text { return text{{kind: boxed, object: o}} }

func concat(texts ...text) text {
	var joined text
	for _, t := range texts {
		for _, p := range t {
			joined = joined.with(p)
		}
	}
	return joined
}

// with appends a piece to a text that the caller owns.
func (t text) with(p piece) text {
	if p.kind == literal && p.text == "" {
		return t
	}
	if last := len(t) - 1; last >= 0 && p.kind == literal && t[last].kind == literal {
		t[last].text += p.text
		t[last].flags |= p.flags
		return t
	}
	return append(t, p)
}

// known returns the text if all of it is literal.
func (t text) known() (string, bool) {
	if len(t) == 1 && t[0].kind == literal {
		return t[0].text, true
	}
	return "", len(t) == 0
}

func (t text) is(s string) bool {
	known, ok := t.known()
	return ok && known == s
}

// lead returns the literal text that t starts with.
func (t text) lead() string {
	if len(t) > 0 && t[0].kind == literal {
		return t[0].text
	}
	return ""
}

// after drops n bytes of the lead.
func (t text) after(n int) text {
	if n == 0 {
		return t
	}
	return concat(text{{text: t[0].text[n:], flags: t[0].flags}}, t[1:])
}

func (t text) index(kinds ...pieceKind) int {
	return slices.IndexFunc(t, func(p piece) bool { return slices.Contains(kinds, p.kind) })
}

func (t text) has(kinds ...pieceKind) bool { return t.index(kinds...) >= 0 }

// isMany reports whether t stands for each match of a wildcard or search.
func (t text) isMany() bool { return t.has(wildcard, found) }

func (t text) flagged(flag pieceFlags) bool {
	return slices.ContainsFunc(t, func(p piece) bool { return p.flags&flag != 0 })
}

func (t text) withFlag(flag pieceFlags) text {
	t = slices.Clone(t)
	for i := range t {
		t[i].flags |= flag
	}
	return t
}

func (p piece) mayBeEmpty() bool { return p.kind == hole && p.flags&nonEmpty == 0 }

func (t text) mayBeEmpty() bool {
	return !slices.ContainsFunc(t, func(p piece) bool { return !p.mayBeEmpty() })
}

// mayVanish reports whether an argument may be missing altogether, as $DIR is when it is empty and "$DIR" is not.
func (t text) mayVanish() bool {
	return t.mayBeEmpty() && len(t) > 0 && !slices.ContainsFunc(t, func(p piece) bool { return p.flags&unquoted == 0 })
}

// notEmpty is t where it is known not to be empty.
func (t text) notEmpty() text {
	if !t.mayBeEmpty() || len(t) == 0 {
		return t
	}
	name := someName(t[0].text)
	if t.flagged(unset) {
		name[0].flags |= presumed
	}
	return name
}

func (t text) size() (n int) {
	for _, p := range t {
		n += 1 + len(p.text)
	}
	return n
}

// render writes each piece that is not literal as other says.
func (t text) render(other func(piece) string) string {
	if s, ok := t.known(); ok {
		return s
	}
	var out strings.Builder
	for _, p := range t {
		if p.kind == literal {
			out.WriteString(p.text)
		} else {
			out.WriteString(other(p))
		}
	}
	return out.String()
}

// String is the text for a message, with each hole as it was written.
func (t text) String() string { return t.render(func(p piece) string { return p.text }) }

// argument is the text for another package: wildcards as typed, and shells.Unknown for what is not known.
func (t text) argument() string {
	return t.render(func(p piece) string {
		if p.kind == wildcard || p.kind == hole && strings.HasPrefix(p.text, shells.Unknown) {
			return p.text
		}
		return shells.Unknown
	})
}

// path returns the text if it names one path.
func (t text) path() (string, bool) {
	if t.has(wildcard, found, hole, boxed) {
		return "", false
	}
	return t.String(), true
}

// pattern returns a pattern that matches whatever t may be.
func (t text) pattern() string {
	var out strings.Builder
	for _, p := range t {
		switch p.kind {
		case literal:
			out.WriteString(pattern.Quote(p.text))
		case wildcard:
			out.WriteString(p.text)
		default:
			out.WriteString("*")
		}
	}
	return out.String()
}

// globbed makes the wildcards in t's literals active, as for a program that expands its own arguments.
func (t text) globbed() text {
	var out text
	for _, p := range t {
		out = out.withWildcards(p)
	}
	return out
}

func (t text) withWildcards(p piece) text {
	if p.kind != literal {
		return t.with(p)
	}
	rest := p.text
	for i := 0; i < len(rest); i++ {
		if n := pattern.WildcardLength(rest[i:]); n > 0 && !strings.Contains(rest[i:i+n], "/") {
			t = append(t.with(piece{text: rest[:i], flags: p.flags}), piece{kind: wildcard, text: rest[i : i+n]})
			rest, i = rest[i+n:], -1
		}
	}
	return t.with(piece{text: rest, flags: p.flags})
}

// split cuts t at each of the separators in its literals. It keeps empty parts.
func (t text) split(separators string) list {
	parts := list{nil}
	for _, p := range t {
		for p.kind == literal {
			i := strings.IndexAny(p.text, separators)
			if i < 0 {
				break
			}
			parts[len(parts)-1] = parts[len(parts)-1].with(piece{text: p.text[:i], flags: p.flags})
			parts, p.text = append(parts, nil), p.text[i+1:]
		}
		parts[len(parts)-1] = parts[len(parts)-1].with(p)
	}
	return parts
}

// replace puts with in place of each old in t's literals.
func (t text) replace(old string, with text) text {
	var out text
	for _, p := range t {
		for p.kind == literal && old != "" {
			before, rest, found := strings.Cut(p.text, old)
			if !found {
				break
			}
			out = out.with(piece{text: before})
			for _, inserted := range with {
				out = out.with(inserted)
			}
			p.text = rest
		}
		out = out.with(p)
	}
	return out
}

func (t text) contains(s string) bool {
	return slices.ContainsFunc(t, func(p piece) bool { return p.kind == literal && strings.Contains(p.text, s) })
}

func (t text) trimRight(characters string) text {
	last := len(t) - 1
	if last < 0 || t[last].kind != literal {
		return t
	}
	end := t[last]
	end.text = strings.TrimRight(end.text, characters)
	return slices.Clone(t[:last]).with(end)
}
