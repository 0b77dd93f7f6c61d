package verdicts

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"rmguard/testdata/testkit"
)

// BenchmarkGitVerdict times whole processes in turn: the hook on a git command, the hook on a plain pass, and git status.
// x-both is the verdict over the other two together, and x-status is what it adds to a plain pass, over git status.
func BenchmarkGitVerdict(b *testing.B) {
	program := filepath.Join(testkit.Build(b, runtime.GOOS), "rmguard-hook")
	for _, size := range []int{100, 50_000} {
		h := newGitHome(b)
		for i := range size {
			testkit.WriteFile(b, fmt.Sprintf("%s/d%d/f%d", h.cwd, i/100, i), "x\n")
		}
		h.must(`git init; echo x >README; git add .; git commit -m first; git branch merged
			git checkout -b topic; echo topic >>README; git commit -am topic; git checkout main
			echo stashed >>README; git stash; echo mine >>d0/f0; echo mine >new; sleep 1; git status`)
		timed := func(payload string, exit int, argv ...string) time.Duration {
			process := exec.Command(argv[0], argv[1:]...)
			process.Dir, process.Env, process.Stdin = h.cwd, h.shell("").Env, strings.NewReader(payload)
			start := time.Now()
			out, err := process.CombinedOutput()
			if process.ProcessState.ExitCode() != exit {
				b.Fatalf("%s %s: want exit %d: %v\n%s", argv, payload, exit, err, out)
			}
			return time.Since(start)
		}
		judge := func(command string, exit int) time.Duration {
			const payload = `{"hook_event_name":"PreToolUse","tool_name":"Bash","cwd":%q,"tool_input":{"command":%q}}`
			return timed(fmt.Sprintf(payload, h.cwd, command), exit, program)
		}
		for _, c := range []struct {
			command string
			exit    int
		}{
			{"git checkout -- README", 0}, {"git reset --hard", 2}, {"git reset --hard topic", 2}, {"git stash && git reset --hard", 0},
			{"git clean -fd", 2}, {"git stash drop", 2}, {"git branch -D merged", 0}, {"git branch -D topic", 2},
		} {
			b.Run(fmt.Sprint(size, " files/", c.command), func(b *testing.B) {
				var verdicts, passes, statuses []time.Duration
				for b.Loop() {
					verdicts, passes = append(verdicts, judge(c.command, c.exit)), append(passes, judge("ls", 0))
					statuses = append(statuses, timed("", 0, "git", "status"))
				}
				verdict, pass, status := medianMs(verdicts), medianMs(passes), medianMs(statuses)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(verdict, "verdict-ms")
				b.ReportMetric(status, "status-ms")
				b.ReportMetric(pass, "pass-ms")
				b.ReportMetric(verdict/(status+pass), "x-both")
				b.ReportMetric((verdict-pass)/status, "x-status")
			})
		}
	}
}

func medianMs(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
