package languages

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/inline"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/wordset"
)

// subparser is the parser of one subcommand.
type subparser struct{ name string }

func (*subparser) IsObject() {}

// argparseMethod is a method of argparse or optparse. Their names are unusual enough to count on any object.
func argparseMethod(x *eval.Expansion, receiver sym.Value, method string, a Arguments) sym.Value {
	subcommand := ""
	if parser := sym.Unbox[*subparser](receiver.Members().First()); parser != nil {
		subcommand = parser.name
	}
	switch method {
	case "add_argument", "add_option":
		o := pythonOption(a)
		o.subcommand = subcommand
		declare(x, o)
	case "add_subparsers":
		declare(x, &option{name: a.option("dest").Members().First().Lead(), takes: subcommandName})
	case "add_parser":
		name := a.get(0, "name").Members().First().Lead()
		declare(x, &option{takes: neverGiven, subcommand: name})
		return sym.One(sym.Box(&subparser{name}))
	case "add_argument_group", "add_mutually_exclusive_group":
	case "set_defaults":
		for i, name := range a.Named.Keys {
			declare(x, &option{name: name, takes: neverGiven, fallback: a.Named.Values[i], subcommand: subcommand})
		}
	case "parse_args", "parse_known_args", "parse_intermixed_args":
		return parseInPython(x, method, a)
	default:
		return nil
	}
	return receiver
}

func parseInPython(x *eval.Expansion, method string, a Arguments) sym.Value {
	options := declaredOptions(x.State)
	if options == nil { // they are declared where that is not followed
		return nil
	}
	line := parse(x, options, a.get(0, "args"), false)
	if line == nil {
		return nil
	}
	if method == "parse_known_args" || mentions(x.Evaluator, "optparse") {
		return sym.ArrayOf(sym.List{sym.Box(line.values), sym.Box(&sym.Array{Items: line.operands})})
	}
	return line.record()
}

// pythonOption reads a declaration of argparse, optparse or Click.
func pythonOption(a Arguments) *option {
	var spellings []string
	for _, word := range knownWords(a.At) {
		on, _, _ := strings.Cut(word, "/") // Click's --force/--no-force
		spellings = append(spellings, on)
	}
	o := newOption(spellings)
	word := func(name string) string { return a.option(name).Members().First().String() }
	o.name = cmp.Or(word("dest"), o.name)
	if o.flags != nil || word("nargs") == "?" {
		o.fallback = sym.Value{nil}
	}
	isSwitch := a.option("is_flag count").MayBeTrue() || strings.Contains(strings.Join(knownWords(a.At), ""), "/-")
	switch action := word("action"); {
	case action == "store_false":
		o.takes, o.constant = noWord, sym.One(sym.Boolean(false, true))
		o.fallback = sym.One(sym.Boolean(true, false))
	case action == "store_const":
		o.takes, o.constant = noWord, a.option("const").OrUnknown("a constant")
	case isSwitch, wordset.Has("store_true count version help argparse.BooleanOptionalAction", action):
		o.takes, o.fallback = noWord, sym.One(sym.Boolean(false, true))
	case wordset.Has("append extend", action), wordset.Has("+ * -1", word("nargs")), a.option("multiple").MayBeTrue():
		o.takes = manyWords
	}
	if fallback := a.Named.Get("default"); fallback != nil {
		o.fallback = fallback
	}
	return o
}

// pythonOptionFunctions is the part of the library table for getopt and Typer.
func pythonOptionFunctions(name string) libraryAction {
	switch name {
	case "getopt.getopt", "getopt.gnu_getopt":
		return getoptInPython
	case "typer.option", "typer.argument":
		return func(_ *eval.Expansion, a Arguments) sym.Value {
			o := newOption(knownWords(a.At[min(1, len(a.At)):]))
			o.fallback = a.get(0, "default")
			if name == "typer.option" && o.flags == nil {
				o.flags = []string{}
			}
			return sym.One(sym.Box(o))
		}
	case "typer.run":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			if f := a.callback(); f != nil {
				return runAsCommand(x, f, optionsOfParameters(x, f, ""))
			}
			return nil
		}
	}
	return nil
}

