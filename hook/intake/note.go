// Package intake holds what the hook has saved, until the CLI has put it in a timeline.
//
// The hook cannot afford to link a compressor or a cipher, and a save must not depend on a second program. So for each call
// it writes one note, with one sync: the contents that the store lacks, and then a frame that describes them. A note
// without that frame is still being written, or its hook was killed. The CLI takes notes in before it does anything else.
package intake

import (
	"encoding/binary"
	"math/rand/v2"
	"strconv"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/store/catalog"
	"rmguard/hook/wire"
)

// Note is the state of some paths before a call, or after an edit. Its paths are canonical.
type Note struct {
	event.Event
	// Workspaces starts with the one that the agent was started in.
	Workspaces []event.Workspace
	// Claims are the paths that the call names. A folder stands for all that is in it.
	Claims []string
	// Items has each folder before what is in it.
	Items   []Item
	Unsaved []event.Unsaved

	seed [2]uint64
	path string
}

// Item is one name.
type Item struct {
	Path string
	disk.Stat
	Content catalog.Ref
	Fate    event.Fate
	Traits
	// Names is all that a folder holds, saved or not.
	Names []string

	// Inline says that the content is in the note, at offset. Any other is in the store, or an unread file beside the note.
	Inline bool
	offset int64
}

// Traits is what the hook knows of an item.
type Traits struct {
	// Probable says that it is probably regenerable.
	Probable bool
	// Stated says that the call's own text names its loss, as a script that it runs does not.
	Stated bool
	// Virtual says that it was never at its path, as a version in a stash.
	Virtual bool
	// Racy says that its times would not show a further change.
	Racy bool
}

// Code describes the fields.
func (t *Traits) Code(c *wire.Codec) { wire.Flags(c, &t.Probable, &t.Stated, &t.Virtual, &t.Racy) }

func (i *Item) code(c *wire.Codec) {
	wire.Text(c, &i.Path)
	i.Stat.Code(c)
	i.Content.Code(c)
	wire.Number(c, &i.Fate)
	i.Traits.Code(c)
	wire.Texts(c, &i.Names)
	wire.Flags(c, &i.Inline)
	wire.Number(c, &i.offset)
}

func (n *Note) code(c *wire.Codec) {
	n.Event.Code(c)
	wire.List(c, &n.Workspaces, (*event.Workspace).Code)
	wire.Texts(c, &n.Claims)
	wire.List(c, &n.Items, (*Item).code)
	wire.List(c, &n.Unsaved, (*event.Unsaved).Code)
	wire.Number(c, &n.seed[0])
	wire.Number(c, &n.seed[1])
}

// LinkOf is the file beside the note that holds an unread content.
func (n *Note) LinkOf(ref catalog.Ref) string { return n.path + "." + ref.ID.String() }

// noteName sorts by time.
func noteName(e *event.Event) string { return strconv.FormatInt(e.Time, 10) + "-" + e.ID }

const pageSize = 4 << 10

// scramble turns plain bytes into stored ones, and back, with a ChaCha8 stream for each page. Its seed lies in the note, so
// it only keeps scanners and searches from finding secrets there. A page of zeros stays one, so that it can be a hole.
func (n *Note) scramble(data []byte, offset int64) (isAllZero bool) {
	isAllZero = true
	var stream rand.ChaCha8
	for len(data) > 0 {
		page := data[:min(len(data), pageSize)]
		if len(page) < pageSize || [pageSize]byte(page) != [pageSize]byte{} {
			isAllZero = false
			var seed [32]byte
			binary.LittleEndian.PutUint64(seed[:], n.seed[0])
			binary.LittleEndian.PutUint64(seed[8:], n.seed[1])
			binary.LittleEndian.PutUint64(seed[16:], uint64(offset))
			stream.Seed(seed)
			mix(page, &stream)
		}
		data, offset = data[len(page):], offset+pageSize
	}
	return isAllZero
}

func mix(page []byte, stream *rand.ChaCha8) {
	for ; len(page) >= 8; page = page[8:] {
		binary.LittleEndian.PutUint64(page, binary.LittleEndian.Uint64(page)^stream.Uint64())
	}
	for i := range page {
		page[i] ^= byte(stream.Uint64())
	}
}
