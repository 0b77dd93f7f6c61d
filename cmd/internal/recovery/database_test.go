package recovery

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"
	"time"

	"rmguard/testdata/testkit"
)

// server is a program that keeps a SQLite database open.
type server struct {
	*world
	process *exec.Cmd
	input   io.WriteCloser
	output  *bufio.Reader
}

func (w *world) serve(mode string) *server {
	s := &server{world: w, process: exec.Command(testkit.Need(w, "sqlite3"), "-cmd", ".timeout 10000", w.path("app.db"))}
	input, err := s.process.StdinPipe()
	w.must(err)
	output, err := s.process.StdoutPipe()
	w.must(err)
	s.input, s.output = input, bufio.NewReader(output)
	w.must(s.process.Start())
	w.Cleanup(s.kill)
	s.ask("pragma journal_mode = " + mode)
	s.ask("pragma synchronous = off; create table t (n, filler); select 1")
	return s
}

// ask waits for the one line that the statements print.
func (s *server) ask(statements string) {
	fmt.Fprintln(s.input, statements+";")
	_, _ = s.output.ReadString('\n')
}

func (s *server) kill() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

func (w *world) query(name, statements string) string {
	out, _ := exec.Command("sqlite3", w.path(name), statements).CombinedOutput()
	return strings.Join(strings.Fields(string(out)), " ")
}

func TestADatabaseComesBackWithItsLog(t *testing.T) {
	for name, remove := range map[string]func(w *world){
		"by a program": func(w *world) { w.program(func() { w.remove("app.db", "app.db-wal", "app.db-shm") }) },
		"by rm":        func(w *world) { w.shell("rm app.db*", func() { w.remove("app.db", "app.db-wal", "app.db-shm") }) },
		"in two calls": func(w *world) {
			w.program(func() { w.remove("app.db") })
			w.program(func() { w.remove("app.db-wal", "app.db-shm") })
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := parallel(t)
			s := w.serve("wal")
			s.ask("insert into t values (1, ''), (2, ''); select 1")
			s.kill()
			w.turn("reset", func() { remove(w) })
			w.run("restore", "app.db", "--to", "../back")
			w.run("restore", "app.db")
			for _, database := range []string{"app.db", "../back/app.db"} {
				if rows := w.query(database, "select count(*) from t"); rows != "2" {
					t.Errorf("%s has %s rows", database, rows)
				}
			}
		})
	}
}

func TestALaterLogIsNotLeftBesideAnEarlierDatabase(t *testing.T) {
	w := parallel(t)
	testkit.Need(t, "sqlite3")
	w.query("app.db", "create table old (n); insert into old values (1)")
	w.programTurn("migrate", func() {
		s := w.serve("wal")
		s.ask("drop table old; select 1")
		s.kill()
	})
	w.run("restore", "app.db", "--yes")
	if rows := w.query("app.db", "pragma integrity_check; select count(*) from old"); rows != "ok 1" {
		t.Error(rows)
	}
}

func TestADatabaseIsRewoundWholeOrNotAtAll(t *testing.T) {
	w := parallel(t)
	s := w.serve("wal")
	w.programTurn("fill", func() { s.ask("insert into t values (1, ''); pragma wal_checkpoint") })
	now()
	s.ask("insert into t values (2, ''); select 1")
	s.kill()
	w.exits(1, "rewind", "--yes")
	if rows := w.query("app.db", "pragma integrity_check; select count(*) from t"); rows != "ok 2" {
		t.Error(rows)
	}
}

func TestADatabaseThatIsBeingWrittenIsCopiedWhole(t *testing.T) {
	for _, mode := range []string{"wal", "delete"} {
		t.Run(mode, func(t *testing.T) {
			w := parallel(t)
			s := w.serve(mode)
			s.ask("with recursive c(i) as (select 1 union all select i+1 from c where i < 8000) insert into t select 0, randomblob(1000) from c; select 1")
			s.ask("pragma wal_autocheckpoint = 50")
			stop := make(chan struct{})
			go func() { // each transaction keeps the sum at zero, and writes pages far apart
				for i := 0; ; i++ {
					select {
					case stop <- struct{}{}:
						return
					case <-time.After(10 * time.Millisecond):
						s.ask(fmt.Sprintf("begin; update t set n = n+1 where rowid = %d; update t set n = n-1 where rowid = %d; "+
							"insert into t values (0, randomblob(3000)); commit; select 1", 1+i%100, 7000+i%900))
					}
				}
			}()
			const points = 12
			for i := range points {
				w.run("checkpoint", fmt.Sprint("point ", i))
			}
			<-stop
			for i := range points {
				w.run("restore", "app.db", "--at", fmt.Sprint("point ", i), "--to", fmt.Sprint("../back/", i))
				if answer := w.query(fmt.Sprint("../back/", i, "/app.db"), "pragma integrity_check; select sum(n) from t"); answer != "ok 0" {
					t.Errorf("point %d: %s", i, answer)
				}
			}
		})
	}
}
