package turns

import (
	"maps"
	"slices"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/record"
	"rmguard/hook/timeline"
)

// maxOwnFiles bounds the files that are found to be a conversation's own.
const maxOwnFiles = 20_000

// ownWork lists the files in which all that is uncommitted is one conversation's: its calls changed a file that held
// nothing uncommitted, and nobody else has changed it since.
func ownWork(r *record.Recorder, session string, limit time.Duration) (own []string) {
	if !r.Settings.Checkpoints {
		return nil
	}
	for _, root := range r.Places.Projects() {
		line, _ := r.ProjectAt(record.Arrival{Workspace: event.WorkspaceAt(root), Session: session})
		if line != nil && r.HoldsFiles(root) && r.LookAtProject(line, time.Now().Add(limit)) == nil {
			own = append(own, ownWorkIn(r, line, session)...)
		}
	}
	return own
}

func ownWorkIn(r *record.Recorder, line *timeline.Timeline, session string) (own []string) {
	view := history.Load(r, []*timeline.Timeline{line}, "", 0)
	first := slices.IndexFunc(view.Events(), func(e *history.Entry) bool { return e.Session == session })
	if first < 0 {
		return nil
	}
	runs := ownRuns(view.Changes(view.Events()[first].Time), session)
	files := slices.Sorted(maps.Keys(runs))
	files = slices.DeleteFunc(files[:min(len(files), maxOwnFiles)], func(file string) bool { // the look may not have got there
		now, _ := disk.Look(file)
		last := runs[file][len(runs[file])-1]
		return !now.LooksLike(&last.Stat)
	})
	for top, files := range byRepository(r, files) {
		for i, ids := range blobsAt(r, top, files, []string{"HEAD", ":0"}) {
			if isAllOwn(r, runs[files[i]], ids[0], ids[1]) {
				own = append(own, files[i])
			}
		}
	}
	return own
}

// ownRuns returns, for each path that the conversation was the last to change, the states that it has given it since
// anyone else did, after the state that it found. A file that it only moved there keeps the past of its old name.
func ownRuns(changes []history.Change, session string) map[string][]*timeline.Node {
	runs := map[string][]*timeline.Node{}
	gone := map[disk.Stat][]*timeline.Node{}
	stampOf := func(n *timeline.Node) disk.Stat { return disk.Stat{Size: n.Size, Modified: n.Modified} }
	isOwn := func(c *history.Change) bool { return c.Owner.Session == session && c.Owner.Kind == event.Call }
	for len(changes) > 0 {
		count := 1
		for count < len(changes) && changes[count].Time == changes[0].Time {
			count++
		}
		for _, c := range changes[:count] {
			if c.Before.Kind == disk.File && isOwn(&c) {
				gone[stampOf(c.Before)] = runs[c.Path]
			}
		}
		for _, c := range changes[:count] {
			isMoved := c.After.Kind == disk.File && !c.Before.SameContent(c.After) && c.After.Modified < c.Owner.Time-int64(disk.ClockTick)
			origin := gone[stampOf(c.After)]
			switch {
			case !isOwn(&c), isMoved && (len(origin) == 0 || origin[0].Kind != disk.Absent):
				delete(runs, c.Path)
			case len(runs[c.Path]) == 0:
				runs[c.Path] = []*timeline.Node{c.Before, c.After}
			default:
				runs[c.Path] = append(runs[c.Path], c.After)
			}
		}
		changes = changes[count:]
	}
	return runs
}

// isAllOwn reports whether one of a file's states held nothing uncommitted, and git's index holds none but these.
func isAllOwn(r *record.Recorder, states []*timeline.Node, committed, staged string) bool {
	isBlob := func(id string) func(*timeline.Node) bool {
		return func(state *timeline.Node) bool {
			return state.IsHeldFile() && isAmongBlobs(r, state.Content, []string{id})
		}
	}
	wasClean := slices.ContainsFunc(states[:len(states)-1], func(state *timeline.Node) bool { return state.Kind == disk.Absent || isBlob(committed)(state) })
	return wasClean && (staged == committed || staged == "" || slices.ContainsFunc(states[1:], isBlob(staged)))
}
