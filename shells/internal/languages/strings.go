package languages

import (
	"slices"
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/sedscript"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/texttools"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/wordset"
)

// format fills in {0} and {name}, or with neither in the template, %s.
func format(e *eval.Evaluator, template sym.Text, args sym.List, named *sym.Record) sym.Text {
	source, known := template.Known()
	if !known {
		return sym.Unknown(template.String())
	}
	if !strings.Contains(source, "{") {
		return texttools.Formatted(strings.ReplaceAll(source, `\`, `\\`), args[:min(len(args), strings.Count(source, "%"))])
	}
	var out sym.List
	for next := 0; ; {
		before, rest, _ := strings.Cut(source, "{")
		field, rest, closed := strings.Cut(rest, "}")
		out = append(out, sym.Plain(before))
		if !closed || !e.Spend(1) {
			return out.Join("")
		}
		field, _, styled := strings.Cut(field, ":")
		n, err := strconv.Atoi(field)
		if field == "" {
			n = next
			err = nil
			next = next + 1
		}
		arg := sym.Unknown("{" + field + "}")
		switch {
		case styled:
			arg = sym.Number()
		case err == nil && 0 <= n && n < len(args):
			arg = args[n]
		case named != nil && len(named.Get(field)) == 1:
			arg = named.Get(field)[0].First()
		}
		e.Spend(arg.Size() / 256)
		out, source = append(out, arg), rest
	}
}

// split cuts at a separator, or without one at white space.
func split(x *eval.Expansion, v sym.Value, separator sym.Text) (out sym.Value) {
	if sym.Unbox[*sym.Array](v.Members().First()) != nil { // standard input, which is kept in lines
		return v
	}
	cut, known := separator.Known()
	if unescaped := strings.NewReplacer(`\r?`, "", `\n`, "\n", "\r?", "", `\\`, `\`, `\s+`, " ").Replace(cut); len(cut) > 1 {
		cut = unescaped
	}
	if !known || len(cut) > 1 {
		return nil
	}
	for _, l := range v {
		var parts sym.List
		for _, t := range l {
			if cut == "" || cut == " " {
				parts = append(parts, t.Words(" \t\n")...)
			} else {
				parts = append(parts, t.Split(cut)...)
			}
		}
		out = out.Or(listOf(x.Evaluator, parts))
	}
	return out
}

// listOf makes the running language's kind of list.
func listOf(e *eval.Evaluator, items sym.List) sym.Value {
	if e.Dialect == shells.PowerShell || e.Dialect == shells.Perl {
		return sym.Value{items}
	}
	return sym.ArrayOf(items)
}

// substituted replaces the matches of a regular expression, if it is as good as plain text.
func substituted(e *eval.Evaluator, t sym.Text, expression string, with sym.Text) sym.Text {
	old, atStart, atEnd, isLiteral := sedscript.Literal(strings.ReplaceAll(expression, `\\`, "\x00"))
	old = strings.ReplaceAll(old, "\x00", `\`)
	whole, isKnown := t.Known()
	isAnchored := atStart || atEnd
	matchesAtEnd := atEnd && strings.HasSuffix(whole, old) && (!atStart || whole == old)
	switch {
	case t.IsMany() && atEnd && !with.Contains("/") && !with.Contains(`\`):
		return sym.Concat(e.NameBeside(t), with) // as when an extension is changed
	case !isLiteral, with.Contains("$"), !isKnown && isAnchored:
		return sym.Unknown(t.String() + " -replace " + expression)
	case matchesAtEnd:
		return sym.Concat(sym.Derived(strings.TrimSuffix(whole, old), t), with)
	case atStart && !atEnd && strings.HasPrefix(whole, old):
		return sym.Concat(with, t.After(len(old)))
	case atStart || atEnd:
		return t
	}
	return track.Replaced(t, old, with)
}

// stringMethod returns nil for a method that it does not know. Its name is in lower case.
func stringMethod(x *eval.Expansion, receiver sym.Value, name string, a Arguments) sym.Value {
	arg := a.get(0, "").Members().First()
	var tests []track.TextTest
	switch name {
	case "startswith", "start_with?":
		for _, t := range a.get(0, "").Texts() {
			tests = append(tests, track.TestAgainst("", t, "*"))
		}
	case "is_relative_to":
		tests = append(tests, track.TestAgainst("", arg, "/*"))
	case "endswith", "end_with?":
		for _, t := range a.get(0, "").Texts() {
			tests = append(tests, track.TestAgainst("*", t, ""))
		}
	case "includes", "include?", "contains":
		if sym.Unbox[*sym.Array](receiver[0].First()) != nil || len(receiver[0]) > 1 {
			return comparison(x.Evaluator, syntax.In, a.get(0, "").OrNone(), receiver)
		}
		tests = append(tests, track.TestAgainst("*", arg, "*"))
	case "equals":
		tests = append(tests, track.TestAgainst("", arg, ""))
	case "test":
		return passes(x.Evaluator, a.get(0, "").OrNone(), testAgainstRegexp(receiver[0].First()))
	case "match", "match?":
		if x.Dialect == shells.Python {
			return passes(x.Evaluator, receiver, track.TestAgainst("*", arg.Globbed(), "").OrInexact(true))
		}
		tests = append(tests, testAgainstRegexp(arg))
	case "trim", "strip", "chomp", "trimend", "rstrip", "trimstart", "lstrip":
		characters := " \t\r\n"
		if len(a.At) > 0 {
			characters = sym.Combine(a.At, func(l sym.List) sym.Value { return sym.One(l.Join("")) })[0].First().String()
		}
		return receiver.Each(func(t sym.Text) sym.Text {
			return sym.Trimmed(t, characters, !wordset.Has("chomp trimend rstrip", name), !wordset.Has("trimstart lstrip", name))
		})
	case "replace", "replaceall", "gsub", "sub":
		if old, known := arg.Known(); known && len(a.At) > 1 {
			return receiver.Each(func(t sym.Text) sym.Text { return track.Replaced(t, old, a.At[1].Members().First()) })
		}
	case "removesuffix", "delete_suffix":
		if suffix, known := arg.Known(); known && !slices.ContainsFunc(receiver.Members(), track.IsNotKnown) {
			return receiver.Each(func(t sym.Text) sym.Text { return sym.Derived(strings.TrimSuffix(t.Lead(), suffix), t) })
		}
	case "split":
		return split(x, receiver, arg)
	case "splitlines", "lines":
		return split(x, receiver, sym.Plain("\n"))
	case "format":
		return sym.Combine(a.At, func(args sym.List) sym.Value {
			return receiver.Each(func(template sym.Text) sym.Text { return format(x.Evaluator, template, args, &a.Named) })
		})
	case "lower", "tolower", "tolowercase", "tolowerinvariant", "downcase", "casefold":
		return receiver.Each(func(t sym.Text) sym.Text {
			if word, known := t.Known(); known {
				return sym.Derived(strings.ToLower(word), t)
			}
			return t
		})
	case "strftime":
		if receiver[0].First().Has(sym.Unique) && len(receiver[0].First()) == 1 {
			return sym.One(track.DateIn(arg.String(), true))
		}
		return receiver
	case "tostring", "to_s", "to_str", "to_path", "as_posix", "decode", "encode", "freeze", "dup", "stat", "lstat",
		"read", "readlines", "toisostring":
		return receiver
	case "substring", "slice", "substr":
		if receiver[0].First().Has(sym.Unique) && len(receiver[0].First()) == 1 {
			return receiver
		}
	}
	if tests == nil {
		return nil
	}
	return passes(x.Evaluator, receiver, tests...)
}
