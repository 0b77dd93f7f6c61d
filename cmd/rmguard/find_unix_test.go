//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/host"
	"rmguard/hook/record"
	"rmguard/hook/store/catalog"
	"rmguard/testdata/testkit"
)

// found is a hit as --json prints it.
type found struct {
	Path, Text, At, Command string
	Time                    time.Time
	Line                    int
	Lost                    bool
}

func (d *desk) find(args ...string) (hits []found) {
	d.Helper()
	stdout, stderr, exitCode := d.try(append([]string{"find", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &hits); err != nil || (exitCode == console.ExitNo) != (len(hits) == 0) {
		d.Fatalf("find %q: exit code %d, %v\n%s%s", args, exitCode, err, stdout, stderr)
	}
	return hits
}

// wantHits compares each hit as "PATH:LINE", with "+" after one that is still there.
func (d *desk) wantHits(want string, args ...string) {
	d.Helper()
	var got []string
	for _, hit := range d.find(args...) {
		relative, _ := filepath.Rel(d.project, hit.Path)
		got = append(got, fmt.Sprint(relative, ":", hit.Line, map[bool]string{false: "+"}[hit.Lost]))
	}
	if strings.Join(got, " ") != want {
		d.Errorf("find %q gives %q, not %q", args, got, want)
	}
}

func TestFindGivesWhatIsGoneFirst(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.edit(edits{"deleted.md": "a Blue Whale\n", "sub/old.md": "\nblue whale\n", "sub/new.md": "\n\nblue\r\n\twhale\n", "stays.md": "blue whale\n", "other.md": "blue, whale\n"})
	d.turn("One", edits{"deleted.md": ""}, edits{"sub/old.md": "none\n"})
	between := time.Now().Format(time.RFC3339Nano)
	d.turn("Two", edits{"sub/new.md": "none\n"}, edits{"stays.md": "first\nblue whale\n"})
	d.wantHits("deleted.md:1 sub/new.md:3 sub/old.md:2 stays.md:2+", "BLUE", "whale")
	d.wantHits("sub/new.md:3 stays.md:2+", "blue whale", "--since", between)
	d.wantHits("sub/old.md:2", "blue whale", "--name", "OLD")
	d.wantHits("sub/new.md:0+ sub/old.md:0+", "--name", "sub/*.md")
	d.wantHits("", "blue.whale")

	d.cwd = filepath.Join(d.project, "sub")
	d.want(d.run("find", "blue whale"), "../deleted.md:1  20", "  gone\n    a Blue Whale\n    rmguard restore ../deleted.md --at ", "\nnew.md:3", "blue whale\n", "still there")
	for _, wrong := range [][]string{{}, {" "}, {"--name", "["}, {"x", "--since", "soon"}, {strings.Repeat("x", 5000)}} {
		if _, stderr, exitCode := d.try(append([]string{"find"}, wrong...)...); exitCode != console.ExitError || stderr == "" {
			t.Errorf("find %.20q: exit code %d", wrong, exitCode)
		}
	}
}

func TestFindLooksInOtherProjects(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.twoTurns()
	other := *d
	other.project = filepath.Join(d.home, "blog")
	other.edit(edits{".git/HEAD": "ref: refs/heads/main\n", "post.md": "the printer\nis out of ink\n"})
	other.turn("Drop it", edits{"post.md": ""})
	d.wantHits("notes/call.txt:1", "printer")
	d.wantHits("../blog/post.md:1 notes/call.txt:1", "printer", "--all")
	d.wantHits("../blog/post.md:2", "of ink")
	d.wantHits("notes:0", "--name", "notes")
	d.cwd = d.home
	d.want(d.run("find", "--name", "budget"), "rmguard restore shop/notes/2026/budget.csv --at")
	d.want(d.run("history", "-n", "1"), "Drop it")
	d.want(d.run("show"), "-is out of ink")
}

func TestEachPrintedCommandRestoresThatVersion(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	names := []string{"a b.txt", "-rf", "~", "it's", "deadbeef", oddName}
	write := func(version string) {
		for _, name := range names {
			d.put(name, "text of "+version+"\n")
		}
	}
	write("the start")
	d.prompt("Go")
	d.call("./one", func() { write("a whole call") })
	d.call("./two", func() {
		write("a call's first half")
		d.run("history") // which makes a point
		write("a call's second half")
	})
	write("a person in a turn")
	d.endTurn()
	write("a person before a checkpoint")
	d.run("checkpoint")
	write("a person at last")
	d.turn("Drop them", edits{names[0]: "", names[1]: ""})

	versions := []string{"the start", "a whole call", "a call's first half", "a call's second half", "a person in a turn", "a person before a checkpoint", "a person at last"}
	hits := map[string][]found{}
	for _, version := range versions {
		hits[version] = d.find("text of " + version)
	}
	for version, all := range hits {
		var script string
		for _, hit := range all {
			script += hit.Command + " --yes\n"
		}
		if out, err := d.command(testkit.Need(t, "bash"), "-ec", script).CombinedOutput(); err != nil || len(all) != len(names) {
			t.Fatalf("%s: %v\n%s%s", version, err, script, out)
		}
		for _, name := range names {
			d.wantFiles(edits{name: "text of " + version + "\n", "ran": ""})
		}
	}
}

func TestFindReadsFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	const text = "first\nThe Café’s menu,\nold naïve\n"
	latin, _ := charmap.Windows1252.NewEncoder().String(text)
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text + strings.Repeat("filler\n", 50_000))
	forms := edits{
		"plain": text, "bom": "\ufeff" + text, "crlf": strings.ReplaceAll(text, "\n", "\r\n"), "nfd": norm.NFD.String(text),
		"latin": latin, "little": little, "big": big, "nbsp": strings.ReplaceAll(text, " ", "\u00a0"),
	}
	for name, form := range forms {
		d.put("saved/"+name, form)
	}
	d.turn("Drop them", edits{"saved": ""})
	for _, phrase := range []string{"CAFÉ's menu, old naïve", norm.NFD.String("café’s")} {
		hits := d.find(phrase)
		if len(hits) != len(forms) || slices.ContainsFunc(hits, func(hit found) bool { return hit.Line != 2 || !strings.HasPrefix(hit.Text, "The") }) {
			t.Errorf("%q gives %+v", phrase, hits)
		}
	}
	d.want(d.run("diff", "saved/little"), "saved/little is UTF-16", "-The Café’s menu,")
	if d.run("show", "saved/little") != little {
		t.Error("show has not given a program the very bytes")
	}
	screen := d.open(80, "show", "saved/little")
	screen.Await("The Café’s menu,")
}

