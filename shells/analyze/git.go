package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/gitargs"
	"rmguard/shells/paths"
)

// maxGitSteps bounds the history that each git effect carries. Past it the oldest steps become uncertain or drop out.
const maxGitSteps = 200

// gitStep is a git command that has run, with the outcomes that it may have had on the ways to here.
type gitStep struct {
	call                       *shells.Invocation
	order                      int
	succeeded, failed, skipped bool
}

func joinSteps(a, b []gitStep) []gitStep {
	if slices.Equal(a, b) {
		return a
	}
	joined := make([]gitStep, 0, max(len(a), len(b)))
	for len(a) > 0 || len(b) > 0 {
		if len(a) == 0 || len(b) > 0 && b[0].order < a[0].order {
			a, b = b, a
		}
		step := a[0]
		if a = a[1:]; len(b) > 0 && b[0].order == step.order {
			step.succeeded, step.failed, step.skipped = step.succeeded || b[0].succeeded, step.failed || b[0].failed, step.skipped || b[0].skipped
			b = b[1:]
		} else {
			step.skipped = true
		}
		joined = append(joined, step)
	}
	return joined
}

func (s *state) history() []shells.Step {
	steps := make([]shells.Step, len(s.steps))
	for i, step := range s.steps {
		steps[i].Invocation = step.call
		if step.succeeded && !step.skipped {
			steps[i].Certainty = shells.Succeeded - shells.Certainty(boolToInt(step.failed))
		}
	}
	return steps
}

func git(e *evaluator, c call) outcome {
	if e.container != nil && e.container.mounts == nil {
		return unknownProgram(e, c)
	}
	// The arguments go through gitargs as placeholders, so that what is not literal comes back whole.
	encoded := make([]string, len(c.args))
	for i, arg := range c.args {
		encoded[i] = e.encode(arg)
	}
	line := gitargs.Split(encoded)
	if line.Sub == "" {
		return unknownProgram(e, c)
	}
	return e.subshell(c.s, func(s *state) outcome {
		for _, dir := range line.Chdirs {
			folder := e.decode(dir)
			if i := slices.Index(encoded, dir); i >= 0 { // a wildcard does not survive encoding
				folder = c.args[i]
			}
			s = e.enter(s, folder, false).ok
		}
		return e.runGit(line, s)
	})
}

func (e *evaluator) decodeAll(words []string) list {
	l := make(list, len(words))
	for i, word := range words {
		l[i] = e.decode(word)
	}
	return l
}

func (e *evaluator) runGit(line gitargs.Command, s *state) outcome {
	if s == nil {
		return outcome{}
	}
	args := e.decodeAll(line.Args)
	if !gitargs.IsBuiltin(line.Sub) {
		return e.runGitAlias(line, args, s)
	}
	if o, answered := e.gitQuery(line.Sub, args, s); answered {
		return o
	}
	e.runGitCommands(line.Sub, args, s)

	whole := slices.Concat(e.decodeAll(line.Globals), list{plain(line.Sub)}, args)
	calls := e.invocations(call{name: "git", args: whole, s: s})
	if s = e.makeGitFolder(line.Sub, args, s); e.captured && (line.Sub == "branch" || line.Sub == "for-each-ref") {
		s = e.printBranches(line.Sub, args, s)
	} else {
		s = e.printUnknown(s)
	}
	steps := s.steps[max(len(s.steps)-maxGitSteps, 0):]
	ok, failed := slices.Clip(steps), slices.Clip(steps)
	for _, invocation := range calls {
		if line.Sub == "update-ref" {
			invocation.Stdin = e.stdin.members().join("\n").argument()
		}
		if gitargs.MayDestroy(line.Sub, args.arguments()) && e.spend(len(steps)/8) {
			e.emit(shells.Effect{Kind: shells.Git, Call: invocation, Earlier: s.history()})
		}
		e.serial++
		ok = append(ok, gitStep{invocation, e.serial, true, false, len(calls) > 1})
		failed = append(failed, gitStep{invocation, e.serial, false, true, len(calls) > 1})
	}
	return outcome{s.with(func(s *state) { s.steps, s.busy = ok, true }), s.with(func(s *state) { s.steps, s.busy = failed, true })}
}

func (e *evaluator) runGitAlias(line gitargs.Command, args list, s *state) outcome {
	alias, found := line.Setting("alias." + line.Sub)
	for _, step := range s.steps {
		if i := slices.Index(step.call.Args, "alias."+line.Sub); i >= 0 && i+1 < len(step.call.Args) {
			alias, found = step.call.Args[i+1], true
		}
	}
	if dirs := e.workingFolders(s); !found && e.GitAlias != nil && len(dirs) > 0 && e.script == "" {
		alias, found = e.GitAlias(dirs[0], line.Sub)
	}
	if !found {
		return unknownProgram(e, call{s: s})
	}
	code, isShell := strings.CutPrefix(alias, "!")
	if isShell {
		s = e.enter(s, e.topLevel(s).members().first(), false).ok
	} else {
		for _, global := range slices.Backward(line.Globals) {
			code = quoted(plain(global)).lead() + " " + code
		}
		code = "git " + code
	}
	return e.runShellText(shells.Bash, plain(code+` "$@"`), slices.Concat(plainList("git"), args), s)
}

