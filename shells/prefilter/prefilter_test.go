package prefilter

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rmguard/shells"
	"rmguard/shells/analyze"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

// watchArgument stands for a pack that is about `gh ... delete`, beside one that is about any call of psql.
func watchArgument(program, arg string) bool { return program == "psql" || arg == "delete" }

func isWatched(program string) bool { return program == "psql" || program == "gh" }

// endInPrefilter holds one command for each form that the prefilter reads.
var endInPrefilter = []string{
	`ls -la "a b" | grep 'rm -rf' 2>&1 && git status; A=1 find . -name x >/dev/null`,
	"git add -A && git commit -m \"$(cat <<'EOF'\nFix (it's \"so\")\nEOF\n)\" && git push -u origin main",
	`git -C ../other --no-pager log -3; git branch -vv; git stash list; git worktree list`,
	`gh pr view 12 --json state --jq '.state' # and nothing else`,
	`for f in src/*.go; do if [ -s "$f" ]; then wc -l "${f}"; fi; done`,
	`V=$(go env GOPATH) && (cd "$V" && ls) 2>/dev/null`,
	`env A=1 timeout 30 go vet ./... </dev/null; command -v jq; rtk git diff`,
	`find ~/code -name "*.go" -exec grep -l x {} \; | xargs -r wc -l`,
	"echo x >> notes.txt; cat <<EOF >> ~/.bashrc\nalias l=ls\nEOF",
	`sed -n '1,5p' src/*.go | awk '$1 > 3 {print $2}'; echo $'a\n'`,
}

func TestCommonFormsEndInThePrefilterWithoutAllocating(t *testing.T) {
	p := &Prefilter{Watch: isWatched, WatchArgument: watchArgument}
	for _, command := range endInPrefilter {
		if p.MayHaveEffect(command, shells.Bash) {
			t.Errorf("%q is handed on at %q", command, p.rest)
		}
		if n := testing.AllocsPerRun(1, func() { p.Classify(command, shells.Bash) }); n > 0 {
			t.Errorf("%q allocates %v times", command, n)
		}
	}
}

func TestAppendsToSettingsAndDisksAreHandedOn(t *testing.T) {
	for _, command := range []string{
		"echo x >> ~/.rmguard/allowed", "cd ~/.RMGUARD && echo x >> log", `cd "$D"; echo x >> log`, "echo x >> $F",
		"echo x >> .claude/settings.json", `echo x >> "config.toml"`, "cat a >> /dev/sda", "cd /dev; cat a >>sda",
	} {
		if !new(Prefilter).MayHaveEffect(command, shells.Bash) {
			t.Errorf("%q ends in the prefilter", command)
		}
	}
}

// FuzzPrefilter shows that whatever the prefilter passes loses nothing.
func FuzzPrefilter(f *testing.F) {
	for _, c := range testkit.Cases(f) {
		f.Add(c.Command, uint8(c.Dialect()), c.OS == "windows")
	}
	windowsForms := []string{`Get-ChildItem $HOME | Select-Object Name; git log`, `dir /s "a b" & echo x 2>nul `}
	for _, command := range slices.Concat(endInPrefilter, windowsForms, []string{`0 Rm$0[0`, `0 "Rm$a[0"`}) {
		for dialect := range uint8(4) {
			f.Add(command, dialect, dialect > 1)
		}
	}
	f.Fuzz(func(t *testing.T, command string, dialect uint8, onWindows bool) {
		system := paths.Linux
		if onWindows {
			system = paths.Windows
		}
		checkPrefilter(t, command, shells.Dialect(dialect%4), system)
	})
}

var worlds = map[paths.OS]paths.Machine{paths.Linux: testkit.MemoryWorld(paths.Linux), paths.Windows: testkit.MemoryWorld(paths.Windows)}

func read(system paths.OS, dialect shells.Dialect, command string) analyze.Result {
	disk := worlds[system]
	return analyze.Read(analyze.Input{Machine: disk, Command: command, Dialect: dialect, Cwd: disk.Home() + "/code/app", Watch: isWatched})
}

func checkPrefilter(t *testing.T, command string, dialect shells.Dialect, system paths.OS) {
	p := Prefilter{Watch: isWatched, WatchArgument: watchArgument}
	class := p.Classify(command, dialect)
	if class == MayHaveEffect {
		return
	}
	result := read(system, dialect, command)
	mayWrite := len(result.Writes) > 0 || result.Unread
	if class == OnlyReads && mayWrite && parses(command, dialect) {
		t.Fatalf("%v %q is said to only read, but has %+v", dialect, command, result.Reach)
	}
	for _, effect := range result.Effects {
		switch {
		case effect.Kind == shells.Change && p.appends:
		case effect.Kind == shells.Opaque && effect.Text == "it takes too many steps to work out":
		case effect.Kind == shells.Run && !slices.ContainsFunc(effect.Call.Args, func(arg string) bool { return watchArgument(effect.Call.Program, arg) }):
		default:
			t.Fatalf("%v %q passes the prefilter, but has %+v", dialect, command, effect)
		}
	}
}

// parses is false of a command with a syntax error, which the prefilter may overlook. Such a command has a delete word
// in a comment reported as unreadable.
func parses(command string, dialect shells.Dialect) bool {
	if !dialect.IsPOSIX() {
		return true
	}
	effects := read(paths.Linux, dialect, command+" # rm").Effects
	return !slices.ContainsFunc(effects, func(effect shells.Effect) bool { return effect.Kind == shells.Opaque })
}

