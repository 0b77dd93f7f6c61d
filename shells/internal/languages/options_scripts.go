package languages

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// nodeOptionFunctions is the part of the library table for Node's readers of a command line that are one call.
func nodeOptionFunctions(name string) libraryAction {
	switch name {
	case "util.parseargs":
		return parseArgsOfNode
	case "minimist", "mri", "yargs-parser":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return underEachSpelling(parse(x, optionsWithDefaults(a), a.get(0, ""), true)).record()
		}
	}
	return nil
}

// optionsWithDefaults reads minimist's {default: {...}, boolean: [...]}.
func optionsWithDefaults(a Arguments) (options []*option) {
	switches := a.option("boolean").Texts()
	for _, name := range switches {
		o := newOption([]string{"--" + name.Lead()})
		o.takes, o.fallback = noWord, sym.Value{nil}
		options = append(options, o)
	}
	if defaults := sym.Unbox[*sym.Record](a.option("default").Members().First()); defaults != nil {
		for i, name := range defaults.Keys {
			o := newOption([]string{"--" + name})
			o.fallback = defaults.Values[i]
			options = append(options, o)
		}
	}
	return options
}

// underEachSpelling also gives --out-dir the names that JavaScript's libraries use, out-dir and outDir, and the operands
// the name _. A record ignores case.
func underEachSpelling(line *commandLine) *commandLine {
	if line == nil {
		return nil
	}
	read := line.values
	for i, name := range read.Keys {
		for _, separator := range [...]string{"-", ""} {
			line.values = line.values.With(strings.ReplaceAll(name, "_", separator), read.Values[i])
		}
	}
	line.values = line.values.With("_", sym.ArrayOf(line.operands))
	return line
}

func parseArgsOfNode(x *eval.Expansion, a Arguments) sym.Value {
	var options []*option
	if declared := sym.Unbox[*sym.Record](a.option("options").Members().First()); declared != nil {
		for i, name := range declared.Keys {
			about := Arguments{At: declared.Values[i : i+1]}
			o := newOption([]string{"--" + name, "-" + about.option("short").Members().First().Lead()})
			o.fallback = about.option("default").OrNone()
			if about.option("type").Members().First().Is("boolean") {
				o.takes = noWord
			}
			options = append(options, o)
		}
	}
	line := underEachSpelling(parse(x, options, a.option("args"), false))
	if line == nil {
		return nil
	}
	return sym.One(sym.Box(sym.Record{}.With("values", line.record()).With("positionals", sym.ArrayOf(line.operands))))
}

// optionFromUsage reads "-o, --out <dir>" of Commander, and "-o", "--out DIR" of Ruby.
func optionFromUsage(usage []string) *option {
	var flags []string
	takes := noWord
	for _, spelling := range usage {
		if !strings.HasPrefix(spelling, "-") { // its description
			continue
		}
		for _, word := range strings.FieldsFunc(spelling, func(r rune) bool { return strings.ContainsRune(" ,|=", r) }) {
			if strings.HasPrefix(word, "-") {
				flags = append(flags, strings.Replace(word, "[no-]", "", 1))
			} else {
				takes = oneWord
			}
		}
	}
	o := newOption(flags)
	o.takes = takes
	return o
}

// commanderMethod is a method of Commander's program, in code that uses it.
func commanderMethod(x *eval.Expansion, receiver sym.Value, method string, a Arguments) sym.Value {
	if !wordset.Has("option requiredOption opts", method) || !mentions(x.Evaluator, "commander") {
		return nil
	}
	if method == "opts" {
		return underEachSpelling(parse(x, declaredOptions(x.State), nil, false)).record()
	}
	o := optionFromUsage(knownWords(a.At[:min(1, len(a.At))]))
	o.fallback = sym.Value{nil}
	if last := len(a.At) - 1; last > 1 && a.callback() == nil {
		o.fallback = a.At[last]
	}
	declare(x, o)
	return receiver
}

// optionParserMethod is OptionParser's on in Ruby. Its block runs at once if the option is given, which is as good as
// at the parse that follows.
func optionParserMethod(x *eval.Expansion, receiver sym.Value, method string, a Arguments) sym.Value {
	if method != "on" || a.callback() == nil || !mentions(x.Evaluator, "optionparser") {
		return nil
	}
	words, areKnown := programWords(x.State)
	if !areKnown {
		return nil
	}
	o := optionFromUsage(knownWords(a.At))
	declare(x, o)
	for _, given := range readCommandLine(declaredOptions(x.State), words, false).given {
		if given.option == o && x.State != nil {
			call(x, a.callback(), Arguments{At: []sym.Value{given.value}})
		}
	}
	return receiver
}

// optionMethod returns nil for a method that is none of these libraries'.
func optionMethod(x *eval.Expansion, receiver sym.Value, method string, a Arguments) sym.Value {
	switch x.Dialect {
	case shells.Python:
		return argparseMethod(x, receiver, method, a)
	case shells.JavaScript:
		return commanderMethod(x, receiver, method, a)
	case shells.Ruby:
		return optionParserMethod(x, receiver, method, a)
	}
	return nil
}
