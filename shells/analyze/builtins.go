package analyze

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

func constant(_ *evaluator, c call) outcome {
	return verdict(c.s, c.name != "false", c.name == "false")
}

func optionNamed(name string) shellOptions {
	switch strings.ReplaceAll(strings.ToLower(name), "_", "") {
	case "-e", "errexit":
		return exitOnError
	case "-u", "nounset":
		return exitOnUnset
	case "-f", "noglob":
		return noGlob
	case "dotglob", "globdots":
		return dotGlob
	}
	return 0
}

func optionsIn(o options) (named shellOptions) {
	for _, f := range o.flags {
		if f.name == strings.ToLower(f.name) || f.name == "-O" {
			named |= optionNamed(f.name) | optionNamed(f.value.lead())
		}
	}
	return named
}

func withOptions(s *state, o options) *state {
	return s.with(func(s *state) { s.options |= optionsIn(o) })
}

func setOptions(_ *evaluator, c call) outcome {
	s := c.s.with(func(*state) {})
	change := func(named shellOptions, on bool) {
		if s.options &^= named; on {
			s.options |= named
		}
	}
	if c.name != "set" {
		o := getopt(c.args, "")
		for _, name := range o.operands {
			change(optionNamed(name.lead()), !o.has("-u"))
		}
		return success(s)
	}
	for args := c.args; len(args) > 0; args = args[1:] {
		word := args[0].lead()
		if word == "--" || strings.IndexAny(word, "+-") != 0 {
			s.args = value{args[boolToInt(word == "--"):]}
			break
		}
		change(optionsIn(getopt(list{plain("-" + word[1:])}, "")), word[0] == '-')
		if strings.HasSuffix(word, "o") && len(args) > 1 {
			args = args[1:]
			change(optionNamed(args[0].lead()), word[0] == '-')
		}
	}
	return success(s)
}

func shift(_ *evaluator, c call) outcome {
	n, err := strconv.Atoi(c.args.first().lead())
	counted := err == nil || len(c.args) == 0
	if err != nil {
		n = 1
	}
	var args value
	var failed *state
	for _, l := range c.s.args {
		if n > len(l) || l.first().isMany() || l.first().mayBeEmpty() {
			failed = c.s
		}
		if !counted { // as after getopts
			for i := range l {
				args = args.or(value{l[i:]})
			}
			args = args.or(value{{unknown("the arguments")}})
			continue
		}
		args = args.or(value{l[min(max(n, 0), len(l)):]})
	}
	return outcome{c.s.with(func(s *state) { s.args = args }), failed}
}

func unsetNames(e *evaluator, c call) outcome {
	o, s := getopt(c.args, ""), c.s
	for _, name := range o.operands.arguments() {
		if o.has("-f") {
			s = s.with(func(s *state) { s.functions = s.functions.with(name, nil) })
		} else {
			s = s.bind(name, variable{value: one(nil), removed: true, exported: true})
		}
	}
	return success(s)
}

// read sets variables from the first line of its input.
func read(e *evaluator, c call) outcome {
	s := c.s
	if c.name == "getopts" {
		s = e.set(s, "OPTARG", one(someName("$OPTARG")))
		return either(e.set(s, c.args[min(1, len(c.args)):].first().lead(), one(someName("an option"))))
	}
	lines := e.inputItems("\n\x00")
	if c.name != "read" {
		names := getopt(c.args, "-d -n -O -s -u -C -c").operands
		return success(e.set(s, cmp.Or(names.first().lead(), "MAPFILE"), value{lines}))
	}
	o := getopt(c.args, "-a -d -i -n -N -p -t -u")
	line := lines.first()
	if o.has("-u") {
		line = unknown("its input")
	}
	separators := " \t"
	if ifs, _ := s.vars.get("IFS"); len(ifs.value) == 1 && !ifs.removed {
		separators = ifs.value[0].first().lead()
	}
	fields := list{line}
	if separators != "" {
		fields = slices.DeleteFunc(line.split(separators), func(t text) bool { return len(t) == 0 })
	}
	if array, given := o.value("-a"); given {
		return either(e.set(s, array.lead(), value{fields}))
	}
	names := o.operands.arguments()
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	for i, name := range names {
		field := fields[min(i, len(fields)):].first()
		switch {
		case len(names) == 1:
			field = line
		case line.has(hole):
			field = unknown("$" + name)
		case i == len(names)-1 && i < len(fields):
			field = fields[i:].join(separators[:min(1, len(separators))])
		}
		s = e.set(s, name, one(field))
	}
	return either(s)
}
