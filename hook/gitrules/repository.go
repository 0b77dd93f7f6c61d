package gitrules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rmguard/hook/git"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// repository is a working tree and its history, found from the disk alone.
type repository struct {
	judge  *Judge
	top    string // "" for a bare one
	gitDir string // "" when an earlier step makes it
	common string // where the refs are, which worktrees share
	// location holds the options that lead git here, if it would not find the place itself.
	location []string
	// settings holds the -c options for what the command itself tells git, as far as that is harmless.
	settings []string
	// isAskedAlone keeps git from answering for a repository further up, should it turn this one down.
	isAskedAlone bool
	// origin is the repository to which an earlier step adds this one as a worktree.
	origin *repository
	// adopts is true when an earlier step makes it of a folder that already holds files.
	adopts bool
	// onlyStaged holds the versions that are in the index and neither on the disk nor in the commit. The status fills it.
	onlyStaged map[string]blob
	// generated holds the loose entries that the status has left out, because they can probably be made again.
	generated files
}

// history returns the repository on disk that holds r's refs and stashes, or nil if they are all yet to be made.
func (r *repository) history() *repository {
	if r == nil || r.gitDir != "" {
		return r
	}
	return r.origin.history()
}

func (r *repository) start(args ...string) *query {
	return r.startIn(cmp.Or(r.top, r.gitDir), args...)
}

func (r *repository) startIn(dir string, args ...string) *query {
	return r.startWith("", dir, args...)
}

// startWith is startIn with text for git's standard input.
func (r *repository) startWith(input, dir string, args ...string) *query {
	atTop := r.isAskedAlone && dir == r.top
	return r.judge.start(git.Question{Dir: dir, Args: slices.Concat(r.location, r.settings, args), Input: input, AtTop: atTop})
}

func (r *repository) try(args ...string) (string, bool) { return r.judge.await(r.start(args...)) }

func (r *repository) ask(args ...string) string { return r.judge.require(r.start(args...)) }

// path makes a canonical path of one that git prints.
func (r *repository) path(name string) string { return r.judge.Machine.OS().Join(r.top, name) }

// name is the inverse of path. The top is "".
func (r *repository) name(path string) (name string, inside bool) {
	if !r.judge.Machine.OS().Within(path, r.top) {
		return "", false
	}
	names := strings.Split(strings.TrimSuffix(path, "/"), "/")
	return strings.Join(names[strings.Count(strings.TrimSuffix(r.top, "/"), "/")+1:], "/"), true
}

// head returns the full name of the branch that is checked out, or "HEAD".
func (r *repository) head() string {
	if r.gitDir == "" {
		return "HEAD"
	}
	ref, onBranch := strings.CutPrefix(r.judge.text(r.gitDir+"/HEAD"), "ref: ")
	if ref == "refs/heads/.invalid" { // the refs are in a reftable
		ref, onBranch = r.try("symbolic-ref", "-q", "HEAD")
	}
	if !onBranch {
		return "HEAD"
	}
	return strings.TrimSpace(ref)
}

func (j *Judge) text(path string) string {
	data, _ := j.Machine.ReadFile(path, 1<<20) // what cannot be read says nothing
	return strings.TrimSpace(string(data))
}

func (j *Judge) kind(path string) paths.Kind { return j.Machine.Lstat(path).Kind }

func (j *Judge) resolve(dir, typed string) paths.Resolved {
	return paths.Resolve(j.Machine, dir, paths.FromGitBash(j.Machine, typed), true)
}

func isUnknown(text string) bool { return strings.Contains(text, shells.Unknown) }

// open returns the repository whose top is dir, or which is the bare one at dir, or nil.
func (j *Judge) open(dir string) *repository {
	switch dotGit := j.Machine.OS().Join(dir, ".git"); {
	case j.kind(dotGit) == paths.Hidden && !j.Machine.OS().IsRemote(dir): // on a share, only git can tell
	case j.kind(dotGit) != paths.Absent:
		return j.openGitDir(dotGit, dir)
	case j.kind(j.Machine.OS().Join(dir, "HEAD")) == paths.File &&
		j.kind(dir+"/objects") == paths.Dir && j.kind(dir+"/refs") == paths.Dir:
		return j.openGitDir(dir, "")
	}
	return nil
}

func (j *Judge) openGitDir(gitDir, top string) *repository {
	folders, isKnown := j.gitFolders[gitDir]
	if !isKnown {
		if found, isThere := git.FoldersAt(j.Machine, gitDir); isThere && j.isSound(found) {
			folders = &found
		}
		if j.gitFolders == nil {
			j.gitFolders = map[string]*git.Folders{}
		}
		j.gitFolders[gitDir] = folders
	}
	if folders == nil {
		return nil
	}
	return &repository{judge: j, top: top, gitDir: folders.Own, common: folders.Common}
}

