package analyze_test

import (
	"slices"
	"strings"
	"testing"

	"rmguard/shells"
	"rmguard/shells/analyze"
	"rmguard/shells/paths"
	"rmguard/shells/paths/memdisk"
)

func TestDatesNameExistingFiles(t *testing.T) {
	disk := memdisk.New(paths.Linux, "/home/dev")
	for _, name := range []string{"n-2020-01-01.md", "n-2020-01-02.md", "n-old.md"} {
		disk.Write("/work/"+name, "x\n")
	}
	const latest, all = "/work/n-2020-01-02.md?", "/work/n-2020-01-01.md? /work/n-2020-01-02.md? /work/n-old.md?"
	for _, c := range []struct {
		dialect       shells.Dialect
		command, want string
	}{
		{shells.Bash, "echo > n-$(date +%F).md", latest},
		{shells.Bash, "echo > n-$(date -I).md", latest},
		{shells.Bash, "echo > n-$(date -d yesterday +%F).md", all},
		{shells.Bash, "echo > n-$(date +%d-%m-%Y).md", all},
		{shells.Bash, "echo > n-$(date +%F-%H%M%S).md", ""},
		{shells.Bash, "echo >> n-$(date +%F).md", ""},
		{shells.Bash, `python3 -c 'import datetime; open("n-" + datetime.datetime.now().strftime("%Y-%m-%d") + ".md", "w")'`, latest},
		{shells.PowerShell, `Set-Content "n-$(Get-Date -Format yyyy-MM-dd).md" x`, latest},
		{shells.PowerShell, `Set-Content "n-$(Get-Date -Format yyyyMMddHHmmss).md" x`, ""},
	} {
		var names []string
		for _, effect := range analyze.Effects(analyze.Input{Machine: disk, Command: c.command, Dialect: c.dialect, Cwd: "/work"}) {
			if effect.Kind == shells.Overwrite {
				names = append(names, filesOf(disk, effect)...)
			}
		}
		if slices.Sort(names); strings.Join(names, " ") != c.want {
			t.Errorf("%s\n\treplaces %q, not %q", c.command, names, c.want)
		}
	}
}
