package commands

import (
	"rmguard/shells/internal/builtins"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/findexpr"
	"rmguard/shells/internal/texttools"
)

func acting(run eval.Handler) eval.Command { return eval.Command{Kind: eval.Acts, Run: run} }

// Lookup is the command table. It is a switch because a map would have to be built at every start.
//
// Its parts stand together in this package, and not beside their handlers, so that a pass of the prefilter touches few
// pages of code.
func Lookup(name string) eval.Command {
	parts := [...]func(string) eval.Command{
		removers, writers, archivers, incidentalWriters, codeRunners, wrappers, shellBuiltins, textTools, windowsPrograms,
		interpreters, dashedGitRow,
	}
	for _, table := range parts {
		if row := table(name); row.Kind != eval.StateOnly || row.Run != nil {
			return row
		}
	}
	return eval.Command{}
}

// shellBuiltins is the part that changes the shell's state and has no effect itself.
func shellBuiltins(name string) eval.Command {
	switch name {
	case "cd", "chdir", "pushd", "popd":
		return eval.Command{Run: builtins.ChangeFolder}
	case "true", ":", "false":
		return eval.Command{Run: builtins.Constant}
	case "exit":
		return eval.Command{Run: builtins.ExitShell}
	case "return":
		return eval.Command{Run: builtins.ReturnFromFunction}
	case "break", "continue":
		return eval.Command{Run: builtins.LeaveRound}
	case "test", "[", "[[":
		return eval.Command{Run: builtins.Test}
	case "expr":
		return eval.Command{Run: builtins.Expr}
	case "set", "shopt", "setopt":
		return eval.Command{Run: builtins.SetOptions}
	case "shift":
		return eval.Command{Run: builtins.Shift}
	case "unset":
		return eval.Command{Run: builtins.UnsetNames}
	case "getopts":
		return eval.Command{Run: builtins.Getopts}
	case "getopt":
		return eval.Command{Run: builtins.Getopt}
	case "read", "mapfile", "readarray":
		return eval.Command{Run: builtins.Read}
	case "let", "sleep", "wait", "umask", "kill":
		return eval.Command{Run: builtins.DoNothing}
	case "mkdir":
		return eval.Command{Run: filetools.Mkdir}
	case "mktemp", "gmktemp":
		return eval.Command{Run: filetools.Mktemp}
	}
	return eval.Command{}
}

// textTools is the part whose output may become the arguments of a delete.
func textTools(name string) eval.Command {
	switch name {
	case "echo", "print":
		return eval.Command{Run: texttools.Echo}
	case "printf":
		return eval.Command{Run: texttools.Printf}
	case "pwd":
		return eval.Command{Run: texttools.Pwd}
	case "dirname", "basename", "realpath", "readlink", "greadlink", "grealpath":
		return eval.Command{Run: texttools.PathTool}
	case "cat":
		return eval.Command{Run: texttools.Cat}
	case "base64":
		return eval.Command{Run: texttools.DecodeBase64}
	case "find", "gfind", "bfs":
		return eval.Command{
			Kind: eval.Acts, Run: texttools.Find,
			Needs: func(arg string) bool { return findexpr.IsAction(arg) || findexpr.Writes(arg) },
		}
	case "fd", "fdfind":
		return eval.Command{Kind: eval.Acts, Run: texttools.Fd, Needs: mayBeFdAction}
	case "ls":
		return eval.Command{Run: texttools.Ls}
	case "grep", "egrep", "fgrep", "ggrep", "rg", "ag", "ack":
		return eval.Command{Run: texttools.Grep}
	case "head", "tail", "sort", "uniq", "tac", "shuf", "comm", "column", "nl", "rev":
		return eval.Command{Run: texttools.PassLines}
	case "jq":
		return eval.Command{Run: texttools.Jq}
	case "tr":
		return eval.Command{Run: texttools.Translate}
	case "cut":
		return eval.Command{Run: texttools.Cut}
	case "du", "gdu":
		return eval.Command{Run: texttools.DiskUsage}
	case "md5sum", "sha1sum", "sha224sum", "sha256sum", "sha384sum", "sha512sum", "shasum", "b2sum", "b3sum",
		"xxhsum", "cksum", "md5":
		return eval.Command{Run: texttools.Checksum}
	case "tree":
		return eval.Command{Run: texttools.Tree}
	case "wc":
		return eval.Command{Run: texttools.WordCount}
	case "file":
		return eval.Command{Run: texttools.FileType}
	case "stat", "gstat":
		return eval.Command{Run: texttools.Stat}
	case "date", "uuidgen", "seq", "hostname", "uname", "nproc", "whoami", "id":
		return eval.Command{Run: texttools.PrintName}
	case "which":
		return eval.Command{Run: texttools.Which}
	}
	return eval.Command{}
}
