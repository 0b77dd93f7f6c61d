package gitrules

import (
	"maps"
	"path"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/gitargs"
)

// tree models the work that is in no commit: the files of a working tree, and the stashes.
type tree struct {
	repo    *repository
	files   files
	stashes []stash // newest first
}

// treeSteps returns the steps that matter to the model of a repository's tree.
func (r *repository) treeSteps(earlier []*command) []*command {
	steps := slices.DeleteFunc(slices.Clone(earlier), func(step *command) bool {
		_, otherIndex := step.variable("GIT_INDEX_FILE")
		return step.repo == nil || step.repo.top != r.top || step.repo.gitDir != r.gitDir || otherIndex
	})
	if !slices.ContainsFunc(steps, movesWork) {
		return nil
	}
	return steps
}

// movesWork reports whether a step can move work between the disk, the index, a commit and a stash.
func movesWork(step *command) bool {
	switch step.line.Sub {
	case "add", "stage", "commit", "mv":
		return true
	case "branch", "tag":
		return strings.Contains(step.operand(1), "stash")
	case "stash":
		return step.Verb != "list" && step.Verb != "show" && step.Verb != "create"
	}
	return unstages(step)
}

func unstages(step *command) bool {
	switch step.line.Sub {
	case "reset":
		mode := gitargs.ResetMode(step.Options)
		return mode == "" || mode == "mixed" || mode == "keep"
	case "restore":
		return step.Has("staged") && !step.Has("worktree")
	}
	return step.line.Sub == "rm" && step.Has("cached")
}

// trees returns each state that the tree may be in after the earlier steps.
func (r *repository) trees(earlier []*command, withLoose bool) []tree {
	steps := r.treeSteps(earlier)
	start := tree{repo: r, files: r.status(withLoose || len(steps) > 0)}
	if slices.ContainsFunc(steps, func(step *command) bool { return step.line.Sub == "stash" && !isStashPush(step) }) {
		start.stashes = r.stashes()
	}
	return replay(r.judge, start, steps)
}

func (t tree) equal(other tree) bool {
	return maps.Equal(t.files, other.files) && slices.EqualFunc(t.stashes, other.stashes, stash.equal)
}

func (t tree) after(step *command) (next tree, sure bool) {
	t.stashes = slices.Clone(t.stashes)
	switch sub := step.line.Sub; {
	case sub == "branch" || sub == "tag" || sub == "update-ref":
		t.followNames(step)
		return t, true
	case sub != "stash" && sub != "push" && gitargs.MayDestroy(sub, step.line.Args) && !onlyMovesHead(step):
		t.forgetApplied()
	}
	if !movesWork(step) {
		return t, true
	}
	t.files = maps.Clone(t.files)
	switch step.line.Sub {
	case "stash":
		sure = t.stash(step)
		return t, sure
	case "add", "stage":
		t.add(step)
	case "commit":
		t.commit(step)
	case "mv":
		t.change(step.pathspec(step.Operands), func(s state) state { return s | renamed })
	default:
		t.unstage(step)
	}
	return t, step.Certainty == shells.Succeeded
}

// change gives the selected files a new state. A file that only may be selected keeps its old one as well.
func (t *tree) change(spec pathspec, to func(state) state) {
	for name, s := range t.files {
		if spec.mustMatch(name, s) {
			t.files[name] = to(s)
		} else if spec.mayMatch(name, s) {
			t.files[name] |= to(s)
		}
	}
	maps.DeleteFunc(t.files, func(_ string, s state) bool { return s&^renamed == 0 })
}

// selection is the pathspec of a step that may let the user pick among the changes.
func (c *command) selection(operands []string) pathspec {
	spec := c.pathspec(operands)
	for i := range spec.include {
		spec.include[i].doubtful = spec.include[i].doubtful || c.Has("patch", "interactive", "edit", "refresh")
	}
	return spec
}

func (t *tree) add(step *command) {
	if len(step.Operands) == 0 && !step.Has("all", "update", "patch", "interactive", "edit", "pathspec-from-file") {
		return
	}
	takes := untracked
	if step.Has("update") {
		takes = 0
	} else if step.Has("force") {
		takes = loose
	}
	t.change(step.selection(step.Operands), func(s state) state {
		switch isNew := s&takes != 0 && s&nested == 0; {
		case isNew && step.Has("intent-to-add"):
			return s&^(loose|loosened) | edited | added
		case isNew && s&removed != 0:
			return s&renamed | staged
		case isNew:
			return s&renamed | staged | added
		case s&edited != 0 && !step.Has("intent-to-add"):
			return s&^(edited|conflicted) | staged
		}
		return s
	})
}

func (t *tree) commit(step *command) {
	everyChange := func(s state) state { return s &^ (changed | added | removed | conflicted) }
	switch {
	case step.Has("patch", "interactive"):
	case step.Has("all"):
		t.change(everything(), everyChange)
	case len(step.Operands) > 0 || step.Has("pathspec-from-file"):
		t.change(step.pathspec(step.Operands), everyChange)
	case !step.Has("only"):
		t.change(everything(), func(s state) state {
			if s&staged != 0 {
				s &^= added
			}
			return s &^ (staged | removed)
		})
	}
}

func (t *tree) unstage(step *command) {
	spec := step.selection(step.Operands)
	elsewhere := step.Has("source")
	if step.line.Sub == "reset" && step.Dashes != 0 && len(step.Operands) > 0 {
		if first := step.Operands[0]; step.Dashes > 0 || t.repo.judge.isRevision(step, first) {
			spec = step.selection(step.Operands[1:])
			elsewhere = !isHead(first)
		}
	}
	t.change(spec, func(s state) state {
		mayBeNewThere := elsewhere || s&renamed != 0
		switch {
		case step.line.Sub == "rm" && s&changed != 0:
			return s&renamed | untracked | loosened | removed
		case step.line.Sub == "rm":
			return s
		case s&added != 0 && !elsewhere && s&renamed == 0:
			return untracked | loosened
		case s&changed != 0 && mayBeNewThere: // whether that commit has the file is not known
			return s&^staged | edited | untracked | loosened
		case s&changed != 0:
			return s&^staged | edited
		case s&removed != 0 && s&loose != 0:
			return s&renamed | edited
		}
		return s
	})
}

// exposeIgnored notes that without the edits to a .gitignore, the files that it hides may be merely untracked.
func (t *tree) exposeIgnored(taken files) {
	for name := range taken {
		if path.Base(name) == ".gitignore" {
			t.change(pathspec{include: []pattern{{literal: path.Dir("/" + name)[1:]}}}, func(s state) state {
				if s&ignored != 0 {
					s |= loosened
				}
				return s
			})
		}
	}
}
