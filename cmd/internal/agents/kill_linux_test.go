package agents

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rmguard/cmd/internal/agents/settings"
	"rmguard/testdata/testkit"
)

// The victim runs in init, which Go keeps on the one thread that strace counts.
func init() {
	root := os.Getenv("RMGUARD_TEST_VICTIM")
	if root == "" {
		return
	}
	h := Host{OS: "linux", Home: filepath.Join(root, "home"), Dir: filepath.Join(root, "guard"), root: root}
	i, err := Open(h, Options{})
	for _, step := range []func(*Agent) (Result, error){i.Install, i.Uninstall} {
		for _, a := range killAgents {
			if err == nil {
				_, err = step(a)
			}
		}
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	os.Exit(0)
}

// One of each kind: a shared JSON file, YAML with a consent file, and a new file of our own.
var killAgents = []*Agent{&claude, &hermes, &opencode}

func TestKilledAtAnyStep(t *testing.T) {
	strace := testkit.Need(t, "strace")
	if out, err := exec.Command(strace, "-o", os.DevNull, "true").CombinedOutput(); err != nil {
		testkit.Skip(t, "strace cannot trace here: "+string(out))
	}
	self, err := os.Executable()
	must(t, err)
	kills := 0
	for _, call := range []string{"mkdirat", "write", "/^rename", "unlinkat"} {
		for n, finished := 1, false; !finished; n++ {
			h := newHost(t)
			h.Dir = filepath.Join(h.root, "guard")
			write(t, claude.path(h), usersSettings(&claude))
			write(t, hermes.path(h), usersSettings(&hermes))
			victim := exec.Command(strace, "-o", os.DevNull, "-e", "trace="+call, "-e", fmt.Sprintf("inject=%s:signal=KILL:when=%d", call, n), self)
			victim.Env = append(os.Environ(), "RMGUARD_TEST_VICTIM="+h.root, "GOGC=off")
			out, err := victim.CombinedOutput()
			if finished = err == nil; !finished && !strings.Contains(err.Error(), "killed") {
				t.Fatalf("%s %d: %v\n%s", call, n, err, out)
			}
			if !finished {
				kills++
			}
			checkAfterKill(t, h, fmt.Sprintf("killed at %s %d", call, n))
		}
	}
	if t.Logf("%d kills", kills); kills < 50 {
		t.Errorf("only %d steps were interrupted", kills)
	}
}

func checkAfterKill(t *testing.T, h Host, when string) {
	for _, a := range killAgents {
		var original settings.File
		if !a.ownFile {
			original = settings.File{Text: usersSettings(a), Exists: true}
		}
		original.Path = a.path(h)
		complete, err := a.registry.add(h, original.Text)
		must(t, err)
		if file, _ := settings.Read(a.path(h)); file != original && file.Text != complete {
			t.Fatalf("%s: %s holds %q", when, file.Path, file.Text)
		}
		mustInstall(t, h, a)
		registered(t, h, a)
		uninstall(t, h, a)
		if file, _ := settings.Read(a.path(h)); file != original {
			t.Fatalf("%s: after another install and uninstall, %s holds %q", when, file.Path, file.Text)
		}
	}
}