func TestFindSeesAcrossTheChunksOfALargeFile(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	random := rand.New(rand.NewPCG(1, 1))
	var words []string
	for range 100_000 {
		words = append(words, fmt.Sprintf("%08x\n", random.Uint32()))
	}
	d.put("large.txt", strings.Join(words, ""))
	d.turn("Drop it", edits{"large.txt": ""})
	r, err := record.Locate(ownHome{host.Machine(), d.home}, d.project, d.project).Open(catalog.Shared, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	chunks, err := r.Store.Chunks(catalog.Sum([]byte(strings.Join(words, ""))))
	if err != nil || len(chunks) < 4 {
		t.Fatal(len(chunks), err)
	}
	edge := 0
	for _, chunk := range chunks[:3] {
		edge += int(chunk.Size)
		first := edge/9 - 2
		d.wantHits(fmt.Sprint("large.txt:", first+1), strings.Join(words[first:first+5], " "))
	}
	d.wantHits("", words[1]+words[3])
}

func TestFindKeepsSecretsFromAnAgent(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	key, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("-----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----\n")
	d.edit(edits{".env": "TOKEN=hunter2\n", "key.txt": key})
	d.turn("Drop them", edits{".env": "", "key.txt": ""})
	d.wantHits("", "hunter")
	for _, command := range []string{"find token", "diff", "show", "show .env", "show key.txt"} {
		stdout, _, _ := d.try(strings.Fields(command)...)
		d.wantNone(strings.ReplaceAll(stdout, "\x00", ""), "hunter2")
	}
	d.open(80, "find", "hunter").Await("TOKEN=hunter2", "key.txt:2")
}
