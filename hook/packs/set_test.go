package packs

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rmguard/hook/rule"
	"rmguard/shells"
)

func callOf(command string) *shells.Invocation {
	words := strings.Fields(strings.ReplaceAll(command, "?", shells.Unknown))
	return &shells.Invocation{Program: words[0], Args: words[1:]}
}

func ownSet(t *testing.T, files map[string]string) *Set {
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load([]string{all}, dir)
}

func TestNoPackIsParsedUntilItsProgramAppears(t *testing.T) {
	s := ownSet(t, map[string]string{"acme.toml": smallPack})
	for _, step := range []struct{ command, parsed string }{
		{"go test", ""},
		{"php other.php", ""},
		{"psql -l", "postgres"},
		{"aws s3 ls", "aws postgres s3"},
		{"acmectl list", "acme aws postgres s3"},
	} {
		if _, err := s.Judge(callOf(step.command), Host{}); err != nil {
			t.Fatal(err)
		}
		parsed := slices.Collect(maps.Keys(s.builtin))
		if s.own.files[0].pack != nil {
			parsed = append(parsed, "acme")
		}
		if slices.Sort(parsed); strings.Join(parsed, " ") != step.parsed {
			t.Errorf("after %s, parsed %v, want %s", step.command, parsed, step.parsed)
		}
	}
}

func TestAPackThatIsOffIsNeverParsed(t *testing.T) {
	s := Load([]string{"containers"}, "")
	if refusal, err := s.Judge(callOf("dropdb shop"), Host{}); refusal != nil || err != nil || len(s.builtin) > 0 {
		t.Errorf("got %v, %v, and parsed %v", refusal, err, s.builtin)
	}
}

func TestIsProgramAllocatesNothing(t *testing.T) {
	allocations := testing.AllocsPerRun(10, func() {
		if !IsProgram("psql") || !IsProgram("php8.3") || IsProgram("go") {
			t.Error("wrong answer")
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestABrokenPackStopsOnlyItsOwnPrograms(t *testing.T) {
	s := ownSet(t, map[string]string{"acme.toml": strings.Replace(smallPack, "why =", "why", 1), ".#acme.toml": "'kubectl'"})
	if _, err := s.Judge(callOf("acmectl list"), Host{}); err == nil || !strings.Contains(err.Error(), "acme.toml:8: ") {
		t.Errorf("got %v", err)
	}
	if _, err := s.Judge(callOf("kubectl get pods"), Host{}); err != nil {
		t.Error(err)
	}
}

func TestADisabledRuleLeavesTheOthers(t *testing.T) {
	host := Host{Disabled: func(id rule.ID) bool { return id == "kubernetes.storage" }}
	for command, want := range map[string]bool{"kubectl delete pvc data": false, "kubectl delete pvc --all": true} {
		if refusal, _ := Load([]string{all}, "").Judge(callOf(command), host); (refusal != nil) != want {
			t.Errorf("%s: got %v", command, refusal)
		}
	}
}
