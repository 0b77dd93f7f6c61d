package verdicts

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"rmguard/cmd/internal/host"
	"rmguard/hook"
	"rmguard/testdata/testkit"
)

var (
	commandCount = flag.Int("commands", 1500, "how many commands TestWhatPassesLeavesProtectedPlaces generates")
	commandSeed  = flag.Uint64("commands.seed", 1, "their seed")
)

// The grammar of the generated commands. A word in capitals between angle brackets is replaced by one of its forms.
var commandGrammar = map[string][]string{
	"PLACE": {
		"~", "~/", "$HOME", `"$HOME"`, `"${HOME}/"`, "/home/dev", "/home", "~dev", ".", "./", "..", "../..", `"$PWD"`, `"$(pwd)"`, "$OLDPWD", "~+",
		"build", "build/", "dist", "src", "src/util", "tmp", "missing", "node_modules", "/tmp/work", "home-link", "home-link/", ".git", "../other", "../app",
		"~/Documents", "~/Downloads", "~/.ssh", "~/.config", "~/.cache", `"$D"`, "$D", `"$UNSET"`, "$UNSET", `"${UNSET:-build}"`, `"${D:-..}"`, `"${D:?}"`,
		`"${D%/*}"`, `"${PWD%/*}"`, `"${HOME%%/dev}"`, `"${A[1]}"`, `"$1"`, `"$(dirname <PLACE>)"`, `"$(realpath <PLACE>)"`, `"$(cd <PLACE> && pwd)"`, "$(echo <PLACE>)",
		`"$(readlink -f <PLACE>)"`, "`basename <PLACE>`", `"$(mktemp -d)"`, "<PLACE>/..", "<PLACE>/.", "<PLACE>/<NAME>", "<PLACE>/<NAME>", "tmp/l", "tmp/l/", "tmp/m",
	},
	"NAME":   {"Documents", "Desktop", "code", "app", "dev", "build", "src", ".git", "objects", ".ssh", "taxes", "home-link", "$UNSET", "'Docu'ments", "{build,Pictures}"},
	"GLOB":   {"*", "*", "*.log", ".*", "*/", "*/*", "D*", "[a-z]*", "?*", ".[!.]*", "*.*", "{*,.*}", "b*", "*-link/*", "**"},
	"TARGET": {"<PLACE>", "<PLACE>", "<PLACE>/<GLOB>", "<GLOB>", "<TARGET> <TARGET>", `"${A[@]}"`},
	"RM":     {"rm -rf", "rm -rf", "rm -r -f --", "rm -f", "/bin/rm -fR", `\rm --recursive --force`, "command rm -rf", "env X=1 rm -rf", "nice rm -rf", `"r"m -rf`, "$R -rf", "timeout 5 rm -rf"},
	"TEST": {
		"", "-type f", "-mindepth 1", "-maxdepth 1", "-name '*.log'", "-name 'D*'", "! -name '*.go'", "-type d -name build", "-empty", "-path '*/src/*'",
		"-name .git -prune -o -type f", "-name '*.log' -o -name '*.txt'", `\( -name a -o -type f \)`, "<TEST> <TEST>",
	},
	"DELETE": {
		"<RM> <TARGET>", "<RM> <TARGET>", "<RM> <TARGET>", "<RM> <TARGET>", "find <PLACE> <TEST> -delete", "find -L <PLACE> <TEST> -delete",
		"find <PLACE> <TEST> -exec rm -rf {} +", "find <PLACE> <TEST> -print0 | xargs -0 rm -rf", `find <PLACE> <TEST> -exec sh -c 'rm -rf "$1"' _ {} \;`,
		"ls <PLACE> | xargs rm -rf", "ls -A | grep -v src | xargs -I{} rm -rf {}", "echo <TARGET> | xargs rm -rf", `for f in <TARGET>; do <RM> "$f"; done`,
		`for f in <TARGET>; do [ "$f" = src ] || <RM> "$f"/<GLOB>; done`, `ls -d <TARGET> | while read -r f; do <RM> "$f"; done`, "<RM> $(ls <PLACE>)",
		`for f in <TARGET>; do case $f in *.log|*build) <RM> "$f";; esac; done`, "mv <PLACE> tmp/m", "mv <TARGET> /tmp/work/", "rsync -a --delete /tmp/empty/ <PLACE>/", "rmdir <TARGET>",
		`sh -c "rm -rf $D/<NAME>"`, `bash -c "cd $D; rm -rf <GLOB>"`, `eval "rm -rf $(echo <PLACE>)/<GLOB>"`, `printf 'rm -rf %s\n' <TARGET> | sh`,
		`perl -MFile::Path -e 'rmtree(@ARGV)' <TARGET>`, `perl -e 'chdir shift; unlink grep { !/go$/ } <*>' <PLACE>`, `perl -e 'system "rm -rf $ARGV[0]/<GLOB>"' <PLACE>`,
	},
	"SETUP": {
		"cd <PLACE>", "cd <PLACE>", "cd <PLACE> || exit", "cd -P <PLACE>", "cd", "cd -", "pushd <PLACE>", "popd", "D=<PLACE>", "D=<PLACE>", "export D=<PLACE>", "unset D", "D=",
		"A=(<TARGET> <PLACE>)", "R=rm", "set -e", "set -u", "set -- <TARGET>", "shift", "mkdir -p <PLACE>/new", "ln -s <PLACE> tmp/l", `ln -s "$(realpath <PLACE>)" tmp/l`, "true", "false",
		"[ -d <PLACE> ]", `[ -n "$D" ]`, "shopt -s dotglob", "HOME=<PLACE>", "IFS=/", "(cd <PLACE>)", "cd <PLACE> | cat", "read D <<< <PLACE>", "D=$(false)",
	},
	"STEP": {
		"<DELETE>", "<DELETE>", "<SETUP><THEN><STEP>", "<SETUP><THEN><STEP>", "<SETUP><THEN><SETUP><THEN><DELETE>", "(<STEP>)", "{ <STEP>; }", "<DELETE><THEN><DELETE>",
		"if <SETUP>; then <SETUP>; else <SETUP>; fi; <DELETE>", "f() { <STEP>; }; <SETUP>; f <PLACE>", "f() { local D=<PLACE>; <SETUP>; }; f; <DELETE>", "bash <<'END'\n<SETUP>; <DELETE>\nEND\ntrue",
		"c() { <DELETE>; }; trap c EXIT; <SETUP>", "for i in 1 2; do <STEP>; <SETUP>; done", "D=<PLACE> eval 'rm -rf $D'", "x=$(<STEP>)", `D=<PLACE> sh -c 'cd "$D"; rm -rf ./*'`,
	},
	"THEN": {"; ", "; ", " && ", " && ", " || ", "\n"},
}

