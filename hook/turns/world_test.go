package turns

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rmguard/hook/config"
	"rmguard/hook/store"
	"rmguard/hook/turnstate"
	"rmguard/testdata/testkit"
)

// machine is the real disk, with a throwaway home and next to no environment.
type machine struct {
	realMachine
	home string
}

func (m machine) Home() string { return filepath.ToSlash(m.home) }

func (m machine) Getenv(name string) (string, bool) {
	switch name {
	case "HOME", "USERPROFILE":
		return m.home, true
	case "PATH", "SystemRoot":
		return os.LookupEnv(name)
	}
	return "", false
}

// world is a project in a throwaway home, with an agent at work in it.
type world struct {
	*testing.T
	m                    machine
	root, guard, session string
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := &world{t, machine{home: home}, filepath.Join(home, "code", "app"), filepath.Join(home, ".rmguard"), "one"}
	w.must(os.MkdirAll(w.root, 0o755))
	t.Cleanup(func() { testkit.Erase(t, w.root) })
	w.configure("")
	return w
}

// newRepository is a world with main.go and README.md committed, and *.env ignored.
func newRepository(t *testing.T) *world {
	testkit.Need(t, "git")
	w := newWorld(t)
	w.put("main.go", "README.md")
	w.write(".gitignore", "*.env\nlogs/\nnode_modules\n")
	w.git("init", "-q", "-b", "main", "--template=")
	w.commit()
	return w
}

// configure writes the config, with a time limit that holds on a loaded machine. Limits come after "[limits]\n".
func (w *world) configure(text string) {
	keys, limits, _ := strings.Cut(text, "[limits]\n")
	if !strings.Contains(limits, "checkpoint_ms") {
		limits += "\ncheckpoint_ms = 20000"
	}
	testkit.Put(w, filepath.Join(w.guard, config.UserFile), keys+"\n[limits]\n"+limits+"\n")
}

func (w *world) as(session string) *world {
	other := *w
	other.session = session
	return &other
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) path(name string) string { return filepath.Join(w.root, name) }
func (w *world) write(name, text string) { testkit.Put(w, w.path(name), text) }
func (w *world) remove(name string)      { testkit.Erase(w, w.path(name)) }
func (w *world) exists(name string) bool { return !isGone(w.path(name)) }

func (w *world) put(names ...string) {
	for _, name := range names {
		w.write(name, "the only copy of "+name+"\nsecond line\n")
	}
}

func (w *world) read(name string) string {
	text, _ := os.ReadFile(w.path(name))
	return string(text)
}

func (w *world) git(args ...string) string {
	return strings.TrimSpace(testkit.Git(w, w.root, args...))
}

func (w *world) commit() {
	w.git("add", "-A")
	w.git("commit", "-qm", "work")
}

func (w *world) send(agent, kind string, fields map[string]string) string {
	payload := map[string]string{"session_id": w.session, "cwd": w.root}
	maps.Copy(payload, fields)
	text, err := json.Marshal(payload)
	w.must(err)
	return Handle(w.m, agent, kind, strings.NewReader(string(text)), func() (string, error) { return w.root, nil })
}

func (w *world) prompt() {
	w.Helper()
	if reply := w.send("claude", "prompt", map[string]string{"hook_event_name": "UserPromptSubmit", "prompt": "carry on"}); reply != "" {
		w.Fatalf("the reply to a prompt is %q", reply)
	}
}

// end returns the line that the person is shown.
func (w *world) end() string {
	var reply struct{ SystemMessage string }
	if text := w.send("claude", "end", map[string]string{"hook_event_name": "Stop"}); text != "" {
		w.must(json.Unmarshal([]byte(text), &reply))
	}
	return reply.SystemMessage
}

func (w *world) turn(work func()) (line string) {
	w.prompt()
	work()
	return w.end()
}

func (w *world) state() turnstate.Session { return turnstate.Session{Dir: w.guard, ID: w.session} }

// call saves files as the hook does before a call of the running turn.
func (w *world) call(fate store.Fate, paths ...string) {
	stage := store.Open(w.guard, config.Default().Limits).Stage(store.Meta{Turn: w.state().Turn().ID})
	for _, path := range paths {
		w.must(stage.Add(path, fate, store.Unique))
	}
	_, err := stage.Commit()
	w.must(err)
}

func (w *world) apply(plan *Plan, err error) *Plan {
	w.Helper()
	w.must(err)
	w.must(plan.Apply(func(int, int64) {}))
	return plan
}

func (w *world) rewind() *Plan { w.Helper(); return w.rewindTurn("") }
func (w *world) redo() *Plan   { w.Helper(); return w.apply(Redo(w.m, Request{Cwd: w.root})) }

func (w *world) rewindTurn(id string) *Plan {
	w.Helper()
	return w.apply(Rewind(w.m, Request{Cwd: w.root, ID: id}))
}

func (w *world) wantNothingToRewind() {
	w.Helper()
	if plan, err := Rewind(w.m, Request{Cwd: w.root}); !errors.Is(err, ErrNothing) {
		w.Fatalf("there is something to rewind: %+v, %v", plan, err)
	}
}

// tree describes each path in the workspace: its kind, mode, and content or target.
type tree map[string]string

func (w *world) tree() tree {
	all := tree{}
	w.must(filepath.WalkDir(w.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == w.root {
			return nil //nolint:nilerr // a workspace that is gone is empty
		}
		info, err := entry.Info()
		w.must(err)
		name := filepath.ToSlash(path[len(w.root)+1:])
		if target, err := os.Readlink(path); err == nil {
			all[name] = "link to " + target
		} else {
			all[name] = fmt.Sprintf("%v %s", info.Mode(), w.read(name))
		}
		return nil
	}))
	return all
}

func (w *world) wantTree(want tree) {
	w.Helper()
	got := w.tree()
	for _, name := range namesIn(got, want) {
		if got[name] != want[name] {
			w.Errorf("%s is %.60q, want %.60q", name, got[name], want[name])
		}
	}
	if w.Failed() {
		w.FailNow()
	}
}

func namesIn(trees ...tree) (names []string) {
	for _, t := range trees {
		names = slices.AppendSeq(names, maps.Keys(t))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// left returns why each path of a plan was left alone.
func left(plan *Plan) map[string]string {
	reasons := map[string]string{}
	for _, step := range plan.Steps {
		if step.Action == Leave {
			reasons[strings.TrimSuffix(filepath.ToSlash(step.Path), "/")] = step.Why
		}
	}
	return reasons
}

func (w *world) wantMention(text, want string) {
	w.Helper()
	if !strings.Contains(text, want) {
		w.Errorf("no %q in %q", want, text)
	}
}
