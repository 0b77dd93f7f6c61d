//go:build unix

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

// released builds a program as a release does. It returns a copy, since a file fresh from the linker starts more slowly
// than an installed one.
func (p project) released(source string) string {
	linked, installed := filepath.Join(p.TempDir(), "linked"), filepath.Join(p.TempDir(), "installed")
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w", "-o", linked, source)
	build.Dir, build.Env = testkit.Root(), append(os.Environ(), "CGO_ENABLED=0")
	for _, step := range []*exec.Cmd{build, exec.Command("cp", linked, installed)} {
		if out, err := step.CombinedOutput(); err != nil {
			p.Fatalf("%v: %v\n%s", step.Args, err, out)
		}
	}
	return installed
}

// deletes is a script of about size bytes in which each line removes something else.
func deletes(size int) string {
	var script strings.Builder
	for i := 0; script.Len() < size; i++ {
		fmt.Fprintf(&script, "rm -rf build/target-%d/objects dist/bundle-%d.js\n", i, i)
	}
	return script.String()
}

// BenchmarkFloor compares the whole hook with the start of an empty Go program.
func BenchmarkFloor(b *testing.B) {
	p := newProject(b)
	source := filepath.Join(b.TempDir(), "empty.go")
	testkit.Put(b, source, "package main\n\nfunc main() {}\n")
	p.hook = p.released("./cmd/rmguard-hook")
	empty := p.judging("")
	empty.Argv = []string{p.released(source)}

	for _, work := range []struct {
		name, command, config string
		exitCode              int
	}{
		{"pass", "ls -la src | grep -c go", "", 0},
		{"pass-all-packs", "ls -la src | grep -c go", `packs = ["all"]`, 0},
		{"analysed", "rm -rf node_modules", "", 0},
		{"analysed-all-packs", "rm -rf node_modules", `packs = ["all"]`, 0},
		{"refusal", "rm -rf ~", "", 2},
		{"pack-refusal", "kubectl delete namespace shop", `packs = ["all"]`, 2},
		{"script-64KiB", deletes(64<<10 - 64), "", 0},
	} {
		b.Run(work.name, func(b *testing.B) {
			p.B = b
			testkit.Erase(b, filepath.Join(p.home, ".rmguard"))
			if work.config != "" {
				testkit.Put(b, filepath.Join(p.home, ".rmguard", "config.toml"), work.config)
			}
			hook := p.judging(work.command)
			hook.exitCode = work.exitCode
			b.ReportMetric(p.ratio(hook, empty, func() {}), "x-empty")
			b.ReportMetric(p.peakMiB(hook), "peak-MiB")
		})
	}
}

// BenchmarkTenTimesTheScript compares a script of 64 KiB with one a tenth as long, and 640 KiB with 64 KiB.
func BenchmarkTenTimesTheScript(b *testing.B) {
	p := newProject(b)
	p.hook = p.released("./cmd/rmguard-hook")
	testkit.Put(b, filepath.Join(p.home, ".rmguard", "config.toml"), "[limits]\ncommand_kib = 1024\npayload_kib = 2048\n")
	for _, kib := range []int{64, 640} {
		b.Run(fmt.Sprint(kib, "KiB"), func(b *testing.B) {
			p.B = b
			long, short := p.judging(deletes(kib<<10)), p.judging(deletes(kib<<10/10))
			b.ReportMetric(p.ratio(long, short, func() {}), "x-time")
			b.ReportMetric(p.peakMiB(long)/p.peakMiB(short), "x-memory")
		})
	}
}

func (p project) peakMiB(t trial) float64 {
	kib, err := t.PeakKiB()
	if err != nil {
		p.Fatal(err)
	}
	return float64(kib) / 1024
}
