package agents

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

func posixHost(t *testing.T) Host {
	t.Helper()
	h := newHost(t)
	if h.windows() {
		t.Skip("these entries are for a POSIX shell")
	}
	return h
}

const cursorsPass = `{"permission":"allow"}` + "\n"

func withCommandHooks() []*Agent { return slices.DeleteFunc(All(), isPlugin) }

func TestSyncedSettingsHoldInAnotherHome(t *testing.T) {
	hook := builtHook(t)
	for _, a := range withCommandHooks() {
		t.Run(a.Name, func(t *testing.T) {
			first := posixHost(t)
			mustInstall(t, first, a)
			second := posixHost(t)
			placeBoth(t, second, hook)
			write(t, a.path(second), read(t, a.path(first)))
			if found := a.prove(second, registered(t, second, a)); len(found) > 0 {
				t.Errorf("got %+v", found)
			}
		})
	}
}

func TestDoctorNamesAHookFromAnotherMachine(t *testing.T) {
	hook := builtHook(t)
	for _, a := range withCommandHooks() {
		for _, system := range []string{"darwin", "windows"} {
			h := posixHost(t)
			placeBoth(t, h, hook)
			other := h
			other.OS, other.Dir = system, "/Users/someone else/.rmguard"
			if a == &antigravity { // which cannot quote a path on Windows
				other.Dir = "/Users/someone/.rmguard"
			}
			text, err := a.registry.add(other, "")
			must(t, err)
			write(t, a.path(h), text)
			got := a.Status(h)
			if f := got.Findings[0]; got.State != Unprotected || f.ID != "hook-elsewhere" || !f.Fixable || !strings.Contains(f.Message, other.Dir) {
				t.Errorf("%s from %s: %+v", a.Name, system, got)
			}
			if mustInstall(t, h, a); strings.Contains(read(t, a.path(h)), other.Dir) {
				t.Errorf("%s from %s still has\n%s", a.Name, system, read(t, a.path(h)))
			}
		}
	}
}

func TestOnlyAGuardsEntryEverBlocks(t *testing.T) {
	for _, a := range withCommandHooks() {
		t.Run(a.Name, func(t *testing.T) {
			h := posixHost(t)
			mustInstall(t, h, a)
			for _, p := range slices.DeleteFunc(registered(t, h, a).entries, func(p place) bool { return p.role.guards() || p.isNotice() }) {
				if p.OnFailure != "" || p.FailClosed || p.HermesFailClosed {
					t.Errorf("%+v blocks on a failure", p.entry)
				}
				if a == &hermes {
					continue // which uses no shell, and takes no exit code from these events for a refusal
				}
				program := h.installed(slot{role: p.role}.program())
				_ = os.Remove(program)
				missing := a.launch(probe{place: p, dir: h.Work})
				must(t, replaceProgram(program, "#!/bin/sh\necho 'unknown command' >&2\nexit 2\n"))
				for _, got := range []answer{missing, a.launch(probe{place: p, dir: h.Work})} {
					if got.stdout = strings.TrimPrefix(got.stdout, cursorsPass); got != (answer{}) {
						t.Errorf("%s: %v", p.role, got)
					}
				}
			}
		})
	}
}

func TestAWatchingEntryIsSilentOverABrokenPayload(t *testing.T) {
	hook := builtHook(t)
	for _, a := range withCommandHooks() {
		t.Run(a.Name, func(t *testing.T) {
			h := posixHost(t)
			placeHook(t, h, hook)
			mustInstall(t, h, a)
			broken := *a
			broken.payload, broken.shellPayload = "{broken", ""
			for _, p := range registered(t, h, a).entries {
				got := broken.launch(probe{place: p, dir: h.Work})
				if p.role.watches() && got != (answer{}) || p.role == shellRole && !strings.Contains(got.String(), "[bad-input]") {
					t.Errorf("%s: %v", p.role, got)
				}
			}
		})
	}
}

func TestProjectEntries(t *testing.T) {
	hook := builtHook(t)
	for _, a := range slices.DeleteFunc(withCommandHooks(), func(a *Agent) bool { return !a.HasProjectSettings() }) {
		t.Run(a.Name, func(t *testing.T) {
			h := posixHost(t).ForProject()
			before := testkit.Snapshot(t, h.Work, false)
			mustInstall(t, h, a)
			r, text := registered(t, h, a), read(t, a.path(h))
			fromWindows := h
			fromWindows.OS = "windows"
			if same, _ := a.registry.add(fromWindows, ""); same != text || strings.Contains(text, h.Home) {
				t.Errorf("the entries depend on the machine:\n%s", text)
			}
			for _, p := range r.entries {
				got := a.launch(probe{place: p, dir: h.Work, subject: canaryCommand})
				if got.stdout = strings.TrimPrefix(got.stdout, cursorsPass); got != (answer{}) {
					t.Errorf("without rmguard, %s: %v", p.role, got)
				}
			}
			tools := os.Getenv("PATH")
			t.Setenv("PATH", tools+":"+filepath.Dir(hook))
			onPath := a.prove(h, r)
			t.Setenv("PATH", tools)
			placeBoth(t, h, hook)
			if found := append(onPath, a.prove(h, r)...); len(found) > 0 {
				t.Errorf("with rmguard: %+v", found)
			}

			user := h
			user.Project = ""
			if uninstall(t, user, a); read(t, a.path(h)) != text {
				t.Error("the user's uninstall changed the team's file")
			}
			if uninstall(t, h, a); testkit.Snapshot(t, h.Work, false) != before {
				t.Errorf("left\n%s", testkit.Snapshot(t, h.Work, false))
			}
		})
	}
}
