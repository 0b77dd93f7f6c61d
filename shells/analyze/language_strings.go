package analyze

import (
	"slices"
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/syntax"
)

// format fills in {0} and {name}, or with neither in the template, %s.
func (e *evaluator) format(template text, args list, named *record) text {
	source, known := template.known()
	if !known {
		return unknown(template.String())
	}
	if !strings.Contains(source, "{") {
		return formatted(strings.ReplaceAll(source, `\`, `\\`), args[:min(len(args), strings.Count(source, "%"))])
	}
	var out list
	for next := 0; ; {
		before, rest, _ := strings.Cut(source, "{")
		field, rest, closed := strings.Cut(rest, "}")
		if out = append(out, plain(before)); !closed || !e.spend(1) {
			return out.join("")
		}
		field, _, styled := strings.Cut(field, ":")
		n, err := strconv.Atoi(field)
		if field == "" {
			n, err, next = next, nil, next+1
		}
		arg := unknown("{" + field + "}")
		switch {
		case styled:
			arg = uniqueText("number")
		case err == nil && 0 <= n && n < len(args):
			arg = args[n]
		case named != nil && len(named.get(field)) == 1:
			arg = named.get(field)[0].first()
		}
		e.spend(arg.size() / 256)
		out, source = append(out, arg), rest
	}
}

// split cuts at a separator, or without one at white space.
func (x *expansion) split(v value, separator text) (out value) {
	cut, known := separator.known()
	if unescaped := strings.NewReplacer(`\r?`, "", `\n`, "\n", "\r?", "", `\\`, `\`, `\s+`, " ").Replace(cut); len(cut) > 1 {
		cut = unescaped
	}
	if !known || len(cut) > 1 {
		return nil
	}
	for _, l := range v {
		var parts list
		for _, t := range l {
			if cut == "" || cut == " " {
				parts = append(parts, slices.DeleteFunc(t.split(" \t\n"), func(t text) bool { return len(t) == 0 })...)
			} else {
				parts = append(parts, t.split(cut)...)
			}
		}
		out = out.or(x.listOf(parts))
	}
	return out
}

// listOf makes the running language's kind of list.
func (e *evaluator) listOf(items list) value {
	if e.dialect == shells.PowerShell || e.dialect == shells.Perl {
		return value{items}
	}
	return arrayOf(items)
}

// substituted replaces the matches of a regular expression, if it is as good as plain text.
func substituted(t text, expression string, with text) text {
	old := strings.NewReplacer(`\\`, `\`, `\.`, ".", `\/`, "/").Replace(expression)
	if strings.ContainsAny(strings.NewReplacer(`\\`, "", `\.`, "", `\/`, "").Replace(expression), `\^$*+?()[]{}|`) {
		return unknown(t.String() + " -replace " + expression)
	}
	return replaced(t, old, with)
}

func replaced(t text, old string, with text) text {
	if t.has(found) && !inSet(`/ \`, old) {
		return someName("each result, changed")
	}
	if t.size()*with.size() > maxTextSize {
		return unknown("a long text")
	}
	return t.replace(old, with)
}

func trimmed(t text, characters string, left, right bool) text {
	if left {
		t = t.after(len(t.lead()) - len(strings.TrimLeft(t.lead(), characters)))
	}
	if right {
		t = t.trimRight(characters)
	}
	return t
}

// stringMethod returns nil for a method that it does not know. Its name is in lower case.
func (x *expansion) stringMethod(receiver value, name string, a arguments) value {
	arg := a.get(0, "").members().first()
	var tests []textTest
	switch name {
	case "startswith", "start_with?":
		for _, t := range a.get(0, "").texts() {
			tests = append(tests, against("", t, "*"))
		}
	case "endswith", "end_with?":
		for _, t := range a.get(0, "").texts() {
			tests = append(tests, against("*", t, ""))
		}
	case "includes", "include?", "contains":
		if unbox[*array](receiver[0].first()) != nil || len(receiver[0]) > 1 {
			return x.comparison(syntax.In, a.get(0, "").orNone(), receiver)
		}
		tests = append(tests, against("*", arg, "*"))
	case "equals":
		tests = append(tests, against("", arg, ""))
	case "test":
		return x.passes(a.get(0, "").orNone(), againstRegexp(receiver[0].first()))
	case "match", "match?":
		if x.dialect == shells.Python {
			return x.passes(receiver, against("*", arg.globbed(), "").orInexact(true))
		}
		tests = append(tests, againstRegexp(arg))
	case "trim", "strip", "chomp", "trimend", "rstrip", "trimstart", "lstrip":
		characters := " \t\r\n"
		if len(a.at) > 0 {
			characters = combine(a.at, func(l list) value { return one(l.join("")) })[0].first().String()
		}
		return receiver.each(func(t text) text {
			return trimmed(t, characters, !inSet("chomp trimend rstrip", name), !inSet("trimstart lstrip", name))
		})
	case "replace", "replaceall", "gsub", "sub":
		if old, known := arg.known(); known && len(a.at) > 1 {
			return receiver.each(func(t text) text { return replaced(t, old, a.at[1].members().first()) })
		}
	case "split":
		return x.split(receiver, arg)
	case "splitlines", "lines":
		return x.split(receiver, plain("\n"))
	case "format":
		return combine(a.at, func(args list) value {
			return receiver.each(func(template text) text { return x.format(template, args, &a.named) })
		})
	case "lower", "tolower", "tolowercase", "tolowerinvariant", "downcase", "casefold":
		return receiver.each(func(t text) text {
			if word, known := t.known(); known {
				return derived(strings.ToLower(word), t)
			}
			return t
		})
	case "tostring", "to_s", "to_str", "to_path", "as_posix", "decode", "encode", "freeze", "dup", "stat", "lstat", "read", "strftime", "toisostring":
		return receiver
	case "substring", "slice", "substr":
		if receiver[0].first().has(unique) && len(receiver[0].first()) == 1 {
			return receiver
		}
	}
	if tests == nil {
		return nil
	}
	return x.passes(receiver, tests...)
}
