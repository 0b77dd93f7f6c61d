package texttools

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/regex"
	"rmguard/shells/internal/sedscript"
	"rmguard/shells/internal/sym"
)

// printSed prints what sed makes of its input. It follows the scripts that are used on lists of paths: picking lines,
// dropping columns, and putting quotes or a command around each line.
func printSed(e *eval.Evaluator, c eval.Call) flow.Outcome {
	mayAct := slices.ContainsFunc(c.Args, func(arg sym.Text) bool { return sedscript.MayAct(arg.Argument()) })
	if !e.Captured && !mayAct {
		return flow.Either(c.State)
	}
	o := getopt.Read(c.Args, "-e -f -l --expression --file")
	scripts := o.Values("-e --expression")
	if scripts == nil && len(o.Operands) > 0 && !o.Has("-f --file") {
		scripts = o.Operands[:1]
		o.Operands = o.Operands[1:]
	}
	lines := e.InputLines(c.State, o.Operands)
	commands, understood := sedscript.Parse(e.Encode(scripts.Join("\n")))
	if !understood || o.Has("-f --file") {
		return flow.Either(e.Print(c.State, e.UnfollowedOutput(c.State, lines)...))
	}
	run := sedRun{Evaluator: e, s: c.State, basic: !o.Has("-E -r --regexp-extended")}
	for _, command := range commands {
		lines = run.apply(command, lines)
		if mayAct {
			run.act(command, lines)
		}
	}
	if !o.Has("-n --quiet --silent") {
		run.printed = append(run.printed, lines...)
	}
	return flow.Either(e.Print(c.State, run.printed...))
}

type sedRun struct {
	*eval.Evaluator
	s       *flow.State
	basic   bool
	printed sym.List
	changed bool // the last substitution may have found a match
}

// apply returns the lines as the next command gets them.
func (r *sedRun) apply(command sedscript.Command, lines sym.List) (next sym.List) {
	addressed := r.addressOf(command)
	var expression *regex.Expression
	if command.Verb == 's' {
		expression = compile(command.Expression, r.basic)
	}
	var unfollowed sym.List
	for _, line := range lines {
		if !r.Spend(1) {
			return nil
		}
		chosen, others := addressed(line)
		next = append(next, others...)
		switch command.Verb {
		case 'p':
			r.printed = append(r.printed, chosen...)
			next = append(next, chosen...)
		case 'q', 'w':
			next = append(next, chosen...)
		case 's':
			for _, each := range chosen {
				changed, followed := r.substitute(command, expression, each)
				if !followed {
					unfollowed = append(unfollowed, each)
					continue
				}
				next = append(next, changed)
				if command.Prints && r.changed {
					r.printed = append(r.printed, changed)
				}
			}
		}
	}
	if unfollowed != nil {
		reworked := r.UnfollowedOutput(r.s, unfollowed)
		next = append(next, reworked...)
		if command.Prints {
			r.printed = append(r.printed, reworked...)
		}
	}
	return next
}

// act emits what a command does beside editing, given the lines that it has left.
func (r *sedRun) act(command sedscript.Command, lines sym.List) {
	if command.Output != "" {
		r.Write(r.s, r.Decode(command.Output), sym.Unknown("its output"), false)
	}
	if command.Runs {
		r.RunShellText(shells.Bash, lines.Join("\n"), nil, r.s)
	}
}

// addressOf returns what parts a line into what a command applies to, and what it leaves alone.
func (r *sedRun) addressOf(command sedscript.Command) func(line sym.Text) (chosen, others sym.List) {
	switch {
	case command.ByPosition:
		return func(line sym.Text) (chosen, others sym.List) { return sym.List{line}, sym.List{line} }
	case command.Address == "":
		return func(line sym.Text) (chosen, others sym.List) { return sym.List{line}, nil }
	}
	test := exactTest(command.Address, r.basic)
	test.inverted = command.Negated
	if !r.Decode(command.Address).Is(command.Address) {
		test.filter = nil
	}
	return func(line sym.Text) (chosen, others sym.List) {
		return keptBy(r.Evaluator, r.s, line, test), keptBy(r.Evaluator, r.s, line, test.not())
	}
}

func (r *sedRun) substitute(command sedscript.Command, compiled *regex.Expression, line sym.Text) (changed sym.Text, followed bool) {
	matches, isExact := matchesIn(r.Evaluator, compiled, line)
	if isExact && r.Decode(command.With).Is(command.With) {
		r.changed = len(matches) > 0
		return substituted(line, matches, command.With, command.Everywhere), true
	}
	r.changed = true
	if line.IsMany() {
		line = line.WithFlag(sym.Matched) // so that quotes around it do not turn its wildcards off
	}
	with := func(match sym.Text) sym.Text {
		return r.Decode(sedscript.Replacement(command.With, r.Encode(match)))
	}
	expression := command.Expression
	columns, path := line.CutColumns()
	_, isKnown := line.Known()
	matchesFolder := expression == ".*/" || expression == "^.*/"
	switch {
	case sedscript.MatchesWholeLine(expression):
		return with(line), true
	case expression == "^":
		return sym.Concat(with(nil), line), true
	case expression == "$":
		return sym.Concat(line, with(nil)), true
	case columns != nil && command.With == "" && sedscript.MatchesFront(expression):
		return path, true
	case columns != nil && command.With == `\1` && sedscript.CapturesEnd(expression):
		return path, true
	case command.With == "" && matchesFolder:
		return r.LastName(line), true
	}
	old, atStart, atEnd, isLiteral := sedscript.Literal(expression)
	switch {
	case !isLiteral || !r.Decode(old).Is(old):
		return nil, false
	case !isKnown:
		dropsDot := atStart && old == "./" && command.With == ""
		// Dropping ./ and escaping blanks or quotes leave each path what it was.
		return line, dropsDot || strings.Trim(old, " \t'\"") == ""
	}
	whole := line.Lead()
	before, after, found := strings.Cut(whole, old)
	if atEnd {
		before, found = strings.CutSuffix(whole, old)
		after = ""
	}
	missesStart := atStart && before != ""
	switch {
	case !found || missesStart:
		return line, true
	case command.Everywhere && !atStart && !atEnd:
		return line.Replace(old, with(sym.Plain(old))), true
	}
	return sym.Concat(sym.Derived(before, line), with(sym.Plain(old)), sym.Derived(after, line)), true
}

// Sed rewrites its files with -i, and otherwise prints.
func Sed(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-e -f -l -i= -I= --expression --file --in-place~")
	if !o.Has("-i -I --in-place") {
		return printSed(e, c)
	}
	files := o.Operands
	if len(files) > 0 && len(files[0]) == 0 { // the empty suffix of BSD's -i ''
		files = files[1:]
	}
	if !o.Has("-e -f --expression --file") {
		files = files[min(1, len(files)):]
	}
	suffix, _ := o.Value("-i -I --in-place")
	filetools.EditInPlace(e, c.State, files, suffix, o.Has("--follow-symlinks"))
	return flow.Either(c.State)
}
