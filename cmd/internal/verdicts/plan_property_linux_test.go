package verdicts

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rmguard/cmd/internal/host"
	"rmguard/hook"
	"rmguard/testdata/testkit"
)

// steps are the shapes of a call. F stands for a file, D for a folder and P for a pattern; none of them need exist.
var steps = strings.Split(`rm F
rm -f F F
rm -rf D
rm -f D/P
rm -rf D/*
unlink F
find D -name 'P' -delete
find D -type f -exec rm {} +
grep -rl only D | xargs -d '\n' rm -f
git ls-files -oz D | xargs -0 rm -f
for f in D/P; do rm -f "$f"; done
rm -f "$(rev <<<"$(rev <<<F)")"
echo new > F
echo more >> F
sort F > F
sort -r -o F F
echo new | tee F F
cp F F
cp F D
cp -r D/. D
cp D/P D/
mv F F
mv F D
mv D D
mv D/P D/
ln -sf F F
install -m 644 F F
truncate -s 2 F
dd if=F of=F status=none
sed -i s/only/lost/ F
sed -i /only/d D/P
find D -type f | xargs -d '\n' sed -i 1d
perl -pi -e s/only/lost/ F
tar -C D -cf - . | tar -C D -xf -
tar -C D -xf ~/old.tar
mkdir -p D
git checkout -- F
git reset --hard
git clean -fdx D
git stash -u && git stash drop`, "\n")

var (
	someFolders  = []string{"src", "src/deep", "docs", "a b", "out", "node_modules", "~/lab", "~/lab/src"}
	someNames    = []string{"a.txt", "b.txt", "é f.md", ".env", "run.log", "c.pyc"}
	somePatterns = []string{"*", "*.txt", "[ab]*", "*.log"}
)

type generator struct{ *rand.Rand }

func (g generator) pick(from []string) string { return from[g.IntN(len(from))] }

func quoted(path string) string { return strings.ReplaceAll(path, " ", `\ `) }

func onDisk(path string) string {
	if inHome, found := strings.CutPrefix(path, "~"); found {
		return testkit.SandboxHome + inHome
	}
	return filepath.Join(playedIn, path)
}

// tree makes a repository and a folder outside it. No two files have the same contents.
func (g generator) tree(t *testing.T) {
	fill := func(oneIn int) {
		for _, folder := range someFolders {
			for _, name := range someNames {
				if g.IntN(oneIn) == 0 {
					testkit.Put(t, onDisk(folder+"/"+name), fmt.Sprintf("only copy %d\nzebra\nant\n", g.Uint64()))
				}
			}
		}
	}
	testkit.Put(t, onDisk(".gitignore"), "*.log\n.env\nnode_modules/\n")
	fill(3)
	play(nil, "bash", "-c", setupPrelude+"g init; g add .; g commit -m first; git config user.name dev; git config user.email d@example.invalid")
	play(nil, "tar", "-C", "src", "-cf", onDisk("~/old.tar"), ".")
	fill(2)
	_ = os.Symlink(onDisk(g.file()), onDisk(g.file())) // unless the name is taken
}

func (g generator) file() string { return g.pick(someFolders) + "/" + g.pick(someNames) }

func (g generator) call() toolCall {
	switch g.IntN(12) {
	case 0:
		return toolCall{Tool: "Write", Input: map[string]string{"file_path": onDisk(g.file()), "content": "new"}}
	case 1:
		return toolCall{Tool: "Edit", Input: map[string]string{"file_path": onDisk(g.file()), "old_string": "only", "new_string": "lost"}}
	}
	var command strings.Builder
	for n := range 1 + g.IntN(3) {
		if n > 0 {
			command.WriteString(g.pick([]string{"; ", " && ", " || "}))
		}
		for _, c := range g.pick(steps) {
			switch c {
			case 'F':
				command.WriteString(quoted(g.file()))
			case 'D':
				command.WriteString(quoted(g.pick(someFolders)))
			case 'P':
				command.WriteString(g.pick(somePatterns))
			default:
				command.WriteRune(c)
			}
		}
	}
	return toolCall{Tool: "Bash", Input: map[string]string{"command": command.String()}}
}

