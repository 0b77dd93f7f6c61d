package turns

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rmguard/hook/checkpoint"
	"rmguard/hook/store"
)

// lostRef is a branch, tag or stash that a repository no longer has.
type lostRef struct{ Repository, Name, Commit string }

// splitAtGit returns the .git folder that a path with forward slashes is or lies in, and the rest of the path.
func splitAtGit(file string) (gitDir, inside string, found bool) {
	before, after, found := strings.Cut("/"+file+"/", "/.git/")
	if !found {
		return "", "", false
	}
	return file[:len(before)+len(".git")], strings.TrimSuffix(after, "/"), true
}

// siftRepositories drops the changes that git makes to a sound repository in its ordinary work, since a rewind must not
// move its refs. Of a repository that came, went or was broken, all changes stay. It makes paths absolute.
func (p *project) siftRepositories(changes []checkpoint.Change) (found findings) {
	repositories := map[string]*repository{}
	for i := range changes {
		if gitDir, inside, inGit := splitAtGit(changes[i].Path); inGit {
			if repositories[gitDir] == nil {
				repositories[gitDir] = &repository{top: p.Native(path.Dir(gitDir)), refFiles: map[string]store.Ref{}}
			}
			r := repositories[gitDir]
			r.note(inside, &changes[i])
			if part := p.lostPart(inside, &changes[i]); part != "" {
				r.lostParts = append(r.lostParts, part)
			}
		}
	}
	for _, gitDir := range slices.Sorted(maps.Keys(repositories)) {
		r := repositories[gitDir]
		found.LostRefs = append(found.LostRefs, p.examine(r)...)
		if r.whole && r.hadHistory() {
			found.broken = append(found.broken, p.Native(gitDir))
		}
		for _, part := range r.lostParts {
			if isSubmodule(part) && !r.whole {
				found.broken = append(found.broken, p.Native(path.Join(gitDir, part)))
			}
		}
	}
	found.Changes = slices.DeleteFunc(changes, func(c checkpoint.Change) bool {
		gitDir, inside, inGit := splitAtGit(c.Path)
		return inGit && !repositories[gitDir].keeps(inside, c)
	})
	for i := range found.Changes {
		found.Changes[i].Path = p.Native(found.Changes[i].Path)
	}
	return found
}

// repository is what has happened in one .git.
type repository struct {
	top string
	// whole says that it came, went or is broken.
	whole bool
	// suspect says that something changed which a repository cannot do without.
	suspect, lostObjects, lostCommits bool
	// repacked says that it has a new pack, which explains the objects that are gone.
	repacked bool
	// lostParts are the folders of its submodules and worktrees that are gone. Each ends in a slash.
	lostParts []string
	// refFiles holds the earlier contents of HEAD, packed-refs, loose refs and the list of stashes, by their names.
	refFiles map[string]store.Ref
}

func (r *repository) note(inside string, c *checkpoint.Change) {
	switch {
	case inside == "":
		r.whole = c.Before.Kind != checkpoint.Folder || c.After.Kind != checkpoint.Folder
	case c.Before.Kind == checkpoint.Absent:
		r.repacked = r.repacked || strings.HasPrefix(inside, "objects/pack/")
	case strings.HasPrefix(inside, "objects/") && !strings.HasPrefix(inside, "objects/info"):
		r.lostObjects = r.lostObjects || c.Before.Kind == checkpoint.File
	case isKeptRef(inside):
		r.refFiles[inside] = c.Before.Ref
		r.suspect = r.suspect || c.After.Size != c.Before.Size // a commit only puts one id in the place of another
	case inside == "HEAD", inside == "packed-refs", inside == stashLog:
		r.refFiles[inside], r.suspect = c.Before.Ref, true
	case inside == "config", inside == "objects", inside == "refs":
		r.suspect = true
	}
}

func (r *repository) hadHistory() bool { return r.lostObjects || r.suspect }

func isKeptRef(name string) bool {
	return strings.HasPrefix(name, "refs/heads/") || strings.HasPrefix(name, "refs/tags/") || name == stashRef
}

func isWrittenByPeople(inside string) bool {
	isHook := inside == "hooks" || strings.HasPrefix(inside, "hooks/") && !strings.HasSuffix(inside, ".sample")
	return isHook || inside == "config" || inside == "info/exclude"
}

