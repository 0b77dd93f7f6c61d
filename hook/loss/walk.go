package loss

import (
	"errors"
	"io/fs"
	"slices"

	"rmguard/hook/config"
	"rmguard/hook/places"
	"rmguard/shells/paths"
)

// walk is one try at an inventory. It goes breadth first, so that what is left out lies deep.
type walk struct {
	*Finder
	Inventory
	limits config.Limits
	held   *held // nil on the first try, which does not ask git
	left   allowance
	// perhaps is what may be spent on possible targets before git is asked.
	perhaps    allowance
	isCutShort bool // a folder had too much to list
	seen       map[string]bool
	spares     frontier
}

// pending is a name that has yet to be looked at.
type pending struct {
	path string
	kind paths.Kind
	of   *Loss
}

// frontier gives out files before folders, so that a wide tree runs into the limits before all of it is listed.
type frontier struct{ files, folders []pending }

func (f *frontier) push(names ...pending) {
	for _, name := range names {
		if name.kind == paths.Dir {
			f.folders = append(f.folders, name)
		} else {
			f.files = append(f.files, name)
		}
	}
}

func (f *frontier) pop() (next pending, found bool) {
	queue := &f.files
	if len(f.files) == 0 {
		queue = &f.folders
	}
	if found = len(*queue) > 0; found {
		next, *queue = (*queue)[0], (*queue)[1:]
	}
	return next, found
}

func (f *Finder) newWalk(limits config.Limits, held *held) *walk {
	return &walk{
		Finder: f, limits: limits, held: held, seen: map[string]bool{},
		left:    allowance{limits.UndoSaveFiles, limits.UndoSaveFiles, maxBytes(limits)},
		perhaps: allowance{fewFiles, fewFiles, fewBytes},
	}
}

// addAll reports whether everything precious fits. The first try gives up as soon as it does not.
func (w *walk) addAll(losses []*Loss) (fits bool) {
	for _, lost := range losses {
		if lost.Content == nil {
			w.addLoss(lost)
		} else {
			w.Items = append(w.Items, Item{Path: lost.Path, Kind: paths.File, Of: lost})
		}
		if w.givesUp() {
			return false
		}
	}
	return true
}

func (w *walk) givesUp() bool { return w.held == nil && (w.isOver() || w.perhaps.isSpent()) }

func (w *walk) isOver() bool { return w.isCutShort || w.left.isSpent() }

func (w *walk) addLoss(lost *Loss) {
	var queue frontier
	queue.push(w.narrowed(lost)...)
	for next, found := queue.pop(); found && !w.givesUp(); next, found = queue.pop() {
		if w.seen[next.path] || w.places.InGuard(next.path) && next.path != lost.Path {
			continue
		}
		if w.left.files < 0 || w.left.folders < 0 {
			w.leaveOut(lost, lost.Path, w.overFiles())
			return
		}
		worth := lost.Worth
		if next.path != lost.Path {
			worth = w.places.NamedWorth(next.path, next.kind == paths.Dir)
		}
		var inside []pending
		if worth == places.Precious && next.kind == paths.Dir {
			inside, worth = w.children(next, w.left.files+w.left.folders+1)
		}
		if worth == places.Precious {
			w.addPrecious(next)
			queue.push(inside...)
		} else {
			w.addLesser(next, worth)
		}
	}
}

// children lists a folder, unless it turns out to be regenerable.
func (w *walk) children(dir pending, limit int) ([]pending, places.Worth) {
	inside, isCache, err := w.list(dir, limit)
	switch {
	case isCache:
		return nil, places.Regenerable
	case errors.Is(err, paths.ErrTooLarge):
		w.isCutShort = true
		w.leaveOut(dir.of, dir.path, w.overFiles())
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		w.unreadable(dir, "it cannot be listed")
	}
	return inside, places.Precious
}

