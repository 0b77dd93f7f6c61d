package analyze

import "strings"

// command is a row of the command table.
type command struct {
	kind commandKind
	run  handler
	// needs, if set, is true of an argument without which the command has no effect. The prefilter uses it.
	needs func(arg string) bool

	// A wrapper runs the rest of its arguments, and is described by sets of words instead of code:
	subcommands string // one of which must come first
	valued      string // options that take a value, as for getopt
	inert       string // options with which nothing is run
	chdir       string // options that give the folder to run in
	script      string // options whose value is a shell command
	operands    int    // how many come before the command
	inShell     bool   // the command runs in the calling shell
}

type commandKind uint8

const (
	stateOnly commandKind = iota // it has no effect itself, though it may print or change what later commands do
	acts
	wrapper
)

func acting(run handler) command { return command{kind: acts, run: run} }

// lookup is the command table. It is a switch because a map would have to be built at every start.
func lookup(name string) command {
	for _, table := range [...]func(string) command{removers, sidelines, runners, wrappers, builtins, textTools, windowsPrograms, interpreters} {
		if row := table(name); row.kind != stateOnly || row.run != nil {
			return row
		}
	}
	return command{}
}

func removers(name string) command {
	switch name {
	case "rm", "grm", "srm", "safe-rm":
		return acting(remove)
	case "rmdir", "unlink", "shred", "gshred":
		return acting(removeSingly)
	case "rimraf", "del-cli":
		return acting(rimraf)
	case "trash", "trash-put":
		return acting(moveToTrash)
	case "mv", "gmv", "cp", "ln", "install":
		return acting(transfer)
	case "find", "gfind", "bfs":
		return command{kind: acts, run: find, needs: isFindAction}
	case "fd", "fdfind":
		return command{kind: acts, run: fd, needs: func(arg string) bool { return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, "xX") }}
	case "rsync":
		return acting(rsync)
	case "tee", "truncate", "touch", "chmod":
		return acting(changeFiles)
	case "sed", "gsed":
		return command{kind: acts, run: sed, needs: func(arg string) bool { return strings.HasPrefix(arg, "-") && strings.Contains(arg, "i") }}
	case "dd":
		return acting(dd)
	case "diskutil":
		return acting(diskutil)
	}
	if isDiskTool(name) {
		return acting(diskTool)
	}
	return command{}
}

func runners(name string) command {
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish":
		return acting(shell)
	case "at", "batch":
		return acting(func(e *evaluator, c call) outcome { return shell(e, call{name: "sh", s: c.s}) })
	case "eval":
		return acting(eval)
	case "source", ".":
		return acting(source)
	case "trap":
		return acting(setTrap)
	case "env", "genv":
		return acting(env)
	case "su", "runuser", "watch":
		return acting(joinedCommand)
	case "tmux":
		return acting(tmux)
	case "hyperfine", "concurrently":
		return acting(eachAsScript)
	case "awk", "gawk", "mawk":
		return command{kind: acts, run: awk, needs: callsSystem}
	case "alias":
		return acting(alias)
	case "xargs", "gxargs":
		return acting(xargs)
	case "parallel":
		return acting(parallel)
	case "git":
		return acting(git)
	case "docker", "podman", "nerdctl", "docker-compose", "podman-compose":
		return command{kind: acts, run: docker, needs: isRunOrExec}
	case "kubectl", "oc":
		return command{kind: acts, run: kubectl, needs: isRunOrExec}
	case "chroot":
		return acting(chroot)
	case "ssh":
		return acting(ssh)
	case "npx", "bunx", "pnpx":
		return acting(npx)
	case "npm", "pnpm", "yarn":
		return acting(packageManager)
	case "run-s", "run-p", "npm-run-all":
		return acting(runAll)
	case "make", "gmake":
		return acting(runMake)
	}
	return command{}
}

