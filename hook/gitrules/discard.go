package gitrules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rmguard/hook/rule"
	"rmguard/shells/gitargs"
	"rmguard/shells/paths"
)

// taking is what a command takes from one working tree.
type taking struct {
	repo *repository
	// work is what a discard is refused for.
	work files
	// others are saved too. They are regenerable or probably so, or only in the way of ordinary work.
	others []string
	// replaces is true if other files take their places.
	replaces bool
	// resetsIndex is true if what is staged goes as well.
	resetsIndex bool
}

// discard refuses the first taking that holds anyone's work but the agent's own.
func (j *Judge) discard(c *command) (refusal *rule.Refusal) {
	for _, t := range j.takings(c) {
		j.loseAll(t)
		if len(t.work) == 0 {
			continue
		}
		theirs := t.repo.noteScope(t.work, ownWorkOf(c))
		refusal = cmp.Or(refusal, t.repo.refuseLoss(theirs))
	}
	return refusal
}

func (j *Judge) takings(c *command) []taking {
	r := c.repo
	switch c.line.Sub {
	case "worktree":
		return j.removedWorktrees(c)
	case "clean":
		return []taking{j.cleaned(c)}
	case "mv":
		return []taking{{repo: r, work: movedOver(c), replaces: true, resetsIndex: true}}
	case "submodule":
		if c.Verb == "deinit" {
			return r.inSubmodules(c.earlier, c.pathspec(c.Operands), work, true)
		}
		return r.inSubmodules(c.earlier, c.pathspec(c.Operands), changed, c.Has("recursive"))
	case "rm":
		if len(c.Operands) == 0 && !c.Has("pathspec-from-file") {
			return nil
		}
		spec := c.pathspec(c.Operands)
		removed := r.take(c.earlier, spec, changed)
		removed.addUnseenEdits(spec, false)
		return append([]taking{removed}, r.inSubmodules(c.earlier, spec, work, true)...)
	}
	o, overwrites := j.overwriteOf(c)
	if !overwrites || r.top == "" {
		return nil
	}
	losesEdits := o.loses&edited != 0
	if losesEdits && r.gitDir != "" {
		r.startIndex() // beside the status
	}
	takings := []taking{j.overwritten(c, o)}
	if losesEdits {
		takings[0].addUnseenEdits(o.spec, c.Has("ignore-skip-worktree-bits"))
	}
	recurses := r.hasSubmodules() && !c.Negated("recurse-submodules") && (c.Has("recurse-submodules") || c.isOn("submodule.recurse", false))
	if recurses {
		takings = append(takings, r.inSubmodules(c.earlier, o.spec, changed, true)...)
	}
	return takings
}

// take is the taking of the files in any of these states that a pathspec may match.
func (r *repository) take(earlier []*command, spec pathspec, states state) taking {
	t := taking{repo: r, work: r.selected(earlier, spec, states), resetsIndex: true}
	if states&loose != 0 {
		t.others = slices.DeleteFunc(r.looseEntries().names(), func(name string) bool { return !spec.mayMatch(name, 0) })
	} else {
		t.others = r.generatedTakenBy("add", earlier, spec)
	}
	return t
}

// selected returns the files in any of these states that a pathspec may match.
func (r *repository) selected(earlier []*command, spec pathspec, states state) files {
	found := files{}
	for _, t := range r.trees(earlier, states&loose != 0) {
		for name, s := range t.files {
			if s&states != 0 && spec.mayMatch(name, s) {
				found[name] |= s
			}
		}
	}
	return found
}

func isHead(revision string) bool { return revision == "HEAD" || revision == "@" }

func (r *repository) hasCommit(revision string) bool {
	r = r.history()
	if r == nil || strings.HasPrefix(revision, "-") {
		return false
	}
	_, found := r.try("rev-parse", "--verify", "--quiet", revision+"^{tree}")
	return found
}

// isRevision tells whether the first operand of a checkout or reset without -- is a revision, and not a path.
func (j *Judge) isRevision(c *command, operand string) bool {
	switch {
	case isHead(operand):
		return true
	case operand == "" || strings.ContainsAny(operand[:1], ".:/") || strings.ContainsAny(operand, `*?[\`):
		return false
	case isUnknown(operand) || c.Dir == "":
		return true
	}
	isAbsent := paths.Resolve(j.Machine, c.Dir, operand, false).Kind == paths.Absent
	canOnlyBeRevision := isAbsent && (len(c.Operands) == 1 || len(c.earlier) > 0)
	return canOnlyBeRevision || c.repo.hasCommit(operand)
}

// checkoutOperands divides the operands of a checkout. named is false if it is given no paths.
func (j *Judge) checkoutOperands(c *command) (revision string, names []string, named bool) {
	names = c.Operands
	startsWithRevision := len(names) > 0 && j.startsWithRevision(c, names[0])
	if startsWithRevision {
		revision, names = names[0], names[1:]
	}
	return revision, names, len(names) > 0 || c.Has("patch", "pathspec-from-file")
}

func (j *Judge) overwriteOf(c *command) (o overwrite, overwrites bool) {
	whole := overwrite{source: cmp.Or(c.operand(0), "HEAD"), spec: everything(), loses: changed}
	switch c.line.Sub {
	case "checkout":
		revision, names, named := j.checkoutOperands(c)
		if !named {
			return whole, true
		}
		o = overwrite{source: revision, spec: c.pathspec(names), loses: edited, overlay: !c.Negated("overlay"), resolves: true}
		if revision != "" {
			o.loses = changed
			// An operand that was taken for a revision only because an earlier step may make it can be a path too.
			if c.Dashes < 0 && len(c.earlier) > 0 && !isHead(revision) && !isUnknown(revision) {
				o.spec = c.pathspec(c.Operands)
			}
		}
		return o, true
	case "restore":
		o = overwrite{source: c.Value("source"), spec: c.pathspec(c.Operands), loses: edited, overlay: c.Has("overlay"), resolves: true}
		if c.Has("staged") {
			o.source = cmp.Or(o.source, "HEAD")
			o.loses = changed
		}
		return o, len(c.Operands) > 0 || c.Has("patch", "pathspec-from-file")
	case "checkout-index":
		return overwrite{spec: c.pathspec(c.Operands), loses: edited}, len(c.Operands) > 0 || c.Has("all", "stdin")
	case "reset":
		if gitargs.ResetMode(c.Options) == "merge" { // in a merge, it is merge --abort
			whole.loses = staged
			return whole, j.kind(c.repo.gitDir+"/MERGE_HEAD") == paths.Absent
		}
	}
	return whole, true
}

// movedOver returns the work at the destinations of a forced mv.
func movedOver(c *command) files {
	if len(c.Operands) < 2 {
		return nil
	}
	sources := c.Operands[:len(c.Operands)-1]
	destinations := c.Operands[len(c.Operands)-1:]
	if folder := destinations[0]; !isUnknown(folder) && c.repo.judge.resolve(c.Dir, folder).Kind == paths.Dir {
		destinations = nil
		for _, source := range sources {
			destinations = append(destinations, folder+"/"+path.Base(source))
		}
	}
	return c.repo.selected(c.earlier, c.pathspec(destinations), work)
}

func (j *Judge) startsWithRevision(c *command, first string) bool {
	if c.Dashes >= 0 {
		return c.Dashes > 0
	}
	return c.Has("b", "B", "orphan", "detach", "track") || j.isRevision(c, first)
}
