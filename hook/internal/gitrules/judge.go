// Package gitrules judges git commands by what they would lose. It asks the real git about the repository, read-only,
// and plays the earlier steps of the same command on top of the answer.
package gitrules

import (
	"slices"
	"time"

	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/gitargs"
	"rmguard/shells/paths"
)

// Judge rules on git commands and on deleting repositories. It remembers git's answers, so it serves one command.
type Judge struct {
	Machine paths.Machine
	// Cwd is where the agent would run a command that a refusal suggests.
	Cwd string
	// Strict refuses the destructive forms whatever the repository's state.
	Strict bool
	// InForce reports whether a rule is on. Git is not asked for one that is off.
	InForce func(rule.ID) bool
	// IsGenerated reports whether a file or folder can be made again.
	IsGenerated func(path string, isFolder bool) bool
	// IsScratch reports whether a path lies in a temp folder, a cache or a generated folder.
	IsScratch func(path string) bool

	deadline time.Time
	queries  map[string]*query
	// failure is why the state could not be read for the present ruling, which is then a refusal.
	failure error
}

// command is a git invocation with its arguments read.
type command struct {
	shells.Step
	line gitargs.Command
	gitargs.Options
	earlier []*command
	repo    *repository // nil outside a repository
}

func (j *Judge) read(step shells.Step, earlier []*command) *command {
	c := &command{Step: step, line: gitargs.Split(step.Args), earlier: slices.Clip(earlier)}
	c.Options = gitargs.Parse(c.line.Sub, c.line.Args)
	c.repo = j.locate(c)
	return c
}

// Command rules on a call that gitargs.MayDestroy is true of. It returns nil for a pass.
func (j *Judge) Command(call *shells.Invocation, earlier []shells.Step) *rule.Refusal {
	j.failure = nil
	var steps []*command
	for _, step := range earlier {
		if c := j.read(step, steps); !c.Help && !c.Has("dry-run") {
			steps = append(steps, c)
		}
	}
	c := j.read(shells.Step{Invocation: call}, steps)
	switch sub := c.line.Sub; {
	case sub == "push":
		return j.push(c)
	case sub == "stash", namesStash(c):
		return j.apply(rule.GitStash, c, j.dropStash)
	case sub == "branch" && !c.Has("D", "delete"):
		return j.byState(rule.GitBranch, c, j.deleteBranches)
	case sub == "branch", sub == "update-ref" && len(deletedBranches(c)) > 0:
		return j.apply(rule.GitBranch, c, j.deleteBranches)
	case sub == "reflog" && c.Verb != "delete":
		return j.apply(rule.GitBranch, c, expireReflog)
	case sub == "reflog", sub == "update-ref", sub == "checkout" && j.InForce(rule.GitDiscard) && j.onlySwitches(c):
		return nil
	case sub == "mv":
		return j.byState(rule.GitDiscard, c, j.discard)
	}
	return j.apply(rule.GitDiscard, c, j.discard)
}

// check finds what a command would lose in its repository. It leaves the refusal's rule unset.
type check func(*command) *rule.Refusal

func (j *Judge) apply(id rule.ID, c *command, loses check) *rule.Refusal {
	if j.Strict && j.InForce(id) {
		return &rule.Refusal{Rule: id, Why: "can destroy work, and the strict profile refuses it whatever the repository holds", Instead: saferWay(id)}
	}
	return j.byState(id, c, loses)
}

func (j *Judge) byState(id rule.ID, c *command, loses check) *rule.Refusal {
	switch {
	case !j.InForce(id):
		return nil
	case c.repo == nil && c.isPlaceUnknown() && !slices.ContainsFunc(c.earlier, makesUnknownPlace):
		return &rule.Refusal{Rule: id, Why: "can destroy work, in a repository that cannot be worked out", Instead: "Name the repository by its literal path, with `git -C PATH`."}
	case c.repo == nil:
		return nil
	}
	return j.conclude(id, loses(c))
}

func (j *Judge) conclude(id rule.ID, refusal *rule.Refusal) *rule.Refusal {
	if j.failure != nil {
		return &rule.Refusal{Rule: id, Why: "can destroy work, and what it would lose cannot be read: " + j.failure.Error(), Instead: saferWay(id)}
	}
	if refusal != nil {
		refusal.Rule = id
	}
	return refusal
}

func (j *Judge) fail(err error) {
	if j.failure == nil {
		j.failure = err
	}
}
