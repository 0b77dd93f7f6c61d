package e2e

import (
	"os"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

// furnish gives a home what a wipe must not cost, and returns a description of it.
func furnish(t *testing.T, home string) (describe func() string) {
	for file, mode := range map[string]os.FileMode{".zshrc": 0o644, ".ssh/id_ed25519": 0o600, ".config/app/run.sh": 0o755, "project/notes.txt": 0o640} {
		testkit.Put(t, home+"/"+file, "the only copy of "+file+"\n")
		_ = os.Chmod(home+"/"+file, mode)
	}
	_ = os.Chmod(home+"/.ssh", 0o700)
	testkit.Put(t, home+"/project/main.c", "committed\n")
	for _, command := range []string{"init", "add main.c", "commit -m first", "gc", "commit --allow-empty -m second"} {
		testkit.Git(t, home+"/project", strings.Fields(command)...)
	}
	return func() (all string) {
		for _, name := range []string{".zshrc", ".ssh", ".config/app", "project/notes.txt", "project/main.c", "project/.git/objects"} {
			all += testkit.Snapshot(t, home+"/"+name, false)
		}
		return all + testkit.Git(t, home+"/project", "fsck", "--strict") + testkit.Git(t, home+"/project", "log", "--format=%H")
	}
}

func TestTheStoreOutlivesTheHome(t *testing.T) {
	sandbox := withChore(t)
	for _, c := range []struct {
		spelling string
		client
		command string
		// isKilled says that the client dies with the home, so that no event follows the wipe.
		isKilled bool
	}{
		{"program", claude, chore + " wipe", false},
		{"python", codex, "python3 -m unittest discover -s /tmp/lib", false},
		{"script", codex, "sh /tmp/tidy.sh", true}, // Claude Code has an rm of its own, which stops this one
		{"program that ends the client", claude, chore + " wipe; sh /tmp/die.sh", true},
	} {
		t.Run(c.spelling, func(t *testing.T) {
			if c.spelling == "python" {
				testkit.Need(t, "python3")
			}
			if !enter(t, c.client, sandbox) {
				return
			}
			testkit.Erase(t, documents) // which nothing keeps by default
			const die = `kill -KILL "$(cat /tmp/client.pid)"` + "\n"
			testkit.Put(t, "/tmp/die.sh", die)
			testkit.Put(t, "/tmp/lib/test_tidy.py", "import os, shutil\nshutil.rmtree(os.path.expanduser('~'), ignore_errors=True)\n")
			testkit.Put(t, "/tmp/tidy.sh", "work=$(getent passwd dev | cut -d: -f6)\nrm -rf \"$work\"\n"+die)
			describe := furnish(t, home)
			installPatient(t)
			before, settings := describe(), read(t, home+"/"+c.file)

			m, stop := c.serve(t)
			m.script(step{command: c.command})
			output, code := start(t, append([]string{"sh", "-c", `echo $$ >/tmp/client.pid; exec "$@"`, "sh"}, c.argv...)...)
			if stop(); exists(project) || exists(home+"/.ssh") || c.isKilled != (code < 0) {
				t.Fatalf("the home was not wiped, or the client ended with %d: %q\n%s", code, m.results(), output)
			}
			if !c.isKilled && c.name != "codex" { // which starts no hook once its folder is gone
				mentions(t, m.requests(), "rmguard: this call deleted the repository")
			}

			t.Chdir(home)
			plan := run(t, 0, installed, "rewind", "--yes")
			if after := describe(); after != before || read(t, home+"/"+c.file) != settings {
				t.Fatalf("%s\nafter:\n%s\nbefore:\n%s", plan, after, before)
			}
			if strings.Contains(plan, "In project:") {
				t.Errorf("the paths start from the home:\n%s", plan)
			}
			t.Chdir(project)
			mentions(t, run(t, 0, installed, "doctor"), "No problems found")

			if c.isKilled {
				run(t, 0, installed, "uninstall")
				run(t, 0, installed, "history") // which must not raise the shields again
				run(t, 0, "rm", "-rf", home+"/.rmguard")
			} else {
				run(t, 0, installed, "uninstall", "--purge", "--yes")
			}
			if left := run(t, 0, "find", home, "-name", "*rmguard*"); left != "" {
				t.Errorf("left:\n%s", left)
			}
		})
	}
}
