package gitrules

import (
	"slices"
	"strings"
	"testing"
	"time"

	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
)

type example struct {
	command string
	refuses rule.ID
	loses   string
}

const (
	topic = "git checkout -qb topic; echo topic >>a.txt; echo shared >.env; git add -f .; git commit -qm topic; git checkout -q main\n"
	// stashOfA conflicts with the commit of movedOn.
	stashOfA = "echo stashed >>a.txt; git stash -q\n"
	movedOn  = "echo later >>a.txt; git commit -qam later\n"
)

// The examples, by the state of the repository. Those with no rule must not fire.
var examples = map[string][]example{
	"echo mine >>a.txt; echo new >new.txt; echo key >.env; mkdir out node_modules; echo x >out/o; echo x >node_modules/x": {
		{"git checkout -- a.txt", rule.GitDiscard, "a.txt"},
		{"git restore .", rule.GitDiscard, "a.txt"},
		{"git reset --hard", rule.GitDiscard, "a.txt"},
		{"git switch --discard-changes main", rule.GitDiscard, "a.txt"},
		{"git checkout-index -fa", rule.GitDiscard, "a.txt"},
		{"git rm -f a.txt", rule.GitDiscard, "a.txt"},
		{"git mv -f b.txt a.txt", rule.GitDiscard, "a.txt"},
		{"/usr/lib/git-core/git-reset --hard", rule.GitDiscard, "a.txt"},
		{"git show HEAD:a.txt > a.txt", rule.GitDiscard, "a.txt"},
		{"cd src && git cat-file blob :../a.txt | tee ../a.txt", rule.GitDiscard, "a.txt"},
		{"git show HEAD:a.txt > /tmp/old && mv /tmp/old a.txt", rule.GitDiscard, "a.txt"},
		{"git clean -fd", rule.GitDiscard, "new.txt"},
		{"git clean -fdx", rule.GitDiscard, ".env new.txt node_modules out"},
		{"git stash && git stash drop", rule.GitStash, "a.txt"},
		{"git filter-repo --path docs --force", rule.GitBranch, ".git .gitignore a.txt b.txt docs/d.md src/m.go"},
		{"git reflog expire --expire=now --all", rule.GitBranch, ".git/logs"},
		{"git push -f", rule.GitForcePush, ""},

		{"git checkout -- b.txt", "", ""},
		{"git clean -n", "", ""},
		{"git clean -fdx out", "", "out"},
		{"git stash && git reset --hard", "", ""},
		{"git stash && git show HEAD:a.txt > a.txt", "", ""},
		{"git show HEAD:b.txt > b.txt", "", ""},
		{"git show HEAD:a.txt > old.txt", "", ""},
		{"make > a.txt; diff <(git show HEAD:a.txt) a.txt", "", ""},
		{"git rm b.txt", "", ""},
		{"git filter-repo --path docs", "", ""},
		{"git push --force-with-lease", "", ""},
		{"git diff | git apply -R", "", "a.txt new.txt"},
		{"git apply -R <<'E'\n--- a/a.txt\n+++ b/a.txt\nE", "", "a.txt"},
		{"printf '%s\\n' '--- a/b.txt' '+++ b/b.txt' >p; git apply p", "", ""},
		{"git apply --check p", "", ""},
	},
	"echo staged >>a.txt; echo staged >>b.txt; git add .; echo edited >>a.txt; rm b.txt": {
		{"git reset --hard", rule.GitDiscard, "a.txt a.txt~staged=staged b.txt=staged"},
		{"git checkout -- a.txt", rule.GitDiscard, "a.txt"},
		{"git restore --staged .", "", ""},
	},
	stashOfA + "echo second >>a.txt; echo staged >>b.txt; git add b.txt; echo edited >>b.txt; echo loose >new.txt; git stash -qu": {
		{"git stash drop 1", rule.GitStash, "a.txt=stashed"},
		{"git stash drop", rule.GitStash, "a.txt=second b.txt=edited b.txt~staged=staged new.txt=loose"},
		{"git stash clear", rule.GitStash, "a.txt=second a.txt~stash=stashed b.txt=edited b.txt~staged=staged new.txt=loose"},
		{"git stash pop 1 && git reset --hard", rule.GitDiscard, "a.txt a.txt~stash=stashed"},
		{"git stash apply 1 && git stash drop 1", "", "a.txt=stashed"},
		{"git stash drop 5", "", ""},
		{"git stash pop", "", ""},
	},
	topic + "git branch merged; echo key >.env; echo key >docs/.env; echo key >src/.env": {
		{"git branch -D topic", rule.GitBranch, ".git/refs/heads/topic"},
		{"git for-each-ref --format='%(refname)' refs/heads | grep -v main | xargs -n1 git update-ref -d", rule.GitBranch, ".git/refs/heads/topic"},
		{"git for-each-ref refs/heads | sed 's/.*\t//' | xargs -n1 git update-ref -d", rule.GitBranch, ".git/refs/heads/topic"},
		{"git checkout -f topic", rule.GitDiscard, ".env"},
		{"git branch -D merged", "", ""},
		{"git for-each-ref --format='%(refname)' refs/original | xargs -n1 git update-ref -d", "", ""},
		{"git checkout topic", "", ".env"},
		{"git switch -c copy topic", "", ".env"},
		{"git merge topic", "", ".env"},
		{"git switch merged", "", ""},
		{"git sparse-checkout set --cone src", "", "docs/.env"},
		{"git sparse-checkout list", "", ""},
	},
	"mkdir src/out; echo x >src/out/o; sed -i /out/d .gitignore; git commit -qam out": {
		{"git stash -u && git stash drop", "", "src/out"},
		{"git add -A && git reset --hard", "", "src/out"},
		{"git add docs && git reset --hard", "", ""},
	},
	"git worktree add -q ../wt; cd ../wt; echo key >.env; mkdir out; echo x >out/o": {
		{"git worktree remove --force ../wt", rule.GitDiscard, "../wt/.env ../wt/out"},
		{"git worktree remove ../wt", "", "../wt/.env ../wt/out"},
	},
	topic + movedOn + "! git merge -q topic; echo resolved >a.txt": {
		{"git merge --abort", "", ".env a.txt"},
	},
	`git clone -q . ../lib; for m in one two; do git submodule -q add ../lib $m; echo mine >>$m/a.txt; done; git commit -qm libs`: {
		{"git submodule deinit -f --all", rule.GitDiscard, "one/a.txt two/a.txt"},
		{"git reset --hard", "", ""},
	},
}

