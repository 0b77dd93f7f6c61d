// Package scripts_test tries releases as a user gets them.
package scripts_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func exe(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// user has a throwaway home and temp folder, and a cleared environment.
type user struct {
	t          *testing.T
	home, temp string
	env        []string
}

func newUser(t *testing.T) *user {
	u := &user{t: t, home: filepath.Join(testkit.TempDir(t), "a user"), temp: t.TempDir()}
	check(os.MkdirAll(filepath.Join(u.home, ".claude"), 0o755))
	u.env = []string{"HOME=" + u.home, "TMPDIR=" + u.temp, "PATH=/usr/bin:/bin:/usr/sbin:/sbin"}
	if runtime.GOOS == "windows" {
		system := filepath.Join(os.Getenv("SYSTEMROOT"), "System32")
		u.env = []string{
			"USERPROFILE=" + u.home, "TEMP=" + u.temp, "TMP=" + u.temp, "PATHEXT=.COM;.EXE;.BAT;.CMD",
			"PATH=" + system + ";" + filepath.Join(system, "WindowsPowerShell", "v1.0"),
		}
	}
	return u
}

func (u *user) installed(program string) string {
	return filepath.Join(u.home, ".rmguard", "bin", exe(program))
}

func (u *user) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = u.home, u.env
	return cmd
}

// expect runs a command, and checks its exit code and that its output holds each of the texts.
func (u *user) expect(cmd *exec.Cmd, code int, texts ...string) {
	u.t.Helper()
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		u.t.Fatalf("%v: %v, want exit code %d\n%s", cmd.Args, err, code, out)
	}
	for _, text := range texts {
		if !strings.Contains(string(out), text) {
			u.t.Errorf("%v does not say %q:\n%s", cmd.Args, text, out)
		}
	}
}

// expectGuarded hands the installed hook two commands to judge. Neither is run.
func (u *user) expectGuarded() {
	u.t.Helper()
	project := filepath.Join(u.home, "project")
	check(os.MkdirAll(project, 0o755))
	hook := func(command string) *exec.Cmd {
		cmd := u.command(u.installed("rmguard-hook"))
		cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"PreToolUse","cwd":%q,"tool_name":"Bash","tool_input":{"command":%q}}`, project, command))
		return cmd
	}
	u.expect(hook("rm -r ~"), 2, "protected-path")
	u.expect(hook("rm -r build"), 0)
}

// snapshot describes every file in the folders.
func snapshot(dirs ...string) string {
	var all strings.Builder
	for _, dir := range dirs {
		check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			content, _ := os.ReadFile(path)
			fmt.Fprintf(&all, "%s %x\n", strings.TrimPrefix(path, dir), sha256.Sum256(content))
			return err
		}))
	}
	return all.String()
}
