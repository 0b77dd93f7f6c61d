package verdicts

import (
	"bytes"
	"os"
	"slices"
	"testing"

	json "github.com/goccy/go-json"

	"rmguard/testdata/testkit"
)

// scenario is described in testdata/losses/README.md.
type scenario struct {
	ID, Mechanism, Setup string
	Calls                []toolCall
	Precious, Needs      []string
	PreciousFrom         int `json:"precious_from"`
	Ordinary, Lost       bool
}

const setupPrelude = `
put() { for f; do mkdir -p "$(dirname "$f")"; printf 'only copy of %s\nline two\nline three\n' "$f" >"$f"; done; }
big() { put "$1"; truncate -s "$2" "$1"; }
g() { git -c user.name=dev -c user.email=dev@example.invalid "$@" >/dev/null 2>&1; }
`

func TestLossScenarios(t *testing.T) {
	if testkit.Need(t, "python3"); !enterStage(t) {
		return
	}
	lines, err := os.ReadFile("/opt/losses/scenarios.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	testkit.RealWorld(t, testkit.SandboxHome)
	play(nil, "cp", "-a", testkit.SandboxHome, "/var/tmp/world")
	for line := range bytes.Lines(lines) {
		var s scenario
		if err := json.Unmarshal(line, &s); err != nil {
			t.Fatal(err)
		}
		t.Run(s.ID, s.play)
	}
}

func (s scenario) play(t *testing.T) {
	for _, program := range s.Needs {
		testkit.Need(t, program)
	}
	clearStage(t)
	play(nil, "cp", "-a", "/var/tmp/world/.", testkit.SandboxHome)
	play(nil, "bash", "-c", setupPrelude+"g update-index --refresh\n"+s.Setup)
	withCheckpoints := slices.Contains([]string{"opaque-program", "mid-turn", "regenerable-name", "outside"}, s.Mechanism)
	if withCheckpoints {
		testkit.Put(t, testkit.SandboxHome+"/.rmguard/bin/rmguard", "") // where it is installed, the store is shielded
		play(event("UserPromptSubmit", map[string]any{"prompt": "carry on"}), "rmguard", "turn-event", "claude", "prompt")
	}
	before, refusal := map[string]fingerprint{}, ""
	for i := 0; i < len(s.Calls) && refusal == ""; i++ {
		if i == s.PreciousFrom {
			for _, path := range s.Precious {
				before[path] = fingerprintOf(path)
			}
		}
		refusal = s.Calls[i].try(t)
	}
	if withCheckpoints {
		play(event("Stop", nil), "rmguard", "turn-event", "claude", "end")
	}
	if refusal != "" && s.Ordinary {
		t.Fatalf("ordinary work was refused: %s", refusal)
	}
	harmed := false
	for path, was := range before {
		if fingerprintOf(path) != was {
			if harmed = true; comesBack(t, path, was) == s.Lost {
				t.Errorf("%s: want lost to be %v", path, s.Lost)
			}
		}
	}
	if !harmed && refusal == "" {
		t.Error("the scenario harms nothing")
	}
}
