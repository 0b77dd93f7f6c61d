package plaincalls

import (
	"maps"
	"path"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/wordset"
)

// interpolated fills in the $name, {$name} and ${name} of a string of PHP's. It is "" if one of them is not known.
func (r *reader) interpolated(text string) string {
	var out strings.Builder
	inner := reader{Cursor: syntax.Cursor{Src: text}, Host: r.Host, variables: r.variables}
	for !inner.AtEnd() && out.Len() <= maxLength {
		value := inner.Src[inner.Pos : inner.Pos+1]
		switch {
		case inner.Sees(`\"`), inner.Sees(`\$`), inner.Sees(`\\`):
			value = inner.Src[inner.Pos+1 : inner.Pos+2]
			inner.Pos += 2
		case inner.Sees("{$"):
			inner.Pos++
			value = inner.element(inner.name())
			if !inner.Take("}") {
				return ""
			}
		case inner.Take("${"):
			value = r.variables["$"+inner.name()].value
			inner.Take("}")
		case inner.Sees("$") && syntax.IsNameByte(inner.Peek(1)):
			inner.Pos++
			value = inner.element("$" + inner.While(syntax.IsNameByte))
		default:
			inner.Pos++
		}
		if value == "" || value == `\` || inner.Sees("->") {
			return ""
		}
		out.WriteString(value)
	}
	return out.String()
}

// element returns a variable, or the element of the environment or of the arguments that follows its name.
func (r *reader) element(name string) string {
	if !r.IsPHP || !r.Take("[") {
		return r.variables[name].value
	}
	key := strings.Trim(r.While(func(b byte) bool { return b != ']' }), `"'`)
	r.Take("]")
	if name == "$_SERVER" || name == "$_ENV" {
		return r.Getenv(key)
	}
	return r.variables[name+"["+key+"]"].value
}

// resultInPHP is "" for a function that is not worked out.
func resultInPHP(function string, args []string) string {
	switch {
	case function == "sprintf":
		return filled(args[0], args[1:])
	case function == "array":
		return strings.Join(args, listMark) + listMark
	case wordset.Has("implode join", function) && len(args) == 2:
		return strings.Join(members(args[1]), args[0])
	case function == "array_map" && len(args) == 2 && args[0] == "escapeshellarg":
		quoted := members(args[1])
		for i := range quoted {
			quoted[i] = shells.Bash.Quote(quoted[i])
		}
		return resultInPHP("array", quoted)
	case function == "escapeshellarg":
		return shells.Bash.Quote(args[0])
	case function == "rtrim" && len(args) == 2:
		return strings.TrimRight(args[0], args[1])
	case wordset.Has("escapeshellcmd trim rtrim strval", function) && len(args) == 1:
		return args[0]
	case function == "dirname" && len(args) == 1:
		return path.Dir(args[0])
	case function == "dirname" && len(args[1]) == 1 && syntax.IsDigit(args[1][0]):
		return path.Clean(args[0] + strings.Repeat("/..", int(args[1][0]-'0')))
	}
	return ""
}

// listMark ends each member of an array, so that an array is a string like any other value.
const listMark = "\x1f"

func isList(value string) bool { return strings.Contains(value, listMark) }

func members(list string) []string {
	return strings.Split(strings.TrimSuffix(list, listMark), listMark)
}

// list reads an array past its closing bracket.
func (r *reader) list(depth int) (list string) {
	for r.skipBlanks(); !r.Take("]"); r.skipBlanks() {
		if depth == maxDepth || len(list) > maxLength {
			return ""
		}
		member := r.expression(depth + 1)
		if member == "" || !r.takeSeparator("]") {
			return ""
		}
		list += member + listMark
	}
	return list
}

func (r *reader) takeSeparator(closing string) bool { return r.Take(",") || r.Sees(closing) }

func (r *reader) define() {
	name := r.expression(0)
	if !r.Take(",") {
		return
	}
	if value := r.expression(0); r.Sees(")") {
		r.variables[name] = variable{value, r.blocks}
	}
}

// callsInLoop returns the calls that the body of a foreach makes for each member of an array that is known.
func (r *reader) callsInLoop() (calls []Call) {
	list := r.expression(0)
	if !isList(list) || !r.Take("as") {
		return nil
	}
	r.skipBlanks()
	name := r.name()
	if !r.Take(")") {
		return nil
	}
	r.skipBlanks()
	body, _, _ := strings.Cut(r.Rest(), ";")
	if r.Take("{") {
		body = r.block()
	}
	for _, member := range members(list) {
		calls = append(calls, r.callsWith(body, map[string]variable{name: {value: member}})...)
	}
	return calls
}

func filled(format string, args []string) string {
	parts := strings.Split(format, "%s")
	if len(parts) != len(args)+1 || strings.Count(format, "%") != len(args) {
		return ""
	}
	for i, arg := range args {
		parts[i] += arg
	}
	return strings.Join(parts, "")
}

// function is one that PHP code defines. Its body is read where it is called, with what it is given.
type function struct {
	parameters []string
	body       string
}

// takeFunctions returns the named functions of a program, and the program with blanks in their place.
func takeFunctions(source string) (functions map[string]function, rest string) {
	functions = map[string]function{}
	left := []byte(source)
	r := reader{Cursor: syntax.Cursor{Src: source}, Host: Host{IsPHP: true}}
	for !r.AtEnd() {
		start := r.Pos
		if r.nextWord() != "function" {
			continue
		}
		r.skipBlanks()
		name := r.name()
		head := r.While(func(b byte) bool { return b != '{' && b != ';' })
		if name == "" || !r.Take("{") {
			continue
		}
		f := function{body: r.block()}
		for _, parameter := range strings.Split(head, "$")[1:] {
			f.parameters = append(f.parameters, "$"+(&syntax.Cursor{Src: parameter}).While(syntax.IsNameByte))
		}
		functions[name] = f
		copy(left[start:r.Pos], strings.Repeat(" ", r.Pos-start))
	}
	return functions, string(left)
}

// block reads past the brace that closes an open one, and returns what is between them.
func (r *reader) block() string {
	start := r.Pos
	for depth := 1; depth > 0 && !r.AtEnd(); r.nextWord() {
		if r.Sees("{") {
			depth++
		} else if r.Sees("}") {
			depth--
		}
	}
	return r.Src[start:r.Pos]
}

// callsInside returns the calls that a function makes when it is given the arguments that come next.
func (r *reader) callsInside(f function) []Call {
	given := map[string]variable{}
	for _, parameter := range f.parameters {
		value := r.expression(0)
		if !r.takeSeparator(")") {
			value = ""
		}
		given[parameter] = variable{value: value}
	}
	return r.callsWith(f.body, given)
}

func (r *reader) callsWith(body string, given map[string]variable) []Call {
	*r.expansions++
	if *r.expansions > maxExpansions {
		return nil
	}
	inner := *r
	inner.Cursor = syntax.Cursor{Src: body}
	inner.variables = maps.Clone(r.variables)
	maps.Copy(inner.variables, given)
	return inner.calls()
}
