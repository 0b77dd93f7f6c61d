package readers

import "rmguard/shells/internal/wordset"

// toolRow is the part of the table for programs that only read with certain subcommands, or when asked their version.
func toolRow(program string) row {
	switch program {
	case "git":
		return row{needs: "--version", only: "--no-pager -P --no-optional-locks", valued: "-C --git-dir --work-tree", subcommand: gitRow}
	case "gh":
		return withSubcommands(githubRow)
	case "go":
		return withSubcommands(goRow)
	case "npm":
		return row{needs: "--version -v", only: "-g", subcommand: npmRow}
	case "pip", "pip3":
		return withSubcommands(func(word string) row { return readingUnless("--log", "list show freeze", word) })
	case "docker", "podman":
		return withSubcommands(containerRow)
	case "kubectl":
		return withSubcommands(func(word string) row {
			return readingUnless("--profile --cache-dir", "get describe logs top explain version", word)
		})
	case "node", "bun", "ruby", "php", "perl", "tsc":
		return versionOnly("--version -v")
	case "python", "python3", "rustc", "cargo", "uv":
		return versionOnly("--version -V")
	case "java", "javac":
		return versionOnly("--version -version")
	case "deno", "gcc", "g++", "clang", "make", "cmake", "dotnet", "bash", "zsh", "pwsh", "curl", "wget", "psql", "sqlite3",
		"mise", "ruff", "pytest", "terraform", "golangci-lint", "claude", "codex":
		return versionOnly("--version")
	}
	return row{}
}

func withSubcommands(subcommand func(word string) row) row {
	return row{needs: "--version", only: "--version", subcommand: subcommand}
}

// versionOnly takes no operand, since the --version after a script's name is the script's.
func versionOnly(options string) row {
	return row{needs: options, only: options, hasWordOptions: true, writesAt: 1}
}

func readingIf(subcommands, word string) row { return readingUnless("", subcommands, word) }

func readingUnless(writing, subcommands, word string) row {
	if !wordset.Has(subcommands, word) {
		return row{}
	}
	return row{reads: true, writing: writing, trustsUnknown: true}
}

// gitRow counts status and diff as reading, though they refresh what the index remembers of files' times.
func gitRow(subcommand string) row {
	const listing = "-i --ignore-case --sort --format --color --no-color --column --no-column --omit-empty"
	const picking = "-l --list --contains --no-contains --merged --no-merged --points-at"
	switch subcommand {
	case "status", "rev-parse", "ls-files", "ls-tree", "cat-file", "merge-base", "describe", "name-rev", "show-ref",
		"show-branch", "for-each-ref", "check-ignore", "check-attr", "count-objects", "cherry", "var", "version":
		return row{reads: true}
	case "log", "diff", "show", "blame", "annotate", "shortlog", "rev-list", "whatchanged", "range-diff", "diff-tree",
		"diff-files", "diff-index":
		return gitHistoryRow()
	case "grep":
		return row{reads: true, writing: "-O --open-files-in-pager", trustsUnknown: true}
	case "ls-remote":
		return row{reads: true, writing: "--upload-pack --exec", trustsUnknown: true}
	case "branch":
		const only = listing + " -a -r -v --all --remotes --verbose --show-current --abbrev --no-abbrev"
		return row{reads: true, needs: picking, only: only, valued: "--sort --format", writesAt: 1}
	case "tag":
		return row{reads: true, needs: picking, only: listing + " -n", valued: "--sort --format", writesAt: 1}
	case "config":
		const getting = "--get --get-all --get-regexp --get-urlmatch -l --list"
		const only = "--global --local --system --worktree --show-origin --show-scope --name-only --bool --int --type -z"
		return row{reads: true, needs: getting, only: only, valued: "-f --file", writesAt: 2, operandReads: isNoEditingVerb}
	case "symbolic-ref":
		return row{reads: true, only: "-q --quiet --short", writesAt: 2}
	case "remote":
		return row{reads: true, only: "-v --verbose", subcommand: func(word string) row { return readingIf("get-url show", word) }}
	case "stash":
		return withSubcommands(func(word string) row { return readingUnless("--output", "list show", word) })
	case "worktree", "notes":
		return withSubcommands(func(word string) row { return readingIf("list show", word) })
	case "submodule":
		return row{reads: true, only: "--quiet", subcommand: func(word string) row { return readingIf("status summary", word) }}
	case "reflog":
		history := gitHistoryRow()
		history.operandReads = func(word string) bool { return !wordset.Has("expire delete drop write", word) }
		return history
	}
	return row{}
}

func gitHistoryRow() row {
	return row{reads: true, writing: "--output --ext-diff", trustsUnknown: true}
}

func isNoEditingVerb(word string) bool { return word != "edit" }

// githubRow counts every call of the API, which changes nothing on this machine.
func githubRow(noun string) row {
	switch noun {
	case "api", "search", "status", "version":
		return row{reads: true}
	case "pr", "issue", "run", "repo", "release", "workflow", "label", "gist", "auth", "cache", "secret", "variable":
		verb := func(word string) row { return readingIf("view list diff checks status watch", word) }
		return row{only: "-R", valued: "-R --repo", subcommand: verb}
	}
	return row{}
}

func goRow(subcommand string) row {
	switch subcommand {
	case "version", "doc", "help":
		return row{reads: true}
	case "env":
		return row{reads: true, hasWordOptions: true, only: "-json -changed"}
	case "list":
		return row{reads: true, hasWordOptions: true, only: "-m -json -deps -test -e -u -versions -find", valued: "-f -tags"}
	}
	return row{}
}

func npmRow(subcommand string) row {
	if subcommand == "config" {
		return withSubcommands(func(word string) row { return readingIf("get list", word) })
	}
	return readingIf("view info show ls list outdated why explain root prefix whoami search", subcommand)
}

func containerRow(subcommand string) row {
	if wordset.Has("compose container image volume network", subcommand) {
		return withSubcommands(func(word string) row { return readingIf("ps ls logs inspect", word) })
	}
	return readingIf("ps images logs inspect version info", subcommand)
}
