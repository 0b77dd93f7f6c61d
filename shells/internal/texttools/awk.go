package texttools

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/awkscript"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/sym"
)

// Awk runs a program over its input, one line of which may stand for all the results of a search.
func Awk(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Leading(c.Args, "-F -v -f -i")
	script := o.Operands.First()
	files := o.Operands[min(1, len(o.Operands)):]
	if name, given := o.Value("-f"); given {
		script, _, _ = e.ReadFile(c.State, name)
		files = o.Operands
	}
	if !e.Captured && !awkscript.MayAct(script.String()) {
		return flow.Either(c.State)
	}
	run := awkRun{Evaluator: e, s: c.State, variables: map[string]sym.Value{"OFS": sym.One(sym.Plain(" "))}}
	if separator, given := o.Value("-F"); given {
		run.variables["FS"] = sym.One(separator.Unescaped())
	}
	for _, pair := range o.Values("-v") {
		if name, _, found := strings.Cut(pair.Lead(), "="); found {
			run.variables[name] = sym.One(pair.After(len(name) + 1).Unescaped())
		}
	}
	records := e.InputLines(c.State, files)
	program, problem := awkscript.Parse(e.Encode(script))
	if problem != "" {
		if awkscript.MayAct(script.String()) {
			e.Unreadable(script.String(), "in the awk program, "+problem)
		}
		return flow.Either(e.Print(c.State, e.UnfollowedOutput(c.State, records)...))
	}
	run.program(program, records)
	return flow.Either(run.s)
}

// awkRun is one run of an awk program. It holds a single record at a time, and lets a test of it narrow the search in
// it.
type awkRun struct {
	*eval.Evaluator
	s         *flow.State
	variables map[string]sym.Value
	functions map[string]awkscript.Function
	record    sym.Text
	unsure    int // how many branches are open, in which an assignment adds a value rather than replaces it
	outputs   []awkOutput
	printed   sym.List
}

// awkOutput is what has been printed to one file or command.
type awkOutput struct {
	redirect string
	target   sym.Text
	lines    sym.List
}

// program runs the commands that are printed to last, when their whole input is known.
func (r *awkRun) program(program awkscript.Program, records sym.List) {
	r.functions = program.Functions
	r.block(program.Begin, sym.List{nil})
	for _, record := range records {
		if record.IsMany() {
			// The second round sees what the first has kept, as a program that compares neighbours does.
			record = record.WithFlag(sym.Matched)
			r.block(program.Main, sym.List{record})
		}
		r.block(program.Main, sym.List{record})
	}
	r.block(program.End, records[max(len(records)-1, 0):])

	input := r.Stdin
	for _, output := range r.outputs {
		r.Stdin = (sym.Value{output.lines})
		if output.redirect == "|" {
			r.runCommand(output.target)
		} else if r.s != nil {
			r.s = r.Write(r.s, output.target, output.lines.Join("\n"), output.redirect == ">>")
		}
	}
	r.Stdin = input
	r.s = r.Print(r.s, r.printed...)
}

func (r *awkRun) runCommand(command sym.Text) {
	r.s = r.Join(r.s, r.Settle(r.RunShellText(shells.Bash, command, nil, r.s)))
}

// block runs statements on records, and returns those that no "next" has ended.
func (r *awkRun) block(statements []*awkscript.Node, records sym.List) sym.List {
	for _, statement := range statements {
		var left sym.List
		for _, r.record = range records {
			left = append(left, r.statement(statement)...)
		}
		records = left
	}
	return records
}

func (r *awkRun) statement(n *awkscript.Node) (goesOn sym.List) {
	if !r.Spend(1) {
		return nil
	}
	switch record := r.record; n.Op {
	case awkscript.Block:
		return r.block(n.Args, sym.List{record})
	case awkscript.Next:
		return nil
	case awkscript.If:
		passed, failed := r.condition(n.Args[0], sym.List{record})
		r.unsure++
		afterThen := r.block(n.Args[1:2], passed)
		afterElse := r.block(n.Args[2:], failed)
		r.unsure--
		if afterThen.Equal(passed) && afterElse.Equal(failed) {
			return sym.List{record}
		}
		return sym.Value{afterThen, afterElse}.Members()
	case awkscript.Loop:
		r.unsure++
		r.block(n.Args, sym.List{record})
		r.unsure--
		return sym.List{record}
	case awkscript.Print:
		r.printed = withNew(r.printed, r.linesOfPrint(n))
	case awkscript.Output:
		r.output(n)
	default:
		r.value(n)
	}
	return sym.List{r.record}
}

