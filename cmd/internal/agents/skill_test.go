package agents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

func skillOf(h Host, a *Agent) string { return a.skillPath(h, a.folder(h)) }

func TestASharedSkillGoesWithTheLastOfItsAgents(t *testing.T) {
	h := newHost(t)
	h.Dir = filepath.Join(h.root, "my guard")
	write(t, filepath.Join(h.Home, ".agents", "skills", "other", "SKILL.md"), "mine\n")
	before := testkit.Snapshot(t, h.Home, false)
	mustInstall(t, h, &gemini)
	mustInstall(t, h, &copilot)
	uninstall(t, h, &gemini)
	if text := read(t, skillOf(h, &copilot)); !strings.Contains(text, h.TypedProgram()) || strings.Contains(text, "~/") {
		t.Errorf("the skill does not name the program that is here:\n%s", text)
	}
	uninstall(t, h, &copilot)
	if after := testkit.Snapshot(t, h.Home, false); after != before {
		t.Errorf("was\n%s\nis\n%s", before, after)
	}
}

func TestAUsersSkillOfTheSameNameIsLeftAlone(t *testing.T) {
	h := newHost(t)
	write(t, skillOf(h, &claude), "mine\n")
	mustInstall(t, h, &claude)
	if uninstall(t, h, &claude); read(t, skillOf(h, &claude)) != "mine\n" {
		t.Error("it was changed")
	}
}

func TestTheGuardIsInstalledEvenWhereTheSkillCannotBe(t *testing.T) {
	h := newHost(t)
	write(t, filepath.Join(claude.folder(h), "skills"), "a file")
	if result := mustInstall(t, h, &claude); len(result.Notes) != 1 || !claude.isRegistered(h) {
		t.Errorf("%+v", result)
	}
	uninstall(t, h, &claude)
}

func TestDoctorChecksTheSkill(t *testing.T) {
	h := newHost(t)
	path := skillOf(h, &claude)
	for want, change := range map[string]func(){
		"":               func() { write(t, path, "\ufeff"+strings.ReplaceAll(Skill, "\n", "\r\n")) },
		"skill-outdated": func() { write(t, path, strings.Replace(Skill, "rewind", "unwind", 1)) },
		"skill-missing":  func() { must(t, os.Remove(path)) },
	} {
		mustInstall(t, h, &claude)
		change()
		if got := findingIDs(Status{Findings: claude.skillFindings(h, claude.folder(h))}); strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
