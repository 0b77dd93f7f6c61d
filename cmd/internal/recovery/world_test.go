package recovery

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"rmguard/hook/history"
	"rmguard/testdata/testkit"
)

const mebibyte = 1 << 20

var programs struct {
	sync.Once
	folder string
}

func binaries(t testing.TB) string {
	if testkit.Inside() {
		return "/opt/bin"
	}
	programs.Do(func() { programs.folder = testkit.Build(t, runtime.GOOS) })
	return programs.folder
}

// world is a home with a project, as one conversation sees it.
type world struct {
	testing.TB
	home, root, session string
	env                 []string
}

func newWorld(t testing.TB) *world {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { testkit.Erase(t, top) })
	w := worldAt(t, filepath.Join(top, "home"))
	w.configure("")
	return w
}

func worldAt(t testing.TB, home string) *world {
	w := &world{TB: t, home: home, root: filepath.Join(home, "project"), session: "one"}
	w.env = []string{"HOME=" + home, "USERPROFILE=" + home, "PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}
	w.must(os.MkdirAll(w.root, 0o755))
	return w
}

// parallel is newWorld for a test that runs beside others.
func parallel(t *testing.T) *world {
	t.Parallel()
	return newWorld(t)
}

// configure sets some limits. The time for a point is high unless they name it, since the machine may be loaded.
func (w *world) configure(limits string) {
	if !strings.Contains(limits, "checkpoint_ms") {
		limits += "\ncheckpoint_ms = 20000"
	}
	testkit.Put(w, filepath.Join(w.home, ".rmguard", "config.toml"), "[limits]\n"+limits+"\n")
}

// other is a second conversation.
func (w *world) other() *world {
	other := *w
	other.session = "two"
	return &other
}

func (w *world) in(folder string) *world {
	other := *w
	other.root = w.path(folder)
	return &other
}

func (w *world) with(variables ...string) *world {
	other := *w
	other.env = slices.Concat(w.env, variables)
	return &other
}

func (w *world) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w *world) path(name string) string { return filepath.Join(w.root, filepath.FromSlash(name)) }

func (w *world) write(name, text string) { testkit.Put(w, w.path(name), text) }

func (w *world) put(names ...string) {
	for _, name := range names {
		w.write(name, onlyCopy(name))
	}
}

func onlyCopy(name string) string { return "the only copy of " + name + "\nand its second line\n" }

func (w *world) remove(names ...string) {
	for _, name := range names {
		testkit.Erase(w, w.path(name))
	}
}

func (w *world) move(from, to string) { w.must(os.Rename(w.path(from), w.path(to))) }

func (w *world) has(name string) bool {
	_, err := os.Lstat(w.path(name))
	return err == nil
}

func (w *world) read(name string) string {
	text, _ := os.ReadFile(w.path(name))
	return string(text)
}

func (w *world) wantFile(name, text string) {
	if w.Helper(); w.read(name) != text || !w.has(name) {
		w.Errorf("%s holds %.80q, not %.80q", name, w.read(name), text)
	}
}

func (w *world) wantNone(names ...string) {
	w.Helper()
	for _, name := range names {
		if w.has(name) {
			w.Errorf("%s is there", name)
		}
	}
}

func (w *world) wantIn(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(filepath.ToSlash(text), part) {
			w.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func (w *world) git(args ...string) string { return testkit.Git(w, w.root, args...) }

func (w *world) commit() {
	w.git("add", "-A")
	w.git("commit", "-qm", "more")
}

func (w *world) makeRepository() *world {
	w.put("main.go")
	w.write(".gitignore", "*.env\n")
	w.git("init", "-q", "-b", "main", "--template=")
	w.commit()
	return w
}

func noise(seed uint64, size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(data)
	return string(data)
}

func (w *world) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(binaries(w), program), args...)
	command.Dir, command.Env = w.root, w.env
	if !w.has(".") {
		command.Dir = w.home
	}
	return command
}

func (w *world) start(command *exec.Cmd) (output string, code int) {
	w.Helper()
	out, err := command.CombinedOutput()
	if code = command.ProcessState.ExitCode(); code < 0 || bytes.Contains(out, []byte("goroutine ")) {
		w.Fatalf("%q: %v\n%s", command.Args, err, out)
	}
	return string(out), code
}

// try runs rmguard as a person does who has no terminal.
func (w *world) try(args ...string) (output string, code int) {
	w.Helper()
	return w.start(w.command("rmguard", args...))
}

func (w *world) exits(want int, args ...string) string {
	w.Helper()
	output, code := w.try(args...)
	if code != want {
		w.Fatalf("rmguard %q: exit code %d, want %d\n%s", args, code, want, output)
	}
	return output
}

func (w *world) run(args ...string) string {
	w.Helper()
	return w.exits(0, args...)
}

func (w *world) history() (entries []history.Summary) {
	w.Helper()
	out, err := w.command("rmguard", "history", "--json").Output()
	w.must(err)
	w.must(json.Unmarshal(out, &entries))
	return entries
}

