package config_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"rmguard/hook/config"
	"rmguard/shells/paths"
	"rmguard/shells/paths/memdisk"
)

const workspace = "/home/dev/app"

func machine(user, project string) *memdisk.Disk {
	disk := memdisk.New(paths.Linux, "/home/dev")
	disk.Write("/home/dev/.rmguard/config.toml", user)
	disk.Write(workspace+"/.rmguard.toml", project)
	return disk
}

func load(t *testing.T, m paths.Machine, workspace string) config.Config {
	t.Helper()
	c, err := config.Load(m, workspace)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// onlyLooks panics on any question to the disk but Lstat.
type onlyLooks struct {
	paths.Machine
	disk  *memdisk.Disk
	looks int
}

func (m *onlyLooks) OS() paths.OS                      { return m.disk.OS() }
func (m *onlyLooks) Home() string                      { return m.disk.Home() }
func (m *onlyLooks) Getenv(name string) (string, bool) { return m.disk.Getenv(name) }
func (m *onlyLooks) Lstat(path string) paths.Info {
	m.looks++
	return m.disk.Lstat(path)
}

func TestNoFilesCostThreeLooks(t *testing.T) {
	m := &onlyLooks{disk: memdisk.New(paths.Linux, "/home/dev")}
	if c := load(t, m, workspace); !reflect.DeepEqual(c, config.Default()) || m.looks != 3 {
		t.Errorf("%d looks gave %+v", m.looks, c)
	}
}

func TestNamesAreReadInAnyCase(t *testing.T) {
	c := load(t, machine(`profile = "STRICT"
packs = ["Postgres", "postgres", "ALL"]
disable = ["Git-Force-Push", "Redis.Flush"]`, `profile = "Standard"`), workspace)
	if c.Profile != config.Strict || !slices.Equal(c.Packs, []string{"postgres", "all"}) || !slices.Equal(c.Disable, []string{"git-force-push", "redis.flush"}) {
		t.Errorf("got %+v", c)
	}
	if c := load(t, machine(`profile = "Standard"`, ""), workspace); c.Profile != config.Standard {
		t.Errorf("got %+v", c)
	}
}

func TestEveryKeyHoweverTheFileIsSaved(t *testing.T) {
	const text = `version = 1 # a comment
profile = "strict"
protect = ["~/raw"]
allow = [
  '/srv/out', # scratch
]
disable = ["git-force-push", "postgres.drop"]
packs = ["all"]
undo = false
read_only = ["**/.env", "*.pem", '~\a\*\raw\']
checkpoints = false
ask = false
[limits]
undo_reserve_mib = 8
checkpoint_ms = 9
command_kib = 4_096
payload_kib = 0x10
undo_save_files = 3
undo_save_mib = 4
undo_save_ms = 5
undo_keep_days = 6
undo_keep_mib = 7
`
	want := config.Config{
		Version: 1, Profile: config.Strict, Protect: []string{"/home/dev/raw"}, Allow: []string{"/srv/out"},
		Disable: []string{"git-force-push", "postgres.drop"}, Packs: []string{"all"},
		Limits:   config.Limits{CommandKiB: 4096, PayloadKiB: 16, UndoSaveFiles: 3, UndoSaveMiB: 4, UndoSaveMS: 5, UndoKeepDays: 6, UndoKeepMiB: 7, UndoReserveMiB: 8, CheckpointMS: 9},
		ReadOnly: []string{"**/.env", "**/*.pem", "/home/dev/a/*/raw"},
	}
	for _, saved := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSpace(text)} {
		if got := load(t, machine(saved, ""), ""); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v", saved, got)
		}
	}
	for _, saved := range []string{"limits.command_kib = 9", "limits = {command_kib = 9}"} {
		if got := load(t, machine(saved, ""), "").Limits.CommandKiB; got != 9 {
			t.Errorf("%q gave %d", saved, got)
		}
	}
}

