package turns

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rmguard/hook/checkpoint"
	"rmguard/hook/places"
	"rmguard/hook/plan"
	"rmguard/hook/rule"
	"rmguard/hook/store"
)

// Why a path is left alone.
const (
	changedAgain = "it has changed since"
	notSaved     = "the checkpoint had left it out"
	notSeen      = "someone else may have made this change"
	holdsMore    = "it holds other files"
	blocked      = "a folder above it is no longer a folder"
	caseOnly     = "it was renamed to a name that this disk takes for the same"
)

// verdict is what to do with one change. With no action, the path is already as it was.
type verdict struct {
	action Action
	why    string
	// cluttered says of a new folder that it stays only for the regenerable things in it, which is no conflict.
	cluttered bool
	// unlisted says that the step of a folder above it speaks for it.
	unlisted bool
	noCopy   bool
}

func (v verdict) acts() bool { return v.action != "" && v.action != Leave }

func leave(why string) verdict { return verdict{action: Leave, why: why} }

// judgement compares a plan's changes with the disk.
type judgement struct {
	*Plan
	reader   *store.Reader
	verdicts []verdict
	guard    func(path string) *rule.Refusal
	// obstacles holds, for each folder asked about, the name at or above it that is no folder, or "".
	obstacles map[string]string
}

func (p *Plan) judge(r *store.Reader) []verdict {
	j := judgement{Plan: p, reader: r, verdicts: make([]verdict, len(p.changes)), obstacles: map[string]string{}}
	if p.request.Unattended {
		j.guard = plan.WriteGuard(p.host.m, filepath.ToSlash(p.Workspace))
	}
	for i := range p.changes {
		j.verdicts[i] = j.judge(&p.changes[i])
	}
	j.keepRenamedInCase()
	j.keepMoved()
	j.keepDatabasesWhole()
	j.keepRepositoriesWhole()
	j.keepFoldersWithMore()
	j.keepBelowObstacles()
	return j.verdicts
}

func (j *judgement) judge(c *checkpoint.Change) verdict {
	var now checkpoint.State
	if j.obstacle(filepath.Dir(c.Path)) == "" { // what a link leads to is not this path
		now = look(c.Path)
	}
	isHalfDone := j.underway[c.Path] && (now.Kind == checkpoint.Absent || now.Kind == checkpoint.Folder && c.Before.Kind == checkpoint.Folder)
	switch {
	case isAt(j.reader, c.Before, c.Path, now):
		return verdict{}
	case !isHalfDone && !isAt(j.reader, c.After, c.Path, now):
		return leave(changedAgain)
	}
	if why := j.whyNoCopy(c); why != "" {
		return verdict{action: Leave, why: why, noCopy: true}
	}
	if c.Stale && now.Kind != checkpoint.Absent {
		return leave(notSeen)
	}
	if j.guard != nil && j.guard(filepath.ToSlash(c.Path)) != nil {
		return leave("it guards this machine: only a person may change it, at a terminal and without --yes")
	}
	switch {
	case c.Before.Kind == checkpoint.Absent:
		return verdict{action: Remove}
	case now.Kind == checkpoint.Absent:
		return verdict{action: Restore}
	}
	return verdict{action: Replace}
}

func (j *judgement) obstacle(dir string) string {
	found, known := j.obstacles[dir]
	if known || dir == filepath.Dir(dir) {
		return found
	}
	if found = j.obstacle(filepath.Dir(dir)); found == "" {
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			found = dir
		}
	}
	j.obstacles[dir] = found
	return found
}

func (j *judgement) indexOf(path string) (int, bool) {
	return slices.BinarySearchFunc(j.changes, path, func(c checkpoint.Change, path string) int { return strings.Compare(c.Path, path) })
}

func (j *judgement) verdictOn(path string) verdict {
	i, found := j.indexOf(path)
	if !found {
		return verdict{}
	}
	return j.verdicts[i]
}

