package analyze

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/posix"
	"rmguard/shells/paths"
)

func (t text) unescaped() text {
	t = slices.Clone(t)
	for i, p := range t {
		if p.kind == literal {
			t[i].text = posix.Unescape(p.text)
		}
	}
	return concat(t)
}

func echo(e *evaluator, c call) outcome {
	args, escapes := c.args, e.dialect == shells.Zsh
	for ; len(args) > 0 && len(args[0].lead()) > 1 && strings.Trim(args[0].String(), "neErl") == "-"; args = args[1:] {
		escapes = escapes || args[0].contains("e")
	}
	if !e.captured {
		return success(c.s)
	}
	line := args.join(" ")
	if escapes {
		line = line.unescaped()
	}
	return success(e.print(c.s, line))
}

func printf(e *evaluator, c call) outcome {
	o := leadingOptions(c.args, "-v")
	name, assigns := o.value("-v")
	if len(o.operands) == 0 || !assigns && !e.captured {
		return success(c.s)
	}
	out := unknown(e.sourceOf(e.span))
	if format, known := o.operands[0].known(); known {
		out = formatted(format, o.operands[1:])
	} else if !o.operands[0].contains("%") {
		out = o.operands[0].unescaped()
	}
	e.spend(out.size() / 256)
	if assigns {
		return success(e.set(c.s, name.lead(), one(out)))
	}
	return success(e.print(c.s, out.trimRight("\n")))
}

// formatted repeats the format until the arguments are used up.
func formatted(format string, args list) text {
	var out list
	for size, left := 0, -1; len(args) != left && (left < 0 || len(args) > 0) && size < maxTextSize; size += len(format) {
		left = len(args)
		for rest := format; rest != ""; {
			before, spec, _ := strings.Cut(rest, "%")
			out = append(out, plain(posix.Unescape(before)))
			if rest = strings.TrimLeft(spec, "-+ #0123456789."); rest == "" {
				break
			}
			verb, arg := rest[0], args.first()
			exact := len(rest) == len(spec)
			if rest = rest[1:]; verb == '%' {
				out = append(out, plain("%"))
				continue
			}
			switch args = args[min(1, len(args)):]; {
			case verb == 'b':
				arg = arg.unescaped()
			case verb == 'q':
				arg = quoted(arg)
			case verb != 's' && (verb != 'd' || !exact):
				arg = uniqueText("number")
			}
			out = append(out, arg)
		}
	}
	return out.join("")
}

// quoted returns shell text that stands for t.
func quoted(t text) text {
	var out text
	for _, p := range t {
		if p.kind == literal {
			p.text = "'" + strings.ReplaceAll(p.text, "'", `'\''`) + "'"
		}
		out = out.with(p)
	}
	return out
}

func cat(e *evaluator, c call) outcome {
	if !e.captured {
		return either(c.s)
	}
	names, s := getopt(c.args, "").operands, c.s
	if len(names) == 0 {
		names = plainList("-")
	}
	for _, name := range names {
		if name.is("-") {
			s = e.printInput(s)
		} else {
			s = e.print(s, e.contents(s, name))
		}
	}
	return either(s)
}

func (e *evaluator) printInput(s *state) *state {
	if e.stdin == nil {
		return e.printUnknown(s)
	}
	return e.printValue(s, e.stdin)
}

func decodeBase64(e *evaluator, c call) outcome {
	o := getopt(c.args, "")
	if encoded, known := e.stdin.members().join("").known(); known && e.stdin != nil && o.has("-d -D --decode") && len(o.operands) == 0 {
		decoded, _ := base64.StdEncoding.DecodeString(encoded) // like the program, it prints what it can
		return either(e.print(c.s, plain(string(decoded)).trimRight("\n")))
	}
	return either(e.printUnknown(c.s))
}

// printName is a program whose output is one word that is never empty.
func printName(e *evaluator, c call) outcome {
	if c.name == "whoami" || c.name == "id" && getopt(c.args, "").has("-n") {
		if user := e.get(c.s, "USER"); !user[0].first().has(hole) {
			return success(e.printValue(c.s, user))
		}
		return success(e.print(c.s, e.baseName(e.get(c.s, "HOME")[0].first())))
	}
	return success(e.print(c.s, uniqueText(c.name)))
}

