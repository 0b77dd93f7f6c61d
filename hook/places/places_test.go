package places

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

func TestWorth(t *testing.T) {
	disk := testkit.MemoryWorld(paths.Linux)
	want := map[string]Worth{
		"/home/dev/code/app/tmp/o":                Precious,
		"/home/dev/code/app/scripts/build":        Precious, // a file
		"/home/dev/code/app/a.log/notes":          Precious,
		"/home/dev/lab/out/results.csv":           Precious, // in no project
		"/home/dev/code/app/debug.log":            ProbablyRegenerable,
		"/home/dev/code/app/src/out/deep/a":       ProbablyRegenerable,
		"/home/dev/site/dist/a":                   ProbablyRegenerable,
		"/home/dev/code/app/build/node_modules/a": Regenerable,
		"/home/dev/code/app/node_modules/a.log":   Regenerable,
		"/home/dev/code/app/src/a.pyc":            Regenerable,
		"/home/dev/tagged/deep/a":                 Regenerable,
		"/home/dev/.cache/pip/x":                  Regenerable,
		"/tmp/work/a.txt":                         Regenerable,
	}
	disk.Write("/home/dev/site/package.json", "")
	disk.Write("/home/dev/tagged/"+CacheTag, "")
	for path := range want {
		disk.Write(path, "")
	}
	p := New(disk, "/home/dev/code/app", "")
	for path, worth := range want {
		if got := p.Worth(path, paths.File); got != worth {
			t.Errorf("%s: %d, want %d", path, got, worth)
		}
	}
	if New(disk, "/tmp/work", "").Worth("/tmp/work/a.txt", paths.File) != Precious {
		t.Error("a workspace in a temp folder has lost its worth")
	}
}

func TestTheDocumentedNamesHaveTheirWorth(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "reference", "rules.md"))
	if err != nil {
		t.Fatal(err)
	}
	names := 0
	for row, worth := range map[string]Worth{"| Regenerable, by name |": Regenerable, "| Probably regenerable |": ProbablyRegenerable} {
		_, rest, _ := strings.Cut(string(page), row)
		line, _, _ := strings.Cut(rest, "\n")
		for i, name := range strings.Split(line, "`") {
			if i%2 == 0 {
				continue
			}
			if names++; WorthOfName(strings.TrimSuffix(name, "/"), strings.HasSuffix(name, "/")) != worth {
				t.Errorf("%s is not as the page says", name)
			}
		}
	}
	if names < 40 {
		t.Errorf("only %d names on the page", names)
	}
}

func TestAWorkspaceThatIsAProtectedPlaceEarnsNoLeniency(t *testing.T) {
	disk := testkit.MemoryWorld(paths.Linux)
	for dir, isStandard := range map[string]bool{
		"/": true, "/home": true, "/home/dev": true, "/home/dev/Documents": true, "/home/dev/.claude": true, "/tmp": true, "/usr": true,
		"/home/dev/code": false, "/home/dev/code/app": false, "/home/dev/Documents/taxes": false, "/tmp/work": false,
	} {
		p := New(disk, dir, dir)
		if p.IsStandard(dir) != isStandard || p.InWorkspace(paths.Linux.Join(dir, "a")) == isStandard {
			t.Errorf("%s: want standard to be %v", dir, isStandard)
		}
	}
}

func TestAPlaceInsideTheWorkspaceStaysProtected(t *testing.T) {
	disk := testkit.MemoryWorld(paths.Linux)
	disk.Setenv("CODEX_HOME", "/home/dev/code/app/tmp")
	if _, protected := New(disk, "/home/dev/code/app", "").Protected("/home/dev/code/app/tmp", paths.Dir); !protected {
		t.Error("an agent's folder is not protected")
	}
}
