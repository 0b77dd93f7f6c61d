package timeline

import (
	"slices"
	"strings"

	"rmguard/hook/disk"
)

// Edits is changes to a tree, in any order. A change to a path holds over one to a folder above it.
type Edits struct {
	node       *Node
	listing    []Node
	hasListing bool
	below      map[string]*Edits
	way        *disk.Stat
}

func (e *Edits) at(path string) *Edits {
	for path != "" {
		var name string
		name, path, _ = strings.Cut(path, "/")
		next := e.below[name]
		if next == nil {
			if e.below == nil {
				e.below = map[string]*Edits{}
			}
			next = &Edits{}
			e.below[name] = next
		}
		e = next
	}
	return e
}

// Set puts a Node at a path. Folders above it that the tree lacks are made, and say nothing of their other names.
func (e *Edits) Set(path string, node Node) {
	edit := e.at(path)
	edit.node, edit.listing, edit.hasListing = &node, nil, false
}

// SetListing puts a folder at a path, with what it holds, in order of name. The listing becomes the Edits' own.
func (e *Edits) SetListing(path string, folder Node, listing []Node) {
	edit := e.at(path)
	edit.node, edit.listing, edit.hasListing = &folder, listing, true
}

// NoteWay gives the mode and owner for a folder that is made only because something in it is set.
func (e *Edits) NoteWay(path string, folder disk.Stat) { e.at(path).way = &folder }

// IsEmpty reports whether nothing has been set.
func (e *Edits) IsEmpty() bool { return e.node == nil && len(e.below) == 0 }

// Apply stores the tree that the edits make of another, and uses them up.
func (t *Trees) Apply(root Node, e *Edits) (Node, error) {
	node := root
	if e.node != nil {
		node = *e.node
	}
	if !e.hasListing && len(e.below) == 0 {
		return node, nil
	}
	listing := e.listing
	if !e.hasListing {
		var err error
		if listing, err = t.ListInto(&node, nil); err != nil {
			node.Gap = NotSeen
		}
	}
	listing, err := t.applyBelow(&node, listing, e)
	if err != nil {
		return Node{}, err
	}
	e.listing, e.below = nil, nil
	if node.Kind != disk.Folder {
		if len(listing) == 0 {
			return node, nil
		}
		node = Node{Name: node.Name, Stat: disk.Stat{Kind: disk.Folder}, Gap: max(node.Unlisted().Gap, NotSeen)}
	}
	if node.Mode == 0 && e.way != nil {
		node.Mode, node.Owner = e.way.Mode, e.way.Owner
	}
	earlier := root.Content
	if root.Kind != disk.Folder {
		earlier = node.Content
	}
	node.Content, err = t.put(listing, earlier)
	return node, err
}

func (t *Trees) applyBelow(folder *Node, listing []Node, e *Edits) ([]Node, error) {
	if len(e.below) > 0 && folder.Seen != 0 && e.node == nil {
		// The edited names are fresh, so the others have to say for themselves that they are not.
		for i := range listing {
			listing[i] = listing[i].below(folder)
		}
		folder.Seen, folder.Gap, folder.Racy = 0, max(folder.Gap, NotSeen), true
	}
	unlisted, listed := folder.Unlisted(), len(listing)
	for name, edit := range e.below {
		place, isListed := Search(listing[:listed], name)
		was := unlisted
		if isListed {
			was = listing[place]
		}
		child, err := t.Apply(was, edit)
		if err != nil {
			return nil, err
		}
		child.Name = name
		if isListed {
			listing[place] = child
		} else {
			listing = append(listing, child)
		}
		// A folder's times vouch only for the names that it had when it was listed.
		folder.Racy = folder.Racy || (was.Kind == disk.Absent) != (child.Kind == disk.Absent)
	}
	if len(listing) > listed {
		sortListing(listing)
	}
	return slices.DeleteFunc(listing, func(child Node) bool {
		return child.Kind == disk.Absent && child.Gap == unlisted.Gap
	}), nil
}
