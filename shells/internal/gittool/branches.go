package gittool

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/gitargs"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

const maxBranches = 2000

// printBranches prints what git branch or for-each-ref lists, so that a grep on the way to git branch -D counts.
func printBranches(e *eval.Evaluator, sub string, args sym.List, s *flow.State) *flow.State {
	o := gitargs.Parse(sub, args.Arguments())
	if gitargs.ListsMerged(sub, o) {
		return e.Print(s, sym.SomeName(shells.Unknown+"merged"))
	}
	format := o.Value("format")
	patterns := o.Operands
	isPlain := sub == "branch" && (len(patterns) == 0 || o.Has("list")) ||
		sub == "for-each-ref" && format != "" && len(patterns) == 1 && strings.HasPrefix(patterns[0], "refs/heads")
	prefix := ""
	isName := format == "" || format == "%(refname:short)"
	if format == "%(refname)" {
		prefix, isName = "refs/heads/", true
	}
	dirs := e.WorkingFolders(s)
	if !isPlain || !o.HasOnly("list", "format", "sort", "color", "column") || !isName ||
		strings.Contains(strings.Join(patterns, ""), shells.Unknown) || len(dirs) != 1 || dirs[0] == "" || e.IsNew(s, dirs[0]) {
		return e.PrintUnknown(s)
	}
	gitDir := paths.RepositoryTop(e.Machine, dirs[0]) + "/.git"
	names, complete := branchNames(e.Machine, gitDir)
	if !complete || !e.Spend(len(names)) {
		return e.PrintUnknown(s)
	}
	head, _ := e.Machine.ReadFile(gitDir+"/HEAD", 4096) // it only decides which line has the star
	var lines sym.List
	for _, name := range names {
		switch {
		case len(patterns) > 0 && !slices.ContainsFunc(patterns, func(glob string) bool { return listsBranch(sub, glob, name) }):
		case format != "":
			lines = append(lines, sym.Plain(prefix+name))
		case len(s.GitSteps) == 0 && strings.TrimSpace(string(head)) == "ref: refs/heads/"+name:
			lines = append(lines, sym.Plain("* "+name))
		default:
			lines = append(lines, sym.Plain("  "+name))
		}
	}
	return e.Print(s, lines...)
}

func listsBranch(sub, glob, name string) bool {
	if sub == "for-each-ref" {
		name = "refs/heads/" + name
		glob = strings.TrimSuffix(glob, "/")
	}
	isBelow := sub == "for-each-ref" && strings.HasPrefix(name, glob+"/")
	return isBelow || pattern.Match(glob, name)
}

// branchNames reads the loose and the packed branches. It cannot read a reftable, or a linked worktree's .git.
func branchNames(m paths.Machine, gitDir string) (names []string, complete bool) {
	if m.Lstat(gitDir+"/refs/heads").Kind != paths.Dir {
		return nil, false
	}
	all := shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth, Filter: filters.Kind(paths.File).Taken()}
	complete = all.Walk(m, gitDir+"/refs/heads", new(maxBranches), func(v shells.Visit) bool {
		if v.Taken {
			names = append(names, v.Relative)
		}
		return true
	})
	packed, err := m.ReadFile(gitDir+"/packed-refs", 8<<20)
	for line := range strings.Lines(string(packed)) {
		if _, name, found := strings.Cut(strings.TrimSpace(line), " refs/heads/"); found {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	hasAllPacked := err == nil || m.Lstat(gitDir+"/packed-refs").Kind == paths.Absent
	return slices.Compact(names), complete && hasAllPacked && len(names) <= maxBranches
}
