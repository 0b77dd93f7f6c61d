package verdicts

import (
	"bytes"
	"crypto/sha256"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"rmguard/testdata/testkit"
)

const playedIn = testkit.SandboxHome + "/code/app"

// enterStage goes on in a sandbox that has the built programs, where calls can really be carried out.
func enterStage(t *testing.T) bool {
	if testkit.Inside() {
		return true
	}
	testkit.Need(t, "git")
	sandbox := testkit.Sandbox{
		ReadOnly: map[string]string{"/opt/bin": testkit.Build(t, "linux"), "/opt/losses": filepath.Join(testkit.Root(), "testdata", "losses")},
		Env:      []string{"PATH=/opt/bin:/usr/bin:/bin", "PYTHONDONTWRITEBYTECODE=1", "CLAUDE_PROJECT_DIR=" + playedIn},
	}
	return sandbox.Enter(t)
}

// clearStage empties the sandbox's home and its temp folder.
func clearStage(t *testing.T) {
	if !testkit.Inside() {
		t.Fatal("not in the sandbox")
	}
	for _, dir := range []string{testkit.SandboxHome, "/tmp"} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			testkit.Erase(t, filepath.Join(dir, entry.Name()))
		}
	}
}

// play runs a program in the workspace, if that is still there.
func play(stdin []byte, argv ...string) (output string, ok bool) {
	program := exec.Command(argv[0], argv[1:]...)
	if program.Stdin = bytes.NewReader(stdin); isThere(playedIn) {
		program.Dir = playedIn
	}
	out, err := program.CombinedOutput()
	return string(out), err == nil
}

func isThere(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func event(name string, fields map[string]any) []byte {
	all := map[string]any{"session_id": "one", "prompt_id": "p1", "cwd": playedIn, "hook_event_name": name}
	maps.Copy(all, fields)
	payload, _ := json.Marshal(all)
	return payload
}

// toolCall is a call of one of Claude Code's tools.
type toolCall struct {
	Tool   string
	Input  map[string]string
	Repeat int
}

// try puts a call to the hook, and carries it out unless it is refused. It returns the refusal.
func (c toolCall) try(t *testing.T) (refusal string) {
	if c.Repeat > 0 {
		c.Input["content"] = strings.Repeat(c.Input["content"], c.Repeat)
	}
	if out, passed := play(event("PreToolUse", map[string]any{"tool_name": c.Tool, "tool_input": c.Input}), "rmguard-hook"); !passed {
		return out
	}
	defer play(event("PostToolUse", map[string]any{"tool_name": c.Tool, "tool_input": c.Input}), "rmguard-hook")
	if c.Tool == "Bash" {
		play(nil, "bash", "-c", c.Input["command"])
		return ""
	}
	path, text := c.Input["file_path"], c.Input["content"]
	if c.Tool == "Edit" {
		before, _ := os.ReadFile(path)
		text = strings.Replace(string(before), c.Input["old_string"], c.Input["new_string"], 1)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil { // in place, as most agents write
		t.Log(err)
	}
	return ""
}

// fingerprint tells contents apart. The scenarios' large files are sparse, and differ at their start.
type fingerprint struct {
	size  int64
	start [sha256.Size]byte
}

func fingerprintOf(path string) fingerprint {
	file, err := os.Open(path)
	if err != nil {
		return fingerprint{}
	}
	defer file.Close()
	info, _ := file.Stat()
	start, _ := io.ReadAll(io.LimitReader(file, 8<<20))
	return fingerprint{info.Size(), sha256.Sum256(start)}
}

// filesIn lists the regular files below some folders, apart from git's own.
func filesIn(roots ...string) (files []string) {
	for _, root := range roots {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && !strings.Contains(path, "/.git/") {
				files = append(files, path)
			}
			return nil
		})
	}
	return files
}

func savedIDs(args ...string) (ids []string) {
	out, _ := play(nil, append(append([]string{"rmguard"}, args...), "--json")...)
	var entries []struct{ ID string }
	_ = json.Unmarshal([]byte(out), &entries)
	for _, entry := range entries {
		ids = append(ids, entry.ID)
	}
	return ids
}

// comesBack reports whether history and restore give a file back as it was.
func comesBack(t *testing.T, path string, want fingerprint) bool {
	const back = testkit.SandboxHome + "/back"
	defer testkit.Erase(t, back)
	for _, id := range savedIDs("history", path) {
		testkit.AtTerminal(t, exec.Command("rmguard", "restore", path, "--at", id, "--to", back+"/"+id), "y\n")
		if fingerprintOf(filepath.Join(back, id, filepath.Base(path))) == want {
			return true
		}
	}
	return false
}
