package agents

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"rmguard/cmd/internal/agents/settings"
	"rmguard/testdata/testkit"
)

// setUpBy is a machine that the first or second release set up, with today's programs in place as after an update.
func setUpBy(t *testing.T, release, hook string) Host {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", release+"_release.txtar"))
	must(t, err)
	h := newHost(t)
	if h.windows() {
		t.Skip("the entries were written on Linux")
	}
	placeBoth(t, h, hook)
	var rehash []string
	for _, file := range archive.Files {
		text := strings.ReplaceAll(string(file.Data), "HOME", h.Home)
		write(t, filepath.Join(h.Home, file.Name), text)
		rehash = append(rehash, "SHA256("+file.Name+")", digest(text))
	}
	write(t, manifestPath(h.Dir), strings.NewReplacer(rehash...).Replace(read(t, manifestPath(h.Dir))))
	return h
}

func findingIDs(s Status) (ids []string) {
	for _, f := range s.Findings {
		ids = append(ids, f.ID)
	}
	return ids
}

func TestUpgrade(t *testing.T) {
	hook := builtHook(t)
	for _, c := range []struct {
		release, lacks string
		covers         []Cover
		agents         []*Agent
	}{
		{"first", "file tools, checkpoints and call points", []Cover{ShellCommands}, []*Agent{&claude, &gemini, &cursor, &hermes, &copilot, &qwen}},
		{"second", "for call points", []Cover{ShellCommands, FileTools, Checkpoints},
			[]*Agent{&claude, &gemini, &cursor, &hermes, &copilot, &qwen, &opencode, &pi, &amp, &cline, &kimi, &droid}},
	} {
		for _, a := range c.agents {
			t.Run(c.release+"/"+a.Name, func(t *testing.T) {
				h := setUpBy(t, c.release, hook)
				i, err := Open(h, Options{DryRun: true})
				must(t, err)
				original, known := i.original(a.path(h))
				if !known {
					t.Fatal("the manifest did not open")
				}
				old := a.Prove(h)
				lacks := func(f Finding) bool { return strings.Contains(f.Message, c.lacks) && f.Fixable }
				if old.State != Protected || !slices.Equal(old.Covers, c.covers) || !slices.ContainsFunc(old.Findings, lacks) {
					t.Errorf("before: %+v", old)
				}
				mustInstall(t, h, a)
				if now := a.Prove(h); now.State != Protected || now.PartlyCovered() || slices.Contains(findingIDs(now), "entries-missing") {
					t.Errorf("after: %+v", now)
				}
				uninstall(t, h, a)
				if now, _ := settings.Read(a.path(h)); now != original {
					t.Errorf("uninstall left %+v, want %+v", now, original)
				}
			})
		}
	}
}

func TestCrushsEarlierEntriesStillCount(t *testing.T) {
	if got := crush.Prove(setUpBy(t, "second", builtHook(t))); got.State != Protected {
		t.Errorf("%+v", got)
	}
}

// Such a version ignores the whole file over an event that it does not know.
func TestAnOldClaudeCodeGetsNoFailureEvent(t *testing.T) {
	hook, h := builtHook(t), posixHost(t)
	placeBoth(t, h, hook)
	mustInstall(t, h, &claude)
	testkit.WriteFile(t, filepath.Join(os.Getenv("PATH"), "claude"), "#!/bin/sh\necho '2.0.50 (Claude Code)'\n")
	before := claude.Prove(h)
	mustInstall(t, h, &claude)
	if after := claude.Status(h); before.State != Unprotected || len(after.Findings) > 0 || strings.Contains(read(t, claude.path(h)), "PostToolUseFailure") {
		t.Errorf("before: %+v\nafter: %+v", before, after)
	}
}

