// Package regex matches the regular expressions of grep, sed and awk against text that is known. The standard library's
// cannot be linked into the hook, whose every start would then build its tables.
package regex

import (
	"strconv"
	"strings"

	"rmguard/shells/internal/syntax"
)

// Syntax says how an expression spells its operators.
type Syntax uint8

// The syntaxes.
const (
	Basic    Syntax = iota // \( \| \+ \? \{ are the operators
	Extended               // ( | + ? { are
)

// Expression is a compiled expression.
type Expression struct {
	root   *node
	groups int
	fold   bool
}

type nodeKind uint8

const (
	oneOf nodeKind = iota // a byte of a set
	sequence
	choice
	repeat
	group
	lineStart
	lineEnd
	wordEdge
	wordStart
	wordEnd
	notAfterWord
	notBeforeWord
)

type node struct {
	kind        nodeKind
	set         func(c byte) bool
	isNegated   bool // of set
	parts       []*node
	least, most int // of repeat; most is -1 without a bound
	number      int // of group
}

// Compile returns nil for an expression with anything that is not understood, such as a back-reference.
func Compile(source string, written Syntax, fold bool) *Expression {
	p := parser{Cursor: syntax.Cursor{Src: source}, written: written}
	var root *node
	problem := p.Attempt(func() { root = p.choice() })
	if problem != "" || !p.AtEnd() || !isASCII(source) {
		return nil
	}
	return &Expression{root: root, groups: p.groups, fold: fold}
}

// WholeWords matches only where no letter, digit or underscore stands next to the match, as grep -w does.
func (x *Expression) WholeWords() *Expression {
	if x == nil {
		return nil
	}
	whole := *x
	whole.root = &node{kind: sequence, parts: []*node{{kind: notAfterWord}, x.root, {kind: notBeforeWord}}}
	return &whole
}

type parser struct {
	syntax.Cursor
	written Syntax
	groups  int
}

func (p *parser) spelling(operator string) string {
	if p.written == Basic {
		return `\` + operator
	}
	return operator
}

func (p *parser) takeOperator(operator string) bool {
	return p.Take(p.spelling(operator))
}

func (p *parser) atBranchEnd() bool {
	return p.AtEnd() || p.Sees(p.spelling("|")) || p.Sees(p.spelling(")"))
}

func (p *parser) choice() *node {
	defer p.Leave(p.Enter())
	either := &node{kind: choice}
	for more := true; more; more = p.takeOperator("|") {
		branch := &node{kind: sequence}
		for !p.atBranchEnd() {
			branch.parts = append(branch.parts, p.repeated(p.atom(len(branch.parts) == 0)))
		}
		either.parts = append(either.parts, branch)
	}
	return either
}

func (p *parser) repeated(atom *node) *node {
	n := &node{kind: repeat, parts: []*node{atom}, most: -1}
	switch {
	case atom.kind == lineStart:
		return atom
	case p.Take("*"):
	case p.takeOperator("+"):
		n.least = 1
	case p.takeOperator("?"):
		n.most = 1
	case p.Sees(p.spelling("{")) && syntax.IsDigit(p.Peek(len(p.spelling("{")))):
		p.bounds(n)
	default:
		return atom
	}
	if p.Sees("*") || p.Sees(p.spelling("?")) || p.Sees(p.spelling("+")) {
		p.Fail("a repeat is repeated, or lazy")
	}
	return n
}

func (p *parser) bounds(n *node) {
	p.takeOperator("{")
	n.least, _ = strconv.Atoi(p.While(syntax.IsDigit))
	if !p.Take(",") {
		n.most = n.least
	} else if most, err := strconv.Atoi(p.While(syntax.IsDigit)); err == nil {
		n.most = most
	}
	if !p.takeOperator("}") {
		p.Fail("a brace is not closed")
	}
}

// atom takes ^ and $ as plain characters in the middle of a basic expression, as POSIX says.
func (p *parser) atom(isFirst bool) *node {
	if p.takeOperator("(") {
		return p.group()
	}
	c := p.Peek(0)
	p.Pos++
	alwaysAnchors := p.written == Extended
	switch {
	case c == '^' && alwaysAnchors, c == '^' && isFirst:
		return &node{kind: lineStart}
	case c == '$' && alwaysAnchors, c == '$' && p.atBranchEnd():
		return &node{kind: lineEnd}
	case c == '.':
		return &node{set: func(byte) bool { return true }}
	case c == '[':
		return p.bracket()
	case c == '\\':
		return p.escape()
	}
	return literal(c)
}

func literal(c byte) *node { return &node{set: func(other byte) bool { return other == c }} }

func (p *parser) group() *node {
	if p.Sees("?") {
		p.Fail("a group is of Perl's kind")
	}
	p.groups++
	n := &node{kind: group, number: p.groups}
	n.parts = []*node{p.choice()}
	if !p.takeOperator(")") {
		p.Fail("a bracket is not closed")
	}
	return n
}

func (p *parser) escape() *node {
	c := p.Peek(0)
	p.Pos++
	switch c {
	case 'w', 'W':
		return &node{set: syntax.IsNameByte, isNegated: c == 'W'}
	case 's', 'S':
		return &node{set: isSpace, isNegated: c == 'S'}
	case 'b':
		return &node{kind: wordEdge}
	case '<':
		return &node{kind: wordStart}
	case '>':
		return &node{kind: wordEnd}
	case 't':
		return literal('\t')
	}
	if c == 0 || syntax.IsNameByte(c) {
		p.Fail("an escape is not known")
	}
	return literal(c)
}

func isSpace(c byte) bool { return strings.IndexByte(" \t\n\r\f\v", c) >= 0 }

func (p *parser) bracket() *node {
	n := &node{isNegated: p.Take("^")}
	var ranges []byte // first and last of each
	for isFirst := true; isFirst || !p.Take("]"); isFirst = false {
		first := p.Peek(0)
		switch {
		case p.AtEnd(), first == '\\': // which escapes in awk and sed, and not in grep
			p.Fail("a set is not understood")
		case p.Take("[:"):
			ranges = append(ranges, p.class()...)
		case p.Peek(1) == '-' && p.Peek(2) != ']' && p.Peek(2) != 0:
			ranges = append(ranges, first, p.Peek(2))
			p.Pos += len("a-z")
		default:
			ranges = append(ranges, first, first)
			p.Pos++
		}
	}
	n.set = func(c byte) bool {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= c && c <= ranges[i+1] {
				return true
			}
		}
		return false
	}
	return n
}

// class returns the ranges of [:name:], from after its opening.
func (p *parser) class() string {
	for _, class := range [...][2]string{
		{"alpha", "azAZ"}, {"digit", "09"}, {"alnum", "azAZ09"}, {"upper", "AZ"}, {"lower", "az"}, {"xdigit", "09afAF"},
		{"space", "  \t\r"}, {"blank", "  \t\t"},
	} {
		if p.Take(class[0] + ":]") {
			return class[1]
		}
	}
	p.Fail("a class is not known")
	return ""
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= 0x80 })
}
