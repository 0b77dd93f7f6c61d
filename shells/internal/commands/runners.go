package commands

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/gitargs"
	"rmguard/shells/internal/awkscript"
	"rmguard/shells/internal/builtins"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/gittool"
	"rmguard/shells/internal/languages"
	"rmguard/shells/internal/runners"
	"rmguard/shells/internal/texttools"
	"rmguard/shells/internal/winshells"
	"rmguard/shells/internal/wordset"
)

// codeRunners is the part of the command table for programs that run other code.
func codeRunners(name string) eval.Command {
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "nu":
		return acting(builtins.Shell)
	case "at", "batch":
		return acting(builtins.ShellOnInput)
	case "eval":
		return acting(builtins.Eval)
	case "source", ".":
		return acting(builtins.Source)
	case "trap":
		return acting(builtins.SetTrap)
	case "env", "genv":
		return acting(runners.Env)
	case "su", "runuser", "watch":
		return acting(runners.JoinedCommand)
	case "nix":
		return eval.Command{Kind: eval.Acts, Run: runners.Nix, Needs: func(arg string) bool { return arg == "-c" || arg == "--command" }}
	case "tmux":
		return acting(runners.Tmux)
	case "hyperfine", "concurrently":
		return acting(runners.EachAsScript)
	case "awk", "gawk", "mawk", "nawk":
		return eval.Command{Kind: eval.Acts, Run: texttools.Awk, Needs: awkscript.MayAct}
	case "alias":
		return acting(builtins.Alias)
	case "xargs", "gxargs":
		return acting(texttools.Xargs)
	case "parallel":
		return acting(texttools.Parallel)
	case "git", "hub":
		return acting(gittool.Git)
	case "docker", "podman", "nerdctl", "docker-compose", "podman-compose":
		return eval.Command{Kind: eval.Acts, Run: runners.Docker, Needs: runners.StartsCommand}
	case "kubectl", "oc":
		return eval.Command{Kind: eval.Acts, Run: runners.Kubectl, Needs: runners.StartsCommand}
	case "heroku":
		return eval.Command{Kind: eval.Acts, Run: runners.Heroku, Needs: runners.StartsCommand}
	case "chroot":
		return acting(runners.Chroot)
	case "ssh":
		return acting(runners.Ssh)
	case "npx", "bunx", "pnpx":
		return acting(runners.Npx)
	case "npm", "pnpm", "yarn":
		return acting(runners.PackageManager)
	case "run-s", "run-p", "npm-run-all":
		return acting(runners.RunAll)
	case "make", "gmake":
		return acting(runners.RunMake)
	case "just":
		return acting(runners.Just)
	case "task", "go-task":
		return acting(runners.Task)
	case "rake":
		return acting(languages.Rake)
	case "invoke", "inv", "nox":
		return acting(languages.InvokeOrNox)
	case "cargo":
		return eval.Command{Kind: eval.Acts, Run: runners.CargoMake, Needs: func(arg string) bool { return arg == "make" }}
	case "prisma":
		return eval.Command{Kind: eval.Acts, Run: runners.Prisma, Needs: func(arg string) bool { return arg == "migrate" }}
	case "poe":
		return acting(runners.Poe)
	case "composer":
		return acting(runners.Composer)
	case "mise":
		return eval.Command{Kind: eval.Acts, Run: runners.Mise, Needs: func(arg string) bool { return wordset.Has("run r exec x", arg) }}
	}
	return testRunners(name)
}

func interpreters(name string) eval.Command {
	row := interpreterRow(name)
	row.IsInterpreter = row.Run != nil
	return row
}

func interpreterRow(name string) eval.Command {
	switch strings.TrimRight(name, "0123456789.") {
	case "python", "pythonw", "pypy", "py":
		return acting(runners.Python)
	case "node", "nodejs", "tsx", "ts-node", "zx":
		return acting(runners.Node)
	case "bun", "deno":
		return acting(runners.BunOrDeno)
	case "ruby", "perl":
		return acting(runners.RubyOrPerl)
	case "rscript", "julia", "lua", "luajit":
		return eval.Command{Kind: eval.Acts, Run: languages.UnparsedLanguage, Needs: func(arg string) bool { return strings.HasPrefix(arg, "-") }}
	}
	return eval.Command{}
}

func testRunners(name string) eval.Command {
	switch name {
	case "pytest", "py.test", "nose2", "nosetests":
		return eval.Command{Kind: eval.Acts, Run: runners.RunTestsIn(shells.Python), Needs: runners.MayNameTestFile}
	case "jest", "vitest", "mocha", "_mocha", "ava", "tap", "jasmine", "playwright":
		return eval.Command{Kind: eval.Acts, Run: runners.RunTestsIn(shells.JavaScript), Needs: runners.MayNameTestFile}
	case "rspec":
		return eval.Command{Kind: eval.Acts, Run: runners.RunTestsIn(shells.Ruby), Needs: runners.MayNameTestFile}
	case "bats":
		return eval.Command{Kind: eval.Acts, Run: runners.RunTestsIn(shells.Bash), Needs: runners.MayNameTestFile}
	}
	return eval.Command{}
}

func windowsPrograms(name string) eval.Command {
	switch name {
	case "powershell", "pwsh":
		return acting(winshells.StartPowerShell)
	case "cmd":
		return acting(winshells.CmdProgram)
	case "wsl":
		return acting(winshells.Wsl)
	case "forfiles":
		return acting(winshells.Forfiles)
	case "cygpath", "wslpath":
		return eval.Command{Run: texttools.ConvertPath}
	}
	return eval.Command{}
}

// dashedGitRow is the part of the table for git's own programs, such as git-reset, and for git-filter-repo.
func dashedGitRow(name string) eval.Command {
	if sub, isDashed := strings.CutPrefix(name, "git-"); !isDashed || !gitargs.IsBuiltin(sub) {
		return eval.Command{}
	}
	return acting(gittool.DashedGit)
}