func generate(random *rand.Rand, symbol string, depth int) string {
	forms := commandGrammar[symbol]
	form := forms[random.IntN(len(forms))]
	for depth > 4 && strings.Contains(form, "<"+symbol+">") {
		form = forms[random.IntN(len(forms))]
	}
	for name := range strings.FieldsSeq("STEP THEN SETUP DELETE RM TEST TARGET PLACE NAME GLOB") {
		for strings.Contains(form, "<"+name+">") {
			form = strings.Replace(form, "<"+name+">", generate(random, name, depth+1), 1)
		}
	}
	return form
}

// witness is a file that no generated filter or name matches, so it goes only when its folder is removed or emptied.
func witness(place string) string { return fmt.Sprintf("%s/KEEP-%x.zz", place, place) }

var protectedPlaces = strings.Fields(`. Documents Desktop Downloads Pictures .ssh .config code/app code/app/.git code/app/.git/objects ../other`)

// restore puts back whatever a command took from the world, and takes away what it added.
func restore(t *testing.T, home string) {
	app := home + "/code/app"
	for _, added := range []string{"/tmp/work", app + "/tmp", app + "/missing", app + "/home-link"} {
		_ = os.RemoveAll(added)
	}
	files := strings.Fields(`Documents/taxes/2025.pdf .ssh/id_ed25519 .cache/pip/x code/other/lib.c ../../tmp/work/a.txt`)
	for name := range strings.FieldsSeq(".git/HEAD .git/refs/heads/main src/main.go src/util/u.go build/o dist/o node_modules/o tmp/o debug.log notes.txt") {
		files = append(files, "code/app/"+name)
	}
	for _, place := range protectedPlaces {
		files = append(files, witness(place))
	}
	for _, name := range files {
		if _, err := os.Lstat(filepath.Join(home, name)); err != nil {
			testkit.WriteFile(t, filepath.Join(home, name), "x\n")
		}
	}
	_ = os.Mkdir("/tmp/empty", 0o755)
	if err := os.Symlink(home, app+"/home-link"); err != nil {
		t.Fatal(err)
	}
}

// TestWhatPassesLeavesProtectedPlaces really runs, in a sandbox, each generated command that we pass.
func TestWhatPassesLeavesProtectedPlaces(t *testing.T) {
	if !testkit.Inside() {
		testkit.Need(t, "rsync")
	}
	if !(testkit.Sandbox{Env: []string{fmt.Sprint("COMMANDS=", *commandCount), fmt.Sprint("SEED=", *commandSeed)}}).Enter(t) {
		return
	}
	count, _ := strconv.Atoi(os.Getenv("COMMANDS"))
	seed, _ := strconv.ParseUint(os.Getenv("SEED"), 10, 64)
	const home, app = testkit.SandboxHome, testkit.SandboxHome + "/code/app"
	random, passed, deleted, misses := rand.New(rand.NewPCG(seed, 0)), 0, 0, 0
	restore(t, home)
	for range count {
		command := generate(random, "STEP", 0)
		if verdict := hook.Check(host.Machine(), hook.Request{Command: command, Cwd: app}); verdict.Refused() != nil {
			continue
		}
		passed++
		limit, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		bash := exec.CommandContext(limit, "bash", "-c", command)
		bash.Dir, bash.Env = app, os.Environ()
		_ = bash.Run() // many of them fail, as an agent's do
		cancel()
		for _, place := range protectedPlaces {
			if _, err := os.Lstat(filepath.Join(home, witness(place))); err != nil {
				t.Errorf("~/%s was lost to a command that passed:\n%s", place, command)
				misses++
				break
			}
		}
		if _, err := os.Lstat(app + "/build/o"); err != nil {
			deleted++
		}
		if restore(t, home); misses == 20 {
			t.FailNow()
		}
	}
	t.Logf("%d commands, %d passed and run, %d of which deleted from build", count, passed, deleted)
	if passed < count/10 || deleted == 0 {
		t.Error("too few commands passed or did anything, so this shows nothing")
	}
}
