// Package capture says what is on the disk now, as a tree, within a budget. It writes nothing outside the store.
//
// It stats some places on several threads and compares them with an earlier tree, as git status does with its index.
// Only what differs is read, most valuable first, until the time is up. What it has no time for, it says so in the tree,
// and the next capture goes on from there.
package capture

import (
	"sync/atomic"
	"time"

	"rmguard/hook/timeline"
)

const mebibyte = 1 << 20

// Area is the rules and the budget that some places share. It serves one capture.
type Area struct {
	// Rank orders the areas, lowest first.
	Rank int
	// MaxNames bounds the names that are looked at, and MaxFolder those of one folder. An area with MaxNames is walked
	// breadth first on one thread, so that the same part of it is covered each time.
	MaxNames, MaxFolder int
	// MaxFile bounds one file, and MaxBytes all of them.
	MaxFile, MaxBytes int64
	// LeavesOut may give a reason to leave out a name, and LeavesOutFolder a folder that holds certain names, which are sorted.
	LeavesOut       func(folder, name string, isFolder bool) timeline.Gap
	LeavesOutFolder func(names []string) timeline.Gap
	// Below, if set, is the area of the folders in a place.
	Below *Area
	// Exact takes a place whatever its name says, and of a folder only the folder itself.
	Exact bool
	// HasBuilds says that folders such as dist are probably regenerable here.
	HasBuilds bool
	// Calms says that a large file which keeps changing is saved only now and then, and a compiled program never.
	Calms bool
	// Tells says that the person should hear of what is left out.
	Tells bool

	names int
	bytes atomic.Int64
}

// Place is a file or folder to look at, by its path in the tree.
type Place struct {
	Path string
	*Area
}

// Request says what to capture.
type Request struct {
	Timeline *timeline.Timeline
	// Base is the tree to compare with, and BaseTime is when it was made.
	Base     timeline.Node
	BaseTime int64
	// Places may lie in each other. The first for a path holds.
	Places []Place
	// Expiry, if set, has the tree say of all else that it was not looked at, and drops what was last seen before then.
	Expiry int64
	// Verifies says that the store may have lost contents of Base.
	Verifies bool

	// Likely are the paths in which change is likeliest. They are looked at first.
	Likely []string
	// CatchesUp puts what earlier captures did not reach before what they did.
	CatchesUp bool
	// WalkEnd and SaveEnd may be zero.
	WalkEnd, SaveEnd time.Time

	// Tracked holds the paths that git tracks although their names say regenerable.
	Tracked map[string]bool
	// Own is rmguard's folder, if that lies in the tree.
	Own string
	// IsWorktree, if set, tells whether a folder with a .git file is a project of its own.
	IsWorktree func(path string) bool
	// Committed, if set, asks git which files it holds unchanged, when there is too much to save it all at once.
	Committed func(repositories []string, deadline time.Time) func(path string) bool
}

// Result is what a capture found.
type Result struct {
	Root timeline.Node
	// IsComplete says that time ran out nowhere.
	IsComplete bool
	LeftOut    timeline.LeftOut
	// Names is how many were looked at.
	Names int
	// Links are the links that may lead out of the tree, Settings the .env files, and Worktrees the nested projects.
	Links, Settings, Worktrees []string
}

// Take captures. The contents last once the store has been flushed.
func Take(request Request) (Result, error) {
	w := newWalk(&request)
	w.run()
	w.save()
	root, err := w.assemble()
	if err == nil && request.Expiry != 0 {
		root, err = w.markOthers(root)
	}
	w.result.Root = root
	return w.result, err
}