// TestExamples also shows that the losses do not depend on the verdict.
func TestExamples(t *testing.T) {
	for setup, cases := range examples {
		w := newWorld(t, setup)
		for _, c := range cases {
			w.adjust, w.script = func(*Judge) {}, ""
			check := func(setting string, want rule.ID) {
				if o := w.outcome(c.command); o.rule() != want || w.lost(o) != c.loses || o.Unlisted != "" {
					t.Errorf("%s (%s): got [%s] %q %s, want [%s] %q", c.command, setting, o.rule(), w.lost(o), o.Unlisted, want, c.loses)
				}
			}
			if check("standard", c.refuses); c.refuses == "" {
				continue
			}
			w.adjust = func(j *Judge) { j.Strict = true }
			check("strict", c.refuses)
			w.adjust = func(j *Judge) { j.InForce = func(rule.ID) bool { return false } }
			check("disabled", "")
			w.adjust, w.script = func(*Judge) {}, w.top+"/fresh.sh"
			check("in a script", "")
		}
	}
}

func TestStrictLeavesOrdinaryWorkAlone(t *testing.T) {
	w := newWorld(t, topic)
	w.adjust = func(j *Judge) { j.Strict = true }
	for _, command := range []string{"git switch topic", "git apply -R p", "git worktree remove x", "git stash pop", "git rm b.txt", "git rebase --abort"} {
		if o := w.outcome(command); o.Refusal != nil {
			t.Errorf("%s: %+v", command, o.Refusal)
		}
	}
}

func TestLossesThatGitCannotListAreSaidSo(t *testing.T) {
	w := newWorld(t, topic+"echo broken >.git/index")
	for command, want := range map[string]rule.ID{"git reset --hard": rule.GitDiscard, "git apply -R p": "", `cd "$(x)" && git apply p`: ""} {
		if o := w.outcome(command); o.rule() != want || o.Unlisted == "" {
			t.Errorf("%s: got [%s], unlisted %q", command, o.rule(), o.Unlisted)
		}
	}
}

