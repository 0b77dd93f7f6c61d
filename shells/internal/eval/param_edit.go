package eval

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/track"
)

// edit applies a string operator such as ${name%.md}.
func (x *Expansion) edit(p *syntax.Param, t, arg, with sym.Text) sym.Text {
	if p.Op == syntax.Modify {
		return x.modify(t, arg.String())
	}
	subject, known := t.Path()
	replacement, knownWith := with.Known()
	if !known || !knownWith || arg.Has(sym.Hole, sym.Found, sym.Unique) || !x.Spend(len(subject)*len(subject)/1024) {
		return x.editPartly(p, t, arg)
	}
	glob := arg.Pattern()
	switch p.Op {
	case syntax.TrimPrefix, syntax.TrimLongPrefix:
		subject = subject[max(prefixLength(glob, subject, p.Op == syntax.TrimLongPrefix), 0):]
	case syntax.TrimSuffix, syntax.TrimLongSuffix:
		if i := suffixStart(glob, subject, p.Op == syntax.TrimLongSuffix); i >= 0 {
			subject = subject[:i]
		}
	case syntax.ReplacePrefix:
		if n := prefixLength(glob, subject, true); n >= 0 {
			subject = replacement + subject[n:]
		}
	case syntax.ReplaceSuffix:
		if i := suffixStart(glob, subject, true); i >= 0 {
			subject = subject[:i] + replacement
		}
	case syntax.Replace, syntax.ReplaceAll:
		subject = replaceMatches(glob, subject, replacement, p.Op == syntax.ReplaceAll)
	case syntax.Upper:
		subject = strings.ToUpper(subject)
	case syntax.Lower:
		subject = strings.ToLower(subject)
	case syntax.Length:
		subject = strconv.Itoa(utf8.RuneCountInString(subject))
	case syntax.Slice:
		letters := []rune(subject)
		from, to, ok := sliceBounds(arg.String(), len(letters))
		if !ok {
			return sym.Unknown(x.SourceOf(p.Span))
		}
		subject = string(letters[from:to])
	default:
		return sym.Unknown(x.SourceOf(p.Span))
	}
	return sym.Derived(subject, t)
}

// editPartly does what can be done when the text or the pattern is not all known.
func (x *Expansion) editPartly(p *syntax.Param, t, arg sym.Text) sym.Text {
	trimsEnd := p.Op == syntax.TrimSuffix || p.Op == syntax.TrimLongSuffix
	switch {
	case p.Op == syntax.Length:
		return sym.Number()
	case trimsEnd && arg.Is("/") && !strings.HasSuffix(t.String(), "//"):
		return t.TrimRight("/")
	case p.Op == syntax.TrimPrefix && arg.Is("./"):
		if strings.HasPrefix(t.Lead(), "./") {
			return t.After(2)
		}
		return t
	case p.Op == syntax.TrimLongPrefix && arg.Pattern() == "*/":
		return x.BaseName(t)
	case p.Op == syntax.TrimSuffix && arg.Pattern() == "/*" && !t.MayBeEmpty():
		return x.DirName(t)
	case t.IsMany():
		x.NeededNames = true
		if trimsEnd {
			return x.DerivedBeside(t)
		}
		return track.DerivedName()
	case trimsEnd && strings.Contains(t.Lead(), "/") && !arg.Contains("/"):
		return sym.Concat(sym.Plain(t.Lead()[:strings.LastIndexByte(t.Lead(), '/')+1]), sym.SomeName(x.SourceOf(p.Span)))
	}
	return sym.Unknown(x.SourceOf(p.Span))
}

func (x *Expansion) modify(t sym.Text, modifiers string) sym.Text {
	for _, modifier := range modifiers {
		switch modifier {
		case 'h':
			t = x.DirName(t)
		case 't':
			t = x.BaseName(t)
		case 'a', 'A':
			t = x.RealPath(x.State, t).Members().First()
		}
	}
	return t
}

// prefixLength measures the shortest or longest start of subject that glob matches; -1 if there is none.
func prefixLength(glob, subject string, longest bool) int {
	for i := range len(subject) + 1 {
		if longest {
			i = len(subject) - i
		}
		isBetweenLetters := i == len(subject) || utf8.RuneStart(subject[i])
		if isBetweenLetters && pattern.Match(glob, subject[:i]) {
			return i
		}
	}
	return -1
}

func suffixStart(glob, subject string, longest bool) int {
	for i := range len(subject) + 1 {
		if !longest {
			i = len(subject) - i
		}
		isBetweenLetters := i == len(subject) || utf8.RuneStart(subject[i])
		if isBetweenLetters && pattern.Match(glob, subject[i:]) {
			return i
		}
	}
	return -1
}

func replaceMatches(glob, subject, replacement string, all bool) string {
	var out strings.Builder
	for subject != "" {
		n := prefixLength(glob, subject, true)
		if n <= 0 {
			_, n = utf8.DecodeRuneInString(subject)
			out.WriteString(subject[:n])
		} else if all {
			out.WriteString(replacement)
		} else {
			return out.String() + replacement + subject[n:]
		}
		subject = subject[n:]
	}
	return out.String()
}
