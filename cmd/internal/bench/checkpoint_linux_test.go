package bench

import (
	"fmt"
	"os"
	"testing"
	"time"

	"rmguard/testdata/testkit"
)

// BenchmarkPoint compares whole processes with git status: the slower of a turn's two events when nothing has changed, both
// hooks of a command that cannot be read, the same for a command that changes a file, and the end of the turn in which it did.
func BenchmarkPoint(b *testing.B) {
	for _, files := range []int{1000, 15000, 150000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			w := newWorkspace(b, files)
			w.time(w.status())
			prompts, peakMiB := w.catchUp()
			before, after := w.call("Bash", `{"command":"./tool"}`)
			changing := func() time.Duration {
				elapsed := w.time(before)
				testkit.Put(b, w.file(files/2), fmt.Sprintln("changed at", time.Now()))
				return elapsed + w.time(after)
			}
			prompt, end := w.timing(w.event("prompt")), w.timing(w.event("end"))
			ms := w.medians(w.timing(w.status()), prompt, end, prompt, w.timing(before, after), changing, end)
			b.ReportMetric(ms[0], "ms-git-status")
			b.ReportMetric(max(ms[1], ms[2])/ms[0], "x-point")
			b.ReportMetric(ms[4]/ms[0], "x-command")
			b.ReportMetric(ms[5]/ms[0], "x-changing-command")
			b.ReportMetric(ms[6]/ms[0], "x-end-after-change")
			b.ReportMetric(w.peakMiB(w.event("prompt")), "MiB-point")
			b.ReportMetric(peakMiB, "MiB-filling")
			b.ReportMetric(float64(prompts), "prompts-to-fill")
			w.wantRewind(w.file(files - 1))
		})
	}
}

// BenchmarkRewindAll reports the memory of bringing back 150,000 files that one program has removed.
func BenchmarkRewindAll(b *testing.B) {
	const files = 150000
	w := newWorkspace(b, files)
	w.catchUp()
	before, after := w.call("Bash", `{"command":"./tool"}`)
	for b.Loop() {
		w.time(w.event("prompt"), before)
		for i := range files / 1000 {
			testkit.Erase(b, fmt.Sprint(w.dir, "/package", i))
		}
		b.ReportMetric(w.time(after).Seconds(), "s-after-the-call")
		b.ReportMetric(w.time(w.event("end")).Seconds(), "s-at-the-end")
		began := time.Now()
		b.ReportMetric(w.peakMiB(w.process(w.cli, "rewind", "--yes")), "MiB")
		b.ReportMetric(time.Since(began).Seconds(), "s-rewind")
		_, err := os.Stat(w.file(files - 1))
		w.must(err)
	}
}
