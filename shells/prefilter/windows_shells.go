package prefilter

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/powershell"
	"rmguard/shells/internal/readers"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/winshells"
	"rmguard/shells/internal/wordset"
)

// mayHaveEffectOnWindows reads PowerShell and cmd, as long as a command is only plain words and strings.
func (p *Prefilter) mayHaveEffectOnWindows(dialect shells.Dialect) bool {
	if !dialect.IsShell() {
		return true
	}
	for {
		if !p.harmlessWindowsCommand(dialect == shells.PowerShell) {
			return true
		}
		joined := p.take("&&") || p.take("||") || p.take("|")
		separator := "&"
		if dialect == shells.PowerShell {
			separator = ";"
		}
		if !joined && !p.take("\n") && !p.take(separator) {
			return p.rest != ""
		}
		p.skipSpaces()
		if !joined && strings.TrimLeft(p.rest, " \t\n") == "" {
			return false
		}
	}
}

func (p *Prefilter) harmlessWindowsCommand(inPowerShell bool) bool {
	p.skipSpaces()
	program, shape := p.windowsWord(inPowerShell)
	if shape != bareWord || !syntax.IsName(program) || strings.ContainsAny(strings.TrimSuffix(program, ".exe"), ".:+,[]") {
		return false
	}
	var call scannedCall
	switch name := p.lowered(program); {
	case isActingBuiltin(name, inPowerShell):
		return false
	case isShadowed(name, inPowerShell):
		call.expects = anyWord
		p.mayWrite = p.mayWrite || !isReadingBuiltin(name, inPowerShell)
	case !p.startProgram(&call, program) && !call.leaveToReader(), !call.isAtArguments():
		return false
	}
	for {
		for p.skipSpaces(); p.take("2>&1") || p.take("2>$null ") || p.take(">nul ") || p.take("2>nul "); p.skipSpaces() {
		}
		if p.rest == "" || strings.IndexByte("\n;|&", p.rest[0]) >= 0 {
			return p.endCall(&call)
		}
		// These shells drop quotes by rules of their own, so only a bare word counts as literal.
		word, shape := p.windowsWord(inPowerShell)
		if shape == quotedWord {
			shape = expandingWord
		}
		p.mayWrite = p.mayWrite || maySplit(word)
		if shape == unreadWord || !p.addWord(&call, word, shape) {
			return false
		}
	}
}

// maySplit is true of a word with a blank and quotes inside it, which PowerShell 5.1 hands to a program as several.
func maySplit(word string) bool {
	if len(word) < 2 {
		return false
	}
	inside := word[1 : len(word)-1]
	return strings.Contains(inside, `"`) && strings.ContainsAny(inside, " \t")
}

// isShadowed reports whether a name is one of the shell's own on every system, and so starts no program.
func isShadowed(name string, inPowerShell bool) bool {
	if inPowerShell {
		return winshells.Cmdlets(winshells.CmdletName(name, false)).Run != nil
	}
	run, _ := winshells.CmdBuiltins(name)
	return run != nil
}

func isReadingBuiltin(name string, inPowerShell bool) bool {
	if !inPowerShell {
		return readers.IsReadingInCmd(name)
	}
	reader := readers.Start(winshells.CmdletName(name, false))
	return reader.OnlyReads()
}

func isActingBuiltin(name string, inPowerShell bool) bool {
	if inPowerShell {
		return powershell.IsKeyword(name) || winshells.Cmdlets(winshells.CmdletName(name, true)).Acts
	}
	_, acts := winshells.CmdBuiltins(name)
	return acts || name == "" || wordset.Has("if for rem", name)
}

// windowsWord reads a word in which nothing runs, and in which both shells see the quotes where they stand.
func (p *Prefilter) windowsWord(inPowerShell bool) (string, wordShape) {
	src, shape := p.rest, bareWord
	var quote byte
	i := 0
	for ; i < len(src); i++ {
		if quote == 0 && endsPlainWord(src[i]) {
			break
		}
		c := src[i]
		opensQuote := quote == 0 && (c == '"' || c == '\'' && inPowerShell)
		startsExpression := c == '$' && (i+1 == len(src) || !syntax.IsNameByte(src[i+1]))
		switch {
		case c < ' ' && c != '\t', c >= 0x7f:
			return "", unreadWord
		case c == quote, opensQuote:
			quote, shape = quote^c, quotedWord
		case quote == '\'':
		case c == '`', c == '%', c == '!', startsExpression:
			return "", unreadWord
		case quote == 0 && strings.IndexByte("(){}<>@#^", c) >= 0:
			return "", unreadWord
		case c == '$' || c == ',':
			shape = expandingWord
			mayBeListOrMember := c == ',' || strings.ContainsAny(src[i:], "[.")
			if quote == 0 && mayBeListOrMember {
				return "", unreadWord
			}
		}
	}
	p.rest = src[i:]
	if quote != 0 || i == 0 {
		return "", unreadWord
	}
	return src[:i], shape
}
