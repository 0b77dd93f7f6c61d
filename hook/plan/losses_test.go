package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rmguard/hook/agent"
	"rmguard/hook/places"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

// saved lists the files of an inventory, with ! after one that must be copied and ? after one that is probably regenerable.
func saved(p *Plan) string {
	var names []string
	for _, item := range p.Inventory().Items {
		name := strings.Replace(strings.TrimPrefix(item.Path, workspace+"/"), home, "~", 1)
		if !item.IsUnlinked() {
			name += "!"
		}
		if item.Worth != places.Precious {
			name += "?"
		}
		if item.Kind != paths.Dir {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestWhatIsSaved(t *testing.T) {
	s := setting{
		files: map[string]string{
			"src/out/a.csv": "", "src/__pycache__/a.pyc": "", "src/.cache/CACHEDIR.TAG": "", "/tmp/tpl/docs/a.md": "", "/tmp/tpl/docs/new.md": "",
			"tidy.sh": "rm notes.txt", "~/lab/a/b.txt": "", "~/pics/1/a.jpg": "", "~/pics/2/a.jpg": "", "~/pics/2/b.jpg": "",
		},
		links: map[string]string{"rc": "~/.bashrc"},
	}
	for _, c := range []struct {
		call any
		want string
	}{
		{"rm -r src", "src/main.go src/out/a.csv? src/util/u.go"},
		{"rm src; rmdir docs; rm -f absent", ""},
		{"rm -rf node_modules .venv /tmp/work ~/.cache/pip", ""},
		{"rm -r build debug.log", "build/o? debug.log?"},
		{"find . -name '*.csv' -delete", "src/out/a.csv?"},
		{"sh tidy.sh", "notes.txt"},
		{"shred -u notes.txt", ""},
		{"echo x > notes.txt", "notes.txt!"},
		{"echo x >> notes.txt; chmod +x notes.txt; echo x > new.txt", ""},
		{"echo x >> docs/a.md; rm -r docs", "docs/a.md!"},
		{"echo x > rc", "~/.bashrc!"},
		{"rm rc", "rc"},
		{"mv notes.txt README.md", "README.md"},
		{"mv notes.txt old.txt && echo x > notes.txt", "notes.txt!"},
		{"mv notes.txt old.txt; rm old.txt", "notes.txt"},
		{"mv notes.txt a; mv a b; echo > b", "notes.txt!"},
		{"mv notes.txt /tmp/work/; rm -r /tmp/work", "notes.txt"},
		{"mv docs old; rm old/*.md", "docs/a.md"},
		{"mv docs old; rm *.txt", "notes.txt"},
		{"mv *.md tmp/; rm tmp/README.md", "README.md"},
		{"for f in notes.txt README.md; do mv $f ../sorted; done", "notes.txt"},
		{`mv notes.txt "clip-$(tool).txt"`, "notes.txt"},
		{"find ~/pics -type f | xargs mv -t docs", "~/pics/1/a.jpg ~/pics/2/a.jpg"},
		{"cp -r /tmp/tpl/. .", "docs/a.md!"},
		{`rm "docs/$(tool).md"`, "docs/a.md!"},
		{"grep -rl x ~/lab | xargs rm", "~/lab/a/b.txt!"},
		{"cd ~/lab; tool | xargs rm", "~/lab/a/b.txt!"},
		{write("notes.txt", ""), "notes.txt!"},
		{write("new.txt", ""), ""},
		{edit("rc", "x", "y"), "~/.bashrc!"},
		{remove("notes.txt"), "notes.txt"},
		{move("notes.txt", "README.md"), "README.md!"},
		{"apply_patch <<'E'\n*** Begin Patch\n*** Delete File: notes.txt\n*** End Patch\nE", "notes.txt"},
		// A refusal may be lifted.
		{"rm -r ~/Pictures; rm ~/Desktop/*; rm notes.txt", "notes.txt ~/Desktop/todo.txt ~/Pictures/a.jpg"},
	} {
		if got := saved(s.decide(c.call)); got != c.want {
			t.Errorf("%+v:\n got %s\nwant %s", c.call, got, c.want)
		}
	}
	if got := saved(setting{config: "undo = false"}.decide("rm notes.txt")); got != "" {
		t.Errorf("with undo off: %s", got)
	}
}

func TestTooBigToUndo(t *testing.T) {
	large := strings.Repeat("x", 1<<20+1)
	s := setting{config: "allow = [\"~/spare\"]\n[limits]\nundo_save_files = 3\nundo_save_mib = 1", files: map[string]string{
		"data/a": "", "data/b": "", "data/c": "", "data/d": "", "model.pt": large, "~/lab/model.pt": large, "~/lab/notes": "",
		"~/spare/model.pt": large, "build/model.pt": large, "train.log": large, "tidy.sh": "rm -r data",
	}}
	s.refuses(t, rule.TooBigToUndo, "rm -r data", "rm data/*", "rm data/a data/b; rm data/c data/d", "rm model.pt", "rm ~/lab/model.pt",
		"echo > model.pt", "mv notes.txt model.pt", "grep -rl x ~/lab | xargs rm", write("model.pt", ""))
	s.passes(t, "rm data/[abc]", "rm -r build train.log", "rm ~/spare/model.pt", "mv model.pt old.pt; echo > model.pt", "echo >> model.pt", "sh tidy.sh",
		`rm ~/lab/"$(tool)"`, "shred -u model.pt")
	if p := s.decide("rm -r ~/lab"); saved(p) != "~/lab/notes" || len(p.Inventory().Gaps) != 1 {
		t.Errorf("small files go first: %s, %+v", saved(p), p.Inventory().Gaps)
	}
	s.config = `disable = ["too-big-to-undo"]` + "\n" + s.config
	s.passes(t, "rm -r data", "rm model.pt")
}

func TestAWideTreeIsNotListedWhole(t *testing.T) {
	s := setting{config: "[limits]\nundo_save_files = 50", files: map[string]string{}}
	for i := range 40 * 40 {
		s.files[fmt.Sprint("data/", i/40, "/", i%40)] = ""
	}
	disk := listingDisk{s.disk(), new(int)}
	if p := Decide(disk, agent.Action{Cwd: workspace, Command: "rm -r data"}); p.Refused() == nil || *disk.entries > 400 {
		t.Errorf("listed %d entries, refused: %+v", *disk.entries, p.Refused())
	}
}

type listingDisk struct {
	paths.Machine
	entries *int
}

func (d listingDisk) List(dir string, limit int) ([]paths.Entry, error) {
	entries, err := d.Machine.List(dir, limit)
	*d.entries += len(entries)
	return entries, err
}

func TestADeleteOnAShareThatCannotBeReadIsRefused(t *testing.T) {
	action := agent.Action{Cwd: "C:/Users/dev/code/app", Dialect: shells.PowerShell, Command: `Remove-Item -Recurse \\nas\team\reports\q1`}
	if refused := Decide(testkit.MemoryWorld(paths.Windows), action).Refused(); refused == nil || refused.Refusal.Rule != rule.TooBigToUndo {
		t.Errorf("%+v", refused)
	}
}
