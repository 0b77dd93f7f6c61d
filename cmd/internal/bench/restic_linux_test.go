package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"rmguard/testdata/testkit"
)

const fillDatabase = `create table orders (id integer primary key, customer, note, total);
with recursive n(i) as (select 1 union all select i+1 from n where i < 230000)
insert into orders (customer, note, total) select 'customer ' || abs(random() % 9000), hex(randomblob(42)), abs(random() % 99999) from n;
create index by_customer on orders (customer)`

const changeRows = `update orders set total = total + 1 where id in (abs(random() % 230000), abs(random() % 230000));
insert into orders (customer, note, total) values ('customer ' || abs(random() % 9000), 'new', 1), ('customer 7', 'new', 2)`

// BenchmarkBesideRestic keeps a real source tree with a SQLite file of 30 MB in both. Each of 30 turns changes two files and a
// few rows, and restic makes one snapshot for it.
func BenchmarkBesideRestic(b *testing.B) {
	restic, sqlite := testkit.Need(b, "restic"), testkit.Need(b, "sqlite3")
	for b.Loop() {
		w := realWorkspace(b)
		repository := filepath.Join(filepath.Dir(w.home), "restic")
		inRestic := func(args ...string) Process {
			return w.process(append([]string{restic, "-q", "--no-cache", "-r", repository}, args...)...)
		}
		settled := func(p Process) time.Duration {
			syscall.Sync()
			return w.time(p)
		}
		w.time(w.process(sqlite, "app.db", fillDatabase), inRestic("init"))
		b.ReportMetric(float64(settled(w.process(w.cli, "checkpoint", "first")))/float64(settled(inRestic("backup", "."))), "x-first-point")
		ours, theirs := w.storeMiB(), diskUse(repository)
		b.ReportMetric(ours/theirs, "x-first-size")

		sources, err := filepath.Glob(w.dir + "/net/*/*.go")
		w.must(err)
		before, after := w.call("Bash", `{"command":"./tool"}`)
		for turn := range 30 {
			w.time(w.event("prompt"), before)
			for _, source := range []string{sources[turn], sources[len(sources)-1-turn]} {
				text, _ := os.ReadFile(source)
				testkit.Put(b, source, fmt.Sprint(string(text[:len(text)/2]), "\n// turn ", turn, "\n", string(text[len(text)/2:])))
			}
			w.time(w.process(sqlite, "app.db", changeRows), after, w.event("end"), inRestic("backup", "."))
		}
		ours, theirs = w.storeMiB()-ours, diskUse(repository)-theirs
		b.ReportMetric(ours, "MiB-growth")
		b.ReportMetric(ours/theirs, "x-growth")

		back := filepath.Dir(w.home) + "/back"
		restoring := settled(w.process(w.cli, "restore", ".", "--at", "first", "--to", back+"/ours"))
		b.ReportMetric(float64(restoring)/float64(settled(inRestic("restore", "latest", "--target", back+"/theirs"))), "x-restore")
		if ours, theirs := diskUse(back+"/ours"), diskUse(back+"/theirs"); ours < 0.95*theirs {
			b.Fatalf("restored %.0f MiB, and restic %.0f", ours, theirs)
		}
	}
}