func wrappers(name string) (row command) {
	switch name {
	case "sudo", "doas":
		row = command{valued: "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir --role --type", inert: "-l -e -V -v --list --help --version", chdir: "-D --chdir"}
	case "command":
		row = command{inert: "-v -V", inShell: true}
	case "builtin", "noglob", "nocorrect":
		row = command{inShell: true}
	case "exec":
		row = command{valued: "-a"}
	case "nohup", "setsid", "busybox", "toybox", "coreutils", "unbuffer", "chronic", "fakeroot", "eatmydata", "winpty", "shx", "cross-env", "pkexec", "arch", "unshare":
	case "nice":
		row = command{valued: "-n --adjustment"}
	case "ionice":
		row = command{valued: "-c -n -p --class --classdata"}
	case "stdbuf":
		row = command{valued: "-i -o -e --input --output --error"}
	case "time", "gtime":
		row = command{valued: "-f -o --format --output"}
	case "timeout", "gtimeout":
		row = command{valued: "-s -k --signal --kill-after", operands: 1}
	case "taskset", "chrt":
		row = command{operands: 1}
	case "flock":
		row = command{valued: "-w -E -c --timeout --wait --command", operands: 1, script: "-c --command"}
	case "script", "nix-shell":
		row = command{valued: "-c --command --run", operands: 1, script: "-c --command --run"}
	case "screen":
		row = command{valued: "-S -c -t -p -h", inert: "-X -r -l -v"}
	case "sshpass":
		row = command{valued: "-p -f -d -P"}
	case "caffeinate":
		row = command{valued: "-t -w"}
	case "strace", "ltrace":
		row = command{valued: "-e -o -p -s -u -E -P"}
	case "xvfb-run":
		row = command{valued: "-s -n -e -f --server-args"}
	case "systemd-run":
		row = command{valued: "-u -p -E --unit --property --setenv --working-directory", chdir: "--working-directory"}
	case "rtk":
		row = command{subcommands: "proxy err test summary *"}
	case "dotenv":
		row = command{subcommands: "run *", valued: "-e -f -v -c"}
	case "uv":
		row = command{subcommands: "run", chdir: "--directory", valued: "-p -w --python --with --with-requirements --project --directory --extra --group --env-file --package"}
	case "uvx":
		row = command{valued: "-p -w --python --with --from"}
	case "poetry", "pipenv", "pdm", "hatch", "rye", "pixi", "pipx", "op", "doppler", "railway", "infisical":
		row = command{subcommands: "run", valued: "-C -e -p -c --directory --spec --project --config"}
	case "conda", "mamba", "micromamba":
		row = command{subcommands: "run", valued: "-n -p --name --prefix --cwd", chdir: "--cwd"}
	case "bundle", "rbenv", "pyenv", "asdf", "composer", "corepack":
		row = command{subcommands: "exec"}
	case "direnv", "aws-vault":
		row = command{subcommands: "exec", operands: 1}
	case "mise":
		return command{kind: acts, run: afterDashes, needs: func(arg string) bool { return arg == "exec" || arg == "x" }}
	default:
		return row
	}
	row.kind = wrapper
	return row
}

func builtins(name string) command {
	switch name {
	case "cd", "chdir", "pushd", "popd":
		return command{run: changeFolder}
	case "true", ":", "false":
		return command{run: constant}
	case "exit":
		return command{run: exitShell}
	case "return":
		return command{run: returnFromFunction}
	case "break", "continue":
		return command{run: leaveRound}
	case "test", "[", "[[":
		return command{run: test}
	case "set", "shopt", "setopt":
		return command{run: setOptions}
	case "shift":
		return command{run: shift}
	case "unset":
		return command{run: unsetNames}
	case "read", "mapfile", "readarray", "getopts":
		return command{run: read}
	case "let", "sleep", "wait", "umask", "kill":
		return command{run: func(_ *evaluator, c call) outcome { return either(c.s) }}
	case "mkdir":
		return command{run: mkdir}
	case "mktemp", "gmktemp":
		return command{run: mktemp}
	}
	return command{}
}

func textTools(name string) command {
	switch name {
	case "echo", "print":
		return command{run: echo}
	case "printf":
		return command{run: printf}
	case "pwd":
		return command{run: pwd}
	case "dirname", "basename", "realpath", "readlink", "greadlink", "grealpath":
		return command{run: pathTool}
	case "cat":
		return command{run: cat}
	case "base64":
		return command{run: decodeBase64}
	case "ls":
		return command{run: ls}
	case "grep", "egrep", "fgrep", "rg":
		return command{run: grep}
	case "head", "tail", "sort", "uniq", "tac", "shuf", "tr":
		return command{run: passLines}
	case "date", "uuidgen", "seq", "hostname", "uname", "nproc", "whoami", "id":
		return command{run: printName}
	case "which":
		return command{run: which}
	}
	return command{}
}
