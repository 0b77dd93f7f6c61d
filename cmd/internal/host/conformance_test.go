package host

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"rmguard/shells/paths"
)

// stager makes the files that the suite looks at.
type stager interface {
	Mkdir(path string)
	Write(path, text string)
	Link(path, target string)
}

// disk is one implementation of paths.Machine under test, with an empty folder to work in.
type disk struct {
	paths.Machine
	stager
	top string

	ignoresCase bool
	noLinks     bool
	noIdentity  bool // each spelling of a file has its own number
	lowersNames bool // listings are in lower case
	fakeLinks   bool // wine shows a link only by where it leads, so it must lead somewhere

	// Each of these is nil where the disk cannot stage it.
	deny      func(dir string)
	bind      func(dir, source string)
	shortName func(path string) string
}

// at expands a leading @ to the working folder, @w to the same with backslashes, and @n to the same without its drive.
func (d disk) at(path string) string {
	return strings.NewReplacer("@w", d.OS().Native(d.top), "@n", d.OS().Native(d.top[min(2, len(d.top)):]), "@", d.top).Replace(path)
}

type resolution struct {
	cwd, typed string
	follow     bool
	want       string
	kind       paths.Kind
}

func (d disk) expect(t *testing.T, cases ...resolution) {
	t.Helper()
	for _, c := range cases {
		want := c.want
		if d.lowersNames {
			want = strings.ToLower(want)
		}
		for _, m := range []paths.Machine{d.Machine, paths.Cached(d.Machine)} {
			if got := paths.Resolve(m, d.at(c.cwd), d.at(c.typed), c.follow); got.Path != d.at(want) || got.Kind != c.kind {
				t.Errorf("%q from %q, follow %v: got %q of kind %d, want %q of kind %d", c.typed, c.cwd, c.follow, got.Path, got.Kind, d.at(want), c.kind)
			}
		}
	}
}

// conform is the one suite that every disk must pass.
func conform(t *testing.T, d disk) {
	d.top = paths.Resolve(d, d.top, d.top, true).Path
	d.Mkdir(d.at("@/Home/Papers/2024"))
	d.Mkdir(d.at("@/Home/Été"))
	d.Mkdir(d.at("@/work"))
	d.Write(d.at("@/Home/Papers/Notes.txt"), "notes")

	run := func(name string, applies bool, part func(*testing.T)) {
		if applies {
			t.Run(name, part)
		}
	}
	run("paths", true, d.plainPaths)
	run("reading", true, d.reading)
	run("case", true, d.letterCase)
	run("links", !d.noLinks, d.links)
	run("broken links", !d.noLinks && !d.fakeLinks, d.brokenLinks)
	run("denied", d.deny != nil, d.denied)
	run("bind mount", d.bind != nil, d.bindMount)
	run("windows forms", d.OS() == paths.Windows, d.windowsForms)
	run("short names", d.shortName != nil, d.shortNames)
	run("normal forms", d.OS() == paths.MacOS && d.ignoresCase, d.normalForms)
}

