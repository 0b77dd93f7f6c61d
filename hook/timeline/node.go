// Package timeline keeps the past: for each project, an append-only list of points, each with a tree. It never touches a
// person's files.
//
// A tree is a folder's listing, stored by its content, so an unchanged folder costs nothing and two trees compare in the
// time of their difference. A listing also holds each name's times and inode, which makes the last tree the index that
// the next look at the disk compares with. Paths in a tree are relative to its root, which is "", with forward slashes.
package timeline

import (
	"strings"

	"rmguard/hook/disk"
	"rmguard/hook/store"
	"rmguard/hook/wire"
)

// Gap says why a tree does not hold something. Its values are part of the format.
type Gap uint8

// The gaps.
const (
	Held        Gap = iota
	NotSeen         // nobody looked
	Regenerable     // by its name
	Elsewhere       // it has a timeline of its own, or is rmguard's
	Uncovered       // it lies outside the places that are kept
	Output          // of a build
	TooLarge
	TooMany
	NoRoom
	NoTime
	Unreadable
	Restless
	Unwritable
	InCloud
	Erased
)

// Why words a gap for a person.
func (g Gap) Why() string {
	if int(g) >= len(gapWords) {
		return gapWords[NotSeen]
	}
	return gapWords[g]
}

var gapWords = [...]string{
	NotSeen:     "rmguard had not looked at it then",
	Regenerable: "it is regenerable",
	Elsewhere:   "it is a project of its own",
	Uncovered:   "it lies outside the places that are kept",
	Output:      "it looks like a build's output",
	TooLarge:    "it is too large",
	TooMany:     "it holds too many files",
	NoRoom:      "it does not fit its share of the store",
	NoTime:      "there was no time for it yet",
	Unreadable:  "it cannot be read",
	Restless:    "it kept changing while it was read",
	Unwritable:  "the store cannot be written, or the disk is nearly full",
	InCloud:     "it is in the cloud and not on this disk",
	Erased:      "its copies were erased",
}

// IsSilent reports whether nobody wants to hear that such a thing came, went or is missing.
func (g Gap) IsSilent() bool { return g == Regenerable || g == Elsewhere || g == Output || g == Erased }

// Node is what a tree says of one name. The zero Node says that nothing was there.
//
// A file with a Gap has no copy. A folder with a Gap may still list some names, and says nothing of the others.
// An absent Node with a Gap says nothing at all.
type Node struct {
	Name string
	disk.Stat
	// Content is a file's bytes or a folder's listing. Of a file that there was no time for, it is the part that is stored.
	Content store.Ref
	// Seen is set when the point did not look at this, or below it: it is as it was at that earlier time.
	Seen int64
	Gap  Gap
	// Rewrites counts the changes that have followed each other closely.
	Rewrites uint8
	// Racy says that its times would not show a further change.
	Racy bool
	// Probable says that it is probably regenerable, and Committed that git held it when it was first seen.
	Probable, Committed bool
	// Heavy marks a build folder with too many names to look at each time.
	Heavy bool
}

// Unknown is the Node for a name of which nothing is known.
func Unknown(why Gap) Node { return Node{Gap: why} }

// IsKnown reports whether the Node tells if anything was there.
func (n *Node) IsKnown() bool { return n.Kind != disk.Absent || n.Gap == Held }

// IsAbsent reports whether nothing was there, for certain.
func (n *Node) IsAbsent() bool { return n.Kind == disk.Absent && n.Gap == Held }

// IsUnlistedFolder reports whether it is a folder of whose names nothing is known.
func (n *Node) IsUnlistedFolder() bool {
	return n.Kind == disk.Folder && n.Gap != Held && n.Content.Size == 0
}

// IsHeldFile reports whether it is a file whose bytes were stored.
func (n *Node) IsHeldFile() bool { return n.Kind == disk.File && n.Gap == Held }

// Same reports whether two Nodes have the same content and mode. Of a folder, that is the mode alone.
func (n *Node) Same(other *Node) bool {
	isModeKnown := n.Kind != disk.Folder || n.Mode != 0 && other.Mode != 0
	return n.SameContent(other) && (n.Mode == other.Mode || n.Kind.IsLink() || !isModeKnown)
}

// SameContent is Same whatever the modes. Where a content has no checksum, size and time decide.
func (n *Node) SameContent(other *Node) bool {
	switch {
	case n.Kind != other.Kind:
		return false
	case n.Kind != disk.File:
		return n.Target == other.Target
	case n.hasChecksum() && other.hasChecksum():
		return n.Content == other.Content
	}
	return n.Size == other.Size && n.Modified == other.Modified
}

func (n *Node) hasChecksum() bool { return n.Gap == Held && !n.Content.Unread }

// Code describes the fields.
func (n *Node) Code(c *wire.Codec) {
	wire.Text(c, &n.Name)
	n.Stat.Code(c)
	n.Content.Code(c)
	isUnusual := n.Seen != 0 || n.Gap != Held || n.Rewrites != 0
	wire.Flags(c, &isUnusual, &n.Racy, &n.Probable, &n.Committed, &n.Heavy)
	if isUnusual {
		wire.Number(c, &n.Seen)
		wire.Number(c, &n.Gap)
		wire.Number(c, &n.Rewrites)
	}
}

// Join names something in a folder of a tree.
func Join(folder, name string) string {
	if folder == "" || name == "" {
		return folder + name
	}
	return folder + "/" + name
}

// Split is the reverse of Join.
func Split(path string) (folder, name string) {
	cut := strings.LastIndexByte(path, '/')
	return path[:max(cut, 0)], path[cut+1:]
}

// Within reports whether a path is a folder of the same tree, or lies in it.
func Within(path, folder string) bool {
	if len(path) <= len(folder) || folder == "" {
		return path == folder || folder == ""
	}
	return path[len(folder)] == '/' && path[:len(folder)] == folder
}

// Overlap reports whether one of two paths is or holds the other.
func Overlap(a, b string) bool { return Within(a, b) || Within(b, a) }
