package recovery

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"rmguard/cmd/internal/host"
	"rmguard/hook"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/migrate"
	"rmguard/hook/record"
	"rmguard/hook/retain"
	"rmguard/hook/rewind"
	"rmguard/hook/store/catalog"
	"rmguard/testdata/testkit"
)

// A victim runs in init, which Go keeps on the one thread that strace counts.
func init() {
	if name := os.Getenv("RMGUARD_TEST_VICTIM"); name != "" {
		cwd, _ := os.Getwd()
		if err := victims[name](record.Locate(host.Machine(), cwd, cwd)); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

func opening(work func(*record.Recorder) error) func(*record.Setting) error {
	return func(s *record.Setting) error {
		r, err := s.Open(catalog.Shared, time.Time{})
		if err != nil {
			return err
		}
		defer r.Close()
		return errors.Join(r.Absorb(), work(r))
	}
}

var victims = map[string]func(*record.Setting) error{
	"hook": func(s *record.Setting) error {
		if reply := (&hook.Hook{Machine: s.Machine}).Run(os.Stdin); reply.Exit != 0 {
			return errors.New(reply.Stderr)
		}
		return nil
	},
	"point": opening(func(r *record.Recorder) error {
		lines, err := r.Timelines([]string{r.Root}, "")
		if err == nil {
			_, err = r.Mark(record.Moment{Event: event.Event{ID: event.NewID(), Kind: event.Checkpoint, Text: "cut"}, Lines: lines, Arrived: time.Now()})
		}
		return err
	}),
	"prune": func(s *record.Setting) error {
		_, err := retain.Collect(s, time.Second, time.Minute)
		return err
	},
	"migration": opening(migrate.Run),
	"rewind": opening(func(r *record.Recorder) error {
		plan, err := rewind.Entry(history.ProjectHere(r), rewind.Request{})
		if err == nil {
			_, err = plan.Run(nil)
		}
		return err
	}),
}

func needStrace(t *testing.T) {
	if out, err := exec.Command(testkit.Need(t, "strace"), "-o", os.DevNull, "true").CombinedOutput(); err != nil {
		testkit.Skip(t, "strace cannot trace here: "+string(out))
	}
}

// interrupt runs a victim once for each step at which it writes. It is killed there, and in a second run that write and all
// later ones of its kind fail. reset makes the world as it was, and check is told whether the victim said that it succeeded.
func (w *world) interrupt(victim string, stdin []byte, least int, reset func(), check func(succeeded bool)) {
	self, err := os.Executable()
	w.must(err)
	count, log := 0, w.TempDir()+"/trace"
	for _, call := range []string{"write", "pwrite64", "fsync", "/^rename", "unlinkat", "ftruncate", "linkat"} {
		for step, isReached := 1, true; isReached; step += 1 + step/10*5 { // the many later ones only remove the files of one folder
			for _, fault := range []string{fmt.Sprint("signal=KILL:when=", step), fmt.Sprint("error=ENOSPC:when=", step, "+")} {
				reset()
				run := exec.Command("strace", "-o", log, "-e", "trace="+call, "-e", "inject="+call+":"+fault, self)
				run.Dir, run.Env, run.Stdin = w.root, append(w.env, "RMGUARD_TEST_VICTIM="+victim), bytes.NewReader(stdin)
				out, err := run.CombinedOutput()
				if trace, _ := os.ReadFile(log); !bytes.Contains(trace, []byte("SIGKILL")) && !bytes.Contains(trace, []byte("INJECTED")) {
					if isReached = false; err != nil {
						w.Fatalf("with no fault: %v\n%s", err, out)
					}
					break
				}
				count++
				func() {
					defer func() {
						if w.Failed() {
							w.Fatalf("after %s %s: %v\n%s", call, fault, err, out)
						}
					}()
					check(err == nil)
				}()
			}
		}
	}
	if w.Logf("%d interruptions", count); count < least {
		w.Errorf("only %d steps were interrupted", count)
	}
}

// freezeStore returns the function that puts rmguard's folder back as it is now.
func (w *world) freezeStore() (reset func()) {
	w.shellOut("cp -a .rmguard frozen")
	return func() {
		w.remove("../.rmguard")
		w.shellOut("cp -a frozen .rmguard")
	}
}

// withPast returns a world with two points, and the check that both still restore.
func withPast(t *testing.T) (w *world, wantPast func()) {
	needStrace(t)
	w = parallel(t)
	w.put("kept", "dir/edited", "dir/gone")
	w.write("large", noise(1, 600<<10))
	first := w.tree()
	w.run("checkpoint", "first")
	w.programTurn("work", func() { w.write("dir/edited", "new"); w.remove("dir/gone"); w.write("large", "x"+noise(1, 600<<10)) })
	second := w.tree()
	w.run("checkpoint", "second")
	return w, func() {
		w.wantPoint("first", first)
		w.wantPoint("second", second)
	}
}

func (w *world) wantPoint(name string, want tree) {
	w.Helper()
	if got, said, code := w.copyAt(name); code != 0 || len(got.differences(want)) > 0 {
		w.Errorf("the point %q: exit code %d\n%s\n%s", name, code, said, strings.Join(got.differences(want), "\n"))
	}
}

func TestAnInterruptedSaveHarmsNoPointAndLetsNoDeleteThrough(t *testing.T) {
	w, wantPast := withPast(t)
	payload := w.payload("PreToolUse", map[string]any{"tool_name": "Bash", "tool_input": map[string]string{"command": "rm -r new"}})
	resetStore := w.freezeStore()
	reset := func() { resetStore(); w.put("new/small"); w.write("new/large", noise(2, 400<<10)) }
	w.interrupt("hook", payload, 4, reset, func(hasPassed bool) {
		if hasPassed {
			w.remove("new")
			w.run("undo")
			w.wantFile("new/large", noise(2, 400<<10))
		}
		wantPast()
	})
}

func TestAnInterruptedPointHarmsNoEarlierOne(t *testing.T) {
	w, wantPast := withPast(t)
	w.put("noted")
	w.begin("Bash", map[string]any{"command": "rm noted"})
	w.remove("noted")
	w.write("dir/new", noise(2, 400<<10))
	w.write("../.profile", "outside")
	w.interrupt("point", nil, 20, w.freezeStore(), func(succeeded bool) {
		if wantPast(); !succeeded {
			w.run("checkpoint", "cut")
		}
		w.wantPoint("cut", w.tree())
		w.run("restore", "noted", "--to", "../back")
		w.wantFile("../back/noted", onlyCopy("noted"))
		w.remove("../back")
	})
}

func TestAnInterruptedPruneHarmsNoPoint(t *testing.T) {
	w, wantPast := withPast(t)
	for turn := range 5 {
		w.programTurn("build", func() { w.write("out/bundle", noise(uint64(10+turn), 900<<10)) })
	}
	w.remove("out")
	w.run("checkpoint")
	w.configure("undo_keep_mib = 3")
	w.interrupt("prune", nil, 10, w.freezeStore(), func(bool) {
		wantPast()
		w.run("checkpoint", "later")
		w.wantPoint("later", w.tree())
		wantPast()
	})
	if w.storeSize() > 3*mebibyte {
		t.Errorf("the prune that was not interrupted has left %d bytes", w.storeSize())
	}
}

func TestAnInterruptedRewindCanBeFinishedAndRedone(t *testing.T) {
	needStrace(t)
	w := parallel(t)
	var before, after tree
	reset := func() {
		w.remove("../.rmguard/undo", ".")
		w.put("dir/edited", "dir/gone")
		before = w.tree()
		w.programTurn("work", func() { w.write("dir/edited", "new"); w.remove("dir/gone"); w.put("made/file") })
		after = w.tree()
	}
	w.interrupt("rewind", nil, 20, reset, func(bool) {
		w.try("rewind", "--yes")
		w.wantTree(before, "after the second try")
		w.run("redo", "--yes")
		w.wantTree(after, "after the redo")
	})
}

func TestAnInterruptedMigrationGoesOn(t *testing.T) {
	testkit.Need(t, "gzip")
	needStrace(t)
	w := enter(t)
	if w == nil {
		return
	}
	w.shellOut("tar -xpzf /opt/fixtures/format2.tar.gz; cp -al .rmguard frozen")
	reset := func() {
		w.remove("../.rmguard")
		w.shellOut("cp -al frozen .rmguard")
	}
	w.interrupt("migration", nil, 20, reset, func(bool) { w.wantFormat2() })
}

// A power cut loses what was not synced.
func TestACopyIsOnTheDiskBeforeItsCallRuns(t *testing.T) {
	needStrace(t)
	w := parallel(t)
	w.turn("earlier", func() { w.put("earlier"); w.agentRemoves("earlier") })
	w.prompt("work")
	for _, command := range []string{"rm notes", "./tool"} {
		w.write("notes", "before "+command)
		log := w.TempDir() + "/trace"
		hook := w.command("rmguard-hook")
		run := exec.Command("strace", "-fy", "-o", log, "-e", "trace=write,pwrite64,fsync,fdatasync", hook.Path)
		payload := w.payload("PreToolUse", map[string]any{"tool_name": "Bash", "tool_input": map[string]string{"command": command}})
		run.Dir, run.Env, run.Stdin = hook.Dir, hook.Env, bytes.NewReader(payload)
		w.must(run.Run())
		trace, err := os.ReadFile(log)
		w.must(err)
		isSynced := map[string]bool{}
		for _, call := range regexp.MustCompile(`(\w+)\(\d+<[^>]*/undo/3/((?:intake|packs|timelines)/[0-9a-f.][^>]*)>`).FindAllStringSubmatch(string(trace), -1) {
			isSynced[call[2]] = strings.Contains(call[1], "sync")
		}
		if report := fmt.Sprint(isSynced); len(isSynced) == 0 || strings.Contains(report, "false") {
			t.Errorf("%s: %s", command, report)
		}
	}
}
