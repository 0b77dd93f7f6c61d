// Package migrate brings the stores of formats 1 and 2 into the timeline. Nothing else knows those formats.
//
// An old entry is a heap of before-images, so it becomes points whose trees know just those paths and say so of all others.
// A project's last checkpoint becomes a whole tree, and so do the turns that lead up to it without a gap. Ids are kept.
// The contents are stored first, then each timeline gets its points in one step, and only then does the old store go, so an
// interrupted migration goes on the next time.
package migrate

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"hash/adler32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/murmur3"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/store/catalog"
)

// entry is an entry of either old format. Its paths are native.
type entry struct {
	event.Event
	workspace  string
	items      []item
	unsaved    []event.Unsaved
	attachment content
	// marks are the words that it remembers, such as "restored".
	marks   []string
	problem string
}

// item is a name as it was before its entry.
type item struct {
	path string
	disk.Stat
	content  content
	fate     event.Fate
	probable bool
	// afterSize and afterModified are of what took its place, where the entry's maker knew.
	afterSize, afterModified int64
}

// fateCreated is the old fate of a name where nothing was.
const fateCreated = event.Touched

var oldKinds = map[string]disk.Kind{"f": disk.File, "F": disk.File, "d": disk.Folder, "l": disk.Link, "j": disk.Junction, "p": disk.Pipe}

// readEntries returns every entry, oldest first.
func readEntries(folder string) (entries []*entry) {
	top, _ := os.ReadDir(folder)
	for _, name := range top {
		if e := readFormat1(folder, name.Name()); e != nil {
			entries = append(entries, e)
		}
	}
	files, _ := os.ReadDir(filepath.Join(folder, "entries"))
	marks := map[string][]string{}
	for _, file := range files {
		if parts := strings.Split(file.Name(), "."); len(parts) == 3 {
			marks[parts[0]] = append(marks[parts[0]], parts[2])
		}
	}
	for _, file := range files {
		if e := readFormat2(filepath.Join(folder, "entries", file.Name())); e != nil {
			e.marks, entries = marks[file.Name()], append(entries, e)
		}
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.Time, b.Time) })
	return entries
}

// isFormat1 takes the name of a folder: NANOS-ID-BYTES-DIGEST.
func isFormat1(name string) bool {
	parts := strings.Split(name, "-")
	_, err := strconv.ParseInt(parts[0], 10, 64)
	return len(parts) == 4 && err == nil
}

// readFormat1 reads a folder with a manifest, the small files one after another in "data", and a numbered link of each large one.
func readFormat1(store, name string) *entry {
	if !isFormat1(name) || strings.HasSuffix(name, ".part") {
		return nil
	}
	parts, folder := strings.Split(name, "-"), filepath.Join(store, name)
	e := &entry{Event: event.Event{ID: parts[1], Kind: event.Call}}
	e.Time, _ = strconv.ParseInt(parts[0], 10, 64)
	if disk.KindAt(filepath.Join(folder, "restored")) != disk.Absent {
		e.marks = []string{"restored"}
	}
	text, _ := os.ReadFile(filepath.Join(folder, "manifest"))
	lastLine := func(body []byte) string { return fmt.Sprintf("end %08x\n", adler32.Checksum(body)) }
	e.readManifest(text, lastLine, func(word string, f *fields) {
		switch word {
		case "command":
			e.Text, e.Cwd = f.text(), f.text()
		case "unsaved":
			e.unsaved = append(e.unsaved, event.Unsaved{Path: f.text()})
		default:
			e.items = append(e.items, f.format1Item(word, folder))
		}
	})
	return e
}

func (f *fields) format1Item(kind, folder string) item {
	i := item{fate: event.Deleted}
	i.Kind, i.Mode = oldKinds[kind], fs.FileMode(f.numberIn(8))
	i.Owner, i.Modified = disk.OwnerOf(uint32(f.number()), uint32(f.number())), f.number()
	size, place, check := f.number(), f.number(), f.word()
	i.path, i.Target = f.text(), f.text()
	switch kind {
	case "f":
		checksum, _ := strconv.ParseUint(check, 16, 32) // a bad one fails when the file is read
		i.content = content{form: inData, size: size, file: filepath.Join(folder, "data"), offset: place, sum: [2]uint64{checksum}}
	case "F":
		i.content = content{form: shared, size: size, file: filepath.Join(folder, strconv.FormatInt(place, 10)), sum: [2]uint64{uint64(i.Modified)}}
	}
	i.Size = i.content.size
	return i
}