// Consent is tied to an entry's text and, in Codex, to its position.
func TestAnUpgradeLeavesApprovedEntriesAlone(t *testing.T) {
	hook := builtHook(t)
	for _, release := range []string{"first", "second"} {
		for _, a := range []*Agent{&codex, &hermes} {
			t.Run(release+"/"+a.Name, func(t *testing.T) {
				h := setUpBy(t, release, hook)
				before, err := a.registry.read(h, read(t, a.path(h)))
				must(t, err)
				mustInstall(t, h, a)
				for _, was := range before.entries {
					is := inRole(registered(t, h, a).entries, was.role)[0]
					if was.entry != is.entry || was.matcher != is.matcher || a == &codex && was.item != is.item {
						t.Errorf("%+v became %+v", was, is)
					}
				}
			})
		}
	}
}

func TestEachOfHermessEventsNeedsConsent(t *testing.T) {
	hook, h := builtHook(t), newHost(t)
	placeBoth(t, h, hook)
	mustInstall(t, h, &hermes)
	allowlist := hermesAllowlist{}.file(hermes.folder(h))
	write(t, allowlist, strings.Replace(read(t, allowlist), "pre_llm_call", "other", 1))
	got := hermes.Status(h)
	if got.State != Protected || !slices.Equal(got.Covers, []Cover{ShellCommands, FileTools, CallPoints}) || !slices.Equal(findingIDs(got), []string{"awaiting-trust"}) {
		t.Errorf("got %+v", got)
	}
}

func TestHermesProfiles(t *testing.T) {
	hook := builtHook(t)
	h := newHost(t)
	placeBoth(t, h, hook)
	mustInstall(t, h, &hermes)
	root := hermes.folder(h)
	coder := filepath.Join(root, "profiles", "coder", "config.yaml")
	write(t, coder, "model: x\n")
	if got := hermes.Status(h); got.State != Unprotected || !strings.Contains(got.Findings[0].Message, coder) {
		t.Errorf("with a new profile: %+v", got)
	}
	t.Setenv("HERMES_HOME", filepath.Dir(coder))
	mustInstall(t, h, &hermes)
	if got := hermes.Status(h); got.State != Protected || !slices.Equal(got.Profiles, []string{filepath.Join(root, "config.yaml")}) {
		t.Errorf("from inside the profile: %+v", got)
	}
	uninstall(t, h, &hermes)
	if left, _ := os.ReadDir(filepath.Dir(coder)); read(t, coder) != "model: x\n" || len(left) != 1 {
		t.Errorf("left %v and %q", left, read(t, coder))
	}
}

func TestInstallKeepsTheShellOption(t *testing.T) {
	for _, option := range []string{"--shell zsh", "--shell=zsh", "--shell cmd", "--shell posix"} {
		h := newHost(t)
		write(t, claude.path(h), `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"command":"/old/rmguard-hook `+option+`"}]}]}}`)
		mustInstall(t, h, &claude)
		again := mustInstall(t, h, &claude)
		if got := registered(t, h, &claude).entries[0].shellOption(); strings.Join(got, " ") != option || len(again.Changes) > 0 {
			t.Errorf("%s became %q", option, got)
		}
	}
}

func TestUninstallAfterAnEditThatWasTakenBack(t *testing.T) {
	const original = "{ \"hooks\": { } }\n"
	h := newHost(t)
	write(t, claude.path(h), original)
	mustInstall(t, h, &claude)
	write(t, claude.path(h), strings.Replace(read(t, claude.path(h)), hookName, "elsewhere/"+hookName, 1))
	mustInstall(t, h, &claude)
	if uninstall(t, h, &claude); read(t, claude.path(h)) != original {
		t.Errorf("got %q", read(t, claude.path(h)))
	}
}

func TestClaudesMatchersCatchGrokAndDevin(t *testing.T) {
	slots := claude.registry.(hookList).slots()
	for at, tools := range [][]string{{"Bash", "run_terminal_command", "exec"}, {"Write", "NotebookEdit", "search_replace", "edit"}} {
		for _, tool := range tools {
			if !slices.Contains(strings.Split(slots[at].matcher, "|"), tool) {
				t.Errorf("%s misses %s", slots[at].matcher, tool)
			}
		}
	}
}
