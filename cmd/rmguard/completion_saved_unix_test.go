//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

var lostNames = map[string]string{"sp": "spaced name.txt", "qu": `quo'te"d $(touch ran) ` + "`touch ran` !x \\.txt", "es": "esc\x1b]0;title\a: 日本語.txt"}

func deskWithLostNames(t *testing.T) (d *desk, lastTurn string) {
	d = newDesk(t)
	gone := edits{"notes": "", "src/lost.py": ""}
	for _, name := range lostNames {
		gone[name] = ""
	}
	d.edit(edits{"notes/call.txt": "x", "src/lost.py": "x", "src/lone.py": "x", "present.txt": "x"})
	for _, name := range lostNames {
		d.put(name, "x")
	}
	d.run("checkpoint", "before", "lunch")
	d.turn("Drop them", gone)
	return d, d.ids()[0]
}

func TestCompletionOnlyReads(t *testing.T) {
	t.Parallel()
	fresh := newDesk(t)
	fresh.run("__complete", "@zsh", "restore", ":")
	if _, err := os.Stat(filepath.Join(fresh.home, ".rmguard")); err == nil {
		t.Error("it has made a store")
	}
	d, turn := deskWithLostNames(t)
	d.edit(edits{"present.txt": ""})
	store := filepath.Join(d.home, ".rmguard")
	before := testkit.Snapshot(t, store, true)
	d.want(d.run("__complete", "@zsh", "restore", ":"), "true\n", "src/lost.py\tgone ", "notes/\tgone ", "present.txt\tgone\n")
	d.want(d.run("__complete", "@zsh", "restore", "x", ":--at="), "false\n--at="+turn+"\tTurn, ", "Drop them", "--at=before lunch\t")
	d.wantNone(d.run("__complete", "@zsh", "rewind", ":"), "\nbefore lunch")
	if got := d.run("__complete", "restore", ":"); got != "" {
		t.Errorf("an older script, which would not quote it, gets %q", got)
	}
	if testkit.Snapshot(t, store, true) != before {
		t.Error("it has changed the store")
	}
}

// Each shell completes a line and runs it, with a function in rmguard's place that writes down its last argument.
func TestShellsCompleteLostPathsAndIDs(t *testing.T) {
	t.Parallel()
	const posixStub = `; rmguard() { if [ "$1" = __complete ]; then command rmguard "$@"; else for a; do :; done; printf %s "$a" >"$HOME/got"; echo "done $((++n))."; fi; }`
	for shell, c := range map[string]struct{ flag, setup string }{
		"bash": {"--norc", `eval "$(rmguard completion bash)"` + posixStub},
		"zsh":  {"-f", "autoload compinit; compinit -u -D; source <(rmguard completion zsh)" + posixStub},
		"fish": {"--no-config", `rmguard completion fish | source; set n 0; function rmguard; if test $argv[1] = __complete; command rmguard $argv; ` +
			`else; printf %s $argv[-1] >$HOME/got; set -g n (math $n + 1); echo "done $n."; end; end`},
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			d, turn := deskWithLostNames(t)
			screen := testkit.OpenScreen(t, d.command(testkit.Need(t, shell), c.flag), 200, 50)
			screen.Type(c.setup + "; rmguard x\r").Await("done 1.")
			cases := map[string]string{
				"restore no\t\t": "notes/call.txt", "restore src/los\t": "src/lost.py", "restore src/lon\t": "src/lone.py", "diff pre\t": "present.txt",
				"restore ~/shop/src/los\t": filepath.Join(d.project, "src/lost.py"), "restore spaced\\ \t": lostNames["sp"],
				"rewind " + turn[:6] + "\t": turn, "rewind --at bef\t": "before lunch", "rewind --at=bef\t": "--at=before lunch",
			}
			for start, name := range lostNames {
				if shell == "fish" && start == "es" {
					cases["restore esc\t"] = "esc"
					continue
				}
				cases["restore "+start+"\t"] = name
				cases["restore '"+start+"\t"] = name
				cases[`restore "`+start+"\t"] = name
			}
			count := 1
			for typed, want := range cases {
				count++
				screen.Type("rmguard " + typed + "\r").Await(fmt.Sprint("done ", count, "."))
				got := strings.Replace(d.text("../got"), "~", d.home, 1) // as rmguard reads it
				if got != want {
					t.Errorf("%q gives %q", typed, got)
				}
			}
			screen.Type("rmguard restore \t\t").Await("present.txt", "src/lost.py", "spaced")
			if _, after, isLive := strings.Cut(screen.Sent(), "\x1b]0;title"); isLive {
				t.Errorf("the name has reached the terminal before %.200q", after)
			}
			d.wantFiles(edits{"ran": ""})
		})
	}
	t.Run("powershell", func(t *testing.T) {
		t.Parallel()
		d, turn := deskWithLostNames(t)
		d.env = append(d.env, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "POWERSHELL_TELEMETRY_OPTOUT=1")
		const script = `rmguard completion powershell | Out-String | Invoke-Expression
function Get-Argument { $args[0] }
$env:LINES -split ',' | % { (TabExpansion2 "rmguard $_" "rmguard $_".Length).CompletionMatches.CompletionText } |
    % { if ($_ -match '[\x00-\x1f]') { 'live' }; Invoke-Expression "Get-Argument $_" }`
		d.env = append(d.env, "LINES=restore sp,restore 'spaced n,restore qu,restore es,restore src/lo,diff pre,rewind --at bef,rewind "+turn[:6])
		out, err := d.command(testkit.Need(t, "pwsh"), "-NoProfile", "-Command", script).Output()
		want := []string{lostNames["sp"], lostNames["sp"], lostNames["qu"], lostNames["es"], "src/lost.py", "./src/lone.py", "./present.txt", "before lunch", turn, ""}
		if err != nil || string(out) != strings.Join(want, "\n") {
			t.Errorf("%v: %q", err, out)
		}
		d.wantFiles(edits{"ran": ""})
	})
}
