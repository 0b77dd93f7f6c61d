package gitrules

import (
	"maps"
	"slices"
	"strings"

	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/gitargs"
)

func expireReflog(c *command) *rule.Refusal {
	if c.repo.history() == nil {
		return nil
	}
	return &rule.Refusal{
		Why:     "would erase the reflog" + c.repo.where() + ", the only way back to commits that were reset, amended or rebased",
		Instead: "Run `git gc`, which lets old entries expire by themselves.",
	}
}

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
	for line := range strings.Lines(c.Stdin) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "delete" {
			names = append(names, words[1])
		}
	}
	return slices.DeleteFunc(names, func(ref string) bool { return !strings.HasPrefix(ref, heads) && ref != "HEAD" })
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

func (j *Judge) deleteBranches(c *command) *rule.Refusal {
	if c.repo.history() == nil {
		return nil
	}
	for _, m := range j.refModels(c) {
		victims := m.victims(c)
		kept, others := m.survivors(victims)
		for _, victim := range victims {
			if lost := m.onlyOn(m.at(victim), kept, others); len(lost) > 0 {
				name := strings.TrimPrefix(victim, heads)
				return &rule.Refusal{
					Why:     "would delete the branch " + name + c.repo.where() + ", with " + count(len(lost), "commit", "commits") + " on no other ref: " + some(lost),
					Instead: "Keep it under another name with `" + c.repo.git() + " branch -m " + shellWord(name) + " " + shellWord("old/"+name) + "`, or merge or push it first.",
				}
			}
		}
	}
	return nil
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
