package gitrules

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"rmguard/hook/git"
	"rmguard/shells/paths"
)

// state is how a file differs from the last commit. Where earlier steps leave a doubt, it holds every reading.
type state uint16

const (
	edited     state = 1 << iota // the file differs from the index
	staged                       // the index differs from the commit
	untracked                    // and not ignored
	ignored                      // and not regenerable
	added                        // the commit does not have it
	missing                      // deleted from the disk only
	removed                      // deleted from the index
	conflicted                   // unmerged
	nested                       // a repository of its own, which add and stash do not save
	loosened                     // an earlier step made it untracked, so a dry run of clean does not show it
	renamed                      // an earlier step moved it, so any pathspec may match

	changed = edited | staged
	loose   = untracked | ignored
	work    = changed | loose
)

// files maps paths from the repository's top to their states.
type files map[string]state

// maxFiles bounds the entries that are looked at in one untracked folder. Past it, a folder stands for its files.
const maxFiles = 5000

// status lists the work that is not committed, with or without the untracked and ignored files.
func (r *repository) status(withLoose bool) files {
	found, listed := r.readStatus(withLoose)
	if r.adopts {
		r.expand("", untracked, found, nil, new(maxFiles))
	}
	for name, s := range listed {
		if s == untracked || !r.isInGenerated(name) {
			r.expand(name, s, found, listed, new(maxFiles))
		} else {
			r.noteGenerated(name, s)
		}
	}
	return found
}

// looseEntries returns all that is untracked or ignored, regenerable or not. A folder stands for what is in it.
func (r *repository) looseEntries() files {
	_, listed := r.readStatus(true)
	return listed
}

func (r *repository) ignoredEntries() []string {
	listed := r.looseEntries()
	return slices.DeleteFunc(listed.names(), func(name string) bool { return listed[name] != ignored })
}

// readStatus returns the tracked files that differ, and the loose entries as git lists them.
func (r *repository) readStatus(withLoose bool) (found, listed files) {
	found, listed = files{}, files{}
	if r.gitDir == "" || r.top == "" {
		return found, listed
	}
	// Git would run a status of its own in each submodule, with that one's filters.
	args := append(r.withoutFilters(), "status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=all", "-uno")
	if withLoose {
		args = append(args, "-unormal", "--ignored=matching")
	}
	if r.judge.failure != nil {
		return found, listed
	}
	r.onlyStaged = map[string]blob{}
	modified := map[string]string{} // the ids in the index
	for _, record := range git.Records(r.ask(args...)) {
		switch fields := strings.SplitN(record, " ", 9); {
		case fields[0] == "1" && len(fields) == 9 && len(fields[1]) == 2:
			name := fields[8]
			s := trackedState(fields[1][0], fields[1][1])
			found[name] |= s
			if fields[1][1] == 'M' && fields[4] == fields[5] {
				modified[name] = fields[7]
			}
			if s&staged != 0 && s&(edited|missing) != 0 {
				r.onlyStaged[name] = blob{mode: fields[4], id: fields[7]}
			}
		case fields[0] == "u" && len(fields) == 9:
			found[fields[8][2*len(fields[7])+2:]] |= edited | conflicted
		case fields[0] == "?":
			listed[strings.TrimSuffix(record[2:], "/")] = untracked
		case fields[0] == "!":
			listed[strings.TrimSuffix(record[2:], "/")] = ignored
		}
	}
	for _, name := range r.unchangedInLFS(modified) {
		found[name] &^= edited
		delete(r.onlyStaged, name)
		if found[name] == 0 {
			delete(found, name)
		}
	}
	for name, s := range found {
		if withLoose && s&missing != 0 && r.judge.kind(r.path(name)) == paths.Dir { // git does not list a folder in a file's place
			listed[name] = untracked
		}
	}
	return found, listed
}

func trackedState(index, disk byte) (s state) {
	switch index {
	case '.':
	case 'D':
		s = removed
	case 'A':
		s = staged | added
	default:
		s = staged
	}
	switch disk {
	case '.':
	case 'D':
		s |= missing
	case 'A':
		s |= edited | added
	default:
		s |= edited
	}
	return s
}

// expand adds the files at or below name that cannot be made again, leaving out those that are listed apart.
func (r *repository) expand(name string, s state, found, listed files, budget *int) {
	j := r.judge
	path := r.path(name)
	kind := j.kind(path)
	*budget--
	if kind == paths.Absent {
		return
	}
	if name != "" && j.IsGenerated(path, kind == paths.Dir) {
		r.noteGenerated(name, s)
		return
	}
	if kind != paths.Dir {
		found[name] |= s
		return
	}
	if j.kind(path+"/.git") != paths.Absent {
		found[name] |= s | nested
		return
	}
	entries, err := j.Machine.List(path, max(*budget, 1))
	if errors.Is(err, paths.ErrTooLarge) {
		found[name] |= s
		return
	}
	for _, entry := range entries {
		if child := strings.TrimPrefix(name+"/"+entry.Name, "/"); listed[child] == 0 {
			r.expand(child, s, found, listed, budget)
		}
	}
}

func (r *repository) noteGenerated(name string, s state) {
	if r.generated == nil {
		r.generated = files{}
	}
	r.generated[name] |= s
}

// generatedTakenBy returns the generated entries that an earlier add or stash may take into git, and that a pathspec
// may match. No rule is about them, but they are lost with the index or that stash. The status must have been read.
func (r *repository) generatedTakenBy(sub string, earlier []*command, spec pathspec) (names []string) {
	for _, step := range r.treeSteps(earlier) {
		var takes state
		switch {
		case step.line.Sub != sub:
		case sub == "add" && step.Has("force"), sub == "stash" && step.Has("all"):
			takes = loose
		case sub == "add" && !step.Has("update"), sub == "stash" && step.Has("include-untracked"):
			takes = untracked
		}
		for name, s := range r.generated {
			if s&takes == 0 || !spec.mayReach(name) {
				continue
			}
			if step.Verb == "save" || step.pathspec(step.Operands).mayReach(name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (r *repository) isInGenerated(name string) bool {
	return slices.ContainsFunc(parents(name), func(dir string) bool { return r.judge.IsGenerated(r.path(dir), true) })
}

// parents returns the folders above a name, outermost first.
func parents(name string) (dirs []string) {
	for i := range len(name) {
		if name[i] == '/' {
			dirs = append(dirs, name[:i])
		}
	}
	return dirs
}

// covers reports whether f has a name, or a folder above it.
func (f files) covers(name string) bool {
	return f[name] != 0 || slices.ContainsFunc(parents(name), func(dir string) bool { return f[dir] != 0 })
}

func (f files) has(s state) bool {
	for _, other := range f {
		if other&s != 0 {
			return true
		}
	}
	return false
}

func (f files) names() []string { return slices.Sorted(maps.Keys(f)) }