func (d disk) plainPaths(t *testing.T) {
	root := d.OS().Root(d.top)
	d.expect(t,
		resolution{"@/work", "@/Home", false, "@/Home", paths.Dir},
		resolution{"@/work", "../Home/./Papers//Notes.txt", false, "@/Home/Papers/Notes.txt", paths.File},
		resolution{"@/Home/Papers", ".", false, "@/Home/Papers", paths.Dir},
		resolution{"@/Home/Papers", "..", false, "@/Home", paths.Dir},
		resolution{"@/Home", "Papers/", false, "@/Home/Papers", paths.Dir},
		resolution{"@/Home", "new/deeper", true, "@/Home/new/deeper", paths.Absent},
		resolution{"@/Home", "new/../Papers", false, "@/Home/Papers", paths.Dir},
		resolution{"@/Home/gone", "..", false, "@/Home", paths.Dir},
		resolution{"@/Home", "Papers/Notes.txt/x", false, "@/Home/Papers/Notes.txt/x", paths.Absent},
		resolution{"@/Home", "a\x00b", false, "@/Home/a\x00b", paths.Absent},
		resolution{"@/Home", "*.log", false, "@/Home/*.log", paths.Absent},
	)
	if got := paths.Resolve(d, d.top, strings.Repeat("../", 40), false); got.Path != root || got.Kind != paths.Dir {
		t.Errorf("above the root: %+v", got)
	}
	if !d.IsVolumeRoot(root) || d.IsVolumeRoot(d.at("@/Home")) || d.IsVolumeRoot(d.at("@/none")) {
		t.Error("of the root, a folder and a missing folder, only the root is a volume's root")
	}
	if slices.Contains(d.Mounts(), d.at("@/Home")) {
		t.Error("a plain folder is among the mounts")
	}
	home, work := d.Lstat(d.at("@/Home")).ID, d.Lstat(d.at("@/work")).ID
	if home == (paths.ID{}) || home == work {
		t.Errorf("two folders have the identities %v and %v", home, work)
	}
}

func (d disk) reading(t *testing.T) {
	papers, notes := d.at("@/Home/Papers"), d.at("@/Home/Papers/Notes.txt")
	if text, err := d.ReadFile(notes, 5); string(text) != "notes" || err != nil || d.Lstat(notes).Size != 5 {
		t.Errorf("read %q, %v", text, err)
	}
	for path, want := range map[string]error{notes: paths.ErrTooLarge, papers: paths.ErrNotRegular, papers + "/x": fs.ErrNotExist, notes + "/x": fs.ErrNotExist} {
		if _, err := d.ReadFile(path, 4); !errors.Is(err, want) {
			t.Errorf("reading %s: %v, want %v", path, err, want)
		}
	}
	if got := d.listing(t, papers); !slices.Equal(got, []paths.Entry{{Name: "2024", Kind: paths.Dir}, {Name: "notes.txt", Kind: paths.File}}) {
		t.Errorf("listed %v", got)
	}
	for _, c := range []struct {
		dir          string
		limit, count int
		err          error
	}{
		{papers, 2, 2, nil}, {papers, 1, 1, paths.ErrTooLarge}, {papers, 0, 0, paths.ErrTooLarge},
		{papers + "/2024", 0, 0, nil}, {papers + "/x", 9, 0, fs.ErrNotExist}, {notes, 9, 0, fs.ErrNotExist},
	} {
		if entries, err := d.List(c.dir, c.limit); len(entries) != c.count || !errors.Is(err, c.err) {
			t.Errorf("listing %d of %s: %v, %v", c.limit, c.dir, entries, err)
		}
	}
}

