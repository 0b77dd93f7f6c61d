package gitrules

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/gitargs"
)

const heads = "refs/heads/"

// tip is what a ref holds after earlier steps, in terms of the repository as it is now.
type tip struct {
	revisions []string // with their ancestors
	picks     []string // commits and ranges that were cherry-picked
	commits   []string // made by earlier steps
}

func (t tip) plus(other tip) tip {
	return tip{slices.Concat(t.revisions, other.revisions), slices.Concat(t.picks, other.picks), slices.Concat(t.commits, other.commits)}
}

func (t tip) equal(other tip) bool {
	return slices.Equal(t.revisions, other.revisions) && slices.Equal(t.picks, other.picks) && slices.Equal(t.commits, other.commits)
}

// refs models what earlier steps do to the refs. One that they delete has an empty tip.
type refs struct {
	repo    *repository
	tips    map[string]tip    // by full name
	current map[string]string // the ref that each working tree has switched to, by its top
	pending tip               // merged into the index, and not yet committed
}

// refModels returns each state that the refs may be in when a command runs.
func (j *Judge) refModels(c *command) []refs {
	r := c.repo.history()
	steps := slices.DeleteFunc(slices.Clone(c.earlier), func(step *command) bool {
		return step.repo.history() == nil || step.repo.history().common != r.common
	})
	return replay(j, refs{repo: r, tips: map[string]tip{}, current: map[string]string{}}, steps)
}

func (m refs) equal(other refs) bool {
	return maps.EqualFunc(m.tips, other.tips, tip.equal) && maps.Equal(m.current, other.current) && m.pending.equal(other.pending)
}

// head returns the ref that a command's working tree is on. A detached one gets a name that is no ref.
func (m refs) head(c *command) string { return cmp.Or(m.current[c.repo.top], c.repo.head()) }

func (m refs) at(ref string) tip {
	if t, moved := m.tips[ref]; moved {
		return t
	}
	return tip{revisions: []string{ref}}
}

// resolve returns what a revision certainly holds.
func (m refs) resolve(c *command, revision string) tip {
	name, suffix := revision, ""
	if i := strings.IndexAny(revision, "~^"); i >= 0 {
		name, suffix = revision[:i], revision[i:]
	}
	if name == "" || isHead(name) {
		name = m.head(c)
	}
	for _, ref := range [...]string{name, heads + name, "refs/tags/" + name, "refs/remotes/" + name} {
		if t, moved := m.tips[ref]; moved && suffix == "" {
			return t
		} else if moved {
			return tip{}
		}
	}
	if isUnknown(revision) || name[0] == '-' || name[0] == '@' {
		return tip{}
	}
	return tip{revisions: []string{name + suffix}}
}

func (m refs) after(step *command) (next refs, sure bool) {
	m.tips = maps.Clone(m.tips)
	m.current = maps.Clone(m.current)
	sure = step.Certainty == shells.Succeeded
	switch head := m.head(step); step.line.Sub {
	case "branch", "tag":
		sure = m.name(step) && step.Certainty == shells.HasRun || sure
	case "checkout", "switch":
		m.switchBranch(step)
	case "worktree":
		if name := step.Value("b", "B"); name != "" {
			m.tips[heads+name] = m.resolve(step, step.operand(1))
		}
		if name := cmp.Or(step.Value("b", "B"), step.operand(1)); step.Verb == "add" && name != "" && !isUnknown(step.operand(0)) {
			m.current[m.repo.judge.resolve(step.Dir, step.operand(0)).Path] = heads + name
		}
	case "commit":
		if m.pending.equal(tip{}) {
			m.pending.commits = []string{strconv.Itoa(len(step.earlier))}
			sure = true // one that fails leaves less to lose
		}
		m.tips[head] = m.at(head).plus(m.pending)
		m.pending = tip{}
	case "merge", "cherry-pick", "rebase":
		m.merge(step, head)
	case "reset":
		m.pending = tip{}
		target := step.operand(0)
		hasOneTarget := len(step.Operands) == 1 && step.Dashes != 0
		movesBranch := hasOneTarget && (gitargs.ResetMode(step.Options) != "" || m.repo.judge.isRevision(step, target))
		if movesBranch {
			m.tips[head] = m.resolve(step, target)
		}
	case "update-ref":
		if ref := step.operand(0); step.Has("d") {
			m.tips[ref] = tip{}
		} else if len(step.Operands) > 1 {
			m.tips[ref] = m.resolve(step, step.Operands[1])
		}
	case "push":
		m.push(step)
	}
	sub := step.line.Sub
	namesBranch := (sub == "symbolic-ref" || sub == "rebase") && len(step.Operands) > 1
	if namesBranch || sub == "bisect" || step.Verb == "branch" {
		m.current[step.repo.top] = "HEAD" // no longer known
	}
	return m, sure
}