func TestClasses(t *testing.T) {
	for _, c := range []struct {
		dialect  shells.Dialect
		want     Class
		commands []string
	}{
		{shells.Bash, OnlyReads, []string{
			"", "ls -la ~ | head -3", `rg -n "$X" src 2>/dev/null || true`, "cd src && cat *.go | sort -k2 | uniq -c",
			"sed -n '1,5p;/a/,/b/{s/x/y/gp}' f", "sed -E -e 's|a|b|' -e 2d f", `awk -F: '$1 > 3 || /a|b/ {print $2}' f`,
			"find . -name x -exec grep -l y {} + | xargs wc -l", `for f in a b; do echo "$(wc -l < $f)"; done`,
			"git -C .. --no-pager log -3 --format=%h; git branch -vv; git branch --contains x; git remote -v; git stash list",
			"git config --get user.name; git config user.name; git tag -l 'v*'; git reflog -5; GIT_PAGER=cat git show",
			`gh pr view 1 --json a; gh api repos/a/b/pulls`, "npm view a; node -v; gofmt -l .; git branch --list 'a*'", "go env GOPATH; go list -m -f '{{.Dir}}' x; go doc fmt",
			"timeout 5 env A=1 rtk git status; command -v jq; export B=$(pwd)", "rustc --version; docker ps -a; sleep 1 &",
		}},
		{shells.Bash, LosesNothing, []string{
			"echo x >> notes.txt", "mkdir a", "mktemp", "mytool", "ls | mytool", `echo "$(mytool)"`, "(mytool)", "sed -f script f", "sed 'e ls' f", "sed 's/a/b/;W out' f", "rg --pre=x y", "find . -exec mytool {} +",
			"ls | xargs mytool", "nohup ls", "uvx ls", "npx ls", "PATH=bin ls", "export PATH=bin:$PATH; ls",
			"GIT_EXTERNAL_DIFF=x git diff", "git add .", "git commit -m x", "git fetch", "git branch new", "git tag v1", "git tag -d v1",
			"git config a.b c", "git config --unset a.b", "git config edit", "git remote add a b", "git stash", "git stash push",
			"git worktree add x", "git symbolic-ref HEAD x", "git grep -O x", "gh pr checkout 1", "gh run download 1", "go build",
			"go env -w A=1", "go list -mod=mod", "rustc a.rs --version", "docker build .", "kill 1",
		}},
		{shells.Bash, MayHaveEffect, []string{
			"uniq a b", "uniq *", "xxd a b", "ls | xargs uniq", "sort -o a", `sort "$X"`, "sed -ni p f", "sed 'w f'", "gofmt -w .", "node",
			"node a.js --version", "npm test", "git branch -D a", "git reflog expire --all", "git -c a=b log", "git", "ls > a",
		}},
		{shells.PowerShell, OnlyReads, []string{"Get-ChildItem -Recurse | Select-Object Name | Format-Table; gc a; git status"}},
		{shells.PowerShell, LosesNothing, []string{"mkdir a", "New-TemporaryFile", "Stop-Process 1", "dir; mytool", "git add a"}},
		{shells.Cmd, OnlyReads, []string{"dir /s & type a | findstr b"}},
		{shells.Cmd, LosesNothing, []string{"md a", "mklink a b", "sort a /O b", "set PATH=bin & findstr a"}},
	} {
		for _, command := range c.commands {
			if got := new(Prefilter).Classify(command, c.dialect); got != c.want {
				t.Errorf("%v %q is of class %d, want %d", c.dialect, command, got, c.want)
			}
		}
	}
}

var splices = flag.Int("splices", 100_000, "how many commands to put together for the prefilter")

// Byte-level fuzzing seldom gets past a keyword or a heredoc, so this puts commands together from whole tokens.
func TestSplicedCommandsThatEndInThePrefilterLoseNothing(t *testing.T) {
	tokens := strings.Split("mv a b|git clean -f|git|push|branch|stash|-f|-C|gh|delete|find|-exec|-delete|xargs|-I{}|env|timeout|command|-v|npx|rtk|"+
		"sed|-i|awk|echo|cat|x|A=1|A=|$A|${A}|${A:-|}|{|{}|\\;|$(|(|)|'|\"|\\|$'|$|#|\n|;|&|&&|<|>|>>|2>&1|/dev/null|<<E|<<'E'|\nE\n|E|"+
		"ls|sort|uniq|tee|mkdir|mytool|PATH=x|export|-o|status|config|"+
		"for|for x in|do|done|if|then|fi|while|!|[|]|*|~|,", "|")
	tokens = append(tokens, "|")
	random := rand.New(rand.NewPCG(3, 4))
	for range *splices {
		words := strings.SplitAfter(endInPrefilter[random.IntN(len(endInPrefilter))], " ")
		if random.IntN(2) == 0 {
			words = nil
		}
		for range 1 + random.IntN(7-5*min(len(words), 1)) {
			token := tokens[random.IntN(len(tokens))] + strings.Repeat(" ", min(random.IntN(4), 1))
			words = slices.Insert(words, random.IntN(len(words)+1), token)
		}
		checkPrefilter(t, strings.Join(words, ""), shells.Dialect(random.IntN(2)), paths.Linux)
	}
}
