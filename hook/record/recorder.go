// Package record makes points: it finds the timelines that an event concerns, has their places captured, and appends.
// All of its paths are canonical.
package record

import (
	"errors"
	"sync"
	"time"

	"rmguard/hook/config"
	"rmguard/hook/disk"
	"rmguard/hook/git"
	"rmguard/hook/outside"
	"rmguard/hook/places"
	"rmguard/hook/store"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// Recorder is the open store, as seen from one folder.
type Recorder struct {
	*Setting
	*timeline.Trees
	Git  git.Runner
	Home func() *outside.Home
}

// Setting is the machine, the folder in question and the settings that hold there.
type Setting struct {
	// Machine remembers nothing, and may be asked from several goroutines.
	Machine  paths.Machine
	Places   *places.Map
	Settings config.Config
	Layout   catalog.Layout
	// Root is the workspace: the folder that the agent was started in, widened to its repository. It may be "".
	Root, Cwd string

	cached paths.Machine
}

// Locate does not touch the store. A broken config is the hook's to report: points go on with what could be read.
func Locate(m paths.Machine, workspace, cwd string) *Setting {
	s := &Setting{Machine: m, cached: paths.Cached(m), Layout: catalog.Layout(config.Dir(m))}
	clean := func(folder string) string { // a command's own folder comes as the system spells it
		if folder == "" {
			return ""
		}
		return m.OS().Clean(folder)
	}
	s.Places = places.New(s.cached, clean(workspace), clean(cwd))
	if projects := s.Places.Projects(); len(projects) > 0 {
		s.Root, s.Cwd = projects[0], s.Places.Cwd()
	}
	s.Settings, _ = config.Load(s.cached, s.Root)
	return s
}

// ErrNoFolder means that there is nowhere to keep anything.
var ErrNoFolder = errors.New("there is no home folder, and RMGUARD_HOME is not set")

// Open opens the store. The caller takes the hook's notes in with Absorb before it reads any timeline.
func (s *Setting) Open(sharing catalog.Sharing, deadline time.Time) (*Recorder, error) {
	if s.Layout == "" {
		return nil, ErrNoFolder
	}
	opened, err := store.Open(s.Layout, s.Settings.Limits, sharing, deadline)
	if err != nil {
		return nil, err
	}
	r := &Recorder{Setting: s, Trees: &timeline.Trees{Store: opened}, Git: git.Find(s.cached)}
	r.Home = sync.OnceValue(func() *outside.Home { return outside.NewHome(s.cached, s.Places, &s.Settings) })
	return r, nil
}

// Close lets go of the store. Where rmguard is installed, it first sees to it that the store outlives the home.
func (r *Recorder) Close() {
	plugin, _ := r.Machine.Getenv("CLAUDE_PLUGIN_ROOT")
	isInstalled := disk.KindAt(r.Layout.Programs()) == disk.Folder && disk.KindAt(string(r.Layout)+"/"+disk.NoShields) == disk.Absent
	if plugin != "" || isInstalled {
		for _, folder := range r.Layout.Lasting() {
			_ = disk.Shield(folder) // a volume without rights has no shields
		}
	}
	r.Store.Close()
}

// HoldsFiles reports whether a workspace's files are in its own timeline. Those of the home folder and its like are not
// walked, and what is known of them is in the outside timeline.
func (s *Setting) HoldsFiles(root string) bool {
	isKept := s.Places.InGuard(root) || s.Places.Lies(root, paths.Keys)
	return root != "" && !isKept && !s.Places.IsStandard(root)
}

// Within reports whether a path is a folder, or lies in it.
func (s *Setting) Within(path, folder string) bool {
	return path != "" && folder != "" && s.Machine.OS().Within(path, folder)
}

// WorktreeAround returns the top of the checkout that a path lies in, if that is another one of a workspace's repository
// or a worktree that lies inside the workspace.
func (s *Setting) WorktreeAround(path, workspace string) (top string) {
	if top = paths.RepositoryTop(s.cached, path); top == "" || top == workspace || workspace == "" {
		return ""
	}
	theirs, isSound := git.FoldersOf(s.cached, top)
	ours, _ := git.FoldersOf(s.cached, workspace)
	isNested := theirs.IsLinked() && s.Within(top, workspace)
	if isSound && (theirs.Common == ours.Common || isNested) && s.HoldsFiles(top) {
		return top
	}
	return ""
}

// Shell is the one that a command printed for the person is spelled for.
func (s *Setting) Shell() shells.Dialect {
	if s.Machine.OS() == paths.Windows {
		return shells.PowerShell
	}
	return shells.Bash
}
