package analyze

import (
	"slices"
	"strings"
	"testing"

	"rmguard/shells"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

func TestAListSaysWhereItComesFrom(t *testing.T) {
	const app = "/home/dev/code/app"
	for command, want := range map[string]string{
		"grep -rl x src | xargs rm":                          "in /src",
		"grep -l x README.md | xargs rm":                     "/README.md",
		"git status -s docs | awk '{print $2}' | xargs rm":   "in /docs",
		"git ls-files -o --exclude-standard docs | xargs rm": "in /docs by ls-files -o --exclude-standard docs",
		"rm $(git ls-files -m | sort)":                       "in  by ls-files -m",
		"git add -A; git ls-files -m | xargs rm":             "in ",
		"git ls-files -o --with-tree=HEAD | xargs rm":        "in ",
		"git ls-files -o | xargs -I{} rm {}.bak":             "in ",
		"echo ./notes.txt | grep -w ./notes.txt | xargs rm":  "/notes.txt",
		"printf './a\\n./ab\\n' | grep -w ./a | xargs rm":    "/a",
		"echo a. | grep -v 'a\\<' | xargs rm":                "/a.",
		"rm $(echo txt.seton | rev)":                         "/notes.txt",
		"du -a src | sort -n | cut -f2 | xargs rm":           "picked in /src",
		"printf 'notes.txt\\n' > /tmp/l; xargs rm < /tmp/l":  "/notes.txt",
	} {
		var got []string
		for _, effect := range effectsIn(paths.Linux, shells.Bash, command, nil) {
			if effect.Kind == shells.Delete {
				got = append(got, describeTarget(effect.Target, app))
			}
		}
		if !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestEditingSortedLinesDoesNotMakeTheirOrderKnown(t *testing.T) {
	for _, edit := range []string{"sed 's/z$//'", "cut -c1", "grep -o '[ab]'", "tr -d z", "awk -Fz '{print $1}'", "cut -dz -f1", "awk '{sub(/z/, \"\")}1'", "rev | cut -c2", "uniq | cut -c1", `sed -E 's/(.)z/\1/'`, "xargs -n1 | cut -c1"} {
		command := `printf 'bz\naz\n' | sort | ` + edit + " | tail -n 1 | xargs rm"
		takesLast := func(effect shells.Effect) bool { return effect.Target.Path == "/home/dev/code/app/b" }
		if !slices.ContainsFunc(effectsIn(paths.Linux, shells.Bash, command, nil), takesLast) {
			t.Errorf("%s spares b", command)
		}
	}
}

// docs/architecture.md follows this command.
func TestTheWorkedExample(t *testing.T) {
	var got []string
	for _, effect := range effectsIn(paths.Linux, shells.Bash, "cd out; du -a . | sort -rn | cut -f2 | xargs rm -f", nil) {
		if pick := effect.Target.Pick; effect.Kind == shells.Delete && pick != nil && pick.Empties("", false) {
			got = append(got, effect.Target.Path)
		}
	}
	if want := []string{"/home/dev/code/app/out", "/home/dev/code/app"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func describeTarget(target shells.Target, root string) string {
	path := strings.TrimPrefix(target.Path, root)
	switch {
	case target.ListedBy != nil:
		return "in " + path + " by " + strings.Join(target.ListedBy.Args, " ")
	case target.Inside:
		return "in " + path
	case target.Pick != nil:
		return "picked in " + path
	}
	return path
}

func TestANumberThatIsNotWorkedOutCoversTheNumberedFiles(t *testing.T) {
	disk := testkit.MemoryWorld(paths.Linux)
	for _, name := range []string{"ch1.md", "ch22.md", "chx.md"} {
		disk.Write("/tmp/book/"+name, "x")
	}
	var got []string
	for _, effect := range Effects(Input{Machine: disk, Cwd: "/tmp/book", Command: "for i in $(seq 30); do rm ch$i.md; done"}) {
		if effect.Target.Kind == paths.File {
			got = append(got, effect.Target.Path)
		}
	}
	if want := []string{"/tmp/book/ch1.md", "/tmp/book/ch22.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// FuzzEmbeddedLanguages gives any text to each reader that a command reaches only through a file or an argument.
func FuzzEmbeddedLanguages(f *testing.F) {
	for _, c := range testkit.Cases(f) {
		if c.Family == "awk-runs" {
			_, program, _ := strings.Cut(c.Command, "awk '")
			f.Add(strings.TrimSuffix(program, "'"))
		}
		isComposeOrPHP := c.Family == "compose-bind-mount" || c.Family == "php-escapeshellarg"
		if isComposeOrPHP || c.Command == "just reset" || c.Command == "task fresh" || c.Command == "mise run reset" {
			for _, text := range c.Files {
				f.Add(text)
			}
		}
	}
	f.Add(":\nall: a")
	f.Add(`/x/!d; s/^\(.*\)$/rm "&"/gp; 1,3d`)
	f.Fuzz(func(t *testing.T, source string) {
		disk := testkit.MemoryWorld(paths.Linux)
		for name := range strings.FieldsSeq("justfile Taskfile.yml mise.toml composer.json Rakefile a.bats test_a.py compose.yaml a.php") {
			disk.Write("/tmp/p/"+name, source)
		}
		quoted := shells.Bash.Quote(source)
		command := "du -a . | awk " + quoted + " | sh; du -a . | sed " + quoted + " | sh; " +
			"just; just all x; task; task all; mise run all; composer reset; rake reset; bats a.bats; pytest test_a.py; " +
			"docker compose run web; php a.php; rm $(echo ab/c | grep -oE " + quoted + ") $(echo ab/c | grep -P " + quoted + ")"
		for _, effect := range Effects(Input{Machine: disk, Cwd: "/tmp/p", Command: command}) {
			if path := effect.Target.Path; path != "" && effect.Kind != shells.Wipe && path[0] != '/' {
				t.Fatalf("%q has the target %q", source, path)
			}
		}
	})
}
