package eval

import (
	"strings"

	"rmguard/shells/internal/cmdexe"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/paths"
)

// WithDelayedExpansion turns cmd's expansion of !NAME! on or off.
func WithDelayedExpansion(s *flow.State, on bool) *flow.State {
	return s.Remember(flow.DelayedExpansion, sym.One(sym.Boolean(on, !on)))
}

// expandMarks replaces what starts with a mark. expand is given the text after one, and returns how much of it stands
// for a value; with no value, the mark stays.
func (e *Evaluator) expandMarks(source string, mark byte, expand func(rest string) (sym.Value, int)) sym.Value {
	var parts []sym.Value
	for i := 0; i < len(source); i++ {
		if source[i] != mark {
			continue
		}
		if v, n := expand(source[i+1:]); v != nil && e.Spend(1+v[0].First().Size()/256) {
			parts = append(parts, sym.One(e.Decode(source[:i])), v)
			source = source[i+1+n:]
			i = -1
		}
	}
	return sym.Concatenated(append(parts, sym.One(e.Decode(source)))...)
}

// ExpandPercents is cmd's first step: %NAME%, and in a batch file its arguments.
func (e *Evaluator) ExpandPercents(s *flow.State, source string) sym.Value {
	return e.expandMarks(source, '%', func(rest string) (sym.Value, int) {
		if strings.HasPrefix(rest, "%") {
			return sym.One(sym.Plain("%")), 1
		}
		if e.Batch != nil && e.Batch.IsFile {
			if strings.HasPrefix(rest, "*") {
				return sym.Concatenated(s.Args), 1
			}
			if modifiers, name, n := cutModifiers(rest, func(c byte) bool { return '0' <= c && c <= '9' }); n > 0 {
				arg := sym.One(e.Argv0)
				if name != '0' {
					arg = sym.Element(s.Args, int(name-'1'))
				}
				return e.modified(s, sym.Concatenated(arg), modifiers), n
			}
		}
		return e.cmdVariable(s, rest, "%")
	})
}

// ExpandLate is the step after parsing: loop variables, and !NAME! if that is turned on.
func (e *Evaluator) ExpandLate(s *flow.State, source string) sym.Value {
	v := e.expandMarks(source, '%', func(rest string) (sym.Value, int) {
		modifiers, name, n := cutModifiers(rest, func(c byte) bool {
			v, _ := s.Vars.Get(cmdexe.LoopVariable(c))
			return v.Value != nil
		})
		if n == 0 {
			return nil, 0
		}
		return e.modified(s, e.Get(s, cmdexe.LoopVariable(name)), modifiers), n
	})
	if delays := s.Recall(flow.DelayedExpansion); !delays.MayBeTrue() {
		return v
	}
	return v.FlatMap(func(t sym.Text) sym.Value {
		return e.expandMarks(e.Encode(t), '!', func(rest string) (sym.Value, int) { return e.cmdVariable(s, rest, "!") })
	})
}

// cmdVariable reads NAME, NAME:~1,2 or NAME:a=b up to the closing mark.
func (e *Evaluator) cmdVariable(s *flow.State, rest, mark string) (sym.Value, int) {
	inner, _, closed := strings.Cut(rest[:min(len(rest), 1024)], mark)
	name, edit, _ := strings.Cut(inner, ":")
	if !closed || name == "" || strings.ContainsAny(name, " \t\n\"\\/&|<>~,;") {
		return nil, 0
	}
	v := sym.Concatenated(e.Get(s, name))
	if assigned, _ := s.Vars.Get(e.VariableName(name)); assigned.Value == nil {
		switch strings.ToUpper(name) {
		case "CD":
			v = sym.Alternatives(s.Cwd)
		case "RANDOM", "DATE", "TIME", "ERRORLEVEL":
			v = sym.One(sym.UniqueText(strings.ToLower(name)))
		}
	}
	if edit != "" {
		v = v.Each(func(t sym.Text) sym.Text { return editedByCmd(t, edit, mark+inner+mark) })
	}
	return v, len(inner) + 1
}

// editedByCmd applies the :a=b or :~1,2 after a variable's name.
func editedByCmd(t sym.Text, edit, source string) sym.Text {
	if old, with, found := strings.Cut(edit, "="); found && edit[0] != '~' && edit[0] != '*' {
		return track.Replaced(t, old, sym.Plain(with))
	}
	whole, known := t.Known()
	if from, to, ok := sliceBounds(strings.Replace(edit[1:], ",", ":", 1), len(whole)); known && ok && edit[0] == '~' {
		return sym.Plain(whole[from:to])
	}
	if len(t) == 1 && t.Has(sym.Unique) {
		return t
	}
	return sym.Unknown(source)
}

// cutModifiers reads x or ~dpx, where x is a name. It returns how long that is, or 0.
func cutModifiers(rest string, isName func(byte) bool) (modifiers string, name byte, n int) {
	if rest != "" && rest[0] != '~' && isName(rest[0]) {
		return "", rest[0], 1
	}
	if !strings.HasPrefix(rest, "~") {
		return "", 0, 0
	}
	for end := min(len(rest)-1, len(rest)-len(strings.TrimLeft(rest[1:], "fdpnxsatzFDPNXSATZ"))); end > 0; end-- {
		if isName(rest[end]) {
			return strings.ToLower(rest[:end]), rest[end], end + 1
		}
	}
	return "", 0, 0
}

// modified applies ~, which drops quotes, and the letters after it, which pick parts of the full path.
func (e *Evaluator) modified(s *flow.State, v sym.Value, modifiers string) sym.Value {
	if modifiers == "" {
		return v
	}
	v = v.Each(func(t sym.Text) sym.Text { return t.Replace(`"`, nil) })
	if modifiers == "~" {
		return v
	}
	has := func(letters string) bool { return strings.ContainsAny(modifiers, letters) }
	return v.FlatMap(func(t sym.Text) sym.Value { return e.FullPath(s, e.LocalPath(t)) }).Each(func(path sym.Text) (out sym.Text) {
		stem, extension := track.SplitExtension(e.LastName(path))
		asksForAll := has("p") && has("n") && has("x")
		switch {
		case has("atz"):
			return sym.Number()
		case !has("dpnx") || asksForAll:
			return path
		case has("p"):
			out = sym.Concat(e.DirName(path).TrimRight(e.Separators()), sym.Plain(e.Separators()[len(e.Separators())-1:]))
		case has("d") && e.OS == paths.Windows:
			out = path.Split(e.Separators())[0]
		}
		switch {
		case has("n") && has("x"):
			return sym.Concat(out, e.LastName(path))
		case has("n"):
			return sym.Concat(out, stem)
		case has("x") && !extension.Has(sym.Boxed):
			return sym.Concat(out, extension)
		case has("x"):
			return sym.SomeName("an extension")
		}
		return out
	})
}
