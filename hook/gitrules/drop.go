package gitrules

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rmguard/hook/git"
	"rmguard/hook/rule"
)

// maxStashes bounds those whose files are listed, so that their ids fit on a command line.
const maxStashes = 200

// namesStash reports whether a reflog or update-ref command is about the stashes.
func namesStash(c *command) bool {
	editsRefs := c.line.Sub == "reflog" || c.line.Sub == "update-ref"
	return editsRefs && slices.ContainsFunc(slices.Concat(c.Operands, c.deletedOnInput()), func(ref string) bool {
		ref, _, _ = strings.Cut(strings.TrimPrefix(ref, "refs/"), "@")
		return ref == "stash"
	})
}

func bringsStashBack(c *command) bool {
	applies := c.Verb == "pop" || c.Verb == "apply"
	return c.line.Sub == "stash" && applies
}

func stashName(index int) string { return "stash@{" + strconv.Itoa(index) + "}" }

// stashTrees returns each state that the list of stashes may be in when a command runs.
func (c *command) stashTrees() []tree {
	start := tree{repo: c.repo, stashes: c.repo.stashes()}
	steps := c.repo.treeSteps(c.earlier)
	if len(steps) > 0 {
		start.files = c.repo.status(true)
	}
	return replay(c.repo.judge, start, steps)
}

func (j *Judge) dropStash(c *command) (refusal *rule.Refusal) {
	r := c.repo
	index, justOne := stashIndex(c.operand(0))
	justOne = justOne && len(c.Operands) < 2 && (c.line.Sub == "stash" && c.Verb == "drop" || c.Verb == "delete")
	isDropped := func(i int, s stash) bool {
		isMeant := i == index || !justOne
		return isMeant && !s.named
	}
	for _, t := range c.stashTrees() {
		var commits, lost []string
		for i, s := range t.stashes {
			if isDropped(i, s) && s.commit != "" {
				commits = append(commits, s.commit)
			}
		}
		contents := r.loseStashes(commits)
		for i, s := range t.stashes {
			switch {
			case !isDropped(i, s) || s.applied:
			case s.commit == "":
				others := append(r.generatedTakenBy("stash", c.earlier, everything()), r.generatedTakenBy("add", c.earlier, everything())...)
				j.loseAll(taking{repo: r, work: s.files, others: others, resetsIndex: true})
				if theirs := r.noteScope(s.files, ownWorkOf(c)); len(theirs) > 0 {
					lost = append(lost, stashName(i)+" (made by this command, of "+some(theirs.names())+")")
				}
			case !r.wasApplied(contents[s.commit]):
				j.found.Scope = append(j.found.Scope, "drop the stash "+s.commit)
				lost = append(lost, stashName(i)+" ("+s.subject+")")
			}
		}
		if len(lost) > 0 {
			refusal = cmp.Or(refusal, &rule.Refusal{
				Why:     "would drop " + count(len(lost), "stash", "stashes") + r.where() + ": " + some(lost),
				Instead: saferWay(rule.GitStash),
			})
		}
	}
	return refusal
}

// ownWorkOf returns the test for the agent's own work, or nil if an earlier step mixes a stash into the files. Such a
// stash is then lost with them.
func ownWorkOf(c *command) func(path string) bool {
	releases := func(step *command) bool { return bringsStashBack(step) || step.Verb == "branch" }
	if !slices.ContainsFunc(c.repo.treeSteps(c.earlier), releases) {
		return c.repo.ownWork()
	}
	var gone []string
	trees := c.stashTrees()
	for _, s := range c.repo.stashes() {
		if slices.ContainsFunc(trees, func(t tree) bool { return !t.hasStash(s.commit) }) {
			gone = append(gone, s.commit)
		}
	}
	if len(gone) == 0 {
		return c.repo.ownWork()
	}
	c.repo.loseStashes(gone)
	return nil
}

func (t tree) hasStash(commit string) bool {
	return slices.ContainsFunc(t.stashes, func(s stash) bool { return s.commit == commit })
}

// stashContents is what a stash holds, by name. A file that it deletes has a blob whose mode is all zeros.
type stashContents struct {
	commit       string
	made         int64 // Unix seconds
	disk, staged map[string]blob
	untracked    map[string]blob // part of disk
}

// loseStashes lists the stashes' files as versions of the files that they were taken from.
func (r *repository) loseStashes(commits []string) map[string]stashContents {
	if len(commits) > maxStashes {
		commits = commits[:maxStashes]
		r.judge.found.Unlisted = "it drops too many stashes"
	}
	contents := r.stashFiles(commits)
	for _, commit := range commits {
		if key := "stash " + commit; r.top != "" && r.judge.listed[key] == 0 {
			r.judge.markListed(key)
			r.loseVersions(contents[commit].disk, "stash-"+commit[:7])
			r.loseVersions(contents[commit].staged, "staged-"+commit[:7])
		}
	}
	return contents
}

// stashFiles reads stashes in one question. The second parent of each holds the index, and a third, if any, the
// untracked files.
func (r *repository) stashFiles(commits []string) map[string]stashContents {
	if len(commits) == 0 {
		return nil
	}
	args := []string{
		"log", "--no-walk", "--ignore-missing", "--no-show-signature", "--format=%H %ct %P",
		"--raw", "-z", "--no-abbrev", "--no-renames", "--root", "-m", "--first-parent",
	}
	for _, commit := range commits {
		args = append(args, commit, commit+"^2", commit+"^3")
	}
	changes := map[string]map[string]blob{}
	headers := map[string][]string{}
	var current map[string]blob
	for items := git.Records(r.history().ask(append(args, "--")...)); len(items) > 0; items = items[1:] {
		switch fields := strings.Fields(items[0]); {
		case len(fields) == 0:
		case fields[0][0] != ':':
			current = map[string]blob{}
			changes[fields[0]] = current
			headers[fields[0]] = fields[1:]
		case len(fields) == 5 && len(items) > 1 && current != nil:
			items = items[1:]
			current[items[0]] = blob{mode: fields[1], id: fields[3], isNew: fields[4] == "A"}
		}
	}
	contents := map[string]stashContents{}
	for _, commit := range commits {
		s := stashContents{commit: commit, disk: map[string]blob{}}
		maps.Copy(s.disk, changes[commit])
		if header := headers[commit]; len(header) > 2 {
			s.made, _ = strconv.ParseInt(header[0], 10, 64)
			parents := header[1:]
			s.staged = maps.Clone(changes[parents[1]])
			for _, untracked := range parents[2:] {
				maps.Copy(s.disk, changes[untracked])
				s.untracked = changes[untracked]
			}
		}
		maps.DeleteFunc(s.staged, func(name string, version blob) bool { return s.disk[name] == version })
		contents[commit] = s
	}
	return contents
}