func TestPlacesAsTyped(t *testing.T) {
	for _, system := range []struct {
		os    paths.OS
		home  string
		typed []string
	}{
		{paths.Linux, "/home/dev", []string{"/home/dev//raw/", "/home/dev/x/../raw", "~dev/raw", "~/link", "$DATA/raw"}},
		{paths.Windows, "C:/Users/dev", []string{`C:\Users\dev\raw\`, `c:/users/DEV/Raw`, "/c/Users/dev/raw", `%DATA%\raw`}},
	} {
		for _, typed := range append(system.typed, "~/raw", "~/raw/", `~\raw`, "$HOME/raw", "${HOME}/raw", `%USERPROFILE%\raw`, `$env:USERPROFILE\raw`) {
			disk := memdisk.New(system.os, system.home)
			disk.Mkdir(system.home + "/raw")
			disk.Link(system.home+"/link", "raw")
			disk.Setenv("DATA", system.os.Native(system.home))
			disk.Write(system.home+"/.rmguard/config.toml", "protect = ['"+typed+"']")
			if got := load(t, disk, "").Protect; !slices.Equal(got, []string{system.home + "/raw"}) {
				t.Errorf("%s gave %q", typed, got)
			}
		}
	}
}

func TestErrorsNameFileLineAndKey(t *testing.T) {
	for text, want := range map[string]string{
		"\nprotet = []":        `:2: protet: unknown key; did you mean "protect"?`,
		"Profile = 'strict'":   `:1: Profile: unknown key; did you mean "profile"?`,
		"[limit]":              `:1: limit: unknown key; did you mean "limits"?`,
		"[limits]\npacks = []": ":2: limits.packs: belongs above the [limits] line",
		"command_kib = 1":      ":1: command_kib: belongs under a [limits] line",
		"[[limits]]":           ":1: limits: must be a table",
		"[protect]":            ":1: protect: must be a list of strings",
		"disable = [\n'git-stash',\n'git-brunch']": `:3: disable: "git-brunch" is not in ` + "`rmguard rules`" + `; did you mean "git-branch"?`,
		"disable = ['self-protection']":            `:1: disable: "self-protection" cannot be disabled`,
		"disable = ['bad-input']":                  `:1: disable: "bad-input" cannot be disabled`,
		"profile = 'paranoid'":                     `:1: profile: must be "standard" or "strict"`,
		"undo = 'false'":                           ":1: undo: must be true or false",
		"protect = '~/a'":                          ":1: protect: must be a list of strings",
		"packs = [1]":                              ":1: packs: must be a list of strings",
		"allow = ['build']":                        `:1: allow: "build" is not an absolute path`,
		"allow = ['']":                             `:1: allow: "" is empty`,
		"allow = ['$UNSET/']":                      `:1: allow: "$UNSET/" starts with $UNSET, which is not set`,
		"allow = ['~/a/*']":                        `:1: allow: "~/a/*" has a wildcard`,
		"read_only = ['.env']":                     `:1: read_only: ".env" is not an absolute path`,
		"protect = ['~/*/../a']":                   `:1: protect: "~/*/../a" has .. after a wildcard`,
		"checkpoints = 0":                          ":1: checkpoints: must be true or false",
		`protect = ["C:\temp"]`:                    `:1: protect: "C:\temp" holds a control character; write a Windows path in single quotes`,
		"undo = true\nundo = false":                ":2: undo: is set twice",
		"[limits]\ncommand_kib = 4097":             ":2: limits.command_kib: must be a whole number from 1 to 4096",
		"[limits]\nundo_keep_days = 0":             ":2: limits.undo_keep_days: must be a whole number",
		"novel = 1\nversion = 2":                   ":2: version: 2 is newer than this rmguard reads (1)",
		"undo = true\n# a = b\nprofile = strict\n": ":3: profile: ",
		"packs = [\n'a'\n'b']":                     ":3: packs: ",
		"undo = true\npacks = ['a'":                ":2: packs: ",
		"\xff\xfeu\x00n\x00":                       ": is not UTF-8 text",
	} {
		c, err := config.Load(machine(text, ""), workspace)
		if err == nil || !strings.HasPrefix(err.Error(), "/home/dev/.rmguard/config.toml"+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
		if !reflect.DeepEqual(c, config.Default()) {
			t.Errorf("%q left %+v", text, c)
		}
	}
}

func TestSyntaxErrorsGiveTheFix(t *testing.T) {
	for text, want := range map[string]string{
		`protect = ["C:\Users\me"]`: "in single quotes",
		`profile = “strict”`:        "straight quotes",
		`profile = strict`:          "needs quotes",
		"profile =\u00a0'strict'":   "U+00A0 looks like a space",
	} {
		if _, err := config.Load(machine(text, ""), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestProjectOnlyTightens(t *testing.T) {
	m := machine("profile = 'strict'\nprotect = ['/a']\npacks = ['redis']", `profile = "standard"
protect = ["data/", 'db\dumps', "../shared", "/a"]
packs = ["postgres"]
allow = ["~"]
disable = ["workspace", "self-protection"]
undo = false
limits.undo_keep_days = 1`)
	want := config.Default()
	want.Profile, want.Packs = config.Strict, []string{"redis", "postgres"}
	want.Protect = []string{"/a", workspace + "/data", workspace + "/db/dumps", "/home/dev/shared"}
	if got := load(t, m, workspace); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if got := config.Ignored(m, workspace); !slices.Equal(got, []string{"profile", "allow", "disable", "undo", "limits.undo_keep_days"}) {
		t.Errorf("ignored %q", got)
	}
	if got := load(t, machine("", "profile = 'strict'"), workspace).Profile; got != config.Strict {
		t.Errorf("profile %s", got)
	}
}

func TestBrokenProjectKeepsTheUsersSettings(t *testing.T) {
	c, err := config.Load(machine("profile = 'strict'", "protet = []"), workspace)
	if err == nil || !strings.HasPrefix(err.Error(), workspace+"/.rmguard.toml:1: protet") || c.Profile != config.Strict {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestDir(t *testing.T) {
	for _, c := range []struct {
		os                  paths.OS
		home, setting, want string
	}{
		{paths.Linux, "/home/dev", "", "/home/dev/.rmguard"},
		{paths.Linux, "/home/dev", "~/g/", "/home/dev/g"},
		{paths.Linux, "/home/dev", "./g", "/home/dev/g"},
		{paths.Linux, "", "/opt/g", "/opt/g"},
		{paths.Linux, "", "", ""},
		{paths.Windows, "C:/Users/dev", "", `C:\Users\dev\.rmguard`},
		{paths.Windows, "C:/Users/dev", `D:\g\`, `D:\g`},
	} {
		disk := memdisk.New(c.os, c.home)
		disk.Setenv("RMGUARD_HOME", c.setting)
		if got := config.Dir(disk); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("protect = ['~/a',\n\"b\"] # c\n[limits]\ncommand_kib = 1")
	f.Add("limits = {a = {b = [[1]]}}\nallow = ['$', '%', '~x']")
	f.Fuzz(func(t *testing.T, text string) {
		c, _ := config.Load(machine("", text), workspace)
		if len(c.Allow)+len(c.Disable) > 0 || !c.Undo || c.Limits != config.Default().Limits {
			t.Errorf("a project loosened the settings: %+v", c)
		}
	})
}

func TestAProjectsRulesCoverItsWorktrees(t *testing.T) {
	const linked = "/home/dev/wt"
	m := machine("protect = ['~/app/mine']", "protect = ['data', '../shared']\nread_only = ['*.pem']\npacks = ['redis']")
	m.Write(workspace+"/.git/worktrees/wt/gitdir", linked+"/.git\n")
	m.Write(workspace+"/.git/worktrees/wt/commondir", "../..\n")
	m.Write(linked+"/.git", "gitdir: "+workspace+"/.git/worktrees/wt\n")
	for _, dir := range []string{workspace, linked} {
		got := load(t, m, dir)
		if !slices.Equal(got.Protect, []string{workspace + "/mine", workspace + "/data", "/home/dev/shared", linked + "/data"}) ||
			!slices.Equal(got.ReadOnly, []string{workspace + "/**/*.pem", linked + "/**/*.pem"}) || !slices.Equal(got.Packs, []string{"redis"}) {
			t.Errorf("in %s: %+v", dir, got)
		}
	}

	const submodule = workspace + "/lib"
	m.Write(submodule+"/.git", "gitdir: ../.git/modules/lib\n")
	if got := load(t, m, submodule); len(got.Packs) > 0 {
		t.Errorf("a submodule was taken for a worktree: %+v", got)
	}
}
