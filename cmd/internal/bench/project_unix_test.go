//go:build unix

package bench

import (
	"fmt"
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

// trial is a process, and the exit code that it must give.
type trial struct {
	Process
	exitCode int
}

// judging is the hook at work on a command, which is never run.
func (p project) judging(command string) trial {
	payload := filepath.Join(p.TempDir(), "payload.json")
	testkit.Put(p, payload, string(Payload(command, "posix", p.dir)))
	return trial{Process: Process{Argv: []string{p.hook}, Env: []string{"HOME=" + p.home}, Dir: p.dir, Stdin: payload}}
}

// ratio interleaves two processes, and divides the first one's median time by the second's.
func (p project) ratio(first, second trial, afterEachPair func()) float64 {
	var times [2][]time.Duration
	for p.Loop() {
		for i, trial := range []trial{first, second} {
			outcome, err := trial.Run()
			if err != nil || outcome.ExitCode != trial.exitCode {
				p.Fatalf("%v: exit code %d, %v: %s", trial.Argv, outcome.ExitCode, err, outcome.Stdout)
			}
			times[i] = append(times[i], outcome.Elapsed)
		}
		afterEachPair()
	}
	slices.Sort(times[0])
	slices.Sort(times[1])
	return float64(times[0][p.N/2]) / float64(times[1][p.N/2])
}
