package analyze_test

import (
	"fmt"
	"strings"
	"testing"

	"rmguard/shells"
	"rmguard/shells/analyze"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

// reachOf writes the paths from the workspace, or from the home as ~.
func reachOf(dialect shells.Dialect, command string) (reach analyze.Reach, writes, named string) {
	system := paths.Linux
	if !dialect.IsPOSIX() {
		system = paths.Windows
	}
	disk := testkit.MemoryWorld(system)
	cwd := disk.Home() + "/code/app"
	reach = analyze.Read(analyze.Input{Machine: disk, Command: command, Dialect: dialect, Cwd: cwd}).Reach
	short := strings.NewReplacer(cwd+"/", "", cwd, ".", disk.Home(), "~").Replace
	return reach, short(strings.Join(reach.Writes, " ")), short(strings.Join(reach.Named, " "))
}

func TestWritesOfPlainFileCommands(t *testing.T) {
	for dialect, cases := range map[shells.Dialect]map[string]string{
		shells.Bash: {
			`n=3; sed -n "1,${n}p" README.md; git diff "$X"; [ -d new ] && ls`: "",
			`bash -c 'ls; /usr/bin/grep a b' 2>/dev/null; mkdir -p src ~`:      "",
			"rm -rf build notes.txt missing":                                   "build missing notes.txt",
			"rm src/*.go; rm src/main.go":                                      "src",
			"mv notes.txt src":                                                 "notes.txt src/notes.txt",
			"mv src/*.go tmp":                                                  "src tmp",
			"cp -r src copy; cp -n README.md docs":                             "copy docs/README.md",
			"cp src/*.go home-link":                                            "~",
			"ln -s README.md link; mkdir -p a/b/c":                             "a link",
			"mkdir a/b; touch t; chmod -x u v; chmod 644 w":                    "a/b t u v w",
			"echo a >> log; ls | tee out 2> err; truncate -s0 z":               "err log out z",
			"sed -i.bak 's/a/b/' README.md; sed -i '' -e 1d notes.txt":         "README.md README.md.bak notes.txt",
			"find docs -name '*.md' -delete; ls tmp/* | xargs rm":              "docs tmp",
			"cd docs && cat > a-$(date +%s).md <<E\nx\nE":                      "docs",
			"if [ -f a ]; then rm a; else echo > ../b; fi":                     "a ~/code/b",
			"f() { rm \"$1\"; }; f x":                                          "x",
			"PAGER=cat; ls; (PATH=bin); ls; touch t":                           "t",
			"t=$(mktemp); echo > $t":                                           "/tmp",
		},
		shells.PowerShell: {
			"Get-ChildItem | Where-Object { $_.Name.EndsWith('a') } | Measure-Object":               "",
			"Remove-Item build -Recurse; New-Item a; Copy-Item README.md b; 'x' | Out-File c; md d": "a b build c d",
		},
		shells.Cmd: {"dir & del notes.txt & copy README.md b & md d & echo x > e": "b d e notes.txt"},
	} {
		for command, want := range cases {
			if reach, writes, _ := reachOf(dialect, command); reach.Unread || writes != want {
				t.Errorf("%q: unread is %v, and it writes %q; want %q", command, reach.Unread, writes, want)
			}
		}
	}
}

func TestWhatIsNotReadSaysSo(t *testing.T) {
	for dialect, commands := range map[shells.Dialect][]string{
		shells.Bash: {
			"mytool", "rm a; go test", "./ls", "$X", "bash job.sh", "echo ls > j; sh j", ". ./env", "cat f | sh", "python3 -c 'print(1)'",
			"npm ci", "make", "git commit -m x", "git checkout .", "git diff --output=x", "tar xf a", "rsync a b", `rm "$X"`, "rm build/$X",
			`mkdir "$X"`, `cd "$X" && mkdir a`, `cp a "$X"`, `ln -s a "$X"`, `mktemp -p "$X"`, "cp -b a b", "rmdir -p a/b", "sed -i 'w x' a",
			`sed -n "$X" a`, `awk '{print > "x"}'`, "find . -exec mytool {} +", "find -L . -delete", "ls | xargs mytool", `eval "$X"`, `sh -c "echo $X"`,
			"trap mytool EXIT", "PATH=bin ls", "time -o x ls", "nohup ls", "ls )", "echo x > /dev/sda", "sort -o a b", "docker run x ls",
			"f() { f; f; }; f", "a=1; ls; PATH=bin; b=2; ls",
		},
		shells.PowerShell: {
			"mytool", "Stop-Process 1", "./job.ps1", "[IO.File]::WriteAllText('a', 'b')", "(Get-Item a).Encrypt()", "gci | % Encrypt",
			"(Get-Item README.md).Attributes = 'Hidden'", "Expand-Archive a.zip", "Remove-Item $x",
		},
		shells.Cmd:    {"mytool", "job.bat", "call job.bat", "start a.txt", "del %X%"},
		shells.Python: {"print(1)"},
	} {
		for _, command := range commands {
			if reach, _, _ := reachOf(dialect, command); !reach.Unread || reach.Writes != nil {
				t.Errorf("%q has %+v", command, reach)
			}
		}
	}
}

func TestNamedPlaces(t *testing.T) {
	for command, want := range map[string]string{
		"cat ~/a; rm ../b; mytool src plain https://host/a host:/b \"$X/c\" /dev/null": "",
		"mytool ~/a ../b --out=/c -o/d of=~/e src/../../f":                             "~/a ~/code/b /c /d ~/e ~/code/f",
		"DB=~/a PYTHONPATH=/b DB_PATH=/c mytool; L=/d; mytool":                         "~/a /c",
		"mytool sqlite:////a/db sqlite:///b/db file:///c%20d?mode=rw file:../e":        "/a/db /b/db /c d ~/code/e",
		"cd ../other && mytool data":                                                   "~/code/other ~/code/other/data",
		"git -C ../other commit; env -C /tmp mytool":                                   "~/code/other /tmp",
		"mytool ~/Documents/*.pdf ../app/home-link":                                    "~/Documents ~",
		"docker run -v ~/Pictures:/in:ro image mytool":                                 "~/Pictures",
	} {
		if _, _, named := reachOf(shells.Bash, command); named != want {
			t.Errorf("%q names %q, want %q", command, named, want)
		}
	}
	if _, _, named := reachOf(shells.PowerShell, `mytool D:\a ..\b sqlite:///D:/c; Expand-Archive a.zip ~\d`); named != "D:/a ~/code/b D:/c ~/d" {
		t.Errorf("in PowerShell it names %q", named)
	}
	if reach, _, _ := reachOf(shells.Bash, "mytool /a{1..999}"); len(reach.Named) != 64 {
		t.Errorf("it names %d places", len(reach.Named))
	}
}

func TestBackground(t *testing.T) {
	for _, c := range []struct {
		dialect  shells.Dialect
		want     bool
		commands []string
	}{
		{shells.Bash, true, []string{
			"a &", "(a &); wait", "a & b & wait $!", "a & disown; wait", "sh -c 'a &'", "nohup a", "setsid a", "tmux new -d a",
			"docker compose up -d", "coproc a",
		}},
		{shells.Bash, false, []string{"a && b", "a &>/dev/null", "a & b & wait", "echo '&'", "tmux ls", "docker compose up"}},
		{shells.PowerShell, true, []string{"Start-Process a", "Start-Job { a }", "a &"}},
		{shells.PowerShell, false, []string{"Start-Process a -Wait", "& a"}},
		{shells.Cmd, true, []string{"start /b a"}},
		{shells.Cmd, false, []string{"a & b", "start /wait a"}},
	} {
		for _, command := range c.commands {
			if reach, _, _ := reachOf(c.dialect, command); reach.Background != c.want {
				t.Errorf("%q: background is %v", command, reach.Background)
			}
		}
	}
}

func TestAskingForTheReachChangesNoEffect(t *testing.T) {
	describe := func(effects []shells.Effect) (text string) {
		for _, effect := range effects {
			text += fmt.Sprintln(effect.Kind, effect.Source, effect.Target.Path, effect.Target.Note)
		}
		return text
	}
	disk := testkit.MemoryWorld(paths.Linux)
	for _, c := range testkit.Cases(t) {
		in := analyze.Input{Machine: disk, Command: c.Command, Dialect: c.Dialect(), Cwd: "/home/dev/code/app"}
		if with, without := describe(analyze.Read(in).Effects), describe(analyze.Effects(in)); with != without {
			t.Errorf("%q has\n%swith its reach, and without\n%s", c.Command, with, without)
		}
	}
}
