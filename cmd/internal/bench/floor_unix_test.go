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
func installed(b *testing.B, source string) string {
	linked, program := filepath.Join(b.TempDir(), "linked"), filepath.Join(b.TempDir(), "program")
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w", "-o", linked, source)
	build.Dir, build.Env = testkit.Root(), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("go build: %v\n%s", err, out)
	}
	data, err := os.ReadFile(linked)
	if err = errors.Join(err, os.WriteFile(program, data, 0o700)); err != nil {
		b.Fatal(err)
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

// small is a program with this source, to be started as the hook is.
func (p project) small(source string) trial {
	file := filepath.Join(p.TempDir(), "main.go")
	testkit.Put(p, file, source)
	t := p.judging("")
	t.Argv = []string{installed(p.B, file)}
	return t
}

const (
	emptyProgram = "package main\n\nfunc main() {}\n"
	// readingProgram is the least that any hook written in Go does.
	readingProgram = "package main\n\nimport (\"io\"; \"os\")\n\nfunc main() { io.ReadAll(os.Stdin) }\n"
)

// pageCache says how the programs of a row get into memory.
type pageCache int

const (
	asInstalled pageCache = iota
	readBack              // dropped once, and then read back by the first runs, as after a restart
	cold                  // dropped before every run, as for the first command after a restart
)

// BenchmarkFloor compares the whole hook with the start of an empty Go program.
func BenchmarkFloor(b *testing.B) {
	p := newProject(b)
	p.hook = installed(p.B, "./cmd/rmguard-hook")
	empty, reading := p.small(emptyProgram), p.small(readingProgram)
	pass, analysed, refusal := p.judging("ls -la src | grep -c go"), p.judging("rm -rf node_modules"), p.refusing("rm -rf ~")
	const allPacks = `packs = ["all"]`

	// The rows that drop the programs come last, since that changes how they lie in the cache.
	for _, work := range []struct {
		name   string
		trial  trial
		config string
		cache  pageCache
	}{
		{"only-reading", reading, "", asInstalled},
		{"pass", pass, "", asInstalled},
		{"pass-as-plugin", p.asPlugin(pass), "", asInstalled},
		{"pass-as-entry", asEntry(pass), "", asInstalled},
		{"pass-all-packs", pass, allPacks, asInstalled},
		{"analysed", analysed, "", asInstalled},
		{"analysed-all-packs", analysed, allPacks, asInstalled},
		{"refusal", refusal, "", asInstalled},
		{"pack-refusal", p.refusing("kubectl delete namespace shop"), allPacks, asInstalled},
		{"script-64KiB", p.judging(deletes(64<<10 - 64)), "", asInstalled},
		{"evicted-only-reading", reading, "", readBack},
		{"evicted-pass", pass, "", readBack},
		{"evicted-analysed", analysed, "", readBack},
		{"evicted-refusal", refusal, "", readBack},
		{"cold-pass", pass, "", cold},
	} {
		b.Run(work.name, func(b *testing.B) {
			p.B = b
			testkit.Erase(b, filepath.Join(p.home, ".rmguard"))
			if work.config != "" {
				testkit.Put(b, filepath.Join(p.home, ".rmguard", "config.toml"), work.config)
			}
			evictIf := func(cache pageCache) {
				if work.cache >= cache {
					p.evict(work.trial.Argv[0])
					p.evict(empty.Argv[0])
				}
			}
			evictIf(readBack)
			b.ReportMetric(p.ratio(work.trial, empty, func() { evictIf(cold) }), "x-empty")
			b.ReportMetric(p.peakMiB(work.trial), "peak-MiB")
		})
	}
}

// asPlugin starts the hook as Claude Code starts the plugin's: with no shell, through the link that its launcher has made.
func (p project) asPlugin(t trial) trial {
	root := p.TempDir()
	link := filepath.Join(root, "rmguard-hook")
	if err := os.Symlink(p.hook, link); err != nil {
		p.Fatal(err)
	}
	t.Argv, t.Env = []string{link, "--ask"}, append(t.Env, "CLAUDECODE=1", "CLAUDE_PLUGIN_ROOT="+root)
	return t
}

// asEntry starts the hook as Claude Code starts an entry in its settings.
func asEntry(t trial) trial {
	t.Argv = []string{"/bin/sh", "-c", "exec " + t.Argv[0] + " --ask"}
	return t
}

func (p project) refusing(command string) trial {
	t := p.judging(command)
	t.exitCode = 2
	return t
}

// BenchmarkTenTimesTheScript compares a script of 64 KiB with one a tenth as long, and 640 KiB with 64 KiB.
func BenchmarkTenTimesTheScript(b *testing.B) {
	p := newProject(b)
	p.hook = installed(p.B, "./cmd/rmguard-hook")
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
