package undo

import (
	"bytes"
	"errors"
	"fmt"
	"hash/adler32"
	"io/fs"
	"strings"
)

const formatVersion = 1

// kind says what an item is, and for a file, where its contents are.
type kind rune

const (
	folder   kind = 'd'
	packed   kind = 'f' // a file whose contents are in the pack, at offset place
	separate kind = 'F' // a file with a clone or hard link of its own in the entry, named place
	symlink  kind = 'l'
	junction kind = 'j'
	pipe     kind = 'p'
)

// item is one saved name.
type item struct {
	kind     kind
	mode     fs.FileMode
	owner    owner
	modified int64 // Unix nanoseconds
	size     int64
	place    int64
	check    uint64 // a packed file's checksum, or a separate file's inode number
	path     string
	target   string
}

type owner struct{ user, group int }

func (i item) isFile() bool { return i.kind == packed || i.kind == separate }

// manifest describes an entry. On disk it is lines of text, with Go quoting, and a checksum on the last line.
type manifest struct {
	command, cwd string
	unsaved      []string
	items        []item
}

const (
	versionLine = "rmguard-undo %d\n"
	commandLine = "command %q %q\n"
	unsavedLine = "unsaved %q\n"
	itemLine    = "%c %o %d %d %d %d %d %x %q %q\n"
	endLine     = "end %08x\n"
)

func (m manifest) encode() []byte {
	text := fmt.Appendf(nil, versionLine+commandLine, formatVersion, m.command, m.cwd)
	for _, path := range m.unsaved {
		text = fmt.Appendf(text, unsavedLine, path)
	}
	for _, i := range m.items {
		text = fmt.Appendf(text, itemLine, i.kind, uint32(i.mode), i.owner.user, i.owner.group, i.modified, i.size, i.place, i.check, i.path, i.target)
	}
	return fmt.Appendf(text, endLine, adler32.Checksum(text))
}

var errDamaged = errors.New("the saved copy is damaged")

func decodeManifest(text []byte) (m manifest, err error) {
	var version int
	if _, err := fmt.Fscanf(bytes.NewReader(text), versionLine, &version); err != nil {
		return m, errDamaged
	}
	if version > formatVersion {
		return m, fmt.Errorf("saved in format %d by a newer rmguard, and this one reads format %d: update rmguard", version, formatVersion)
	}
	body := text[:bytes.LastIndex(text, []byte("\nend "))+1]
	if string(text[len(body):]) != fmt.Sprintf(endLine, adler32.Checksum(body)) {
		return m, errDamaged
	}
	_, records, _ := strings.Cut(string(body), "\n")
	for line := range strings.Lines(records) {
		switch word, _, _ := strings.Cut(line, " "); word {
		case "command":
			_, err = fmt.Sscanf(line, commandLine, &m.command, &m.cwd)
		case "unsaved":
			var path string
			_, err = fmt.Sscanf(line, unsavedLine, &path)
			m.unsaved = append(m.unsaved, path)
		default:
			var i item
			_, err = fmt.Sscanf(line, itemLine, &i.kind, &i.mode, &i.owner.user, &i.owner.group, &i.modified, &i.size, &i.place, &i.check, &i.path, &i.target)
			m.items = append(m.items, i)
		}
		if err != nil {
			return manifest{}, errDamaged
		}
	}
	return m, nil
}