// keepRenamedInCase keeps a file that went from "a" to "A" on a disk that ignores case. There "a" looks restored
// already, and removing "A" would remove both.
func (j *judgement) keepRenamedInCase() {
	earlierNames := map[string]string{}
	for _, c := range j.changes {
		if c.After.Kind == checkpoint.Absent {
			earlierNames[j.host.m.OS().Fold(strings.ToLower(c.Path))] = c.Path
		}
	}
	for i, c := range j.changes {
		if j.verdicts[i].action != Remove {
			continue
		}
		if earlier, found := earlierNames[j.host.m.OS().Fold(strings.ToLower(c.Path))]; found {
			one, oneErr := os.Lstat(earlier)
			other, otherErr := os.Lstat(c.Path)
			if oneErr == nil && otherErr == nil && os.SameFile(one, other) {
				j.verdicts[i] = leave(caseOnly)
			}
		}
	}
}

// keepRepositoriesWhole only adds to a .git that has been used since, because a part of one state and a part of
// another make a broken repository. Git's index does not count as use: git status rewrites it.
func (j *judgement) keepRepositoriesWhole() {
	used := map[string]bool{}
	j.forEachInGit(func(gitDir, inside string, v *verdict, c *checkpoint.Change) {
		if inside == "index" && v.why == changedAgain && c.After.Kind == checkpoint.File && !isUnsaved(c.Before) {
			if *v = (verdict{action: Replace}); c.Before.Kind == checkpoint.Absent {
				v.action = Remove
			}
		}
		used[gitDir] = used[gitDir] || v.action == Leave && !isWrittenByPeople(inside)
	})
	j.forEachInGit(func(gitDir, inside string, v *verdict, c *checkpoint.Change) {
		used[gitDir] = used[gitDir] || j.removesFolder(*v, c) && j.holdsMore(c.Path)
	})
	j.forEachInGit(func(gitDir, inside string, v *verdict, _ *checkpoint.Change) {
		if used[gitDir] && (v.action == Remove || v.action == Replace) {
			*v = leave(changedAgain)
		}
	})
}

func (j *judgement) forEachInGit(do func(gitDir, inside string, v *verdict, c *checkpoint.Change)) {
	for i := range j.changes {
		if gitDir, inside, found := splitAtGit(filepath.ToSlash(j.changes[i].Path)); found {
			do(gitDir, inside, &j.verdicts[i], &j.changes[i])
		}
	}
}

func (j *judgement) removesFolder(v verdict, c *checkpoint.Change) bool {
	return v.acts() && c.After.Kind == checkpoint.Folder && c.Before.Kind != checkpoint.Folder
}

func (j *judgement) holdsMore(folder string) bool {
	children, err := os.ReadDir(folder)
	return err != nil && !store.IsAbsent(err) || slices.ContainsFunc(children, func(child os.DirEntry) bool {
		return j.verdictOn(filepath.Join(folder, child.Name())).action != Remove
	})
}

// keepFoldersWithMore lets a folder go only with all that is in it. It works from the bottom up.
func (j *judgement) keepFoldersWithMore() {
	for i := range slices.Backward(j.changes) {
		if c := &j.changes[i]; j.removesFolder(j.verdicts[i], c) && j.holdsMore(c.Path) {
			j.verdicts[i] = leave(holdsMore)
			if c.Before.Kind == checkpoint.Absent && j.holdsOnlyClutter(c.Path) {
				j.verdicts[i] = verdict{cluttered: true}
			}
		}
	}
}

func (j *judgement) holdsOnlyClutter(folder string) bool {
	children, err := os.ReadDir(folder)
	isCache := !isGone(filepath.Join(folder, places.CacheTag))
	return err == nil && (isCache || !slices.ContainsFunc(children, func(child os.DirEntry) bool {
		v := j.verdictOn(filepath.Join(folder, child.Name()))
		return v.action != Remove && !v.cluttered && places.WorthOfName(child.Name(), child.IsDir()) != places.Regenerable
	}))
}

// keepBelowObstacles drops what would have to be written below a file or link that stays.
func (j *judgement) keepBelowObstacles() {
	for i, c := range j.changes {
		if obstacle := j.obstacle(filepath.Dir(c.Path)); obstacle != "" && j.verdicts[i].acts() && !j.verdictOn(obstacle).acts() {
			j.verdicts[i] = leave(blocked)
		}
	}
}
