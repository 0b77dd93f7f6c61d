package plan

import (
	"fmt"
	"strings"
	"testing"

	"rmguard/hook/agent"
	"rmguard/shells/paths"
)

// manyDeletes is a script of 64 KiB in which each line removes two other things.
func manyDeletes() agent.Action {
	var script strings.Builder
	for i := 0; script.Len() < 64<<10-64; i++ {
		fmt.Fprintf(&script, "rm -rf build/target-%d/objects dist/bundle-%d.js\n", i, i)
	}
	return agent.Action{Cwd: workspace, Command: script.String()}
}

// countingDisk counts the questions about each path.
type countingDisk struct {
	paths.Machine
	asked map[string]int
}

func (d countingDisk) Lstat(path string) paths.Info {
	d.asked[path]++
	return d.Machine.Lstat(path)
}

func TestEachPathIsAskedAboutOnce(t *testing.T) {
	disk := countingDisk{setting{}.disk(), map[string]int{}}
	p := Decide(disk, manyDeletes())
	for path, times := range disk.asked {
		if times > 1 {
			t.Errorf("%s: %d times", path, times)
		}
	}
	if p.Refused() != nil || len(disk.asked) > len(p.Findings)+100 {
		t.Errorf("%d questions for %d deletes, refused: %+v", len(disk.asked), len(p.Findings), p.Refused())
	}
}

func BenchmarkDecide(b *testing.B) {
	disk := setting{}.disk()
	for name, action := range map[string]agent.Action{
		"refusal": {Cwd: workspace, Command: "rm -rf ~"},
		"edit":    {Cwd: workspace, Files: []agent.FileChange{edit("notes.txt", "x", "y")}},
		"script":  manyDeletes(),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Decide(disk, action)
			}
		})
	}
}
