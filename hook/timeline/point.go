package timeline

import (
	"rmguard/hook/event"
	"rmguard/hook/intake"
	"rmguard/hook/store"
	"rmguard/hook/wire"
)

// inlineItems is how many changes or saved items a point holds itself. So the history of a file reads no tree, but for
// the few points at which much changed.
const inlineItems = 24

// Point is a time, a reason and a tree.
type Point struct {
	event.Event
	Root Node
	// Claims are the paths that a call names, in order.
	Claims []string
	// Bounded says that a call which cannot be read counts only within its Claims here.
	Bounded bool
	Unsaved []event.Unsaved
	// Others are the other projects in which the event made a point.
	Others []string

	// Walked is when the look began that this tree comes from, if that took in all that the timeline watches, or else 0.
	Walked int64
	// Epoch is the store's, as of the last look that checked every content.
	Epoch uint64
	// Rare holds what few points have. It is never nil once a point has been read or appended.
	*Rare

	// Imported marks a point from an older format. It stands alone, and its changes are its own event's.
	Imported bool
	// Failed says at the end of a restore that some path is not as it should be.
	Failed bool
	// Purged says that the person has erased the event's copies.
	Purged bool

	changes []Change
	// from is the tree that the changes lead from, when they are too many to be inline.
	from      *Node
	saved     []Item
	savedList store.Ref
}

// Rare is the fields that most points lack.
type Rare struct {
	LeftOut LeftOut
	// Named are the canonical paths outside the project that a call's end has to look at again.
	Named []string
	// Head is set when it has moved.
	Head Head
	// Broken are the folders of repositories that came, went or broke, so that all changes in them count.
	Broken   []string
	LostRefs []LostRef
	// Promised is the size of what a restore has replaced, which is never dropped to make room.
	Promised int64
	// TargetTime is the time that a rewind takes the whole project back to.
	TargetTime int64
	// Problem says why an imported entry cannot be restored.
	Problem string
}

var noRare Rare

// LeftOut describes what a tree lacks that a person would want it to hold.
type LeftOut struct {
	Files, Folders int
	// Example is the most valuable of them.
	Example string
	Why     Gap
}

// Head is where a repository's HEAD stands. It is zero when there is no repository or no commit.
type Head struct {
	Commit string
	// Branch is a short name, or "" when HEAD is detached.
	Branch string
}

// Code describes the fields.
func (h *Head) Code(c *wire.Codec) {
	wire.Text(c, &h.Commit)
	wire.Text(c, &h.Branch)
}

// LostRef is a branch, tag or stash that a repository no longer has. Repository is its top folder in the tree.
type LostRef struct{ Repository, Name, Commit string }

func (r *LostRef) code(c *wire.Codec) {
	wire.Text(c, &r.Repository)
	wire.Text(c, &r.Name)
	wire.Text(c, &r.Commit)
}

// Item is a name as a call or a restore found it, before it acted on it.
type Item struct {
	Path string
	Node Node
	Fate event.Fate
	intake.Traits
}

func (i *Item) code(c *wire.Codec) {
	wire.Text(c, &i.Path)
	i.Node.Code(c)
	wire.Number(c, &i.Fate)
	i.Traits.Code(c)
}

func (r *Rare) code(c *wire.Codec) {
	wire.Number(c, &r.LeftOut.Files)
	wire.Number(c, &r.LeftOut.Folders)
	wire.Text(c, &r.LeftOut.Example)
	wire.Number(c, &r.LeftOut.Why)
	wire.Texts(c, &r.Named)
	r.Head.Code(c)
	wire.Texts(c, &r.Broken)
	wire.List(c, &r.LostRefs, (*LostRef).code)
	wire.Number(c, &r.Promised)
	wire.Number(c, &r.TargetTime)
	wire.Text(c, &r.Problem)
}

func (r *Rare) isEmpty() bool {
	return r == nil || r.LeftOut == LeftOut{} && r.Head == Head{} && r.Problem == "" &&
		len(r.Named)+len(r.Broken)+len(r.LostRefs) == 0 && r.Promised == 0 && r.TargetTime == 0
}