// idOf finds a turn by its prompt, or any other entry by its command. It is "" for one that changed nothing.
func (w *world) idOf(text string) string {
	for _, e := range w.history() {
		if e.Command == text || e.Kind == "turn" && e.Prompt == text {
			return e.ID
		}
	}
	return ""
}

func (w *world) payload(name string, fields map[string]any) []byte {
	all := map[string]any{"session_id": w.session, "cwd": w.root, "hook_event_name": name}
	maps.Copy(all, fields)
	payload, _ := json.Marshal(all)
	return payload
}

func (w *world) fire(payload []byte, program string, args ...string) (output string, code int) {
	w.Helper()
	command := w.command(program, args...)
	command.Stdin = bytes.NewReader(payload)
	return w.start(command)
}

func (w *world) prompt(text string) (reply string) {
	reply, _ = w.fire(w.payload("UserPromptSubmit", map[string]any{"prompt": text}), "rmguard", "turn-event", "claude", "prompt")
	return reply
}

func (w *world) end() (reply string) {
	reply, _ = w.fire(w.payload("Stop", nil), "rmguard", "turn-event", "claude", "end")
	return reply
}

var calls atomic.Int64

// begin puts a call to the hook, which must pass it, and returns the function that reports its end.
func (w *world) begin(tool string, input map[string]any) (end func() (reply string)) {
	w.Helper()
	fields := map[string]any{"tool_name": tool, "tool_input": input, "tool_use_id": fmt.Sprint("call", calls.Add(1))}
	if refusal, code := w.fire(w.payload("PreToolUse", fields), "rmguard-hook", "--shell", "posix"); code != 0 {
		w.Fatalf("%v: %s", input, refusal)
	}
	return func() string {
		reply, _ := w.fire(w.payload("PostToolUse", fields), "rmguard-hook", "--shell", "posix")
		return reply
	}
}

func (w *world) refusalOf(command string) string {
	fields := map[string]any{"tool_name": "Bash", "tool_input": map[string]any{"command": command}}
	refusal, _ := w.fire(w.payload("PreToolUse", fields), "rmguard-hook", "--shell", "posix")
	return refusal
}

// shell is a call of a command, whose work the test does itself.
func (w *world) shell(command string, work func()) (reply string) {
	w.Helper()
	end := w.begin("Bash", map[string]any{"command": command})
	work()
	return end()
}

func (w *world) program(work func()) { w.shell("./tool", work) }

func (w *world) agentWrites(name, text string) {
	w.Helper()
	defer w.begin("Write", map[string]any{"file_path": w.path(name), "content": text})()
	w.write(name, text)
}

func (w *world) agentRemoves(name string) {
	w.Helper()
	w.shell("rm -r '"+name+"'", func() { w.remove(name) })
}

// turn returns the line for the person.
func (w *world) turn(prompt string, work func()) (line string) {
	w.prompt(prompt)
	work()
	return w.end()
}

// programTurn is a turn whose one call cannot be read.
func (w *world) programTurn(prompt string, work func()) (line string) {
	return w.turn(prompt, func() { w.program(work) })
}

// now returns a time that no file's own can be mistaken for.
func now() string {
	time.Sleep(25 * time.Millisecond)
	defer time.Sleep(25 * time.Millisecond)
	return time.Now().Format(time.RFC3339Nano)
}

// tree is a plain copy of a folder, without its repository. A folder's path ends in a slash.
type tree map[string]file

type file struct {
	mode fs.FileMode
	text string // or a link's target
}

func (w *world) tree() tree {
	all := tree{}
	w.must(filepath.Walk(w.root, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == w.root {
			return err
		}
		name, text := filepath.ToSlash(path[len(w.root)+1:]), ""
		switch {
		case name == ".git" && info.IsDir():
			return fs.SkipDir
		case info.IsDir():
			name += "/"
		case info.Mode().IsRegular():
			text = w.read(name)
		default:
			text, _ = os.Readlink(path)
		}
		all[name] = file{info.Mode(), text}
		return nil
	}))
	return all
}

func (a tree) differences(b tree) (lines []string) {
	both := maps.Clone(a)
	maps.Copy(both, b)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if a[name] != b[name] {
			lines = append(lines, fmt.Sprintf("%s is %v %.200q, not %v %.200q", name, a[name].mode, a[name].text, b[name].mode, b[name].text))
		}
	}
	return lines
}

func (w *world) wantTree(want tree, when string) {
	if w.Helper(); !maps.Equal(w.tree(), want) {
		w.Fatalf("%s:\n%s", when, strings.Join(w.tree().differences(want), "\n"))
	}
}

// copyAt returns the project as restore gives it in another folder.
func (w *world) copyAt(at string) (got tree, output string, code int) {
	back := w.in("../back/" + filepath.Base(w.root))
	defer w.remove("../back")
	if output, code = w.try("restore", ".", "--at", at, "--to", w.path("../back")); back.has(".") {
		got = back.tree()
	}
	return got, output, code
}

func sizeOf(folder string) (bytes int64) {
	_ = filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}

func (w *world) storeSize() int64 { return sizeOf(filepath.Join(w.home, ".rmguard", "undo")) }
