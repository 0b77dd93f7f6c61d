package analyze

import (
	"testing"

	"rmguard/shells"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

func effectsIn(system paths.OS, dialect shells.Dialect, command string, watch func(string) bool) []shells.Effect {
	disk := worlds[system]
	return Effects(Input{Machine: disk, Command: command, Dialect: dialect, Cwd: disk.Home() + "/code/app", Watch: watch})
}

var worlds = map[paths.OS]paths.Machine{paths.Linux: testkit.MemoryWorld(paths.Linux), paths.Windows: testkit.MemoryWorld(paths.Windows)}

func systemOf(onWindows bool) paths.OS {
	if onWindows {
		return paths.Windows
	}
	return paths.Linux
}

func addCases(f *testing.F) {
	for _, c := range testkit.Cases(f) {
		f.Add(c.Command, uint8(c.Dialect()), c.OS == "windows")
	}
}

// FuzzPrefilter shows that whatever the prefilter passes has no effect.
func FuzzPrefilter(f *testing.F) {
	addCases(f)
	for _, command := range []string{`ls -la "a b" | grep 'rm -rf' 2>&1 && git status; A=1 find . -name x >/dev/null`, `Get-ChildItem $HOME | Select-Object Name; git log`, `dir /s "a b" & echo x 2>nul `, `0 Rm$0[0`, `0 "Rm$a[0"`} {
		for dialect := range uint8(4) {
			f.Add(command, dialect, dialect > 1)
		}
	}
	watch := func(program string) bool { return program == "psql" }
	f.Fuzz(func(t *testing.T, command string, dialect uint8, onWindows bool) {
		p := Prefilter{Watch: watch}
		if d := shells.Dialect(dialect % 4); !p.MayHaveEffect(command, d) {
			if effects := effectsIn(systemOf(onWindows), d, command, watch); len(effects) > 0 {
				t.Fatalf("%v %q passes the prefilter, but has %+v", d, command, effects[0])
			}
		}
	})
}

// FuzzEffects runs every front end and the evaluator, which must end without a panic and name only canonical paths.
func FuzzEffects(f *testing.F) {
	addCases(f)
	f.Fuzz(func(t *testing.T, command string, dialect uint8, onWindows bool) {
		system := systemOf(onWindows)
		for _, effect := range effectsIn(system, shells.Dialect(dialect%8), command, nil) {
			if path := effect.Target.Path; path != "" && effect.Kind != shells.Wipe && path[0] != '/' && !system.IsAbs(path) {
				t.Fatalf("%q has the target %q", command, path)
			}
		}
	})
}