// passLines is a program that prints some of its lines, in some order. All of them are kept, unless it plainly takes
// the first few of known text.
func passLines(e *evaluator, c call) outcome {
	o := getopt(c.args, "-n -c -k -t")
	if c.name == "tr" && len(o.operands) > 0 {
		if !slices.ContainsFunc(o.operands, func(set text) bool { return strings.Trim(posix.Unescape(set.argument()), "\n\r\x00 ") != "" }) {
			o.operands = nil
		}
	}
	if !e.captured || e.stdin == nil || len(o.operands) > 0 || o.has("-c") || e.stdin.members().first().flagged(fileText) {
		return either(e.printUnknown(c.s))
	}
	if n, err := strconv.Atoi(strings.TrimLeft(c.args.join("").lead(), "-n")); err == nil && c.name == "head" && len(e.stdin) == 1 {
		if lines := e.inputItems("\n"); !slices.ContainsFunc(lines, func(t text) bool { return t.isMany() || t.has(hole) }) {
			return success(e.print(c.s, lines[:min(n, len(lines))]...))
		}
	}
	return success(e.printInput(c.s))
}

func pathTool(e *evaluator, c call) outcome {
	o, s := getopt(c.args, "--relative-to --relative-base"), c.s
	if !e.captured || len(o.operands) == 0 {
		return either(s)
	}
	if c.name == "basename" && len(o.operands) == 2 {
		name := e.baseName(o.operands[0])
		if known, ok := name.known(); ok {
			name = derived(cmp.Or(strings.TrimSuffix(known, o.operands[1].String()), known), name)
		}
		return success(e.print(s, name))
	}
	for _, path := range o.operands {
		switch {
		case c.name == "dirname" && path.mayBeEmpty() && e.script == "":
			s = e.printValue(s, one(e.dirName(path)).or(one(plain("."))))
		case c.name == "dirname":
			s = e.print(s, e.dirName(path))
		case c.name == "basename":
			s = e.print(s, e.baseName(path))
		case o.has("--relative-to --relative-base"), strings.HasSuffix(c.name, "readlink") && !o.has("-f -e -m --canonicalize") && !e.isLink(s, path):
			return either(e.printUnknown(s))
		case len(path) == 0 || !o.has("-m") && e.script == "" && !path.has(hole) && !path.isMany() && !e.isFolder(s, e.dirName(path)):
			return outcome{e.printValue(s, e.realPath(s, path)), s}
		default:
			s = e.printValue(s, e.realPath(s, path))
		}
	}
	return success(s)
}

func (e *evaluator) isLink(s *state, t text) bool {
	places := e.locate(s, t, false)
	return len(places) > 0 && places[0].Kind == paths.Link
}

func (e *evaluator) realPath(s *state, t text) (v value) {
	if len(t) == 0 || t.isMany() {
		e.neededNames = e.neededNames || t.isMany()
		return one(t)
	}
	if e.container == nil {
		for _, place := range e.locate(s, t, true) {
			v = v.or(one(derived(place.Path, t)))
		}
	}
	for _, cwd := range s.cwd {
		if v == nil || cwd.has(hole) && !e.isRooted(t) {
			v = v.or(one(e.absolute(cwd, t)))
		}
	}
	return v
}

func (e *evaluator) baseName(t text) text {
	names := t.trimRight(e.separators()).split(e.separators())
	name := names[len(names)-1]
	switch {
	case len(names) == 1 && !name.has(found):
		return name
	case t.flagged(leftover):
		return plain(shells.ArbitraryName)
	case t.isMany():
		e.neededNames = true
		return uniqueText("name")
	case len(name) == 0:
		return plain("/")
	}
	return name
}

func (e *evaluator) dirName(t text) text {
	names := t.trimRight(e.separators()).split(e.separators())
	last := len(names) - 1
	switch {
	case names[last].has(found):
		e.neededNames = true
		if t.flagged(leftover) {
			return e.folderOf(t)
		}
		return concat(e.folderOf(t), plain("/"), someName("each result's folder"))
	case last == 0 && t.has(hole):
		return someName("the folder of " + t.String())
	case last == 0 && e.isRooted(t):
		return t
	case last == 0:
		return plain(".")
	case last == 1 && (len(names[0]) == 0 || e.isRooted(names[0])):
		return concat(names[0], plain("/"))
	}
	return names[:last].join("/")
}
