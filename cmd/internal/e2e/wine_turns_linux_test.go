package e2e

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

func TestTurnsAndAWipeUnderWine(t *testing.T) {
	var wine testkit.Wine
	if !testkit.Inside() {
		t.Parallel()
		wine.ReadOnly = map[string]string{testkit.WinePath("C:/release"): testkit.Build(t, "windows"), testkit.WinePath("C:/chore"): buildChore(t, "windows")}
	}
	if !wine.Enter(t) {
		return
	}
	// Wine calls the folder users, and unlike Windows never says how a name is really spelled.
	run(t, 0, "mv", testkit.WinePath("C:/Users"), testkit.WinePath("C:/users"))
	profile := testkit.WinePath("C:/users/dev")
	folder := profile + "/project"
	inFolder := func(argv ...string) *exec.Cmd {
		program := testkit.WineCommand(argv...)
		if program.Dir = profile; exists(folder) {
			program.Dir = folder
		}
		return program
	}
	a := &actor{T: t, cwd: `C:\users\dev\project`, program: func(name string, arguments ...string) *exec.Cmd {
		return inFolder(append([]string{`C:\users\dev\.rmguard\bin\` + name + ".exe"}, arguments...)...)
	}}
	output := func(program *exec.Cmd) string {
		t.Helper()
		out, err := program.CombinedOutput()
		if err != nil {
			t.Fatalf("%q: %v\n%s", program.Args, err, out)
		}
		return string(out)
	}
	rmguard := func(arguments string) string {
		t.Helper()
		return output(a.program("rmguard", strings.Fields(arguments)...))
	}
	does := func(chores string) string {
		said, _ := a.call("/c/chore/chore.exe "+chores, func() { output(inFolder(strings.Fields(`C:\chore\chore.exe ` + chores)...)) })
		return said
	}
	person(t, "cd "+profile+"; rm -r Contacts Favorites Links Saved* Searches") // which nothing keeps
	describe := furnish(t, profile)
	testkit.Put(t, profile+"/AppData/Roaming/Ledger/books.txt", "rows\n")
	testkit.Put(t, profile+"/.rmguard/config.toml", patientLimits)
	output(inFolder(`C:\release\rmguard.exe`, "install", "claude"))
	// Wine gives a file no other mode than its own.
	withoutModes := func() string { return fileMode.ReplaceAllString(describe(), "") }
	before := withoutModes()

	silent(t, a.prompt("tidy up"), does("write sub/Zoë.txt fresh"))
	mentions(t, does("remove sub remove notes.txt write new.txt new"), "this call deleted notes.txt and 1 more")
	mentions(t, does("remove ../AppData/Roaming/Ledger"), `this call deleted ~\AppData\Roaming\Ledger\books.txt`)
	mentions(t, a.stop(), "this turn deleted notes.txt and 1 more")
	mentions(t, rmguard("history"), "tidy up")
	mentions(t, rmguard("find fresh"), `sub\Zoë.txt`)
	rmguard("rewind --yes")
	if holds(t, profile+"/AppData/Roaming/Ledger/books.txt", "rows\n"); withoutModes() != before || exists(folder+"/new.txt") {
		t.Fatalf("after the rewind:\n%s", testkit.Snapshot(t, folder, false))
	}
	if rmguard("redo --yes"); exists(folder+"/notes.txt") || !exists(folder+"/new.txt") {
		t.Fatalf("after the redo:\n%s", testkit.Snapshot(t, folder, false))
	}
	rmguard(`restore notes.txt sub\Zoë.txt`)
	holds(t, folder+"/sub/Zoë.txt", "fresh\n")

	mentions(t, a.prompt("go on"), "notes.txt (back)")
	tree := func() string { return fileMode.ReplaceAllString(testkit.Snapshot(t, folder, false), "") }
	lower := tree()
	does("remove main.c write MAIN.c other remove sub write SUB/Zoë.txt fresh")
	a.stop()
	upper := tree()
	for _, c := range [][2]string{{"rewind --yes", lower}, {"redo --yes", upper}, {"rewind --yes", lower}} {
		if plan := rmguard(c[0]); tree() != c[1] {
			t.Fatalf("names that changed their case:\n%s%s", plan, tree())
		}
	}
	a.prompt("go on")
	a.call("/c/chore/chore.exe wipe", func() {
		wipe := inFolder(`C:\chore\chore.exe`, "wipe")
		wipe.Dir = profile // since Windows keeps the folder that a program is in
		output(wipe)
	})
	if exists(folder) || exists(profile+"/.ssh") {
		t.Fatal("the home was not wiped")
	}
	if plan := rmguard("rewind --yes"); withoutModes() != before {
		t.Fatalf("%s\nafter:\n%s\nbefore:\n%s", plan, withoutModes(), before)
	}
	if rmguard("uninstall --purge --yes"); exists(profile + "/.rmguard") {
		t.Errorf("left:\n%s", testkit.Snapshot(t, profile+"/.rmguard", false))
	}
}

var fileMode = regexp.MustCompile(`[-d][-rwx]{9}`)