// withNew appends lines, but not one that the round before has just printed.
func withNew(lines, more sym.List) sym.List {
	for _, line := range more {
		if len(lines) == 0 || !slices.Equal(lines[len(lines)-1], line) {
			lines = append(lines, line)
		}
	}
	return lines
}

func (r *awkRun) linesOfPrint(n *awkscript.Node) sym.List {
	switch {
	case len(n.Args) == 0:
		return sym.List{r.record}
	case n.Text == "printf":
		return r.formatted(n.Args).Each(func(line sym.Text) sym.Text { return line.TrimRight("\n\x00") }).Members()
	}
	separator := r.variables["OFS"].Members().First().Lead()
	return sym.Combine(r.values(n.Args), func(parts sym.List) sym.Value { return sym.One(parts.Join(separator)) }).Members()
}

func (r *awkRun) output(n *awkscript.Node) {
	lines := r.linesOfPrint(n.Args[0])
	for _, target := range r.value(n.Args[1]).Members() {
		i := slices.IndexFunc(r.outputs, func(o awkOutput) bool { return slices.Equal(o.target, target) })
		r.Spend(len(r.outputs) / 16)
		if i < 0 {
			i = len(r.outputs)
			r.outputs = append(r.outputs, awkOutput{redirect: n.Text, target: target})
		}
		r.outputs[i].lines = withNew(r.outputs[i].lines, lines)
	}
}

// condition parts records into those that may pass a test and those that may fail it.
func (r *awkRun) condition(n *awkscript.Node, records sym.List) (passed, failed sym.List) {
	switch n.Op {
	case awkscript.Not:
		failed, passed = r.condition(n.Args[0], records)
		return passed, failed
	case awkscript.And:
		passed, failed = r.condition(n.Args[0], records)
		passed, failedLater := r.condition(n.Args[1], passed)
		return passed, sym.Value{failed, failedLater}.Members()
	case awkscript.Or:
		passed, failed = r.condition(n.Args[0], records)
		passedLater, failed := r.condition(n.Args[1], failed)
		return sym.Value{passed, passedLater}.Members(), failed
	}
	for _, r.record = range records {
		subject, test := r.testOf(n)
		passed = append(passed, r.recordsKeptBy(subject, test)...)
		failed = append(failed, r.recordsKeptBy(subject, test.not())...)
	}
	return passed, failed
}

// testOf returns a test without a filter for anything but a match or a comparison with known text.
func (r *awkRun) testOf(n *awkscript.Node) (subject sym.Text, test lineTest) {
	if n.Op == awkscript.Regexp {
		return r.record, exactTest(n.Text, false)
	}
	if n.Op != awkscript.Matches && n.Op != awkscript.Equals {
		r.value(n)
		return nil, test
	}
	subjects := r.value(n.Args[0]).Members()
	others := r.value(n.Args[1]).Members()
	other, known := others.First().Known()
	switch {
	case len(subjects) != 1, len(others) != 1, !known:
		return nil, test
	case n.Args[1].Op == awkscript.Variable && other == "": // it may be set by a later record
		return nil, test
	case n.Op == awkscript.Matches:
		return subjects[0], exactTest(other, false)
	}
	return subjects[0], lineTest{filter: &shells.Filter{Op: shells.PathIs, Pattern: pattern.Quote(other)}, exact: true}
}

// recordsKeptBy narrows the record by a test of it, or of one of its fields.
func (r *awkRun) recordsKeptBy(subject sym.Text, test lineTest) (kept sym.List) {
	columns, path := r.record.CutColumns()
	switch {
	case test.filter == nil:
		return sym.List{r.record}
	case slices.Equal(subject, r.record):
		return keptBy(r.Evaluator, r.s, r.record, test)
	case slices.Equal(subject, path):
		for _, narrowed := range keptBy(r.Evaluator, r.s, path, test) {
			kept = append(kept, sym.Concat(columns, narrowed))
		}
		return kept
	case subject.IsMany() && !test.inverted:
		return r.SomeOf(r.s, r.record)
	case len(keptBy(r.Evaluator, r.s, subject, test)) == 0:
		return nil
	}
	return sym.List{r.record}
}
