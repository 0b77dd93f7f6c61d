package history

import (
	"slices"
	"time"

	"rmguard/hook/journal"
	"rmguard/hook/store"
	"rmguard/shells/paths"
)

// Entry is one call, turn or restore, with the versions that it saved.
type Entry struct {
	ID        string    `json:"id"`
	Time      time.Time `json:"time"`
	Kind      string    `json:"kind"` // call, turn, between, restore, rewind or redo
	Agent     string    `json:"agent"`
	Turn      string    `json:"turn"`
	Prompt    string    `json:"prompt"`  // the first line of its turn's, masked
	Command   string    `json:"command"` // masked
	Workspace string    `json:"workspace"`
	Deleted   []string  `json:"deleted"` // a folder stands for its contents
	Changed   []string  `json:"changed"`
	Created   []string  `json:"created"`
	AtRisk    []string  `json:"at_risk"` // saved because the call's targets could not be worked out
	Unsaved   []string  `json:"unsaved"`
	Files     int       `json:"files"`
	Bytes     int64     `json:"bytes"`
	Linked    int       `json:"linked"`            // of the files, those that have no checksum
	Problem   string    `json:"problem,omitempty"` // why some or all of it cannot be restored
}

// Query selects entries. With neither a Path nor a Project it selects all.
type Query struct {
	Path    string // only the versions of this file, or of what is in this folder
	Project string // a folder in the project whose entries are wanted
	Since   time.Time
}

// selected returns the query's entries, newest first, and the spelling of its path that they have.
func (q Query) selected(m paths.Machine, all []store.Entry) (entries []store.Entry, top string) {
	switch {
	case q.Path != "":
		return scopeOf(m, q.Path).narrow(all)
	case q.Project != "":
		here := projectAt(m, q.Project)
		return slices.DeleteFunc(slices.Clone(all), func(e store.Entry) bool { return !here.owns(e) }), ""
	}
	return all, ""
}

// List returns entries, newest first.
func (a Archive) List(m paths.Machine, query Query) ([]Entry, error) {
	r, err := a.kept.Read()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	all, err := r.Since(query.Since)
	prompts := map[string]string{}
	for _, saved := range all {
		if saved.Kind == store.Turn && saved.Command != "" {
			prompts[saved.Turn] = saved.Command
		}
	}
	selected, _ := query.selected(m, all)
	entries := []Entry{}
	for _, saved := range selected {
		isVersion := len(store.Existing(saved.Items))+len(saved.Unsaved) > 0
		if query.Path == "" || isVersion {
			entries = append(entries, describe(r, saved, prompts[saved.Turn]))
		}
	}
	return entries, err
}

func describe(r *store.Reader, saved store.Entry, prompt string) Entry {
	const longestCommand = 1000
	entry := Entry{ID: saved.ID, Time: saved.Time, Kind: string(saved.Kind), Agent: saved.Agent, Turn: saved.Turn, Prompt: prompt}
	entry.Workspace, entry.Unsaved = saved.Workspace, []string{}
	if saved.Kind != store.Turn {
		entry.Command = journal.Mask(saved.Text(), longestCommand)
	}
	entry.Files, entry.Bytes = store.Measure(saved.Items)
	byFate := map[store.Fate][]store.Item{}
	problem := saved.Problem
	for _, item := range saved.Items {
		if item.Fate == store.Replaced {
			item.Fate = store.Rewritten
		}
		byFate[item.Fate] = append(byFate[item.Fate], item)
		if !item.Ref.Checksummed() {
			entry.Linked++
		}
		if problem == nil && item.Ref.HasOwnFile() {
			_, problem = r.Check(item)
		}
	}
	entry.Deleted, entry.Changed = store.Tops(byFate[store.Deleted]), store.Tops(byFate[store.Rewritten])
	entry.Created, entry.AtRisk = store.Tops(byFate[store.Created]), store.Tops(byFate[store.AtRisk])
	for _, loss := range saved.Unsaved {
		entry.Unsaved = append(entry.Unsaved, loss.Path)
	}
	if problem != nil {
		entry.Problem = problem.Error()
	}
	return entry
}