// readFormat2 reads a file named HOUR-ID-DIGEST.
func readFormat2(file string) *entry {
	parts := strings.Split(filepath.Base(file), "-")
	if len(parts) != 3 || strings.Contains(filepath.Base(file), ".") {
		return nil
	}
	stat, _ := disk.Look(file)
	e := &entry{Event: event.Event{ID: parts[1], Kind: event.Call, Time: stat.Modified}}
	text, _ := os.ReadFile(file)
	lastLine := func(body []byte) string {
		sum, _ := murmur3.Sum128(body)
		return fmt.Sprintf("end %016x\n", sum)
	}
	e.readManifest(text, lastLine, func(word string, f *fields) {
		switch word {
		case "from":
			e.Kind, e.Agent, e.Session, e.Turn, e.CallKey = event.Kind(f.text()), f.text(), f.text(), f.text(), f.text()
			tool := f.text()
			e.Text, e.Cwd, e.workspace = cmp.Or(f.text(), tool), f.text(), f.text()
		case "attached":
			e.attachment = f.content()
		case "unsaved":
			e.unsaved = append(e.unsaved, event.Unsaved{Path: f.text(), Why: f.text()})
		case "item":
			e.items = append(e.items, f.format2Item())
		case "time":
			e.Time = f.number()
		}
	})
	return e
}

func (f *fields) format2Item() (i item) {
	i.Kind = oldKinds[f.word()]
	i.fate, i.probable, i.Mode = event.Fate(f.number()), f.number() == 1, fs.FileMode(f.number())
	if user, group := f.number(), f.number(); user >= 0 {
		i.Owner = disk.OwnerOf(uint32(user), uint32(group))
	}
	i.Modified, i.afterSize, i.afterModified = f.number(), f.number(), f.number()
	i.content, i.path, i.Target = f.content(), f.text(), f.text()
	if i.Size = i.content.size; i.Kind == disk.Absent {
		i.Stat = disk.Stat{}
	}
	return i
}

// readManifest checks a manifest's last line, and hands each line after the first to read. Each starts with a word, and
// goes on with numbers and strings in Go's quoting.
func (e *entry) readManifest(text []byte, lastLine func(body []byte) string, read func(word string, f *fields)) {
	whole := string(text)
	first, _, _ := strings.Cut(whole, "\n")
	length := strings.LastIndex(whole, "\nend ") + 1
	f := fields{bad: length == 0 || whole[length:] != lastLine(text[:length])}
	if !f.bad {
		for line := range strings.Lines(whole[len(first)+1 : length]) {
			f.rest = strings.TrimSuffix(line, "\n")
			read(f.word(), &f)
		}
	}
	if f.bad {
		e.items, e.problem = nil, catalog.ErrDamaged.Error()
	}
}

// fields is a line being read. A field that is not what was asked for makes it bad.
type fields struct {
	rest string
	bad  bool
}

func (f *fields) word() (word string) {
	word, f.rest, _ = strings.Cut(f.rest, " ")
	return word
}

func (f *fields) numberIn(base int) int64 {
	number, err := strconv.ParseInt(f.word(), base, 64)
	f.bad = f.bad || err != nil
	return number
}

func (f *fields) number() int64 { return f.numberIn(10) }

func (f *fields) text() string {
	quoted, _ := strconv.QuotedPrefix(f.rest)
	text, err := strconv.Unquote(quoted)
	f.rest, f.bad = strings.TrimPrefix(f.rest[len(quoted):], " "), f.bad || err != nil
	return text
}

func (f *fields) content() content {
	data, err := hex.DecodeString(f.text())
	if err != nil || len(data) != contentSize {
		f.bad = true
		return content{}
	}
	return parseContent(data)
}
