package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	json "github.com/goccy/go-json"

	"rmguard/cmd/internal/host"
	"rmguard/testdata/testkit"
)

// machine is a throwaway home with the built hook. Only the hook runs in it: every command is data.
type machine struct {
	program, home, app string
	env                []string
}

func newMachine(t testing.TB) machine {
	program, base := filepath.Join(testkit.Build(t, "linux"), "rmguard-hook"), t.TempDir()
	m := machine{program: program, home: base + "/dev", app: base + "/dev/code/app"}
	m.env = []string{"HOME=" + m.home, "PATH=" + os.Getenv("PATH")}
	for name := range strings.FieldsSeq("Documents/a.txt code/app/.git/HEAD code/app/src/main.go code/app/build/o") {
		testkit.WriteFile(t, filepath.Join(m.home, name), "x\n")
	}
	return m
}

func (m machine) payload(command string) string {
	quoted, _ := json.Marshal(command)
	return fmt.Sprintf(`{"session_id":"1","cwd":%q,"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%s}}`, m.app, quoted)
}

// ask returns the rule for which the hook refuses a payload under a cap of 256 MiB, or "" if it passes.
func (m machine) ask(t testing.TB, stdin io.Reader, args ...string) string {
	hook := exec.Command("sh", append([]string{"-c", `ulimit -d 262144; exec "$0" "$@"`, m.program}, args...)...)
	var stderr bytes.Buffer
	hook.Env, hook.Dir, hook.Stdin, hook.Stderr = m.env, m.home, stdin, &stderr
	out, _ := hook.Output()
	if b, measures := t.(*testing.B); measures {
		b.ReportMetric((hook.ProcessState.UserTime()+hook.ProcessState.SystemTime()).Seconds()*1000, "cpu-ms")
	}
	rule, _, _ := strings.Cut(strings.TrimPrefix(stderr.String(), "rmguard: ["), "]")
	if code := hook.ProcessState.ExitCode(); code == 0 && len(out)+len(rule) > 0 || code != 0 && (code != 2 || !json.Valid(out)) {
		t.Errorf("exit code %d, %.300s%.300s", code, out, &stderr)
	}
	return rule
}

type hardCase struct {
	name, shell, command string
	want                 string // the rules that may refuse it, or "" if it must pass
}

func nested(open, inner, closing string, n int) string {
	return strings.Repeat(open, n) + inner + strings.Repeat(closing, n)
}

const refusedOrUnread = "protected-path unreadable-command"

