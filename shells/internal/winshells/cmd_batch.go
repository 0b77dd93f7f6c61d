package winshells

import (
	"strings"

	"rmguard/shells/internal/cmdexe"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
)

// RunBatch runs the evaluator's source as cmd does, a statement at a time.
func RunBatch(e *eval.Evaluator, s *flow.State) flow.Outcome {
	isFile := e.Batch != nil && e.Batch.IsFile && e.Batch.Statements == nil
	isFile = isFile || e.Script != "" && e.Line == 0
	return runStatements(e, eval.Batch{Origin: e.Origin, Statements: cmdexe.Statements(e.Source), IsFile: isFile}, 0, s)
}

// runStatements runs from a statement to the end. A goto that leads back is followed twice, which shows what a loop does.
func runStatements(e *eval.Evaluator, b eval.Batch, start int, s *flow.State) (o flow.Outcome) {
	outer := e.SaveContext()
	b.Waiting = map[int]*flow.State{start: s}
	e.Batch = &b
	for pass := 0; pass < 3 && len(b.Waiting) > 0; pass++ {
		var last flow.Outcome
		for i, statement := range b.Statements {
			if arrived := b.Waiting[i]; arrived != nil {
				last = e.Merge(last, flow.Success(arrived))
				delete(b.Waiting, i)
			}
			if before := e.Settle(last); before != nil && statement.Label == "" {
				e.Origin, e.Span = b.Origin, statement.Span
				last = runStatement(e, before)
			}
		}
		o = e.Merge(o, last)
	}
	e.RestoreContext(outer)
	if len(b.Statements) == 0 {
		return flow.Success(s)
	}
	return o
}

// runStatement expands the variables in the current statement, and only then parses it.
func runStatement(e *eval.Evaluator, s *flow.State) (o flow.Outcome) {
	e.Line = e.LineInScript()
	for _, expanded := range e.ExpandPercents(s, e.SourceOf(e.Span)) {
		e.Source = e.Encode(expanded.First())
		if e.Spend(len(e.Source) / 64) {
			o = e.Merge(o, e.Run(cmdexe.Parse(e.Source), s))
		}
	}
	return o
}

// goTo ends this way through the file, and leaves its state waiting at the label. An unknown label may be any of them.
func goTo(e *eval.Evaluator, c cmdCall) flow.Outcome {
	label := c.words(e).First()
	for i, statement := range e.Batch.Statements {
		mayBeMeant := label.Has(sym.Hole) && statement.Label != ""
		if i == e.Batch.Find(label.Argument()) || mayBeMeant {
			e.Batch.Waiting[i] = e.Join(e.Batch.Waiting[i], c.s)
		}
	}
	if e.Batch.Find(label.Argument()) < 0 {
		return e.LeaveFrame(flow.Either(c.s))
	}
	return flow.Outcome{}
}

// callBatch is "call", which runs a label, a batch file or any other command, after expanding its line once more.
func callBatch(e *eval.Evaluator, c cmdCall) (o flow.Outcome) {
	words := cmdWords(e, c.rest, true)
	if label, isLabel := strings.CutPrefix(words.First().Lead(), ":"); isLabel {
		start := e.Batch.Find(label)
		if start < 0 {
			return flow.Either(c.s)
		}
		return e.InFrame(c.s, sym.Value{words[1:]}, func(s *flow.State) flow.Outcome { return runStatements(e, *e.Batch, start, s) })
	}
	for _, line := range e.ExpandPercents(c.s, c.rest) {
		o = e.Merge(o, runCmdLine(e, e.Encode(line.First()), c.s))
	}
	return o
}

// runBatchFile runs one in this process, so what it sets stays.
func runBatchFile(e *eval.Evaluator, path sym.Text, args sym.List, s *flow.State) (o flow.Outcome, read bool) {
	o = e.InFrame(s, sym.Value{args}, func(s *flow.State) (o flow.Outcome) {
		e.Argv0 = e.FullPath(s, path)[0].First()
		e.Batch = &eval.Batch{IsFile: true}
		o, read = e.RunFile(e.Dialect, path, s)
		return o
	})
	return o, read
}
