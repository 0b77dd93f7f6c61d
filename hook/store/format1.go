package store

import (
	"fmt"
	"hash/adler32"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// In format 1 an entry is a folder at the top of the store, named NANOS-ID-BYTES-DIGEST. It holds a manifest, its
// small files one after another in "data", and a numbered clone or hard link of each large one. Such entries are read
// and pruned where they are, and never written.

// format1Content is where an entry of format 1 keeps a file.
type format1Content struct {
	file     string
	offset   int64
	checksum uint32 // Adler-32, of a file in "data"
}

// parseFormat1Name returns all of an entry that its folder's name tells.
func (s Store) parseFormat1Name(name string) (Entry, bool) {
	parts := strings.Split(name, "-")
	if len(parts) != 4 {
		return Entry{}, false
	}
	nanos, timeErr := strconv.ParseInt(parts[0], 10, 64)
	bytes, sizeErr := strconv.ParseInt(parts[2], 10, 64)
	entry := Entry{Meta: Meta{ID: parts[1], Kind: Call}, Time: time.Unix(0, nanos), file: s.path(name), isOld: true, bytes: bytes}
	return entry, timeErr == nil && sizeErr == nil
}

func (e *Entry) loadFormat1() error {
	text, err := os.ReadFile(filepath.Join(e.file, "manifest"))
	if IsAbsent(err) {
		return ErrDamaged
	}
	if err != nil {
		return err
	}
	lastLine := func(body []byte) string { return fmt.Sprintf("end %08x\n", adler32.Checksum(body)) }
	return readManifest(text, lastLine, func(word string, f *fields) {
		switch word {
		case "command":
			e.Command, e.Cwd = f.text(), f.text()
		case "unsaved":
			e.Unsaved = append(e.Unsaved, Unsaved{Path: f.text()})
		default:
			e.Items = append(e.Items, f.format1Item(word, e.file))
		}
	})
}

func (f *fields) format1Item(kind, dir string) Item {
	i := Item{Kind: ItemKind((kind + " ")[0]), Fate: Deleted, Mode: fs.FileMode(f.numberIn(8))}
	i.owner, i.Modified = owner{int(f.number()), int(f.number()), true}, f.number()
	size, place, check := f.number(), f.number(), f.word()
	i.Path, i.Target = f.text(), f.text()
	switch kind {
	case "f":
		checksum, _ := strconv.ParseUint(check, 16, 32) // a bad one fails when the file is read
		i.Ref = Ref{Size: size, form: format1}
		i.old = &format1Content{filepath.Join(dir, "data"), place, uint32(checksum)}
	case "F":
		i.Kind, i.Ref = File, Ref{Size: size, form: shared, sum: [2]uint64{uint64(i.Modified)}}
		i.old = &format1Content{file: filepath.Join(dir, strconv.FormatInt(place, 10))}
	}
	return i
}
