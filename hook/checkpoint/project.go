package checkpoint

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"rmguard/hook/config"
	"rmguard/hook/store"
	"rmguard/hook/turnstate"
)

// Project is one workspace's checkpoints. While it is open, no other process can open it.
type Project struct {
	// Root is the workspace's native path.
	Root string
	Git  Git
	Facts

	dir    string
	guard  string
	store  store.Store
	limits config.Limits
	lock   *flock.Flock
	// status is git's as of the generation statusAt.
	status   Uncommitted
	statusAt int
}

// Facts is what a project remembers beside its index.
type Facts struct {
	// Generation goes up with each checkpoint that finds anything touched.
	Generation int
	// Logged lists the generations whose changes are kept, and Forgotten is the last one whose changes are not.
	Logged    []int
	Forgotten int
	// Edition ties the facts to the index that they were written with.
	Edition int64
	// Superseded is the size of the older contents that the pin holds until the index is written afresh.
	Superseded int64
	// HeldBytes is about the size of the contents in the index.
	HeldBytes int64
	// Top is the state of the workspace's own folder.
	Top State
	// Unreached lists the folders that the last checkpoint did not see into.
	Unreached []string
	// Repositories lists the folders that have a .git.
	Repositories []string
	LeftOut      LeftOut
	Head         Head

	// GitStamp changes with git's index and HEAD. Tracked, the regenerable names that git tracks, is as of then.
	GitStamp string
	Tracked  []string
	// TooSlow is the size of a file that could not be saved in time, as found at TooSlowAt.
	TooSlow   int64
	TooSlowAt time.Time
}

// Projects is the folder that holds a folder for each project.
func Projects(s store.Store) string { return filepath.Join(s.Dir(), "projects") }

// FolderOf is the folder of one workspace's files.
func FolderOf(s store.Store, root string) string {
	return filepath.Join(Projects(s), turnstate.FileName(root))
}

const factsName = "facts"

// FactsOf reads a workspace's facts without waiting for a checkpoint in progress.
func FactsOf(s store.Store, root string) (Facts, error) {
	return Load[Facts](filepath.Join(FolderOf(s, root), factsName))
}

// Open waits for its turn at a workspace's checkpoints. guard is rmguard's folder.
func Open(guard string, limits config.Limits, root string, git Git, wait time.Duration) (*Project, error) {
	p := &Project{Root: root, Git: git, guard: guard, store: store.Open(guard, limits), limits: limits}
	p.dir = FolderOf(p.store, root)
	if err := os.MkdirAll(p.dir, 0o700); err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(context.Background(), wait)
	defer cancel()
	p.lock = flock.New(p.File("lock"))
	if _, err := p.lock.TryLockContext(waiting, 2*time.Millisecond); err != nil {
		return nil, fmt.Errorf("waiting for another checkpoint of %s: %w", root, err)
	}
	p.Facts, _ = FactsOf(p.store, root) // without them the next checkpoint starts afresh
	return p, nil
}

// Close lets other processes have the project.
func (p *Project) Close() { _ = p.lock.Unlock() }

// File is the path of one of the project's files.
func (p *Project) File(name string) string { return filepath.Join(p.dir, name) }

// Native is the native path of something in the workspace.
func (p *Project) Native(relative string) string { return filepath.Join(p.Root, relative) }

// maxLogged bounds the changes that are kept for sessions which may never be heard of again.
const maxLogged = 256

func (p *Project) logFile(generation int) string {
	return p.File("changes-" + strconv.Itoa(generation))
}

// Between returns what changed after one generation up to another, and whether all of that is still known.
func (p *Project) Between(from, to int) (changes []Change, whole bool) {
	var lists [][]Change
	whole = from >= p.Forgotten
	for _, generation := range p.Logged {
		if from < generation && generation <= to {
			list, err := Load[[]Change](p.logFile(generation))
			lists, whole = append(lists, list), whole && err == nil
		}
	}
	return Net(lists...), whole
}

// Forget drops the changes up to a generation.
func (p *Project) Forget(generation int) error {
	kept, _ := slices.BinarySearch(p.Logged, generation+1)
	if kept = max(kept, len(p.Logged)-maxLogged); kept == 0 {
		return nil
	}
	for _, p.Forgotten = range p.Logged[:kept] {
		_ = os.Remove(p.logFile(p.Forgotten)) // what stays behind goes with the project's folder
	}
	p.Logged = p.Logged[kept:]
	return Save(p.File(factsName), p.Facts)
}
