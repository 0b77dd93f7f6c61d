// Package prefilter sorts commands in one pass, without allocating or opening a file. Most commands end here.
package prefilter

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/deletewords"
)

// Prefilter tells in one pass, without allocating, that a command certainly loses nothing. It is no parser: it reads
// what is common in agents' commands, and hands on everything else.
type Prefilter struct {
	// Watch is as in Input. It must not keep the name.
	Watch func(program string) bool
	// WatchArgument, if set, narrows Watch to the calls with an argument that it is true of, or that is not literal. It
	// is true of "" for a program that needs no argument. It must keep neither string.
	WatchArgument func(program, arg string) bool

	rest    string
	heredoc pendingHeredoc
	// isCompound is set once anything was read whose syntax is not checked, and appends once a file is appended to.
	isCompound, appends bool
	// leavesFolder is set once the command has gone to a folder that it does not spell out.
	leavesFolder bool
	// mayWrite is set once a step was seen that does more than read.
	mayWrite bool

	// Buffers, since a string that is handed to a function value would be put on the heap.
	names    [maxSubstitutionDepth + 1][40]byte
	depth    int
	argument [256]byte
}

const maxSubstitutionDepth = 4

// Class is what the prefilter has made certain of a command.
type Class uint8

// The classes, from the most that is known to the least.
const (
	// OnlyReads is a command that writes no file, and starts no program that could.
	OnlyReads Class = iota
	// LosesNothing is a command with nothing to judge, though it may append, make folders or run any program.
	LosesNothing
	// MayHaveEffect is every other command. The analyzer may still find that it only reads.
	MayHaveEffect
)

// Classify sorts a command.
func (p *Prefilter) Classify(command string, dialect shells.Dialect) Class {
	switch {
	case p.MayHaveEffect(command, dialect):
		return MayHaveEffect
	case p.mayWrite || p.appends:
		return LosesNothing
	}
	return OnlyReads
}

// MayHaveEffect is false only if Effects would return nothing but appends to ordinary files, and runs of watched
// programs that WatchArgument lets through.
func (p *Prefilter) MayHaveEffect(command string, dialect shells.Dialect) bool {
	p.rest = command
	p.heredoc = pendingHeredoc{}
	p.depth = 0
	p.isCompound = false
	p.appends = false
	p.leavesFolder = false
	p.mayWrite = false
	if !dialect.IsPOSIX() {
		return p.mayHaveEffectOnWindows(dialect)
	}
	// The analyzer drops or changes these before it parses.
	if strings.IndexByte(command, 0) >= 0 || strings.IndexByte(command, '\r') >= 0 || strings.HasPrefix(command, "\ufeff") {
		return true
	}
	if !p.harmlessCommands() || p.rest != "" {
		return true
	}
	if p.appends && p.mayAppendToGuarded(command) {
		return true
	}
	// A syntax error beside a delete word is refused, and here one could have gone unnoticed.
	return p.isCompound && deletewords.In(command)
}

// harmlessCommands reads up to the end, or to a closing bracket.
func (p *Prefilter) harmlessCommands() bool {
	for needsCommand := false; ; {
		p.skipSpaces()
		switch {
		case p.rest == "" || p.rest[0] == ')':
			return !needsCommand && p.heredoc.delimiter == ""
		case p.take("\n"):
			if !p.skipHeredoc() {
				return false
			}
		case p.rest[0] == '#':
			comment, _, _ := strings.Cut(p.rest, "\n")
			p.rest = p.rest[len(comment):]
		case !p.harmlessCommand():
			return false
		default:
			needsCommand = p.take("&&") || p.take("||") || p.take("|&") || p.take("|")
			_ = needsCommand || p.take(";") || p.take("&")
		}
	}
}

func (p *Prefilter) skipSpaces() {
	for p.rest != "" && isBlank(p.rest[0]) {
		p.rest = p.rest[1:]
	}
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

// skipBlanks also passes continued lines.
func (p *Prefilter) skipBlanks() {
	for p.skipSpaces(); p.take("\\\n"); p.skipSpaces() {
	}
}

func (p *Prefilter) take(token string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

func (p *Prefilter) atCommandEnd() bool {
	if strings.HasPrefix(p.rest, "&>") {
		return false
	}
	return p.rest == "" || strings.IndexByte("\n;|&#)", p.rest[0]) >= 0
}

// harmlessCommand reads one simple command, with any keywords in front of it.
func (p *Prefilter) harmlessCommand() bool {
	var call scannedCall
	start := len(p.rest)
	for p.skipBlanks(); !p.atCommandEnd(); p.skipBlanks() {
		if call.expects == programWord && !call.isWrapped && p.rest[0] == '(' {
			return p.harmlessSubshell()
		}
		if isRedirect, harmless := p.redirect(); isRedirect {
			if !harmless || call.expects == loopItem { // in zsh it would start the body
				return false
			}
			call.hasPrefix = true
			continue
		}
		if word, shape := p.word(); shape == unreadWord || !p.addWord(&call, word, shape) {
			return false
		}
	}
	return p.endCall(&call) && len(p.rest) < start
}

func (p *Prefilter) harmlessSubshell() bool {
	p.take("(")
	if strings.HasPrefix(p.rest, "(") || !p.harmlessUpToBracket() {
		return false
	}
	for p.skipBlanks(); !p.atCommandEnd(); p.skipBlanks() {
		if isRedirect, harmless := p.redirect(); !isRedirect || !harmless {
			return false
		}
	}
	return true
}

// harmlessUpToBracket reads the rest of a subshell or a substitution.
func (p *Prefilter) harmlessUpToBracket() bool {
	if p.depth == maxSubstitutionDepth || p.heredoc.delimiter != "" {
		return false
	}
	p.depth++
	p.isCompound = true
	harmless := p.harmlessCommands() && p.take(")")
	p.depth--
	return harmless
}
