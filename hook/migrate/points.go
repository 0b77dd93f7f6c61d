package migrate

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/journal"
	"rmguard/hook/timeline"
	"rmguard/shells/paths"
)

// pair is a path's two states, with its canonical path. after is nil where the old entry did not know.
type pair struct {
	path          string
	before, after *timeline.Node
	fate          event.Fate
}

func (m *migration) canonical(native string) string {
	if native == "" {
		return ""
	}
	return m.Machine.OS().Clean(native)
}

func (m *migration) addEntry(e *entry) {
	e.Cwd, e.Text = m.canonical(e.Cwd), journal.Mask(e.Text, event.MaxText)
	root := m.canonical(e.workspace)
	if root == "" && e.Cwd != "" { // format 1 did not keep it
		root = cmp.Or(paths.RepositoryTop(m.Machine, e.Cwd), e.Cwd)
	}
	turn, hasRecord := readTurnRecord(m.bytesOf(e.attachment))
	var pairs []pair
	if hasRecord {
		pairs = m.pairsOfChanges(root, turn.changes)
	} else {
		pairs = m.pairsOfItems(root, e)
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return strings.Compare(a.path, b.path) })

	begin := timeline.Point{Event: e.Event, Imported: true}
	begin.Time = cmp.Or(turn.began, e.Time-1)
	if e.Kind == event.Rewind || e.Kind == event.Redo {
		begin.Target, begin.CallKey = e.CallKey, ""
	}
	if e.Kind == event.Turn { // one that was recorded in parts becomes one
		begin.ID = e.Turn
	}
	own := m.importsOf(root)
	inside := slices.DeleteFunc(slices.Clone(pairs), func(p pair) bool { return m.homeOf(root, p.path) != own })
	outside := slices.DeleteFunc(pairs, func(p pair) bool { return m.homeOf(root, p.path) == own })
	first := begin
	first.Rare = &timeline.Rare{Head: turn.from, Problem: e.problem}
	for _, loss := range e.unsaved {
		first.Unsaved = append(first.Unsaved, event.Unsaved{Path: m.canonical(loss.Path), Why: loss.Why})
	}
	if len(outside) > 0 {
		first.Others, begin.Others = []string{timeline.OutsideID}, []string{own.line.ID}
		m.addPoints(m.importsOf(""), begin, e.Time, outside)
	}
	if end := m.addPoints(own, first, e.Time, inside); end != nil {
		end.Head, end.LostRefs = turn.to, turn.lostRefs
		for i := range end.LostRefs {
			end.LostRefs[i].Repository, _ = own.line.Rel(m.canonical(end.LostRefs[i].Repository))
		}
	}
	if slices.Contains(e.marks, "restored") {
		undo := event.Event{ID: event.IDOf(uint64(e.Time) + 1), Kind: event.Restore, Time: e.Time + 1, Target: e.ID, Text: "rmguard undo"}
		m.addPoints(own, timeline.Point{Event: undo, Imported: true}, e.Time+2, nil)
	}
}

func (m *migration) homeOf(root, file string) *imports {
	if m.Within(file, root) && m.HoldsFiles(root) {
		return m.importsOf(root)
	}
	return m.importsOf("")
}

// addPoints adds an entry's beginning and, but for a call, its end, which it returns.
func (m *migration) addPoints(to *imports, begin timeline.Point, ended int64, pairs []pair) *timeline.Point {
	var before, after timeline.Edits
	var saved []timeline.Item
	for _, p := range pairs {
		relative, _ := to.line.Rel(p.path)
		setIn(&before, relative, p.before, p.after)
		if p.after != nil {
			setIn(&after, relative, p.after, p.before)
		}
		if begin.Kind == event.Call {
			if len(saved) == 0 || !timeline.Within(relative, begin.Claims[len(begin.Claims)-1]) {
				begin.Claims = append(begin.Claims, relative)
			}
			saved = append(saved, timeline.Item{Path: relative, Node: *p.before, Fate: p.fate})
		}
	}
	slices.Sort(begin.Claims)
	var err error
	if begin.Root, err = m.Apply(timeline.Unknown(timeline.NotSeen), &before); err == nil {
		err = m.SetSaved(&begin, saved)
	}
	m.failure, to.points = cmp.Or(m.failure, err), append(to.points, &begin)
	if begin.Kind == event.Call {
		return nil
	}
	end := &timeline.Point{Event: begin.End(ended), Imported: true, Rare: new(timeline.Rare)}
	end.Root, err = m.Apply(timeline.Unknown(timeline.NotSeen), &after)
	m.Compare(end, begin.Root)
	m.failure, to.points = cmp.Or(m.failure, err), append(to.points, end)
	to.links = append(to.links, link{&begin, pairs})
	return end
}

