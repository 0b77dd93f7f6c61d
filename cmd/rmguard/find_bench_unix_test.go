//go:build unix

package main

import (
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"rmguard/cmd/internal/console"
	"rmguard/testdata/testkit"
)

// BenchmarkFind compares `rmguard find` with `git log --all -i -G` on one history of 10,000 points, whose versions add up to
// 1 GiB. The files are 600 of Go's own sources. Each call edits a few of them in a few places, and is a commit for git.
func BenchmarkFind(b *testing.B) {
	d := newDesk(b)
	repository := filepath.Join(d.home, "history.git")
	git := func(args ...string) *exec.Cmd {
		return d.command(testkit.Need(b, "git"), append([]string{"--git-dir", repository}, args...)...)
	}
	timed(b, git("init", "-q", "--bare"))
	importer := git("fast-import", "--quiet")
	commits, _ := importer.StdinPipe()
	if err := importer.Start(); err != nil {
		b.Fatal(err)
	}
	past := newLongPast(d, commits)
	past.readSources(600)
	past.make(10_000, 1<<30)
	_ = commits.Close()
	if err := importer.Wait(); err != nil {
		b.Fatal(err)
	}
	timed(b, git("repack", "-adfq"))
	b.Logf("%d points, %d versions, %d MiB", past.points, past.versions, past.bytes>>20)

	for _, c := range []struct{ name, phrase string }{{"common", "return nil"}, {"vanished", vanishedPhrase}, {"nowhere", "the error is in the other function"}} {
		b.Run(c.name, func(b *testing.B) {
			var firsts, totals []time.Duration
			for b.Loop() {
				first, total := timed(b, d.command("rmguard", "find", c.phrase))
				firsts, totals = append(firsts, first), append(totals, total)
			}
			gitFirst, gitTotal := timed(b, git("log", "--all", "--oneline", "-i", "-G", c.phrase))
			if isNowhere := c.name == "nowhere"; isNowhere != (firsts[0] == 0) || isNowhere != (gitFirst == 0) {
				b.Fatalf("the first hit came after %s, and git's after %s", firsts[0], gitFirst)
			}
			median := func(times []time.Duration) time.Duration { return slices.Sorted(slices.Values(times))[len(times)/2] }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(median(firsts).Milliseconds()), "ms-to-first-hit")
			b.ReportMetric(float64(median(totals).Milliseconds()), "ms-in-all")
			b.ReportMetric(median(totals).Seconds()/gitTotal.Seconds(), "x-git")
		})
	}
}

// timed gives 0 for the first output of a program that has none.
func timed(b *testing.B, program *exec.Cmd) (first, total time.Duration) {
	out, _ := program.StdoutPipe()
	began := time.Now()
	if err := program.Start(); err != nil {
		b.Fatal(err)
	}
	if n, _ := out.Read(make([]byte, 1)); n > 0 {
		first = time.Since(began)
	}
	_, _ = io.Copy(io.Discard, out)
	if err := program.Wait(); err != nil && program.ProcessState.ExitCode() != console.ExitNo {
		b.Fatal(program, err)
	}
	return first, time.Since(began)
}
