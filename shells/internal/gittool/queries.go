package gittool

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/texttools"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// gitQuery answers the subcommands that only read, and works out those that print paths.
func gitQuery(e *eval.Evaluator, sub string, args sym.List, s *flow.State) (o flow.Outcome, answered bool) {
	if !wordset.Has("rev-parse describe ls-files status log show diff grep blame", sub) {
		return o, false
	}
	if !e.Captured {
		return flow.Either(s), true
	}
	flags := getopt.Read(args, "-e -x -X --exclude")
	listsDeleted := sub == "ls-files" && flags.Has("-d --deleted") && flags.Only("-z -d --deleted") ||
		sub == "diff" && flags.Has("--name-only") && flags.Values("--diff-filter").Join("").Is("D")
	switch {
	case sub == "rev-parse":
		return revParse(e, flags, s), true
	case sub == "describe":
		return flow.Either(e.Print(s, sym.SomeName(e.SourceOf(e.Span)))), true
	case sub == "ls-files" && flags.Only("-z -c --cached"):
		for _, spec := range texttools.OrWorkingFolder(flags.Operands) {
			s = e.Print(s, trackedFiles(e, s, spec)...)
		}
		return flow.Either(s), true
	case listsDeleted:
		return flow.Either(e.Print(s, sym.Concat(sym.Plain("./"), sym.SomeName(deletedFiles)).WithFlag(sym.Matched))), true
	case sub == "ls-files":
		return flow.Either(e.Print(s, filesOfGit(e, s, flags.Operands, repeatable(e, sub, args, flags, s))...)), true
	case sub == "status" && flags.Has("-s --short --porcelain"):
		return flow.Either(e.Print(s, texttools.InColumns(1, " ", filesOfGit(e, s, flags.Operands, nil))...)), true
	case sub == "grep" && flags.Has("-l -L --name-only --files-with-matches"), flags.Has("--name-only"):
		return flow.Either(e.Print(s, filesOfGit(e, s, AfterDoubleDash(args), nil)...)), true
	case flags.Has("--name-status"):
		return flow.Either(e.Print(s, texttools.InColumns(1, "\t", filesOfGit(e, s, AfterDoubleDash(args), nil))...)), true
	}
	return flow.Either(e.PrintUnknown(s)), true
}

// deletedFiles tells the git rules that an argument stands for files that are already gone.
const deletedFiles = shells.Unknown + "deleted"

// AfterDoubleDash returns the arguments that follow "--".
func AfterDoubleDash(args sym.List) sym.List {
	if i := args.IndexOf("--"); i >= 0 {
		return args[i+1:]
	}
	return nil
}

// filesOfGit names the files that git picks by their state, within some pathspecs.
func filesOfGit(e *eval.Evaluator, s *flow.State, pathspecs sym.List, listedBy *shells.Invocation) (files sym.List) {
	for _, spec := range texttools.OrWorkingFolder(pathspecs) {
		if glob := spec.Globbed(); glob.IsMany() || strings.HasPrefix(spec.Lead(), ":") {
			spec = sym.Plain(".") // git's wildcards match at every depth
		}
		for _, file := range e.SomeFilesIn(s, spec, nil, true) {
			if search := file.LastSearch(); search != nil && search.Root.Inside {
				search.Root.ListedBy = listedBy
			}
			files = append(files, file)
		}
	}
	return files
}

// repeatable returns a query if the hook may run it too and would get the same list, and else nil.
func repeatable(e *eval.Evaluator, sub string, args sym.List, flags getopt.Options, s *flow.State) *shells.Invocation {
	const onlyPick = "-z -c -o -m -i -x --cached --others --modified --ignored --exclude --exclude-standard"
	isKnown := !slices.ContainsFunc(args, func(arg sym.Text) bool { return arg.Has(sym.Hole, sym.Found, sym.Unique) })
	isUnchanged := len(s.GitSteps) == 0 && s.Files == nil && !s.MayHaveMadeFiles
	dirs := e.WorkingFolders(s)
	inOneFolder := len(dirs) == 1 && dirs[0] != ""
	if !flags.Only(onlyPick) || !isKnown || !isUnchanged || !inOneFolder {
		return nil
	}
	return &shells.Invocation{Program: "git", Args: append([]string{sub}, args.Arguments()...), Dir: dirs[0]}
}

// revParse prints nothing outside a repository, which is what makes "$(git rev-parse --show-toplevel)"/* dangerous
// there.
func revParse(e *eval.Evaluator, flags getopt.Options, s *flow.State) flow.Outcome {
	top := topLevel(e, s)
	var printed sym.Value
	switch {
	case flags.Has("--show-toplevel"):
		printed = top
	case flags.Has("--git-dir --absolute-git-dir --git-common-dir"):
		printed = top.Each(func(dir sym.Text) sym.Text { return inGitFolder(dir, nil) })
	case flags.Has("--git-path"):
		printed = top.Each(func(dir sym.Text) sym.Text { return inGitFolder(dir, flags.Operands) })
	case flags.Has("--short --abbrev-ref"):
		return flow.Either(e.Print(s, sym.SomeName(e.SourceOf(e.Span))))
	default:
		return flow.Either(e.PrintUnknown(s))
	}
	mayFail := slices.ContainsFunc(top.Members(), sym.Text.MayBeEmpty)
	return flow.Outcome{OK: e.PrintValue(s, printed), Failed: flow.TestOutcome(s, false, mayFail).Failed}
}

// inGitFolder is a path in the .git of a top level. Outside a repository git prints nothing.
func inGitFolder(top sym.Text, names sym.List) sym.Text {
	if len(top) == 0 {
		return nil
	}
	return slices.Concat(sym.List{top, sym.Plain(".git")}, names).Join("/")
}

// trackedFiles takes every file for a tracked one, so that git need not be asked.
func trackedFiles(e *eval.Evaluator, s *flow.State, pathspec sym.Text) sym.List {
	filter := filters.PassingOver(&shells.Filter{Op: shells.NameIs, Pattern: ".git"}).And(filters.Kind(paths.File))
	if glob := pathspec.Globbed(); glob.Has(sym.Wildcard) {
		filter = filter.And(&shells.Filter{Op: shells.PathIs, Pattern: "./" + glob.Pattern()})
		pathspec = sym.Plain(".")
	}
	return e.Searches(s, pathspec, shells.Selection{MaxDepth: shells.AnyDepth, Filter: filter.Taken()}, false)
}

// topLevel is what git rev-parse --show-toplevel prints: nothing outside a repository.
func topLevel(e *eval.Evaluator, s *flow.State) (v sym.Value) {
	for _, dir := range e.WorkingFolders(s) {
		if dir == "" || e.IsNew(s, dir) {
			v = v.Or(sym.One(sym.Unknown("the repository's top level")))
		} else {
			v = v.Or(sym.One(sym.Plain(paths.RepositoryTop(e.Machine, dir))))
		}
	}
	return v
}