// setIn knows all that a folder held only if the whole folder came or went.
func setIn(edits *timeline.Edits, path string, node, other *timeline.Node) {
	set := *node
	if set.Kind == disk.Folder && other != nil && other.Kind == disk.Folder {
		set.Gap = timeline.NotSeen
	}
	edits.Set(path, set)
}

func (m *migration) nodeOf(to *imports, file string, s state) *timeline.Node {
	node := timeline.Node{Stat: s.Stat, Probable: s.isProbable, Racy: s.isRacy}
	switch {
	case s.isSkipped:
		node.Gap = timeline.Regenerable
	case s.Kind == disk.File && !s.isHeld:
		node.Gap = timeline.NotSeen
	case s.Kind == disk.File:
		node.Content = m.move(s.content, to.latest[file].Content)
		to.latest[file] = timeline.Node{Content: node.Content}
	}
	return &node
}

// pairsOfChanges leaves out what the old release knew that somebody else may have done, unless the file went.
func (m *migration) pairsOfChanges(root string, changes []change) (pairs []pair) {
	for _, c := range changes {
		file := m.canonical(c.path)
		home := m.homeOf(root, file)
		p := pair{path: file, before: m.nodeOf(home, file, c.before), after: m.nodeOf(home, file, c.after)}
		if c.after.Kind == disk.File && (c.isStale || !m.Store.Has(p.after.Content)) {
			p.after.Gap, p.after.Content = timeline.NotSeen, timeline.Nothing.Content
		}
		if c.isStale && c.after.Kind == disk.File {
			p.after.Modified-- // like no file, so that a rewind leaves it alone
		}
		pairs = append(pairs, p)
	}
	return pairs
}

func (m *migration) pairsOfItems(root string, e *entry) (pairs []pair) {
	for _, i := range e.items {
		file := m.canonical(i.path)
		p := pair{path: file, fate: i.fate}
		p.before = m.nodeOf(m.homeOf(root, file), file, state{Stat: i.Stat, content: i.content, isHeld: true, isProbable: i.probable})
		if e.Kind != event.Call {
			p.after = whatTookItsPlace(file, &i)
		}
		pairs = append(pairs, p)
	}
	return pairs
}

// whatTookItsPlace has only a size and a time to go by, so it can tell the kind only of what is still there.
func whatTookItsPlace(file string, i *item) *timeline.Node {
	now, _ := disk.Look(file)
	switch {
	case i.fate == event.Deleted:
		return timeline.Nothing
	case now.Kind == disk.Folder && (i.Kind == disk.Folder || i.fate == fateCreated), now.Kind.IsLink() && i.afterSize == 0:
		return &timeline.Node{Stat: now}
	case now.Kind == disk.File && now.Size == i.afterSize && now.Modified == i.afterModified:
		return &timeline.Node{Stat: now, Gap: timeline.NotSeen}
	}
	return &timeline.Node{Stat: disk.Stat{Kind: disk.File, Mode: i.Mode, Size: i.afterSize, Modified: i.afterModified}, Gap: timeline.NotSeen}
}

func (m *migration) addCheckpoint(c checkpoint) {
	to := m.importsOf(m.canonical(c.root))
	var edits timeline.Edits
	var addFolder func(folder string, node timeline.Node)
	addFolder = func(folder string, node timeline.Node) {
		relative := strings.TrimPrefix(folder, ".")
		if folder != "." {
			relative = folder
		}
		if len(c.listings[folder]) == 0 {
			node.Gap = timeline.NotSeen
		}
		var listing []timeline.Node
		c.visit(folder, func(name string, s state) {
			child := *m.nodeOf(to, to.line.Abs(timeline.Join(relative, name)), s)
			child.Name = name
			if listing = append(listing, child); child.Kind == disk.Folder {
				addFolder(path.Join(folder, name), child)
			}
		})
		edits.SetListing(relative, node, listing)
	}
	addFolder(".", timeline.Node{Stat: disk.Stat{Kind: disk.Folder}})
	root, err := m.Apply(timeline.Node{}, &edits)
	m.failure = cmp.Or(m.failure, err)
	to.last = &timeline.Point{Event: event.Event{Kind: event.Between, Time: min(c.time, time.Now().UnixNano())}, Root: root}
	if count := len(to.points); count > 0 {
		to.last.Rare = &timeline.Rare{Head: lastHead(to.points)}
	}
}

func lastHead(points []*timeline.Point) timeline.Head {
	for _, point := range slices.Backward(points) {
		if point.Rare != nil && point.Head.Commit != "" {
			return point.Head
		}
	}
	return timeline.Head{}
}
