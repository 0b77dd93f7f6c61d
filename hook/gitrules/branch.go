package gitrules

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/gitargs"
	"rmguard/shells/paths"
)

// deletedBranches returns the full names of the branches that branch -D or update-ref deletes. They may hold unknowns.
func deletedBranches(c *command) (names []string) {
	if c.line.Sub == "branch" {
		// A list that has been through sed or awk is unknown, and then the step before tells what it was.
		last := len(c.earlier) - 1
		followsMerged := last >= 0 && gitargs.ListsMerged(c.earlier[last].line.Sub, c.earlier[last].Options)
		for _, name := range c.Operands {
			switch {
			case strings.Contains(name, shells.Unknown+"merged"), name == shells.Unknown && followsMerged:
			case name == "-" || strings.HasPrefix(name, "@{"): // a branch that was checked out before
				names = append(names, heads+shells.Unknown)
			case !strings.ContainsAny(name, "*?["): // which no branch's name holds
				names = append(names, heads+name)
			}
		}
		return names
	}
	if c.Has("d") {
		names = []string{c.operand(0)}
	}
	names = append(names, c.deletedOnInput()...)
	for i, name := range names {
		if name == shells.Unknown && c.followsListOfBranches() {
			names[i] = heads + name
		}
	}
	return slices.DeleteFunc(names, func(ref string) bool { return !strings.HasPrefix(ref, heads) && ref != "HEAD" })
}

// deletedOnInput returns the refs that the input of update-ref --stdin deletes, by that word or by an id of zeros.
func (c *command) deletedOnInput() (refs []string) {
	input := c.Stdin
	if c.Has("z") {
		input = strings.NewReplacer("\x00\x00", "\n", "\x00delete ", "\ndelete ").Replace(input)
	}
	for line := range strings.Lines(input) {
		words := strings.Fields(line)
		setsToNothing := len(words) > 2 && words[0] == "update" && strings.Trim(words[2], "0") == ""
		deletes := len(words) > 1 && words[0] == "delete"
		if deletes || setsToNothing {
			refs = append(refs, words[1])
		}
	}
	return refs
}

// followsListOfBranches reports whether the step before may have printed the full name of a branch that is not merged.
func (c *command) followsListOfBranches() bool {
	if len(c.earlier) == 0 {
		return false
	}
	list := c.earlier[len(c.earlier)-1]
	hasBranches := func(prefix string) bool { return strings.HasPrefix(heads, prefix) || strings.HasPrefix(prefix, heads) }
	mayListBranches := len(list.Operands) == 0 || slices.ContainsFunc(list.Operands, hasBranches)
	return list.line.Sub == "for-each-ref" && mayListBranches && !gitargs.ListsMerged(list.line.Sub, list.Options)
}

// victims returns the branches that a command deletes or replaces.
func (m refs) victims(c *command) (victims []string) {
	if c.line.Sub == "branch" && !c.Has("D", "delete") {
		if from, to := m.renaming(c); from != to && !isUnknown(to) {
			return []string{to}
		}
		return nil
	}
	for _, name := range deletedBranches(c) {
		switch {
		case name == "HEAD":
			victims = append(victims, m.head(c))
		case name == m.head(c) && c.line.Sub == "branch" && c.repo.top != "": // git refuses that itself
		case !isUnknown(name):
			victims = append(victims, name)
		default:
			glob := pattern{glob: strings.ReplaceAll(name, shells.Unknown, "*")}
			all := slices.AppendSeq(strings.Fields(m.repo.ask("for-each-ref", "--format=%(refname)", heads)), maps.Keys(m.tips))
			victims = append(victims, slices.DeleteFunc(all, func(ref string) bool { return ref == m.head(c) || !glob.matchesAsGit(ref) })...)
		}
	}
	return victims
}

func (j *Judge) deleteBranches(c *command) (refusal *rule.Refusal) {
	if c.repo.history() == nil {
		return nil
	}
	for _, m := range j.refModels(c) {
		victims := m.victims(c)
		kept, others := m.survivors(victims)
		for _, victim := range victims {
			lost := m.onlyOn(m.at(victim), kept, others)
			if len(lost) == 0 {
				continue
			}
			m.repo.loseBranch(victim, lost)
			name := strings.TrimPrefix(victim, heads)
			rename := c.repo.git() + " branch -m " + shellWord(name) + " " + shellWord("old/"+name)
			refusal = cmp.Or(refusal, &rule.Refusal{
				Why: "would delete the branch " + name + c.repo.where() + ", with " +
					count(len(lost), "commit", "commits") + " on no other ref: " + some(lost),
				Instead: "Run `" + rename + "` instead, which keeps it under another name.",
			})
		}
	}
	return refusal
}

// loseBranch keeps a branch as the file that git would make for it, so that restoring the file brings it back.
func (r *repository) loseBranch(ref string, commits []string) {
	j := r.judge
	for _, commit := range commits {
		j.found.Scope = append(j.found.Scope, "delete "+ref+" in "+r.common+" with "+commit)
	}
	if j.kind(r.common+"/reftable") != paths.Absent {
		j.found.Unlisted = "a branch in a reftable cannot be saved"
		return
	}
	j.lose(Loss{Path: r.common + "/" + ref, Content: func() ([]byte, fs.FileMode, error) {
		id, found := r.try("rev-parse", "--verify", "--quiet", ref)
		if !found {
			return nil, 0, errors.New("git does not have " + ref + " yet")
		}
		return []byte(id), 0o644, nil
	}})
}

// survivors returns what the refs that earlier steps set will hold, and the arguments that name all other refs to git.
// A stash is no home for the commits below it.
func (m refs) survivors(victims []string) (kept tip, others []string) {
	others = []string{"--exclude=refs/stash"}
	for _, ref := range slices.Concat(victims, slices.Sorted(maps.Keys(m.tips))) {
		others = append(others, "--exclude="+strings.ReplaceAll(ref, shells.Unknown, "*"))
		if !slices.Contains(victims, ref) && ref != "HEAD" {
			kept = kept.plus(m.tips[ref])
		}
	}
	return kept, slices.Concat(others, []string{"--glob=refs/*"}, kept.revisions)
}

// onlyOn describes the commits of a tip whose changes no surviving ref has.
func (m refs) onlyOn(victim, kept tip, others []string) (lost []string) {
	for _, made := range victim.commits {
		if !slices.Contains(kept.commits, made) {
			lost = append(lost, "one that this command makes")
		}
	}
	for _, revision := range slices.Compact(slices.Sorted(slices.Values(victim.revisions))) {
		for _, commit := range m.repo.unmerged(revision, others, kept.picks) {
			lost = append(lost, commit.id[:7]+" "+commit.subject)
		}
	}
	return lost
}
