package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

// Hook is a program to time.
type Hook struct {
	Name  string
	Argv  []string
	Other bool // not rmguard-hook
}

// Plan says what to time.
type Plan struct {
	Hooks []Hook // ours first
	Cases []Case
	Runs  int
	// CorpusDir is the workspace of a corpus. The standard cases leave it empty, and get a scratch project.
	CorpusDir string
	Progress  func(done, total int)
}

// memoryRuns is how many more runs of each row measure its memory.
const memoryRuns = 5

// series is one hook on one case.
type series struct {
	hook    Hook
	c       Case
	verdict Verdict
	wrong   error
	times   []time.Duration
}

// Run starts every hook on every case once a round, so that a change in the machine's load falls on all alike.
func (plan Plan) Run(ctx context.Context) (Report, error) {
	stage, err := newStage()
	if err != nil {
		return Report{}, err
	}
	defer stage.close()
	var all []*series
	for _, c := range plan.Cases {
		for _, hook := range plan.Hooks {
			// A payload has no way to tell another hook that a command is cmd's.
			if !hook.Other || c.Shell != "cmd" {
				all = append(all, &series{hook: hook, c: c, verdict: c.Want})
			}
		}
	}
	warmUp := min(len(all), 20)
	total := warmUp + plan.Runs*len(all)
	for step := range total {
		// Each round starts one further on, so that no series always runs first.
		s := all[(step+max(step-warmUp, 0)/len(all))%len(all)]
		if err := cmp.Or(ctx.Err(), plan.sample(stage, s, step >= warmUp)); err != nil {
			return Report{}, err
		}
		if plan.Progress != nil {
			plan.Progress(step+1, total)
		}
	}
	return plan.report(stage, all)
}

// sample runs a series once more. One wrong answer discredits all its timings.
func (plan Plan) sample(stage *stage, s *series, timed bool) error {
	if s.wrong != nil {
		return nil //nolint:nilerr // the report lists it
	}
	process, err := stage.process(s.hook, s.c, plan.CorpusDir)
	if err != nil {
		return err
	}
	outcome, err := process.Run()
	if err != nil {
		return err
	}
	read := outcome.Verdict
	if s.hook.Other {
		read = outcome.otherVerdict
	}
	verdict, err := read()
	s.verdict = cmp.Or(s.verdict, verdict)
	switch {
	case err != nil:
		s.wrong = err
	case verdict != s.verdict:
		s.wrong = fmt.Errorf("a %s instead of a %s", verdict.noun(), s.verdict.noun())
	case timed:
		s.times = append(s.times, outcome.Elapsed)
	}
	return nil
}

// peakKiB measures the slowest series of a row, as those do the most work.
func (plan Plan) peakKiB(stage *stage, row []*series) (peak int64, err error) {
	slices.SortFunc(row, func(a, b *series) int { return cmp.Compare(slices.Min(b.times), slices.Min(a.times)) })
	for i := range memoryRuns {
		s := row[i%len(row)]
		process, err := stage.process(s.hook, s.c, plan.CorpusDir)
		if err != nil {
			return 0, err
		}
		kib, err := process.PeakKiB()
		if err != nil {
			return 0, fmt.Errorf("measuring memory: %w", err)
		}
		peak = max(peak, kib)
	}
	return peak, nil
}
