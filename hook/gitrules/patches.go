package gitrules

import (
	"slices"
	"strconv"
	"strings"
)

// The bounds on the search for a squashed or rebased copy of a branch.
const (
	maxCommits   = 500
	maxPathspecs = 100
	maxGlance    = 20
)

// commit is a commit with its changes, in a form that does not depend on where in the files they were made.
type commit struct {
	id, subject string
	parents     []string
	names       []string
	patch       string
}

// changes runs git log or git diff, with nothing of the repository's own to render the patches.
func (r *repository) changes(sub string, args ...string) []commit {
	options := []string{
		"-c", "log.follow=false", "-c", "core.quotePath=true",
		"-c", "core.precomposeUnicode=false", "--literal-pathspecs", sub, // the names come from commits, in their spelling
		"--raw", "-p", "-U0", "--full-index", "--no-renames", "--no-color", "--no-textconv", "--no-ext-diff", "--submodule=short",
	}
	commits := []commit{{}}
	if sub == "log" {
		commits = nil
		options = append(options, "--root", "--cc", "--no-show-signature", "--ignore-missing",
			"--format=%x00%H %P%x00%s", "--max-count="+strconv.Itoa(maxCommits))
	}
	var patch strings.Builder
	blobs := ""
	for line := range strings.Lines(r.ask(append(options, args...)...)) {
		if header, starts := strings.CutPrefix(line, "\x00"); starts {
			ids, subject, _ := strings.Cut(header, "\x00")
			id, parents, _ := strings.Cut(ids, " ")
			commits = append(commits, commit{id: id, parents: strings.Fields(parents), subject: strings.TrimSpace(subject)})
			patch.Reset()
			continue
		}
		if len(commits) == 0 {
			continue
		}
		last := &commits[len(commits)-1]
		switch {
		case line[0] == ':':
			_, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			last.names = append(last.names, unquote(name))
		case strings.HasPrefix(line, "index "):
			blobs = line
		case strings.HasPrefix(line, "Binary files "):
			patch.WriteString(blobs)
		case line[0] != '@' && line[0] != '\n':
			patch.WriteString(line)
		}
		last.patch = patch.String()
	}
	return commits
}

// unmerged returns the commits of a revision whose changes the other refs lack. They may have them as the same
// commits, as copies of each, or squashed into one.
func (r *repository) unmerged(revision string, others, picks []string) []commit {
	glance := r.startGlance(revision, others)
	own := r.changes("log", slices.Concat([]string{revision, "--not"}, others, []string{"--"})...)
	touched := r.judge.require(glance)
	var picked, names []string
	for _, pick := range picks {
		picked = append(picked, strings.Fields(r.ask("rev-list", "--ignore-missing", "--no-walk", pick, "--"))...)
	}
	lost := slices.DeleteFunc(slices.Clone(own), func(c commit) bool { return c.patch == "" || slices.Contains(picked, c.id) })
	if len(own) == maxCommits {
		return own
	}
	if len(lost) == 0 {
		return nil
	}
	for _, c := range own {
		names = append(names, c.names...)
	}
	if !mayTouch(touched, names) {
		return lost
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) > maxPathspecs {
		names = nil
	}
	notItsOwn := slices.Concat([]string{"--no-merges", "--full-history"}, others, []string{"^" + revision, "--"})
	elsewhere := r.changes("log", append(notItsOwn, names...)...)
	if len(elsewhere) == 0 {
		return lost
	}
	isCopied := func(c commit) bool {
		return c.patch != "" && slices.ContainsFunc(elsewhere, func(other commit) bool { return other.patch == c.patch })
	}
	lost = slices.DeleteFunc(lost, isCopied)
	if len(lost) == 0 {
		return nil
	}
	for _, base := range r.forkPoints(revision, own, elsewhere) {
		if isCopied(r.changes("diff", slices.Concat([]string{base, revision, "--"}, names)...)[0]) {
			return nil
		}
	}
	return lost
}

// startGlance asks which files the latest commits of the other refs touch. It runs beside the first question, and
// often saves the wait for a second.
func (r *repository) startGlance(revision string, others []string) *query {
	options := []string{
		"-c", "log.follow=false", "-c", "core.quotePath=true", "log", "--no-merges", "--root", "--name-only", "--no-renames",
		"--no-color", "--no-show-signature", "--ignore-missing", "--format=%x00", "--max-count=" + strconv.Itoa(maxGlance),
	}
	return r.start(slices.Concat(options, others, []string{"^" + revision, "--"})...)
}

// mayTouch is false if a glance saw all the commits, and none of them changes any of the files.
func mayTouch(glance string, names []string) bool {
	return strings.Count(glance, "\x00") == maxGlance ||
		slices.ContainsFunc(strings.Split(glance, "\n"), func(name string) bool { return slices.Contains(names, unquote(name)) })
}

// forkPoints returns the commits from which a squash of the revision may have been measured: where its own commits
// start, and, for one that is partly pushed, where it leaves the history of the latest candidate.
func (r *repository) forkPoints(revision string, own, candidates []commit) (bases []string) {
	for _, c := range own {
		for _, parent := range c.parents {
			if len(bases) < 3 && !slices.ContainsFunc(own, func(other commit) bool { return other.id == parent }) {
				bases = append(bases, parent)
			}
		}
	}
	if base, found := r.try("merge-base", revision, candidates[0].id); found {
		bases = append(bases, strings.TrimSpace(base))
	}
	return bases
}
