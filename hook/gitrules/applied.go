package gitrules

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"rmguard/hook/git"
	"rmguard/hook/rule"
	"rmguard/shells/paths"
)

// A hook sees that a command sets out to apply a stash, and not how that ends. So a stash counts as applied when the
// session has tried, and the working tree shows that it went through. A note of a try is one of:
//
//	clear COMMIT       none of the stash's files had changes then
//	blocked COMMIT     some had, which may have stopped git
//	new SECONDS TOP    the same command makes the stash, so it has no commit yet
//
// One more says that the stash was made before the turn, so that what it puts in the files is not the agent's own:
//
//	older COMMIT HEAD
const (
	olderStash   = "older "
	triedClear   = "clear "
	triedBlocked = "blocked "
	triedNew     = "new "
)

// longestCommand bounds the time from the hook to the making of a stash by the command that it passed.
const longestCommand = time.Hour

// noteApplying says which stash a pop or apply is about. A pop that ends in a conflict keeps its stash, for the agent
// to drop later.
func (j *Judge) noteApplying(c *command) *rule.Refusal {
	r := c.repo
	index, known := stashIndex(c.operand(0))
	if !known || r.top == "" {
		return nil
	}
	for _, t := range c.stashTrees() {
		if index >= len(t.stashes) {
			continue
		}
		for _, note := range r.notesOnApplying(t.stashes[index].commit) {
			if !slices.Contains(j.found.Applies, note) {
				j.found.Applies = append(j.found.Applies, note)
			}
		}
	}
	j.failure = nil // nothing is lost, so nothing is unlisted
	return nil
}

func (r *repository) notesOnApplying(commit string) []string {
	if commit == "" {
		return []string{triedNew + strconv.FormatInt(time.Now().Unix(), 10) + " " + r.top}
	}
	s := r.stashFiles([]string{commit})[commit]
	notes := []string{triedBlocked + commit}
	if r.countChanged(s) == 0 {
		notes[0] = triedClear + commit
	}
	if began := r.judge.TurnBegan; began != nil && s.made <= began().Unix() {
		head, _ := r.try("rev-parse", "--verify", "--quiet", "HEAD")
		notes = append(notes, olderStash+commit+" "+strings.TrimSpace(head))
	}
	return notes
}

// fromOlderStashes returns the paths of the files that hold the last copy of a stash from before the turn that popped it.
func (r *repository) fromOlderStashes() map[string]bool {
	if r.judge.Applied == nil || r.gitDir == "" {
		return nil
	}
	found := map[string]bool{}
	for _, note := range r.judge.Applied() {
		rest, isOlder := strings.CutPrefix(note, olderStash)
		commit, head, _ := strings.Cut(rest, " ")
		if !isOlder || (tree{stashes: r.stashes()}).hasStash(commit) {
			continue
		}
		committed, _ := r.try("diff-tree", "-r", "-z", "--name-only", "--no-renames", head, "HEAD", "--")
		for name := range r.stashFiles([]string{commit})[commit].disk {
			if !slices.Contains(git.Records(committed), name) {
				found[r.path(name)] = true
			}
		}
	}
	return found
}

// ownWork returns the test for the agent's own work in this repository, or nil.
func (r *repository) ownWork() func(path string) bool {
	isOwn := r.judge.IsOwn
	popped := sync.OnceValue(r.fromOlderStashes)
	if isOwn == nil {
		return nil
	}
	return func(path string) bool { return isOwn(path) && !popped()[path] }
}

// countChanged counts a stash's files that now differ from the commit.
func (r *repository) countChanged(s stashContents) (n int) {
	differing := r.status(false)
	for name := range s.disk {
		_, isUntracked := s.untracked[name]
		isInTheWay := isUntracked && r.judge.kind(r.path(name)) != paths.Absent
		if differing[name] != 0 || isInTheWay {
			n++
		}
	}
	return n
}

func (r *repository) wasApplied(s stashContents) bool {
	if r.judge.Applied == nil || r.top == "" || s.commit == "" {
		return false
	}
	notes := r.judge.Applied()
	wasClear := slices.Contains(notes, triedClear+s.commit)
	isOfIt := func(note string) bool { return note == triedBlocked+s.commit || r.made(s, note) }
	if !wasClear && !slices.ContainsFunc(notes, isOfIt) {
		return false
	}
	if wasClear && r.countChanged(s) == len(s.disk) {
		return true
	}
	if !r.hasUntrackedOf(s) {
		return false
	}
	return r.conflictedWith(s) || r.hasChangesOf(s)
}

// made reports whether a note is of a command that made this stash.
func (r *repository) made(s stashContents, note string) bool {
	rest, isNew := strings.CutPrefix(note, triedNew)
	seconds, top, _ := strings.Cut(rest, " ")
	asked, _ := strconv.ParseInt(seconds, 10, 64)
	return isNew && top == r.top && asked <= s.made && s.made <= asked+int64(longestCommand.Seconds())
}

// hasUntrackedOf matters since git leaves a stash's untracked file out if there is another in its place.
func (r *repository) hasUntrackedOf(s stashContents) bool {
	var ids []string
	for _, version := range s.untracked {
		ids = append(ids, version.id)
	}
	if len(ids) == 0 {
		return true
	}
	slices.Sort(ids)
	contents := r.readBlobs(ids)
	for name, version := range s.untracked {
		want, found := contents[version.id]
		if data, err := r.judge.Machine.ReadFile(r.path(name), int64(len(want))); err != nil || !found || string(data) != want {
			return false
		}
	}
	return true
}

// conflictedWith reports whether the index has, or remembers, a conflict whose other side is from the stash.
func (r *repository) conflictedWith(s stashContents) bool {
	open := r.start("ls-files", "-z", "--unmerged")
	resolved := r.start("ls-files", "-z", "--resolve-undo")
	return slices.ContainsFunc(git.Records(r.judge.require(open)+r.judge.require(resolved)), func(entry string) bool {
		header, name, _ := strings.Cut(entry, "\t")
		version, isStashed := s.disk[name]
		return isStashed && header == version.mode+" "+version.id+" 3"
	})
}

// hasChangesOf reports whether the stash's changes to tracked files could be taken out of the files as they are.
func (r *repository) hasChangesOf(s stashContents) bool {
	patch := r.ask("diff-tree", "-p", "-U1", "--binary", "--no-renames", "--no-textconv", "--no-ext-diff", s.commit+"^1", s.commit)
	if patch == "" {
		return len(s.untracked) == len(s.disk)
	}
	check := []string{"apply", "--check", "--reverse", "--unidiff-zero", "--whitespace=nowarn"}
	_, fits := r.judge.await(r.startWith(patch, r.top, append(r.withoutFilters(), check...)...))
	return fits
}