// isSound makes git's own test of a git folder. Git passes over one that fails it, and acts on the repository around it.
func (j *Judge) isSound(folders git.Folders) bool {
	if j.kind(folders.Common+"/objects") == paths.Absent || j.kind(folders.Common+"/refs") == paths.Absent {
		return false
	}
	head, err := j.Machine.ReadFile(folders.Own+"/HEAD", 4096)
	if err != nil { // a link to a branch that has no commit yet, or a file that only git may read
		return true
	}
	ref, isSymbolic := strings.CutPrefix(string(head), "ref:")
	isCommit := len(head) >= 40 && strings.Trim(string(head[:40]), "0123456789abcdefABCDEF") == ""
	namesRef := isSymbolic && strings.HasPrefix(strings.TrimSpace(ref), "refs/")
	return isCommit || namesRef
}

func (c *command) variable(name string) (value string, set bool) {
	for _, pair := range slices.Backward(c.Env) {
		value, set = strings.CutPrefix(pair, name+"=")
		if set {
			return value, true
		}
	}
	return "", false
}

func (c *command) isPlaceUnknown() bool {
	gitDir, _ := c.variable("GIT_DIR")
	workTree, _ := c.variable("GIT_WORK_TREE")
	return c.Dir == "" || isUnknown(cmp.Or(c.line.GitDir, gitDir)+cmp.Or(c.line.WorkTree, workTree))
}

func (j *Judge) getenv(c *command, name string) string {
	value, set := c.variable(name)
	if !set {
		value, _ = j.Machine.Getenv(name)
	}
	return value
}

// locate finds the repository that a command acts on, as git would.
func (j *Judge) locate(c *command) *repository {
	if c.isPlaceUnknown() {
		return nil
	}
	gitDir := cmp.Or(c.line.GitDir, j.getenv(c, "GIT_DIR"))
	workTree := cmp.Or(c.line.WorkTree, j.getenv(c, "GIT_WORK_TREE"))
	var r *repository
	if gitDir == "" {
		r = j.discover(c)
	} else {
		r = j.openGitDir(j.resolve(c.Dir, gitDir).Path, c.Dir)
	}
	if r != nil {
		r.settings = c.harmlessSettings()
	}
	if r == nil || r.gitDir == "" || gitDir+workTree == "" {
		return r
	}
	native := j.Machine.OS().Native
	r.location = []string{"--git-dir=" + native(r.gitDir)}
	if workTree != "" {
		r.top = j.resolve(c.Dir, workTree).Path
	} else if configured, set := r.setting("core.worktree"); set {
		r.top = j.resolve(r.gitDir, configured).Path
	}
	if j.kind(r.top) != paths.Dir {
		r.top = ""
	} else if workTree != "" {
		r.location = append(r.location, "--work-tree="+native(r.top))
	}
	return r
}

func (j *Judge) discover(c *command) *repository {
	system := j.Machine.OS()
	exists := j.kind(c.Dir) != paths.Absent
	if c.NewDir && !exists && slices.ContainsFunc(c.earlier, makesUnknownPlace) {
		return &repository{judge: j, top: c.Dir}
	}
	for dir := c.Dir; ; dir = system.Parent(dir) {
		if made := j.madeAt(dir, c.earlier, c.NewDir && exists); made != nil {
			return made
		}
		willBeThere := exists || c.NewDir
		if r := j.open(dir); r != nil && willBeThere {
			return r
		}
		if system.IsRoot(dir) {
			return nil
		}
	}
}

// madeAt returns the repository that one of the steps makes at dir. With replaced, what is there now is gone by then.
func (j *Judge) madeAt(dir string, steps []*command, replaced bool) *repository {
	for _, step := range steps {
		typed, makes := step.newRepository()
		if !makes || step.Dir == "" || isUnknown(typed) || !j.Machine.OS().Same(j.resolve(step.Dir, typed).Path, dir) {
			continue
		}
		r := &repository{judge: j, top: dir}
		if step.line.Sub == "worktree" {
			r.origin = step.repo
		}
		if entries, _ := j.Machine.List(dir, 1); replaced || len(entries) == 0 {
			return r
		}
		r.adopts = true
		if step.line.Sub == "init" && step.Certainty != shells.MayHaveRun && j.open(dir) == nil {
			return r
		}
	}
	return nil
}

// newRepository returns the folder, as typed, in which a command makes a repository or a worktree.
func (c *command) newRepository() (typed string, makes bool) {
	switch sub := c.line.Sub; {
	case sub == "init":
		return cmp.Or(c.operand(0), "."), true
	case sub == "clone":
		return cmp.Or(c.operand(1), path.Base(strings.TrimSuffix(strings.ReplaceAll(c.operand(0), ":", "/"), ".git"))), true
	case sub == "worktree" && c.Verb == "add":
		return c.operand(0), true
	}
	return "", false
}

func makesUnknownPlace(c *command) bool {
	typed, makes := c.newRepository()
	isUnknownPlace := isUnknown(typed) || c.Dir == ""
	return makes && isUnknownPlace
}

// operand returns an operand, or "" past the last.
func (c *command) operand(i int) string {
	if i < len(c.Operands) {
		return c.Operands[i]
	}
	return ""
}
