package bench

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"rmguard/cmd/internal/host"
	"rmguard/hook"
	"rmguard/hook/handover"
	"rmguard/hook/turns"
	"rmguard/testdata/testkit"
)

// play adds turns of ten calls, half of them edits and half programs, without starting a process for each.
func (w *workspace) play(points int, file func(i int) string) {
	m := testkit.WithHome{Machine: host.Machine(), Dir: w.home}
	guard := &hook.Hook{Machine: m, CLI: func(request handover.Request, _ time.Time) handover.Answer { return turns.Serve(m, request) }}
	payloadOf := func(p Process) *bytes.Reader {
		payload, err := os.ReadFile(p.Stdin)
		w.must(err)
		return bytes.NewReader(payload)
	}
	for turn := range (points + 21) / 22 {
		turns.Handle(m, "claude", "prompt", payloadOf(w.event("prompt")), os.Getwd, nil)
		for i := turn * 10; i < turn*10+10; i++ {
			before, after := w.call("Edit", fmt.Sprintf(`{"file_path":%q,"old_string":"a","new_string":"b"}`, file(i)))
			if i%2 == 0 {
				before, after = w.call("Bash", `{"command":"./tool"}`)
			}
			guard.Run(payloadOf(before))
			testkit.Put(w, file(i), fmt.Sprintln("version", i, strings.Repeat("\na line of text", 200)))
			guard.Run(payloadOf(after))
		}
		turns.Handle(m, "claude", "end", payloadOf(w.event("end")), os.Getwd, nil)
	}
}

// BenchmarkLongHistory times the commands with 10,000 points in the store: in the project that has them, and in another.
func BenchmarkLongHistory(b *testing.B) {
	w := newWorkspace(b, 300)
	other := *w
	other.dir = w.home + "/other"
	testkit.Put(b, other.file(0), "text")
	other.play(22, func(int) string { return other.file(0) })
	w.play(10_000, func(i int) string { return w.file(i % 100) })
	back := b.TempDir()
	commands := map[string]func() time.Duration{
		"version":        w.timing(w.process(w.cli, "version")),
		"history-file":   w.timing(w.process(w.cli, "history", w.file(7))),
		"diff-file":      w.timing(w.process(w.cli, "diff", w.file(7))),
		"history-n":      w.timing(w.process(w.cli, "history", "-n", "10")),
		"rewind-dry-run": w.timing(w.process(w.cli, "rewind", "--dry-run")),
		"other-project":  w.timing(other.process(w.cli, "history", other.file(0))),
		"restore-file": func() time.Duration {
			testkit.Erase(b, back)
			return w.time(w.process(w.cli, "restore", w.file(7), "--to", back))
		},
	}
	var names []string
	var pieces []func() time.Duration
	for name, piece := range commands {
		names, pieces = append(names, name), append(pieces, piece)
	}
	for i, ms := range w.medians(pieces...) {
		b.ReportMetric(ms, "ms-"+names[i])
	}
}
