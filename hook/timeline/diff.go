package timeline

import (
	"rmguard/hook/disk"
	"rmguard/hook/wire"
)

// Change is a path that differs between two trees, both of which know it. Nobody changes its Nodes.
type Change struct {
	Path          string
	Before, After *Node
	// Stale says that the earlier tree had not looked at it, so that it may have changed before that tree's time.
	Stale bool
}

// Code describes the fields.
func (c *Change) Code(codec *wire.Codec) {
	if c.Before == nil {
		pair := new([2]Node)
		c.Before, c.After = &pair[0], &pair[1]
	}
	wire.Text(codec, &c.Path)
	wire.Flags(codec, &c.Stale)
	c.Before.Code(codec)
	c.After.Code(codec)
}

// Nothing is the Node for where nothing is.
var Nothing = &Node{}

// Diff visits what differs at or below a path, each folder before its contents, until visit returns false.
// before and after are the two trees' Nodes at that path.
func (t *Trees) Diff(path string, before, after *Node, visit func(Change) bool) bool {
	return t.diff(Change{path, before, after, before.Seen != 0}, visit)
}

func (t *Trees) diff(c Change, visit func(Change) bool) bool {
	before, after := c.Before, c.After
	if !before.IsKnown() || !after.IsKnown() {
		return true
	}
	if isNews(before, after) && !visit(c) {
		return false
	}
	isFolder := before.Kind == disk.Folder || after.Kind == disk.Folder
	if !isFolder || before.Kind == after.Kind && before.Content == after.Content {
		return true
	}
	earlier, earlierErr := t.ListInto(before, nil)
	later, laterErr := t.ListInto(after, nil)
	if earlierErr != nil || laterErr != nil {
		return true
	}
	notBefore, notAfter := unlistedIn(before), unlistedIn(after)
	for len(earlier)+len(later) > 0 {
		was, is, name := notBefore, notAfter, firstName(earlier, later)
		if len(earlier) > 0 && earlier[0].Name == name {
			was, earlier = &earlier[0], earlier[1:]
		}
		if len(later) > 0 && later[0].Name == name {
			is, later = &later[0], later[1:]
		}
		if *was != *is && !t.diff(Change{Join(c.Path, name), was, is, c.Stale || was.Seen != 0}, visit) {
			return false
		}
	}
	return true
}

func unlistedIn(folder *Node) *Node {
	if unlisted := folder.Unlisted(); !unlisted.IsAbsent() {
		return &unlisted
	}
	return Nothing
}

func firstName(a, b []Node) string {
	if len(b) == 0 || len(a) > 0 && a[0].Name < b[0].Name {
		return a[0].Name
	}
	return b[0].Name
}

// isNews leaves out what is regenerable or holds nothing, unless it takes the place of something that is not.
func isNews(before, after *Node) bool {
	matters := func(n *Node) bool { return n.Kind != disk.Absent && n.Kind != disk.Special && !n.Gap.IsSilent() }
	areFiles := before.Kind == disk.File && after.Kind == disk.File
	isOnlyLeftOut := areFiles && (before.Modified == 0 || after.Modified == 0)
	isOnlyMoved := before.Kind == disk.InCloud && after.Kind != disk.Absent || after.Kind == disk.InCloud
	return (matters(before) || matters(after)) && !before.Same(after) && !isOnlyLeftOut && !isOnlyMoved
}
