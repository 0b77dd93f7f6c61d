package programs_test

import (
	"slices"
	"strings"
	"testing"

	"rmguard/shells"
	"rmguard/shells/analyze"
	"rmguard/shells/internal/programs"
	"rmguard/shells/paths"
	"rmguard/shells/prefilter"
	"rmguard/testdata/testkit"
)

// exampleFiles is what the examples take to exist, beside the cases' world.
const exampleFiles = "photos/a.jpg ../site/a.html ../out/a lib/a.js api/a.go public/a shop/a web/a site/a models/a backup/a db/a.sql " +
	"components/a.tsx config/a.php a.csv app.conf"

// kindsOf returns the kinds of effect that a command has, or that deleting what it prints has.
func kindsOf(row programs.Row, example string) (kinds []shells.EffectKind) {
	disk := testkit.MemoryWorld(paths.Linux)
	const cwd = "/home/dev/code/app"
	for name := range strings.FieldsSeq(exampleFiles) {
		disk.Write(paths.Linux.Clean(cwd+"/"+name), "x\n")
	}
	words := strings.Fields(example)
	for i, word := range words {
		if strings.ContainsAny(word, "*>^") {
			words[i] = shells.Bash.Quote(word)
		}
	}
	command := strings.Join(words, " ")
	if row.Does.Prints() {
		command = `rm -rf "$(` + command + `)"`
	}
	watch := func(program string) bool { return program == "dropdb" }
	for _, effect := range analyze.Effects(analyze.Input{Machine: disk, Command: command, Cwd: cwd, Watch: watch}) {
		if effect.Target.Path != "" || effect.Kind == shells.Run {
			kinds = append(kinds, effect.Kind)
		}
	}
	return kinds
}

func kindOf(action programs.Action) shells.EffectKind {
	switch action {
	case programs.RunsElsewhere:
		return shells.Run
	case programs.MovesAway:
		return shells.Move
	case programs.Copies, programs.Writes, programs.Fills, programs.Rewrites:
		return shells.Overwrite
	case programs.WipesDisk, programs.DestroysVolume:
		return shells.Wipe
	}
	return shells.Delete
}

// split returns an example's program and arguments, without the pipe or the variables in front.
func split(example string) (program string, args []string) {
	words := strings.Fields(example)
	words = words[slices.Index(words, "|")+1:]
	for strings.Contains(words[0], "=") {
		words = words[1:]
	}
	return words[0], words[1:]
}

func eachRow(t *testing.T, test func(t *testing.T, row programs.Row)) {
	for _, group := range programs.Groups() {
		for _, row := range group.Rows {
			t.Run(row.Command, func(t *testing.T) { test(t, row) })
		}
	}
}

func TestEachRowFiresOnItsExample(t *testing.T) {
	eachRow(t, func(t *testing.T, row programs.Row) {
		program, args := split(row.Fires)
		if _, applies := row.Read(args); !applies || !slices.Contains(programs.Named(program), row) {
			t.Errorf("the row does not apply to %s", row.Fires)
		}
		if !slices.Contains(kindsOf(row, row.Fires), kindOf(row.Does)) {
			t.Errorf("no %s effect: %s", kindOf(row.Does), row.Fires)
		}
		if !row.Does.Prints() && !new(prefilter.Prefilter).MayHaveEffect(row.Fires, shells.Bash) {
			t.Errorf("the prefilter passes %s", row.Fires)
		}
	})
}

func TestEachRowSparesItsTwin(t *testing.T) {
	eachRow(t, func(t *testing.T, row programs.Row) {
		// A twin may be another row's concern. It is then enough that this one does not apply.
		program, args := split(row.Spares)
		_, applies := row.Read(args)
		isAnothers := slices.ContainsFunc(programs.Named(program), func(other programs.Row) bool {
			_, otherApplies := other.Read(args)
			return otherApplies && other != row
		})
		if (applies || !isAnothers) && slices.Contains(kindsOf(row, row.Spares), kindOf(row.Does)) {
			t.Errorf("a %s effect: %s", kindOf(row.Does), row.Spares)
		}
	})
}

func TestLookingUpAllocatesNothing(t *testing.T) {
	var needed bool
	allocations := testing.AllocsPerRun(10, func() {
		rows := programs.Named("cargo")
		needed = rows.AlwaysActs() || rows.Needs("--release") || rows.Needs("test") || len(programs.Named("ls")) > 0
	})
	if allocations != 0 || needed {
		t.Errorf("%v allocations, and cargo test --release needs a look: %v", allocations, needed)
	}
}
