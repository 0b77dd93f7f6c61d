package main

import (
	"errors"
	"slices"

	"rmguard/cmd/internal/browse"
	"rmguard/hook/rewind"
	"rmguard/hook/rule"
	"rmguard/hook/search"
)

// Plan lets go of the store while the person reads, so run plans again. Their yes covers only the guarded paths that they saw.
func (p *browsedPast) Plan(files []*browse.File) (steps string, run func() string, err error) {
	var shown []string
	acts := false
	steps, err = p.ask(func(ar *archive) error {
		ar.asker.Overrides = func(reasons []string) bool {
			shown = append(shown, reasons...)
			printSome(ar.out, "Only you, and no agent, may restore these:", reasons)
			return true
		}
		return p.restore(ar, files, func(plan *rewind.Plan) error {
			if len(plan.Steps) == 0 {
				ar.out.Printf("Nothing to restore: it is already as it was, %s.\n", ar.sourceOf(plan))
				return nil
			}
			acts = acts || plan.Acts()
			return goingBackFlags{DryRun: true}.restore(ar, plan)
		})
	})
	if err != nil || !acts {
		return steps, nil, err
	}
	return steps, func() string { return p.run(files, shown) }, nil
}

func (p *browsedPast) run(files []*browse.File, agreed []string) (outcome string) {
	outcome, err := p.ask(func(ar *archive) error {
		ar.asker.Overrides = func(reasons []string) bool {
			return !slices.ContainsFunc(reasons, func(reason string) bool { return !slices.Contains(agreed, reason) })
		}
		return p.restore(ar, files, func(plan *rewind.Plan) error { return goingBackFlags{Yes: true}.restore(ar, plan) })
	})
	if err != nil {
		outcome += "rmguard: " + rule.Printable(err.Error()) + "\n"
	}
	return outcome
}

// restore plans `rmguard restore PATH... --at` once for each moment that the files are from.
func (p *browsedPast) restore(ar *archive, files []*browse.File, carryOut func(*rewind.Plan) error) error {
	view, _ := ar.entriesOf(p.isEverywhere)
	var wishes []rewind.Wish
	for _, file := range files {
		version := search.Version{Path: file.Path, Node: file.Before, Until: view.Entry(file.EntryID)}
		at := version.At(view)
		place := slices.IndexFunc(wishes, func(wish rewind.Wish) bool { return wish.At.Text == at })
		if place < 0 {
			place, wishes = len(wishes), append(wishes, rewind.Wish{Asker: ar.asker, At: atOf(at)})
		}
		ofFile := *view // which spares each file a reading of the whole timeline
		ofFile.Path = file.Path
		wishes[place].Views = append(wishes[place].Views, &ofFile)
	}
	for _, wish := range wishes {
		var paths []string
		for _, view := range wish.Views {
			paths = append(paths, view.Path)
		}
		wish.Command = "rmguard browse: " + ar.some(paths)
		plan, err := rewind.Restore(ar.Recorder, wish)
		if err == nil {
			err = carryOut(plan)
		}
		if isTold := errors.As(err, new(exitStatus)); err != nil && !isTold {
			return err
		}
	}
	return nil
}
