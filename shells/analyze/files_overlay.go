package analyze

import (
	"slices"
	"strings"

	"rmguard/shells/internal/persistent"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// file is something that the command has made or removed so far.
type file struct {
	kind     paths.Kind
	contents text   // of a file, or a link's target
	copyOf   string // the file on disk whose contents it has instead
	order    int
	unsure   bool // only on some branches
}

// nowhereKnown is where a link leads whose target is not worked out.
const nowhereKnown = "/{unknown}/x/x/x/x"

// overlay is the disk as the command has left it so far.
type overlay struct {
	paths.Machine
	files *persistent.Map[file]
}

// disk is the machine itself until the command has changed a file, which spares most commands the overlay.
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
	f, found := o.files.Get(key)
	for end := strings.LastIndexByte(key, '/'); end > 0; end = strings.LastIndexByte(key, '/') {
		key = key[:end]
		if above, ok := o.files.Get(key); ok && above.order > f.order && above.kind != paths.Link {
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
		if target, known := f.contents.Path(); known {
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
	e.notePath(path)
	e.serial++
	f.order = e.serial
	return s.with(func(s *state) { s.files = s.files.With(e.os.Fold(path), f) })
}

// joinFiles marks as unsure whatever the branches leave differently. A link wins, since it can lead a delete elsewhere.
func (e *evaluator) joinFiles(a, b *persistent.Map[file]) *persistent.Map[file] {
	joined := a
	a.Differences(b, func(key string) {
		e.spend(1)
		mine, _ := a.Get(key)
		theirs, _ := b.Get(key)
		if mine.order == theirs.order && mine.unsure == theirs.unsure {
			return
		}
		onOneBranch := mine.order == 0 || theirs.order == 0
		unsure := mine.unsure || theirs.unsure || mine.kind != theirs.kind
		unsure = unsure || onOneBranch
		if mine.order == 0 || mine.kind == paths.Absent && theirs.order > 0 || theirs.kind == paths.Link {
			mine, theirs = theirs, mine
		}
		if mine.kind == paths.File && theirs.kind == paths.File && !slices.Equal(mine.contents, theirs.contents) {
			e.spend(mine.contents.Size() / 64)
			mine.contents = eitherContents(mine.contents, theirs.contents)
		}
		mine.unsure = unsure
		joined = joined.With(key, mine)
	})
	return joined
}

// locate resolves a text that names one path, from each folder that the command may be in.
func (e *evaluator) locate(s *state, t text, follow bool) (places []paths.Resolved) {
	if t.IsMany() || t.Has(sym.Hole) {
		return nil
	}
	for _, target := range e.targets(s, t, follow) {
		if target.Path != "" && target.Pick == nil && !target.Inside {
			places = append(places, paths.Resolved{Path: target.Path, Info: paths.Info{Kind: target.Kind}})
		}
	}
	return places
}

// isFolder goes by the first place that exists, since a cd that may have failed adds one that does not.
func (e *evaluator) isFolder(s *state, t text) bool {
	for _, place := range e.locate(s, t, true) {
		if place.Kind != paths.Absent {
			return place.Kind == paths.Dir
		}
	}
	return false
}

// isNew reports whether a folder is one that the command makes.
func (e *evaluator) isNew(s *state, dir string) bool {
	_, made := overlay{e.Machine, s.files}.lookup(dir)
	return dir != "" && made
}

// makeFolder records a folder, and those above it that are missing.
func (e *evaluator) makeFolder(s *state, t text) *state {
	e.noteNewFolder(s, t)
	for _, place := range e.locate(s, t, true) {
		var missing []string
		mayBeMissing := func(dir string) bool { return e.disk(s).Lstat(dir).Kind == paths.Absent || !e.isSure(s, dir) }
		for dir := place.Path; !e.os.IsRoot(dir) && mayBeMissing(dir); dir = e.os.Parent(dir) {
			missing = append(missing, dir)
		}
		for _, dir := range slices.Backward(missing) {
			s = e.record(s, dir, file{kind: paths.Dir})
		}
	}
	return s
}

// recordWrite keeps what is written, so that a script that the command writes and then runs is judged like the command.
func (e *evaluator) recordWrite(s *state, name, contents text, appends bool) *state {
	e.noteWrite(s, name, true)
	for _, place := range e.locate(s, name, true) {
		if place.Kind != paths.File && place.Kind != paths.Absent {
			continue
		}
		written := file{kind: paths.File, contents: contents}
		if before, _ := (overlay{e.Machine, s.files}).lookup(place.Path); appends && before.contents != nil {
			e.spend(before.contents.Size() / 1024)
			written.contents = list{before.contents, contents}.Join("\n")
		} else if appends && place.Kind == paths.File {
			written.contents = list{sym.Unknown("the rest of the file"), contents}.Join("\n")
		}
		s = e.record(s, place.Path, written)
	}
	return s
}

func (e *evaluator) isLink(s *state, t text) bool {
	places := e.locate(s, t, false)
	return len(places) > 0 && places[0].Kind == paths.Link
}

func (e *evaluator) exists(s *state, t text) bool {
	wantsFolder := strings.HasSuffix(t.String(), "/")
	return slices.ContainsFunc(e.locate(s, t, false), func(place paths.Resolved) bool {
		return place.Kind != paths.Absent && (!wantsFolder || place.Kind == paths.Dir)
	})
}

// eitherContents holds the lines of both. Where one branch has only appended, the lines before that are not repeated,
// or a loop would double them in each round.
func eitherContents(a, b text) text {
	mine, theirs := a.Split("\n"), b.Split("\n")
	shared := 0
	for shared < min(len(mine), len(theirs)) && slices.Equal(mine[shared], theirs[shared]) {
		shared++
	}
	return append(mine, theirs[shared:]...).Join("\n")
}
