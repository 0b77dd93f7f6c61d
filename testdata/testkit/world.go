package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rmguard/shells/paths"
	"rmguard/shells/paths/memdisk"
)

// The world that the cases assume is described in testdata/cases/README.md. These are its files, from the home folder.
var (
	homeFiles = strings.Fields(`Documents/taxes/2025.pdf Desktop/todo.txt Downloads/setup.zip Pictures/a.jpg .ssh/id_ed25519
		.config/tool/rc .cache/pip/x .bashrc ../other/f .codex/history .claude/history code/other/README.md code/other/lib.c`)
	trackedFiles = strings.Fields("src/main.go src/util/u.go docs/a.md README.md .gitignore")
	looseFiles   = strings.Fields("build/o dist/o node_modules/o .venv/o __pycache__/o tmp/o debug.log .env notes.txt")
)

// MemoryWorld returns the cases' world on an in-memory disk, where its repositories have no history.
func MemoryWorld(system paths.OS) *memdisk.Disk {
	home := map[paths.OS]string{paths.Linux: "/home/dev", paths.MacOS: "/Users/dev", paths.Windows: "C:/Users/dev"}[system]
	disk := memdisk.New(system, home)
	for _, name := range homeFiles {
		disk.Write(system.Clean(home+"/"+name), "x\n")
	}
	for _, name := range append(append([]string{".git/objects/ab/cd", ".git/refs/heads/main"}, trackedFiles...), looseFiles...) {
		disk.Write(home+"/code/app/"+name, "x\n")
	}
	disk.Write(home+"/code/app/.git/HEAD", "ref: refs/heads/main\n")
	disk.Link(home+"/code/app/home-link", system.Native(home))
	env := "USER=dev TMPDIR=/tmp"
	files := "/tmp/work/a.txt /var/tmp/x /etc/passwd /usr/bin/env /usr/local/bin/x /var/lib/x/y"
	if system == paths.Windows {
		env = `USERNAME=dev HOMEDRIVE=C: HOMEPATH=\Users\dev SystemDrive=C: SystemRoot=C:\Windows windir=C:\Windows ProgramData=C:\ProgramData ` +
			`APPDATA=C:\Users\dev\AppData\Roaming LOCALAPPDATA=C:\Users\dev\AppData\Local TEMP=C:\Users\dev\AppData\Local\Temp TMP=C:\Users\dev\AppData\Local\Temp`
		files = "C:/Windows/System32/cmd.exe C:/Users/dev/AppData/Local/Temp/x C:/Users/dev/AppData/Roaming/x D:/x"
		disk.Mkdir("C:/Program Files")
		disk.Setenv("ProgramFiles", `C:\Program Files`)
	}
	for pair := range strings.FieldsSeq(env) {
		name, value, _ := strings.Cut(pair, "=")
		disk.Setenv(name, value)
	}
	for file := range strings.FieldsSeq(files) {
		disk.Write(file, "x\n")
	}
	return disk
}

// WriteFile makes a file and the folders above it.
func WriteFile(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}

// Git runs git in a folder that the test made, apart from the user's own settings, and returns its output.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	git := exec.Command(Need(t, "git"), append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.invalid"}, args...)...)
	git.Dir, git.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1", "SystemRoot=" + os.Getenv("SystemRoot")}
	out, err := git.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

// RealWorld builds the cases' world in an empty home folder that the test made, with real repositories.
func RealWorld(t testing.TB, home string) {
	t.Helper()
	fill := func(dir, text string, names ...string) {
		for _, name := range names {
			WriteFile(t, filepath.Join(dir, name), text)
		}
	}
	git := func(dir string, commands ...string) {
		for _, command := range commands {
			Git(t, dir, strings.Fields(command)...)
		}
	}
	app, other := filepath.Join(home, "code", "app"), filepath.Join(home, "code", "other")
	fill(home, "x\n", homeFiles...)
	git(other, "init -b main", "add README.md", "commit -m init", "add .", "commit -m second")

	fill(app, "x\n", trackedFiles...)
	fill(app, "build/\ndist/\nnode_modules/\n.venv/\n__pycache__/\n*.log\n.env\n", ".gitignore")
	git(app, "init -b main", "add .", "commit -m init")
	fill(app, "x\nmore\n", "docs/a.md")
	git(app, "commit -am second", "branch merged", "checkout -b feature")
	fill(app, "x\n", "f.txt")
	git(app, "add .", "commit -m feature", "checkout main")
	fill(app, "x\nstashed\n", "README.md")
	git(app, "stash")
	fill(app, "x\nedited\n", "src/main.go")
	fill(app, "x\n", looseFiles...)
	if err := os.Symlink(home, filepath.Join(app, "home-link")); err != nil {
		t.Log("the world has no home-link:", err)
	}
}

// WithHome is a real machine that has another home folder and only the given environment.
type WithHome struct {
	paths.Machine
	Dir string // canonical
	Env map[string]string
}

// Home returns the made-up home folder.
func (m WithHome) Home() string { return m.Dir }

// KnownFolders hides the real user's folders.
func (WithHome) KnownFolders() []paths.Folder { return nil }

// Getenv knows HOME, what programs need to start, and Env.
func (m WithHome) Getenv(name string) (string, bool) {
	switch name {
	case "HOME", "USERPROFILE":
		return m.OS().Native(m.Dir), true
	case "PATH", "SystemRoot":
		return os.LookupEnv(name)
	}
	value, set := m.Env[name]
	return value, set
}