// TestWhatPassesComesBack really carries out calls on random trees. Whatever is lost must come back byte for byte,
// unless it is regenerable or the plan said that it would not be saved.
func TestWhatPassesComesBack(t *testing.T) {
	if testkit.Need(t, "perl"); !enterStage(t) {
		return
	}
	const seeds = 150
	recovered := 0
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { recovered += tryRandomCall(t, generator{rand.New(rand.NewPCG(seed, 1))}) })
	}
	if t.Logf("%d files came back", recovered); recovered < seeds/2 {
		t.Error("the calls lose too little to show anything")
	}
}

func tryRandomCall(t *testing.T, g generator) (recovered int) {
	clearStage(t)
	g.tree(t)
	if g.IntN(2) == 0 { // so that the calls that the rules refuse are played too
		testkit.Put(t, onDisk("~/.rmguard/config.toml"), `disable = ["git-discard", "git-stash", "unknown-target", "workspace"]`)
	}
	call, before := g.call(), contentsIn(playedIn, onDisk("~/lab"))
	tracked := strings.Split(testkit.Git(t, playedIn, "ls-files", "-z"), "\x00")
	verdict := hook.Rehearse(host.Machine(), hook.Request{Command: call.Input["command"], Cwd: playedIn})
	refusal := call.try(t)
	if (refusal != "") != (verdict.Refused() != nil) {
		t.Fatalf("%v: the hook says %q, and check %+v", call, refusal, verdict.Refused())
	}
	ids := savedIDs("undo", "--list")
	if call.Tool == "Bash" && (len(ids) > 0) != slices.ContainsFunc(verdict.Findings, func(f hook.Finding) bool { return f.Saving.Files > 0 }) {
		t.Errorf("%v: the hook made the entries %v, unlike check", call, ids)
	}
	isWarned := slices.ContainsFunc(verdict.Findings, func(f hook.Finding) bool { return f.Saving.UnsavedWhy != "" })

	kept := strings.Join(slices.Collect(maps.Values(contentsIn(playedIn, onDisk("~/lab")))), "")
	for _, id := range ids {
		// Only a person may copy a secret elsewhere.
		testkit.AtTerminal(t, exec.Command("rmguard", "undo", id, "--to", onDisk("~/back/"+id)), "y\n")
	}
	back := strings.Join(slices.Collect(maps.Values(contentsIn(onDisk("~/back")))), "\x00") + "\x00"
	for path, text := range before {
		isTracked := slices.Contains(tracked, strings.TrimPrefix(path, playedIn+"/"))
		isRegenerable := !isTracked && (strings.Contains(path, "/node_modules/") || strings.HasSuffix(path, ".pyc"))
		switch {
		case strings.Contains(kept, text): // if only moved, or added to
		case strings.Contains(back, text+"\x00"):
			recovered++
		case !isRegenerable && !isWarned:
			t.Errorf("%v: %s is lost", call, path)
		}
	}
	return recovered
}

func contentsIn(roots ...string) map[string]string {
	contents := map[string]string{}
	for _, path := range filesIn(roots...) {
		text, _ := os.ReadFile(path)
		contents[path] = string(text)
	}
	return contents
}

func TestCheckAgreesWithTheHookOnAFileThatCannotBeRead(t *testing.T) {
	if !enterStage(t) {
		return
	}
	secret := onDisk("~/lab/secret")
	testkit.Put(t, onDisk("README.md"), "")
	for command, isSaved := range map[string]bool{"rm -r ~/lab": true, "echo > ~/lab/secret": false} {
		testkit.Put(t, secret, command)
		if err := os.Chmod(secret, 0o200); err != nil {
			t.Fatal(err)
		}
		verdict, entries := hook.Rehearse(host.Machine(), hook.Request{Command: command, Cwd: playedIn}), savedIDs("undo", "--list")
		refusal := toolCall{Tool: "Bash", Input: map[string]string{"command": command}}.try(t)
		hookSaved := len(savedIDs("undo", "--list")) > len(entries)
		if refusal != "" || verdict.Refused() != nil || hookSaved != isSaved || (verdict.Findings[0].Saving.UnsavedWhy == "") != isSaved {
			t.Errorf("%s: the hook says %q and saved: %v; check says %+v", command, refusal, hookSaved, verdict.Findings[0])
		}
	}
}
