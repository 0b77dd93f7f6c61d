package retain

import (
	"path"
	"slices"
	"strings"

	"rmguard/hook/disk"
	"rmguard/hook/outside"
	"rmguard/hook/record"
	"rmguard/hook/timeline"
)

// Coverage is what the last point holds outside the projects, and what it does not.
type Coverage struct {
	Kept []Kept `json:"kept"`
	// NotKept has the folders of the home that no point looks at, and then the places that did not fit.
	NotKept []NotKept `json:"not_kept"`
}

// Kept is the files of one sort of place.
type Kept struct {
	Sort  string `json:"sort"`
	Files int    `json:"files"`
	Bytes int64  `json:"bytes"`
}

// NotKept is a native path that the points lack.
type NotKept struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

func coverageOf(r *record.Recorder) Coverage {
	const mostNamed = 100
	var sorts [outside.Never]Kept
	var uncovered, unfit []NotKept
	line, listed := r.Outside(), slices.Concat(r.Settings.Keep, r.Settings.Protect, r.Settings.ReadOnly)
	projects := r.Projects()
	line.Walk("", &line.Last().Root, func(relative string, node *timeline.Node) bool {
		file := line.Abs(relative)
		missing := NotKept{r.Machine.OS().Native(file), node.Gap.Why()}
		switch {
		case node.IsHeldFile():
			sort := r.Home().SortOf(file)
			if slices.ContainsFunc(listed, func(place string) bool { return r.Within(file, place) }) {
				sort = outside.Listed
			} else if sort == outside.Never {
				sort = outside.Named
			}
			sorts[sort].Files, sorts[sort].Bytes = sorts[sort].Files+1, sorts[sort].Bytes+node.Size
		case node.Gap == timeline.Uncovered && node.Kind == disk.Folder && path.Dir(file) == r.Places.Home() && !strings.HasPrefix(node.Name, "."):
			if !slices.ContainsFunc(projects, func(p timeline.Project) bool { return p.Root == file }) {
				uncovered = append(uncovered, missing)
			}
		case node.Kind != disk.Absent && !node.Gap.IsSilent() && node.Gap >= timeline.TooLarge:
			unfit = append(unfit, missing)
		}
		return true
	})
	coverage := Coverage{Kept: []Kept{}, NotKept: append([]NotKept{}, slices.Concat(uncovered, unfit)...)}
	coverage.NotKept = coverage.NotKept[:min(len(coverage.NotKept), mostNamed)]
	for sort, kept := range sorts {
		if kept.Sort = outside.Sort(sort).String(); kept.Files > 0 {
			coverage.Kept = append(coverage.Kept, kept)
		}
	}
	return coverage
}
