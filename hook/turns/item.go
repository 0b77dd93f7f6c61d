package turns

import (
	"os"
	"slices"
	"time"

	"rmguard/hook/checkpoint"
	"rmguard/hook/store"
)

// itemKinds gives the store's name for each kind of state that can be written back.
var itemKinds = [...]store.ItemKind{
	checkpoint.Absent:   store.Absent,
	checkpoint.File:     store.File,
	checkpoint.Folder:   store.Folder,
	checkpoint.Link:     store.Symlink,
	checkpoint.Junction: store.Junction,
	checkpoint.Skipped:  store.Pipe,
}

func itemOf(path string, s checkpoint.State) store.Item {
	item := store.Item{Path: path, Kind: itemKinds[s.Kind], Mode: s.Mode, Modified: s.Modified, Ref: s.Ref, Target: s.Target}
	if s.Kind == checkpoint.Folder { // a checkpoint keeps no folder's time
		item.Modified = time.Now().UnixNano()
	}
	if s.Probable {
		item.Worth = store.ProbablyRegenerable
	}
	return item
}

func stateOf(item store.Item) checkpoint.State {
	return checkpoint.State{
		Kind: checkpoint.Kind(slices.Index(itemKinds[:], item.Kind)), Held: item.Kind == store.File,
		Probable: item.Worth == store.ProbablyRegenerable,
		Mode:     item.Mode, Size: item.Ref.Size, Modified: item.Modified, Ref: item.Ref, Target: item.Target,
	}
}

// look returns what is at a path now, without reading a file. What cannot be told counts as Skipped.
func look(path string) checkpoint.State {
	info, err := os.Lstat(path)
	if store.IsAbsent(err) {
		return checkpoint.State{}
	}
	if err != nil {
		return checkpoint.State{Kind: checkpoint.Skipped}
	}
	item, described, _ := store.Describe(path, info)
	if !described {
		return checkpoint.State{Kind: checkpoint.Skipped}
	}
	s := stateOf(item)
	if s.Held = false; s.Kind == checkpoint.File {
		s.Size = info.Size()
	}
	return s
}

// isAt reports whether a state is what a path holds now, of which now is a look.
func isAt(r *store.Reader, s checkpoint.State, path string, now checkpoint.State) bool {
	if s.Kind != now.Kind || !s.Held && !s.SameContent(now) {
		return false
	}
	if s.Held {
		return !r.Differs(itemOf(path, s))
	}
	return s.Mode == now.Mode || s.Kind == checkpoint.Link || s.Kind == checkpoint.Junction
}

// isUnsaved reports whether a state is a file of which there is no copy.
func isUnsaved(s checkpoint.State) bool { return s.Kind == checkpoint.File && !s.Held }
