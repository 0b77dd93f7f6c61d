package record

import (
	"cmp"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/git"
	"rmguard/hook/store"
	"rmguard/hook/timeline"
)

const (
	stashRef = "refs/stash"
	stashLog = "logs/" + stashRef // the list of stashes, oldest first
	// MaxSample is as much of a content as is read to judge it.
	MaxSample = 256 << 10
)

// SplitAtGit returns the .git folder that a path is or lies in, and the rest of the path.
func SplitAtGit(file string) (gitDir, inside string, found bool) {
	if !strings.Contains(file, ".git") {
		return "", "", false
	}
	before, after, found := strings.Cut("/"+file+"/", "/.git/")
	if !found {
		return "", "", false
	}
	return file[:len(before)+len(".git")], strings.TrimSuffix(after, "/"), true
}

// IsWrittenByPeople names the files in a .git that are no part of its history.
func IsWrittenByPeople(inside string) bool {
	isHook := inside == "hooks" || strings.HasPrefix(inside, "hooks/") && !strings.HasSuffix(inside, ".sample")
	return isHook || inside == "config" || inside == "info/exclude"
}

// Counts is false of the changes that git makes to a sound repository in its ordinary work, since going back must not move
// its refs. broken holds what ExamineRepositories found.
func Counts(c timeline.Change, broken []string) bool {
	gitDir, inside, isInGit := SplitAtGit(c.Path)
	isGone := c.After.Kind == disk.Absent
	switch {
	case !isInGit, inside == "", IsWrittenByPeople(inside), slices.Contains(broken, gitDir):
		return true
	case inside == "index":
		return isGone || c.After.Size == 0
	}
	return isGone && slices.ContainsFunc(broken, func(part string) bool { return timeline.Overlap(c.Path, part) })
}

// repository is what has happened in one .git.
type repository struct {
	*Recorder
	line     *timeline.Timeline
	gitDir   string
	deadline time.Time
	// whole says that it came, went or is broken.
	whole bool
	// suspect says that something changed which a repository cannot do without.
	suspect, lostObjects, lostCommits bool
	// repacked says that it has a new pack, which explains the objects that are gone.
	repacked bool
	// lostParts are the folders of its submodules and worktrees that are gone.
	lostParts []string
	// refFiles holds the earlier contents of HEAD, packed-refs, loose refs and the list of stashes, by their names.
	refFiles map[string]store.Ref
}

// ExamineRepositories asks git whether the repositories among some changes are still sound, if the changes give reason
// to, and which refs they have lost. The changes must lead to what is on the disk now.
func (r *Recorder) ExamineRepositories(line *timeline.Timeline, changes func(visit func(timeline.Change)), deadline time.Time) (broken []string, lost []timeline.LostRef) {
	repositories := map[string]*repository{}
	changes(func(c timeline.Change) {
		gitDir, inside, isInGit := SplitAtGit(c.Path)
		if !isInGit {
			return
		}
		if repositories[gitDir] == nil {
			repositories[gitDir] = &repository{Recorder: r, line: line, gitDir: gitDir, deadline: deadline, refFiles: map[string]store.Ref{}}
		}
		repositories[gitDir].note(inside, c)
	})
	for _, gitDir := range slices.Sorted(maps.Keys(repositories)) {
		repository := repositories[gitDir]
		lost = append(lost, repository.examine()...)
		switch {
		case repository.whole:
			broken = append(broken, gitDir)
		case repository.lostCommits:
			broken = append(append(broken, repository.lostParts...), gitDir+"/objects")
		default:
			broken = append(broken, repository.lostParts...)
		}
	}
	return broken, lost
}

func (r *repository) top() string {
	return strings.TrimSuffix(strings.TrimSuffix(r.gitDir, ".git"), "/")
}

func (r *repository) note(inside string, c timeline.Change) {
	if r.isLostPart(inside, c) {
		r.lostParts = append(r.lostParts, path.Dir(c.Path))
	}
	switch {
	case inside == "":
		r.whole = c.Before.Kind != disk.Folder || c.After.Kind != disk.Folder
	case c.Before.Kind == disk.Absent:
		r.repacked = r.repacked || strings.HasPrefix(inside, "objects/pack/")
	case strings.HasPrefix(inside, "objects/") && !strings.HasPrefix(inside, "objects/info"):
		r.lostObjects = r.lostObjects || c.Before.Kind == disk.File
	case IsKeptRef(inside):
		r.refFiles[inside] = c.Before.Content
		r.suspect = r.suspect || c.After.Size != c.Before.Size // a commit only puts one id in the place of another
	case inside == "HEAD", inside == "packed-refs", inside == stashLog:
		r.refFiles[inside], r.suspect = c.Before.Content, true
	case inside == "config", inside == "objects", inside == "refs":
		r.suspect = true
	}
}

// IsKeptRef tells the refs that people make from those that follow a remote.
func IsKeptRef(name string) bool {
	return strings.HasPrefix(name, "refs/heads/") || strings.HasPrefix(name, "refs/tags/") || name == stashRef
}

