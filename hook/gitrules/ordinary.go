package gitrules

import (
	"path"
	"slices"
	"strings"

	"rmguard/hook/rule"
	"rmguard/shells/paths"
)

// isOrdinary reports whether a command is everyday work that no rule refuses, though it can lose a file on the way.
func (j *Judge) isOrdinary(c *command) bool {
	switch c.line.Sub {
	case "am", "apply", "cherry-pick", "merge", "rebase", "revert", "sparse-checkout":
		return true
	case "checkout":
		_, _, named := j.checkoutOperands(c)
		return !named && !c.Has("force")
	case "mv", "rm", "switch", "worktree":
		return !c.Has("force", "discard-changes")
	}
	return false
}

// rarelyLoses is true of ordinary work that is not worth a word when its losses cannot be listed.
func rarelyLoses(c *command) bool {
	return !c.Has("abort", "skip") && !slices.Contains([]string{"apply", "sparse-checkout", "worktree"}, c.line.Sub)
}

// onlyMovesHead reports whether a step goes to another commit, in a way that git itself stops if it would lose an edit.
func onlyMovesHead(step *command) bool {
	switch step.line.Sub {
	case "checkout", "switch", "merge", "rebase":
		return !step.Has("abort", "skip") && step.repo.judge.isOrdinary(step)
	}
	return false
}

func (j *Judge) ordinaryLosses(c *command) *rule.Refusal {
	r := c.repo
	switch {
	case c.line.Sub == "worktree":
		for _, t := range j.removedWorktrees(c) {
			j.loseAll(t)
		}
	case r.top == "", c.line.Sub == "mv":
	case c.line.Sub == "rm": // which stops only for the edits that it sees
		removed := taking{repo: r}
		removed.addUnseenEdits(c.pathspec(c.Operands), false)
		j.loseAll(removed)
	case c.line.Sub == "apply":
		j.losePatched(c)
	case c.line.Sub == "sparse-checkout":
		j.loseAll(taking{repo: r, others: outsideCone(c)})
	case c.Has("abort", "skip"):
		j.loseAll(r.take(c.earlier, everything(), changed))
	default:
		j.loseAll(j.switchedOver(c))
	}
	return nil
}

// removedOperands returns what an rm or mv names and takes from its place, even if git has all of it.
func (j *Judge) removedOperands(c *command) (removed []string) {
	operands := c.Operands
	takesNothing := c.line.Sub != "rm" && c.line.Sub != "mv"
	switch {
	case c.repo == nil || takesNothing:
		return nil
	case c.line.Sub == "mv":
		operands = operands[:max(len(operands)-1, 0)]
	}
	for _, operand := range slices.DeleteFunc(slices.Clone(operands), isUnknown) {
		if target := paths.Resolve(j.Machine, c.Dir, paths.FromGitBash(j.Machine, operand), false); target.Kind != paths.Absent {
			removed = append(removed, target.Path)
		}
	}
	return removed
}

// switchedOver returns what stands where another commit has a file. Git replaces an ignored file without a word.
func (j *Judge) switchedOver(c *command) taking {
	r := c.repo
	t := taking{repo: r, replaces: true}
	var comparisons []comparison
	for _, operand := range append([]string{c.Value("onto")}, c.Operands...) {
		isCurrent := heads+operand == r.head() && len(c.earlier) == 0
		if operand == "" || isCurrent {
			continue
		}
		for _, revision := range j.meanings(c, operand) {
			comparisons = append(comparisons, r.compare(revision))
		}
	}
	for _, compared := range comparisons {
		differences, _ := compared()
		var incoming []string
		for name, difference := range differences {
			if difference == 'D' {
				incoming = append(incoming, name)
			}
		}
		// What only the index has is committed, or else git stops for it.
		t.others = append(t.others, slices.DeleteFunc(r.obstacles(incoming), func(name string) bool { return differences[name] == 'A' })...)
	}
	if c.Has("merge", "conflict") && c.line.Sub != "rebase" { // the edits are merged, and what is staged is not kept
		t.work = r.selected(c.earlier, everything(), changed)
		t.resetsIndex = true
	}
	return t
}

// outsideCone returns the ignored entries in the folders that a sparse checkout drops, which git deletes with them.
func outsideCone(c *command) []string {
	var cone []string
	if c.Verb == "set" && !slices.ContainsFunc(c.Operands, isUnknown) {
		folder, _ := c.repo.name(c.Dir)
		for _, operand := range c.Operands {
			cone = append(cone, path.Join(folder, operand)+"/")
		}
	}
	return slices.DeleteFunc(c.repo.ignoredEntries(), func(name string) bool {
		folder := path.Dir(name) + "/"
		return folder == "./" || slices.ContainsFunc(cone, func(kept string) bool {
			return strings.HasPrefix(name+"/", kept) || strings.HasPrefix(kept, folder)
		})
	})
}

// losePatched lists the files that git apply changes. If the patch cannot be read, that may be any that git could not
// bring back.
func (j *Judge) losePatched(c *command) {
	r := c.repo
	patch, known := c.patch()
	for _, t := range r.trees(c.earlier, true) {
		for _, name := range t.files.names() {
			s := t.files[name]
			isLost := s&(changed|untracked) != 0
			if known {
				isLost = s&work != 0 && mentions(patch, path.Base(name))
			}
			if isLost && j.kind(r.path(name)) != paths.Absent {
				j.lose(Loss{Path: r.path(name), InPlace: true, Perhaps: true})
			}
		}
	}
}

// patch returns the lines that name files in the patches of git apply.
func (c *command) patch() (headers []string, known bool) {
	sources := c.Operands
	if len(sources) == 0 {
		sources = []string{"-"}
	}
	for _, source := range sources {
		text, read := c.Stdin, c.Stdin != ""
		if source != "-" {
			if c.readFile == nil {
				return nil, false
			}
			text, read = c.readFile(source)
		}
		if !read || isUnknown(text) {
			return nil, false
		}
		for line := range strings.Lines(text) {
			if start, name, _ := strings.Cut(line, " "); start == "---" || start == "+++" || start == "diff" || start == "rename" {
				headers = append(headers, unquote(strings.TrimSpace(name)))
			}
		}
	}
	return headers, true
}

// mentions goes by a file's last name, since -p, --directory and the working folder all change the rest.
func mentions(headers []string, base string) bool {
	return slices.ContainsFunc(headers, func(header string) bool { return strings.Contains(header, base) })
}
