package paths

import "strings"

const (
	// maxLinks is more than any of the systems follows in one path.
	maxLinks = 64
	// dataVolume is where macOS mounts the folders that it also shows at the root.
	dataVolume = "/System/Volumes/Data"
)

// Resolved is where a typed path really leads.
type Resolved struct {
	Path string
	Info
}

// Resolve follows typed from cwd as the system would, and goes on by text where the disk has no answer: the result is
// the nearest existing parent in its stored spelling, and then the missing names. A final link is followed only with
// followLast or, outside Windows, when "/" or "/." comes after it. The disk may change once it has been read.
func Resolve(m Machine, cwd, typed string, followLast bool) Resolved {
	w := walk{m: m, os: m.OS(), cwd: cwd, followLast: followLast}
	if w.os == Windows {
		typed = absWindows(m, cwd, typed)
		if clean := cleanWindows(typed); isRawVolume(typed, clean) {
			return Resolved{clean, Info{Kind: BlockDevice}}
		}
	} else if !w.os.IsAbs(typed) {
		typed = cwd + "/" + typed
	}
	w.typed = typed
	w.restart(typed, "", false)
	w.skipWorkingFolder()
	w.finish()
	return w.result()
}

func (w *walk) finish() {
	for w.more {
		var name string
		name, w.rest, w.more = strings.Cut(w.rest, "/")
		w.step(name)
	}
}

// skipWorkingFolder spares each of a long script's paths the walk down to the folder that they all start from.
func (w *walk) skipWorkingFolder() {
	c, isCached := w.m.(*cached)
	below, isInside := strings.CutPrefix(w.typed, w.cwd)
	if !isCached || !isInside || w.os == Windows || !strings.HasPrefix(below, "/") {
		return
	}
	if c.workingFolder.path != w.cwd {
		down := walk{m: w.m, os: w.os, cwd: w.cwd, followLast: true, typed: w.cwd}
		down.restart(w.cwd, "", false)
		down.finish()
		isReal := down.at == w.cwd && down.links == 0 && down.beyond == "" && down.info.Kind == Dir
		c.workingFolder = walkedFolder{path: w.cwd, info: down.info, isReal: isReal}
	}
	if c.workingFolder.isReal {
		w.at, w.info = w.cwd, c.workingFolder.info
		w.rest = below[1:]
	}
}

type walk struct {
	m          Machine
	os         OS
	cwd        string
	followLast bool

	rest  string // the text still to walk
	more  bool   // rest holds a name, if only the empty one after a trailing slash
	links int

	typed   string // absolute; most paths on the way are a prefix of it, and so need no memory of their own
	at      string // an existing path with no link before its last name
	info    Info   // of at; Absent until it has been asked for
	beyond  string // at, and after it the names that the disk does not show; "" if there are none
	unknown Kind   // what the names in beyond are taken for
	byText  bool   // at must not be opened
}

// restart continues at the root of an absolute typed path, with rest after it.
func (w *walk) restart(typed, rest string, more bool) {
	w.at, w.info = "/", Info{}
	if w.os == Windows {
		typed = ownShareAsDrive(w.m, cleanWindows(typed))
		if kind := kindByText(typed); kind != Absent && !isShareInUse(w.m, typed) {
			w.at, w.info, w.byText, w.more = w.os.Join(typed, rest), Info{Kind: kind}, true, false
			return
		}
		w.at = w.os.Root(typed)
		typed = strings.TrimPrefix(typed[len(w.at):], "/")
	}
	w.push(typed, rest, more)
}

func (w *walk) push(text, rest string, more bool) {
	if more {
		text += "/" + rest
	}
	w.rest, w.more = text, true
}

func (w *walk) step(name string) {
	switch {
	case name == "" || name == ".":
	case name == ".." && w.beyond != "":
		// An earlier part of the command may make the missing folder, so the walk goes on.
		if w.beyond = w.os.Parent(w.beyond); len(w.beyond) <= len(w.at) {
			w.beyond = ""
		}
	case name == "..":
		w.at, w.info = w.os.Parent(w.at), Info{}
	case w.beyond != "":
		w.beyond = w.join(w.beyond, name)
	case !w.skipAlias(name):
		w.enter(name)
	}
}

func (w *walk) join(dir, name string) string {
	front := strings.TrimSuffix(dir, "/")
	if rest, starts := strings.CutPrefix(w.typed, front); starts && rest != "" && rest[0] == '/' && strings.HasPrefix(rest[1:], name) {
		return w.typed[:len(front)+1+len(name)]
	}
	return w.os.Join(dir, name)
}

// skipAlias handles the names that lead elsewhere without being links that the hook could read.
func (w *walk) skipAlias(name string) bool {
	switch {
	case w.os == MacOS && w.at == "/" && name == ".nofollow":
		return true
	case w.os == MacOS && w.at == "/" && name == ".resolve":
		_, w.rest, w.more = strings.Cut(w.rest, "/")
		return true
	case w.os == Linux && w.at == "/proc" && name == "self" && w.links < maxLinks:
		// The shell's folder is meant, not the hook's.
		if next, rest, more := strings.Cut(w.rest, "/"); next == "cwd" && (more || w.followLast) {
			w.links++
			w.restart(w.cwd, rest, more)
			return true
		}
	}
	return false
}

func (w *walk) enter(name string) {
	next := w.join(w.at, name)
	if w.os == MacOS {
		next = withoutFirmlink(next)
	}
	info := w.m.Lstat(next)
	if info.Kind == Link && (w.more || w.followLast) {
		info.Kind = w.follow(next)
		if info.Kind == Link {
			return
		}
	}
	if info.Kind == Absent || info.Kind == Hidden {
		w.beyond, w.unknown = w.join(w.at, name), info.Kind
		return
	}
	w.at, w.info = next, info
}

// follow puts a link's target in front of the rest and returns Link, or returns what to take the link for instead.
func (w *walk) follow(link string) Kind {
	if w.links++; w.links > maxLinks {
		return Absent // nothing can be reached through a loop
	}
	target, ok := w.m.Readlink(link)
	switch {
	case !ok:
		return Hidden
	case w.os == Windows:
		w.restart(absWindows(w.m, w.at, target), w.rest, w.more)
	case w.os.IsAbs(target):
		w.restart(target, w.rest, w.more)
	default:
		w.push(target, w.rest, w.more)
	}
	return Link
}

func (w *walk) result() Resolved {
	if w.byText {
		return Resolved{w.at, w.info}
	}
	path := w.m.Spelling(w.at)
	switch {
	case w.beyond != "" && path == w.at:
		return Resolved{w.beyond, Info{Kind: w.unknown}}
	case w.beyond != "":
		return Resolved{w.os.Join(path, strings.TrimPrefix(w.beyond[len(w.at):], "/")), Info{Kind: w.unknown}}
	case w.info.Kind == Absent:
		return Resolved{path, w.m.Lstat(w.at)}
	}
	return Resolved{path, w.info}
}

// withoutFirmlink gives the usual path of a folder in macOS's /usr/share/firmlinks, and any other path unchanged.
func withoutFirmlink(p string) string {
	if !hasPrefixFold(p, dataVolume) {
		return p
	}
	usual := p[len(dataVolume):]
	switch strings.ToLower(usual) {
	case "/users", "/applications", "/library", "/volumes", "/private", "/opt", "/cores", "/usr/local":
		return usual
	}
	return p
}
