package verdicts

import (
	"bytes"
	"os"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"rmguard/testdata/testkit"
)

// TestWindowsCasesUnderWine gives each Windows case to the real rmguard-hook.exe.
func TestWindowsCasesUnderWine(t *testing.T) {
	var wine testkit.Wine
	if !testkit.Inside() {
		wine.ReadOnly = map[string]string{testkit.WinePath("C:/rmguard"): testkit.Build(t, "windows"), "/opt/cases": testkit.Root() + "/testdata/cases"}
	}
	if !wine.Enter(t) {
		return
	}
	const app = testkit.WineHome + "/code/app"
	testkit.RealWorld(t, testkit.WinePath(testkit.WineHome))
	judged := 0
	for _, c := range testkit.CasesIn(t, "/opt/cases") {
		if c.OS != "windows" || c.Config != "" || c.Cwd != "" || c.Env != nil {
			continue
		}
		var written []string
		for name, text := range c.Files {
			path := testkit.WinePath(app + "/" + strings.TrimPrefix(name, `C:\Users\dev\code\app\`))
			testkit.WriteFile(t, path, text)
			written = append(written, path)
		}
		payload, _ := json.Marshal(map[string]any{"cwd": `C:\Users\dev\code\app`, "tool_name": "Bash", "tool_input": map[string]string{"command": c.Command}})
		hook := testkit.WineCommand(`C:\rmguard\rmguard-hook.exe`, "--shell", c.Dialect().String())
		hook.Stdin = bytes.NewReader(payload)
		out, _ := hook.Output()
		if code := hook.ProcessState.ExitCode(); code != map[string]int{"allow": 0, "deny": 2}[c.Want] || bytes.Contains(out, []byte("[internal-error]")) {
			t.Errorf("%s: want %s, got exit code %d: %.400s", c.ID, c.Want, code, out)
		}
		for _, path := range written {
			_ = os.Remove(path)
		}
		judged++
	}
	if judged < 200 {
		t.Errorf("only %d cases were judged", judged)
	}
}