// runGitCommands follows the subcommands that run a shell command of their own.
func (e *evaluator) runGitCommands(sub string, args list, s *state) {
	switch o := leadingOptions(args, ""); {
	case sub == "rebase":
		for _, code := range getopt(args, "-x --exec").values("-x --exec") {
			e.runShellText(shells.Bash, code, nil, s)
		}
	case sub == "bisect" && args.first().is("run"):
		e.start(args[1:], s)
	case sub == "submodule" && o.operands.first().is("foreach"):
		foreach := leadingOptions(o.operands[1:], "")
		for _, top := range e.topLevel(s).members() {
			for _, module := range e.submodules(s, top.lead(), foreach.has("--recursive")) {
				e.subshell(s, func(s *state) outcome {
					return e.runShellText(shells.Bash, foreach.operands.join(" "), nil, e.enter(s, plain(module), false).ok)
				})
			}
		}
	}
}

// submodules returns the folders of those that are checked out.
func (e *evaluator) submodules(s *state, top string, recursive bool) (dirs []string) {
	if top == "" {
		return nil
	}
	modules, _, _ := e.readFile(s, plain(top+"/.gitmodules"))
	for line := range strings.Lines(modules.lead()) {
		key, path, _ := strings.Cut(line, "=")
		dir := e.os.Clean(top + "/" + strings.Trim(path, " \t\r\n\""))
		if strings.TrimSpace(key) == "path" && len(dir) > len(top) && e.Machine.Lstat(dir+"/.git").Kind != paths.Absent && e.spend(100) {
			if dirs = append(dirs, dir); recursive {
				dirs = append(dirs, e.submodules(s, dir, true)...)
			}
		}
	}
	return dirs
}

// makeGitFolder records the folder that clone, init or worktree add makes.
func (e *evaluator) makeGitFolder(sub string, args list, s *state) *state {
	if sub != "clone" && sub != "init" && sub != "worktree" {
		return s
	}
	operands := getopt(args, "-b -B -o -c -j -u --branch --origin --depth --config --reference --template --initial-branch --filter --reason").operands
	switch {
	case sub == "init" && len(operands) == 1:
		return e.makeFolder(s, operands[0])
	case len(operands) > 1 && (sub == "clone" || operands[0].is("add")):
		return e.makeFolder(s, operands[1])
	case sub == "clone" && len(operands) == 1:
		return e.makeFolder(s, plain(strings.TrimSuffix(e.baseName(operands[0].replace(":", plain("/"))).lead(), ".git")))
	}
	return s
}

// gitQuery answers the subcommands that only read, and works out those that print paths.
func (e *evaluator) gitQuery(sub string, args list, s *state) (o outcome, answered bool) {
	flags := getopt(args, "")
	switch {
	case sub == "rev-parse" && flags.has("--show-toplevel") && e.captured:
		top := e.topLevel(s)
		return outcome{e.printValue(s, top), verdict(s, false, slices.ContainsFunc(top.members(), text.mayBeEmpty)).failed}, true
	case sub == "rev-parse" && flags.has("--short --abbrev-ref"), sub == "describe":
		return either(e.print(s, someName(e.sourceOf(e.span)))), true
	case sub == "ls-files" && flags.only("-z -c --cached") && e.captured:
		if len(flags.operands) == 0 {
			flags.operands = plainList(".")
		}
		for _, spec := range flags.operands {
			s = e.print(s, e.trackedFiles(s, spec)...)
		}
		return either(s), true
	case sub == "ls-files" && flags.has("-d --deleted") && flags.only("-z -d --deleted"),
		sub == "diff" && flags.has("--name-only") && flags.values("--diff-filter").join("").is("D"):
		return either(e.print(s, concat(plain("./"), someName(shells.Unknown+"deleted")).withFlag(matched))), true
	case sub == "ls-files", sub == "diff" && flags.has("--name-only"):
		return either(e.print(s, filesBelow(e.sourceOf(e.span), nil)...)), true
	case inSet("status log show diff rev-parse grep blame", sub):
		return either(e.printUnknown(s)), true
	}
	return o, false
}

func (e *evaluator) trackedFiles(s *state, pathspec text) list {
	filter := (&shells.Filter{Op: shells.NameIs, Pattern: ".git"}).And(&shells.Filter{Op: shells.Prune}).Not().And(kindIs(paths.File))
	if glob := pathspec.globbed(); glob.has(wildcard) {
		filter, pathspec = filter.And(&shells.Filter{Op: shells.PathIs, Pattern: "./" + glob.pattern()}), plain(".")
	}
	return e.searches(s, pathspec, shells.Selection{MaxDepth: shells.AnyDepth, Filter: filter.Taken()}, false)
}

// topLevel is what git rev-parse --show-toplevel prints: nothing outside a repository.
func (e *evaluator) topLevel(s *state) (v value) {
	for _, dir := range e.workingFolders(s) {
		if dir == "" || e.isNew(s, dir) {
			v = v.or(one(unknown("the repository's top level")))
		} else {
			v = v.or(one(plain(RepositoryTop(e.Machine, dir))))
		}
	}
	return v
}

// RepositoryTop returns the nearest folder at or above dir that holds a .git, or "".
func RepositoryTop(m paths.Machine, dir string) string {
	for os := m.OS(); ; dir = os.Parent(dir) {
		if kind := m.Lstat(os.Join(dir, ".git")).Kind; kind != paths.Absent && kind != paths.Hidden {
			return dir
		}
		if os.IsRoot(dir) {
			return ""
		}
	}
}
