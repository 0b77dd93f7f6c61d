package gitrules

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"rmguard/hook/rule"
	"rmguard/resolve_linux"
	"rmguard/shells"
	"rmguard/shells/analyze"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

// firstCommit is where each test starts: a clean repository with a.txt, b.txt, src/m.go and docs/d.md.
const firstCommit = `git init -q --template= -b main; mkdir src docs
for f in a.txt b.txt src/m.go docs/d.md; do seq 9 >$f; done; printf '.env\nout/\nnode_modules/\n' >.gitignore
git add .; git commit -qm first`

// world is a repository in a home folder that the test made.
type world struct {
	*testing.T
	home, top string
	system    paths.OS
	// adjust changes each Judge before it is used.
	adjust func(*Judge)
	script string
	env    map[string]string // of the hook
}

func newWorld(t *testing.T, setup string) *world {
	testkit.Need(t, "git")
	home := paths.Resolve(resolve_linux.Machine{}, "", t.TempDir(), true).Path
	w := &world{T: t, home: home, top: home + "/app", adjust: func(*Judge) {}}
	testkit.WriteFile(t, home+"/.gitconfig", "[user]\nname = dev\nemail = dev@example.invalid\n[protocol \"file\"]\nallow = always\n")
	if err := os.Mkdir(w.top, 0o755); err != nil {
		t.Fatal(err)
	}
	w.run(firstCommit + "\n" + setup)
	return w
}

func (w *world) run(script string) {
	w.Helper()
	shell := exec.Command("sh", "-ec", script)
	shell.Dir, shell.Env = w.top, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + w.home, "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true"}
	if out, err := shell.CombinedOutput(); err != nil {
		w.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// withGrammar is the real disk under another system's rules for names.
type withGrammar struct {
	paths.Machine
	system paths.OS
}

func (m withGrammar) OS() paths.OS { return m.system }

func (w *world) judge() *Judge {
	disk := testkit.WithHome{Machine: resolve_linux.Machine{}, Dir: w.home, Env: map[string]string{"GIT_CONFIG_NOSYSTEM": "1"}}
	maps.Copy(disk.Env, w.env)
	j := &Judge{
		Machine: withGrammar{disk, w.system},
		Cwd:     w.top,
		InForce: func(rule.ID) bool { return true },
		IsGenerated: func(path string, _ bool) bool {
			return strings.HasSuffix(path, "/node_modules") || strings.HasSuffix(path, "/out")
		},
		IsScratch: func(string) bool { return false },
	}
	w.adjust(j)
	return j
}

// outcome joins the outcomes of a command's git effects.
func (w *world) outcome(command string) (all Outcome) {
	j := w.judge()
	for _, effect := range analyze.Effects(analyze.Input{Machine: j.Machine, Command: command, Cwd: w.top, Script: w.script, GitAlias: j.Alias, GitListing: j.Listing}) {
		if effect.Kind == shells.Git {
			one := j.Outcome(&effect)
			all.Refusal, all.Unlisted = cmp.Or(all.Refusal, one.Refusal), cmp.Or(all.Unlisted, one.Unlisted)
			all.Losses, all.Scope = append(all.Losses, one.Losses...), append(all.Scope, one.Scope...)
			all.Applies, all.Removes = append(all.Applies, one.Applies...), append(all.Removes, one.Removes...)
		}
	}
	return all
}

func (o Outcome) rule() rule.ID {
	if o.Refusal == nil {
		return ""
	}
	return o.Refusal.Rule
}

// lost lists the losses from the repository's top. One that is not on the disk has "=" and its last line after it.
func (w *world) lost(o Outcome) string {
	var names []string
	for _, loss := range o.Losses {
		name := w.relative(loss.Path)
		if loss.Content != nil {
			data, _, err := loss.Content()
			if err != nil {
				w.Errorf("%s: %v", name, err)
			}
			lines := strings.Fields("- " + string(data))
			name, _, _ = strings.Cut(name, "-") // the id in a label
			if last := lines[len(lines)-1]; len(last) < 40 {
				name += "=" + last
			}
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func (w *world) relative(paths ...string) string {
	return strings.NewReplacer(w.top+"/", "", w.home+"/", "../").Replace(strings.Join(paths, " "))
}
