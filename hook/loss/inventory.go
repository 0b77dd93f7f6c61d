package loss

import (
	"cmp"
	"slices"
	"strconv"

	"rmguard/hook/config"
	"rmguard/hook/places"
	"rmguard/shells/paths"
)

// Inventory is the files behind some losses, as far as they fit the limits on one save.
type Inventory struct {
	// Items are in the order in which to save them: the precious first, and a folder before what is in it.
	Items []Item
	Gaps  []Gap
}

// Item is one name to save. A folder stands only for itself.
type Item struct {
	Path    string
	Kind    paths.Kind
	Size    int64
	Worth   places.Worth
	InPlace bool
	Of      *Loss
}

// IsNeeded reports whether the item may not be destroyed unless it is saved.
func (i *Item) IsNeeded() bool { return i.Of.MustSave && i.Worth == places.Precious }

// IsUnlinked reports whether a hard link may stand for a copy of the item. A small file that may well stay is copied.
func (i *Item) IsUnlinked() bool { return !i.InPlace && (!i.Of.Perhaps || i.Size > maxPerhapsBytes) }

// Gap is something that is not saved.
type Gap struct {
	Path, Why string
	Cure      string // a sentence, if the cause is not the loss itself
	Of        *Loss
	// Needed is true when the loss must be saved, and this part of it is precious.
	Needed bool
	// InGit is true when git can bring it back.
	InGit bool
}

const mebibyte = 1 << 20

// allowance is how much may still be saved.
type allowance struct {
	files, folders int
	bytes          int64
}

// The bounds on what is saved though it may not be needed.
const (
	// Above these, git is asked which of the possible targets it holds.
	fewFiles, fewBytes = 300, 8 * mebibyte
	// A large file is not copied on the mere chance that it is a target.
	maxPerhapsBytes = 32 * mebibyte
	// What is probably regenerable gets about what can be saved in its time.
	maxSpareFiles, maxSpareCopy = 2000, 32 * mebibyte
)

// Inventory walks the folders among the losses. What does not fit is left out in this order: what git holds unchanged,
// what is probably regenerable, what need not be saved, and large files before small ones.
func (f *Finder) Inventory(losses []*Loss, limits config.Limits) Inventory {
	slices.SortStableFunc(losses, func(a, b *Loss) int { return cmp.Compare(rank(a), rank(b)) })
	w := f.newWalk(limits, nil)
	if fits := w.addAll(losses); !fits {
		w = f.newWalk(limits, f.newHeld(losses, w.isOver()))
		w.addAll(losses)
		w.dropLargest()
	}
	w.addSpares()
	return w.Inventory
}

func rank(lost *Loss) int {
	switch {
	case lost.MustSave:
		return 0
	case lost.Perhaps:
		return 2
	}
	return 1
}

func (a allowance) isSpent() bool { return a.files < 0 || a.folders < 0 || a.bytes < 0 }

func maxBytes(limits config.Limits) int64 {
	return int64(min(limits.UndoSaveMiB, limits.UndoKeepMiB)) * mebibyte
}

func (w *walk) overFiles() string { return "over " + strconv.Itoa(w.limits.UndoSaveFiles) + " files" }

func (w *walk) overBytes() string {
	return "over " + strconv.FormatInt(maxBytes(w.limits)/mebibyte, 10) + " MiB"
}

// dropLargest leaves files out until the rest fit.
func (w *walk) dropLargest() {
	if w.left.bytes >= 0 {
		return
	}
	order := slices.Clone(w.Items)
	slices.SortStableFunc(order, func(a, b Item) int {
		return cmp.Or(cmp.Compare(rank(b.Of), rank(a.Of)), cmp.Compare(b.Size, a.Size))
	})
	dropped := map[string]bool{}
	for _, item := range order {
		if w.left.bytes < 0 && item.Size > 0 {
			w.left.bytes += item.Size
			dropped[item.Path] = true
			w.leaveOut(item.Of, item.Path, w.overBytes())
		}
	}
	w.Items = slices.DeleteFunc(w.Items, func(item Item) bool { return dropped[item.Path] })
}