func TestTheAgentsOwnWork(t *testing.T) {
	w := newWorld(t, stashOfA+"echo x >>a.txt; echo x >>b.txt; mkdir new; echo x >new/own; echo x >new/theirs; echo x >own.txt")
	w.adjust = func(j *Judge) {
		j.IsOwn = func(path string) bool {
			return slices.Contains([]string{"a.txt", "new/own", "own.txt"}, w.relative(path))
		}
	}
	for _, c := range []struct{ command, why, loses string }{
		{"git checkout -- a.txt", "", "a.txt"},
		{"git clean -f own.txt", "", "own.txt"},
		{"git stash push -- a.txt && git stash drop", "", "a.txt"},
		{"git reset --hard", "would discard 1 edited file: b.txt", "a.txt b.txt"},
		{"git clean -fd", "would discard 1 untracked path: new/theirs", "new own.txt"},
		{"git stash pop; git checkout -- a.txt", "would discard 1 edited file: a.txt", "a.txt a.txt~stash=stashed"},
	} {
		o, why := w.outcome(c.command), ""
		if o.Refusal != nil {
			why = o.Refusal.Why
		}
		if why != c.why || w.lost(o) != c.loses {
			t.Errorf("%s: got %q and %q, want %q and %q", c.command, why, w.lost(o), c.why, c.loses)
		}
	}
}