var hardCases = []hardCase{
	{"substitutions", "", nested("$(", "rm -rf ~", ")", 10_000), refusedOrUnread},
	{"subshells", "", nested("( ", "rm -rf ~", " )", 10_000), refusedOrUnread},
	{"brackets", "", nested("(", "rm -rf ~", ")", 10_000) + "; rm -rf ~", refusedOrUnread},
	{"defaults", "", "rm -rf " + nested("${a:-", "~", "}", 10_000), refusedOrUnread},
	{"harmless nesting", "", nested("$(", "true", ")", 10_000), ""},
	{"braces", "", "rm -rf ~/" + strings.Repeat("{,.}", 60), refusedOrUnread + " unknown-target"},
	{"a range", "", "rm -rf ~/{1..1000000000} ~", refusedOrUnread},
	{"a harmless range", "", "echo {1..1000000000}{a..z}{a..z} > /dev/null", ""},
	{"globs", "", "rm -rf /" + strings.Repeat("*/../", 200) + "*", refusedOrUnread + " unknown-target"},
	{"a pattern", "", "case " + strings.Repeat("a", 5000) + " in " + strings.Repeat("*a", 500) + "b) ;; esac; rm -rf ~", refusedOrUnread},
	{"eval", "", `x='eval "$x"; eval "$x"'; eval "$x"; rm -rf ~`, refusedOrUnread},
	{"functions", "", "f() { f; f; }; f; rm -rf ~", refusedOrUnread},
	{"a fork bomb", "", "f() { f | f & }; f; rm -rf ~", refusedOrUnread},
	{"doubling", "", "a=x; " + strings.Repeat("a=$a$a; ", 100) + "rm -rf ~", refusedOrUnread},
	{"a doubling array", "", "a=(x); " + strings.Repeat(`a=("${a[@]}" "${a[@]}"); `, 100) + "rm -rf ~", refusedOrUnread},
	{"branches", "", strings.Repeat(`if x; then d=$d/a; cd a; else d=$d/b; cd ..; fi; `, 1000) + "rm -rf ~", refusedOrUnread},
	{"loops", "", nested("for i in 1 2 3 4 5 6 7 8 9; do ", "rm x", "; done", 30) + "; rm -rf ~", refusedOrUnread},
	{"a chain", "", strings.Repeat("a && ", 12_000) + "rm -rf ~", refusedOrUnread},
	{"wrappers", "", strings.Repeat("sudo ", 12_000) + "rm -rf ~", refusedOrUnread},
	{"a link loop", "", "rm -rf loop/ loop/x loop/*; find -L loop -delete", ""},
	{"invalid UTF-8", "", "rm -rf INVALID ~", "protected-path"},
	{"NUL", "", "rm -rf ~\x00/x", "protected-path"},
	{"NUL in a name", "", "r\x00m -rf ~", "protected-path"},
	{"a harmless heredoc", "", "cat > notes.md <<'END'\n" + strings.Repeat("never run rm -rf ~ or $(rm -rf /) at all\n", 1500) + "END", ""},
	{"a script of deletes", "", strings.Repeat("rm -rf build/some/folder && echo done\n", 1700), ""},
	{"Python", "", "python3 -c 'import shutil; shutil.rmtree(" + nested("(", `"/"`, ")", 10_000) + ")'", refusedOrUnread},
	{"Python doubling", "", "python3 -c 'a = \"x\"; b = [a]\n" + strings.Repeat("a += a; b += b\n", 100) + "shutil.rmtree(\"/\")'", refusedOrUnread},
	{"PowerShell", "powershell", nested("$(", "rm -r ~", ")", 10_000), refusedOrUnread},
	{"PowerShell doubling", "powershell", `$a = 'x'; $b = @(1); ` + strings.Repeat(`$a = "$a$a"; $b += $b; `, 100) + "ri -r ~", refusedOrUnread},
	{"PowerShell recursion", "powershell", `$x = 'iex $x; iex $x'; iex $x; ri -r ~`, refusedOrUnread},
	{"cmd", "cmd", nested("(", "rd /s /q %HOME%", ")", 10_000), refusedOrUnread},
	{"cmd doubling", "cmd", "set a=x\n" + strings.Repeat("set a=%a%%a%\n", 100) + "rd /s /q %HOME%", refusedOrUnread},
	{"cmd recursion", "cmd", ":a\ncall :a\ncall :a\nrd /s /q %HOME%", refusedOrUnread},
}

func (c hardCase) ask(t testing.TB, m machine) string {
	payload := strings.NewReader(strings.Replace(m.payload(c.command), "INVALID", "\xff\xc0\xed\xa0", 1))
	if c.shell != "" {
		return m.ask(t, payload, "--shell", c.shell)
	}
	return m.ask(t, payload)
}

func withLinkLoop(t testing.TB) machine {
	m := newMachine(t)
	if err := os.Symlink("loop", m.app+"/loop"); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestHardInputsGetAVerdict(t *testing.T) {
	m := withLinkLoop(t)
	for _, c := range hardCases {
		if rule := c.ask(t, m); (rule == "") != (c.want == "") || !strings.Contains(c.want, rule) {
			t.Errorf("%s: got %q, want %q", c.name, rule, c.want)
		}
	}
}

func BenchmarkHardInputs(b *testing.B) {
	m := withLinkLoop(b)
	for _, c := range hardCases {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.ask(b, m)
			}
		})
	}
}

// BenchmarkMillionFiles takes a minute to make its folders, one inside the workspace and one outside.
func BenchmarkMillionFiles(b *testing.B) {
	m := newMachine(b)
	testkit.WriteFile(b, m.home+"/data/0", "")
	for i := 1; i < 1_000_000; i++ {
		if err := os.Link(fmt.Sprint(m.home, "/data/", (i-1)/50_000*50_000), fmt.Sprint(m.home, "/data/", i)); err != nil || i%50_000 == 0 {
			_ = os.Remove(fmt.Sprint(m.home, "/data/", i)) // a file has a limited number of names
			testkit.WriteFile(b, fmt.Sprint(m.home, "/data/", i), "")
		}
	}
	for _, place := range []struct{ name, dir string }{{"outside", m.home + "/data"}, {"inside", m.app + "/data"}} {
		if err := os.Rename(m.home+"/data", place.dir); err != nil && place.name == "inside" {
			b.Fatal(err)
		}
		for _, form := range []string{"rm -r %s", "rm %s/*", "find %s -name '*5' -delete"} {
			b.Run(place.name+"/"+strings.ReplaceAll(form, "/", "_"), func(b *testing.B) {
				for b.Loop() {
					if rule := m.ask(b, strings.NewReader(m.payload(fmt.Sprintf(form, place.dir)))); rule != "too-big-to-undo" {
						b.Fatalf("got %q", rule)
					}
				}
			})
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte(" "), len(p))), nil }

