package turns

import (
	"cmp"
	"path/filepath"
	"time"

	"rmguard/hook/checkpoint"
	"rmguard/hook/config"
	"rmguard/hook/git"
	"rmguard/hook/places"
	"rmguard/hook/store"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// host is the machine, its settings, and the workspace in question.
type host struct {
	m        paths.Machine
	places   *places.Map
	settings config.Config
	store    store.Store
	// guard is rmguard's folder and root the workspace. Both are native, and "" if there is none.
	guard, root string
}

// newHost takes canonical paths. A broken config is the hook's to report: checkpoints go on with what could be read.
func newHost(m paths.Machine, workspace, cwd string) *host {
	h := &host{m: m, guard: config.Dir(m)}
	if workspace = cmp.Or(workspace, cwd); workspace != "" {
		h.places = places.New(paths.Cached(m), workspace, cwd)
		real := h.places.Real(workspace)
		workspace = cmp.Or(h.places.Workspace(real), real)
		h.root = m.OS().Native(workspace)
	} else {
		h.places = places.New(paths.Cached(m), "", "")
	}
	h.settings, _ = config.Load(m, workspace)
	h.store = store.Open(h.guard, h.settings.Limits)
	return h
}

// hostAt is newHost for a command that was given a native, absolute folder.
func hostAt(m paths.Machine, dir string) *host {
	dir = m.OS().Clean(filepath.ToSlash(dir))
	return newHost(m, dir, dir)
}

func (h *host) timeLimit() time.Duration {
	return time.Duration(h.settings.Limits.CheckpointMS) * time.Millisecond
}

// watches reports whether a workspace is checkpointed. The home folder and its like are not walked.
func (h *host) watches(root string) bool {
	dir := filepath.ToSlash(root)
	isKept := h.places.InGuard(dir) || h.places.Lies(dir, paths.Keys)
	return h.settings.Checkpoints && !isKept && !h.places.IsStandard(dir)
}

// shell is the one that a command printed for the person is spelled for.
func (h *host) shell() shells.Dialect {
	if h.m.OS() == paths.Windows {
		return shells.PowerShell
	}
	return shells.Bash
}

func (h *host) git() checkpoint.Git {
	return checkpoint.Git{Program: h.m.OS().Native(git.Program(h.m)), Environment: git.Environment(h.m)}
}

func (h *host) projectFile(root, name string) string {
	return filepath.Join(checkpoint.FolderOf(h.store, root), name)
}

// within reports whether one native path is another, or lies in it.
func (h *host) within(path, dir string) bool {
	return path != "" && dir != "" && h.m.OS().Within(filepath.ToSlash(path), filepath.ToSlash(dir))
}

// shown is a path as a person in the workspace would write it.
func (h *host) shown(path, root string) string {
	if relative, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(relative) && relative != "." {
		return relative
	}
	return path
}

// real resolves the links in a native, absolute path that need not exist.
func (h *host) real(path string) string {
	system := h.m.OS()
	return system.Native(h.places.Real(system.Clean(filepath.ToSlash(path))))
}
