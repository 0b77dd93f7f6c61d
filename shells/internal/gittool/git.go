package gittool

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/gitargs"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/paths"
)

// Git emits a Git effect for a form that can destroy work. Only the repository can tell whether it would, so
// that is left to the rules.
func Git(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if e.Container != nil && e.Container.Mounts == nil {
		return eval.UnknownProgram(e, c)
	}
	// The arguments go through gitargs as placeholders, so that what is not literal comes back whole.
	encoded := make([]string, len(c.Args))
	for i, arg := range c.Args {
		encoded[i] = e.Encode(arg)
	}
	line := gitargs.Split(encoded)
	if line.Sub == "" {
		return eval.UnknownProgram(e, c)
	}
	return e.Subshell(c.State, func(s *flow.State) flow.Outcome {
		for _, dir := range line.Chdirs {
			folder := e.Decode(dir)
			if i := slices.Index(encoded, dir); i >= 0 { // a wildcard does not survive encoding
				folder = c.Args[i]
			}
			s = e.Enter(s, folder, false).OK
		}
		return runGit(e, line, s)
	})
}

func runGit(e *eval.Evaluator, line gitargs.Command, s *flow.State) flow.Outcome {
	if s == nil {
		return flow.Outcome{}
	}
	args := e.DecodeAll(line.Args)
	if !gitargs.IsBuiltin(line.Sub) {
		return runGitAlias(e, line, args, s)
	}
	if o, printed := printGitVersion(e, line, args, s); printed {
		return o
	}
	writeGitOutputs(e, line.Sub, args, s)
	if o, answered := gitQuery(e, line.Sub, args, s); answered {
		return o
	}
	runGitCommands(e, line.Sub, args, s)

	whole := slices.Concat(e.DecodeAll(line.Globals), sym.List{sym.Plain(line.Sub)}, args)
	calls := e.Invocations(eval.Call{Name: "git", Args: whole, State: s})
	s = makeGitFolder(e, line.Sub, args, s)
	s = printListing(e, line, args, calls, s)
	steps := s.GitSteps[max(len(s.GitSteps)-flow.MaxGitSteps, 0):]
	ok := slices.Clip(steps)
	failed := slices.Clip(steps)
	for _, invocation := range calls {
		if line.Sub == "update-ref" || line.Sub == "apply" {
			invocation.Stdin = e.InputWithFileText(s).Members().Join("\n").Argument()
		}
		if gitargs.MayDestroy(line.Sub, args.Arguments()) && e.Spend(len(steps)/8) {
			e.Emit(shells.Effect{Kind: shells.Git, Call: invocation, Earlier: s.History(), ReadFile: e.ReaderFor(s)})
		}
		e.Serial++
		ok = append(ok, flow.GitStep{Call: invocation, Order: e.Serial, Succeeded: true, Failed: false, Skipped: len(calls) > 1})
		failed = append(failed, flow.GitStep{Call: invocation, Order: e.Serial, Succeeded: false, Failed: true, Skipped: len(calls) > 1})
	}
	after := func(steps []flow.GitStep) *flow.State {
		return s.With(func(s *flow.State) { s.GitSteps, s.MayHaveMadeFiles = steps, true })
	}
	return flow.Outcome{OK: after(ok), Failed: after(failed)}
}

func runGitAlias(e *eval.Evaluator, line gitargs.Command, args sym.List, s *flow.State) flow.Outcome {
	alias, found := line.Setting("alias." + line.Sub)
	for _, step := range s.GitSteps {
		if i := slices.Index(step.Call.Args, "alias."+line.Sub); i >= 0 && i+1 < len(step.Call.Args) {
			alias, found = step.Call.Args[i+1], true
		}
	}
	if dirs := e.WorkingFolders(s); !found && e.GitAlias != nil && len(dirs) > 0 {
		alias, found = e.GitAlias(dirs[0], line.Sub)
	}
	if first, _, _ := strings.Cut(alias, " "); !found || first == line.Sub { // git stops at an alias that names itself
		return eval.UnknownProgram(e, eval.Call{State: s})
	}
	code, isShell := strings.CutPrefix(alias, "!")
	if isShell {
		s = e.Enter(s, topLevel(e, s).Members().First(), false).OK
	} else {
		for _, global := range slices.Backward(line.Globals) {
			code = track.Quoted(sym.Plain(global)).Lead() + " " + code
		}
		code = "git " + code
	}
	return e.RunShellText(shells.Bash, sym.Plain(code+` "$@"`), slices.Concat(sym.PlainList("git"), args), s)
}

// runGitCommands follows the subcommands that run a shell command of their own.
func runGitCommands(e *eval.Evaluator, sub string, args sym.List, s *flow.State) {
	switch o := getopt.Leading(args, ""); {
	case sub == "rebase":
		for _, code := range getopt.Read(args, "-x --exec").Values("-x --exec") {
			e.RunShellText(shells.Bash, code, nil, s)
		}
	case sub == "bisect" && args.First().Is("run"):
		e.Start(args[1:], s)
	case sub == "submodule" && o.Operands.First().Is("foreach"):
		foreach := getopt.Leading(o.Operands[1:], "")
		for _, top := range topLevel(e, s).Members() {
			for _, module := range submodules(e, s, top.Lead(), foreach.Has("--recursive")) {
				e.Subshell(s, func(s *flow.State) flow.Outcome {
					return e.RunShellText(shells.Bash, foreach.Operands.Join(" "), nil, e.Enter(s, sym.Plain(module), false).OK)
				})
			}
		}
	}
}

// submodules returns the folders of those that are checked out.
func submodules(e *eval.Evaluator, s *flow.State, top string, recursive bool) (dirs []string) {
	if top == "" {
		return nil
	}
	modules, _, _ := e.ReadFile(s, sym.Plain(top+"/.gitmodules"))
	for line := range strings.Lines(modules.Lead()) {
		key, path, _ := strings.Cut(line, "=")
		dir := e.OS.Clean(top + "/" + strings.Trim(path, " \t\r\n\""))
		if strings.TrimSpace(key) == "path" && len(dir) > len(top) && e.Machine.Lstat(dir+"/.git").Kind != paths.Absent && e.Spend(100) {
			dirs = append(dirs, dir)
			if recursive {
				dirs = append(dirs, submodules(e, s, dir, true)...)
			}
		}
	}
	return dirs
}

// makeGitFolder records the folder that clone, init or worktree add makes.
func makeGitFolder(e *eval.Evaluator, sub string, args sym.List, s *flow.State) *flow.State {
	if sub != "clone" && sub != "init" && sub != "worktree" {
		return s
	}
	const valued = "-b -B -o -c -j -u --branch --origin --depth --config --reference --template --initial-branch --filter --reason"
	operands := getopt.Read(args, valued).Operands
	namesFolder := len(operands) > 1 && (sub == "clone" || operands[0].Is("add"))
	switch {
	case sub == "init" && len(operands) == 1:
		return e.MakeFolder(s, operands[0])
	case namesFolder:
		return e.MakeFolder(s, operands[1])
	case sub == "clone" && len(operands) == 1:
		return e.MakeFolder(s, sym.Plain(strings.TrimSuffix(e.BaseName(operands[0].Replace(":", sym.Plain("/"))).Lead(), ".git")))
	}
	return s
}

// DashedGit is a subcommand that is started as a program of its own, such as git-reset.
func DashedGit(e *eval.Evaluator, c eval.Call) flow.Outcome {
	args := slices.Concat(sym.PlainList(strings.TrimPrefix(c.Name, "git-")), c.Args)
	return Git(e, eval.Call{Name: "git", Args: args, State: c.State})
}
