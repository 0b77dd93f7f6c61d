package eval

import (
	"strings"
	"unicode/utf8"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
)

// SplitLikeXargs cuts a line at blanks, except within quotes or after a backslash.
func SplitLikeXargs(line sym.Text) sym.List {
	f := splitter{}
	var quote byte
	for _, p := range line {
		for p.Kind == sym.Literal && p.Text != "" {
			n := max(strings.IndexAny(p.Text+" ", " \t'\"\\"), 1)
			part := chunk{Piece: sym.Piece{Text: p.Text[:n], Flags: p.Flags}}
			c := p.Text[0]
			opensQuote := quote == 0 && (c == '\'' || c == '"')
			isBlank := c == ' ' || c == '\t'
			switch {
			case c == quote, opensQuote:
				quote ^= c
			case quote == 0 && isBlank:
				f.end()
			case quote == 0 && c == '\\' && len(p.Text) > 1:
				part.Text, n = p.Text[1:2], 2
				fallthrough
			default:
				f.add(part)
			}
			p.Text = p.Text[n:]
		}
		f.add(chunk{Piece: p})
	}
	f.end()
	return f.fields
}

// fields splits a word's chunks at the IFS characters in its unquoted expansions, and makes its wildcards active.
func (x *Expansion) fields(chunks []chunk) sym.List {
	if x.State == nil {
		return nil
	}
	f := splitter{separators: " \t\n"}
	if v, _ := x.State.Vars.Get("IFS"); len(v.Value) == 1 && !v.Removed {
		if ifs, known := v.Value[0].First().Known(); known {
			f.separators = ifs
		}
	}
	for _, c := range chunks {
		c.globs = c.globs && x.State.Options&flow.NoGlob == 0
		if c.globs && c.Kind == sym.Literal && x.Dialect == shells.Zsh && x.State.Options&flow.ExtendedGlob != 0 {
			c.Text = fromExtendedGlob(c.Text)
		}
		switch {
		case c.breaks:
			f.end()
		case c.splits && c.Kind == sym.Literal:
			f.split(c)
		default:
			f.add(c)
		}
	}
	f.end()
	if x.Dialect == shells.Zsh {
		for i, field := range f.fields {
			f.fields[i] = withoutQualifiers(field)
		}
	}
	return f.fields
}

// splitter cuts chunks into fields by the rules of IFS.
type splitter struct {
	separators string
	fields     sym.List
	current    []chunk
	started    bool
	afterSpace bool // white space ended the last field, so one other separator may follow it
}

func (f *splitter) add(c chunk) {
	c.Flags &^= sym.Unquoted
	if c.Kind == sym.Hole && !c.holds {
		c.Flags |= sym.Unquoted
	}
	f.current = append(f.current, c)
	f.started = f.started || c.holds || c.Kind != sym.Literal || c.Text != ""
}

func (f *splitter) end() {
	if f.started {
		f.fields = append(f.fields, assemble(f.current))
	}
	f.current = f.current[:0]
	f.started = false
	f.afterSpace = false
}

func (f *splitter) split(c chunk) {
	for rest := c.Text; ; {
		i := strings.IndexAny(rest, f.separators)
		if i < 0 {
			c.Text = rest
			f.add(c)
			return
		}
		c.Text = rest[:i]
		f.add(c)
		separator, size := utf8.DecodeRuneInString(rest[i:])
		rest = rest[i+size:]
		if separator != ' ' && separator != '\t' && separator != '\n' {
			f.started = f.started || !f.afterSpace
			f.end()
		} else if f.started {
			f.end()
			f.afterSpace = true
		}
	}
}

// assemble joins chunks into a text. Neighbours of one kind are joined first, since a wildcard may span them.
func assemble(chunks []chunk) (t sym.Text) {
	for i := 0; i < len(chunks); {
		run := chunks[i]
		end := i + 1
		for run.Kind == sym.Literal && end < len(chunks) && chunks[end].Kind == sym.Literal && chunks[end].globs == run.globs {
			end++
		}
		if end > i+1 {
			var joined strings.Builder
			for _, c := range chunks[i:end] {
				joined.WriteString(c.Text)
				run.Flags |= c.Flags
			}
			run.Text = joined.String()
		}
		i = end
		if run.globs {
			t = t.WithWildcards(run.Piece)
		} else {
			t = t.With(run.Piece)
		}
	}
	return t
}

// withoutQualifiers drops the (.) or (N) after a zsh wildcard, which can only narrow it, and reads (a|b) as a choice.
func withoutQualifiers(field sym.Text) sym.Text {
	last := len(field) - 1
	if last < 0 || !field.Has(sym.Wildcard) {
		return field
	}
	end := field[last]
	open := strings.LastIndexByte(end.Text, '(')
	isInsideWildcard := end.Kind == sym.Wildcard && open != 1
	switch {
	case strings.HasPrefix(end.Text, "!("):
		return field
	case !strings.HasSuffix(end.Text, ")") || open < 0 || isInsideWildcard:
		return field
	case !strings.Contains(end.Text[open:], "|"):
		end.Text = end.Text[:open]
		return sym.Concat(field[:last], sym.Text{end})
	case end.Kind == sym.Literal:
		return sym.Concat(field[:last], sym.Plain(end.Text[:open]), sym.Text{{Kind: sym.Wildcard, Text: "@" + end.Text[open:]}})
	}
	return sym.Concat(field[:last], sym.Text{{Kind: sym.Wildcard, Text: end.Text[:1]}, {Kind: sym.Wildcard, Text: "@" + end.Text[1:]}})
}

// fromExtendedGlob writes zsh's ^name and *~name as bash would. Of a~b with any other a it keeps a, which matches more.
func fromExtendedGlob(glob string) string {
	names := strings.Split(glob, "/")
	for i, name := range names {
		wanted, excluded, _ := strings.Cut(name, "~")
		switch {
		case len(name) > 1 && name[0] == '^':
			names[i] = "!(" + name[1:] + ")"
		case wanted == "*" && excluded != "":
			names[i] = "!(" + strings.ReplaceAll(excluded, "~", "|") + ")"
		case strings.Contains(wanted, "*") && excluded != "":
			names[i] = wanted
		}
	}
	return strings.Join(names, "/")
}
