package bench

import (
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"rmguard/hook/disk"
	"rmguard/hook/store/catalog"
)

var corpus = flag.String("corpus", "", "a file of commands for BenchmarkCorpus, as rmguard bench --corpus takes it")

// BenchmarkCorpus reports what a user pays for a whole set of commands in a real repository: both hooks of each, with
// saving and points on. The commands are never run.
func BenchmarkCorpus(b *testing.B) {
	if *corpus == "" {
		b.Skip("this needs -corpus FILE")
	}
	w := realWorkspace(b)
	data, err := os.ReadFile(*corpus)
	w.must(err)
	cases, _, err := ParseCorpus(*corpus, data)
	w.must(err)
	w.commit()
	w.catchUp()
	w.time(w.status())
	outside := catalog.Layout(w.home+"/.rmguard").Timelines() + "/outside" // which has every point that looks at everything
	var total, status time.Duration
	var points, refused float64
	for b.Loop() {
		for i, c := range cases {
			if i%20 == 0 {
				status += 20 * w.time(w.status())
				w.time(w.event("end"), w.event("prompt"))
			}
			input, _ := json.Marshal(map[string]string{"command": strings.NewReplacer("/home/dev/code/app", w.dir, "/home/dev", w.home).Replace(c.Command)})
			before, after := w.call("Bash", string(input))
			was, _ := disk.Look(outside)
			outcome, err := before.Run()
			w.must(err)
			if total += outcome.Elapsed; outcome.ExitCode != 0 {
				refused++
				continue
			}
			total += w.time(after)
			if now, _ := disk.Look(outside); now.Size != was.Size {
				points++
			}
		}
	}
	count := float64(b.N * len(cases))
	b.ReportMetric(total.Seconds()*1000/count, "mean-ms")
	b.ReportMetric(float64(total)/float64(status), "x-git-status")
	b.ReportMetric(100*points/count, "%-with-points")
	b.ReportMetric(refused/float64(b.N), "refused")
}
