package turns

import (
	"cmp"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"

	"rmguard/hook/checkpoint"
	"rmguard/hook/store"
	"rmguard/shells/paths"
)

// Redo plans to take back the project's latest rewind or restore that is not yet taken back. It takes no ID.
func Redo(m paths.Machine, request Request) (*Plan, error) {
	h := hostAt(m, request.Cwd)
	r, entries, err := h.read()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	cwd := h.real(request.Cwd)
	canRedo := func(e store.Entry) bool {
		return (e.Kind == store.Rewind || e.Kind == store.Restore) && !e.Marked(redoneMark)
	}
	latest := slices.IndexFunc(entries, func(e store.Entry) bool { return canRedo(e) && h.concerns(e, cwd) })
	if latest < 0 {
		return nil, ErrNothing
	}
	last := entries[latest]
	// A rewind that was run again, as after an interruption, has an entry for each run.
	runs := slices.DeleteFunc(slices.Clone(entries[latest:]), func(e store.Entry) bool {
		return e.ID != last.ID && (last.Kind != store.Rewind || e.CallID != last.CallID || !canRedo(e))
	})
	slices.Reverse(runs)
	plan := &Plan{ID: last.ID, Time: last.Time, What: last.Command, Workspace: cmp.Or(last.Workspace, h.root)}
	plan.meta = store.Meta{Kind: store.Redo, Command: "rmguard redo", Cwd: request.Cwd, Workspace: plan.Workspace}
	plan.host, plan.request, plan.changes, plan.sources = h, request, changesOf(runs), runs
	plan.finish = func() error {
		err := markAll(runs, redoneMark)
		for _, e := range entries {
			if last.Kind == store.Rewind && e.Kind == store.Turn && e.Turn == last.CallID {
				err = errors.Join(err, e.Unmark(rewoundMark))
			}
		}
		return err
	}
	plan.resume(entries)
	plan.list(r)
	return plan, nil
}

// concerns reports whether an entry was made in the project at a folder, or changed something there.
func (h *host) concerns(e store.Entry, cwd string) bool {
	if h.within(cwd, e.Workspace) && h.within(e.Workspace, h.root) || e.Cwd != "" && h.real(e.Cwd) == cwd {
		return true
	}
	return h.watches(h.root) && slices.ContainsFunc(e.Items, func(item store.Item) bool { return h.within(item.Path, h.root) })
}

// changesOf returns what the runs of a rewind or restore changed. Their entries hold what was there before, and the
// size and time of what they wrote, from which its kind can be told as long as it is still there.
func changesOf(runs []store.Entry) []checkpoint.Change {
	byPath := map[string]checkpoint.Change{}
	for _, run := range runs {
		for _, item := range run.Items {
			c, known := byPath[item.Path]
			if !known {
				c = checkpoint.Change{Path: item.Path, Before: stateOf(item)}
			}
			c.After = written(item)
			byPath[item.Path] = c
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b checkpoint.Change) int { return strings.Compare(a.Path, b.Path) })
}

// written returns what is at an item's path now if that is what took its place, and otherwise something that is not.
func written(item store.Item) checkpoint.State {
	now, stamp := look(item.Path), item.After
	if item.Fate == store.Deleted {
		return checkpoint.State{}
	}
	hasOwnTime := now.Kind == checkpoint.Folder || now.Kind != checkpoint.File && runtime.GOOS == "windows"
	if now.Kind != checkpoint.Absent && now.Size == stamp.Size && (now.Modified == stamp.Modified || hasOwnTime) {
		return now
	}
	return checkpoint.State{Kind: checkpoint.File, Size: stamp.Size, Modified: stamp.Modified}
}
