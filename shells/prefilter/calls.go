package prefilter

import (
	"strings"
	"unicode/utf8"
	"unsafe"

	"rmguard/shells/internal/commands"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/posix"
	"rmguard/shells/internal/programs"
	"rmguard/shells/internal/readers"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/wordset"
)

// scannedCall is what the prefilter keeps of a simple command while it reads its words.
type scannedCall struct {
	expects   expectation
	name      string
	row       eval.Command
	listed    programs.Rows
	isWatched bool
	isWrapped bool // another program starts it, so keywords mean nothing
	// getsMore is true when xargs or find adds arguments that are not seen.
	getsMore bool
	// hasPrefix is true after an assignment or a redirection, where a keyword is the name of a program.
	hasPrefix bool
	git       string // its subcommand
	reader    readers.Call
}

// expectation is what the next word of a simple command is to the prefilter.
type expectation uint8

const (
	programWord expectation = iota
	argumentWord
	anyWord // the rest cannot matter, though what runs inside it does
	loopItem
	wrapperOperand
	xargsOption
	gitSubcommand
	gitFolder
	gitArgument
	gitReadingArgument // of a subcommand that is never refused
	findProgram
	readingWord // of a call that would have an effect, unless it turns out to only read
)

// addWord reports whether the command is still harmless.
func (p *Prefilter) addWord(c *scannedCall, word string, shape wordShape) bool {
	if c.isAtArguments() {
		p.addToReader(c, word, shape)
	}
	return p.isStillHarmless(c, word, shape) || c.leaveToReader()
}

// leaveToReader gives a call that the analyzer's tables do not pass one more chance: they know what makes a program
// act only roughly, and the reader knows exactly when it does not.
func (c *scannedCall) leaveToReader() bool {
	if !c.isAtArguments() || c.isWatched || c.getsMore || c.name == "find" {
		return false
	}
	c.expects = readingWord
	return c.reader.OnlyReads() || !c.reader.IsSettled()
}

func (p *Prefilter) isStillHarmless(c *scannedCall, word string, shape wordShape) bool {
	switch c.expects {
	case readingWord:
		return false
	case anyWord, loopItem:
		return true
	case programWord:
		return p.addFirstWord(c, word, shape)
	case wrapperOperand:
		c.expects = programWord
		return shape == bareWord && word[0] != '-'
	case xargsOption:
		if wordset.Has("-0 -r -n1 -L1 -I{} -I%", word) {
			return true
		}
		return shape == bareWord && word[0] != '-' && p.startProgram(c, word)
	case findProgram:
		// The name's buffer is shared with find, which has no more use for it.
		inner := scannedCall{getsMore: true}
		c.expects = argumentWord
		harmless := shape == bareWord && word[0] != '-' && !c.isWatched && p.startProgram(&inner, word)
		// Its arguments are read as find's own, so it must be a program to which they do not matter.
		p.mayWrite = p.mayWrite || !inner.reader.IsSettled()
		p.endCall(&inner)
		return harmless
	case gitSubcommand, gitFolder, gitArgument, gitReadingArgument:
		return c.addGitWord(word, shape)
	}
	return p.addArgument(c, word, shape)
}

// isAtArguments reports whether the program that finally runs has been named.
func (c *scannedCall) isAtArguments() bool {
	switch c.expects {
	case programWord, loopItem, wrapperOperand, xargsOption, findProgram:
		return false
	}
	return true
}

// addToReader follows whether the call only reads.
func (p *Prefilter) addToReader(c *scannedCall, word string, shape wordShape) {
	if c.reader.IsSettled() {
		return
	}
	arg, isLiteral := p.literal(word, shape)
	switch {
	case c.name == "find" && arg == "-exec": // what it starts is followed
	case posix.IsDeclaration(c.name) && posix.IsAssignment(word):
		c.reader.Add(word)
	case !isLiteral:
		c.reader.AddUnknown()
	case shape != patternWord, strings.HasPrefix(arg, "--") && strings.Contains(arg, "="):
		c.reader.Add(arg)
	case strings.HasPrefix(arg, "-"):
		c.reader.AddUnknown()
	default:
		c.reader.AddNames()
	}
}

// endCall notes whether a call whose words have all been read may write, and reports whether it is harmless.
func (p *Prefilter) endCall(c *scannedCall) bool {
	if c.getsMore {
		c.reader.AddUnknown()
	}
	if c.reader.OnlyReads() {
		return true
	}
	p.mayWrite = true
	return c.expects != readingWord && c.expects != gitSubcommand
}

