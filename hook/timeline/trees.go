package timeline

import (
	"slices"
	"strings"
	"sync"
	"unsafe"

	"rmguard/hook/disk"
	"rmguard/hook/store"
	"rmguard/hook/wire"
)

// maxCachedNodes bounds the memory of the listings that are kept decoded.
const maxCachedNodes = 50_000

// Trees reads and writes listings. It may be used from several goroutines at once.
type Trees struct {
	Store *store.Store

	mutex  sync.Mutex
	cached map[store.Ref][]Node
	nodes  int

	lastSaved     []Item
	lastSavedList store.Ref
}

func codeListing(listing *[]Node) func(*wire.Codec) {
	return func(c *wire.Codec) { wire.List(c, listing, (*Node).Code) }
}

// asText lends bytes that nobody changes any more to a decoder, whose texts point into them.
func asText(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// ListInto returns what a folder holds, in order of name, in the room that listing has.
func (t *Trees) ListInto(folder *Node, listing []Node) ([]Node, error) {
	return t.ListThrough(folder, listing, nil)
}

// ListThrough is ListInto with room for the listing's bytes too. The names point into that.
func (t *Trees) ListThrough(folder *Node, listing []Node, buffer []byte) ([]Node, error) {
	listing = listing[:0]
	if folder.Kind != disk.Folder || folder.Content.Size == 0 {
		return listing, nil
	}
	data, err := t.Store.Get(folder.Content, buffer)
	if err == nil {
		err = wire.Decode(asText(data), codeListing(&listing))
	}
	if err != nil {
		return listing[:0], err
	}
	return listing, nil
}

// List is ListInto for a caller that does not change the listing.
func (t *Trees) List(folder *Node) ([]Node, error) {
	if folder.Kind != disk.Folder {
		return nil, nil
	}
	t.mutex.Lock()
	listing, isCached := t.cached[folder.Content]
	t.mutex.Unlock()
	if isCached {
		return listing, nil
	}
	listing, err := t.ListInto(folder, nil)
	if err != nil {
		return nil, err
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.cached == nil || t.nodes > maxCachedNodes {
		t.cached, t.nodes = map[store.Ref][]Node{}, 0
	}
	t.cached[folder.Content] = listing
	t.nodes += len(listing)
	return listing, nil
}

// put stores a listing as a near copy of an earlier one.
func (t *Trees) put(listing []Node, earlier store.Ref) (store.Ref, error) {
	if len(listing) == 0 {
		return store.Ref{}, nil
	}
	return t.Store.PutBytes(wire.Encode(codeListing(&listing)), store.Hint{Earlier: earlier, Dense: true})
}

// Search finds a name in a listing.
func Search(listing []Node, name string) (int, bool) {
	low, high := 0, len(listing)
	for low < high {
		if middle := (low + high) / 2; listing[middle].Name < name {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(listing) && listing[low].Name == name
}

func sortListing(listing []Node) {
	slices.SortFunc(listing, func(a, b Node) int { return strings.Compare(a.Name, b.Name) })
}

// Unlisted is what a Node says of a name that it does not list.
func (n *Node) Unlisted() Node {
	if n.Kind != disk.Folder && n.Kind != disk.Absent && n.Kind != disk.InCloud {
		return Node{Seen: n.Seen}
	}
	return Node{Gap: n.Gap, Seen: n.Seen}
}

// Find says what a tree held at a path. A listing that cannot be read says nothing.
func (t *Trees) Find(root Node, path string) Node {
	node := root
	for path != "" {
		var name string
		name, path, _ = strings.Cut(path, "/")
		listing, err := t.List(&node)
		if err != nil {
			return Unknown(NotSeen)
		}
		place, isListed := Search(listing, name)
		if !isListed {
			return node.Unlisted()
		}
		node = listing[place].below(&node)
	}
	return node
}

// below returns the Node with what its folder says of all that is in it.
func (n Node) below(folder *Node) Node {
	if n.Seen == 0 {
		n.Seen = folder.Seen
	}
	return n
}

// Walk visits a Node and all below it, each folder before its contents. It enters a folder if visit returns true.
// A folder whose listing cannot be read is visited as one that was not seen.
func (t *Trees) Walk(path string, node *Node, visit func(path string, node *Node) bool) {
	listing, err := t.ListInto(node, nil)
	if err != nil {
		lost := *node
		lost.Gap, lost.Content = NotSeen, store.Ref{}
		node = &lost
	}
	if !visit(path, node) {
		return
	}
	for i := range listing {
		listing[i] = listing[i].below(node)
		t.Walk(Join(path, listing[i].Name), &listing[i], visit)
	}
}
