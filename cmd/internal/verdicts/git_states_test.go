package verdicts

import (
	"strings"
	"testing"

	"rmguard/hook"
	"rmguard/hook/rule"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

func TestGitSuggestionKeepsTheWork(t *testing.T) {
	h := newGitWorkspace(t)
	h.must(`mkdir "sub dir"; echo mine >>a; echo mine >"sub dir/it's é"; echo .env >.git/ignore; git config core.excludesFile "$PWD/.git/ignore"; echo key >.env`)
	h.cwd += "/sub dir"
	suggested := h.refuses("git reset --hard", rule.GitDiscard, "1 edited file: a")
	h.must(strings.Replace(suggested, "NEW-FOLDER", "../../clean", 1) + "; grep mine ../a; ! grep mine ../../clean/a")
	h.refuses("git clean -fd", rule.GitDiscard, "1 untracked path: sub dir/it's é")
	h.must("git stash; echo again >>../a; git stash")
	h.refuses("git stash clear", rule.GitStash, "2 stashes")
	if suggested := h.refuses("git clean -fX :/", rule.GitDiscard, "1 ignored path: .env"); suggested != "" {
		t.Errorf("%s would copy a secret into .git", suggested)
	}
}

func TestGitRestoringDeletedFilesLosesNothing(t *testing.T) {
	h := newGitWorkspace(t)
	h.must("rm a; git rm b")
	h.passes("git checkout -- .", "git checkout a", "git restore -SW .", "git reset --hard")
	h.must("echo mine >b")
	h.refuses("git reset --hard", rule.GitDiscard, "1 untracked path: b")
	h.must("mkdir a; echo mine >a/inside")
	h.refuses("git checkout -- a", rule.GitDiscard, "a/inside")
}

func TestGitConflict(t *testing.T) {
	h := newGitWorkspace(t)
	h.must("git checkout -b side; echo side >a; git commit -am side; git checkout main; echo main >a; git commit -am main; ! git merge side")
	h.passes("git checkout --theirs a", "git restore --ours -- a", "git checkout side -- a", "git merge --abort", "git reset --merge")
	h.refuses("git stash; git reset --hard", rule.GitDiscard, "merge --abort")
	h.must("echo resolved >a")
	h.refuses("git checkout --theirs a", rule.GitDiscard, "1 edited file: a")
}

func TestGitForcedSwitchToARemotesBranch(t *testing.T) {
	h := newGitWorkspace(t)
	h.must("git remote add fork .; git update-ref refs/remotes/fork/topic HEAD; echo mine >>a")
	h.refuses("git checkout -f topic", rule.GitDiscard, "a")
	h.passes("git checkout -f typo")
}

func TestGitBranchWhoseChangesAreElsewhere(t *testing.T) {
	const topic = "git checkout -b topic; echo one >>a; git commit -am one; echo two >>a; printf '\\0two' >c; git add c; git commit -am two; git checkout main\n"
	const moveOn = "(echo top; cat a) >t; mv t a; git commit -am later\n"
	for name, script := range map[string]string{
		"squashed":                 moveOn + "git merge --squash topic; git commit -m squash; echo three >>a; git commit -am after",
		"squashed on a remote":     "git merge --squash topic; git commit -m squash; git update-ref refs/remotes/origin/main @; git reset --hard @~",
		"squashed, partly pushed":  "git update-ref refs/remotes/origin/topic topic~; git merge --squash topic; git commit -m squash",
		"squashed after a catchup": moveOn + "git checkout topic; git merge main; git checkout main; git merge --squash topic; git commit -m squash",
		"rebased":                  moveOn + "git cherry-pick topic~ topic",
		"pushed":                   "git update-ref refs/remotes/origin/topic topic",
	} {
		t.Run(name, func(t *testing.T) {
			h := newGitWorkspace(t)
			h.must(topic)
			h.refuses("git branch -D topic", rule.GitBranch, "2 commits on no other ref")
			h.must(script)
			h.passes("git branch -D topic")
			h.must("git checkout topic; printf '\\0more' >c; git commit -am afterwards; echo x >>b; git stash; git checkout main")
			h.refuses("git branch -D topic", rule.GitBranch, "afterwards")
		})
	}
}

func TestGitWorktree(t *testing.T) {
	h := newGitWorkspace(t)
	h.must("git worktree add ../trees/wt; cd ../trees/wt; echo one >>a; git commit -am one; mkdir node_modules; echo x >node_modules/x")
	h.passes("git worktree remove --force ../trees/wt", "rm -rf ../trees", "git worktree remove -f ../absent")
	h.refuses("git worktree remove -f wt && git branch -D wt", rule.GitBranch, "one")
	h.must("echo mine >../trees/wt/new")
	for _, name := range []string{"../trees/wt", "wt", `"$(cat name)"`} {
		h.refuses("git worktree remove --force "+name, rule.GitDiscard, "1 untracked path: new")
	}
	h.refuses("rm -rf ../trees", rule.OtherRepository, "new")
	h.passes("git -C ../trees/wt stash -u && git worktree remove -f wt", "git clean -fd")
}

func TestGitSubmodules(t *testing.T) {
	h := newGitWorkspace(t)
	h.must("git clone . ../lib; git -C ../lib submodule add \"$PWD\" inner; git -C ../lib commit -m inner\n" +
		"git submodule add ../lib lib; git submodule add ../lib unused; git commit -m libs; git submodule deinit unused; git submodule update --init --recursive lib")
	discards := []string{
		"git submodule deinit -f --all", "git submodule update --force", "git submodule foreach git reset --hard", "git rm -f lib",
		"git reset --hard --recurse-submodules", "git -c submodule.recurse checkout -f", "git -C lib checkout .",
	}
	h.passes(discards...)
	h.must("echo mine >>lib/inner/a")
	h.passes("git submodule foreach 'git reset --hard'")
	h.refuses("git submodule foreach --recursive 'git reset --hard'", rule.GitDiscard, "inner")
	h.must("git -C lib/inner checkout .; echo mine >>lib/b")
	for _, command := range discards {
		h.refuses(command, rule.GitDiscard, "1 edited file: b")
	}
	h.passes("git reset --hard", "git submodule deinit -f unused")
	h.must("git config submodule.recurse true")
	h.refuses("git reset --hard", rule.GitDiscard, "1 edited file: b")
	h.must("git -C lib checkout .; echo mine >>a")
	h.passes("git submodule foreach git reset --hard")
}

func TestGitAliases(t *testing.T) {
	h := newGitWorkspace(t)
	h.must(`git config --global alias.co checkout; git config alias.save 'stash -u'; git config alias.loop loop; echo mine >>a
		git config alias.wipe '!f() { git reset --hard "$@"; }; f'`)
	h.refuses("git co .", rule.GitDiscard, "a")
	h.refuses("git wipe HEAD", rule.GitDiscard, "a")
	h.passes("git co main", "git co -- b", "git save && git wipe", "git unknown .", "git loop")
}

func TestGitOtherRepository(t *testing.T) {
	const old = "GIT_COMMITTER_DATE='2020-01-01 00:00' "
	for name, c := range map[string]struct{ script, holds string }{
		"pushed":           {script: "git clone ../../app ."},
		"clone of a tag":   {script: "git -C ../../app tag v1; git clone --depth 1 -b v1 \"file://$HOME/code/app\" ."},
		"fresh scaffold":   {script: "git init; echo x >f; git add f; git commit -m scaffold"},
		"empty":            {script: "git init"},
		"in node_modules":  {script: "git init node_modules/x; echo x >node_modules/x/f"},
		"mirror":           {script: "git clone --mirror ../../app ."},
		"old scaffold":     {"git init; echo x >f; git add f; " + old + "git commit -m scaffold", "1 commit on no remote"},
		"edited scaffold":  {"git init; echo x >f; git add f; git commit -m scaffold; echo y >f", "1 edited file: f"},
		"untracked":        {"git clone ../../app .; echo x >new", "1 untracked path: new"},
		"stash":            {"git clone ../../app .; echo x >a; git stash", "1 stash"},
		"unpushed branch":  {"git clone ../../app .; git checkout -b x; echo x >a; git commit -am x; git checkout main", "1 commit on no remote"},
		"bare, the origin": {"git init --bare; git -C ../../app push \"$PWD\" main", "2 commits on no remote"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newGitWorkspace(t)
			h.must("git commit --allow-empty -m second; mkdir -p ../group/lib; cd ../group/lib; " + c.script)
			for _, command := range []string{"rm -rf ../group/lib", "rm -rf ../group", "rm -rf ../group/*", "find ../group -type f -delete"} {
				if c.holds == "" {
					h.passes(command)
				} else {
					h.refuses(command, rule.OtherRepository, c.holds)
				}
			}
			h.must("mv ../group vendor")
			h.passes("rm -rf vendor")
		})
	}
}

