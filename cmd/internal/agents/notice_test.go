package agents

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

func TestAMissingHookExplainsItself(t *testing.T) {
	hook := builtHook(t)
	for _, a := range withCommandHooks() {
		if a == &hermes {
			continue // whose entries have no shell to speak for them
		}
		t.Run(a.Name, func(t *testing.T) {
			h := posixHost(t)
			placeBoth(t, h, hook)
			mustInstall(t, h, a)
			entries := registered(t, h, a).entries
			speaker := append(inRole(entries, noticeRole), entries[0])[0]
			if got := a.launch(probe{place: speaker, dir: h.Work, subject: "ls"}); got != (answer{}) {
				t.Errorf("with the hook: %v", got)
			}
			must(t, os.RemoveAll(h.Dir))
			got := a.launch(probe{place: speaker, dir: h.Work, subject: "ls"})
			if !strings.Contains(got.stdout+got.stderr, wayBack(h)) || (got.code == 0) != speaker.isNotice() {
				t.Errorf("without it: %v", got)
			}
			for line := range strings.Lines(got.stdout) {
				if !json.Valid([]byte(line)) {
					t.Errorf("not a reply: %s", line)
				}
			}
		})
	}
}

func TestTheNoticeInPowerShell(t *testing.T) {
	pwsh, h := testkit.Need(t, "pwsh"), posixHost(t)
	t.Setenv("PATH", "/usr/bin:/bin")
	t.Setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
	h.OS = "windows"
	argv := append([]string{pwsh}, inPowerShell(powerShellNotice(h, slot{role: noticeRole, agent: "codex"}))[1:]...)
	if got := codex.launch(probe{place: place{argv: argv}, dir: h.Work}); !json.Valid([]byte(got.stdout)) || !strings.Contains(got.stdout, notice(h)) {
		t.Error(got)
	}
}

func TestTheSpareMendsOrRemovesWhatIsLeft(t *testing.T) {
	hook := builtHook(t)
	for command, wantGuard := range map[string]bool{"install": true, "uninstall": false} {
		h := posixHost(t)
		placeBoth(t, h, hook)
		mustInstall(t, h, &claude)
		must(t, os.RemoveAll(h.Dir))
		if out, err := exec.Command(h.spare(cliName), command).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, out)
		}
		_, err := os.Stat(filepath.Join(h.Home, spareFolder))
		if (claude.Prove(h).State == Protected) != wantGuard || claude.isRegistered(h) != wantGuard || (err == nil) != wantGuard {
			t.Errorf("after %s: %+v, and the spare: %v", command, claude.Prove(h), err)
		}
	}
}

func TestNoSpareAndNoCompanionIsLeftBehind(t *testing.T) {
	hook, h := builtHook(t), posixHost(t)
	placeBoth(t, h, hook)
	must(t, os.Mkdir(grokFolder(h), 0o755))
	for _, a := range []*Agent{&claude, &goose} {
		mustInstall(t, h, a)
		if path, text := a.companion(h, a.folder(h)); read(t, path) != text || !json.Valid([]byte(text)) {
			t.Errorf("%s holds %s", path, read(t, path))
		}
	}
	uninstall(t, h, &claude)
	read(t, h.spare(cliName))
	uninstall(t, h, &goose)
	left, _ := filepath.Glob(filepath.Join(h.Home, ".*"))
	if inGrok, _ := os.ReadDir(grokFolder(h)); len(left) != 2 || len(inGrok) > 0 {
		t.Errorf("left %q and %v", left, inGrok)
	}
}
