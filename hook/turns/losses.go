package turns

import (
	"crypto/sha1"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rmguard/hook/checkpoint"
	"rmguard/hook/store"
	"rmguard/hook/turnstate"
)

const (
	// largeDelete is the size from which a person would expect a delete to have freed space.
	largeDelete = 100 << 20
	// The most files that are read, to see whether they were wholly replaced, and whether git has them after all.
	maxCompared = 200
	maxHashed   = 200
)

// losses is what a turn lost that the person should hear of. Its paths are native and absolute.
type losses struct {
	deleted, replaced, unsaved, repositories []string
	// stillHeld says that a large delete has freed no space.
	stillHeld bool
	// recorded says that the turn has an entry to look at.
	recorded bool
}

// note finds, among a turn's changes, what was removed or wholly replaced and that git cannot bring back.
func (l *losses) note(p *project, s *session, found findings) {
	l.recorded = s.Entries > 0
	// What the hook could not save, the checkpoint may have had.
	l.unsaved = slices.DeleteFunc(l.unsaved, func(path string) bool { return p.holdsAllOf(s, path, found.Changes) })
	if len(found.Changes) == 0 {
		return
	}
	var lost []checkpoint.Change
	compared := 0
	for _, c := range p.candidates(s, found, l) {
		switch {
		case c.After.Kind != checkpoint.File:
			lost = append(lost, c)
		case compared < maxCompared || c.After.Size == 0:
			compared++
			if isWhollyReplaced(p.contentOf(c.Before.Ref), sample(os.Open(c.Path))) {
				lost = append(lost, c)
			}
		}
	}
	for _, c := range p.notInGit(lost) {
		if c.After.Kind == checkpoint.Absent {
			l.deleted = append(l.deleted, c.Path)
		} else {
			l.replaced = append(l.replaced, c.Path)
		}
	}
}

// candidates returns the changes to files that held uncommitted content when the turn began, and that were not just
// moved. It notes in l what needs no closer look.
func (p *project) candidates(s *session, found findings, l *losses) (files []checkpoint.Change) {
	changes := found.Changes
	l.repositories = found.broken
	marks := turnstate.Session{Dir: p.guard, ID: s.ID}.Marks(s.Turn)
	moved := map[fingerprint]bool{}
	for _, c := range changes {
		if c.After.Kind == checkpoint.File {
			moved[fingerprint{size: c.After.Size, modified: c.After.Modified}] = true
		}
		if c.After.Held && c.Before.Kind == checkpoint.Absent {
			moved[fingerprint{content: c.After.Ref}] = true
		}
	}
	var held int64
	for _, c := range changes {
		was := c.Before
		isMoved := moved[fingerprint{size: was.Size, modified: was.Modified}] && c.After.Kind == checkpoint.Absent
		isMoved = isMoved || was.Held && moved[fingerprint{content: was.Ref}]
		was.Held = was.Held && !p.isEvicted(c)
		if was.Held && !isMoved && c.After.Kind == checkpoint.Absent {
			held += was.Size
		}
		relative, err := filepath.Rel(p.Root, c.Path)
		relative = filepath.ToSlash(relative)
		gitDir, inside, inGit := splitAtGit(filepath.ToSlash(c.Path))
		switch {
		case inGit:
			if inside == "HEAD" && moved[fingerprint{size: was.Size, modified: was.Modified}] && c.After.Kind == checkpoint.Absent {
				l.repositories = slices.DeleteFunc(l.repositories, func(path string) bool { return path == filepath.FromSlash(gitDir) })
			}
		case was.Kind != checkpoint.File, was.Size == 0, was.Probable, isMoved:
		case was.Modified > s.Began.UnixNano() && !p.within(c.Path, p.Root): // the turn made it, outside the workspace
		case err == nil && filepath.IsLocal(relative) && marks.OwnerOf(relative) == turnstate.Nobody:
		case was.Held:
			files = append(files, c)
		case c.After.Kind != checkpoint.File || c.After.Size < was.Size/2:
			l.unsaved = append(l.unsaved, c.Path)
		}
	}
	l.stillHeld = l.stillHeld || held >= largeDelete
	return files
}

// isEvicted reports whether the store has dropped a large earlier version to make room while the turn ran.
func (p *project) isEvicted(c checkpoint.Change) bool {
	if !c.Before.Ref.HasOwnFile() {
		return false
	}
	_, err := p.reader.Check(itemOf(c.Path, c.Before))
	return err != nil
}

// fingerprint knows a file again in another place, by its content or else by its size and time.
type fingerprint struct {
	content        store.Ref
	size, modified int64
}

// holdsAllOf reports whether the turn's checkpoints have all that was at or below a path.
func (p *project) holdsAllOf(s *session, path string, changes []checkpoint.Change) bool {
	if !p.sawAtStart(s, filepath.Join(path, "any")) || len(s.Unreached) > 0 {
		return false
	}
	return !slices.ContainsFunc(changes, func(c checkpoint.Change) bool { return isUnsaved(c.Before) && p.within(c.Path, path) })
}

// shelves are the places in which a turn may have left a file with git before it lost it: the index, the last commits,
// the branch that it came from, and the stash with its untracked files.
var shelves = [...]string{":0", "HEAD", "HEAD~", "@{-1}", "refs/stash", "refs/stash^3"}

// notInGit drops the changes whose earlier content git has under the same path.
func (p *project) notInGit(changes []checkpoint.Change) []checkpoint.Change {
	if p.Head.Commit == "" || len(changes) == 0 || len(changes) > maxHashed {
		return changes
	}
	var questions strings.Builder
	for _, c := range changes {
		relative, err := filepath.Rel(p.Root, c.Path)
		if err != nil || !filepath.IsLocal(relative) || strings.Contains(relative, "\n") {
			relative = ".git" // which no tree has
		}
		for _, shelf := range shelves {
			questions.WriteString(shelf + ":" + filepath.ToSlash(relative) + "\n")
		}
	}
	output, _ := p.Git.Ask(p.Root, p.deadline, questions.String(), "cat-file", "--batch-check=%(objectname)")
	answers := strings.Split(output, "\n")
	if len(answers) <= len(changes)*len(shelves) {
		return changes
	}
	var missing []checkpoint.Change
	for i, c := range changes {
		if !slices.Contains(answers[i*len(shelves):][:len(shelves)], p.blobID(c.Before.Ref)) {
			missing = append(missing, c)
		}
	}
	return missing
}

// blobID is git's name for a content, or a name that git does not know if the content is large or cannot be read.
func (p *project) blobID(content store.Ref) string {
	hash := sha1.New()
	_, _ = fmt.Fprintf(hash, "blob %d\x00", content.Size)
	_, _ = io.WriteString(hash, p.contentOf(content))
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// isWhollyReplaced reports whether less than a quarter of a file's words are left in it. Words outlast a formatter,
// which changes every line, and they show in a database as they do in text.
func isWhollyReplaced(before, after string) bool {
	isBreak := func(r rune) bool { return r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	isLeft := map[string]bool{}
	for word := range strings.FieldsFuncSeq(before, isBreak) {
		isLeft[word] = false
	}
	all, left := 0, 0
	for word := range strings.FieldsFuncSeq(after, isBreak) {
		if counted, was := isLeft[word]; was && !counted {
			isLeft[word], left = true, left+len(word)
		}
	}
	for word := range isLeft {
		all += len(word)
	}
	return left*4 < all
}
