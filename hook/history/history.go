// Package history finds the saved versions of files by path and time, and puts them back.
//
// Paths are native and absolute.
package history

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"rmguard/hook/config"
	"rmguard/hook/plan"
	"rmguard/hook/store"
	"rmguard/shells/paths"
)

// Archive is all that rmguard has saved.
type Archive struct{ kept store.Store }

// Open returns the archive in rmguard's folder. It does not touch the disk.
func Open(rmguardDir string, limits config.Limits) Archive {
	return Archive{store.Open(rmguardDir, limits)}
}

// Usage is the size of the store.
type Usage struct {
	Bytes    int64          `json:"bytes"`
	Projects []ProjectUsage `json:"projects"` // largest first
}

// ProjectUsage is one workspace's part of the store. A content that several share is divided among them.
type ProjectUsage struct {
	Workspace string `json:"workspace"`
	Bytes     int64  `json:"bytes"`
}

// Usage reads every entry to measure the store.
func (a Archive) Usage() (Usage, error) {
	r, err := a.kept.Read()
	if err != nil {
		return Usage{}, err
	}
	defer r.Close()
	total, projects, err := r.Usage()
	usage := Usage{total, []ProjectUsage{}}
	for _, project := range projects {
		usage.Projects = append(usage.Projects, ProjectUsage(project))
	}
	return usage, err
}

// Health writes a trial file. It returns nil, or why saves fail and what cures that.
func (a Archive) Health() error {
	err := a.kept.Probe()
	switch {
	case err == nil:
		return nil
	case store.IsOutOfRoom(err):
		return fmt.Errorf("%w. Free some space, run `rmguard undo --purge`, or lower limits.undo_reserve_mib", err)
	}
	return fmt.Errorf("%w. Make %s a folder that you can write to, or set RMGUARD_HOME to one", err, filepath.Dir(a.kept.Dir()))
}

// Forbidden returns those of some paths that an agent that works in cwd may not write, each with the reason. A folder
// that is there now would be replaced, and so is judged by all that is in it.
func Forbidden(m paths.Machine, cwd string, written []string) map[string]string {
	guard, reasons := plan.WriteGuard(m, m.OS().Clean(cwd)), map[string]string{}
	for _, top := range written {
		_ = filepath.WalkDir(top, func(path string, _ fs.DirEntry, _ error) error { // what is absent is judged too
			if refusal := guard(m.OS().Clean(path)); refusal != nil {
				reasons[top] = fmt.Sprintf("[%s] it %s", refusal.Rule, refusal.Why)
				return filepath.SkipAll
			}
			return nil
		})
	}
	return reasons
}

// scope is the file or folder that a user has named, in each spelling under which it may have been saved.
type scope struct {
	os        paths.OS
	spellings []string // canonical, the likeliest first
}

func scopeOf(m paths.Machine, path string) scope {
	typed := m.OS().Clean(path)
	// Its parent may have become a link since, and an edit through a link saves the link's target.
	s := scope{m.OS(), []string{paths.Resolve(m, typed, typed, false).Path, typed}}
	if _, err := os.Readlink(path); err == nil {
		s.spellings = append(s.spellings, paths.Resolve(m, typed, typed, true).Path)
	}
	return s
}

// narrow returns the entries that hold or mention something in the scope, with only that, and the spelling that did.
func (s scope) narrow(all []store.Entry) (entries []store.Entry, top string) {
	for _, top = range s.spellings {
		for _, entry := range all {
			if entry = s.within(entry, top); len(entry.Items)+len(entry.Unsaved) > 0 {
				entries = append(entries, entry)
			}
		}
		if len(entries) > 0 {
			break
		}
	}
	return entries, top
}

func (s scope) within(entry store.Entry, top string) store.Entry {
	items, unsaved := entry.Items, entry.Unsaved
	entry.Items, entry.Unsaved = nil, nil
	for _, item := range items {
		if s.os.Within(filepath.ToSlash(item.Path), top) {
			entry.Items = append(entry.Items, item)
		}
	}
	for _, loss := range unsaved {
		if lost := filepath.ToSlash(loss.Path); lost != "" && (s.os.Within(lost, top) || s.os.Within(top, lost)) {
			entry.Unsaved = append(entry.Unsaved, loss)
		}
	}
	return entry
}

// project is the one that the user is in.
type project struct {
	os        paths.OS
	top, home string
}

func projectAt(m paths.Machine, cwd string) project {
	typed := m.OS().Clean(cwd)
	return project{m.OS(), config.ProjectDir(m, paths.Resolve(m, typed, typed, true).Path), m.Home()}
}

// owns reports whether an entry was made in the project, or holds something of it.
func (p project) owns(entry store.Entry) bool {
	isInside := func(path string) bool { return path != "" && p.os.Within(filepath.ToSlash(path), p.top) }
	if isInside(entry.Workspace) || isInside(entry.Cwd) || entry.Problem != nil {
		return true
	}
	// Without git, nothing marks the top of a project but the folder that the agent was started in.
	workspace := filepath.ToSlash(entry.Workspace)
	if workspace != "" && p.os.Within(p.top, workspace) && !p.os.Within(p.home, workspace) {
		return true
	}
	for _, item := range entry.Items {
		if isInside(item.Path) {
			return true
		}
	}
	return false
}