func (w *walk) list(dir pending, limit int) (inside []pending, isCache bool, err error) {
	entries, err := w.disk.List(dir.path, limit)
	if slices.Contains(entries, paths.Entry{Name: places.CacheTag, Kind: paths.File}) && w.places.Workspace(dir.path) != dir.path {
		return nil, true, nil
	}
	inside = make([]pending, len(entries))
	for i, entry := range entries {
		inside[i] = pending{w.os.Join(dir.path, entry.Name), entry.Kind, dir.of}
	}
	return inside, false, err
}

// addLesser takes the tracked files out of what is regenerable by name, and keeps the rest for later.
func (w *walk) addLesser(at pending, worth places.Worth) {
	for _, path := range w.tracked(at.path) {
		if w.seen[path] || w.held.has(at.of, path) {
			continue
		}
		if info := w.m.Lstat(path); info.Kind == paths.File || info.Kind == paths.Link {
			w.addPrecious(pending{path, info.Kind, at.of})
		}
	}
	if worth == places.ProbablyRegenerable {
		w.spares.push(at)
	}
}

func (w *walk) addPrecious(at pending) {
	item, exists := w.item(at, places.Precious)
	switch {
	case !exists:
	case item.Kind == paths.Hidden:
		w.unreadable(at, outOfSight)
	case item.Size > maxPerhapsBytes && at.of.Perhaps && !at.of.MustSave:
		w.leaveOut(at.of, at.path, "it is large, and may not be a target at all")
	default:
		w.keep(item)
		if at.of.Perhaps {
			w.perhaps.spend(item)
		}
	}
}

func (w *walk) item(at pending, worth places.Worth) (item Item, exists bool) {
	w.seen[at.path] = true
	item = Item{Path: at.path, Kind: at.kind, Worth: worth, InPlace: at.of.InPlace || w.written[at.path], Of: at.of}
	if at.kind == paths.File {
		disk := w.disk
		if at.path == at.of.Path {
			disk = w.m // which has often been asked already
		}
		info := disk.Lstat(at.path)
		item.Kind, item.Size = info.Kind, info.Size
	}
	return item, item.Kind != paths.Absent
}

func (w *walk) keep(item Item) {
	if w.left.spend(item); w.left.files < 0 || w.left.folders < 0 {
		w.leaveOut(item.Of, item.Of.Path, w.overFiles())
		return
	}
	w.Items = append(w.Items, item)
}

func (a *allowance) spend(item Item) {
	if item.Kind == paths.Dir {
		a.folders--
	} else {
		a.files--
	}
	a.bytes -= item.Size
}

func (w *walk) leaveOut(lost *Loss, path, why string) {
	w.addGap(Gap{Path: path, Why: why, Of: lost, Needed: lost.MustSave})
}

// unreadable notes what the system does not show. A command can still delete what lies on a share that rmguard does not
// contact.
func (w *walk) unreadable(at pending, why string) {
	gap := w.Unreadable(at.of, at.path, why)
	gap.Needed = gap.Needed || at.of.MustSave && !at.of.Overwritten && at.kind == paths.Hidden && w.os.IsRemote(at.path)
	w.addGap(gap)
}

// Unreadable is the gap for a part of a loss that is not the user's to read. The workspace's own tools make
// such files, and one that is named alone was chosen with care. Anywhere else it shows that the folder is not the agent's.
func (f *Finder) Unreadable(of *Loss, path, why string) Gap {
	return Gap{Path: path, Why: why, Of: of, Needed: of.MustSave && of.Kind == paths.Dir && !f.places.InWorkspace(path)}
}

// addGap keeps one gap for a run of them with the same cause.
func (w *walk) addGap(gap Gap) {
	if last := len(w.Gaps) - 1; last >= 0 && w.Gaps[last].Of == gap.Of && w.Gaps[last].Why == gap.Why {
		if w.Gaps[last].Path != gap.Path {
			w.Gaps[last].Path = gap.Of.Path
		}
		return
	}
	w.Gaps = append(w.Gaps, gap)
}
