package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
	"github.com/rogpeppe/go-internal/testscript"

	"rmguard/testdata/testkit"
)

// TestScripts runs testdata/script/*.txtar on the real binaries. In a script, $HOME is $WORK/home, $BIN holds the
// binaries, and the PATH has only those and the system's basic tools. Beside testscript's own commands there are
//
//	exits CODE PROGRAM [ARG...]     exec, with an exact exit code
//	hook CODE COMMAND [CALL-ID]     hand COMMAND to rmguard-hook as Claude Code would, and keep a refusal's code in $CODE
func TestScripts(t *testing.T) {
	bin := testkit.Build(t, runtime.GOOS)
	path := bin + string(os.PathListSeparator) + basicTools(t)
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "hook": askHook},
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			for _, pair := range append(homeVariables(home), "PATH="+path, "BIN="+bin, "ESC=\x1b") {
				name, value, _ := strings.Cut(pair, "=")
				env.Setenv(name, value)
			}
			return os.MkdirAll(home, 0o755)
		},
	})
}

func homeVariables(home string) []string {
	if runtime.GOOS != "windows" {
		return []string{"HOME=" + home}
	}
	return []string{
		"HOME=" + home, "USERPROFILE=" + home, "PATHEXT=.COM;.EXE;.BAT;.CMD",
		"APPDATA=" + filepath.Join(home, "AppData", "Roaming"), "LOCALAPPDATA=" + filepath.Join(home, "AppData", "Local"),
	}
}

// basicTools returns a PATH without agent clients, which may be installed as close to the shell as /usr/bin.
func basicTools(t *testing.T) string {
	if runtime.GOOS == "windows" {
		system := filepath.Join(os.Getenv("SYSTEMROOT"), "System32")
		return system + ";" + filepath.Join(system, "WindowsPowerShell", "v1.0")
	}
	dir := t.TempDir()
	for _, name := range strings.Fields(`sh bash zsh git env cat cp mv rm rmdir unlink ln ls mkdir mkfifo chmod touch
		find grep sed awk head tail sort tr wc cmp diff test true false echo printf sleep stat id uname dirname basename
		readlink mktemp xargs tar gzip`) {
		if program, err := exec.LookPath(name); err == nil {
			if err := os.Symlink(program, filepath.Join(dir, name)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return dir
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG...]")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

var allowCode = regexp.MustCompile(`rmguard allow (\w+)`)

func askHook(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: hook CODE COMMAND [CALL-ID]")
	}
	type input struct {
		Command string `json:"command"`
	}
	payload, err := json.Marshal(struct {
		Event   string `json:"hook_event_name"`
		Session string `json:"session_id"`
		Tool    string `json:"tool_name"`
		Cwd     string `json:"cwd"`
		CallID  string `json:"tool_use_id,omitempty"`
		Input   input  `json:"tool_input"`
	}{"PreToolUse", "one", "Bash", ts.MkAbs("."), strings.Join(args[2:], ""), input{args[1]}})
	ts.Check(err)
	hook := exec.Command(filepath.Join(ts.Getenv("BIN"), "rmguard-hook"))
	for _, name := range strings.Fields("HOME USERPROFILE APPDATA LOCALAPPDATA PATH TMPDIR TMP RMGUARD_HOME") {
		hook.Env = append(hook.Env, name+"="+ts.Getenv(name))
	}
	var told strings.Builder
	hook.Dir, hook.Stdin, hook.Stdout, hook.Stderr = ts.MkAbs("."), bytes.NewReader(payload), ts.Stdout(), io.MultiWriter(ts.Stderr(), &told)
	if err := hook.Run(); strconv.Itoa(hook.ProcessState.ExitCode()) != args[0] {
		ts.Fatalf("want exit code %s, got %v\n%s", args[0], err, &told)
	}
	if code := allowCode.FindStringSubmatch(told.String()); code != nil {
		ts.Setenv("CODE", code[1])
	}
}
