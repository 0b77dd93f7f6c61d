package loss

import (
	"errors"

	"rmguard/hook/places"
	"rmguard/shells/paths"
)

// SpareSkipped is why something that is probably regenerable is not saved.
const SpareSkipped = "it is probably regenerable, and too much to save quickly"

// addSpares adds what is probably regenerable, as far as a small budget goes.
func (w *walk) addSpares() {
	w.left.files, w.left.folders = min(w.left.files, maxSpareFiles), min(w.left.folders, maxSpareFiles)
	for next, found := w.spares.pop(); found; next, found = w.spares.pop() {
		if w.seen[next.path] || places.WorthOfName(w.os.Base(next.path), next.kind == paths.Dir) == places.Regenerable {
			continue
		}
		if w.left.files <= 0 || w.left.folders <= 0 {
			w.addGap(Gap{Path: next.of.Path, Why: SpareSkipped, Of: next.of})
			continue
		}
		if next.kind == paths.Dir {
			inside, isCache, err := w.list(next, 2*maxSpareFiles)
			if isCache {
				continue
			}
			if w.spares.push(inside...); errors.Is(err, paths.ErrTooLarge) {
				w.addGap(Gap{Path: next.of.Path, Why: SpareSkipped, Of: next.of})
			}
		}
		w.addSpare(next)
	}
}

func (w *walk) addSpare(at pending) {
	item, exists := w.item(at, places.ProbablyRegenerable)
	switch {
	case !exists || item.Kind == paths.Hidden:
	case item.Size > w.left.bytes || item.Size > maxSpareCopyOf(at) && (item.InPlace || at.of.Perhaps):
		w.addGap(Gap{Path: at.path, Why: SpareSkipped, Of: at.of})
	default:
		w.keep(item)
	}
}

// maxSpareCopyOf is more for a file that the call names by itself, since people keep releases and dumps in such folders.
func maxSpareCopyOf(at pending) int64 {
	if at.path == at.of.Path && !at.of.Perhaps {
		return 16 * maxSpareCopy
	}
	return maxSpareCopy
}
