package analyze

import (
	"strings"

	"rmguard/shells/internal/cmdexe"
	"rmguard/shells/paths"
)

const delayedExpansion = "$(delayed expansion)"

func withDelayedExpansion(s *state, on bool) *state {
	return s.bind(delayedExpansion, variable{value: one(boolean(on, !on))})
}

// expandMarks replaces what starts with a mark. expand is given the text after one, and returns how much of it stands
// for a value; with no value, the mark stays.
func (e *evaluator) expandMarks(source string, mark byte, expand func(rest string) (value, int)) value {
	var parts []value
	for i := 0; i < len(source); i++ {
		if source[i] != mark {
			continue
		}
		if v, n := expand(source[i+1:]); v != nil && e.spend(1+v[0].first().size()/256) {
			parts, source, i = append(parts, one(e.decode(source[:i])), v), source[i+1+n:], -1
		}
	}
	return concatenated(append(parts, one(e.decode(source)))...)
}

// expandPercents is cmd's first step: %NAME%, and in a batch file its arguments.
func (e *evaluator) expandPercents(s *state, source string) value {
	return e.expandMarks(source, '%', func(rest string) (value, int) {
		if strings.HasPrefix(rest, "%") {
			return one(plain("%")), 1
		}
		if e.batch != nil && e.batch.isFile {
			if strings.HasPrefix(rest, "*") {
				return concatenated(s.args), 1
			}
			if modifiers, name, n := cutModifiers(rest, func(c byte) bool { return '0' <= c && c <= '9' }); n > 0 {
				arg := one(e.zero)
				if name != '0' {
					arg = element(s.args, int(name-'1'))
				}
				return e.modified(s, concatenated(arg), modifiers), n
			}
		}
		return e.cmdVariable(s, rest, "%")
	})
}

// expandLate is the step after parsing: loop variables, and !NAME! if that is turned on.
func (e *evaluator) expandLate(s *state, source string) value {
	v := e.expandMarks(source, '%', func(rest string) (value, int) {
		modifiers, name, n := cutModifiers(rest, func(c byte) bool {
			v, _ := s.vars.get(cmdexe.LoopVariable(c))
			return v.value != nil
		})
		if n == 0 {
			return nil, 0
		}
		return e.modified(s, e.get(s, cmdexe.LoopVariable(name)), modifiers), n
	})
	if delays, _ := s.vars.get(delayedExpansion); !delays.value.mayBeTrue() {
		return v
	}
	return v.flatMap(func(t text) value {
		return e.expandMarks(e.encode(t), '!', func(rest string) (value, int) { return e.cmdVariable(s, rest, "!") })
	})
}

// cmdVariable reads NAME, NAME:~1,2 or NAME:a=b up to the closing mark.
func (e *evaluator) cmdVariable(s *state, rest, mark string) (value, int) {
	inner, _, closed := strings.Cut(rest[:min(len(rest), 1024)], mark)
	name, edit, _ := strings.Cut(inner, ":")
	if !closed || name == "" || strings.ContainsAny(name, " \t\n\"\\/&|<>~,;") {
		return nil, 0
	}
	v := concatenated(e.get(s, name))
	if assigned, _ := s.vars.get(e.variableName(name)); assigned.value == nil {
		switch strings.ToUpper(name) {
		case "CD":
			v = alternatives(s.cwd)
		case "RANDOM", "DATE", "TIME", "ERRORLEVEL":
			v = one(uniqueText("number"))
		}
	}
	if edit != "" {
		v = v.each(func(t text) text { return editedByCmd(t, edit, mark+inner+mark) })
	}
	return v, len(inner) + 1
}

func editedByCmd(t text, edit, source string) text {
	if old, with, found := strings.Cut(edit, "="); found && edit[0] != '~' && edit[0] != '*' {
		return replaced(t, old, plain(with))
	}
	whole, known := t.known()
	if from, to, ok := sliceBounds(strings.Replace(edit[1:], ",", ":", 1), len(whole)); known && ok && edit[0] == '~' {
		return plain(whole[from:to])
	}
	if len(t) == 1 && t.has(unique) {
		return t
	}
	return unknown(source)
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
func (e *evaluator) modified(s *state, v value, modifiers string) value {
	if modifiers == "" {
		return v
	}
	v = v.each(func(t text) text { return t.replace(`"`, nil) })
	if modifiers == "~" {
		return v
	}
	has := func(letters string) bool { return strings.ContainsAny(modifiers, letters) }
	return v.flatMap(func(t text) value { return e.fullPath(s, e.localPath(t)) }).each(func(path text) (out text) {
		stem, extension := splitExtension(e.lastName(path))
		switch {
		case has("atz"):
			return uniqueText("number")
		case !has("dpnx") || has("p") && has("n") && has("x"):
			return path
		case has("p"):
			out = concat(e.dirName(path).trimRight(e.separators()), plain(e.separators()[len(e.separators())-1:]))
		case has("d") && e.os == paths.Windows:
			out = path.split(e.separators())[0]
		}
		switch {
		case has("n") && has("x"):
			return concat(out, e.lastName(path))
		case has("n"):
			return concat(out, stem)
		case has("x") && !extension.has(boxed):
			return concat(out, extension)
		case has("x"):
			return someName("an extension")
		}
		return out
	})
}
