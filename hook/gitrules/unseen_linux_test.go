package gitrules

import (
	"strings"
	"testing"

	"rmguard/hook/rule"
)

func (w *world) expect(examples ...example) {
	w.Helper()
	for _, c := range examples {
		if o := w.outcome(c.command); o.rule() != c.refuses || w.lost(o) != c.loses || o.Unlisted != "" {
			w.Errorf("%s: got [%s] %q %s, want [%s] %q", c.command, o.rule(), w.lost(o), o.Unlisted, c.refuses, c.loses)
		}
	}
}

func TestEditsThatGitIsToldToOverlook(t *testing.T) {
	const overlook = "git update-index --assume-unchanged a.txt docs/d.md; git update-index --skip-worktree b.txt\n"
	w := newWorld(t, overlook+"git worktree add -q ../side; cd ../side\n"+overlook+"echo mine >>b.txt")
	w.expect(example{"git reset --hard", "", ""}, example{"git worktree remove ../side", "", "../side/b.txt"})
	w.run("echo mine >>a.txt; echo mine >>b.txt")
	w.expect(
		example{"git reset --hard", rule.GitDiscard, "a.txt"},
		example{"git commit -am x; git checkout -- .", rule.GitDiscard, "a.txt"},
		example{"git rm -f a.txt", rule.GitDiscard, "a.txt"},
		example{"git rm a.txt", "", "a.txt"},
		example{"git restore docs b.txt", "", ""},
		example{"git checkout --ignore-skip-worktree-bits b.txt", rule.GitDiscard, "b.txt"},
		example{"git worktree remove --force ../side", rule.GitDiscard, "../side/b.txt"},
	)
	if refusal := w.judge().Removal(w.top, func(string) bool { return true }); refusal == nil || !strings.Contains(refusal.Why, "a.txt, b.txt") {
		t.Errorf("removing the repository gives %+v", refusal)
	}
}

// The index holds a pointer, and the disk its object, as after a clone with Git LFS.
func TestAFileOfLFSIsEditedOnlyIfItDiffersFromItsObject(t *testing.T) {
	const oid = "aabb000000000000000000000000000000000000000000000000000000000000"
	w := newWorld(t, `printf 'version https://git-lfs.github.com/spec/v1\noid sha256:`+oid+`\nsize 6\n' >model.bin
git add .; git commit -qm model; mkdir -p .git/lfs/objects/aa/bb; echo large | tee model.bin >.git/lfs/objects/aa/bb/`+oid)
	w.expect(example{"git reset --hard", "", ""})
	w.run("echo other >model.bin")
	w.expect(example{"git reset --hard", rule.GitDiscard, "model.bin"})
	w.run("echo large >model.bin; rm .git/lfs/objects/aa/bb/*")
	w.expect(example{"git reset --hard", rule.GitDiscard, "model.bin"})
}

func TestSettingsFromOutsideTheFiles(t *testing.T) {
	w := newWorld(t, "chmod +x a.txt; echo new >new.txt")
	w.expect(
		example{"git reset --hard", rule.GitDiscard, "a.txt"},
		example{"git -c core.fileMode=false reset --hard", "", ""},
		example{"GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=clean.requireForce GIT_CONFIG_VALUE_0=false git clean", rule.GitDiscard, "new.txt"},
	)
	w.env = map[string]string{
		"GIT_CONFIG_COUNT": "4",
		"GIT_CONFIG_KEY_0": "filter.x.clean", "GIT_CONFIG_VALUE_0": "touch " + w.top + "/ran; cat",
		"GIT_CONFIG_KEY_1": "core.fileMode", "GIT_CONFIG_VALUE_1": "false",
		"GIT_CONFIG_KEY_2": "alias.tidy", "GIT_CONFIG_VALUE_2": "clean",
		"GIT_CONFIG_KEY_3": "clean.requireForce", "GIT_CONFIG_VALUE_3": "false",
	}
	w.run("mkdir -p .git/info; echo '* filter=x' >.git/info/attributes; touch -d yesterday b.txt")
	w.expect(example{"git reset --hard", "", ""}, example{"git tidy", rule.GitDiscard, "new.txt"})
	w.run("test ! -e ran")
}

func TestGitPassesOverAGitFolderThatItRejects(t *testing.T) {
	w := newWorld(t, "mkdir docs/.git; echo 'ref: refs/heads/main' >docs/.git/HEAD; echo mine >>docs/d.md; echo mine >>a.txt")
	w.expect(example{"cd docs && git reset --hard", rule.GitDiscard, "a.txt docs/d.md"})
	if loose, known := w.judge().NotHeld(w.top + "/docs"); !known || w.relative(loose...) != "docs/d.md" {
		t.Errorf("git is said not to hold %q, %v", loose, known)
	}
}

func TestListsOfRefsAreAskedOfGit(t *testing.T) {
	w := newWorld(t, `git clone -q --bare . ../remote; git remote add origin ../remote
for b in ahead pushed; do git checkout -qb $b main; echo $b >>a.txt; git commit -qam $b; git push -qu origin $b; done
git checkout -q ahead; echo more >>b.txt; git commit -qam more; git checkout -q main`)
	const cleanUp = "git branch -vv | awk '/: gone]/ {print $1}' | xargs -r git branch -D"
	w.expect(
		example{cleanUp, "", ""},
		example{"git fetch --prune && " + cleanUp, rule.GitBranch, ".git/refs/heads/ahead"},
		example{"git branch made | xargs git branch -D", rule.GitBranch, ".git/refs/heads/ahead"},
	)
	w.run("! git rev-parse -q --verify made")
}

func TestTheAdviceLeavesThePersonsWorkInPlace(t *testing.T) {
	w := newWorld(t, "echo mine >>a.txt")
	advice := strings.Split(w.outcome("git checkout -- a.txt").Refusal.Instead, "`")[1]
	w.expect(example{advice, "", ""})
	w.run(strings.Replace(advice, "NEW-FOLDER", "../clean", 1) + "; grep mine a.txt; test -z \"$(git stash list)\"")
}