func TestGitWorkspaceThatIsAFolderOfRepositories(t *testing.T) {
	h := newGitWorkspace(t)
	h.must("echo mine >>a; mkdir ../plain; echo x >../plain/f")
	h.cwd = h.home + "/code"
	h.refuses("rm -rf app", rule.OtherRepository, "1 edited file: a")
	h.passes("rm -rf plain", "rm app/b")
}

// An in-memory disk has no git, like a machine on which it is not installed.
func TestGitMissing(t *testing.T) {
	for _, system := range []paths.OS{paths.Linux, paths.MacOS, paths.Windows} {
		disk := testkit.MemoryWorld(system)
		for command, want := range map[string]rule.ID{
			"git reset --hard": rule.GitDiscard, "git stash drop": rule.GitStash, "git branch -D x": rule.GitBranch, "git push -f": rule.GitForcePush,
			"git checkout main": "", "git status": "", "cd ~/Downloads && git reset --hard": "", "git clone x y && git -C y clean -fd": "",
		} {
			verdict := hook.Check(disk, hook.Request{Command: command, Cwd: disk.Home() + "/code/app"})
			var got rule.ID
			if refused := verdict.Refused(); refused != nil {
				got = refused.Refusal.Rule
			}
			if got != want {
				t.Errorf("system %d, %s: got %q, want %q", system, command, got, want)
			}
		}
	}
}