// name plays branch and tag. It reports whether the step makes a new name, which does not fail.
func (m *refs) name(step *command) (isNew bool) {
	prefix := heads
	if step.line.Sub == "tag" {
		prefix = "refs/tags/"
	} else if step.Has("remotes") {
		prefix = "refs/remotes/"
	}
	switch {
	case len(step.Operands) == 0:
	case step.Has("list", "contains", "merged", "no-merged", "points-at", "set-upstream-to", "unset-upstream", "verify"):
	case step.Has("delete", "D"):
		for _, name := range step.Operands {
			m.tips[prefix+name] = tip{}
		}
	case step.Has("move", "M", "copy", "C"):
		from, to := m.renaming(step)
		moved := m.at(from)
		if step.Has("move", "M") {
			m.tips[from] = (tip{})
			if m.head(step) == from {
				m.current[step.repo.top] = to
			}
		}
		m.tips[to] = moved
	default:
		ref := prefix + step.Operands[0]
		_, taken := m.tips[ref]
		m.tips[ref] = m.resolve(step, step.operand(1))
		return step.Certainty == shells.HasRun && !taken && !isUnknown(ref) && !step.Has("sign") && m.repo.isFree(ref)
	}
	return false
}

// isFree reports whether a ref can be made: no ref has its name, or needs it as a folder, or is its folder.
func (r *repository) isFree(ref string) bool {
	for line := range strings.Lines(r.ask("for-each-ref", "--format=%(refname)", "refs/heads", "refs/tags")) {
		if other := strings.TrimSpace(line) + "/"; strings.HasPrefix(other, ref+"/") || strings.HasPrefix(ref, other) {
			return false
		}
	}
	return true
}

func (m refs) renaming(c *command) (from, to string) {
	if len(c.Operands) < 2 {
		return m.head(c), heads + c.operand(0)
	}
	return heads + c.Operands[0], heads + c.Operands[1]
}

func (m *refs) switchBranch(step *command) {
	target := step.operand(0)
	if step.line.Sub == "checkout" {
		var named bool
		target, _, named = m.repo.judge.checkoutOperands(step)
		if named {
			return
		}
	}
	switch name := step.Value("b", "B", "create", "force-create"); {
	case name != "":
		m.tips[heads+name] = m.resolve(step, target)
		m.current[step.repo.top] = heads + name
	case step.Has("orphan"):
		name = heads + step.Value("orphan")
		m.tips[name] = tip{}
		m.current[step.repo.top] = name
	case step.Has("detach"):
		m.tips["HEAD"] = m.resolve(step, target)
		m.current[step.repo.top] = "HEAD"
	case target != "" && !isHead(target):
		m.current[step.repo.top] = heads + target
	}
}

func (m *refs) merge(step *command, head string) {
	isUnclearRebase := step.line.Sub == "rebase" && len(step.Operands) != 1
	if step.Has("abort", "quit", "skip", "continue", "strategy", "onto") || isUnclearRebase {
		return
	}
	var gained tip
	for _, revision := range step.Operands {
		t := m.resolve(step, revision)
		if step.line.Sub == "cherry-pick" {
			t = tip{picks: t.revisions}
		}
		gained = gained.plus(t)
	}
	if step.Has("squash", "no-commit") || step.Negated("commit") {
		m.pending = m.pending.plus(gained)
	} else {
		m.tips[head] = m.at(head).plus(gained)
	}
}

func (m *refs) push(step *command) {
	remote := "refs/remotes/" + cmp.Or(step.operand(0), "origin") + "/"
	refspecs := []string{"HEAD"}
	if len(step.Operands) > 1 {
		refspecs = step.Operands[1:]
	} else if step.Has("all", "branches", "tags") {
		return
	}
	for _, refspec := range refspecs {
		source, destination, both := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		if !both {
			destination = source
		}
		if isHead(destination) {
			destination = m.head(step)
		}
		var pushed tip
		if source != "" && !step.Has("delete") {
			pushed = m.resolve(step, source)
		}
		m.tips[remote+strings.TrimPrefix(destination, heads)] = pushed
	}
}
