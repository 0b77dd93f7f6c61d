package gitrules

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// Listing returns what a call of git branch, for-each-ref, show-ref or stash list prints now. It answers only for the
// options that pick and lay out the lines, since others could change a ref or start a program.
func (j *Judge) Listing(call *shells.Invocation) (output string, known bool) {
	j.failure = nil
	c := j.read(shells.Step{Invocation: call}, nil)
	if c.repo == nil || c.repo.gitDir == "" || j.kind(c.Dir) != paths.Dir || len(c.line.Config) > 0 || !onlyLists(c) {
		return "", false
	}
	args := slices.Concat([]string{"-c", "log.showSignature=false", c.line.Sub}, c.line.Args)
	output, known = j.await(c.repo.startIn(c.Dir, args...))
	j.failure = nil // a list that is not known is judged as the worst that it can be
	return output, known
}

func onlyLists(c *command) bool {
	checksSignature := func(arg string) bool { return strings.Contains(arg, "signature") || strings.Contains(arg, "%G") }
	if slices.ContainsFunc(c.line.Args, isUnknown) || slices.ContainsFunc(c.line.Args, checksSignature) {
		return false
	}
	switch c.line.Sub {
	case "branch":
		picks := c.Has("list", "contains", "no-contains", "no-merged", "points-at")
		makesBranch := len(c.Operands) > 0 && !picks
		return !makesBranch && c.HasOnly("list", "all", "remotes", "verbose", "color", "column", "abbrev", "format", "sort",
			"ignore-case", "omit-empty", "contains", "no-contains", "no-merged", "points-at")
	case "for-each-ref", "show-ref":
		return true
	case "stash":
		return c.Verb == "list" && !slices.ContainsFunc(c.line.Args[1:], isNoLayoutOfLog)
	}
	return false
}

func isNoLayoutOfLog(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	layout := []string{"--format", "--pretty", "--oneline", "--date", "--grep", "--before", "--until", "--since", "--after",
		"--max-count", "--skip", "--no-color", "-i", "-n"}
	return strings.HasPrefix(arg, "-") && !slices.Contains(layout, name)
}
