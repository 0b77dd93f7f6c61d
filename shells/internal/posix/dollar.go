package posix

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"rmguard/shells/internal/syntax"
)

func (p *parser) dollar(w *wordBuilder, quoted bool) {
	p.enter()
	defer p.leave()
	start := p.pos
	p.pos++
	if expr, ok := p.doubleParens(); ok {
		w.add(&syntax.Arithmetic{Span: p.from(start), Expr: expr})
		return
	}
	switch {
	case p.take("("):
		body := p.substitutionBody()
		w.add(&syntax.Substitution{Span: p.from(start), Body: body, Quoted: quoted})
	case p.take("{"):
		w.add(p.bracedParam(start, quoted))
	case !quoted && p.peek() == '\'':
		w.text(p.ansiQuoted(), true)
	case !quoted && p.peek() == '"':
		p.doubleQuotes(w)
	default:
		param := &syntax.Param{Name: p.paramName(false), Quoted: quoted}
		if param.Name == "" {
			w.text("$", quoted)
			return
		}
		if p.zsh {
			p.zshSuffixes(param)
		}
		param.Span = p.from(start)
		w.add(param)
	}
}

// doubleParens reads ((...)), unless the parentheses turn out to close separately.
func (p *parser) doubleParens() (expr syntax.Word, ok bool) {
	start := p.pos
	if !p.at("((") || p.notArithmetic[start] {
		return expr, false
	}
	p.pos += 2
	if expr = p.wordIn(arithmeticSum); p.take("))") {
		return expr, true
	}
	if p.notArithmetic == nil {
		p.notArithmetic = map[int]bool{}
	}
	p.notArithmetic[start] = true
	p.pos = start
	return expr, false
}

func (p *parser) paramName(braced bool) string {
	n := nameLength(p.src[p.pos:])
	if n == 0 && !p.atEnd() && strings.IndexByte("0123456789@*#?-$!", p.peek()) >= 0 {
		n = 1
		for braced && isDigit(p.peek()) && isDigit(p.peekAt(n)) {
			n++
		}
	}
	p.pos += n
	return p.src[p.pos-n : p.pos]
}

func (p *parser) index(param *syntax.Param) {
	if p.take("[") {
		index := p.wordIn(subscript)
		param.Index = &index
		if !p.take("]") {
			p.fail("`]` is missing")
		}
	}
}

// zshSuffixes reads the [1] and :h that zsh takes without braces.
func (p *parser) zshSuffixes(param *syntax.Param) {
	if isDigit(p.peekAt(1)) || p.at("[@]") {
		p.index(param)
	}
	start := p.pos
	for p.peek() == ':' && strings.IndexByte("htaA", p.peekAt(1)) >= 0 {
		p.pos += 2
		param.Op, param.Arg = syntax.Modify, syntax.Text(p.src[start:p.pos])
	}
}

func (p *parser) bracedParam(start int, quoted bool) syntax.Part {
	if c := p.peek(); c == ' ' || c == '\t' || c == '\n' { // bash 5.3's ${ command; }
		body := p.list()
		if !p.take("}") {
			p.fail("`}` is missing")
		}
		return &syntax.Substitution{Span: p.from(start), Body: body, Quoted: quoted}
	}
	param := &syntax.Param{Quoted: quoted}
	switch next := p.peekAt(1); {
	case next != '}' && p.take("#"):
		param.Op = syntax.Length
	case next != '}' && p.take("!"):
		param.Op = syntax.Indirect
	case p.zsh:
		param.Splits = p.take("=") || p.take("~") || p.take("(f)") || p.take("(@f)")
		p.take("(@)")
	}
	if param.Name = p.paramName(true); param.Name == "" {
		param.Op = syntax.Other
	}
	p.index(param)
	if p.zsh {
		p.zshSuffixes(param)
	}
	if p.peek() != '}' {
		p.paramOperation(param)
	}
	if !p.take("}") {
		p.fail("`}` is missing")
	}
	param.Span = p.from(start)
	return param
}

func (p *parser) paramOperation(param *syntax.Param) {
	if strings.IndexByte("-=?+", p.peekAt(1)) >= 0 {
		param.Colon = p.take(":")
	}
	op := p.paramOperator()
	switch {
	case op >= syntax.Replace && op <= syntax.ReplaceSuffix:
		if op == syntax.ReplaceAll && p.take("/") {
			param.Arg = syntax.Text("/")
		}
		param.Arg.Parts = append(param.Arg.Parts, p.wordIn(paramPattern).Parts...)
		if p.take("/") {
			param.With = p.wordIn(paramArg)
		}
	case param.Quoted && op <= syntax.Alternate:
		param.Arg = p.wordIn(quotedArg)
	default:
		param.Arg = p.wordIn(paramArg)
	}
	if param.Op != syntax.Plain {
		op = syntax.Other
	}
	param.Op = op
}

// paramOperators lists longer operators before their prefixes.
var paramOperators = [...]struct {
	token string
	op    syntax.ParamOp
}{
	{"-", syntax.Default}, {"=", syntax.AssignDefault}, {"?", syntax.Require}, {"+", syntax.Alternate},
	{"##", syntax.TrimLongPrefix}, {"#", syntax.TrimPrefix}, {"%%", syntax.TrimLongSuffix}, {"%", syntax.TrimSuffix},
	{"//", syntax.ReplaceAll}, {"/#", syntax.ReplacePrefix}, {"/%", syntax.ReplaceSuffix}, {"/", syntax.Replace},
	{":", syntax.Slice}, {"^^", syntax.Upper}, {",,", syntax.Lower},
}

func (p *parser) paramOperator() syntax.ParamOp {
	for _, operator := range &paramOperators {
		if p.take(operator.token) {
			return operator.op
		}
	}
	return syntax.Other
}

func (p *parser) ansiQuoted() string {
	start := p.pos + 1
	for p.pos++; p.peek() != '\''; p.pos++ {
		if p.peek() == '\\' {
			p.pos++
		}
		if p.atEnd() {
			p.pos = len(p.src)
			p.fail("a $' is not closed")
		}
	}
	p.pos++
	text, _, _ := strings.Cut(Unescape(p.src[start:p.pos-1]), "\x00")
	return text
}

// Unescape resolves the backslash escapes of $'...', printf and echo -e.
func Unescape(text string) string {
	var out []byte
	for {
		before, rest, found := strings.Cut(text, `\`)
		if !found || rest == "" {
			return string(out) + text
		}
		out = append(out, before...)
		text = rest[1:]
		if i := strings.IndexByte(`abeEfnrtv\'"?`, rest[0]); i >= 0 {
			out = append(out, "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"[i])
			continue
		}
		digits, base, most := text, 16, 0
		switch c := rest[0]; {
		case c == 'x':
			most = 2
		case c == 'u':
			most = 4
		case c == 'U':
			most = 8
		case isDigit(c):
			digits, base, most = rest, 8, 3
		}
		code, n := leadingNumber(digits, base, most)
		switch {
		case n == 0:
			out = append(out, '\\', rest[0])
			continue
		case most > 3:
			out = utf8.AppendRune(out, rune(code))
		default:
			out = append(out, byte(code))
		}
		text = digits[n:]
	}
}

func leadingNumber(text string, base, mostDigits int) (number uint64, digits int) {
	for digits = min(mostDigits, len(text)); digits > 0; digits-- {
		if number, err := strconv.ParseUint(text[:digits], base, 32); err == nil {
			return number, digits
		}
	}
	return 0, 0
}
