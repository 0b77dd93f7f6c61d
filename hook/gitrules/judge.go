// Package gitrules judges git commands by what they would lose. It asks the real git about the repository, read-only,
// and plays the earlier steps of the same command on top of the answer.
package gitrules

import (
	"cmp"
	"slices"
	"time"

	"rmguard/hook/git"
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
	// InForce reports whether a rule is on. One that is off refuses nothing, and its losses are listed all the same.
	InForce func(rule.ID) bool
	// IsGenerated reports whether a file or folder can be made again.
	IsGenerated func(path string, isFolder bool) bool
	// IsScratch reports whether a path lies in a temp folder, a cache or a generated folder.
	IsScratch func(path string) bool
	// IsOwn reports whether all that is uncommitted in a file is the work of the session's agent. It may be nil.
	IsOwn func(path string) bool
	// TurnBegan returns when the session's present turn began. It may be nil.
	TurnBegan func() time.Time
	// Applied returns the Outcome.Applies of the session's earlier commands. It may be nil.
	Applied func() []string

	runner   git.Runner
	deadline time.Time
	queries  map[string]*query
	// gitFolders has nil for a path that is no sound git folder.
	gitFolders map[string]*git.Folders
	// failure is why the state could not be read for the present ruling, which is then a refusal.
	failure error
	// found collects the present command's losses.
	found Outcome
	// listed holds the paths and stashes among the losses so far, so that two versions of a file get two names. Each has
	// the number of the last command that listed it, and commands counts those from 1.
	listed   map[string]int
	commands int
}

// command is a git invocation with its arguments read.
type command struct {
	shells.Step
	line gitargs.Command
	gitargs.Options
	earlier []*command
	repo    *repository // nil outside a repository
	// readFile reads a file as the command would see it. It may be nil.
	readFile func(typed string) (string, bool)
}

func (j *Judge) read(step shells.Step, earlier []*command) *command {
	c := &command{Step: step, line: gitargs.Split(step.Args), earlier: slices.Clip(earlier)}
	c.Options = gitargs.Parse(c.line.Sub, c.line.Args)
	c.repo = j.locate(c)
	return c
}

// Outcome says what an effect of the kind shells.Git would lose, and whether it is refused. A script on disk is not.
func (j *Judge) Outcome(effect *shells.Effect) Outcome {
	j.failure, j.found = nil, Outcome{}
	j.commands++
	var steps []*command
	for _, step := range effect.Earlier {
		if c := j.read(step, steps); !c.Help && !c.Has("dry-run") {
			steps = append(steps, c)
		}
	}
	c := j.read(shells.Step{Invocation: effect.Call}, steps)
	j.found.Removes = j.removedOperands(c)
	c.readFile = effect.ReadFile

	form := j.formOf(c)
	var refusal *rule.Refusal
	switch {
	case form.loses == nil:
	case form.rule == rule.GitForcePush:
		if effect.Script == "" && j.InForce(form.rule) {
			j.found.Refusal = form.loses(c)
		}
		return j.found
	case c.repo != nil:
		refusal = j.conclude(form.rule, form.loses(c))
	case c.isPlaceUnknown() && !slices.ContainsFunc(c.earlier, makesUnknownPlace):
		if form.rule != "" || !rarelyLoses(c) {
			j.found.Unlisted = "its repository cannot be worked out"
		}
		refusal = &rule.Refusal{
			Rule:    form.rule,
			Why:     "can destroy work, in a repository that cannot be worked out",
			Instead: "Name the repository by its literal path, with `git -C PATH`.",
		}
	}
	if j.failure != nil {
		j.found.Unlisted = j.failure.Error()
		j.found.Scope = nil
	}
	if j.Strict && form.isDestructive {
		refusal = &rule.Refusal{
			Rule:    form.rule,
			Why:     "can destroy work, and the strict profile refuses it whatever the repository holds",
			Instead: saferWay(form.rule),
		}
	}
	if form.rule != "" && effect.Script == "" && j.InForce(form.rule) {
		j.found.Refusal = refusal
	}
	return j.found
}

// form is a kind of git command that can lose something.
type form struct {
	// loses notes what a command would lose in its repository. It leaves the rule of its refusal unset.
	loses func(*command) *rule.Refusal
	// rule is "" for ordinary work, whose losses are only saved.
	rule rule.ID
	// isDestructive is true if losing is what the form is for.
	isDestructive bool
}

func (j *Judge) formOf(c *command) form {
	switch sub := c.line.Sub; {
	case sub == "push":
		return form{loses: j.push, rule: rule.GitForcePush}
	case bringsStashBack(c):
		return form{loses: j.noteApplying}
	case sub == "update-ref" && namesStash(c) && len(deletedBranches(c)) > 0:
		both := func(c *command) *rule.Refusal { return cmp.Or(j.deleteBranches(c), j.dropStash(c)) }
		return form{both, rule.GitBranch, true}
	case sub == "stash", namesStash(c):
		return form{j.dropStash, rule.GitStash, true}
	case sub == "branch":
		return form{j.deleteBranches, rule.GitBranch, c.Has("D", "delete")}
	case sub == "update-ref" && len(deletedBranches(c)) > 0:
		return form{j.deleteBranches, rule.GitBranch, true}
	case sub == "reflog" && c.Verb != "delete":
		return form{j.expireReflog, rule.GitBranch, true}
	case sub == "filter-repo":
		return form{j.rewriteHistory, rule.GitBranch, true}
	case sub == "reflog", sub == "update-ref":
		return form{}
	case j.isOrdinary(c):
		return form{loses: j.ordinaryLosses}
	}
	return form{j.discard, rule.GitDiscard, c.line.Sub != "mv"}
}

func (j *Judge) conclude(id rule.ID, refusal *rule.Refusal) *rule.Refusal {
	if j.failure != nil {
		why := "can destroy work, and what it would lose cannot be read: " + j.failure.Error()
		return &rule.Refusal{Rule: id, Why: why, Instead: saferWay(id)}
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
