package gitrules

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"rmguard/hook/git"
	"rmguard/shells/paths"
)

// overwrite is what checkout, reset and their like do to a working tree.
type overwrite struct {
	source string // a revision, or "" for the index
	spec   pathspec
	loses  state
	// overlay leaves alone the files that the source does not have.
	overlay bool
	// resolves is true for named paths, where taking one side is the usual end of a conflict.
	resolves bool
}

// overwritten returns what an overwrite destroys: changes, and untracked files where the source has one.
func (j *Judge) overwritten(c *command, o overwrite) taking {
	r := c.repo
	taken := taking{repo: r, replaces: true, resetsIndex: o.loses&staged != 0}
	var comparisons []comparison
	for _, revision := range j.meanings(c, o.source) {
		comparisons = append(comparisons, r.compare(revision))
	}
	trees := r.trees(c.earlier, false)
	var differences map[string]byte
	wanted, lost := files{}, files{}
	for _, compared := range comparisons {
		var exists bool
		differences, exists = compared()
		if !exists && len(c.earlier) == 0 && !mayBeFetched(o.source) {
			return taken
		}
		for name, difference := range differences {
			if difference == 'D' && o.spec.mayMatch(name, 0) {
				wanted[name] = removed
			}
		}
	}
	isCurrent := differences != nil && len(c.earlier) == 0
	for _, t := range trees {
		incoming := maps.Clone(wanted)
		for name, s := range t.files {
			isLacking := isCurrent && differences[name] == 'A' || isHead(o.source) && s&added != 0
			isSame := isCurrent && differences[name] == 0 && s&edited == 0
			switch {
			case !o.spec.mayMatch(name, s), o.overlay && isLacking, o.resolves && s&conflicted != 0 && r.hasMarkers(name):
			case s&o.loses != 0 && !isSame, s&loosened != 0 && s&untracked != 0 && o.source != "" && !isHead(o.source):
				lost[name] |= s
			case s&missing != 0, s&removed != 0 && o.source != "":
				incoming[name] = removed
			}
		}
		if obstacles := r.obstacles(incoming.names()); len(obstacles) > 0 {
			taken.others = append(taken.others, obstacles...)
			if len(r.treeSteps(c.earlier)) == 0 {
				t.files = r.status(true)
			}
			t.addObstacles(incoming, lost)
		}
	}
	taken.work = lost
	if taken.resetsIndex {
		taken.others = append(taken.others, r.generatedTakenBy("add", c.earlier, o.spec)...)
	}
	return taken
}

// meanings returns the revisions of today's repository that a name may stand for after the earlier steps.
func (j *Judge) meanings(c *command, revision string) (revisions []string) {
	if revision == "" || len(c.earlier) == 0 || c.repo.gitDir == "" {
		return []string{revision}
	}
	isFollowed := true
	for _, m := range j.refModels(c) {
		meant := m.resolve(c, revision).revisions
		revisions = append(revisions, meant...)
		isFollowed = isFollowed && len(meant) > 0
	}
	// After a commit, a reset's target is not followed. If that commit fails, the target means what it does today.
	for _, step := range c.earlier {
		if target := step.operand(0); !isFollowed && step.line.Sub == "reset" && strings.ContainsAny(target, "~^") {
			revisions = append(revisions, revision, target)
		}
	}
	if len(revisions) == 0 {
		return []string{revision}
	}
	slices.Sort(revisions)
	return slices.DeleteFunc(slices.Compact(revisions), func(ref string) bool { return ref == c.repo.head() })
}

// mayBeFetched reports whether a revision can appear at any moment, since editors fetch in the background.
func mayBeFetched(revision string) bool {
	remote, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(revision, "refs/"), "remotes/"), "/")
	return remote == "origin" || remote == "upstream" || remote == "FETCH_HEAD" || strings.Contains(revision, "@{u")
}

// comparison waits for the differences between the index and a revision: a D for each file that only the revision has,
// and an A for each that only the index has. They are nil where the status says as much, or nothing can be known.
type comparison func() (differences map[string]byte, exists bool)

// compare starts a comparison, so that it runs beside the status.
func (r *repository) compare(revision string) comparison {
	if revision == "-" {
		revision = "@{-1}"
	}
	if revision == "" || isHead(revision) || isUnknown(revision) || revision[0] == '-' || r.gitDir == "" {
		return func() (map[string]byte, bool) { return nil, true }
	}
	start := func(revision string) *query {
		return r.start("diff-index", "--cached", "-z", "--no-renames", "--name-status", "--ignore-submodules=all", revision, "--")
	}
	pending := start(revision)
	return func() (map[string]byte, bool) {
		output, exists := r.judge.await(pending)
		if !exists { // checkout and switch also take the name of a remote's branch
			remote := strings.TrimSpace(r.ask("for-each-ref", "--count=1", "--format=%(refname)", "refs/remotes/*/"+revision))
			if remote == "" {
				return nil, strings.Contains(revision, "...") || r.hasCommit(revision)
			}
			output = r.judge.require(start(remote))
		}
		differences := map[string]byte{}
		fields := git.Records(output)
		for i := 1; i < len(fields); i += 2 {
			differences[fields[i]] = fields[i-1][0]
		}
		return differences, true
	}
}

// obstacles returns what is on the disk and would have to make way for new files.
func (r *repository) obstacles(incoming []string) (found []string) {
	for _, name := range incoming {
		for _, part := range append(parents(name), name) {
			kind := r.judge.kind(r.path(part))
			if kind == paths.Dir && part != name {
				continue
			}
			if kind != paths.Absent {
				found = append(found, part)
			}
			break
		}
	}
	return found
}

func (t tree) addObstacles(incoming, lost files) {
	folders := files{}
	for name := range incoming {
		for _, dir := range parents(name) {
			folders[dir] = removed
		}
	}
	for name, s := range t.files {
		isInTheWay := folders[name] != 0 || incoming.covers(name)
		if s&loose != 0 && isInTheWay {
			lost[name] |= s
		}
	}
}

// hasMarkers reports whether a conflicted file is still unresolved. A binary one has no markers, and is not edited.
func (r *repository) hasMarkers(name string) bool {
	data, err := r.judge.Machine.ReadFile(r.path(name), 16<<20)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return true
	}
	return bytes.HasPrefix(data, []byte("<<<<<<<")) || bytes.Contains(data, []byte("\n<<<<<<<"))
}
