package pattern

import "strings"

// FromRegexp returns a pattern that matches at least every text in which a regular expression finds a match. With
// basic, the expression spells its operators \( \| \) \+ \?, as plain grep does.
func FromRegexp(expr string, basic bool) string {
	if len(expr) > 1024 || strings.Contains(expr, "(?=") || strings.Contains(expr, "(?!") || strings.Contains(expr, "(?<") {
		return "*"
	}
	t := translator{expr: expr, basic: basic}
	pattern := t.choices(true)
	if t.expr != "" {
		return "*"
	}
	return pattern
}

type translator struct {
	expr  string
	basic bool
}

func (t *translator) operator(c string) bool {
	if t.basic {
		c = `\` + c
	}
	var found bool
	t.expr, found = strings.CutPrefix(t.expr, c)
	return found
}

func (t *translator) atOperator(c string) bool {
	ahead := *t
	return ahead.operator(c)
}

// choices translates a|b|c. At the top, a choice without an anchor may match anywhere in the text.
func (t *translator) choices(top bool) string {
	var choices []string
	for more := true; more; more = t.operator("|") {
		var choice strings.Builder
		if top && !strings.HasPrefix(t.expr, "^") {
			choice.WriteString("*")
		}
		anchored := false
		for t.expr != "" && !t.atOperator("|") && !t.atOperator(")") {
			anchored = t.expr[0] == '$'
			choice.WriteString(t.repeated(t.atom()))
		}
		if top && !anchored {
			choice.WriteString("*")
		}
		choices = append(choices, choice.String())
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return "@(" + strings.Join(choices, "|") + ")"
}

func (t *translator) atom() string {
	if t.operator("(") {
		t.expr = strings.TrimPrefix(t.expr, "?:")
		inner := t.choices(false)
		t.operator(")")
		return inner
	}
	n, atom := 1, Quote(t.expr[:1])
	switch c := t.expr[0]; {
	case c == '^' || c == '$':
		atom = ""
	case c == '.':
		atom = "?"
	case c == '[' && WildcardLength(t.expr) > 0:
		n = WildcardLength(t.expr)
		if atom = t.expr[:n]; strings.ContainsAny(atom, `\(|)!`) {
			atom = "?"
		}
	case c == '\\' && len(t.expr) > 1:
		n, atom = 2, escapedAtom(t.expr[1:2])
	}
	t.expr = t.expr[n:]
	return atom
}

func escapedAtom(c string) string {
	switch c {
	case "d":
		return "[0-9]"
	case "w":
		return "[[:alnum:]_]"
	case "s":
		return "[[:space:]]"
	case "D", "W", "S":
		return "?"
	case "b", "B", "<", ">":
		return ""
	}
	return Quote(c)
}

func (t *translator) repeated(atom string) string {
	var kind string
	switch {
	case strings.HasPrefix(t.expr, "*"):
		t.expr, kind = t.expr[1:], "*"
	case t.operator("+"):
		kind = "+"
	case t.operator("?"):
		kind = "?"
	case t.operator("{"):
		if kind = "+"; strings.HasPrefix(t.expr, "0") || strings.HasPrefix(t.expr, ",") {
			kind = "*"
		}
		_, t.expr, _ = strings.Cut(t.expr, "}")
	default:
		return atom
	}
	t.expr = strings.TrimPrefix(t.expr, "?")
	if atom == "?" && kind == "*" {
		return "*"
	}
	return kind + "(" + atom + ")"
}
