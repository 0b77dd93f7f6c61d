package outside

import (
	"slices"
	"strings"
	"testing"

	"rmguard/hook/config"
	"rmguard/hook/places"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

func homeOn(system paths.OS, settings config.Config, files ...string) *Home {
	world := testkit.MemoryWorld(system)
	for _, file := range files {
		world.Write(strings.Replace(file, "~", world.Home(), 1), "x\n")
	}
	app := world.Home() + "/code/app"
	return NewHome(world, places.New(world, app, app), &settings)
}

func TestEachRowsExampleHasItsSort(t *testing.T) {
	for _, system := range []paths.OS{paths.Linux, paths.MacOS, paths.Windows} {
		h, seen := homeOn(system, config.Config{}), map[string]bool{}
		for _, row := range Rows() {
			if !row.On.Has(system) {
				continue
			}
			file := h.home + "/" + row.Example
			if got := h.SortOf(file); got != row.Sort || h.IsCredential(file) != (row.Sort == Credentials) {
				t.Errorf("%s is among the %s, want %s", file, got, row.Sort)
			}
			if !slices.ContainsFunc(row.Paths, func(place string) bool { return system.Within(file, h.home+"/"+place) }) {
				t.Errorf("%s is in none of its row's places", file)
			}
			for _, place := range row.Paths {
				if seen[place] {
					t.Errorf("%s has two rows", place)
				}
				seen[place] = true
			}
		}
	}
}

func TestWhatNoRowNames(t *testing.T) {
	h := homeOn(paths.Linux, config.Config{})
	for file, want := range map[string]Sort{
		"/home/dev/.zshrc": DotFiles, "/home/dev/.newtool/settings": AppData, "/home/dev/.claude/CLAUDE.md": AgentSettings,
		"/home/dev/Documents/a.pdf": Never, "/home/dev/AppData/Roaming/a": Never, "/home/other/.zshrc": Never,
	} {
		if got := h.SortOf(file); got != want {
			t.Errorf("%s is among the %s, want %s", file, got, want)
		}
	}
}

func TestWhatADotFileLinksToHasItsSort(t *testing.T) {
	world := testkit.MemoryWorld(paths.Linux)
	for link, target := range map[string]string{".aws": "dotfiles/aws", ".vim": "dotfiles/vim", ".npm": "big/npm", "photos": "big/photos", ".up": ".."} {
		world.Write(paths.Linux.Clean("/home/dev/"+target+"/file"), "x\n")
		world.Link("/home/dev/"+link, target)
	}
	h := NewHome(world, places.New(world, "", ""), &config.Config{})
	for folder, want := range map[string]Sort{"dotfiles/aws": Credentials, "dotfiles/vim": AppData, "big/npm": Never, "big/photos": Never, "..": Never} {
		if got := h.SortOf(paths.Linux.Clean("/home/dev/" + folder + "/file")); got != want {
			t.Errorf("%s is among the %s, want %s", folder, got, want)
		}
	}
}

func TestTheNearerOfSkipAndKeepHolds(t *testing.T) {
	h := homeOn(paths.Linux, config.Config{Skip: []string{"/a", "/a/b/c"}, Keep: []string{"/a/b"}})
	for file, want := range map[string]bool{"/a/x": true, "/a/b/x": false, "/a/b/c/x": true, "/ab": false} {
		if h.IsSkipped(file) != want {
			t.Errorf("%s: want skipped to be %v", file, want)
		}
	}
}

func TestWhichNamedPlacesAreWorthALook(t *testing.T) {
	h := homeOn(paths.Linux, config.Config{}, "/srv/data/a", "~/.cargo/registry/a", "~/.local/state/app/a")
	for place, want := range map[string]bool{
		"/srv/data": true, "/home/dev/Documents/taxes": true, "/home/dev/code/other": true, "/home/dev/.local/state/app": true,
		"/": false, "/home": false, "/usr/bin/env": false, "/tmp/work": false, "/home/dev/.cache/pip": false,
		"/home/dev/.cargo/registry": false, "/home/dev/missing": false,
	} {
		if h.MayKeep(place, true) != want {
			t.Errorf("%s: want %v", place, want)
		}
	}
	mac := homeOn(paths.MacOS, config.Config{})
	const taxes = "/Users/dev/Documents/taxes"
	if mac.MayKeep(taxes, false) || !mac.MayKeep(taxes, true) {
		t.Error("on macOS, only a call that reads Documents itself may lead there")
	}
}

func TestPathsInSettings(t *testing.T) {
	for line, want := range map[string]string{
		"\ufeffDATA=~/data\r\n":                        "~/data",
		`export DATA = "${HOME}/my data" # mine`:       "~/my data",
		"DATA=../data # mine":                          "../data",
		`DATA='D:\data'`:                               `D:\data`,
		"URL=sqlite:////srv/app.db?mode=rw":            "/srv/app.db",
		"URL=sqlite+aiosqlite:///../app.db":            "../app.db",
		"URL=jdbc:sqlite:/srv/app.db":                  "/srv/app.db",
		"URL=file:../app.db":                           "../app.db",
		"URL=Data Source=/srv/app.db;Cache=Shared":     "/srv/app.db",
		"URL=postgres://host/db\nDATA=data\n#OLD=/old": "",
	} {
		if got := strings.Join(PathsIn(line), " "); got != want {
			t.Errorf("%q names %q, want %q", line, got, want)
		}
	}
}
