package builtins

import (
	"strconv"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
)

// Getopts reads the next option, exactly as long as the arguments are known. Past that it may give any.
func Getopts(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if len(c.Args) < 2 {
		return flow.Failure(c.State)
	}
	letters, lettersAreKnown := c.Args[0].Known()
	name := c.Args[1].Lead()
	args := c.State.Args
	if len(c.Args) > 2 {
		args = sym.Value{c.Args[2:]}
	}
	at, isKnown := positionIn(e, c.State)
	if !lettersAreKnown || !isKnown || len(args) != 1 || mayBeOption(args[0][min(at.word, len(args[0])):].First()) {
		s := e.Set(c.State, "OPTARG", sym.One(sym.SomeName("$OPTARG")))
		s = e.Set(s, "OPTIND", sym.One(sym.Number())).Remember(flow.OptionsRead, nil)
		return flow.Either(e.Set(s, name, sym.One(sym.SomeName("an option"))))
	}

	option, value, found := at.next(letters, args[0])
	s := e.Set(c.State, "OPTIND", number(at.word+1)).Remember(flow.OptionLetter, number(at.letter))
	s = e.Set(e.Set(s, "OPTARG", sym.One(value)), name, sym.One(sym.Plain(option)))
	if !found {
		return flow.Failure(s.Remember(flow.OptionsRead, number(at.word)))
	}
	return flow.Success(s)
}

func number(n int) sym.Value { return sym.One(sym.Plain(strconv.Itoa(n))) }

// mayBeOption is true of a word whose start is not known, so that getopts may or may not stop at it.
func mayBeOption(word sym.Text) bool { return len(word) > 0 && word[0].Kind == sym.Hole }

// position is how far getopts has come: how many words it has used up, and how many letters of the next.
type position struct{ word, letter int }

func positionIn(e *eval.Evaluator, s *flow.State) (at position, isKnown bool) {
	index := e.Get(s, "OPTIND")
	first := index.Members().First()
	if len(index) == 1 && first.MayBeEmpty() {
		return at, true
	}
	n, err := strconv.Atoi(first.Argument())
	letter := s.Recall(flow.OptionLetter)
	at.word = n - 1
	at.letter, _ = strconv.Atoi(letter.Members().First().Lead())
	return at, err == nil && n > 0 && len(index) == 1 && len(letter) <= 1
}

// next moves on by one option, which is "?" if the script does not take it.
func (at *position) next(letters string, args sym.List) (option string, value sym.Text, found bool) {
	word := args[min(at.word, len(args)):].First()
	lead := word.Lead()
	if word.Is("--") {
		at.word++
		return "?", nil, false
	}
	if !strings.HasPrefix(lead, "-") || at.letter+1 >= len(lead) {
		return "?", nil, false
	}
	at.letter++
	option = lead[at.letter : at.letter+1]
	value = word.After(at.letter + 1)
	takesValue := strings.Contains(letters, option+":")
	if takesValue || len(value) == 0 {
		*at = position{word: at.word + 1}
	}
	switch {
	case option == ":" || !strings.Contains(letters, option):
		return "?", sym.Plain(option), true
	case !takesValue:
		return option, nil, true
	case len(value) > 0:
		return option, value, true
	case at.word == len(args):
		return "?", sym.Plain(option), true
	}
	at.word++
	return option, args[at.word-1], true
}

// Getopt is the program of util-linux, which prints the arguments again for eval set: quoted, and the options first.
func Getopt(e *eval.Evaluator, c eval.Call) flow.Outcome {
	own := getopt.Leading(c.Args, "-o -l -n -s --options --long --longoptions --name --shell")
	short, isQuoted := own.Value("-o --options")
	args := own.Operands
	if !isQuoted && len(args) > 0 { // the old form, as on macOS
		short, args = args[0], args[1:]
	}
	var valued []string
	for i := range len(short.Lead()) {
		if i > 0 && short.Lead()[i] == ':' {
			valued = append(valued, "-"+short.Lead()[i-1:i])
		}
	}
	for _, long := range own.Values("-l --long --longoptions").Join(",").Words(", ") {
		if name, takesValue := strings.CutSuffix(long.Lead(), ":"); takesValue {
			valued = append(valued, "--"+name)
		}
	}

	o := getopt.Read(args, strings.Join(valued, " "))
	var words sym.List
	for _, flag := range o.Flags {
		words = append(words, sym.Plain(flag.Name))
		if flag.Value != nil {
			words = append(words, flag.Value)
		}
	}
	words = append(append(words, sym.Plain("--")), o.Operands...)
	if isQuoted {
		words = sym.Value{words}.Each(track.Quoted)[0]
	}
	return flow.Success(e.Print(c.State, words.Join(" ")))
}
