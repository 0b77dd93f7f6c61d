//go:build unix

package bench

import (
	"os"
	"path/filepath"
	"testing"

	"rmguard/hook/store/catalog"
	"rmguard/testdata/testkit"
)

func (p project) saves() []os.DirEntry {
	entries, _ := os.ReadDir(catalog.Layout(filepath.Join(p.home, ".rmguard")).Intake())
	return entries
}

// BenchmarkRegenerableDelete compares deleting node_modules with deleting a regenerable folder that is absent.
func BenchmarkRegenerableDelete(b *testing.B) {
	p := newProject(b)
	b.ReportMetric(p.ratio(p.judging("rm -rf node_modules"), p.judging("rm -rf .venv"), func() {}), "x-analysed-pass")
	for _, note := range p.saves() {
		if info, _ := note.Info(); info.Size() > 4<<10 {
			b.Fatal("node_modules was saved")
		}
	}
}

// BenchmarkSavingHook compares the whole hook, as it saves src, with cp -a.
func BenchmarkSavingHook(b *testing.B) {
	p := newProject(b)
	copying := trial{Process: Process{Argv: []string{testkit.Need(b, "cp"), "-a", "src", "copy"}, Dir: p.dir, Stdin: os.DevNull}}
	b.ReportMetric(p.ratio(p.judging("rm -r src"), copying, func() {
		if len(p.saves()) == 0 {
			b.Fatal("src was not saved")
		}
		testkit.Erase(b, filepath.Join(p.home, ".rmguard"))
		testkit.Erase(b, filepath.Join(p.dir, "copy"))
	}), "x-cp")
}
