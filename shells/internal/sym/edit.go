package sym

import (
	"slices"
	"strings"

	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/posix"
)

// After drops n bytes of the lead.
func (t Text) After(n int) Text {
	if n == 0 {
		return t
	}
	return Concat(Text{{Text: t[0].Text[n:], Flags: t[0].Flags}}, t[1:])
}

// Globbed makes the wildcards in t's literals active, as for a program that expands its own arguments.
func (t Text) Globbed() Text {
	var out Text
	for _, p := range t {
		out = out.WithWildcards(p)
	}
	return out
}

// WithWildcards is With, but makes the wildcards in a literal active.
func (t Text) WithWildcards(p Piece) Text {
	if p.Kind != Literal {
		return t.With(p)
	}
	rest := p.Text
	for i := 0; i < len(rest); i++ {
		n := pattern.WildcardLength(rest[i:])
		if n > 1 && rest[i] == '*' && strings.Contains(rest[i:i+n], "/") { // zsh's *(/) is a star with a qualifier
			n = 1
		}
		if n > 0 && !strings.Contains(rest[i:i+n], "/") {
			t = append(t.With(Piece{Text: rest[:i], Flags: p.Flags}), Piece{Kind: Wildcard, Text: rest[i : i+n]})
			rest, i = rest[i+n:], -1
		}
	}
	return t.With(Piece{Text: rest, Flags: p.Flags})
}

// Split cuts t at each of the separators in its literals. It keeps empty parts.
func (t Text) Split(separators string) List {
	parts := List{nil}
	for _, p := range t {
		for p.Kind == Literal {
			i := strings.IndexAny(p.Text, separators)
			if i < 0 {
				break
			}
			parts[len(parts)-1] = parts[len(parts)-1].With(Piece{Text: p.Text[:i], Flags: p.Flags})
			parts, p.Text = append(parts, nil), p.Text[i+1:]
		}
		parts[len(parts)-1] = parts[len(parts)-1].With(p)
	}
	return parts
}

// Replace puts with in place of each old in t's literals.
func (t Text) Replace(old string, with Text) Text {
	var out Text
	for _, p := range t {
		for p.Kind == Literal && old != "" {
			before, rest, found := strings.Cut(p.Text, old)
			if !found {
				break
			}
			out = out.With(Piece{Text: before, Flags: p.Flags & Unordered})
			for _, inserted := range with {
				out = out.With(inserted)
			}
			p.Text = rest
		}
		out = out.With(p)
	}
	return out
}

// TrimRight trims only a literal end.
func (t Text) TrimRight(characters string) Text {
	last := len(t) - 1
	if last < 0 || t[last].Kind != Literal {
		return t
	}
	end := t[last]
	end.Text = strings.TrimRight(end.Text, characters)
	return slices.Clone(t[:last]).With(end)
}

// Trimmed trims the literal ends that are asked for.
func Trimmed(t Text, characters string, left, right bool) Text {
	if left {
		t = t.After(len(t.Lead()) - len(strings.TrimLeft(t.Lead(), characters)))
	}
	if right {
		t = t.TrimRight(characters)
	}
	return t
}

// Unescaped applies the backslash escapes of printf to the literals.
func (t Text) Unescaped() Text {
	t = slices.Clone(t)
	for i, p := range t {
		if p.Kind == Literal {
			t[i].Text = posix.Unescape(p.Text)
		}
	}
	return Concat(t)
}

// Derived is text made from another, which keeps the marks of a wildcard's match and of an unknown order.
func Derived(s string, from Text) Text {
	derived := Plain(s)
	for _, flag := range [...]Flags{Matched, Unordered} {
		if from.Flagged(flag) {
			derived = derived.WithFlag(flag)
		}
	}
	return derived
}

// Words cuts t at runs of the separators, and drops the empty parts.
func (t Text) Words(separators string) List {
	return slices.DeleteFunc(t.Split(separators), func(word Text) bool { return len(word) == 0 })
}

// CutColumns cuts a line of a listing into the columns in front, with the blanks after them, and the path.
func (t Text) CutColumns() (columns, path Text) {
	for i := len(t) - 2; i >= 0; i-- {
		if t[i].Kind == Unique && t[i].Text == Column()[0].Text {
			rest := t[i+1:]
			blanks := len(rest.Lead()) - len(strings.TrimLeft(rest.Lead(), " \t"))
			return Concat(t[:i+1], Plain(rest.Lead()[:blanks])), rest.After(blanks)
		}
	}
	return nil, t
}
