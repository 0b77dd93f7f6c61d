package languages

import (
	"slices"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
)

// The libraries that read a program's command line differ in how an option is declared, and hardly at all in how the
// words are then read. So each declares options of this one kind, and one function reads the words against them.

// option is an option or an operand that a program takes.
type option struct {
	flags      []string // none for an operand
	name       string   // under which the program gets its value
	takes      optionCount
	fallback   sym.Value // nil if it is not known
	constant   sym.Value // what a switch gives
	subcommand string    // the one that it belongs to, or ""
}

func (*option) IsObject() {}

// optionCount is how many words an option takes.
type optionCount uint8

const (
	oneWord optionCount = iota
	noWord
	manyWords
	// subcommandName is the operand that picks a subcommand, and neverGiven a value that the program sets itself.
	subcommandName
	neverGiven
)

// newOption names an option after the first of its long flags. Without any flag it is an operand.
func newOption(spellings []string) *option {
	o := &option{constant: sym.One(sym.Boolean(true, false))}
	hasLongName := false
	for _, spelling := range spellings {
		isFlag := strings.HasPrefix(spelling, "-")
		if isFlag {
			o.flags = append(o.flags, spelling)
		}
		if !hasLongName || !isFlag {
			o.name = strings.ReplaceAll(strings.TrimLeft(spelling, "-"), "-", "_")
			hasLongName = strings.HasPrefix(spelling, "--") || !isFlag
		}
	}
	return o
}

func declare(x *eval.Expansion, o *option) {
	declared := x.State.Recall(flow.DeclaredOptions).Members()
	x.Spend(len(declared) / 16)
	x.State = x.State.Remember(flow.DeclaredOptions, sym.Value{append(slices.Clip(declared), sym.Box(o))})
}

func declaredOptions(s *flow.State) (options []*option) {
	for _, t := range s.Recall(flow.DeclaredOptions).Members() {
		options = append(options, sym.Unbox[*option](t))
	}
	return options
}

// programWords returns the arguments of the running program, if they are known well enough to tell options in them.
func programWords(s *flow.State) (words sym.List, areKnown bool) {
	args := s.Recall(flow.ProgramArguments)
	return args.Members(), len(args) == 1
}

// commandLine is a program's words, read against its options.
type commandLine struct {
	options  []*option
	values   *sym.Record
	given    []givenOption // in their order
	operands sym.List
	// subcommand is the one that the words pick. The options of the others do not count.
	subcommand  string
	asksForHelp bool
}

type givenOption struct {
	*option
	flag  string
	value sym.Value
}

// readCommandLine takes an option that is not declared to have the next word as its value if guesses is set, as the
// libraries do that need no declarations. Otherwise it passes over it.
func readCommandLine(options []*option, words sym.List, guesses bool) *commandLine {
	c := &commandLine{options: options, values: &sym.Record{}}
	for len(words) > 0 {
		word, lead := words[0], words[0].Lead()
		words = words[1:]
		switch {
		case word.Is("--"):
			c.operands = append(c.operands, words...)
			words = nil
		case len(lead) > 1 && lead[0] == '-':
			words = c.readOption(word, words, guesses)
		case c.subcommand == "" && c.isSubcommand(lead):
			c.subcommand = lead
		default:
			c.operands = append(c.operands, word)
		}
	}
	c.assign()
	return c
}

func (c *commandLine) isSubcommand(word string) bool {
	return slices.ContainsFunc(c.options, func(o *option) bool { return word != "" && o.subcommand == word })
}

func (c *commandLine) counts(o *option) bool {
	return o.subcommand == "" || o.subcommand == c.subcommand
}

// find prefers the whole of a flag to a long one that is cut short.
func (c *commandLine) find(flag string) (found *option) {
	for _, o := range c.options {
		for _, spelling := range o.flags {
			isAbbreviation := strings.HasPrefix(flag, "--") && strings.HasPrefix(spelling, flag)
			if c.counts(o) && spelling == flag {
				return o
			} else if c.counts(o) && isAbbreviation {
				found = o
			}
		}
	}
	return found
}

