package commands

import (
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/runners"
)

func wrappers(name string) (row eval.Command) {
	switch name {
	case "sudo", "doas":
		row = eval.Command{
			Valued: "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir --role --type",
			Inert:  "-l -e -V -v --list --help --version",
			Chdir:  "-D --chdir",
		}
	case "command":
		row = eval.Command{Inert: "-v -V", InShell: true}
	case "builtin", "noglob", "nocorrect":
		row = eval.Command{InShell: true}
	case "exec":
		row = eval.Command{Valued: "-a"}
	case "nohup", "setsid", "busybox", "toybox", "coreutils", "unbuffer", "chronic", "fakeroot", "eatmydata",
		"winpty", "shx", "cross-env", "pkexec", "arch", "unshare", "entr":
	case "nice":
		row = eval.Command{Valued: "-n --adjustment"}
	case "ionice":
		row = eval.Command{Valued: "-c -n -p --class --classdata"}
	case "stdbuf":
		row = eval.Command{Valued: "-i -o -e --input --output --error"}
	case "time", "gtime":
		row = eval.Command{Valued: "-f -o --format --output"}
	case "timeout", "gtimeout":
		row = eval.Command{Valued: "-s -k --signal --kill-after", Operands: 1}
	case "taskset", "chrt":
		row = eval.Command{Operands: 1}
	case "flock":
		row = eval.Command{Valued: "-w -E -c --timeout --wait --command", Operands: 1, Script: "-c --command"}
	case "script", "nix-shell":
		row = eval.Command{Valued: "-c --command --run", Operands: 1, Script: "-c --command --run"}
	case "screen":
		return eval.Command{Kind: eval.Wrapper, Run: runners.Screen, Valued: "-S -c -t -p -h", Inert: "-X -r -l -v"}
	case "sshpass":
		row = eval.Command{Valued: "-p -f -d -P"}
	case "caffeinate":
		row = eval.Command{Valued: "-t -w"}
	case "strace", "ltrace":
		row = eval.Command{Valued: "-e -o -p -s -u -E -P"}
	case "xvfb-run":
		row = eval.Command{Valued: "-s -n -e -f --server-args"}
	case "systemd-run":
		row = eval.Command{Valued: "-u -p -E --unit --property --setenv --working-directory", Chdir: "--working-directory"}
	case "watchexec":
		row = eval.Command{Valued: "-e -w -i -f -d -s --exts --watch --ignore --filter --debounce --signal --shell"}
	case "nodemon":
		row = eval.Command{Valued: "-e -w -i -d -x --ext --watch --ignore --delay --exec", Script: "-x --exec"}
	case "rtk":
		row = eval.Command{Subcommands: "proxy err test summary *"}
	case "dotenv":
		row = eval.Command{Subcommands: "run *", Valued: "-e -f -v -c"}
	case "uv":
		row = eval.Command{
			Subcommands: "run",
			Chdir:       "--directory",
			Valued:      "-p -w --python --with --with-requirements --project --directory --extra --group --env-file --package",
		}
	case "uvx", "dnx":
		row = eval.Command{Valued: "-p -w --python --with --from"}
	case "poetry", "pipenv", "pdm", "hatch", "rye", "pixi", "pipx", "op", "doppler", "railway", "infisical":
		row = eval.Command{Subcommands: "run", Valued: "-C -e -p -c --directory --spec --project --config"}
	case "conda", "mamba", "micromamba":
		row = eval.Command{Subcommands: "run", Valued: "-n -p --name --prefix --cwd", Chdir: "--cwd"}
	case "bundle", "rbenv", "pyenv", "asdf", "corepack", "lerna":
		row = eval.Command{Subcommands: "exec"}
	case "direnv", "aws-vault":
		row = eval.Command{Subcommands: "exec", Operands: 1}
	default:
		return row
	}
	row.Kind = eval.Wrapper
	row.Run = runners.RunWrapped
	return row
}