func (p *Point) code(c *wire.Codec) {
	p.Event.Code(c)
	hasRare, hasMany := !p.Rare.isEmpty(), p.from != nil
	wire.Flags(c, &hasRare, &hasMany, &p.Imported, &p.Failed, &p.Purged, &p.Bounded)
	p.Root.Code(c)
	wire.Number(c, &p.Walked)
	wire.Number(c, &p.Epoch)
	wire.Texts(c, &p.Claims)
	wire.Texts(c, &p.Others)
	wire.List(c, &p.Unsaved, (*event.Unsaved).Code)
	wire.List(c, &p.changes, (*Change).Code)
	wire.List(c, &p.saved, (*Item).code)
	p.savedList.Code(c)
	if hasMany {
		if p.from == nil {
			p.from = new(Node)
		}
		p.from.Code(c)
	}
	switch {
	case hasRare && p.Rare == nil:
		p.Rare = new(Rare)
	case p.Rare == nil:
		p.Rare = &noRare
	}
	if hasRare {
		p.Rare.code(c)
	}
}

// HasChanges reports whether the point's tree differs from the one before.
func (p *Point) HasChanges() bool { return len(p.changes) > 0 || p.from != nil }

// FewChanges returns the changes if there are few, and reads nothing.
func (p *Point) FewChanges() []Change { return p.changes }

// HasSaved reports whether the point has saved items.
func (p *Point) HasSaved() bool { return len(p.saved) > 0 || p.savedList.Size > 0 }

// Compare notes in a point what differs from an earlier tree.
func (t *Trees) Compare(p *Point, from Node) {
	p.changes, p.from = nil, nil
	root := p.Root
	t.Diff("", &from, &root, func(c Change) bool {
		if len(p.changes) == inlineItems {
			p.changes, p.from = nil, &from
			return false
		}
		p.changes = append(p.changes, c)
		return true
	})
}

// Changes visits what a point found changed at or below a path.
func (t *Trees) Changes(p *Point, within string, visit func(Change)) {
	for _, c := range p.changes {
		if Within(c.Path, within) {
			visit(c)
		}
	}
	if p.from != nil {
		before, after := t.Find(*p.from, within), t.Find(p.Root, within)
		t.Diff(within, &before, &after, func(c Change) bool {
			visit(c)
			return true
		})
	}
}

// SetSaved gives a point its items, which have each folder before what is in it.
func (t *Trees) SetSaved(p *Point, items []Item) (err error) {
	p.saved, p.savedList = nil, store.Ref{}
	if len(items) <= inlineItems {
		p.saved = items
		return nil
	}
	p.savedList, err = t.Store.PutBytes(wire.Encode(func(c *wire.Codec) { wire.List(c, &items, (*Item).code) }), store.Hint{})
	return err
}

// Saved returns a point's items.
func (t *Trees) Saved(p *Point) (items []Item, err error) {
	if p.savedList.Size == 0 {
		return p.saved, nil
	}
	data, err := t.Store.Get(p.savedList, nil)
	if err != nil {
		return nil, err
	}
	err = wire.Decode(asText(data), func(c *wire.Codec) { wire.List(c, &items, (*Item).code) })
	return items, err
}

// SavedWithin returns a point's items at or below a path. Those that are lost are left out.
func (t *Trees) SavedWithin(p *Point, within string) (items []Item) {
	t.mutex.Lock()
	all, isCached := t.lastSaved, t.lastSavedList == p.savedList && p.savedList.Size > 0
	t.mutex.Unlock()
	if !isCached {
		all, _ = t.Saved(p)
		if p.savedList.Size > 0 { // a restore of many paths asks for the same long list for each
			t.mutex.Lock()
			t.lastSaved, t.lastSavedList = all, p.savedList
			t.mutex.Unlock()
		}
	}
	for i := range all {
		if Within(all[i].Path, within) {
			items = append(items, all[i])
		}
	}
	return items
}

// Records returns the trees that a point needs, and the content that lists its items.
func (p *Point) Records() (roots []*Node, savedList store.Ref) {
	roots = []*Node{&p.Root}
	if p.from != nil {
		roots = append(roots, p.from)
	}
	return roots, p.savedList
}

// DropChanges takes the inline changes at or below a path out of a point.
func (p *Point) DropChanges(within string) {
	var left []Change
	for _, c := range p.changes {
		if !Within(c.Path, within) {
			left = append(left, c)
		}
	}
	p.changes = left
}
