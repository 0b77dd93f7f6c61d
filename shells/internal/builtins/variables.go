package builtins

import (
	"cmp"
	"strconv"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
)

// Alias keeps a definition for later commands. Whether the shell expands aliases is not followed, so both are judged.
func Alias(_ *eval.Evaluator, c eval.Call) flow.Outcome {
	for _, definition := range c.Args {
		if name, _, found := strings.Cut(definition.Lead(), "="); found {
			c.State = c.State.Remember(flow.AliasOf(name), sym.One(definition.After(len(name)+1)))
		}
	}
	return flow.Success(c.State)
}

// Constant is true, false and the colon.
func Constant(_ *eval.Evaluator, c eval.Call) flow.Outcome {
	return flow.TestOutcome(c.State, c.Name != "false", c.Name == "false")
}

func optionNamed(name string) flow.ShellOptions {
	switch strings.ReplaceAll(strings.ToLower(name), "_", "") {
	case "-e", "errexit":
		return flow.ExitOnError
	case "-u", "nounset":
		return flow.ExitOnUnset
	case "-f", "noglob":
		return flow.NoGlob
	case "dotglob", "globdots":
		return flow.DotGlob
	case "extendedglob":
		return flow.ExtendedGlob
	}
	return 0
}

func optionsIn(o getopt.Options) (named flow.ShellOptions) {
	for _, f := range o.Flags {
		if f.Name == strings.ToLower(f.Name) || f.Name == "-O" {
			named |= optionNamed(f.Name) | optionNamed(f.Value.Lead())
		}
	}
	return named
}

func withOptions(s *flow.State, o getopt.Options) *flow.State {
	return s.With(func(s *flow.State) { s.Options |= optionsIn(o) })
}

// SetOptions follows only the options that change what a later command reaches.
func SetOptions(_ *eval.Evaluator, c eval.Call) flow.Outcome {
	s := c.State.With(func(*flow.State) {})
	change := func(named flow.ShellOptions, on bool) {
		s.Options &^= named
		if on {
			s.Options |= named
		}
	}
	if c.Name != "set" {
		o := getopt.Read(c.Args, "")
		for _, name := range o.Operands {
			change(optionNamed(name.Lead()), !o.Has("-u"))
		}
		return flow.Success(s)
	}
	for args := c.Args; len(args) > 0; args = args[1:] {
		word := args[0].Lead()
		if word == "--" || strings.IndexAny(word, "+-") != 0 {
			s.Args = sym.Value{args[flow.BoolToInt(word == "--"):]}
			break
		}
		change(optionsIn(getopt.Read(sym.List{sym.Plain("-" + word[1:])}, "")), word[0] == '-')
		if strings.HasSuffix(word, "o") && len(args) > 1 {
			args = args[1:]
			change(optionNamed(args[0].Lead()), word[0] == '-')
		}
	}
	return flow.Success(s)
}

// Shift by an unknown count may leave any tail of the arguments.
func Shift(_ *eval.Evaluator, c eval.Call) flow.Outcome {
	n, err := strconv.Atoi(c.Args.First().Lead())
	// A count that is worked out after getopts is all but always OPTIND - 1.
	if read := c.State.Recall(flow.OptionsRead); err != nil && len(c.Args) > 0 && len(read) == 1 {
		n, err = strconv.Atoi(read[0].First().Lead())
	}
	counted := err == nil || len(c.Args) == 0
	if err != nil {
		n = 1
	}
	var args sym.Value
	var failed *flow.State
	for _, l := range c.State.Args {
		if n > len(l) || l.First().IsMany() || l.First().MayBeEmpty() {
			failed = c.State
		}
		if !counted { // as after getopts
			for i := range l {
				args = args.Or(sym.Value{l[i:]})
			}
			args = args.Or(sym.Value{{sym.Unknown("the arguments")}})
			continue
		}
		args = args.Or(sym.Value{l[min(max(n, 0), len(l)):]})
	}
	return flow.Outcome{OK: c.State.With(func(s *flow.State) { s.Args = args }), Failed: failed}
}

// UnsetNames is unset. A variable that it removes is known to be empty, unlike one that was never set.
func UnsetNames(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "")
	s := c.State
	for _, name := range o.Operands.Arguments() {
		if o.Has("-f") {
			s = s.With(func(s *flow.State) { s.Functions = s.Functions.With(name, nil) })
		} else {
			s = s.Bind(name, flow.Variable{Value: sym.One(nil), Removed: true, Exported: true})
		}
	}
	return flow.Success(s)
}

// Read sets variables from the first line of its input.
func Read(e *eval.Evaluator, c eval.Call) flow.Outcome {
	s := c.State
	lines := e.InputItems(s, "\n\x00")
	if c.Name != "read" {
		names := getopt.Read(c.Args, "-d -n -O -s -u -C -c").Operands
		return flow.Success(e.Set(s, cmp.Or(names.First().Lead(), "MAPFILE"), sym.Value{lines}))
	}
	o := getopt.Read(c.Args, "-a -d -i -n -N -p -t -u")
	line := lines.First()
	if o.Has("-u") {
		line = sym.Unknown("its input")
	}
	separators := " \t"
	if ifs, _ := s.Vars.Get("IFS"); len(ifs.Value) == 1 && !ifs.Removed {
		separators = ifs.Value[0].First().Lead()
	}
	fields := sym.List{line}
	if separators != "" {
		fields = line.Words(separators)
	}
	if array, given := o.Value("-a"); given {
		return flow.Either(e.Set(s, array.Lead(), sym.Value{fields}))
	}
	names := o.Operands.Arguments()
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	for i, name := range names {
		field := fields[min(i, len(fields)):].First()
		switch {
		case len(names) == 1:
			field = line
		case fields[:min(i+1, len(fields))].Join("").Has(sym.Hole):
			field = sym.Unknown("$" + name)
		case i == len(names)-1 && i < len(fields):
			field = fields[i:].Join(separators[:min(1, len(separators))])
		}
		s = e.Set(s, name, sym.One(field))
	}
	return flow.Either(s)
}

// DoNothing is a builtin whose work does not matter to a verdict, and that may fail.
func DoNothing(_ *eval.Evaluator, c eval.Call) flow.Outcome { return flow.Either(c.State) }
