package config_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"rmguard/hook/config"
	"rmguard/shells/paths"
	"rmguard/shells/paths/memdisk"
)

// realFiles reads files from the real disk, where Set writes.
type realFiles struct{ *memdisk.Disk }

func (realFiles) ReadFile(path string, _ int64) ([]byte, error) { return os.ReadFile(path) }

func realConfig(t *testing.T) (m paths.Machine, file string) {
	system := paths.Linux
	if runtime.GOOS == "windows" {
		system = paths.Windows
	}
	m = realFiles{memdisk.New(system, system.Clean(t.TempDir()))}
	return m, filepath.Join(config.Dir(m), config.UserFile)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, file, want string) {
	t.Helper()
	if got, err := os.ReadFile(file); string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestSetKeepsTheRest(t *testing.T) {
	const line = `packs = ["a", "b"]`
	m, file := realConfig(t)
	must(t, config.Set(m, "profile", "strict"))
	holds(t, file, "profile = \"strict\"\n")
	for before, after := range map[string]string{
		"# only a comment":                       "# only a comment\n" + line + "\n",
		"'packs'\t= [] # why\nundo = true":       "'packs'\t= [\"a\", \"b\"] # why\nundo = true",
		"undo = true # why\n\n[limits]\n":        "undo = true # why\n" + line + "\n\n[limits]\n",
		"# top\n\n# sizes\n[limits]\n":           "# top\n\n" + line + "\n# sizes\n[limits]\n",
		"\ufeff[limits]\r\ncommand_kib = 1\r\n":  "\ufeff" + line + "\r\n[limits]\r\ncommand_kib = 1\r\n",
		"packs = [\n# A\n'a', # A2\n'#', # X\n]": "packs = [\n  # A\n  \"a\", # A2\n  \"b\",\n  # X\n]",
	} {
		must(t, os.WriteFile(file, []byte(before), 0o600))
		must(t, config.Set(m, "packs", []string{"a", "b"}))
		holds(t, file, after)
	}
}

func TestSetWritesNothingThatWouldNotLoad(t *testing.T) {
	m, file := realConfig(t)
	must(t, os.MkdirAll(filepath.Dir(file), 0o700))
	for before, profile := range map[string]string{"packs = [": "strict", "version = 2": "strict", "undo = true": "lax"} {
		must(t, os.WriteFile(file, []byte(before), 0o600))
		if config.Set(m, "profile", profile) == nil {
			t.Errorf("%q: no error", before)
		}
		holds(t, file, before)
	}
}

func TestSetKeepsLinkAndMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("modes and unprivileged links are POSIX features")
	}
	m, file := realConfig(t)
	target := filepath.Join(t.TempDir(), "dotfile")
	must(t, os.WriteFile(target, nil, 0o600))
	must(t, os.Chmod(target, 0o640))
	must(t, os.MkdirAll(filepath.Dir(file), 0o700))
	must(t, os.Symlink(target, file))
	must(t, config.Set(m, "profile", "strict"))
	holds(t, target, "profile = \"strict\"\n")
	if info, err := os.Stat(target); err != nil || info.Mode() != 0o640 {
		t.Errorf("mode: %v, %v", info, err)
	}
}
