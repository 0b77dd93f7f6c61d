package analyze

import (
	"slices"
	"strings"
	"unicode/utf16"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// maxFileSize bounds a script, or any other file that is read to judge a command.
const maxFileSize = 256 << 10

// file is something that the command has made or removed so far.
type file struct {
	kind     paths.Kind
	contents text   // of a file, or a link's target
	copyOf   string // the file on disk whose contents it has instead
	order    int
	unsure   bool // only on some branches
}

// move remembers where something came from, since deleting it in its new place loses the same thing.
type move struct {
	from, to string
	pick     *shells.Selection // if set, what it selects in from went into the folder to
	earlier  *move
	n        int
}

func (s *state) withMove(from shells.Target, to string) *state {
	return s.with(func(s *state) { s.moves = &move{from.Path, to, from.Pick, s.moves, s.moves.count() + 1} })
}

func (m *move) count() int {
	if m == nil {
		return 0
	}
	return m.n
}

// pipedFile is the file that <(...) names.
type pipedFile struct{ lines value }

func (*pipedFile) isObject() {}

// nowhereKnown is where a link leads whose target is not worked out.
const nowhereKnown = "/{unknown}/x/x/x/x"

// overlay is the disk as the command has left it so far.
type overlay struct {
	paths.Machine
	files *table[file]
}

func (e *evaluator) disk(s *state) paths.Machine {
	if s.files == nil {
		return e.Machine
	}
	return overlay{e.Machine, s.files}
}

// lookup returns what the command has done to a path. Removing a folder removes what was in it.
func (o overlay) lookup(path string) (file, bool) {
	os := o.OS()
	key := os.Fold(path)
	f, found := o.files.get(key)
	for end := strings.LastIndexByte(key, '/'); end > 0; end = strings.LastIndexByte(key, '/') {
		key = key[:end]
		if above, ok := o.files.get(key); ok && above.order > f.order && above.kind != paths.Link {
			f, found = file{order: above.order, unsure: above.unsure}, true
		}
	}
	return f, found
}

func (o overlay) Lstat(path string) paths.Info {
	if f, found := o.lookup(path); found && (f.kind != paths.Absent || !f.unsure) {
		return paths.Info{Kind: f.kind}
	}
	return o.Machine.Lstat(path)
}

func (o overlay) Readlink(path string) (string, bool) {
	if f, found := o.lookup(path); found && f.kind == paths.Link {
		if target, known := f.contents.path(); known {
			return target, true
		}
		return nowhereKnown, true
	}
	return o.Machine.Readlink(path)
}

func (o overlay) Spelling(path string) string {
	if _, found := o.lookup(path); found && o.Machine.Lstat(path).Kind == paths.Absent && !o.OS().IsRoot(path) {
		return o.OS().Join(o.Spelling(o.OS().Parent(path)), o.OS().Base(path))
	}
	return o.Machine.Spelling(path)
}

func (e *evaluator) record(s *state, path string, f file) *state {
	e.serial++
	f.order = e.serial
	return s.with(func(s *state) { s.files = s.files.with(e.os.Fold(path), f) })
}

func (e *evaluator) joinFiles(a, b *table[file]) *table[file] {
	joined := a
	a.differences(b, func(key string) {
		e.spend(1)
		mine, _ := a.get(key)
		theirs, _ := b.get(key)
		if mine.order == theirs.order && mine.unsure == theirs.unsure {
			return
		}
		unsure := mine.unsure || theirs.unsure || mine.kind != theirs.kind || mine.order == 0 || theirs.order == 0
		if mine.order == 0 || mine.kind == paths.Absent && theirs.order > 0 || theirs.kind == paths.Link {
			mine, theirs = theirs, mine
		}
		if mine.kind == paths.File && theirs.kind == paths.File && !slices.Equal(mine.contents, theirs.contents) {
			e.spend(mine.contents.size() / 64)
			mine.contents = list{mine.contents, theirs.contents}.join("\n")
		}
		mine.unsure = unsure
		joined = joined.with(key, mine)
	})
	return joined
}

// locate resolves a text that names one path, from each folder that the command may be in.
func (e *evaluator) locate(s *state, t text, follow bool) (places []paths.Resolved) {
	if t.isMany() || t.has(hole) {
		return nil
	}
	for _, target := range e.targets(s, t, follow) {
		if target.Path != "" && target.Pick == nil && !target.Inside {
			places = append(places, paths.Resolved{Path: target.Path, Info: paths.Info{Kind: target.Kind}})
		}
	}
	return places
}

// isSure reports whether a path is as the disk shows it on every branch.
func (e *evaluator) isSure(s *state, path string) bool {
	f, _ := overlay{e.Machine, s.files}.lookup(path)
	for w := s.sweeps; w != nil && w.order > f.order && e.spend(1); w = w.earlier {
		for dir := path; e.os.Within(dir, w.root) && !e.os.IsRoot(dir); dir = e.os.Parent(dir) {
			if w.pick.Takes(strings.TrimPrefix(dir[min(len(w.root), len(dir)):], "/"), e.Machine.Lstat(dir).Kind) {
				return false
			}
		}
	}
	return !f.unsure
}

// sweep is a wildcard or search whose matches the command has removed.
type sweep struct {
	root    string
	pick    *shells.Selection
	order   int
	earlier *sweep
}

func (e *evaluator) recordSweeps(s *state, targets []shells.Target) *state {
	for _, target := range targets {
		if target.Pick != nil && target.Path != "" {
			e.serial++
			s = s.with(func(s *state) { s.sweeps = &sweep{target.Path, target.Pick, e.serial, s.sweeps} })
		}
	}
	return s
}

// joinSweeps keeps the latest first.
func (e *evaluator) joinSweeps(a, b *sweep) *sweep {
	switch {
	case a == b || b == nil || !e.spend(1):
		return a
	case a == nil:
		return b
	case a.order < b.order:
		a, b = b, a
	case a.order == b.order:
		b = b.earlier
	}
	if earlier := e.joinSweeps(a.earlier, b); earlier != a.earlier {
		return &sweep{a.root, a.pick, a.order, earlier}
	}
	return a
}

func (e *evaluator) isFolder(s *state, t text) bool {
	places := e.locate(s, t, true)
	return len(places) > 0 && places[0].Kind == paths.Dir
}

// isNew reports whether a folder is one that the command makes.
func (e *evaluator) isNew(s *state, dir string) bool {
	_, made := overlay{e.Machine, s.files}.lookup(dir)
	return dir != "" && made
}

// makeFolder records a folder, and those above it that are missing.
func (e *evaluator) makeFolder(s *state, t text) *state {
	places := e.locate(s, t, true)
	for _, place := range places {
		var missing []string
		for dir := place.Path; !e.os.IsRoot(dir) && (e.disk(s).Lstat(dir).Kind == paths.Absent || !e.isSure(s, dir)); dir = e.os.Parent(dir) {
			missing = append(missing, dir)
		}
		for _, dir := range slices.Backward(missing) {
			s = e.record(s, dir, file{kind: paths.Dir})
		}
	}
	return s
}

func (e *evaluator) recordWrite(s *state, name, contents text, appends bool) *state {
	for _, place := range e.locate(s, name, true) {
		if place.Kind != paths.File && place.Kind != paths.Absent {
			continue
		}
		written := file{kind: paths.File, contents: contents}
		if before, _ := (overlay{e.Machine, s.files}).lookup(place.Path); appends && before.contents != nil {
			e.spend(before.contents.size() / 1024)
			written.contents = list{before.contents, contents}.join("\n")
		} else if appends && place.Kind == paths.File {
			written.contents = list{unknown("the rest of the file"), contents}.join("\n")
		}
		s = e.record(s, place.Path, written)
	}
	return s
}

// contents is what reading a file prints. A file on disk is not read until something runs its text.
func (e *evaluator) contents(s *state, name text) text {
	if piped := pipedFileOf(name); piped != nil {
		return piped.lines.members().join("\n")
	}
	if name.is("/dev/null") {
		return nil
	}
	if s.files != nil {
		for _, place := range e.locate(s, name, true) {
			if f, made := (overlay{e.Machine, s.files}).lookup(place.Path); made && f.kind == paths.File && f.copyOf == "" {
				return f.contents
			}
		}
	}
	if typed, known := name.path(); known {
		return text{{kind: hole, flags: fileText, text: typed}}
	}
	return unknown("the contents of " + name.String())
}

func pipedFileOf(name text) *pipedFile {
	if len(name) != 1 {
		return nil
	}
	piped, _ := name[0].object.(*pipedFile)
	return piped
}

// withFileText reads the file that a text stands for, if it does.
func (e *evaluator) withFileText(s *state, t text) text {
	if len(t) == 1 && t.flagged(fileText) {
		if contents, _, found := e.readFile(s, plain(t[0].text)); found {
			return contents
		}
	}
	return t
}

// readFile returns a text file's contents, and its path if they come from the disk rather than from this command.
func (e *evaluator) readFile(s *state, name text) (contents text, onDisk string, found bool) {
	if piped := pipedFileOf(name); piped != nil {
		return e.contents(s, name), "", true
	}
	for _, place := range e.locate(s, name, true) {
		if place.Kind != paths.File {
			continue
		}
		if f, made := (overlay{e.Machine, s.files}).lookup(place.Path); made && f.kind == paths.File {
			if f.copyOf == "" {
				return f.contents, "", true
			}
			place.Path = f.copyOf
		}
		if data, err := e.Machine.ReadFile(place.Path, maxFileSize); err == nil {
			source, isText := DecodeScript(data)
			return plain(source), place.Path, isText
		}
	}
	return nil, "", false
}

// DecodeScript returns a script's text, or false for a binary file. Windows PowerShell saves scripts as UTF-16.
func DecodeScript(data []byte) (string, bool) {
	source := string(data)
	if strings.HasPrefix(source, "\xff\xfe") {
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = uint16(data[2*i]) | uint16(data[2*i+1])<<8
		}
		source = string(utf16.Decode(units))
	}
	if strings.Contains(source, "\x00") {
		return "", false
	}
	return normalise(source), true
}
