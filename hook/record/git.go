package record

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/git"
	"rmguard/hook/places"
	"rmguard/hook/timeline"
)

// maxRepositories bounds the runs of git status. All that lies in a further repository counts as uncommitted.
const maxRepositories = 16

// Ask puts a question to the repository at top, and never to one further up. A failure is an answer, and no error.
func (r *Recorder) Ask(top string, deadline time.Time, input string, args ...string) (git.Answer, error) {
	if deadline.IsZero() {
		deadline = time.Now().Add(time.Minute)
	}
	return r.Git.Ask(git.Question{Dir: top, AtTop: true, Args: args, Input: input, Deadline: deadline})
}

func stampOf(folder string, names ...string) (stamp string) {
	for _, name := range names {
		stat, _ := disk.Look(folder + "/" + name)
		stamp += fmt.Sprint(stat.Size, stat.Modified, " ")
	}
	return stamp
}

// readGit brings the hints up to date, and asks git only if its files have moved. It reports whether HEAD has.
func (r *Recorder) readGit(root string, h *hints, deadline time.Time) (hasMoved bool) {
	folders, isSound := git.FoldersOf(r.Machine, root)
	if !isSound { // what was tracked stays watched, which matters most when the repository has just been lost
		return false
	}
	if stamp := stampOf(folders.Own, "index"); stamp != h.indexStamp {
		answer, err := r.Ask(root, deadline, "", "ls-files", "-z")
		if !errors.Is(err, git.ErrLate) {
			h.indexStamp = stamp
		}
		if answer.Succeeded {
			h.tracked = regenerableAmong(answer.Stdout)
		}
	}
	stamp := stampOf(folders.Own, "HEAD", "logs/HEAD", "reftable/tables.list")
	if stamp == h.headStamp {
		return false
	}
	answer, err := r.Ask(root, deadline, "", "rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--")
	if errors.Is(err, git.ErrLate) {
		return false
	}
	earlier := h.head
	h.headStamp, h.head = stamp, timeline.Head{}
	if lines := strings.Split(answer.Stdout, "\n"); answer.Succeeded && len(lines) > 1 {
		h.head.Commit = lines[0]
		if branch, isAttached := strings.CutPrefix(lines[1], "refs/heads/"); isAttached {
			h.head.Branch = branch
		}
	}
	return h.head != earlier
}

// regenerableAmong returns the files, and the folders above them, whose names say regenerable.
func regenerableAmong(files string) []string {
	tracked, lastFolder := map[string]bool{}, "."
	for file := range strings.SplitSeq(files, "\x00") {
		folder, name := path.Split(file)
		if places.WorthOfName(name, false) != places.Precious || places.WorthOfName(name, true) != places.Precious {
			tracked[file] = true // a submodule is listed as a file
		}
		if name == places.CacheTag {
			tracked[path.Dir(file)] = true
		}
		if folder == lastFolder {
			continue
		}
		lastFolder = folder
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			if places.WorthOfName(path.Base(dir), true) != places.Precious {
				tracked[dir] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(tracked))
}

// uncommitted lists what a repository does not hold, from its top. A folder stands for all that is in it.
func (r *Recorder) uncommitted(top string, withIgnored bool, deadline time.Time) (names []string, isKnown bool) {
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=all"}
	if withIgnored {
		args = append(args, "--ignored=matching")
	}
	answer, _ := r.Ask(top, deadline, "", args...)
	for _, line := range git.Records(answer.Stdout) {
		if len(line) > len("XY ") {
			names = append(names, strings.TrimSuffix(line[len("XY "):], "/"))
		}
	}
	return names, answer.Succeeded
}

// committedIn returns the test for the files that git holds unchanged. Where it gives no answer in time, it holds none.
func (r *Recorder) committedIn(line *timeline.Timeline) func([]string, time.Time) func(string) bool {
	return func(repositories []string, deadline time.Time) func(string) bool {
		isHeld := map[string]bool{}
		slices.Sort(repositories)
		for i, top := range repositories {
			isHeld[top] = false
			if i < maxRepositories {
				var names []string
				names, isHeld[top] = r.uncommitted(line.Abs(top), true, deadline)
				for _, name := range names {
					isHeld[timeline.Join(top, name)] = false
				}
			}
		}
		return func(file string) bool {
			for {
				if held, isKnown := isHeld[file]; isKnown || file == "" {
					return held
				}
				file, _ = timeline.Split(file)
			}
		}
	}
}
