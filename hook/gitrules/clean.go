package gitrules

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// cleaned returns what a clean would delete. Git's dry run says what it takes as things stand.
func (j *Judge) cleaned(c *command) taking {
	t := taking{repo: c.repo}
	isForced := c.Has("force", "interactive") || slices.ContainsFunc(c.Operands, isUnknown)
	isStopped := c.repo.top == "" || !isForced && c.isOn("clean.requireforce", true)
	if isStopped {
		return t
	}
	doomed := j.dryRun(c)
	t.work = j.workAmong(doomed, c)
	t.others = doomed.names()
	return t
}

// workAmong returns the work that a clean deletes once the earlier steps have run.
func (j *Judge) workAmong(doomed files, c *command) files {
	r, lost := c.repo, files{}
	steps := r.treeSteps(c.earlier)
	if len(steps) == 0 && !r.adopts {
		kind := untracked
		if c.Has("X") {
			kind = ignored
		} else if c.Has("x") {
			kind = loose
		}
		for name := range doomed {
			inside := files{}
			r.expand(name, kind, inside, nil, new(maxFiles))
			if len(inside) > 0 {
				lost[name] = kind
			}
		}
		if kind&ignored == 0 || !slices.ContainsFunc(lost.names(), r.isInGenerated) {
			return lost
		}
		// In a folder such as build, what is ignored is output and what is untracked is work. Only the status tells.
		clear(lost)
	}
	spec := c.pathspec(c.cleanedPaths())
	spelled := files{}
	for name, s := range doomed {
		spelled[oneSpelling(j.Machine.OS(), name)] = s
	}
	for _, t := range r.trees(steps, true) {
		for name, s := range t.files {
			isSpared := s&nested != 0 && len(c.Values("force")) < 2
			isDoomed := spelled.covers(oneSpelling(j.Machine.OS(), name))
			mayBeDoomed := (s&loosened != 0 || r.adopts) && spec.mayMatch(name, s)
			isTaken := isDoomed || mayBeDoomed
			if s&loose != 0 && !isSpared && isTaken {
				lost[name] |= s
			}
		}
	}
	maps.DeleteFunc(lost, func(name string, _ state) bool { return r.adopts && j.IsScratch(r.path(name)) })
	return lost
}

func (c *command) cleanedPaths() []string {
	if len(c.Operands) == 0 {
		return []string{"."}
	}
	return c.Operands
}

func (j *Judge) dryRun(c *command) files {
	r, doomed := c.repo, files{}
	dir := c.Dir
	folder, inside := r.name(dir)
	if !inside {
		dir = r.top
	}
	if r.gitDir == "" {
		return doomed
	}
	args := []string{"-c", "core.quotePath=true", "clean", "--dry-run"}
	for _, flag := range [...]string{"d", "x", "X"} {
		if c.Has(flag) {
			args = append(args, "-"+flag)
		}
	}
	for range c.Values("force") {
		args = append(args, "-f")
	}
	for _, pattern := range c.Values("exclude") {
		if c.Has("X") { // where it adds to what is deleted
			pattern = strings.ReplaceAll(pattern, shells.Unknown, "*")
		}
		if !isUnknown(pattern) {
			args = append(args, "--exclude="+pattern)
		}
	}
	args = append(args, "--")
	if j.kind(dir) != paths.Dir { // an earlier step makes it, so only a path that leads out of it can name anything
		if len(c.Operands) == 0 {
			return doomed
		}
		dir, folder = r.top, ""
		for _, p := range c.pathspec(c.Operands).include {
			args = append(args, "./"+p.literal)
		}
	} else {
		args = append(args, j.dryRunPaths(c)...)
	}
	pending := r.startIn(dir, args...)
	_, ok := j.await(pending)
	isBadCall := strings.Contains(pending.Stderr, "outside repository") || c.Has("x") && c.Has("X")
	if !ok && j.failure == nil && isBadCall {
		return doomed // the command itself fails in the same way
	}
	for line := range strings.Lines(j.require(pending)) {
		if name, removes := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "Would remove "); removes {
			doomed[path.Join(folder, unquote(name))] = untracked
		}
	}
	return doomed
}

func (j *Judge) dryRunPaths(c *command) (args []string) {
	for _, operand := range c.Operands {
		magic, _ := cutMagic(operand)
		known, _, cut := strings.Cut(paths.FromGitBash(j.Machine, operand), shells.Unknown)
		switch {
		case slices.Contains(magic, "exclude") && cut:
		case cut:
			args = append(args, known+"*")
		case magic == nil && strings.ContainsAny(known, "*?["): // the shell may expand it to folders
			args = append(args, known, strings.TrimSuffix(known, "/")+"/*")
		default:
			args = append(args, known)
		}
		// The disk may spell the name in the other of its two forms.
		if magic == nil && !cut && oneSpelling(j.Machine.OS(), known) != known {
			if name, inside := c.repo.name(paths.Resolve(j.Machine, c.Dir, known, false).Path); inside && name != "" {
				args = append(args, ":(top,literal)"+name)
			}
		}
	}
	return args
}

// unquote reads a path that git has quoted as in C, if it has.
func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}