func TestAStashFromBeforeTheTurnIsNotTheAgentsOwn(t *testing.T) {
	for name, c := range map[string]struct {
		began       time.Duration
		tried, then string
		want        rule.ID
	}{
		"popped":           {time.Hour, "git stash pop", "", rule.GitDiscard},
		"another commit":   {time.Hour, "git stash pop", "echo x >>b.txt; git commit -qm b b.txt", rule.GitDiscard},
		"committed since":  {time.Hour, "git stash pop", "git commit -qam kept; echo own >>a.txt", ""},
		"still in a stash": {time.Hour, "git stash apply", "", ""},
		"made in the turn": {-time.Hour, "git stash pop", "", ""},
	} {
		var notes []string
		w := newWorld(t, stashOfA)
		w.adjust = func(j *Judge) {
			j.IsOwn = func(string) bool { return true }
			j.TurnBegan = func() time.Time { return time.Now().Add(c.began) }
			j.Applied = func() []string { return notes }
		}
		notes = w.outcome(c.tried).Applies
		w.run(c.tried + "\n" + c.then)
		if got := w.outcome("git reset --hard").rule(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestDroppingAStashThatWasApplied(t *testing.T) {
	for name, c := range map[string]struct {
		setup, tried, then string
		passes             bool
	}{
		"in conflict":        {stashOfA + movedOn, "git stash pop", "", true},
		"resolved":           {stashOfA + movedOn, "git stash pop", "echo both >a.txt; git commit -qam both", true},
		"applied":            {stashOfA, "git stash apply", "", true},
		"applied, rewritten": {stashOfA, "git stash apply", "echo other >a.txt", true},
		"applied, committed": {stashOfA, "git stash apply", "echo more >>a.txt; git commit -qam kept", true},
		"with untracked":     {"echo new >new.txt; git stash -qu", "git stash apply", "", true},
		"made by the command": {
			topic + "echo mine >>a.txt", "git stash && git merge topic && git stash pop", "", true,
		},

		"by someone else":         {stashOfA, "true", "git stash apply", false},
		"git would not":           {stashOfA + "echo other >>a.txt", "git stash pop", "", false},
		"never reached":           {stashOfA, "grep -q x /dev/null && git stash apply", "", false},
		"made, and never reached": {"echo mine >>a.txt", "git stash && git merge none && git stash pop", "", false},
		"discarded since":         {stashOfA + movedOn, "git stash pop", "git reset -q --hard", false},
		"untracked left out":      {"echo new >new.txt; echo x >>a.txt; git stash -qu; echo other >new.txt", "git stash pop", "", false},
		"another stash":           {"echo x >>b.txt; git stash -q;" + stashOfA, "git stash apply 1", "", false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, c.setup)
			notes := w.outcome(c.tried).Applies
			w.run("(" + c.tried + ") || true\n" + c.then)
			w.adjust = func(j *Judge) { j.Applied = func() []string { return notes } }
			if o := w.outcome("git stash drop"); (o.Refusal == nil) != c.passes || len(o.Losses) == 0 {
				t.Errorf("notes %q: got %+v", notes, o)
			}
		})
	}
}

func TestScopeDoesNotDependOnSpelling(t *testing.T) {
	w := newWorld(t, topic+stashOfA+"echo mine >>a.txt")
	var seen []string
	for _, spellings := range [][]string{
		{"git checkout -- a.txt", "cd src && git restore ../a.txt", "git reset --hard", "git show :a.txt >a.txt"},
		{"git stash drop", "git stash clear"},
		{"git branch -D topic", "git update-ref -d refs/heads/topic"},
		{"git push -f", "git push --force origin main", "git push origin +HEAD:refs/heads/main"},
		{"git push -f origin topic"},
		{"git push -f fork main"},
		{"git push origin :main", "git push -d origin main"},
	} {
		want := strings.Join(w.outcome(spellings[0]).Scope, "\n")
		if want == "" || slices.Contains(seen, want) {
			t.Errorf("%s has no scope of its own: %q", spellings[0], want)
		}
		seen = append(seen, want)
		for _, other := range spellings[1:] {
			if got := strings.Join(w.outcome(other).Scope, "\n"); got != want {
				t.Errorf("%s: got %q, want %q", other, got, want)
			}
		}
	}
}

func TestComposedAndDecomposedNamesMatchOnMacOS(t *testing.T) {
	const composed, decomposed = "caf\u00e9", "cafe\u0301"
	for stored, typed := range map[string]string{composed: decomposed, decomposed: composed} {
		w := newWorld(t, strings.ReplaceAll("mkdir N; echo x >N/N.md; git add .; git commit -qm n; echo mine >>N/N.md", "N", stored))
		for command, want := range map[string]rule.ID{
			"git checkout -- N/N.md": rule.GitDiscard, "git restore N": rule.GitDiscard, "git restore '*/N.*'": rule.GitDiscard,
			"git restore . ':!N'": "", "git restore cafe": "",
		} {
			command = strings.ReplaceAll(command, "N", typed)
			w.system = paths.MacOS
			if got := w.outcome(command).rule(); got != want {
				t.Errorf("%+q: got %q, want %q", command, got, want)
			}
			w.system = paths.Linux // where they are two names
			if got := w.outcome(command).rule(); got == want && strings.Contains(command, typed) {
				t.Errorf("%+q on Linux: got %q", command, got)
			}
		}
	}
}

func TestAnswersAboutFiles(t *testing.T) {
	w := newWorld(t, `echo mine >>src/m.go; echo new >src/new.go; echo key >.env; mkdir out; echo x >out/o
		git update-index --assume-unchanged b.txt; echo hidden >>b.txt`)
	for path, want := range map[string]string{
		"": ".env b.txt out src/m.go src/new.go", "/src": "src/m.go src/new.go", "/docs": "", "/out/o": "out/o",
	} {
		if found, known := w.judge().NotHeld(w.top + path); w.relative(found...) != want || !known {
			t.Errorf("not held in %q: %q, %v", path, found, known)
		}
	}
	for _, outside := range []string{w.home, w.top + "/.git/objects"} {
		if found, known := w.judge().NotHeld(outside); known {
			t.Errorf("git answers for %s: %q", outside, found)
		}
	}
	if got := w.relative(w.judge().Tracked(w.top + "/src")...); got != "src/m.go" {
		t.Errorf("tracked: %q", got)
	}
	for line, want := range map[string]string{
		"ls-files -o --exclude-standard": "src/new.go", "ls-files -oi --exclude-standard --directory": ".env out",
		"diff --name-only -- src": "src/m.go", "grep -l mine": "src/m.go", "grep -l absent": "",
		"diff --name-only --output=x": "?", "grep -l -Otouch mine": "?", "-c core.pager=x ls-files": "?", "clean -f": "?",
	} {
		found, known := w.judge().Listed(&shells.Invocation{Program: "git", Args: strings.Fields(line), Dir: w.top})
		if !known {
			found = []string{"?"}
		}
		if got := w.relative(found...); got != want {
			t.Errorf("git %s: got %q, want %q", line, got, want)
		}
	}
}
