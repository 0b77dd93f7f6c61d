// Package plaincalls reads code in a language that has no parser here, such as Go, PHP or R. It finds the calls whose
// first argument is plain to see: strings, the home folder and variables that hold those, joined together.
//
// It reads straight through, with no branches, and passes over whatever it cannot work out.
package plaincalls

import (
	"maps"
	"strings"

	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/wordset"
)

// Call is one call of a function.
type Call struct {
	Function string
	First    string
	Options  string // the other arguments, in lower case and without blanks
}

// Host answers what code asks about the machine. "" is not known.
type Host struct {
	Home, Cwd string
	Getenv    func(name string) string
	// Names holds the values that the language defines, such as PHP's __DIR__ and $argv[1].
	Names map[string]string
	IsPHP bool
}

// The bounds on a value, which a variable could double on each line, and on calls within calls.
const (
	maxLength = 4096
	maxDepth  = 8
	// maxExpansions bounds the calls of a program's own functions that are followed.
	maxExpansions = 100
)

// Find returns the calls of a program, in the order that they are written.
func Find(source string, host Host) []Call {
	r := reader{Host: host, variables: map[string]variable{}, expansions: new(int)}
	for name, value := range host.Names {
		r.variables[name] = variable{value: value}
	}
	if host.IsPHP {
		r.functions, source = takeFunctions(source)
	}
	r.Src = source
	return r.calls()
}

func (r *reader) calls() (calls []Call) {
	for !r.AtEnd() {
		if r.IsPHP && r.Sees("`") {
			calls = append(calls, Call{Function: "shell_exec", First: r.term(0)})
			continue
		}
		r.followBlocks()
		if name := r.nextWord(); name != "" {
			calls = append(calls, r.afterName(name)...)
		}
	}
	return calls
}

// nextWord passes a string, a comment or a mark and returns "", or else reads a name.
func (r *reader) nextWord() string {
	switch c := r.Peek(0); {
	case isQuote(c):
		r.literal()
	case c == '#', r.Sees("//"):
		r.While(func(b byte) bool { return b != '\n' })
	case r.Take("/*"):
		_, after, _ := strings.Cut(r.Rest(), "*/")
		r.Pos = len(r.Src) - len(after)
	case isNameByte(c):
		return r.name()
	default:
		r.Pos++
	}
	return ""
}

type reader struct {
	syntax.Cursor
	Host
	variables  map[string]variable
	blocks     int // how many are open
	functions  map[string]function
	expansions *int
}

type variable struct {
	value  string
	blocks int // that were open where it was set
}

// followBlocks forgets, at the end of a block, what was set in it. The block may not have run.
func (r *reader) followBlocks() {
	switch {
	case r.Sees("{"):
		r.blocks++
	case r.Sees("}"):
		r.blocks = max(r.blocks-1, 0)
		maps.DeleteFunc(r.variables, func(_ string, v variable) bool { return v.blocks > r.blocks })
	}
}

// afterName reads a call or an assignment, and then goes back, since either may hold more calls.
func (r *reader) afterName(name string) []Call {
	defer func(start int) { r.Pos = start }(r.Pos)
	if r.IsPHP {
		r.skipBlanks()
	}
	if !r.Take("(") {
		r.assignment(name)
		return nil
	}
	if r.IsPHP && name == "foreach" {
		return r.callsInLoop()
	}
	if r.IsPHP && name == "define" {
		r.define()
		return nil
	}
	if f, isDefined := r.functions[name]; isDefined {
		return r.callsInside(f)
	}
	first := r.expression(0)
	if first == "" || isList(first) || !r.At(",)") {
		return nil
	}
	options, _, _ := strings.Cut(r.Src[r.Pos:min(r.Pos+maxLength, len(r.Src))], ")")
	return []Call{{name, first, strings.ToLower(strings.ReplaceAll(options, " ", ""))}}
}