// readOption returns the words that are left.
func (c *commandLine) readOption(word sym.Text, words sym.List, guesses bool) sym.List {
	flag, _, hasValue := strings.Cut(word.Lead(), "=")
	attached := word.After(min(len(flag)+1, len(word.Lead())))
	o := c.find(flag)
	if isCluster := o == nil && flag[1:] != "" && flag[1] != '-' && len(flag) > 2; isCluster {
		flag = flag[:2]
		o = c.find(flag)
		attached, hasValue = word.After(2), true
		if o == nil || o.takes == noWord {
			words = slices.Concat(sym.List{sym.Concat(sym.Plain("-"), attached)}, words)
			hasValue = false
		}
	}
	isValue := func(next sym.Text) bool { return !strings.HasPrefix(next.Lead(), "-") }
	if o == nil && guesses {
		o = newOption([]string{flag})
		if hasNext := len(words) > 0 && isValue(words[0]); !hasValue && !hasNext {
			o.takes = noWord
		}
	}
	var value sym.Value
	switch {
	case o == nil:
		c.asksForHelp = c.asksForHelp || flag == "-h" || flag == "--help"
		return words
	case o.takes == noWord:
		value = o.constant
	case hasValue:
		value = sym.One(attached)
	default:
		count := min(1, len(words))
		for o.takes == manyWords && count < len(words) && isValue(words[count]) {
			count++
		}
		value, words = sym.Value{words[:count]}, words[count:]
	}
	c.given = append(c.given, givenOption{o, flag, value})
	return words
}

// assign gives each name its default, and then what the words say.
func (c *commandLine) assign() {
	operands := c.operands
	for _, o := range c.options {
		if !c.counts(o) {
			continue
		}
		value := o.fallback.OrUnknown(o.name)
		switch {
		case o.takes == subcommandName:
			value = sym.One(sym.Plain(c.subcommand))
		case o.flags != nil, o.takes == neverGiven, len(operands) == 0:
		case o.takes == manyWords:
			value, operands = sym.ArrayOf(operands), nil
		default:
			value, operands = sym.One(operands[0]), operands[1:]
		}
		c.values = c.values.With(o.name, value)
	}
	gathered := map[*option]sym.List{}
	for _, given := range c.given {
		value := given.value
		if given.takes == manyWords {
			gathered[given.option] = append(gathered[given.option], value.Members()...)
			value = sym.ArrayOf(gathered[given.option])
		}
		c.values = c.values.With(given.name, value)
	}
}

// parse reads the running program's words, or those that the call gives. It returns nil if they are not known, and
// ends the program if they ask for help.
func parse(x *eval.Expansion, options []*option, given sym.Value, guesses bool) *commandLine {
	words, areKnown := programWords(x.State)
	if array := sym.Unbox[*sym.Array](given.Members().First()); array != nil && !isSliceOfArguments(x, array.Items) {
		words, areKnown = array.Items, len(given) == 1
	}
	if !areKnown || !x.Spend(len(words)*len(options)/16) {
		return nil
	}
	line := readCommandLine(options, words, guesses)
	if line.asksForHelp {
		x.Exit(flow.Success(x.State))
		x.State = nil
	}
	return line
}

// isSliceOfArguments is true of sys.argv[1:] and process.argv.slice(2), since a slice stands for all of its list.
func isSliceOfArguments(x *eval.Expansion, items sym.List) bool {
	return slices.ContainsFunc(items[:min(2, len(items))], func(item sym.Text) bool { return slices.Equal(item, x.Argv0) })
}

func (c *commandLine) record() sym.Value {
	if c == nil {
		return nil
	}
	return sym.One(sym.Box(c.values))
}

// knownWords returns the texts among some values that are known.
func knownWords(values []sym.Value) (words []string) {
	for _, v := range values {
		if word, isKnown := v.Members().First().Known(); isKnown && word != "" {
			words = append(words, word)
		}
	}
	return words
}
