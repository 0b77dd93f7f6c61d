package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rmguard/hook/places"
)

// Git asks git questions that change nothing. With no Program there are no answers.
type Git struct {
	Program     string
	Environment []string
}

// ErrNoAnswer means that git is missing or was too slow, as opposed to answering with an error.
var ErrNoAnswer = errors.New("git gave no answer")

// Ask runs git in the top folder of a repository, and never in one further up.
func (g Git) Ask(top string, deadline time.Time, input string, args ...string) (string, error) {
	if g.Program == "" {
		return "", ErrNoAnswer
	}
	running, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	git := exec.CommandContext(running, g.Program, append([]string{"-c", "core.fsmonitor="}, args...)...)
	git.Dir, git.WaitDelay = top, 100*time.Millisecond
	git.Env = append(slices.Clip(g.Environment), "GIT_CEILING_DIRECTORIES="+filepath.Dir(top))
	var output strings.Builder
	git.Stdin, git.Stdout = strings.NewReader(input), &output
	err := git.Run()
	if err != nil && (running.Err() != nil || git.ProcessState == nil) {
		return "", ErrNoAnswer
	}
	return output.String(), err
}

// Head is where a repository's HEAD stands. It is zero when there is no repository or no commit.
type Head struct {
	Commit string
	// Branch is a short name, or "" when HEAD is detached.
	Branch string
}

func (g Git) head(top string, deadline time.Time) Head {
	output, err := g.Ask(top, deadline, "", "rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--")
	lines := strings.Split(output, "\n")
	if err != nil || len(lines) < 2 {
		return Head{}
	}
	if branch, attached := strings.CutPrefix(lines[1], "refs/heads/"); attached {
		return Head{lines[0], branch}
	}
	return Head{Commit: lines[0]}
}

// gitStamp changes whenever git's index or HEAD does. It follows a linked worktree's .git out of the workspace.
func gitStamp(top string) (stamp string) {
	dir := filepath.Join(top, ".git")
	if info, err := os.Stat(dir); err != nil {
		return ""
	} else if info.Mode().IsRegular() {
		text, _ := os.ReadFile(dir)
		if dir = strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:")); !filepath.IsAbs(dir) {
			dir = filepath.Join(top, dir)
		}
	}
	for _, name := range [...]string{"index", "HEAD", "logs/HEAD"} {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			stamp += fmt.Sprint(name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}

// readTracked finds the regenerable names that git tracks, if git's state has moved, and reports whether it has.
func (p *Project) readTracked(deadline time.Time) (moved bool) {
	stamp := gitStamp(p.Root)
	if stamp == p.GitStamp {
		return false
	}
	files, err := p.Git.Ask(p.Root, deadline, "", "ls-files", "-z")
	if !errors.Is(err, ErrNoAnswer) || p.Git.Program == "" {
		p.GitStamp = stamp
	}
	if err != nil { // what was tracked stays watched, which matters most when the repository has just been lost
		return true
	}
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
	p.Tracked = slices.Sorted(maps.Keys(tracked))
	return true
}
