package gittool

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/gitargs"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

const maxListed = 2000

// printListing prints a list of refs or stashes as git itself does, so that the filters on its way to a delete count.
// The calls are those of one git command, from each folder that it may run in.
func printListing(e *eval.Evaluator, line gitargs.Command, args sym.List, calls []*shells.Invocation, s *flow.State) *flow.State {
	if !e.Captured || !isListing(line.Sub, args) {
		return e.PrintUnknown(s)
	}
	if gitargs.ListsMerged(line.Sub, gitargs.Parse(line.Sub, args.Arguments())) {
		return e.Print(s, sym.SomeName(shells.Unknown+"merged")) // which stays true whatever earlier steps have merged
	}
	isOutOfDate := line.Sub == "stash" && hasStep(s, changesStashes)
	if e.GitListing == nil || len(calls) != 1 || calls[0].NewDir || isOutOfDate || !mayDeleteRefs(e.Source) {
		return e.PrintUnknown(s)
	}
	output, isKnown := e.GitListing(calls[0])
	listed := strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })
	if !isKnown || len(listed) > maxListed || !e.Spend(len(listed)) {
		return e.PrintUnknown(s)
	}
	return e.Print(s, sym.PlainList(afterEarlierSteps(s, listed)...)...)
}

func isListing(sub string, args sym.List) bool {
	if sub == "stash" {
		return args.First().Is("list")
	}
	return wordset.Has("branch for-each-ref show-ref", sub)
}

// mayDeleteRefs goes by words alone. It spares a command that only looks at a list the wait for git.
func mayDeleteRefs(code string) bool {
	words := strings.FieldsFunc(code, func(r rune) bool { return strings.ContainsRune(" \t\n'\",[]", r) })
	return slices.ContainsFunc(words, func(word string) bool {
		isCluster := len(word) > 1 && word[0] == '-' && word[1] != '-'
		isForcing := isCluster && strings.Trim(word, "-dfqr") == "" && strings.Contains(word, "f")
		hasCapitalD := isCluster && strings.Contains(word, "D")
		return isForcing || hasCapitalD || wordset.Has("--force drop update-ref", strings.TrimRight(word, ";)"))
	})
}

func hasStep(s *flow.State, test func(gitargs.Command) bool) bool {
	return slices.ContainsFunc(s.GitSteps, func(step flow.GitStep) bool { return test(gitargs.Split(step.Call.Args)) })
}

func changesStashes(step gitargs.Command) bool {
	onlyLooks := len(step.Args) > 0 && wordset.Has("list show", step.Args[0])
	return step.Sub == "stash" && !onlyLooks
}

// afterEarlierSteps widens today's list by what the command does before it lists: a switch moves the star, and a fetch
// may find an upstream gone. That matters only for a branch with commits that its upstream lacks.
func afterEarlierSteps(s *flow.State, listed []string) (lines []string) {
	switches := hasStep(s, func(step gitargs.Command) bool { return wordset.Has("checkout switch", step.Sub) })
	fetches := hasStep(s, func(step gitargs.Command) bool { return wordset.Has("fetch pull remote", step.Sub) })
	for _, line := range listed {
		if name, isCurrent := strings.CutPrefix(line, "* "); isCurrent && switches {
			line = "  " + name
		}
		lines = append(lines, line)
		if fetches {
			lines = append(lines, ifUpstreamGoes(line)...)
		}
	}
	return lines
}

// ifUpstreamGoes returns the line that a branch which is ahead would get: "[origin/x: ahead 1]" turns into
// "[origin/x: gone]", and "[ahead 1]" into "[gone]". Nobody deletes the trunk of a remote.
func ifUpstreamGoes(line string) []string {
	for _, lead := range []string{": ", "["} {
		before, count, isAhead := strings.Cut(line, lead+"ahead ")
		_, after, _ := strings.Cut(count, "]")
		tracksTrunk := strings.HasSuffix(before, "/main") || strings.HasSuffix(before, "/master")
		if isAhead && !tracksTrunk {
			return []string{before + lead + "gone]" + after}
		}
	}
	return nil
}
