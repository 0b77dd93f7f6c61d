package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

// usedHome is the shape of a developer's home after some years. A pattern's numbers are a file's, divided by 1, 12 and 400.
var usedHome = []struct {
	pattern      string
	files, bytes int
}{
	{".npm/_cacache/content-v2/sha512/%[3]x/%[2]x/%[1]x", 110_000, 40},
	{".cargo/registry/src/index/crate-%[3]d/src/%[2]d/%[1]d.rs", 90_000, 40},
	{"go/pkg/mod/example.org/module%[3]d/%[2]d/%[1]d.go", 110_000, 40},
	{".cache/pip/http/%[3]x/%[2]x/%[1]x", 40_000, 40},
	{".cache/go-build/%[3]x/%[1]x-d", 40_000, 40},
	{".vscode/extensions/extension%[3]d/out/%[2]d/%[1]d.js", 30_000, 40},
	{".nvm/versions/node/v22/lib/%[3]d/%[2]d/%[1]d.js", 20_000, 40},
	{".local/lib/python3/site-packages/package%[3]d/%[2]d/%[1]d.py", 20_000, 40},
	{".mozilla/firefox/a.default/storage/%[3]d/%[2]d/%[1]d", 6000, 4000},
	{".config/google-chrome/Default/IndexedDB/%[2]d/%[1]d.ldb", 6000, 4000},
	{".config/Code/Cache/Cache_Data/%[1]x_0", 5000, 4000},
	{".config/Code/User/History/%[2]x/%[1]x.go", 4000, 6000},
	{".config/Code/User/workspaceStorage/%[1]x/state.vscdb", 300, 60_000},
	{".config/Slack/Service Worker/CacheStorage/%[2]x/%[1]x_0", 3000, 4000},
	{".claude/projects/project%[3]d/%[1]x.jsonl", 2000, 20_000},
	{".claude/skills/skill%[2]d/%[1]d.md", 100, 3000},
	{".config/tool%[2]d/settings%[1]d.toml", 900, 1500},
	{".local/share/program%[3]d/data%[2]d/%[1]d.json", 4000, 8000},
	{".other%[3]d/plugins/%[2]d/%[1]d.lua", 4000, 3000},
	{".ssh/key%[1]d", 12, 400},
	{".file%[1]drc", 40, 2000},
	{"Documents/folder%[2]d/%[1]d.txt", 5000, 40},
}

func (w *workspace) fillHome() {
	random := rand.New(rand.NewPCG(1, 1))
	for _, part := range usedHome {
		for i := range part.files {
			var text strings.Builder
			for text.Len() < part.bytes {
				fmt.Fprintf(&text, "setting_%d = %x\n", random.IntN(50), random.Uint32())
			}
			testkit.Put(w, w.home+"/"+fmt.Sprintf(part.pattern, i, i/12, i/400), text.String())
		}
	}
}

// BenchmarkHome reports what a home of 500,000 files adds to a point of 15,000, in units of git status, and to the store.
func BenchmarkHome(b *testing.B) {
	bare, used := newWorkspace(b, 15000), newWorkspace(b, 15000)
	bare.catchUp()
	w := used
	w.fillHome()
	first := w.time(w.event("prompt"))
	prompts, _ := w.catchUp()
	w.time(w.status())
	ms := w.medians(w.timing(w.status()), w.timing(bare.event("prompt")), w.timing(used.event("prompt")))
	b.ReportMetric(100*(ms[2]-ms[1])/ms[0], "%-of-git-status")
	b.ReportMetric(first.Seconds(), "s-first-point")
	b.ReportMetric(float64(prompts+1), "prompts-to-fill")
	b.ReportMetric(used.storeMiB()-bare.storeMiB(), "MiB-store")
	w.wantRewind(w.home + "/.config/tool7/settings90.toml")
}
