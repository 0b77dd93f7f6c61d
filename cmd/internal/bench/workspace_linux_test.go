package bench

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"rmguard/testdata/testkit"
)

// workspace is a project in a throwaway home, with rmguard's programs where install puts them.
type workspace struct {
	*testing.B
	home, dir, cli, hook, git string
}

func emptyWorkspace(b *testing.B, top string) *workspace {
	b.Cleanup(func() { testkit.Erase(b, top) })
	w := &workspace{B: b, home: filepath.Join(top, "home"), git: testkit.Need(b, "git")}
	w.dir, w.cli, w.hook = w.home+"/project", w.home+"/.rmguard/bin/rmguard", w.home+"/.rmguard/bin/rmguard-hook"
	w.must(os.MkdirAll(w.dir, 0o755))
	for program, source := range map[string]string{w.cli: "./cmd/rmguard", w.hook: "./cmd/rmguard-hook"} {
		data, err := os.ReadFile(installed(b, source))
		w.must(err)
		testkit.Put(b, program, string(data))
		w.must(os.Chmod(program, 0o700))
	}
	return w
}

// newWorkspace is a committed and packed repository, with ten small files in each folder.
func newWorkspace(b *testing.B, files int) *workspace {
	w := emptyWorkspace(b, b.TempDir())
	for i := range files {
		testkit.Put(b, w.file(i), strings.Repeat(fmt.Sprintln("line of file", i), 10+i%50))
	}
	w.commit()
	return w
}

// realWorkspace holds the sources of Go's standard library.
func realWorkspace(b *testing.B) *workspace {
	w := emptyWorkspace(b, b.TempDir())
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	w.must(err)
	w.must(os.CopyFS(w.dir, os.DirFS(strings.TrimSpace(string(goroot))+"/src")))
	return w
}

func (w *workspace) commit() {
	time.Sleep(time.Second) // git reads again each file that is no older than its index, which would flatter rmguard
	for _, args := range []string{"init -q", "-c core.compression=1 -c core.bigFileThreshold=1 add -A", "-c gc.auto=0 commit -qm all", "repack -adq"} {
		testkit.Git(w, w.dir, strings.Fields(args)...)
	}
}

func (w *workspace) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w *workspace) file(i int) string {
	return filepath.Join(w.dir, fmt.Sprint("package", i/1000), fmt.Sprint("module", i/100%10), fmt.Sprint("part", i/10%10), fmt.Sprint("file", i, ".go"))
}

func (w *workspace) process(argv ...string) Process {
	env := []string{"HOME=" + w.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "RESTIC_PASSWORD=benchmark"}
	return Process{Argv: argv, Env: env, Dir: w.dir, Stdin: os.DevNull, ExtraTime: 10 * time.Minute}
}

func (w *workspace) status() Process { return w.process(w.git, "status", "--porcelain") }

func (w *workspace) given(name, fields string, argv ...string) Process {
	p := w.process(argv...)
	p.Stdin = filepath.Join(filepath.Dir(w.home), name+".json")
	testkit.Put(w, p.Stdin, fmt.Sprintf(`{"session_id":"s","cwd":%q,%s}`, w.dir, fields))
	return p
}

func (w *workspace) event(kind string) Process {
	return w.given("event", `"prompt":"carry on"`, w.cli, "turn-event", "claude", kind)
}

// call returns the hook before and after one of Claude Code's calls. input is JSON.
func (w *workspace) call(tool, input string) (before, after Process) {
	at := func(name string) Process {
		return w.given(name, fmt.Sprintf(`"hook_event_name":%q,"tool_use_id":"1","tool_name":%q,"tool_input":%s`, name, tool, input), w.hook)
	}
	return at("PreToolUse"), at("PostToolUse")
}

func (w *workspace) time(processes ...Process) (elapsed time.Duration) {
	for _, p := range processes {
		outcome, err := p.Run()
		if err != nil || outcome.ExitCode != 0 {
			w.Fatalf("%v: exit code %d, %v: %s", p.Argv, outcome.ExitCode, err, outcome.Stdout)
		}
		elapsed += outcome.Elapsed
	}
	return elapsed
}

// medians runs some pieces of work in turn, and returns the median of the times that each gives, in milliseconds.
func (w *workspace) medians(pieces ...func() time.Duration) (medians []float64) {
	syscall.Sync()
	times := make([][]time.Duration, len(pieces))
	for w.Loop() {
		for i, piece := range pieces {
			times[i] = append(times[i], piece())
		}
	}
	for _, all := range times {
		medians = append(medians, float64(slices.Sorted(slices.Values(all))[len(all)/2])/1e6)
	}
	return medians
}

func (w *workspace) timing(processes ...Process) func() time.Duration {
	return func() time.Duration { return w.time(processes...) }
}

func (w *workspace) peakMiB(p Process) float64 {
	kib, err := p.PeakKiB()
	w.must(err)
	return float64(kib) / 1024
}

func diskUse(folder string) (mib float64) {
	_ = filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			mib += float64(info.Sys().(*syscall.Stat_t).Blocks*512) / (1 << 20)
		}
		return nil
	})
	return mib
}

func (w *workspace) storeMiB() float64 { return diskUse(w.home + "/.rmguard/undo") }

// catchUp sends prompts until the points hold everything, and returns their number and the most memory that one took.
func (w *workspace) catchUp() (prompts int, peakMiB float64) {
	for before := -1.0; w.storeMiB()-before > 1.0/16; prompts++ {
		before = w.storeMiB()
		peakMiB = max(peakMiB, w.peakMiB(w.event("prompt")))
	}
	return prompts - 1, peakMiB
}

// wantRewind shows that what was timed made points, and was no quick failure.
func (w *workspace) wantRewind(file string) {
	before, after := w.call("Bash", `{"command":"./tool"}`)
	w.time(w.event("prompt"), before)
	testkit.Erase(w, file)
	w.time(after, w.event("end"), w.process(w.cli, "rewind", "--yes"))
	_, err := os.Stat(file)
	w.must(err)
}