func getoptInPython(x *eval.Expansion, a Arguments) sym.Value {
	var options []*option
	add := func(flag string, takesValue bool) {
		o := newOption([]string{flag})
		if !takesValue {
			o.takes, o.constant = noWord, sym.One(nil)
		}
		options = append(options, o)
	}
	letters := a.get(1, "shortopts").Members().First().Lead()
	for i := range len(letters) {
		add("-"+letters[i:i+1], strings.HasPrefix(letters[i+1:], ":"))
	}
	for _, long := range a.get(2, "longopts").Texts() {
		name, takesValue := strings.CutSuffix(long.Lead(), "=")
		add("--"+name, takesValue)
	}
	line := parse(x, options, a.get(0, "args"), false)
	if line == nil {
		return nil
	}
	pairs := &sym.Array{}
	for _, given := range line.given {
		pair := sym.List{sym.Plain(given.flags[0]), given.value.Members().First()}
		pairs.Items = append(pairs.Items, sym.Box(&sym.Array{Items: pair}))
	}
	return sym.ArrayOf(sym.List{sym.Box(pairs), sym.Box(&sym.Array{Items: line.operands})})
}

// optionsOfParameters is Typer's way: a parameter without a default is an operand, and one with a default an option.
func optionsOfParameters(x *eval.Expansion, f *flow.Function, subcommand string) (options []*option) {
	for _, param := range f.Params {
		name := strings.TrimPrefix(param.Name, "$")
		o := newOption([]string{name})
		if param.Default != nil {
			o.fallback = x.Value(*param.Default)
			o.flags = []string{}
			if declared := sym.Unbox[*option](o.fallback.Members().First()); declared != nil {
				o.flags, o.fallback = declared.flags, declared.fallback
			}
		}
		if o.flags != nil && len(o.flags) == 0 {
			o.flags = []string{"--" + strings.ReplaceAll(name, "_", "-")}
		}
		if first := o.fallback.Members().First(); first.Is("False") || first.Is("True") {
			o.takes = noWord
		}
		o.subcommand = subcommand
		options = append(options, o)
	}
	return options
}

// runAsCommand calls a function with what the program's words give its options, if they pick its subcommand.
func runAsCommand(x *eval.Expansion, f *flow.Function, options []*option) sym.Value {
	if x.State == nil {
		return sym.Value{nil}
	}
	line := parse(x, options, nil, false)
	if line == nil || x.State == nil || slices.ContainsFunc(options, func(o *option) bool { return !line.counts(o) }) {
		return nil
	}
	return call(x, f, Arguments{Named: *line.values})
}

// runDecoratedCommands runs the function that Click or Typer would call. Which of them are the program's commands
// shows in their decorators.
func runDecoratedCommands(x *eval.Expansion, defined []inline.Definition) {
	commands := slices.DeleteFunc(slices.Clone(defined), func(d inline.Definition) bool { return decorator(d, "command") == nil })
	if len(commands) == 0 || !mentions(x.Evaluator, "click", "typer") {
		return
	}
	hasSubcommands := len(commands) > 1 || mentions(x.Evaluator, ".group(")
	for _, command := range commands {
		if x.State == nil {
			return
		}
		f := &flow.Function{Function: command.Function, Origin: x.Origin}
		subcommand := ""
		if hasSubcommands {
			named := arguments(x, decorator(command, "command").Args[1:]).get(0, "name")
			subcommand = cmp.Or(named.Members().First().Lead(), strings.ReplaceAll(command.Name, "_", "-"))
		}
		options := optionsOfDecorators(x, command, subcommand)
		if options == nil && x.State != nil {
			options = optionsOfParameters(x, f, subcommand)
		}
		runAsCommand(x, f, append(options, &option{takes: neverGiven, subcommand: subcommand}))
	}
}

func optionsOfDecorators(x *eval.Expansion, command inline.Definition, subcommand string) (options []*option) {
	for _, word := range command.Decorators {
		if name := decoratorName(word); name == "option" || name == "argument" {
			o := pythonOption(arguments(x, word.As(syntax.Invoke).Args[1:]))
			o.subcommand = subcommand
			options = append(options, o)
		}
	}
	return options
}

func decorator(d inline.Definition, name string) *syntax.Operation {
	for _, word := range d.Decorators {
		if decoratorName(word) == name {
			return word.As(syntax.Invoke)
		}
	}
	return nil
}

// decoratorName is the "option" of @click.option(...), and "" for a decorator of another form.
func decoratorName(word syntax.Word) string {
	if invoked := word.As(syntax.Invoke); invoked != nil && invoked.Args[0].As(syntax.Member) != nil {
		return invoked.Args[0].As(syntax.Member).Args[1].Fixed()
	}
	return ""
}
