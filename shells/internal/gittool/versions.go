package gittool

import (
	"slices"
	"strconv"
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

// printGitVersion works out `git show REV:FILE` and `git cat-file blob REV:FILE`, when something takes their output.
func printGitVersion(e *eval.Evaluator, line gitargs.Command, args sym.List, s *flow.State) (o flow.Outcome, printed bool) {
	if e.Captured && line.Sub == "archive" {
		return printGitArchive(e, line, args, s)
	}
	printsNoFile := line.Sub != "show" && line.Sub != "cat-file"
	if !e.Captured || printsNoFile {
		return o, false
	}
	operands := getopt.Read(args, "").Operands
	dirs := e.WorkingFolders(s)
	if len(operands) == 0 || len(dirs) != 1 || dirs[0] == "" {
		return o, false
	}
	revision, name, isFile := strings.Cut(operands[len(operands)-1].Argument(), ":")
	if stage, rest, isStage := strings.Cut(name, ":"); revision == "" && isStage && len(stage) == 1 {
		name = rest
	}
	from := paths.RepositoryTop(e.Machine, dirs[0])
	if !isFile || from == "" || strings.Contains(name, shells.Unknown) {
		return o, false
	}
	if strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
		from = dirs[0]
	}
	path := paths.Resolve(e.Machine, from, name, true).Path
	restore := []string{"restore", "--", path}
	if revision != "" {
		restore = slices.Insert(restore, 1, "--source="+revision)
	}
	return printRestorable(e, line, path, restore, s), true
}

// printGitArchive works out an archive of the working folder, which is a checkout if it is unpacked there.
func printGitArchive(e *eval.Evaluator, line gitargs.Command, args sym.List, s *flow.State) (o flow.Outcome, printed bool) {
	options := getopt.Read(args, "--format")
	dirs := e.WorkingFolders(s)
	if !options.Only("--format") || len(options.Operands) == 0 || len(dirs) != 1 || dirs[0] == "" {
		return o, false
	}
	operands := options.Operands.Arguments()
	if len(operands) == 1 {
		operands = append(operands, ".")
	}
	return printRestorable(e, line, dirs[0], slices.Concat([]string{"checkout", operands[0], "--"}, operands[1:]), s), true
}

// printRestorable prints what, written over a path, has the effect of a git command with these arguments.
func printRestorable(e *eval.Evaluator, line gitargs.Command, path string, restore []string, s *flow.State) flow.Outcome {
	version := track.GitVersion{Text: shells.Unknown + "git's version " + strconv.Itoa(len(e.GitVersions)), Path: path}
	invocation := e.Invocations(eval.Call{Name: "git", Args: e.DecodeAll(line.Globals), State: s})[0]
	invocation.Args = append(invocation.Args, restore...)
	version.Restore = shells.Effect{Kind: shells.Git, Call: invocation, Earlier: s.History()}
	e.GitVersions = append(e.GitVersions, version)
	return flow.Either(e.Print(s, sym.Unknown(version.Text)))
}
