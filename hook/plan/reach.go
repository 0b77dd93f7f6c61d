package plan

import (
	"cmp"
	"path"
	"slices"
	"time"

	"rmguard/hook/agent"
	"rmguard/hook/places"
	"rmguard/shells"
	"rmguard/shells/analyze"
	"rmguard/shells/paths"
)

// Reaching is the plan for a call in which there is nothing to judge, though it may write.
func Reaching(m paths.Machine, action agent.Action) *Plan {
	p := &Plan{Judge: newJudge(m, action), Began: time.Now()}
	if action.Command == "" {
		p.Reach = analyze.Reach{Unread: true, Named: action.Named}
		return p
	}
	p.Reach = analyze.Read(analyze.Input{Machine: p.Machine, Command: action.Command, Dialect: action.Dialect, Cwd: action.Cwd}).Reach
	return p
}

const (
	// maxTouched bounds the names that are noted one by one, and largestTouched the files among them.
	maxTouched, largestTouched = 256, 1 << 20
)

// Touches returns the paths that a readable call may write without losing anything: the names that are absent or small,
// and the workspace's folders and large files, which take a look by the CLI. Noting them tells its work from others'.
func (p *Plan) Touches() (names, large []string) {
	if p.Reach.Unread {
		return nil, nil
	}
	isCovered := map[string]bool{}
	for i := range p.Inventory().Items {
		isCovered[p.inventory.Items[i].Path] = true
	}
	isMany := len(p.Reach.Writes) > maxTouched
	for i := range p.Findings {
		f := &p.Findings[i]
		isListedSearch := f.Target.Pick != nil && f.Unlisted == ""
		if f.Kind == shells.Delete && (isListedSearch || isMany && f.Target.Kind == paths.Absent) {
			isCovered[f.Target.Path] = true
		}
	}
	shredded := p.shredded()
	for _, written := range p.Reach.Writes {
		if isCovered[written] || shredded[written] {
			continue
		}
		file := p.topmostAbsent(p.Places.UsualPath(written))
		info := p.Machine.Lstat(file)
		isSmall := info.Kind == paths.Absent || info.Kind == paths.Link || info.Kind == paths.File && info.Size <= largestTouched
		switch {
		case isCovered[file] || p.Places.Worth(file, info.Kind) == places.Regenerable || p.Places.InGuard(file):
		case isSmall && len(names) < maxTouched:
			names = append(names, file)
		case p.Places.InWorkspace(file) && (isSmall || info.Kind == paths.Dir || info.Kind == paths.File):
			large = append(large, file)
		}
		isCovered[file] = true
	}
	slices.Sort(names)
	return names, large
}

// Named returns the paths that an unreadable call names, to be looked at before it runs.
func (p *Plan) Named() []string {
	shredded := p.shredded()
	return slices.DeleteFunc(slices.Clone(p.Reach.Named), func(path string) bool { return shredded[path] })
}

// shredded is what the call erases on purpose, which is no reason to copy it.
func (p *Plan) shredded() map[string]bool {
	files := map[string]bool{}
	for i := range p.Findings {
		if f := &p.Findings[i]; f.Shreds {
			files[f.Target.Path] = true
		}
	}
	return files
}

// Edited returns the files that a file tool has written or removed, if they are few and small.
func (p *Plan) Edited() (files []string) {
	if p.Action.Command != "" || len(p.Action.Files) > maxTouched {
		return nil
	}
	for _, change := range p.Action.Files {
		for _, named := range [...]string{change.Path, cmp.Or(change.To, change.Path)} {
			for _, follows := range [...]bool{false, true} {
				files = append(files, p.Places.UsualPath(paths.Resolve(p.Machine, p.Action.Cwd, named, follows).Path))
			}
		}
	}
	slices.Sort(files)
	isLarge := func(file string) bool {
		info := p.Machine.Lstat(file)
		return info.Kind == paths.Dir || info.Size > largestTouched
	}
	if files = slices.Compact(files); slices.ContainsFunc(files, isLarge) {
		return nil
	}
	return files
}

// topmostAbsent returns the first folder that has to be made for a path, or else the path.
func (p *Plan) topmostAbsent(file string) string {
	for !p.os.IsRoot(file) && p.Machine.Lstat(p.os.Parent(file)).Kind == paths.Absent {
		file = p.os.Parent(file)
	}
	return file
}

// maxLooks bounds the files that one command's questions about own work may look at. Past it nothing is the agent's own.
const maxLooks = 50_000

// ownWork answers which uncommitted content is a conversation's own.
type ownWork struct {
	*Judge
	own   map[string]bool
	looks int
}

// isOwn takes a folder as own if all that is in it is.
func (w *ownWork) isOwn(file string) bool {
	if w.own == nil {
		w.own = map[string]bool{}
		if w.ListOwnWork != nil {
			for _, own := range w.ListOwnWork() {
				w.own[own] = true
			}
		}
	}
	if w.looks++; len(w.own) == 0 || w.looks > maxLooks {
		return false
	}
	if w.disk.Lstat(file).Kind != paths.Dir {
		return w.own[file]
	}
	children, err := w.disk.List(file, maxLooks)
	return err == nil && !slices.ContainsFunc(children, func(child paths.Entry) bool {
		return places.WorthOfName(child.Name, child.Kind == paths.Dir) != places.Regenerable && !w.isOwn(path.Join(file, child.Name))
	})
}