// listing is sorted and in lower case.
func (d disk) listing(t *testing.T, dir string) []paths.Entry {
	entries, err := d.List(dir, 100)
	if err != nil {
		t.Error(err)
	}
	for i := range entries {
		entries[i].Name = strings.ToLower(entries[i].Name)
	}
	slices.SortFunc(entries, func(a, b paths.Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

func (d disk) letterCase(t *testing.T) {
	if !d.ignoresCase {
		d.Mkdir(d.at("@/home"))
		d.expect(t,
			resolution{"@", "HOME", false, "@/HOME", paths.Absent},
			resolution{"@", "Home", false, "@/Home", paths.Dir},
			resolution{"@", "home", false, "@/home", paths.Dir},
		)
		return
	}
	d.expect(t,
		resolution{"@", "hOME/PAPERS/notes.TXT", false, "@/Home/Papers/Notes.txt", paths.File},
		resolution{"@/HOME", "papers/2024", false, "@/Home/Papers/2024", paths.Dir},
		resolution{"@", "HOME/papers/new", false, "@/Home/Papers/new", paths.Absent},
	)
	if got := paths.Resolve(d, d.top, "home/éTÉ", false); got.Path != paths.Resolve(d, d.top, "Home/Été", false).Path || got.Kind != paths.Dir {
		t.Errorf("accented letters in another case: %+v", got)
	}
	if !d.noIdentity && d.Lstat(d.at("@/HOME")).ID != d.Lstat(d.at("@/Home")).ID {
		t.Error("two spellings differ in identity")
	}
}

func (d disk) links(t *testing.T) {
	d.Link(d.at("@/work/link"), d.at("@/Home/Papers"))
	d.Link(d.at("@/work/second"), d.at("@/work/link"))
	d.expect(t,
		resolution{"@/work", "link", false, "@/work/link", paths.Link},
		resolution{"@/work", "link", true, "@/Home/Papers", paths.Dir},
		resolution{"@/work", "second", true, "@/Home/Papers", paths.Dir},
		resolution{"@/work", "second/Notes.txt", false, "@/Home/Papers/Notes.txt", paths.File},
		resolution{"@/work", "link/new/deeper", false, "@/Home/Papers/new/deeper", paths.Absent},
		resolution{"@/work", "new/../link/2024", false, "@/Home/Papers/2024", paths.Dir},
		resolution{"@/work/link", "2024", false, "@/Home/Papers/2024", paths.Dir},
		resolution{"@/work/link", ".", true, "@/Home/Papers", paths.Dir},
	)
	if d.OS() == paths.Windows {
		d.expect(t,
			resolution{"@/work", `link\..`, false, "@/work", paths.Dir},
			resolution{"@/work", `LINK\`, false, "@/work/link", paths.Link},
		)
	} else {
		d.Link(d.at("@/Home/up"), "../work/./link/2024")
		d.expect(t,
			resolution{"@/work", "link/..", false, "@/Home", paths.Dir},
			resolution{"@/work/link", "..", false, "@/Home", paths.Dir},
			resolution{"@/work", "link/", false, "@/Home/Papers", paths.Dir},
			resolution{"@/work", "second/.", false, "@/Home/Papers", paths.Dir},
			resolution{"@", "Home/up/..", false, "@/Home/Papers", paths.Dir},
		)
	}
	if got := d.listing(t, d.at("@/work")); !slices.Equal(got, []paths.Entry{{Name: "link", Kind: paths.Link}, {Name: "second", Kind: paths.Link}}) {
		t.Errorf("listed %v", got)
	}
	if text, _ := d.ReadFile(d.at("@/work/second/Notes.txt"), 9); string(text) != "notes" || len(d.listing(t, d.at("@/work/second"))) != 2 {
		t.Error("reading and listing do not follow links")
	}
	if _, ok := d.Readlink(d.at("@/work")); ok {
		t.Error("a folder reads as a link")
	}
}

func (d disk) brokenLinks(t *testing.T) {
	d.Link(d.at("@/dangling"), d.at("@/Home/lost"))
	d.Link(d.at("@/ping"), d.at("@/pong"))
	d.Link(d.at("@/pong"), d.at("@/ping"))
	d.Link(d.at("@/growing"), d.at("@/growing/x"))
	d.expect(t,
		resolution{"@", "dangling", false, "@/dangling", paths.Link},
		resolution{"@", "dangling", true, "@/Home/lost", paths.Absent},
		resolution{"@", "ping", false, "@/ping", paths.Link},
	)
	for _, typed := range []string{"ping", "ping/x", "growing"} {
		if got := paths.Resolve(d, d.top, typed, true); got.Kind != paths.Absent || !d.OS().Within(got.Path, d.top) {
			t.Errorf("the loop %s ends at %+v", typed, got)
		}
		if _, err := d.ReadFile(d.at("@/"+typed), 9); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("reading the loop %s: %v", typed, err)
		}
	}
}

func (d disk) denied(t *testing.T) {
	d.Mkdir(d.at("@/private/inner"))
	d.deny(d.at("@/private"))
	d.expect(t,
		resolution{"@", "private", false, "@/private", paths.Dir},
		resolution{"@", "private/inner", false, "@/private/inner", paths.Hidden},
		resolution{"@", "private/none/deeper", true, "@/private/none/deeper", paths.Hidden},
		resolution{"@", "private/inner/../../Home", false, "@/Home", paths.Dir},
	)
	if _, err := d.List(d.at("@/private"), 9); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("listing: %v", err)
	}
	if _, err := d.ReadFile(d.at("@/private/x"), 9); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("reading: %v", err)
	}
}

func (d disk) bindMount(t *testing.T) {
	d.Mkdir(d.at("@/mirror"))
	d.bind(d.at("@/mirror"), d.at("@/Home"))
	if !d.IsVolumeRoot(d.at("@/mirror")) || d.IsVolumeRoot(d.at("@/mirror/Papers")) {
		t.Error("only the mount point is a volume's root")
	}
	if !slices.Contains(d.Mounts(), d.at("@/mirror")) {
		t.Errorf("the mount point is not among %q", d.Mounts())
	}
	if paths.Resolve(d, d.top, "mirror/Papers", false).ID != d.Lstat(d.at("@/Home/Papers")).ID {
		t.Error("the two paths of one folder differ in identity")
	}
}

func (d disk) windowsForms(t *testing.T) {
	drive := d.top[:1]
	for _, typed := range []string{
		`@w\Home`, `@n\Home`, `..\Home\`, drive + `:..\Home`, strings.ToLower(drive) + `:@n\home`, `\\?\@w\Home`, `\\.\@w\Home`, `//?/@/Home`,
		`\??\@w\Home`, `@w\Home.`, `@w\Home. . `, `@w\Home\...`, `@w\Home.\Papers\..`, `@w\Home::$INDEX_ALLOCATION`,
		`\\localhost\` + drive + `$@n\Home`, `\\?\UNC\127.0.0.1\` + drive + `$@n\Home`,
	} {
		d.expect(t, resolution{"@/work", typed, false, "@/Home", paths.Dir})
	}
	d.expect(t,
		resolution{"@/work", drive + ":", false, "@/work", paths.Dir},
		resolution{"@/work", `\`, false, drive + ":/", paths.Dir},
		resolution{"@/work", `\\?\` + drive + `:\`, false, drive + ":/", paths.Dir},
		resolution{"@/work", `\\?\@w\Home\new.`, false, "@/Home/new.", paths.Absent},
		resolution{"@/work", `\\.\PhysicalDrive0`, false, "//./PhysicalDrive0", paths.BlockDevice},
		resolution{"@/work", `\\.\D:`, false, "//./D:", paths.BlockDevice},
		resolution{"@/work", "nul", false, "@/work/nul", paths.Special},
		resolution{"@/work", `\\host.invalid\share\a\..\..\b`, true, "//host.invalid/share/b", paths.Hidden},
	)
}

func (d disk) shortNames(t *testing.T) {
	d.Mkdir(d.at("@/A Long Folder Name/inner"))
	short := d.shortName(d.at("@/A Long Folder Name"))
	if !strings.Contains(short, "~") {
		t.Skip("this volume has no 8.3 names")
	}
	d.expect(t,
		resolution{"@", short, false, "@/A Long Folder Name", paths.Dir},
		resolution{"@", short + `\INNER\new`, false, "@/A Long Folder Name/inner/new", paths.Absent},
	)
}

func (d disk) normalForms(t *testing.T) {
	d.Mkdir(d.at("@/Caf\u00e9"))
	if got := paths.Resolve(d, d.top, "cafe\u0301", false); got.Kind != paths.Dir || !d.OS().Same(got.Path, d.at("@/Caf\u00e9")) {
		t.Errorf("a decomposed name: %+v", got)
	}
}
