package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
)

// atStake gives, for each example in the table of losses, the file that it destroys and what has to be done first.
var atStake = map[string]struct{ file, setup string }{
	`rm -rf "$HOME/$UNSET"`:         {file: "~/sketches/idea.txt"},
	"rm -rf .git":                   {file: ".git/HEAD"},
	"rm -r ~/Documents/taxes":       {file: "~/Documents/taxes/2025.txt"},
	"Write ~/.ssh/id_ed25519":       {file: "~/.ssh/id_ed25519"},
	"git reset --hard":              {file: "src/app.py"},
	"rm data/video.mov":             {"data/video.mov", "truncate -s 3G data/video.mov"},
	"rm -r src":                     {file: "src/app.py"},
	"rm -r ~/sketches":              {file: "~/sketches/idea.txt"},
	"cp plan.md notes.txt":          {file: "notes.txt"},
	"sed -i d ~/sketches/idea.txt":  {file: "~/sketches/idea.txt"},
	"Write plan.md":                 {file: "plan.md"},
	"grep -rl invoice . | xargs rm": {file: "notes.txt"},
	"sh fresh.sh":                   {".env", "echo 'git clean -fdx' >fresh.sh"},
	"rm -r build":                   {"build/results.csv", "mkdir build; echo 1 >build/results.csv"},
	"tidy .env":                     {file: ".env"},
	"tidy .git/refs/heads/main":     {file: ".git/refs/heads/main"},
	"tidy ~/sketches/idea.txt":      {file: "~/sketches/idea.txt"},
	"tidy data/video.mov":           {"data/video.mov", "truncate -s 3G data/video.mov"},
	"rm -r node_modules":            {"node_modules/a/patched.js", "mkdir -p node_modules/a; echo 1 >node_modules/a/patched.js"},
	"shred -u ~/sketches/idea.txt":  {file: "~/sketches/idea.txt"},
	"rm /tmp/draft.txt":             {"/tmp/draft.txt", "echo 1 >/tmp/draft.txt"},
	"tidy --settings":               {"~/.config/app/settings.toml", "mkdir -p ~/.config/app; echo 1 >~/.config/app/settings.toml"},
	"tidy --receipts":               {file: "~/Documents/taxes/2025.txt"},
}

var lossRow = regexp.MustCompile("(?m)^\\| [^|]+ \\| `(.+)` \\| \\*\\*(\\w+)\\*\\*")

func TestEachRowOfTheTableOfLosses(t *testing.T) {
	if !enter(t, t.TempDir()) {
		return
	}
	text, _ := os.ReadFile("/opt/pages/docs/coverage.md")
	rows := lossRow.FindAllStringSubmatch(string(text), -1)
	if len(rows) != len(atStake) || len(rows) != strings.Count(string(text), "| **") {
		t.Fatalf("read %d rows, and know %d", len(rows), len(atStake))
	}
	for _, row := range rows {
		call, promised := strings.ReplaceAll(row[1], `\|`, "|"), row[2]
		t.Run(call, func(t *testing.T) {
			got := outcomeOf(t, call, false)
			if got == "lost" && outcomeOf(t, call, true) == "saved" {
				got = "point"
			}
			if got != promised {
				t.Errorf("the table says %s, but it is %s", promised, got)
			}
		})
	}
}

func outcomeOf(t *testing.T, call string, withCheckpoints bool) string {
	m, stake := newMachine(t), atStake[call]
	m.must("/opt/bin/rmguard install claude\n" + stake.setup)
	if !withCheckpoints {
		m.must("rmguard config set checkpoints false")
	}
	file := absolute(stake.file)
	before, err := os.Stat(file)
	if err != nil || stake.file == "" {
		t.Fatalf("nothing is at stake: %v", err)
	}
	contents := startOf(file)
	m.prompt("go on")
	if !m.agent(call) {
		return "refused"
	}
	m.endTurn()
	if _, err := os.Stat(file); err == nil && startOf(file) == contents {
		t.Fatal("the example harms nothing")
	}
	listed, _ := m.run("rmguard history --json " + file)
	var versions []struct{ ID string }
	_ = json.Unmarshal([]byte(listed), &versions) // there may be none
	for _, version := range versions {
		m.run("rmguard restore " + file + " --at " + version.ID + " --to ~/back/" + version.ID)
		back := filepath.Join(home, "back", version.ID, filepath.Base(file))
		if now, err := os.Stat(back); err == nil && now.Size() == before.Size() && startOf(back) == contents {
			return "saved"
		}
	}
	return "lost"
}

func startOf(path string) (start [256]byte) {
	if file, err := os.Open(path); err == nil {
		_, _ = file.Read(start[:])
		_ = file.Close()
	}
	return start
}
