package store

import (
	"cmp"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"time"
)

// A manifest is lines of text. Each starts with a word, and goes on with numbers and strings in Go's quoting. The last
// line has a checksum of the others.
const (
	formatName    = "rmguard-undo"
	formatVersion = 2
)

// line is a manifest being written. The hook writes one for each edit, so it does without package fmt.
type line []byte

func (l line) word(word string) line { return append(l, word...) }
func (l line) end() line             { return append(l, '\n') }

func (l line) numbers(numbers ...int64) line {
	for _, number := range numbers {
		l = strconv.AppendInt(append(l, ' '), number, 10)
	}
	return l
}

func (l line) texts(texts ...string) line {
	for _, text := range texts {
		l = strconv.AppendQuote(append(l, ' '), text)
	}
	return l
}

func (l line) item(i Item) line {
	user, group := int64(-1), int64(-1)
	if i.owner.known {
		user, group = int64(i.owner.user), int64(i.owner.group)
	}
	l = append(l.word("item "), byte(i.Kind))
	l = l.numbers(int64(i.Fate), int64(i.Worth), int64(i.Mode), user, group, i.Modified, i.After.Size, i.After.Modified)
	return l.texts(i.Ref.name(), i.Path, i.Target).end()
}

// encode returns the entry's manifest, and the name of its file.
func (e *Entry) encode() (entryName, []byte) {
	text := make(line, 0, 512+len(e.Command)+192*len(e.Items))
	text = text.word(formatName).numbers(formatVersion).end()
	text = text.word("from").texts(string(e.Kind), e.Agent, e.Session, e.Turn, e.CallID, e.Tool, e.Command, e.Cwd, e.Workspace).end()
	text = text.word("attached").texts(e.Attachment.name()).end()
	for _, unsaved := range e.Unsaved {
		text = text.word("unsaved").texts(unsaved.Path, unsaved.Why).end()
	}
	for _, item := range e.Items {
		text = text.item(item)
	}
	digest := hexWord(sumOf(text)[0])
	name := entryName{hourOf(e.Time), cmp.Or(e.ID, digest[:idLength]), digest[idLength:]}
	text = text.word("time").numbers(e.Time.UnixNano()).end()
	return name, text.word(endLine(text))
}

func endLine(body []byte) string { return "end " + hexWord(sumOf(body)[0]) + "\n" }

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

func (f *fields) ref() Ref {
	ref, ok := parseRefName(f.text())
	f.bad = f.bad || !ok
	return ref
}

func (f *fields) item() (i Item) {
	i.Kind = ItemKind((f.word() + " ")[0])
	i.Fate, i.Worth, i.Mode = Fate(f.number()), Worth(f.number()), fs.FileMode(f.number())
	user, group := f.number(), f.number()
	if user >= 0 {
		i.owner = owner{int(user), int(group), true}
	}
	i.Modified, i.After = f.number(), Stamp{f.number(), f.number()}
	i.Ref, i.Path, i.Target = f.ref(), f.text(), f.text()
	return i
}

// readManifest checks a manifest's version and its last line, and hands each of the lines between to read.
func readManifest(text []byte, lastLine func(body []byte) string, read func(word string, f *fields)) error {
	whole := string(text)
	first, _, _ := strings.Cut(whole, "\n")
	f := fields{rest: first}
	name, version := f.word(), f.number()
	if name == formatName && version > formatVersion {
		return fmt.Errorf("saved in format %d by a newer rmguard, and this one reads format %d: update rmguard", version, formatVersion)
	}
	length := strings.LastIndex(whole, "\nend ") + 1
	if length == 0 || whole[length:] != lastLine(text[:length]) {
		return ErrDamaged
	}
	for record := range strings.Lines(whole[len(first)+1 : length]) {
		f.rest = strings.TrimSuffix(record, "\n")
		read(f.word(), &f)
	}
	if f.bad {
		return ErrDamaged
	}
	return nil
}

func (e *Entry) decode(text []byte) error {
	return readManifest(text, endLine, func(word string, f *fields) {
		switch word {
		case "from":
			e.Kind, e.Agent, e.Session, e.Turn, e.CallID = Kind(f.text()), f.text(), f.text(), f.text(), f.text()
			e.Tool, e.Command, e.Cwd, e.Workspace = f.text(), f.text(), f.text(), f.text()
		case "attached":
			e.Attachment = f.ref()
		case "unsaved":
			e.Unsaved = append(e.Unsaved, Unsaved{f.text(), f.text()})
		case "item":
			e.Items = append(e.Items, f.item())
		case "time":
			e.Time = time.Unix(0, f.number())
		}
	})
}
