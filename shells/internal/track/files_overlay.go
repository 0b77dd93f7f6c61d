package track

import (
	"slices"
	"strings"

	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/persistent"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// nowhereKnown is where a link leads whose target is not worked out.
const nowhereKnown = "/{unknown}/x/x/x/x"

// Overlay is the disk as the command has left it so far.
type Overlay struct {
	paths.Machine
	Files *persistent.Map[flow.File]
}

// Disk is the machine itself until the command has changed a file, which spares most commands the overlay.
func (tr *Tracker) Disk(s *flow.State) paths.Machine {
	if s.Files == nil {
		return tr.Machine
	}
	return Overlay{tr.Machine, s.Files}
}

// Lookup returns what the command has done to a path. Removing a folder removes what was in it.
func (o Overlay) Lookup(path string) (flow.File, bool) {
	os := o.OS()
	key := os.Fold(path)
	f, found := o.Files.Get(key)
	for end := strings.LastIndexByte(key, '/'); end > 0; end = strings.LastIndexByte(key, '/') {
		key = key[:end]
		if above, ok := o.Files.Get(key); ok && above.Order > f.Order && above.Kind != paths.Link {
			f = flow.File{Order: above.Order, Unsure: above.Unsure}
			found = true
		}
	}
	return f, found
}

// Lstat takes a path that only some branches have removed to be still there, since that is when it can be lost.
func (o Overlay) Lstat(path string) paths.Info {
	f, found := o.Lookup(path)
	isDecided := f.Kind != paths.Absent || !f.Unsure
	if found && isDecided {
		return paths.Info{Kind: f.Kind}
	}
	return o.Machine.Lstat(path)
}

// Readlink also follows the links that the command has made.
func (o Overlay) Readlink(path string) (string, bool) {
	if f, found := o.Lookup(path); found && f.Kind == paths.Link {
		if target, known := f.Contents.Path(); known {
			return target, true
		}
		return nowhereKnown, true
	}
	return o.Machine.Readlink(path)
}

// Spelling leaves the name of a new file as the command typed it.
func (o Overlay) Spelling(path string) string {
	if _, found := o.Lookup(path); found && o.Machine.Lstat(path).Kind == paths.Absent && !o.OS().IsRoot(path) {
		return o.OS().Join(o.Spelling(o.OS().Parent(path)), o.OS().Base(path))
	}
	return o.Machine.Spelling(path)
}

// Record notes what a canonical path is from now on. The zero File says that it is gone.
func (tr *Tracker) Record(s *flow.State, path string, f flow.File) *flow.State {
	tr.notePath(path)
	tr.Serial++
	f.Order = tr.Serial
	return s.With(func(s *flow.State) { s.Files = s.Files.With(tr.OS.Fold(path), f) })
}

// joinFiles marks as unsure whatever the branches leave differently. A link wins, since it can lead a delete elsewhere.
func (tr *Tracker) joinFiles(a, b *persistent.Map[flow.File]) *persistent.Map[flow.File] {
	joined := a
	a.Differences(b, func(key string) {
		tr.Spend(1)
		mine, _ := a.Get(key)
		theirs, _ := b.Get(key)
		if mine.Order == theirs.Order && mine.Unsure == theirs.Unsure {
			return
		}
		onOneBranch := mine.Order == 0 || theirs.Order == 0
		unsure := mine.Unsure || theirs.Unsure || mine.Kind != theirs.Kind
		unsure = unsure || onOneBranch
		isOnlyTheirs := mine.Kind == paths.Absent && theirs.Order > 0
		if mine.Order == 0 || isOnlyTheirs || theirs.Kind == paths.Link {
			mine, theirs = theirs, mine
		}
		if mine.Kind == paths.File && theirs.Kind == paths.File && !slices.Equal(mine.Contents, theirs.Contents) {
			tr.Spend(mine.Contents.Size() / 64)
			mine.Contents = eitherContents(mine.Contents, theirs.Contents)
		}
		mine.Unsure = unsure
		joined = joined.With(key, mine)
	})
	return joined
}

// Locate resolves a text that names one path, from each folder that the command may be in.
func (tr *Tracker) Locate(s *flow.State, t sym.Text, follow bool) (places []paths.Resolved) {
	if t.IsMany() || t.Has(sym.Hole) {
		return nil
	}
	for _, target := range tr.Targets(s, t, follow) {
		if target.Path != "" && target.Pick == nil && !target.Inside {
			places = append(places, paths.Resolved{Path: target.Path, Info: paths.Info{Kind: target.Kind}})
		}
	}
	return places
}

// IsFolder goes by the first place that exists, since a cd that may have failed adds one that does not.
func (tr *Tracker) IsFolder(s *flow.State, t sym.Text) bool {
	for _, place := range tr.Locate(s, t, true) {
		if place.Kind != paths.Absent {
			return place.Kind == paths.Dir
		}
	}
	return false
}

// IsNew reports whether a folder is one that the command makes.
func (tr *Tracker) IsNew(s *flow.State, dir string) bool {
	_, made := Overlay{tr.Machine, s.Files}.Lookup(dir)
	return dir != "" && made
}

// MakeFolder records a folder, and those above it that are missing.
func (tr *Tracker) MakeFolder(s *flow.State, t sym.Text) *flow.State {
	tr.noteNewFolder(s, t)
	for _, place := range tr.Locate(s, t, true) {
		var missing []string
		mayBeMissing := func(dir string) bool { return tr.Disk(s).Lstat(dir).Kind == paths.Absent || !tr.IsSure(s, dir) }
		for dir := place.Path; !tr.OS.IsRoot(dir) && mayBeMissing(dir); dir = tr.OS.Parent(dir) {
			missing = append(missing, dir)
		}
		for _, dir := range slices.Backward(missing) {
			s = tr.Record(s, dir, flow.File{Kind: paths.Dir})
		}
	}
	return s
}

// RecordWrite keeps what is written, so that a script that the command writes and then runs is judged like the command.
func (tr *Tracker) RecordWrite(s *flow.State, name, contents sym.Text, appends bool) *flow.State {
	tr.NoteWrite(s, name, true)
	for _, place := range tr.Locate(s, name, true) {
		if place.Kind != paths.File && place.Kind != paths.Absent {
			continue
		}
		written := flow.File{Kind: paths.File, Contents: contents}
		if before, _ := (Overlay{tr.Machine, s.Files}).Lookup(place.Path); appends && before.Contents != nil {
			tr.Spend(before.Contents.Size() / 1024)
			written.Contents = sym.List{before.Contents, contents}.Join("\n")
		} else if appends && place.Kind == paths.File {
			written.Contents = sym.List{sym.Unknown("the rest of the file"), contents}.Join("\n")
		}
		s = tr.Record(s, place.Path, written)
	}
	return s
}

// IsLink reports whether a text names a link itself.
func (tr *Tracker) IsLink(s *flow.State, t sym.Text) bool {
	places := tr.Locate(s, t, false)
	return len(places) > 0 && places[0].Kind == paths.Link
}

// Exists reports whether a text names something, in any of the folders that the command may be in.
func (tr *Tracker) Exists(s *flow.State, t sym.Text) bool {
	wantsFolder := strings.HasSuffix(t.String(), "/")
	return slices.ContainsFunc(tr.Locate(s, t, false), func(place paths.Resolved) bool {
		isWantedKind := !wantsFolder || place.Kind == paths.Dir
		return place.Kind != paths.Absent && isWantedKind
	})
}

// eitherContents holds the lines of both. Where one branch has only appended, the lines before that are not repeated,
// or a loop would double them in each round.
func eitherContents(a, b sym.Text) sym.Text {
	mine := a.Split("\n")
	theirs := b.Split("\n")
	shared := 0
	for shared < min(len(mine), len(theirs)) && slices.Equal(mine[shared], theirs[shared]) {
		shared++
	}
	return append(mine, theirs[shared:]...).Join("\n")
}

// WrittenFiles returns those that the command has written so far, of a kind.
func WrittenFiles(s *flow.State, isWanted func(path string) bool) sym.List {
	var written []string
	s.Files.Differences(nil, func(file string) {
		if isWanted(file) {
			written = append(written, file)
		}
	})
	slices.Sort(written)
	return sym.PlainList(written...)
}