// isLostPart reports whether a change shows the loss of a submodule or a worktree. Git still finds the repository sound.
func (r *repository) isLostPart(inside string, c timeline.Change) bool {
	if c.Before.Kind != disk.File || c.After.Kind != disk.Absent {
		return false
	}
	part, name := path.Split(inside)
	if strings.HasPrefix(part, "modules/") {
		return name == "HEAD" && !strings.Contains(part, "/logs/") && !strings.Contains(part, "/refs/")
	}
	if !strings.HasPrefix(part, "worktrees/") || name != "gitdir" {
		return false
	}
	// Without its files, a worktree's record would only keep its branch from being checked out.
	checkout := git.PointerTarget([]byte(r.Sample(c.Before.Content)))
	if system := r.Machine.OS(); system.IsAbs(checkout) {
		checkout = system.Clean(checkout)
	} else {
		checkout = path.Join(r.line.Abs(path.Dir(c.Path)), checkout)
	}
	return disk.KindAt(checkout) != disk.Absent || r.Within(checkout, r.line.Root)
}

func (r *repository) ask(input string, args ...string) (git.Answer, error) {
	return r.Ask(r.line.Abs(r.top()), r.deadline, input, args...)
}

func (r *repository) examine() (lost []timeline.LostRef) {
	if r.whole || !r.suspect && !r.lostObjects {
		return nil
	}
	refs := r.earlierRefs()
	var questions strings.Builder
	for _, ref := range refs {
		questions.WriteString(ref.Name + "\n" + ref.Commit + "\n")
	}
	answer, err := r.ask(questions.String(), "cat-file", "--batch-check=%(objecttype)")
	if err != nil {
		r.lostCommits = r.lostObjects && !r.repacked // objects that were not needed do no harm when they come back
		return nil
	}
	answers := strings.Split(answer.Stdout, "\n")
	if !answer.Succeeded || len(answers) <= 2*len(refs) {
		r.whole = true
		return nil
	}
	var missing []timeline.LostRef
	_, stashesChanged := r.refFiles[stashLog]
	stashes := stashesIn(r.current(stashLog))
	for i, ref := range refs {
		isDropped := stashesChanged && ref.Name == stashRef && !slices.Contains(stashes, ref.Commit)
		if isDropped || strings.HasSuffix(answers[2*i], " missing") {
			lost = append(lost, ref)
		}
		if strings.HasSuffix(answers[2*i+1], " missing") {
			missing = append(missing, ref)
		}
	}
	r.lostCommits = len(missing) > 0
	r.whole = r.hasLostItsBranch(lost, missing) || r.lostObjects && !r.repacked && r.lacksObjects()
	if r.whole {
		return nil
	}
	return lost
}

// hasLostItsBranch reports whether HEAD names a branch that is gone, or the commit that its branch was at is, as when
// a repository is deleted and made anew. Whatever else git does to a branch leaves that commit in the reflog.
func (r *repository) hasLostItsBranch(lost, withoutCommit []timeline.LostRef) bool {
	among := func(refs []timeline.LostRef, head string) bool {
		branch := strings.TrimSpace(strings.TrimPrefix(head, "ref:"))
		return slices.ContainsFunc(refs, func(ref timeline.LostRef) bool { return ref.Name == branch })
	}
	now := r.current("HEAD")
	earlier := cmp.Or(r.Sample(r.refFiles["HEAD"]), now)
	return among(lost, now) || r.lostObjects && among(withoutCommit, earlier)
}

func (r *repository) lacksObjects() bool {
	answer, err := r.ask("", "fsck", "--connectivity-only", "--no-dangling", "--no-progress")
	r.lostCommits = r.lostCommits || err != nil
	return err == nil && !answer.Succeeded
}

// earlierRefs reads the refs out of the earlier versions of the files that changed. A loose ref outranks a packed one.
func (r *repository) earlierRefs() (refs []timeline.LostRef) {
	commits := map[string]string{}
	for line := range strings.Lines(r.Sample(r.refFiles["packed-refs"])) {
		if commit, name, _ := strings.Cut(strings.TrimSpace(line), " "); IsKeptRef(name) && strings.HasSuffix(line, "\n") {
			commits[name] = commit
		}
	}
	for name, content := range r.refFiles {
		if words := strings.Fields(r.Sample(content)); IsKeptRef(name) && len(words) == 1 {
			commits[name] = words[0]
		}
	}
	for _, commit := range stashesIn(r.Sample(r.refFiles[stashLog])) {
		refs = append(refs, timeline.LostRef{Repository: r.top(), Name: stashRef, Commit: commit})
		delete(commits, stashRef)
	}
	for _, name := range slices.Sorted(maps.Keys(commits)) {
		refs = append(refs, timeline.LostRef{Repository: r.top(), Name: name, Commit: commits[name]})
	}
	return refs
}

func stashesIn(list string) (commits []string) {
	for line := range strings.Lines(list) {
		if words := strings.Fields(line); len(words) > 2 {
			commits = append(commits, words[1])
		}
	}
	return commits
}

func (r *repository) current(inside string) string {
	return sampleFile(r.line.Abs(r.gitDir + "/" + inside))
}

func sampleFile(path string) string {
	file, _, err := disk.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, MaxSample))
	return string(text)
}

// Sample returns the start of a saved content, or "" if it cannot be read.
func (r *Recorder) Sample(content store.Ref) string {
	data, err := r.Store.Start(content, MaxSample)
	if err != nil {
		return ""
	}
	return string(data)
}
