package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rmguard/hook/internal/statefile"
	"rmguard/hook/journal"
	"rmguard/shells/paths"
)

// Set gives one top-level key of the user's file a value, atomically. It keeps the rest of the file, its comments, its
// mode and a link to it, and writes nothing unless the result loads. m must be the machine that this process runs on.
func Set[T string | []string](m paths.Machine, key string, to T) error {
	dir := Dir(m)
	if dir == "" {
		return errors.New("there is no home folder: set HOME or RMGUARD_HOME")
	}
	name := filepath.Join(dir, UserFile)
	old, err := m.ReadFile(m.OS().Clean(name), maxFileBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return &fs.PathError{Op: "read", Path: name, Err: err}
	}
	d, err := parse(name, old)
	if err != nil {
		return err
	}
	var literal string
	switch to := any(to).(type) {
	case string:
		literal = quote(to)
	case []string:
		literal = d.listLiteral(key, to)
	}
	edited := []byte(string(old[:len(old)-len(d.text)]) + d.with(key, literal))
	if d, err = parse(name, edited); err != nil {
		return err
	}
	if err := (decoder{d, m, ""}).apply(new(Default())); err != nil || bytes.Equal(edited, old) {
		return err
	}
	return writeThroughLink(name, edited)
}

func writeThroughLink(name string, data []byte) error {
	if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return statefile.Replace(name, data, 0o600)
	}
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	return statefile.Replace(target, data, info.Mode().Perm())
}

// quote relies on every escape of AppendJSONString being one of TOML's too.
func quote(text string) string { return string(journal.AppendJSONString(nil, text)) }

// with returns the text with a top-level key set.
func (d *document) with(key, literal string) string {
	text, newline := string(d.text), "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	literal = strings.ReplaceAll(literal, "\n", newline)
	if s, found := d.find(key); found && s.keyEnd > 0 {
		return text[:s.end-len(strings.TrimLeft(text[s.keyEnd:s.end], " \t="))] + literal + text[s.end:]
	}
	at := d.roomForKey()
	line := key + " = " + literal + newline
	if at > 0 && text[at-1] != '\n' {
		line = newline + line
	}
	return text[:at] + line + text[at:]
}

// roomForKey is the line after the last top-level setting, or else above the first table and the comment on it.
func (d *document) roomForKey() int {
	lineStart := func(at int) int { return bytes.LastIndexByte(d.text[:at], '\n') + 1 }
	if d.topEnd == 0 && d.tableAt > 0 {
		at := lineStart(d.tableAt)
		for at > 0 && d.text[lineStart(at-1)] == '#' {
			at = lineStart(at - 1)
		}
		return at
	}
	if rest := bytes.IndexByte(d.text[d.topEnd:], '\n'); d.topEnd > 0 && rest >= 0 {
		return d.topEnd + rest + 1
	}
	return len(d.text)
}

// listLiteral writes items on one line, or one a line if the key's list is written so now. A comment in that list
// stays with its item, and moves to the end if the item goes.
func (d *document) listLiteral(key string, items []string) string {
	s, _ := d.find(key)
	if !bytes.Contains(d.text[s.start:s.end], []byte("\n")) {
		quoted := make([]string, len(items))
		for i, item := range items {
			quoted[i] = quote(item)
		}
		return "[" + strings.Join(quoted, ", ") + "]"
	}
	const indent = "\n  "
	comments := d.commentsIn(s)
	out := "["
	for _, item := range items {
		line := indent + quote(item) + ","
		for i, c := range comments {
			if c.item != item || c.text == "" {
				continue
			}
			if comments[i].text = ""; c.beside {
				line += " " + c.text
			} else {
				out += indent + c.text
			}
		}
		out += line
	}
	for _, c := range comments {
		if c.text != "" {
			out += indent + c.text
		}
	}
	return out + "\n]"
}

type comment struct {
	text, item string
	beside     bool // on the item's line, rather than above it
}

func (d *document) commentsIn(list setting) (comments []comment) {
	from, previous := list.keyEnd, ""
	for _, next := range append(list.value.items, value{start: list.end}) {
		for i, line := range strings.Split(string(d.text[from:max(from, next.start)]), "\n") {
			if hash := strings.IndexByte(line, '#'); hash >= 0 {
				c := comment{text: strings.TrimSpace(line[hash:]), item: next.text}
				if i == 0 && previous != "" {
					c.item, c.beside = previous, true
				}
				comments = append(comments, c)
			}
		}
		from, previous = max(from, next.end), next.text
	}
	return comments
}
