// Package readers knows the calls that certainly write no file and start no other code. The prefilter and the evaluator
// both ask it, a word at a time, so it allocates nothing and keeps no word.
//
// A program that it does not know may write. So may a known one with an option or a subcommand that it does not know,
// wherever the program has any that write.
package readers

import (
	"strings"

	"rmguard/shells/internal/wordset"
)

// Call is a program with the arguments that have been seen so far. The zero Call is one with no program.
type Call struct {
	row        row
	mayWrite   bool
	isStarted  bool
	operands   int
	hasNeeded  bool // one of the row's needed options was given
	hasScript  bool
	pastDashes bool
	next       wordRole
}

// wordRole is what the option before a word makes of it.
type wordRole uint8

const (
	freeWord wordRole = iota
	valueWord
	scriptWord
)

// Start begins a call of a program, a builtin or a cmdlet, by its name in lower case.
func Start(program string) Call { return Call{row: rowOf(program), isStarted: true} }

// OnlyReads is the answer for the arguments so far.
func (c *Call) OnlyReads() bool {
	if !c.isStarted {
		return true
	}
	isReadingForm := c.row.reads || c.hasNeeded
	return isReadingForm && !c.mayWrite
}

// IsSettled reports whether no further argument can change the answer, so that the caller may spare itself the work.
func (c *Call) IsSettled() bool {
	return !c.isStarted || c.mayWrite || c.row.ignoresArguments()
}

// Add takes an argument whose text is known.
func (c *Call) Add(arg string) {
	role := c.next
	c.next = freeWord
	switch {
	case c.IsSettled(), role == valueWord:
	case role == scriptWord:
		c.addScript(arg)
	case arg == "--" && !c.pastDashes:
		c.pastDashes = true
	case c.pastDashes || len(arg) < 2 || arg[0] != '-':
		c.addOperand(arg)
	case arg[1] == '-' || c.row.hasWordOptions:
		name, _, hasValue := strings.Cut(arg, "=")
		c.addOption(name, hasValue)
	default:
		c.addCluster(arg[1:])
	}
}

// AddNames takes any number of words that are not known, but are no options, such as a wildcard's matches.
func (c *Call) AddNames() {
	role := c.next
	c.next = freeWord
	if role == scriptWord || c.wantsScript() || c.row.subcommand != nil {
		c.mayWrite = true
	}
	c.countOperands(2)
}

// AddUnknown takes a word of which nothing is known.
func (c *Call) AddUnknown() {
	isData := c.pastDashes || c.next == valueWord || c.row.trustsUnknown
	if !isData && !c.row.ignoresArguments() {
		c.mayWrite = true
	}
	if c.next == valueWord {
		c.next = freeWord
		return
	}
	c.AddNames()
}

func (c *Call) wantsScript() bool { return c.row.scriptReads != nil && !c.hasScript }

func (c *Call) addScript(script string) {
	c.hasScript = true
	c.mayWrite = c.mayWrite || !c.row.scriptReads(script)
}

func (c *Call) addOperand(arg string) {
	switch {
	case c.row.subcommand != nil:
		*c = Call{row: c.row.subcommand(arg), isStarted: true}
	case c.wantsScript():
		c.addScript(arg)
	case c.row.operandReads != nil && !c.row.operandReads(arg):
		c.mayWrite = true
	default:
		c.countOperands(1)
	}
}

func (c *Call) countOperands(n int) {
	c.operands += n
	reachesOutput := c.row.writesAt > 0 && c.operands >= c.row.writesAt
	if reachesOutput && !c.hasNeeded {
		c.mayWrite = true
	}
}

// addCluster reads letters up to one that takes the rest as its value.
func (c *Call) addCluster(letters string) {
	const options = "-a-b-c-d-e-f-g-h-i-j-k-l-m-n-o-p-q-r-s-t-u-v-w-x-y-z-A-B-C-D-E-F-G-H-I-J-K-L-M-N-O-P-Q-R-S-T-U-V-W-X-Y-Z"
	for n := range len(letters) {
		at := strings.IndexByte(options, letters[n])
		if at < 1 {
			continue
		}
		name := options[at-1 : at+1]
		c.addOption(name, n+1 < len(letters))
		if wordset.Has(c.row.valued, name) {
			return
		}
	}
}

func (c *Call) addOption(name string, hasValue bool) {
	row := &c.row
	isNeeded := wordset.Has(row.needs, name)
	isValued := wordset.Has(row.valued, name)
	isListed := isNeeded || isValued || wordset.Has(row.only, name)
	c.hasNeeded = c.hasNeeded || isNeeded
	switch {
	case row.scriptReads != nil && name == "-e" && !hasValue:
		c.next = scriptWord
	case row.only != "" && !isListed, mayAbbreviate(name, row.writing):
		c.mayWrite = true
	case isValued && !hasValue:
		c.next = valueWord
	}
}

// mayAbbreviate reports whether an option is in a set, or is the start of a long one in it, as getopt allows.
func mayAbbreviate(name, set string) bool {
	isLong := strings.HasPrefix(name, "--")
	for option := range strings.FieldsSeq(set) {
		abbreviates := isLong && strings.HasPrefix(option, name)
		if option == name || abbreviates {
			return true
		}
	}
	return false
}