func (r *reader) assignment(name string) {
	if r.skipBlanks(); r.Take(",") { // Go's "home, err := "
		r.skipBlanks()
		r.name()
		r.skipBlanks()
	}
	switch {
	case r.Sees("=="):
	case r.Take(":="), r.Take("="), r.Take("<-"):
		value := r.expression(0)
		if !r.AtEnd() && !r.At(";\r\n}#") && !r.Sees("//") {
			value = ""
		}
		r.variables[name] = variable{value, r.blocks}
	case r.Sees(".=") && r.variables[name].value != "":
		r.Pos += len(".=")
		earlier, more := r.variables[name].value, r.expression(0)
		delete(r.variables, name)
		if more != "" && r.Sees(";") && len(earlier) < maxLength {
			r.variables[name] = variable{earlier + more, r.blocks}
		}
	case r.Sees("+="), r.Sees(".="), isNameByte(r.Peek(0)): // the last is a parameter with its type
		delete(r.variables, name)
	}
}

// expression returns "" unless it is known in full.
func (r *reader) expression(depth int) (value string) {
	for more := true; more; more = r.Take("+") || r.Take("..") || r.Take(".") || r.Take("*") {
		r.skipBlanks()
		term := r.term(depth)
		if value += term; term == "" || len(value) > maxLength {
			return ""
		}
		r.skipBlanks()
	}
	return value
}

func (r *reader) term(depth int) string {
	if quote := r.Peek(0); isQuote(quote) {
		literal := r.literal()
		if r.IsPHP && quote != '\'' {
			return r.interpolated(literal)
		}
		if strings.ContainsAny(literal, `$\`) { // a variable or an escape
			return ""
		}
		return literal
	}
	if r.IsPHP && syntax.IsDigit(r.Peek(0)) {
		return r.While(syntax.IsDigit)
	}
	if r.IsPHP && r.Take("[") {
		return r.list(depth)
	}
	name := r.name()
	if !r.Take("(") {
		return r.element(name)
	}
	var args []string
	for !r.Take(")") {
		if depth == maxDepth {
			return ""
		}
		arg := r.expression(depth + 1)
		if arg == "" || !r.takeSeparator(")") {
			return ""
		}
		args = append(args, arg)
	}
	return r.result(name, args)
}

func (r *reader) result(function string, args []string) string {
	if r.IsPHP && len(args) > 0 {
		if value := resultInPHP(function, args); value != "" {
			return value
		}
	}
	switch {
	case wordset.Has("os.UserHomeDir homedir", function):
		return r.Home
	case wordset.Has("os.Getwd getcwd getwd pwd", function):
		return r.Cwd
	case wordset.Has("filepath.Join path.Join file.path joinpath", function):
		return strings.Join(args, "/")
	case len(args) != 1:
	case wordset.Has("os.Getenv getenv os.getenv Sys.getenv", function):
		return r.Getenv(args[0])
	case wordset.Has("filepath.Abs filepath.Clean path.expand expanduser abspath realpath", function):
		return args[0]
	}
	return ""
}

// name takes in the dots of os.Remove, but not PHP's dot between two values.
func (r *reader) name() string {
	start := r.Pos
	r.While(isNameByte)
	for r.Peek(0) == '.' && isNameByte(r.Peek(1)) && r.Pos > start && !r.IsPHP {
		r.Pos++
		r.While(isNameByte)
	}
	return r.Src[start:r.Pos]
}

func (r *reader) literal() string {
	quote := r.Peek(0)
	r.Pos++
	start := r.Pos
	for ; !r.AtEnd() && r.Peek(0) != quote; r.Pos++ {
		if r.Peek(0) == '\\' && quote != '`' && r.Pos+1 < len(r.Src) {
			r.Pos++
		}
	}
	text := r.Src[start:r.Pos]
	r.Take(string(quote))
	return text
}

func (r *reader) skipBlanks() {
	blanks := " \t"
	if r.IsPHP {
		blanks = " \t\n"
	}
	r.While(func(b byte) bool { return strings.IndexByte(blanks, b) >= 0 })
}

func isQuote(b byte) bool { return b == '"' || b == '\'' || b == '`' }

func isNameByte(b byte) bool {
	return b == '_' || b == '$' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}
