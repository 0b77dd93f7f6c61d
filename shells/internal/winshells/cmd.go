package winshells

import (
	"slices"
	"strings"

	"rmguard/shells/internal/cmdexe"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/winargs"
	"rmguard/shells/internal/wordset"
)

// cmdCall is one of cmd's builtins, with the rest of its line.
type cmdCall struct {
	name, rest string
	s          *flow.State
}

// CallInCmd runs a command, or one of the calls that the parser makes of "if" and "for". Its words are expanded only
// now, since cmd fills in loop variables after it has parsed a line.
func CallInCmd(e *eval.Evaluator, n *syntax.Call, s *flow.State) (o flow.Outcome) {
	first := n.Words[0].Fixed()
	if first != cmdexe.Condition && first != cmdexe.Items {
		for _, line := range e.ExpandLate(s, first) {
			o = e.Merge(o, runCmdLine(e, e.Encode(line.First()), s))
		}
		return o
	}
	var words []sym.Value
	for _, word := range n.Words[1:] {
		words = append(words, e.ExpandLate(s, word.Fixed()))
	}
	sym.Combine(words, func(l sym.List) sym.Value {
		if first == cmdexe.Condition {
			o = e.Merge(o, cmdCondition(e, s, len(l[0]) > 0, l[1], l[2].Lead(), l[3]))
		} else {
			o = e.Merge(o, loopItems(e, s, l[0].Lead(), l[1].Replace(`"`, nil), l[2]))
		}
		return nil
	})
	return o
}

