package checkpoint

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"rmguard/hook/store"
)

const fewFolders = 16

// Take makes a checkpoint within a time limit. What it has no time for, it leaves to the next one. What has changed is
// for Between to tell. The store may collect the earlier versions unless the caller keeps it open until an entry has them.
func (p *Project) Take(limit time.Duration) error {
	started := time.Now()
	// The walk stops early so that something is saved, and the saving so that there is time to write the index.
	walkEnd, saveEnd := started.Add(limit*55/100), started.Add(limit*85/100)
	stage := p.store.Stage(store.Meta{Kind: store.Between, Workspace: p.Root})
	defer stage.Abort()
	stage.SetDeadline(saveEnd)

	// Having waited too long for the store must not be taken for a store that has nothing.
	pinned := stage.Pinned(p.pin())
	if !pinned && p.Generation > 0 && time.Now().After(saveEnd) {
		return store.ErrTooSlow
	}
	x := p.readIndex(pinned)
	earlier := p.Facts
	gitMoved := p.readTracked(started.Add(limit / 4))
	found, err := p.walk(x, stage, walkEnd)
	if err != nil {
		return err
	}
	p.Unreached, p.Repositories = found.unreached, found.repositories
	// Listing a few folders again costs less than writing down their new times, and git status alone moves those of .git.
	if len(found.visits) <= fewFolders && !slices.ContainsFunc(found.visits, func(v *visit) bool { return v.touched || v.pending }) {
		found.visits = nil
	}
	touched, gitTouched := found.touched()
	if touched || gitMoved || found.late {
		p.Generation++
	}
	if gitMoved || gitTouched {
		p.Head = p.Git.head(p.Root, saveEnd)
	}
	saver := saver{Project: p, stage: stage, limit: limit, deadline: saveEnd, held: found.held}
	saver.released = max(earlier.HeldBytes-found.held.all, 0)
	p.LeftOut = saver.save(found.visits)

	if p.LeftOut.Folders = len(found.unseen); p.LeftOut.Folders > 0 && p.LeftOut.Files == 0 {
		p.LeftOut.Example, p.LeftOut.Why = slices.Min(found.unseen), reasons[unreadable]
		if found.late {
			p.LeftOut.Why = reasons[noTime]
		}
	}
	p.HeldBytes = saver.held.all

	update := update{index: x, listings: map[string]listing{}}
	if len(x.listings) > 0 && p.Top != found.top {
		update.changes = append(update.changes, Change{Path: ".", Before: p.Top, After: found.top})
	}
	p.Top = found.top
	for _, v := range found.visits {
		update.merge(v)
	}
	if len(update.changes) > 0 && p.Generation == earlier.Generation { // as when only a racy file's content told
		p.Generation++
	}
	if err := p.commit(stage, &update, earlier); err != nil {
		p.Facts = earlier
		return err
	}
	return nil
}

func (p *Project) pin() string { return filepath.Base(p.dir) }

// readIndex starts afresh if the store has let go of the contents, or the facts that go with the index are lost. An
// index that a crash has left behind the facts still saves work, but nothing that it lacks counts as new.
func (p *Project) readIndex(pinned bool) *index {
	x := &index{file: p.File("index"), listings: map[string]listing{}}
	if pinned && p.Generation > 0 {
		x.read()
	}
	if len(x.listings) == 0 || x.edition() != p.Edition {
		_ = os.Remove(p.File(statusName)) // its generation may come round again
		p.Unreached, p.Forgotten = []string{"."}, p.Generation+1
	}
	return x
}

func (p *Project) walk(x *index, stage *store.Stage, deadline time.Time) (survey, error) {
	started := time.Now()
	tree, root, err := openTree(p.Root)
	if isGone(err) {
		return survey{visits: goneVisit(x)}, nil
	}
	if err != nil {
		return survey{}, err
	}
	defer tree.close()
	w := walk{tree: tree, root: p.Root, index: x, started: started, deadline: deadline, tracked: map[string]bool{}}
	w.isHeld = func(s *State) bool { return stage.Has(s.Ref) }
	if guard, err := filepath.Rel(p.Root, p.guard); err == nil && filepath.IsLocal(guard) {
		w.guard = filepath.ToSlash(guard)
	}
	for _, path := range p.Tracked {
		w.tracked[path] = true
	}
	w.top = State{Kind: Folder, Mode: root.Mode}
	w.setMissed(p.Unreached)
	w.run(root)
	return w.survey, nil
}

// goneVisit has a workspace that is no longer there read as empty.
func goneVisit(x *index) []*visit {
	return []*visit{{path: ".", touched: len(x.listings["."]) != stampSize}}
}

func (s *survey) touched() (anything, git bool) {
	for _, v := range s.visits {
		anything, git = anything || v.touched, git || v.touched && v.zone != ordinary
	}
	return anything, git
}

// commit writes in the order that lets a crash at any point repeat a change, but never lose one.
func (p *Project) commit(stage *store.Stage, u *update, earlier Facts) error {
	if len(u.listings) > 0 || u.index.edition() != p.Edition {
		p.Edition = time.Now().UnixNano()
		u.set(editionKey, folderStamp{modified: p.Edition}.appendTo(nil))
	}
	p.Superseded += u.superseded()
	isHoarding := p.Superseded > int64(p.limits.UndoKeepMiB)*mebibyte/32
	rewrite := len(u.listings) > 0 && (u.index.isDueForRewrite() || isHoarding)
	if rewrite {
		p.Superseded = 0
		stage.Pin(p.pin(), refsIn(u.index.listings))
	} else if len(u.listings) > 0 {
		stage.PinMore(p.pin(), refsIn(u.listings))
	}
	if _, err := stage.Commit(); err != nil {
		return err
	}
	if len(u.changes) > 0 {
		if err := Save(p.logFile(p.Generation), u.changes); err != nil {
			return err
		}
		p.Logged = append(p.Logged, p.Generation)
	}
	if !reflect.DeepEqual(p.Facts, earlier) {
		if err := Save(p.File(factsName), p.Facts); err != nil {
			return err
		}
	}
	switch {
	case rewrite:
		return u.index.rewrite()
	case len(u.listings) > 0:
		return u.index.append(u.listings)
	}
	return nil
}
