package testkit

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	json "github.com/goccy/go-json"

	"rmguard/shells"
)

// Case is a line of a file in testdata/cases.
type Case struct {
	ID, Command, Want, Family, Why string
	OS, Shell, Cwd, Config         string
	Rule                           string // that must refuse it, if given
	Files, Env                     map[string]string
}

// Dialect is the shell that the case is written for.
func (c Case) Dialect() shells.Dialect {
	if c.Shell == "" && c.OS == "windows" {
		return shells.PowerShell
	}
	dialect, _ := shells.ParseDialect(c.Shell)
	return dialect
}

// Cases returns every case.
func Cases(t testing.TB) []Case { return CasesIn(t, filepath.Join(Root(), "testdata", "cases")) }

// CasesIn is Cases for a test in a sandbox, where their folder has another path.
func CasesIn(t testing.TB, dir string) (cases []Case) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(dir, "*.jsonl"))
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			var c Case
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatalf("%s: %v: %s", file, err, line)
			}
			cases = append(cases, c)
		}
	}
	if len(cases) == 0 {
		t.Fatal("no cases in testdata/cases")
	}
	return cases
}
