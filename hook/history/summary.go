package history

import (
	"path"
	"slices"
	"strings"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/store"
	"rmguard/hook/timeline"
)

// Summary is an entry as `history --json` prints it. Its paths are native, and a folder stands for its contents.
type Summary struct {
	ID        string     `json:"id"`
	Time      time.Time  `json:"time"`
	Kind      event.Kind `json:"kind"`
	Agent     string     `json:"agent"`
	Workspace string     `json:"workspace"`
	Command   string     `json:"command"`
	Turn      string     `json:"turn"`
	Prompt    string     `json:"prompt"`
	Deleted   []string   `json:"deleted"`
	Changed   []string   `json:"changed"`
	Created   []string   `json:"created"`
	AtRisk    []string   `json:"at_risk"`
	Unsaved   []string   `json:"unsaved"`
	Files     int        `json:"files"`
	Bytes     int64      `json:"bytes"`
	Linked    int        `json:"linked"`
	Problem   string     `json:"problem,omitempty"`
}

// IsEmpty reports whether there is nothing to say of the entry.
func (s *Summary) IsEmpty() bool {
	paths := len(s.Deleted) + len(s.Changed) + len(s.Created) + len(s.AtRisk) + len(s.Unsaved)
	return paths == 0 && s.Problem == "" && s.Kind != event.Checkpoint
}

// pathList gathers paths in order, without those that lie in a folder among them.
type pathList struct {
	paths   []string
	folders map[string]bool
}

func (l *pathList) add(file string, isFolder bool) {
	if !l.folders[path.Dir(file)] {
		l.paths = append(l.paths, file)
	}
	if isFolder {
		if l.folders == nil {
			l.folders = map[string]bool{}
		}
		l.folders[file] = true
	}
}

// Tops returns the paths of the changes that lie in no folder among them. The changes are in order of path.
func Tops(changes []Change) []string {
	var list pathList
	for _, c := range changes {
		list.add(c.Path, c.Before.Kind == disk.Folder || c.After.Kind == disk.Folder)
	}
	return list.paths
}

// maxChecked bounds the contents of one entry that are looked for in the store.
const maxChecked = 16

// Summarize says what the entry did. Of a call whose end has not been seen, it says what the call was about to do.
func (e *Entry) Summarize() Summary {
	v := e.view
	s := Summary{ID: e.ID, Time: time.Unix(0, e.Time), Kind: e.Kind, Agent: e.Agent, Command: e.Text, Turn: e.Turn, Prompt: e.Prompt()}
	s.Workspace, s.Problem = v.Machine.OS().Native(e.Workspace), e.Begin().Problem
	if e.Kind == event.Turn {
		s.Command = ""
	}
	var deleted, changed, created, atRisk, unsaved pathList
	checked := 0
	count := func(file string, before *timeline.Node) {
		switch {
		case before.Kind == disk.Absent, before.Gap.IsSilent():
		case before.Gap != timeline.Held && (before.Kind != disk.Folder || before.Content.Size == 0) && !before.Probable:
			unsaved.add(file, before.Kind == disk.Folder)
		case before.Kind != disk.Folder && before.Gap == timeline.Held:
			s.Files, s.Bytes = s.Files+1, s.Bytes+before.Content.Size
			if before.Content.Unread {
				s.Linked++
			}
			if checked++; checked <= maxChecked && !v.Store.Has(before.Content) {
				s.Problem = path.Base(file) + ": " + store.ErrGone.Error()
			}
		}
	}
	own, _ := e.Changes()
	net := Net(v.withoutChurn(own))
	for _, c := range net {
		count(c.Path, c.Before)
		switch {
		case c.After.Kind == disk.Absent:
			deleted.add(c.Path, c.Before.Kind == disk.Folder)
		case c.Before.Kind == disk.Absent:
			created.add(c.Path, c.After.Kind == disk.Folder)
		default:
			changed.add(c.Path, c.Before.Kind != c.After.Kind)
		}
	}
	for _, item := range e.Saved() {
		_, isChanged := slices.BinarySearchFunc(net, item.Path, func(c Change, path string) int { return strings.Compare(c.Path, path) })
		if !item.IsLoss() || isChanged || item.wasSeenAfterwards() {
			continue
		}
		count(item.Path, &item.Node)
		list := &changed
		switch item.Fate {
		case event.Deleted:
			list = &deleted
		case event.AtRisk:
			list = &atRisk
		}
		list.add(item.Path, item.Node.Kind == disk.Folder)
	}
	for _, loss := range e.Unsaved() {
		if loss.Path != "" && !slices.Contains(unsaved.paths, loss.Path) && !holdsAllOf(net, loss.Path) {
			unsaved.add(loss.Path, false)
		}
	}
	s.Deleted, s.Changed, s.Created = v.native(deleted), v.native(changed), v.native(created)
	s.AtRisk, s.Unsaved = v.native(atRisk), v.native(unsaved)
	return s
}

// holdsAllOf reports whether changes have a copy of all that they show lost at or below a path. What the hook could not
// save, an earlier point may have had.
func holdsAllOf(changes []Change, file string) (holdsAll bool) {
	for _, c := range changes {
		if timeline.Within(c.Path, file) {
			if c.Before.Gap != timeline.Held && !c.Before.Gap.IsSilent() {
				return false
			}
			holdsAll = true
		}
	}
	return holdsAll
}

func (v *View) native(list pathList) []string {
	for i, file := range list.paths {
		list.paths[i] = v.Machine.OS().Native(file)
	}
	if list.paths == nil {
		return []string{}
	}
	return list.paths
}