// cutBuiltin finds the builtin that a line starts with. No space need follow its name: rd/s/q, cd.. and echo. all work.
func cutBuiltin(line string) (name, rest string) {
	line = strings.TrimLeft(line, " \t@,;=")
	end := strings.IndexAny(line+" ", " \t,;=/\\.+[]:(\"")
	name = strings.ToLower(line[:end])
	// After any other name, a dot or backslash makes it a program's: del.exe, copy\run.
	hasExtension := strings.HasPrefix(line[end:], ".") && !wordset.Has("cd echo", name)
	isFolder := strings.HasPrefix(line[end:], `\`) && name != "cd"
	if hasExtension || isFolder {
		return "", line
	}
	return name, line[end:]
}

// runCmdLine tries cmd's builtins, then a change of drive, then a batch file, and last a program.
func runCmdLine(e *eval.Evaluator, line string, s *flow.State) flow.Outcome {
	e.Depth++
	if e.Depth >= eval.MaxDepth || !e.Spend(1+len(line)/64) {
		e.Depth--
		e.Unreadable(line, "it is nested too deeply")
		return flow.Either(s)
	}
	defer func() { e.Depth-- }()
	name, rest := cutBuiltin(line)
	if run, _ := CmdBuiltins(name); run != nil {
		return run(e, cmdCall{name, rest, s})
	}
	words := cmdWords(e, line, true)
	program := e.LocalPath(words.First().Replace(`"`, nil))
	if lead := program.Lead(); len(words) == 1 && len(lead) == 2 && lead[1] == ':' {
		return changeDrive(e, s, lead)
	}
	if isBatchFile(program.String()) {
		if o, read := runBatchFile(e, program, words[1:], s); read {
			return o
		}
		if name, _ := e.ProgramName(program); e.Handlers.Lookup(name).Run == nil {
			return eval.UnknownProgram(e, eval.Call{State: s})
		}
	}
	recurses := slices.ContainsFunc(words, func(t sym.Text) bool { return winargs.SwitchName(t) == "/s" })
	if recurses && len(program) == 1 && program.Has(sym.Hole) {
		e.Unreadable("rd", "`"+program.String()+"` is not known, and is given the switches of rd")
	}
	return runCommandLine(e, e.Decode(line), s)
}

// cmdWords splits a line at cmd's delimiters, outside quotes.
func cmdWords(e *eval.Evaluator, line string, keepQuotes bool) (words sym.List) {
	inQuotes, start := false, 0
	for i := 0; i <= len(line); i++ {
		continuesWord := i < len(line) && (inQuotes || !cmdexe.IsDelimiter(line[i]) && line[i] != '\n')
		if continuesWord {
			inQuotes = inQuotes != (line[i] == '"')
			continue
		}
		if word := line[start:i]; word != "" && keepQuotes {
			words = append(words, e.Decode(word))
		} else if word != "" {
			words = append(words, e.Decode(strings.ReplaceAll(word, `"`, "")))
		}
		start = i + 1
	}
	return words
}

func (c cmdCall) words(e *eval.Evaluator) sym.List { return cmdWords(e, c.rest, false) }

// parsed returns a builtin's switches, each with its slash and in lower case, and its paths.
func (c cmdCall) parsed(e *eval.Evaluator) (switches []string, operands sym.List) {
	for _, word := range cmdWords(e, c.rest, true) {
		// Inside a quoted command Git Bash leaves //s doubled. Whether or not cmd takes that, the switch was meant.
		if lead := strings.ReplaceAll(strings.ToLower(word.Lead()), "//", "/"); strings.HasPrefix(lead, "/") && isSwitches(lead) {
			for name := range strings.SplitSeq(lead[1:], "/") {
				switches = append(switches, "/"+name)
			}
			continue
		}
		// A caller that took \" for an escape meant the path between the two.
		if strings.HasPrefix(word.Lead(), `\"`) && len(word.String()) > len(`\"`) && word.String()[2] != ' ' {
			word = word.Replace(`\"`, nil)
		}
		word = word.Replace(`"`, nil)
		if strings.HasPrefix(word.Lead(), `\\?\`) && strings.Contains(word.Lead(), ":") {
			word = word.After(len(`\\?\`))
		}
		operands = append(operands, e.LocalPath(withCmdWildcards(word)))
	}
	return switches, operands
}

// isSwitches tells /s/q from a path such as /Users/dev: a switch is short, unless it has a value or lists attributes.
func isSwitches(word string) bool {
	return !slices.ContainsFunc(strings.Split(word[1:], "/"), func(name string) bool {
		isTooLong := len(name) > 2 && !strings.Contains(name, ":") && name[0] != 'a'
		return name == "" || isTooLong
	})
}

// withCmdWildcards makes * and ? active. To cmd, *.* also matches a name without a dot.
func withCmdWildcards(t sym.Text) sym.Text {
	star := sym.Text{{Kind: sym.Wildcard, Text: "*"}}
	return t.Replace("*.*", star).Replace("*", star).Replace("?", sym.Text{{Kind: sym.Wildcard, Text: "?"}})
}

// cmdCondition decides only comparisons of known text. "if exist" goes both ways, and notes its path so that a cd to it
// is sure to succeed.
func cmdCondition(e *eval.Evaluator, s *flow.State, folds bool, left sym.Text, operator string, right sym.Text) flow.Outcome {
	switch operator {
	case "exist":
		path := e.LocalPath(right.Replace(`"`, nil)).TrimRight(`/\`)
		return flow.Outcome{OK: s.Remember(flow.TestedPath, sym.One(path)), Failed: s}
	case "defined":
		v := e.Get(s, right.String())
		mayBeSet, mayBeUnset := v.Truth()
		o := flow.TestOutcome(s, mayBeSet || len(v.Members().First()) > 0, mayBeUnset)
		return flow.Outcome{OK: e.AssumeNotEmpty(o.OK, right.String()), Failed: o.Failed}
	case "equ", "neq":
		a, knownLeft := left.Known()
		b, knownRight := right.Known()
		if knownLeft && knownRight {
			passes := (a == b || folds && strings.EqualFold(a, b)) == (operator == "equ")
			return flow.TestOutcome(s, passes, !passes)
		}
	}
	return flow.Either(s)
}

// RedirectInCmd expands the file of a redirection.
func RedirectInCmd(x *eval.Expansion, target syntax.Word) sym.Value {
	return x.ExpandLate(x.State, target.Fixed()).Each(x.LocalPath)
}
