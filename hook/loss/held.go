package loss

import (
	"slices"

	"rmguard/hook/places"
	"rmguard/shells/paths"
)

// held knows what git can bring back, which need not be saved when there is too much.
type held struct {
	*Finder
	losses []*Loss
	// isTight says that the limits are passed. Otherwise only the possible targets are too many, and the sure ones are
	// still saved whole.
	isTight bool
	// loose is, for a repository's top, what git cannot bring back, sorted. It is nil where git is no help.
	loose map[string][]string
}

func (f *Finder) newHeld(losses []*Loss, isTight bool) *held {
	return &held{Finder: f, losses: losses, isTight: isTight, loose: map[string][]string{}}
}

// looseIn returns the parts of a path that git cannot bring back. isNarrower is false if that is all of it.
func (h *held) looseIn(lost *Loss, path string) (parts []string, isNarrower bool) {
	if h == nil || !h.isTight && !lost.Perhaps {
		return nil, false
	}
	top := paths.RepositoryTop(h.m, h.os.Parent(path))
	if top == "" || h.os.Within(path, h.os.Join(top, ".git")) {
		return nil, false
	}
	loose, asked := h.loose[top]
	if !asked {
		loose = h.ask(top)
		h.loose[top] = loose
	}
	if loose == nil {
		return nil, false
	}
	for dir := path; len(dir) > len(top); dir = h.os.Parent(dir) {
		if _, isLoose := slices.BinarySearchFunc(loose, dir, h.compare); isLoose {
			return nil, false
		}
	}
	return h.atOrBelow(loose, path), true
}

// ask does not count on a repository whose history goes in the same call.
func (h *held) ask(top string) []string {
	history := h.os.Join(top, ".git")
	if slices.ContainsFunc(h.losses, func(lost *Loss) bool {
		return h.os.Within(history, lost.Path) || lost.Kind == paths.Dir && h.places.IsHistory(lost.Path, top)
	}) {
		return nil
	}
	loose, inRepository := h.git.NotHeld(top)
	if !inRepository {
		return nil
	}
	loose = append(loose, history)
	slices.SortFunc(loose, h.compare)
	return loose
}

// has reports whether git can bring back all of a path.
func (h *held) has(lost *Loss, path string) bool {
	parts, isNarrower := h.looseIn(lost, path)
	return isNarrower && len(parts) == 0
}

// narrowed returns where the walk of a loss starts: at its path, or at the parts that git cannot bring back.
func (w *walk) narrowed(lost *Loss) (starts []pending) {
	parts, isNarrower := w.held.looseIn(lost, lost.Path)
	if !isNarrower {
		return []pending{{lost.Path, lost.Kind, lost}}
	}
	w.addGap(Gap{Path: lost.Path, Why: "git holds it unchanged", Of: lost, InGit: true})
	for _, part := range parts {
		start := pending{part, w.m.Lstat(part).Kind, lost}
		if worth := w.places.Worth(part, start.kind); worth == places.Precious {
			starts = append(starts, start)
		} else {
			w.addLesser(start, worth)
		}
	}
	return starts
}
