package shim

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"rmguard/hook/rule"
)

// wording is how the system's own rm talks, which scripts and agents expect to see.
type wording uint8

const (
	gnu wording = iota
	bsd
)

const help = `Usage: %s [OPTION]... [FILE]...
This is rmguard's stand-in. It refuses protected places, deletes what can be made again, such as build
output and temporary files, and moves everything else to the trash.
`

const rmFlags = `
  -f, --force            ignore missing files, and never ask
  -i                     ask before each removal
  -I                     ask once, for more than three files or a recursive removal
      --interactive[=never|once|always]
  -r, -R, --recursive    remove folders with their contents
  -d, --dir              remove empty folders
  -x, --one-file-system  leave other volumes alone
  -v, --verbose          name each thing removed
`

// usage words a mistake in the arguments, and gives the exit code for it.
func (w wording) usage(program string, mistake error) (string, int) {
	const bsdUsageStatus = 64
	said := program + ": " + rule.Printable(mistake.Error()) + "\n"
	if w == bsd {
		return said + "usage: rm [-f | -i] [-dIPRrvx] file ...\n       unlink [--] file\n", bsdUsageStatus
	}
	return said + "Try '" + program + " --help' for more information.\n", 1
}

func (w wording) failure(program, name string, err error) string {
	switch {
	case w == bsd && errors.Is(err, syscall.EISDIR):
		return fmt.Sprintf("%s: %s: is a directory\n", program, rule.Printable(name))
	case w == bsd:
		return fmt.Sprintf("%s: %s: %s\n", program, rule.Printable(name), cause(err))
	case program == "unlink":
		return fmt.Sprintf("unlink: cannot unlink %s: %s\n", quote(name), cause(err))
	}
	return fmt.Sprintf("rm: cannot remove %s: %s\n", quote(name), cause(err))
}

// cause words an error as the C library does.
func cause(err error) string {
	if bare, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one is about the trash, and keeps its path
		err = bare.Err
	}
	text := rule.Printable(err.Error())
	return strings.ToUpper(text[:1]) + text[1:]
}

func (w wording) dots(name string) string {
	if w == bsd {
		return `rm: "." and ".." may not be removed` + "\n"
	}
	return "rm: refusing to remove '.' or '..' directory: skipping " + quote(name) + "\n"
}

func (w wording) removed(name string, isDir bool) string {
	switch {
	case w == bsd:
		return rule.Printable(name) + "\n"
	case isDir:
		return "removed directory " + quote(name) + "\n"
	}
	return "removed " + quote(name) + "\n"
}

func (w wording) question(name string, info fs.FileInfo, descend, protected bool) string {
	switch {
	case w == bsd && descend:
		return "examine files in directory " + rule.Printable(name) + "? "
	case w == bsd && protected:
		return "override " + info.Mode().Perm().String()[1:] + " for " + rule.Printable(name) + "? "
	case w == bsd:
		return "remove " + rule.Printable(name) + "? "
	}
	question := "rm: remove "
	if descend {
		question = "rm: descend into "
	}
	if protected {
		question += "write-protected "
	}
	return question + kindName(info) + " " + quote(name) + "? "
}

func kindName(info fs.FileInfo) string {
	switch info.Mode().Type() {
	case fs.ModeDir:
		return "directory"
	case fs.ModeSymlink:
		return "symbolic link"
	case fs.ModeNamedPipe:
		return "fifo"
	case fs.ModeSocket:
		return "socket"
	case fs.ModeDevice:
		return "block special file"
	case fs.ModeDevice | fs.ModeCharDevice:
		return "character special file"
	}
	if info.Size() == 0 {
		return "regular empty file"
	}
	return "regular file"
}

// quote writes a name so that a shell would read it back, as GNU's tools do.
func quote(name string) string {
	if strings.Contains(name, "'") && !strings.ContainsAny(name, "\"$`\\!") && rule.Printable(name) == name {
		return `"` + name + `"`
	}
	quoted, escaping := []byte{'\''}, false
	for len(name) > 0 {
		r, size := utf8.DecodeRuneInString(name)
		unprintable := !unicode.IsGraphic(r) || r == utf8.RuneError && size == 1
		switch {
		case unprintable && !escaping:
			quoted = append(quoted, "'$'"...)
		case !unprintable && escaping:
			quoted = append(quoted, "''"...)
		}
		switch escaping = unprintable; {
		case r == '\'':
			quoted = append(quoted, `'\''`...)
		case '\a' <= r && r <= '\r':
			quoted = append(quoted, strings.Trim(strconv.QuoteRune(r), "'")...)
		case unprintable:
			for _, b := range []byte(name[:size]) {
				quoted = fmt.Appendf(quoted, `\%03o`, b)
			}
		default:
			quoted = append(quoted, name[:size]...)
		}
		name = name[size:]
	}
	return string(quoted) + "'"
}
