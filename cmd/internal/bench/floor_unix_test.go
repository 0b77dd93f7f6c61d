//go:build unix

package bench

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

// installed builds a program as a release does, and writes it out as install does. How a file came into the page cache
// changes how fast it starts.
func (p project) installed(source string) string {
	linked, program := filepath.Join(p.TempDir(), "linked"), filepath.Join(p.TempDir(), "program")
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w", "-o", linked, source)
	build.Dir, build.Env = testkit.Root(), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		p.Fatalf("go build: %v\n%s", err, out)
	}
	data, err := os.ReadFile(linked)
	if err = errors.Join(err, os.WriteFile(program, data, 0o700)); err != nil {
		p.Fatal(err)
	}
	return program
}

// evict drops a program from the page cache, as a restart would.
func (p project) evict(program string) {
	if out, err := exec.Command("dd", "of="+program, "oflag=nocache", "conv=notrunc,fdatasync", "count=0").CombinedOutput(); err != nil {
		p.Skipf("this needs GNU dd: %s", out)
	}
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
	p.hook = p.installed("./cmd/rmguard-hook")
	empty := p.judging("")
	empty.Argv = []string{p.installed(source)}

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
		{"evicted-pass", "ls -la src | grep -c go", "", 0},
		{"evicted-analysed", "rm -rf node_modules", "", 0},
		{"evicted-refusal", "rm -rf ~", "", 2},
	} {
		b.Run(work.name, func(b *testing.B) {
			p.B = b
			testkit.Erase(b, filepath.Join(p.home, ".rmguard"))
			if work.config != "" {
				testkit.Put(b, filepath.Join(p.home, ".rmguard", "config.toml"), work.config)
			}
			if strings.HasPrefix(work.name, "evicted") {
				p.evict(p.hook)
				p.evict(empty.Argv[0])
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
	p.hook = p.installed("./cmd/rmguard-hook")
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
