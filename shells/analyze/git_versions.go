package analyze

import (
	"slices"
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/gitargs"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// gitVersion is a file as git has it, which git show or cat-file has printed. Writing it over that file is a git restore
// by another road.
type gitVersion struct {
	// text stands for the contents wherever they go: through a redirection, a pipe, a variable or another file.
	text    string
	path    string
	restore shells.Effect
}

// printGitVersion works out `git show REV:FILE` and `git cat-file blob REV:FILE`, when something takes their output.
func (e *evaluator) printGitVersion(line gitargs.Command, args list, s *state) (o outcome, printed bool) {
	if e.captured && line.Sub == "archive" {
		return e.printGitArchive(line, args, s)
	}
	if !e.captured || line.Sub != "show" && line.Sub != "cat-file" {
		return o, false
	}
	operands, dirs := getopt.Read(args, "").Operands, e.workingFolders(s)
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
	return e.printRestorable(line, path, restore, s), true
}

// printGitArchive works out an archive of the working folder, which is a checkout if it is unpacked there.
func (e *evaluator) printGitArchive(line gitargs.Command, args list, s *state) (o outcome, printed bool) {
	options, dirs := getopt.Read(args, "--format"), e.workingFolders(s)
	if !options.Only("--format") || len(options.Operands) == 0 || len(dirs) != 1 || dirs[0] == "" {
		return o, false
	}
	operands := options.Operands.Arguments()
	if len(operands) == 1 {
		operands = append(operands, ".")
	}
	return e.printRestorable(line, dirs[0], slices.Concat([]string{"checkout", operands[0], "--"}, operands[1:]), s), true
}

// printRestorable prints what, written over a path, has the effect of a git command with these arguments.
func (e *evaluator) printRestorable(line gitargs.Command, path string, restore []string, s *state) outcome {
	version := gitVersion{text: shells.Unknown + "git's version " + strconv.Itoa(len(e.gitVersions)), path: path}
	invocation := e.invocations(call{name: "git", args: e.decodeAll(line.Globals), s: s})[0]
	invocation.Args = append(invocation.Args, restore...)
	version.restore = shells.Effect{Kind: shells.Git, Call: invocation, Earlier: s.history()}
	e.gitVersions = append(e.gitVersions, version)
	return either(e.print(s, sym.Unknown(version.text)))
}

// addGitRestores adds the git effect of each write that puts git's version of a file in its place.
func (e *evaluator) addGitRestores() {
	for _, version := range e.gitVersions {
		i := slices.IndexFunc(e.effects, func(write shells.Effect) bool {
			isVersion := strings.TrimSpace(write.Text) == version.text
			return write.Kind == shells.Overwrite && isVersion && e.os.Same(write.Target.Path, version.path)
		})
		if i >= 0 {
			write, restore := e.effects[i], version.restore
			restore.Source, restore.Script, restore.Line = write.Source, write.Script, write.Line
			e.effects = append(e.effects, restore)
		}
	}
}
