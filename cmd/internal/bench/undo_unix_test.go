//go:build unix

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"rmguard/testdata/testkit"
)

// project is a repository in a throwaway home, with 1,000 small files in each of src and node_modules.
type project struct {
	*testing.B
	home, dir, hook string
}

func newProject(b *testing.B) project {
	p := project{B: b, home: b.TempDir(), hook: filepath.Join(testkit.Build(b, runtime.GOOS), "rmguard-hook")}
	p.dir = filepath.Join(p.home, "project")
	testkit.Put(b, filepath.Join(p.dir, ".git", "HEAD"), "")
	for i := range 1000 {
		for _, folder := range []string{"src", "node_modules"} {
			testkit.Put(b, filepath.Join(p.dir, folder, fmt.Sprint(i%20), fmt.Sprint(i)), strings.Repeat("x", 200+4*i))
		}
	}
	return p
}

// judging is the hook at work on a command, which is never run.
func (p project) judging(command string) Process {
	payload := filepath.Join(p.TempDir(), "payload.json")
	testkit.Put(p, payload, string(Payload(command, "posix", p.dir)))
	return Process{Argv: []string{p.hook}, Env: []string{"HOME=" + p.home}, Dir: p.dir, Stdin: payload}
}

// ratio interleaves two processes, and divides the first one's median time by the second's.
func (p project) ratio(first, second Process, afterEachPair func()) float64 {
	var times [2][]time.Duration
	for p.Loop() {
		for i, process := range []Process{first, second} {
			outcome, err := process.Run()
			if err != nil || outcome.ExitCode != 0 {
				p.Fatalf("%v: exit code %d, %v: %s", process.Argv, outcome.ExitCode, err, outcome.Stdout)
			}
			times[i] = append(times[i], outcome.Elapsed)
		}
		afterEachPair()
	}
	slices.Sort(times[0])
	slices.Sort(times[1])
	return float64(times[0][p.N/2]) / float64(times[1][p.N/2])
}

func (p project) saves() []os.DirEntry {
	entries, _ := os.ReadDir(filepath.Join(p.home, ".rmguard", "undo"))
	return entries
}

// BenchmarkRegenerableDelete compares deleting node_modules with the cheapest analysed delete, of something absent.
func BenchmarkRegenerableDelete(b *testing.B) {
	p := newProject(b)
	b.ReportMetric(p.ratio(p.judging("rm -rf node_modules"), p.judging("rm -rf absent"), func() {}), "x-analysed-pass")
	if len(p.saves()) > 0 {
		b.Error("node_modules was saved")
	}
}

// BenchmarkSavingHook compares the whole hook, as it saves src, with cp -a.
func BenchmarkSavingHook(b *testing.B) {
	p := newProject(b)
	copying := Process{Argv: []string{testkit.Need(b, "cp"), "-a", "src", "copy"}, Dir: p.dir, Stdin: os.DevNull}
	b.ReportMetric(p.ratio(p.judging("rm -r src"), copying, func() {
		if len(p.saves()) == 0 {
			b.Fatal("src was not saved")
		}
		testkit.Erase(b, filepath.Join(p.home, ".rmguard"))
		testkit.Erase(b, filepath.Join(p.dir, "copy"))
	}), "x-cp")
}
