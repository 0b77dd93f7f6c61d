//go:build unix

package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"rmguard/testdata/testkit"
)

// Each driver has a real shell complete $LINE. Bash and zsh do that only at a terminal, which zsh's zpty provides.
const (
	atTerminal = `zmodload zsh/zpty
zpty shell "$START"
zpty -w shell "$SETUP; rmguard() { [ \$1 = __complete ] && command rmguard \"\$@\" || echo \"got: \$* \$((6*7))\"; }; echo ready\$((6*7))"
zpty -r shell seen '*ready42*'
zpty -w shell "$LINE"$'\t'
zpty -r shell seen '*got: * 42*'
zpty -d shell
print -r -- "${${seen##*got: }% 42*}"`
	inFish       = `rmguard completion fish | source; complete -C "$LINE" | cut -f1`
	inPowerShell = `rmguard completion powershell | Out-String | Invoke-Expression
$env:LINES -split ',' | % { (TabExpansion2 $_ $_.Length).CompletionMatches.CompletionText -join ' ' }`
)

func TestCompletionInRealShells(t *testing.T) {
	bin := testkit.Build(t, runtime.GOOS)
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "commands.txt"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	run := func(t *testing.T, env []string, shell string, args ...string) string {
		command := exec.CommandContext(deadline(t), testkit.Need(t, shell), args...)
		command.Dir = home
		command.Env = append(env, "HOME="+home, "TERM=dumb", "PATH="+bin+":/usr/bin:/bin", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "POWERSHELL_TELEMETRY_OPTOUT=1")
		out, err := command.Output()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return strings.TrimSpace(string(out))
	}
	cases := [][2]string{{"susp", "suspend"}, {"log --json --si", "--since"}, {"completion po", "powershell"}, {"bench --corpus comm", "commands.txt"}}

	for shell, start := range map[string][2]string{
		"bash": {" --norc", `eval "$(rmguard completion bash)"`},
		"zsh":  {" -f", "autoload compinit; compinit -u -D; source <(rmguard completion zsh)"},
	} {
		t.Run(shell, func(t *testing.T) {
			for _, c := range cases {
				env := []string{"START=" + testkit.Need(t, shell) + start[0], "SETUP=" + start[1], "LINE=rmguard " + c[0]}
				if got, want := run(t, env, "zsh", "-fc", atTerminal), c[0][:strings.LastIndex(c[0], " ")+1]+c[1]; got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			}
		})
	}
	t.Run("fish", func(t *testing.T) {
		for _, c := range cases {
			if got := run(t, []string{"LINE=rmguard " + c[0]}, "fish", "--no-config", "-c", inFish); got != c[1] {
				t.Errorf("%s: got %q", c[0], got)
			}
		}
	})
	t.Run("powershell", func(t *testing.T) {
		got := run(t, []string{"LINES=rmguard susp,rmguard log --json --si,rmguard completion ,rmguard bench --corpus comm"}, "pwsh", "-NoProfile", "-Command", inPowerShell)
		if want := "suspend\n--since\nbash zsh fish powershell\n./commands.txt"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func deadline(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}