func (r *repository) keeps(inside string, c checkpoint.Change) bool {
	isGone := c.After.Kind == checkpoint.Absent
	switch {
	case r.whole, isWrittenByPeople(inside), isGone && r.isOfLostPart(inside):
		return true
	case inside == "index":
		return isGone || c.After.Size == 0
	case strings.HasPrefix(inside, "objects/"):
		return r.lostCommits && isGone
	}
	return false
}

// examine asks git whether a repository is still sound, if its changes give reason to, and which refs it has lost.
func (p *project) examine(r *repository) (lost []lostRef) {
	if r.whole || !r.suspect && !r.lostObjects {
		return nil
	}
	refs := p.earlierRefs(r)
	var questions strings.Builder
	for _, ref := range refs {
		questions.WriteString(ref.Name + "\n" + ref.Commit + "\n")
	}
	output, err := p.Git.Ask(r.top, p.deadline, questions.String(), "cat-file", "--batch-check=%(objecttype)")
	if errors.Is(err, checkpoint.ErrNoAnswer) {
		r.lostCommits = r.lostObjects && !r.repacked // objects that were not needed do no harm when they come back
		return nil
	}
	answers := strings.Split(output, "\n")
	if err != nil || len(answers) <= 2*len(refs) {
		r.whole = true
		return nil
	}
	var missing []lostRef
	_, stashesChanged := r.refFiles[stashLog]
	stashes := currentStashes(r.top)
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
	if r.whole = p.hasLostItsBranch(r, lost, missing) || r.lostObjects && !r.repacked && p.lacksObjects(r); r.whole {
		return nil
	}
	return lost
}

// hasLostItsBranch reports whether HEAD names a branch that is gone, or the commit that its branch was at is, as when
// a repository is deleted and made anew. Whatever else git does to a branch leaves that commit in the reflog.
func (p *project) hasLostItsBranch(r *repository, lost, withoutCommit []lostRef) bool {
	among := func(refs []lostRef, head string) bool {
		branch := strings.TrimSpace(strings.TrimPrefix(head, "ref:"))
		return slices.ContainsFunc(refs, func(ref lostRef) bool { return ref.Name == branch })
	}
	now := sample(os.Open(filepath.Join(r.top, ".git", "HEAD")))
	earlier := cmp.Or(p.contentOf(r.refFiles["HEAD"]), now)
	return among(lost, now) || r.lostObjects && among(withoutCommit, earlier)
}

func (p *project) lacksObjects(r *repository) bool {
	_, err := p.Git.Ask(r.top, p.deadline, "", "fsck", "--connectivity-only", "--no-dangling", "--no-progress")
	if errors.Is(err, checkpoint.ErrNoAnswer) {
		r.lostCommits = true
		return false
	}
	return err != nil
}

// earlierRefs reads the refs out of the earlier versions of the files that changed. A loose ref outranks a packed one.
func (p *project) earlierRefs(r *repository) (refs []lostRef) {
	commits := map[string]string{}
	for line := range strings.Lines(p.contentOf(r.refFiles["packed-refs"])) {
		if commit, name, _ := strings.Cut(strings.TrimSpace(line), " "); isKeptRef(name) && strings.HasSuffix(line, "\n") {
			commits[name] = commit
		}
	}
	for name, content := range r.refFiles {
		if words := strings.Fields(p.contentOf(content)); isKeptRef(name) && len(words) == 1 {
			commits[name] = words[0]
		}
	}
	if refs = p.earlierStashes(r.top, r.refFiles[stashLog]); len(refs) > 0 {
		delete(commits, stashRef)
	}
	for _, name := range slices.Sorted(maps.Keys(commits)) {
		refs = append(refs, lostRef{r.top, name, commits[name]})
	}
	return refs
}

// maxSample is as much of a content as is read to judge it.
const maxSample = 256 << 10

// contentOf returns the start of a saved content, or as much as can be read.
func (p *project) contentOf(content store.Ref) string { return sample(p.reader.Open(content)) }

func sample(content io.ReadCloser, err error) string {
	if err != nil {
		return ""
	}
	defer content.Close()
	text, _ := io.ReadAll(io.LimitReader(content, maxSample))
	return string(text)
}
