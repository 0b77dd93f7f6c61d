package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// gitQuery answers the subcommands that only read, and works out those that print paths.
func (e *evaluator) gitQuery(sub string, args list, s *state) (o outcome, answered bool) {
	if !wordset.Has("rev-parse describe ls-files status log show diff grep blame", sub) {
		return o, false
	}
	if !e.captured {
		return either(s), true
	}
	flags := getopt.Read(args, "-e -x -X --exclude")
	listsDeleted := sub == "ls-files" && flags.Has("-d --deleted") && flags.Only("-z -d --deleted") ||
		sub == "diff" && flags.Has("--name-only") && flags.Values("--diff-filter").Join("").Is("D")
	switch {
	case sub == "rev-parse":
		return e.revParse(flags, s), true
	case sub == "describe":
		return either(e.print(s, sym.SomeName(e.sourceOf(e.span)))), true
	case sub == "ls-files" && flags.Only("-z -c --cached"):
		for _, spec := range orWorkingFolder(flags.Operands) {
			s = e.print(s, e.trackedFiles(s, spec)...)
		}
		return either(s), true
	case listsDeleted:
		return either(e.print(s, sym.Concat(sym.Plain("./"), sym.SomeName(deletedFiles)).WithFlag(sym.Matched))), true
	case sub == "ls-files":
		return either(e.print(s, e.filesOfGit(s, flags.Operands, e.repeatable(sub, args, flags, s))...)), true
	case sub == "status" && flags.Has("-s --short --porcelain"):
		return either(e.print(s, inColumns(1, " ", e.filesOfGit(s, flags.Operands, nil))...)), true
	case sub == "grep" && flags.Has("-l -L --name-only --files-with-matches"), flags.Has("--name-only"):
		return either(e.print(s, e.filesOfGit(s, afterDoubleDash(args), nil)...)), true
	case flags.Has("--name-status"):
		return either(e.print(s, inColumns(1, "\t", e.filesOfGit(s, afterDoubleDash(args), nil))...)), true
	}
	return either(e.printUnknown(s)), true
}

// deletedFiles tells the git rules that an argument stands for files that are already gone.
const deletedFiles = shells.Unknown + "deleted"

func afterDoubleDash(args list) list {
	if i := args.IndexOf("--"); i >= 0 {
		return args[i+1:]
	}
	return nil
}

// filesOfGit names the files that git picks by their state, within some pathspecs.
func (e *evaluator) filesOfGit(s *state, pathspecs list, listedBy *shells.Invocation) (files list) {
	for _, spec := range orWorkingFolder(pathspecs) {
		if glob := spec.Globbed(); glob.IsMany() || strings.HasPrefix(spec.Lead(), ":") {
			spec = sym.Plain(".") // git's wildcards match at every depth
		}
		for _, file := range e.someFilesIn(s, spec, nil, true) {
			if search := file.LastSearch(); search != nil && search.Root.Inside {
				search.Root.ListedBy = listedBy
			}
			files = append(files, file)
		}
	}
	return files
}

// repeatable returns a query if the hook may run it too and would get the same list, and else nil.
func (e *evaluator) repeatable(sub string, args list, flags getopt.Options, s *state) *shells.Invocation {
	const onlyPick = "-z -c -o -m -i -x --cached --others --modified --ignored --exclude --exclude-standard"
	isKnown := !slices.ContainsFunc(args, func(arg text) bool { return arg.Has(sym.Hole, sym.Found, sym.Unique) })
	isUnchanged := len(s.gitSteps) == 0 && s.files == nil && !s.mayHaveMadeFiles
	dirs := e.workingFolders(s)
	inOneFolder := len(dirs) == 1 && dirs[0] != ""
	if !flags.Only(onlyPick) || !isKnown || !isUnchanged || !inOneFolder {
		return nil
	}
	return &shells.Invocation{Program: "git", Args: append([]string{sub}, args.Arguments()...), Dir: dirs[0]}
}

// revParse prints nothing outside a repository, which is what makes "$(git rev-parse --show-toplevel)"/* dangerous
// there.
func (e *evaluator) revParse(flags getopt.Options, s *state) outcome {
	top := e.topLevel(s)
	var printed value
	switch {
	case flags.Has("--show-toplevel"):
		printed = top
	case flags.Has("--git-dir --absolute-git-dir --git-common-dir"):
		printed = top.Each(func(dir text) text { return inGitFolder(dir, nil) })
	case flags.Has("--git-path"):
		printed = top.Each(func(dir text) text { return inGitFolder(dir, flags.Operands) })
	case flags.Has("--short --abbrev-ref"):
		return either(e.print(s, sym.SomeName(e.sourceOf(e.span))))
	default:
		return either(e.printUnknown(s))
	}
	mayFail := slices.ContainsFunc(top.Members(), text.MayBeEmpty)
	return outcome{e.printValue(s, printed), testOutcome(s, false, mayFail).failed}
}

// inGitFolder is a path in the .git of a top level. Outside a repository git prints nothing.
func inGitFolder(top text, names list) text {
	if len(top) == 0 {
		return nil
	}
	return slices.Concat(list{top, sym.Plain(".git")}, names).Join("/")
}

// trackedFiles takes every file for a tracked one, so that git need not be asked.
func (e *evaluator) trackedFiles(s *state, pathspec text) list {
	filter := filters.PassingOver(&shells.Filter{Op: shells.NameIs, Pattern: ".git"}).And(filters.Kind(paths.File))
	if glob := pathspec.Globbed(); glob.Has(sym.Wildcard) {
		filter, pathspec = filter.And(&shells.Filter{Op: shells.PathIs, Pattern: "./" + glob.Pattern()}), sym.Plain(".")
	}
	return e.searches(s, pathspec, shells.Selection{MaxDepth: shells.AnyDepth, Filter: filter.Taken()}, false)
}

// topLevel is what git rev-parse --show-toplevel prints: nothing outside a repository.
func (e *evaluator) topLevel(s *state) (v value) {
	for _, dir := range e.workingFolders(s) {
		if dir == "" || e.isNew(s, dir) {
			v = v.Or(sym.One(sym.Unknown("the repository's top level")))
		} else {
			v = v.Or(sym.One(sym.Plain(paths.RepositoryTop(e.Machine, dir))))
		}
	}
	return v
}