// addFirstWord reads what may stand before a program: assignments, keywords, and a wrapper's subcommand.
func (p *Prefilter) addFirstWord(c *scannedCall, word string, shape wordShape) bool {
	asksForPath := word == "-v" || word == "-V"
	switch {
	case posix.IsAssignment(word):
		namesProgram := c.isWrapped && c.name != "env" // to most wrappers it is no assignment
		p.mayWrite = p.mayWrite || namesProgram || !readers.KeepsReading(word)
		c.hasPrefix = true
		isCertain := !c.isWrapped || shape != expandingWord
		// With another home, a word that starts with ~ could be an option.
		return !strings.HasPrefix(word, "HOME=") && isCertain
	case c.name == "command" && asksForPath:
		c.reader = readers.Start("which")
		c.expects = anyWord
		return true
	case !c.isWrapped && wordset.Has("if then elif else fi while until do done ! { }", word):
		p.isCompound = true
		return !c.hasPrefix
	case !c.isWrapped && word == "for":
		p.isCompound, c.expects = true, loopItem
		return !c.hasPrefix && p.atForList()
	case word == "[" || word == ":":
		c.expects = anyWord
		return p.Watch == nil || !p.Watch(word)
	case shape != bareWord || word[0] == '-' || posix.IsKeyword(word):
		return false
	case c.isWrapped && wordset.Has(c.row.Subcommands, word):
		c.row.Subcommands = ""
		return true
	}
	return p.startProgram(c, word)
}

// atForList reads the "NAME in" after for. Without it zsh takes the next words for the loop's body.
func (p *Prefilter) atForList() bool {
	p.skipBlanks()
	_, shape := p.word()
	return shape == bareWord && p.take(" in ")
}

// startProgram reports whether a program has no effect, or has one only with certain arguments.
func (p *Prefilter) startProgram(c *scannedCall, word string) bool {
	c.name = eval.TrimProgramSuffix(p.lowered(word))
	isPackage := c.isWrapped && programs.OfPackage(c.name) != c.name
	// npx takes a package with its version after @, and xargs and find put their items in place of {} or %.
	if c.name == "" || strings.ContainsAny(c.name, "@{%") || isPackage {
		return false
	}
	c.row = commands.Lookup(c.name)
	c.listed = programs.Named(c.name)
	c.isWatched = p.Watch != nil && p.Watch(c.name)
	c.reader = readers.Start(c.name)
	c.expects = argumentWord
	isAlwaysWatched := c.isWatched && (p.WatchArgument == nil || p.WatchArgument(c.name, ""))
	if isAlwaysWatched || c.listed.AlwaysActs() {
		return false
	}
	isPlain := !c.isWatched && len(c.listed) == 0
	switch {
	case c.getsMore:
		return isPlain && c.row.Kind == eval.StateOnly
	case c.name == "git" && isPlain:
		c.expects = gitSubcommand
	case c.name == "xargs" && isPlain:
		c.expects, c.getsMore = xargsOption, true
	case isPlain && startsItsOperands(c.name, c.row):
		p.mayWrite = p.mayWrite || !readers.OnlyStarts(c.name)
		c.expects, c.isWrapped = programWord, true
		if c.row.Operands > 0 {
			c.expects = wrapperOperand
		}
	default:
		hasCondition := c.row.Needs != nil || c.row.Subcommands != "" && !wordset.Has(c.row.Subcommands, "*")
		return c.row.Kind == eval.StateOnly || hasCondition
	}
	return true
}

// startsItsOperands reports whether a program, given no option, only runs the one that it is given.
func startsItsOperands(name string, row eval.Command) bool {
	if row.Kind == eval.Wrapper {
		needsNoSubcommand := row.Subcommands == "" || wordset.Has(row.Subcommands, "*")
		return row.Script == "" && row.Operands <= 1 && needsNoSubcommand
	}
	return name == "env" || name == "npx" || name == "bunx"
}

// addArgument must know the argument's text, unless the program has no effect with any.
func (p *Prefilter) addArgument(c *scannedCall, word string, shape wordShape) bool {
	if c.row.Kind == eval.StateOnly && !c.isWatched && len(c.listed) == 0 {
		p.leavesFolder = p.leavesFolder || shape == expandingWord && wordset.Has("cd pushd", c.name)
		return true
	}
	arg, isLiteral := p.literal(word, shape)
	if c.name == "find" && arg == "-exec" && len(c.listed) == 0 {
		c.expects, c.name = findProgram, "find"
		return true
	}
	// Handlers know a word by the text in front of its first wildcard.
	if end := strings.IndexAny(arg, "*?["); shape == patternWord && end > 0 && p.isNeeded(c, arg[:end]) {
		return false
	}
	return isLiteral && !p.isNeeded(c, arg)
}

// isNeeded reports whether an argument may be the one that gives a call an effect.
func (p *Prefilter) isNeeded(c *scannedCall, arg string) bool {
	switch {
	case c.isWatched && p.WatchArgument(c.name, arg), c.listed.Needs(arg):
		return true
	case c.row.Needs != nil:
		return c.row.Needs(arg)
	}
	return wordset.Has(c.row.Subcommands, arg)
}

// lowered returns a plain name in lower case, in the prefilter's own buffer, and "" for any other word.
func (p *Prefilter) lowered(word string) string {
	buffer := &p.names[p.depth]
	if len(word) > len(buffer) || strings.ContainsAny(word, `/\=`) {
		return ""
	}
	for i := range len(word) {
		if word[i] >= utf8.RuneSelf {
			return ""
		}
		buffer[i] = syntax.LowerByte(word[i])
	}
	return unsafe.String(&buffer[0], len(word))
}
