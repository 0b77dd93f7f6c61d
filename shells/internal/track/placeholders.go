package track

import (
	"unicode/utf8"

	"rmguard/shells"
	"rmguard/shells/internal/sym"
)

// DecodeAll is Decode of each word.
func (tr *Tracker) DecodeAll(words []string) sym.List {
	l := make(sym.List, len(words))
	for i, word := range words {
		l[i] = tr.Decode(word)
	}
	return l
}

// Quoted returns shell text that stands for t.
func Quoted(t sym.Text) (out sym.Text) {
	for _, p := range t {
		if p.Kind == sym.Literal {
			p.Text = shells.Bash.Quote(p.Text)
		}
		out = out.With(p)
	}
	return out
}

// A piece that is not literal goes through a parser as a character of a private Unicode plane.
const firstPlaceholder, placeholders = 0x100000, 0xfffe

// Encode writes a text as plain source, with a placeholder for each piece that is not literal. A wildcard is left for
// the next shell to expand, unless it stands for its matches one by one.
func (tr *Tracker) Encode(code sym.Text) string {
	return code.Render(func(p sym.Piece) string {
		if p.Kind == sym.Wildcard && p.Flags&(sym.AnyOtherName|sym.Matched) == 0 {
			return p.Text
		}
		if len(tr.Embedded) == placeholders {
			tr.Steps = -1
			return ""
		}
		tr.Embedded = append(tr.Embedded, p)
		return string(rune(firstPlaceholder + len(tr.Embedded) - 1))
	})
}

// Decode puts back the pieces that encode has replaced.
func (tr *Tracker) Decode(source string) (t sym.Text) {
	if len(tr.Embedded) == 0 {
		return sym.Plain(source)
	}
	for i := 0; i < len(source); {
		r, size := utf8.DecodeRuneInString(source[i:])
		if n := int(r - firstPlaceholder); 0 <= n && n < len(tr.Embedded) {
			t = append(t.With(sym.Piece{Text: source[:i]}), tr.Embedded[n])
			source = source[i+size:]
			i = 0
		} else {
			i += size
		}
	}
	return t.With(sym.Piece{Text: source})
}

// EncodeAll is Encode of each word.
func (tr *Tracker) EncodeAll(words sym.List) (encoded []string) {
	for _, word := range words {
		encoded = append(encoded, tr.Encode(word))
	}
	return encoded
}
