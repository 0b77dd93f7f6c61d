package gitrules

import (
	"slices"
	"strings"

	"rmguard/hook/git"
	"rmguard/shells"
	"rmguard/shells/gitargs"
	"rmguard/shells/paths"
)

// around returns the working tree that holds a path, and the path's name in it. It is nil for what lies in .git.
func (j *Judge) around(path string) (r *repository, name string) {
	system := j.Machine.OS()
	j.failure = nil
	for dir := path; r == nil; dir = system.Parent(dir) {
		if j.kind(dir) == paths.Dir {
			r = j.open(dir)
		}
		if system.IsRoot(dir) {
			break
		}
	}
	if r == nil || r.top == "" {
		return nil, ""
	}
	r.isAskedAlone = true
	name, _ = r.name(path)
	return r, name
}

// index returns the tracked files, each with the letter that ls-files -v gives it.
func (r *repository) index() []string { return git.Records(r.ask("ls-files", "-z", "-v")) }

func (r *repository) tracked() (names []string) {
	for _, entry := range r.index() {
		names = append(names, entry[min(2, len(entry)):])
	}
	return names
}

// Tracked returns the files at or below a path that git tracks. It is empty outside a repository, and if git fails.
func (j *Judge) Tracked(path string) (found []string) {
	r, name := j.around(path)
	if r == nil {
		return nil
	}
	below := pattern{literal: name, system: j.Machine.OS()}
	for _, file := range r.tracked() {
		if below.namesLiterally(file) {
			found = append(found, r.path(file))
		}
	}
	return found
}

// NotHeld returns what git could not bring back at or below a path: edited, untracked and ignored files, and those whose
// edits git is told to overlook. A loose folder or a submodule is one path. known is false outside a repository, in
// one that tracks nothing, and if git fails.
func (j *Judge) NotHeld(path string) (found []string, known bool) {
	r, name := j.around(path)
	if r == nil {
		return nil, false
	}
	r.start("ls-files", "-z", "-v") // beside the status
	differing, listed := r.readStatus(true)
	index := r.index()
	for _, entry := range index {
		if len(entry) > 2 && entry[0] != 'H' {
			listed[entry[2:]] = edited
		}
	}
	for file, s := range differing {
		if s&changed != 0 {
			listed[file] = s
		}
	}
	for _, module := range r.submodules(everything()) {
		inside, _ := r.name(module.top)
		listed[inside] = nested
	}
	// Of a .git that it does not accept, git lists nothing, which must not read as "nothing is loose".
	if j.failure != nil || len(index) == 0 {
		return nil, false
	}
	below := pattern{literal: name, system: j.Machine.OS()}
	for _, file := range listed.names() {
		if (pattern{literal: file, system: below.system}).namesLiterally(name) {
			return []string{path}, true
		}
		if below.namesLiterally(file) && j.kind(r.path(file)) != paths.Absent {
			found = append(found, r.path(file))
		}
	}
	return found, true
}

// Listed returns the files that a git ls-files, diff --name-only or grep -l would name, or more. known is false for
// any other command, and for an option that could write or start a program.
func (j *Judge) Listed(call *shells.Invocation) (found []string, known bool) {
	j.failure = nil
	c := j.read(shells.Step{Invocation: call}, nil)
	args, known := listingArguments(c.line)
	if !known || c.repo == nil || c.repo.gitDir == "" || j.kind(c.Dir) != paths.Dir || len(c.line.Config) > 0 {
		return nil, false
	}
	output, ok := j.await(c.repo.startIn(c.Dir, append(c.repo.withoutFilters(), args...)...))
	foundNothing := c.line.Sub == "grep" && output == "" && j.failure == nil
	if !ok && !foundNothing {
		return nil, false
	}
	for _, name := range git.Records(output) {
		// Diff prints names from the top, and the next program may take them from there or from its own folder.
		for _, dir := range slices.Compact([]string{c.Dir, c.repo.top}) {
			target := paths.Resolve(j.Machine, dir, strings.TrimSuffix(name, "/"), false)
			isMeant := dir == c.Dir || c.line.Sub == "diff"
			if target.Kind != paths.Absent && isMeant {
				found = append(found, target.Path)
			}
		}
	}
	return found, true
}

// listingArguments returns the arguments with which a listing only reads, and ends each name with a NUL.
func listingArguments(line gitargs.Command) (args []string, known bool) {
	var options string
	switch line.Sub {
	case "ls-files":
		args = []string{"ls-files", "-z"}
		options = "-zcdmoikxX --cached --deleted --modified --others --ignored --killed --directory --no-empty-directory " +
			"--exclude --exclude-from --exclude-per-directory --exclude-standard --deduplicate"
	case "diff": // which would otherwise write the index
		args = strings.Fields("-c diff.autoRefreshIndex=false diff --name-only -z --no-ext-diff --no-textconv --ignore-submodules=all")
		options = "-z --name-only --cached --staged --relative --diff-filter --no-renames --merge-base"
	case "grep":
		args = []string{"grep", "-z", "--no-textconv", "--no-color", "--no-recurse-submodules"}
		options = "-zlLiIwvEFGPenr --files-with-matches --files-without-match --name-only --ignore-case --word-regexp --null " +
			"--extended-regexp --fixed-strings --perl-regexp --untracked --cached --and --or --not"
	default:
		return nil, false
	}
	letters, long, _ := strings.Cut(options, " ")
	for i, arg := range line.Args {
		name, _, _ := strings.Cut(arg, "=")
		switch {
		case isUnknown(arg):
			return nil, false
		case slices.Contains(line.Args[:i+1], "--"), !strings.HasPrefix(arg, "-"):
		case strings.HasPrefix(arg, "--") && slices.Contains(strings.Fields(long), name):
		case strings.HasPrefix(arg, "--") || strings.Trim(arg, letters) != "":
			return nil, false
		}
	}
	return append(args, line.Args...), true
}
