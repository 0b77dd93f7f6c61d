package powershell

import (
	"strings"

	"rmguard/shells/internal/syntax"
)

func (p *parser) primary() syntax.Word {
	defer p.Leave(p.Enter())
	start := p.Pos
	switch {
	case p.atString():
		var word syntax.Builder
		p.quoted(&word)
		return word.Word(p.From(start))
	case p.Sees("$("):
		return p.subexpression()
	case p.Sees("@("):
		members := p.subexpression()
		return syntax.Operate(p.From(start), syntax.Flatten, members)
	case p.atVariable():
		return p.variable()
	case p.Sees("("):
		return valueOf(p.parenthesised())
	case p.Take("@{"):
		return p.hashtable(start)
	case p.Sees("{"):
		block := p.scriptBlock(&syntax.Function{Span: p.From(start)})
		return syntax.Word{Span: block.Span, Parts: []syntax.Part{&syntax.Block{Function: block}}}
	}
	digits := p.number()
	if digits == "" {
		p.unexpected()
	}
	return syntax.Text(digits)
}

func (p *parser) subexpression() syntax.Word {
	p.Pos += len("$(")
	body := p.statements()
	p.expect(")")
	if len(body.Nodes) == 1 {
		if n, ok := body.Nodes[0].(*syntax.Expression); ok {
			return valueOf(n)
		}
	}
	return syntax.Output(body)
}

func (p *parser) hashtable(start int) syntax.Word {
	defer p.allowComma(true)()
	var entries []syntax.Word
	for p.skipLines(); !p.Take("}"); p.skipLines() {
		if p.Take(";") {
			continue
		}
		key := syntax.Text(p.name())
		if key.Fixed() == "" {
			key = p.unary()
		}
		p.expect("=")
		p.skipLines()
		entries = append(entries, key, valueOf(p.statement()))
	}
	return syntax.Operate(p.From(start), syntax.Record, entries...)
}

// postfix reads the members, method calls and indexes that follow a value with no space between.
func (p *parser) postfix(start int, value syntax.Word) syntax.Word {
	defer p.Leave(p.Enter())
	for ; ; p.Enter() {
		end := p.Pos
		switch {
		case p.Take("::"), p.Take("?."), !p.Sees("..") && p.Take("."):
			if p.Sees("\n") {
				p.skipLines()
			}
			name := syntax.Text(strings.ToLower(p.name()))
			if name.Fixed() == "" {
				if !p.atString() && !p.At("$(") {
					p.Pos = end
					return value
				}
				name = p.primary()
			}
			value = syntax.Operate(p.From(start), syntax.Member, value, name)
			if p.Sees("(") || p.Sees("{") && (name.Fixed() == "where" || name.Fixed() == "foreach") {
				args := p.arguments()
				value = syntax.Operate(p.From(start), syntax.Invoke, append([]syntax.Word{value}, args...)...)
			}
		case p.Take("["), p.Take("?["):
			restore := p.allowComma(true)
			p.skipLines()
			index := p.expression()
			p.expect("]")
			restore()
			value = syntax.Operate(p.From(start), syntax.Index, value, index)
		default:
			return value
		}
	}
}

// arguments reads a method's.
func (p *parser) arguments() (args []syntax.Word) {
	if p.Sees("{") {
		return []syntax.Word{p.primary()}
	}
	p.expect("(")
	for p.skipLines(); !p.Take(")"); p.skipLines() {
		if len(args) > 0 {
			p.expect(",")
			p.skipLines()
		}
		args = append(args, p.operand())
	}
	return args
}
