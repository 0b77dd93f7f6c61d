package turns

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/history"
	"rmguard/hook/record"
	"rmguard/hook/store"
	"rmguard/hook/timeline"
	"rmguard/shells/paths"
)

const (
	// maxAsked bounds the files that git is asked about, and maxRepositories the runs of git.
	maxAsked, maxRepositories = 1000, 4
	// largestHashed bounds a file whose name in git is worked out.
	largestHashed = 8 << 20
	gitPatience   = time.Second
)

// blobsAt returns the id that git has for each path in each of some trees, or "" where it has none. It returns nil if git
// gives no answer.
func blobsAt(r *record.Recorder, top string, files, trees []string) (ids [][]string) {
	var questions strings.Builder
	for _, file := range files {
		relative := file[len(top)+1:]
		if strings.Contains(relative, "\n") {
			relative = ".git" // which no tree has
		}
		for _, tree := range trees {
			questions.WriteString(tree + ":" + relative + "\n")
		}
	}
	answer, _ := r.Ask(top, time.Now().Add(gitPatience), questions.String(), "cat-file", "--batch-check=%(objectname)")
	lines := strings.Split(answer.Stdout, "\n")
	if len(lines) <= len(files)*len(trees) {
		return nil
	}
	for i, line := range lines {
		if strings.Contains(line, " ") {
			lines[i] = ""
		}
	}
	return slices.Collect(slices.Chunk(lines[:len(files)*len(trees)], len(trees)))
}

// isAmongBlobs reports whether a content is one of git's, as it is or as git stores a text with Windows' line ends.
func isAmongBlobs(r *record.Recorder, content store.Ref, ids []string) bool {
	longest := slices.MaxFunc(ids, func(a, b string) int { return len(a) - len(b) })
	if longest == "" || content.Size > largestHashed {
		return false
	}
	data, err := r.Store.Get(content, nil)
	if err != nil {
		return false
	}
	return slices.Contains(ids, blobID(data, len(longest))) ||
		bytes.Contains(data, []byte("\r\n")) && slices.Contains(ids, blobID(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), len(longest)))
}

func blobID(data []byte, digits int) string {
	hash := sha1.New()
	if digits == 2*sha256.Size {
		hash = sha256.New()
	}
	_, _ = fmt.Fprintf(hash, "blob %d\x00", len(data))
	_, _ = hash.Write(data)
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// byRepository groups paths by the top of the repository around each. Those in none are left out.
func byRepository(r *record.Recorder, files []string) map[string][]string {
	groups, tops := map[string][]string{}, map[string]string{}
	for _, file := range files {
		folder := path.Dir(file)
		top, isKnown := tops[folder]
		if !isKnown {
			top = paths.RepositoryTop(r.Machine, folder)
			tops[folder] = top
		}
		if top != "" {
			groups[top] = append(groups[top], file)
		}
	}
	return groups
}

// notInGit drops the changes whose earlier content git has under the same path: in the index, the last commits, the commit
// that was checked out before, or the stash with its untracked files.
func notInGit(r *record.Recorder, changes []history.Change, earlierHead timeline.Head) []history.Change {
	shelves := []string{":0", "HEAD", "HEAD~", "@{-1}", "refs/stash", "refs/stash^3"}
	if earlierHead.Commit != "" {
		shelves = append(shelves, earlierHead.Commit)
	}
	contents := map[string]store.Ref{}
	for _, c := range changes {
		contents[c.Path] = c.Before.Content
	}
	isInGit := map[string]bool{}
	groups := byRepository(r, slices.Sorted(maps.Keys(contents)))
	for _, top := range slices.Sorted(maps.Keys(groups))[:min(len(groups), maxRepositories)] {
		files := groups[top]
		asked := files[:min(len(files), maxAsked)]
		held := 0
		for i, ids := range blobsAt(r, top, asked, shelves) {
			// A file too large to hash, as one in Git LFS, counts as held if the earlier commit has its name.
			isLarge := contents[asked[i]].Size > largestHashed && earlierHead.Commit != "" && ids[len(ids)-1] != ids[1]
			if isInGit[asked[i]] = isLarge || isAmongBlobs(r, contents[asked[i]], ids); isInGit[asked[i]] {
				held++
			}
		}
		for _, file := range files[len(asked):] { // a switch of branches changes thousands, and the first speak for the rest
			isInGit[file] = held == len(asked)
		}
	}
	return slices.DeleteFunc(changes, func(c history.Change) bool { return isInGit[c.Path] })
}

// notInWorktrees drops the files that went with a linked worktree and that the workspace's repository has at the tip of a
// branch, under the same path. all are the changes among which the worktree's .git file went.
func notInWorktrees(r *record.Recorder, lost, all []history.Change) []history.Change {
	for _, link := range all {
		isGone := path.Base(link.Path) == ".git" && link.Before.Kind == disk.File && link.After.Kind == disk.Absent
		if !isGone || len(lost) == 0 || r.Root == "" {
			continue
		}
		top := path.Dir(link.Path)
		var files []string
		for _, c := range lost {
			if r.Within(c.Path, top) && len(files) < maxAsked {
				files = append(files, r.Root+c.Path[len(top):])
			}
		}
		if len(files) == 0 {
			continue
		}
		const latest = "--sort=-committerdate"
		answer, _ := r.Ask(r.Root, time.Now().Add(gitPatience), "", "for-each-ref", latest, "--count=8", "--format=%(objectname)", "refs/heads")
		ids := blobsAt(r, r.Root, files, append(strings.Fields(answer.Stdout), "HEAD"))
		holdsAll := len(ids) > 0
		lost = slices.DeleteFunc(lost, func(c history.Change) bool {
			if !r.Within(c.Path, top) {
				return false
			}
			if len(ids) == 0 { // the first speak for the rest
				return holdsAll
			}
			isHeld := isAmongBlobs(r, c.Before.Content, ids[0])
			ids = ids[1:]
			holdsAll = holdsAll && isHeld
			return isHeld
		})
	}
	return lost
}
