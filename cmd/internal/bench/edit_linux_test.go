package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"rmguard/testdata/testkit"
)

// BenchmarkSavedEdit compares the hook before and after an Edit of 20 KiB with an empty Go program. The file is new each
// time, so that the store never holds its content already. In memory a sync costs nothing.
func BenchmarkSavedEdit(b *testing.B) {
	for _, volume := range []struct{ name, folder string }{{"on-disk", ""}, {"in-memory", "/dev/shm"}} {
		b.Run(volume.name, func(b *testing.B) {
			top, err := os.MkdirTemp(volume.folder, "rmguard-")
			if err != nil {
				b.Skip(err)
			}
			w := emptyWorkspace(b, top)
			file, versions := w.file(0), 0
			change := func() {
				versions++
				testkit.Put(b, file, fmt.Sprint(versions, strings.Repeat("a line of text\n", 20<<10/15)))
			}
			testkit.Put(b, top+"/empty.go", emptyProgram)
			empty := w.process(installed(b, top+"/empty.go"))
			before, after := w.call("Edit", fmt.Sprintf(`{"file_path":%q,"old_string":"a","new_string":"b"}`, file))
			w.time(w.event("prompt"))
			changing := func(p Process) func() time.Duration {
				return func() time.Duration {
					change()
					return w.time(p)
				}
			}
			ms := w.medians(w.timing(empty), changing(before), changing(after))
			b.ReportMetric(ms[1]/ms[0], "x-before")
			b.ReportMetric(ms[2]/ms[0], "x-after")
			b.ReportMetric(ms[1]+ms[2], "ms-both")
			w.time(w.process(w.cli, "restore", file, "--yes"))
		})
	}
}
