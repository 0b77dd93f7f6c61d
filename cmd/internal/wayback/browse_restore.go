package wayback

import (
	"errors"
	"maps"
	"slices"

	"rmguard/cmd/internal/browse"
	"rmguard/cmd/internal/console"
	"rmguard/hook/disk"
	"rmguard/hook/history"
	"rmguard/hook/rewind"
	"rmguard/hook/rule"
	"rmguard/hook/search"
	"rmguard/hook/timeline"
)

// Plan lets go of the store while the person reads, so run plans again. Their yes covers only the guarded paths that they saw.
func (p *browsedPast) Plan(files []*browse.File) (steps string, run func() string, err error) {
	var shown []string
	acts := false
	steps, err = p.ask(func(ar *archive) error {
		ar.asker.Overrides = func(reasons []string) bool {
			shown = append(shown, reasons...)
			ar.Out.PrintSome("Only you, and no agent, may restore these:", reasons)
			return true
		}
		return p.restore(ar, files, func(plan *rewind.Plan) error {
			if len(plan.Steps) == 0 {
				ar.Out.Printf("Nothing to restore: it is already as it was, %s.\n", ar.sourceOf(plan))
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

// restore plans once for each moment that the files are from.
func (p *browsedPast) restore(ar *archive, files []*browse.File, carryOut func(*rewind.Plan) error) error {
	view, _ := ar.entriesOf(p.isEverywhere)
	for _, wish := range wishesFor(view, files) {
		plan, err := wish.plan(ar)
		if err == nil {
			err = carryOut(plan)
		}
		if isTold := errors.As(err, new(console.ExitStatus)); err != nil && !isTold {
			return err
		}
	}
	return nil
}

// browsedWish is `rmguard restore PATH... --at`, or `rmguard restore ID` if the paths are all that an entry has changed.
type browsedWish struct {
	view  *history.View
	at    string
	paths []string
	whole *history.Entry
}

func wishesFor(view *history.View, files []*browse.File) (wishes []*browsedWish) {
	byEntry := map[string]map[string]*timeline.Node{}
	for _, file := range files {
		if byEntry[file.EntryID] == nil {
			byEntry[file.EntryID] = map[string]*timeline.Node{}
		}
		byEntry[file.EntryID][file.Path] = file.Before
	}
	for _, id := range slices.Sorted(maps.Keys(byEntry)) {
		e, wanted := view.Entry(id), byEntry[id]
		paths := slices.Sorted(maps.Keys(wanted))
		if e != nil && isAllOf(e, wanted) {
			wishes = append(wishes, &browsedWish{paths: paths, whole: e})
			continue
		}
		for _, file := range paths {
			version := search.Version{Path: file, Node: wanted[file], Until: e}
			at := version.At(view)
			place := slices.IndexFunc(wishes, func(wish *browsedWish) bool { return wish.at == at })
			if place < 0 {
				place, wishes = len(wishes), append(wishes, &browsedWish{view: view, at: at})
			}
			wishes[place].paths = append(wishes[place].paths, file)
		}
	}
	return wishes
}

func isAllOf(e *history.Entry, wanted map[string]*timeline.Node) bool {
	lost := slices.DeleteFunc(e.Done(), func(c history.Change) bool { return c.Before.Kind == disk.Absent })
	isOtherVersion := func(c history.Change) bool { return wanted[c.Path] != nil && !wanted[c.Path].Same(c.Before) }
	return slices.Equal(history.Tops(lost), slices.Sorted(maps.Keys(wanted))) && !slices.ContainsFunc(lost, isOtherVersion)
}

func (w *browsedWish) plan(ar *archive) (*rewind.Plan, error) {
	wish := rewind.Wish{Asker: ar.asker, At: atOf(w.at), Command: "rmguard browse: " + ar.some(w.paths)}
	if w.whole != nil {
		return rewind.RestoreEntry(w.whole, wish)
	}
	for _, file := range w.paths {
		ofFile := *w.view // which spares each file a reading of the whole timeline
		ofFile.Path = file
		wish.Views = append(wish.Views, &ofFile)
	}
	return rewind.Restore(ar.Recorder, wish)
}
