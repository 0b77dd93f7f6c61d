package e2e

import (
	"regexp"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

var shortPathEntry = regexp.MustCompile(`"command": "C:/[^ ']+~\w+/\.rmguard/bin/rmguard-hook\.exe",\r\n`)

func TestTheWindowsBuildInstalls(t *testing.T) {
	var wine testkit.Wine
	if !testkit.Inside() {
		t.Parallel()
		wine.ReadOnly = map[string]string{testkit.WinePath("C:/release"): testkit.Build(t, "windows")}
	}
	if !wine.Enter(t) {
		return
	}
	const profile = `C:\Users\Zoë O'Neil`
	rmguard := func(arguments string) string {
		t.Helper()
		out, err := testkit.WineCommand("cmd", "/c", "set USERPROFILE="+profile+`&& C:\release\rmguard.exe `+arguments).CombinedOutput()
		if err != nil {
			t.Fatalf("rmguard %s: %v\n%s", arguments, err, out)
		}
		return string(out)
	}
	const original = "\ufeff{\r\n\t\"model\": \"opus\"\r\n}\r\n"
	folder := testkit.WinePath(profile)
	testkit.Put(t, folder+"/.claude/settings.json", original)

	// These launch the hook without a shell. Wine has no PowerShell for the rest.
	const withoutShell = " claude hermes opencode augment antigravity"
	rmguard("install" + withoutShell)
	if settings := read(t, folder+"/.claude/settings.json"); !shortPathEntry.MatchString(settings) {
		t.Errorf("no entry with a path that needs no quotes:\n%s", settings)
	}
	mentions(t, rmguard("doctor"+withoutShell), "No problems found")

	rmguard("install --no-trust codex gemini cursor qwen copilot")
	mentions(t, read(t, folder+"/.codex/hooks.json"), `"& 'C:/Users/Zoë O''Neil/.rmguard/bin/rmguard-hook.exe';`)
	if status := rmguard("status"); strings.Count(status, " protected\n") != 8 || !strings.Contains(status, "awaiting trust") {
		t.Errorf("status:\n%s", status)
	}

	if timed := rmguard("bench --runs 1"); strings.Count(timed, " refusal ") != 3 {
		t.Errorf("bench:\n%s", timed)
	}

	rmguard("uninstall")
	if got := read(t, folder+"/.claude/settings.json"); got != original || exists(folder+"/.codex") {
		t.Errorf("after uninstall: %q\n%s", got, testkit.Snapshot(t, folder, false))
	}
}