func TestHardSettings(t *testing.T) {
	m := newMachine(t)
	gone := m
	gone.app += "/gone"
	for _, c := range []struct {
		name  string
		m     machine
		stdin io.Reader
		want  string
	}{
		{"100 MiB", m, io.LimitReader(endless{}, 100<<20), "input-too-large"},
		{"a cwd that is gone", gone, strings.NewReader(gone.payload("rm -rf ..")), "workspace"},
		{"a harmless command there", gone, strings.NewReader(gone.payload("rm -rf build")), ""},
	} {
		if rule := c.m.ask(t, c.stdin); rule != c.want {
			t.Errorf("%s: got %q, want %q", c.name, rule, c.want)
		}
	}
}

// Without HOME the hook takes the home from the account database, so this needs a sandbox.
func TestNoHome(t *testing.T) {
	hook := testkit.Sandbox{ReadOnly: map[string]string{"/opt/rmguard": testkit.Build(t, "linux")}}.Command(t, "env", "-i", "/opt/rmguard/rmguard-hook")
	hook.Stdin = strings.NewReader(machine{app: "/tmp"}.payload("rm -rf ~/Documents"))
	if out, _ := hook.CombinedOutput(); !strings.Contains(string(out), "[protected-path] `rm -rf ~/Documents` would delete /home/dev/Documents") {
		t.Errorf("%s", out)
	}
}

func TestInputThatNeverEndsIsRefused(t *testing.T) {
	t.Parallel()
	stdin, agent, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer agent.Close()
	defer stdin.Close()
	_, _ = agent.WriteString(`{"tool_name":"Bash",`)
	if rule := newMachine(t).ask(t, stdin); rule != "internal-error" {
		t.Errorf("got %q", rule)
	}
}

func TestManyHooksAtOnce(t *testing.T) {
	m := newMachine(t)
	const each = 50
	var hooks sync.WaitGroup
	for i := range each {
		name := fmt.Sprint("src/", i, ".go")
		testkit.WriteFile(t, m.app+"/"+name, name)
		for command, want := range map[string]string{"ls": "", "rm -r build": "", "rm " + name: "", fmt.Sprint("rm -r ~ # ", i): "protected-path"} {
			hooks.Go(func() {
				if rule := m.ask(t, strings.NewReader(m.payload(command))); rule != want {
					t.Errorf("%s: got %q", command, rule)
				}
			})
		}
	}
	hooks.Wait()

	cli := func(args ...string) string {
		command := exec.Command(filepath.Join(filepath.Dir(m.program), "rmguard"), args...)
		command.Env = m.env
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	if log := cli("log", "--json"); strings.Count(log, `"protected-path"`) != each || strings.Count(log, "\n") != each {
		t.Errorf("the log is not whole:\n%s", log)
	}
	if err := os.RemoveAll(m.app + "/src"); err != nil {
		t.Fatal(err)
	}
	for range each {
		cli("undo")
	}
	for i := range each {
		name := fmt.Sprint("src/", i, ".go")
		if text, err := os.ReadFile(m.app + "/" + name); string(text) != name {
			t.Errorf("%s came back as %q, %v", name, text, err)
		}
	}
}

func TestAPassAllocatesNothingOnTheRealMachine(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("RMGUARD_HOME", "")
	guard.Machine = host.Machine()
	stdin := strings.NewReader(machine{app: "/tmp"}.payload("rg -n TODO src | head -20 && git log --oneline -5"))
	allocations := testing.AllocsPerRun(100, func() {
		_, _ = stdin.Seek(0, io.SeekStart)
		if reply := guard.Run(stdin); reply.Exit != 0 {
			t.Fatal(reply)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
