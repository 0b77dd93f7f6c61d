package record

import (
	"rmguard/hook/timeline"
	"rmguard/hook/turnstate"
	"rmguard/hook/wire"
)

const hintsHeader = "rmguard-hints 3\n"

// hints is what a timeline remembers to save work. All of it can be found out again.
type hints struct {
	// indexStamp and headStamp change with git's index and HEAD. tracked and head are as of then.
	indexStamp, headStamp string
	// tracked holds the regenerable names that git tracks.
	tracked []string
	head    timeline.Head
	// siblings is the uncommitted work in the checkouts beside the project, as of siblingsAt.
	siblings   []string
	siblingsAt int64
	// leads are the places outside that the project's links and .env files name.
	leads []string
	// thoroughAt is when a thorough look at the outside last got to its end.
	thoroughAt int64

	file, asRead string
}

func (h *hints) code(c *wire.Codec) {
	wire.Text(c, &h.indexStamp)
	wire.Text(c, &h.headStamp)
	wire.Texts(c, &h.tracked)
	h.head.Code(c)
	wire.Texts(c, &h.siblings)
	wire.Number(c, &h.siblingsAt)
	wire.Texts(c, &h.leads)
	wire.Number(c, &h.thoroughAt)
}

func (r *Recorder) hintsOf(line *timeline.Timeline) *hints {
	h := &hints{file: r.Layout.Scratch(line.ID + ".hints")}
	data, _ := turnstate.ReadFile(h.file)
	if wire.Unframe(data, hintsHeader, h.code) != nil {
		return &hints{file: h.file}
	}
	h.asRead = string(data)
	return h
}

func (h *hints) save() {
	if data := wire.Frame(hintsHeader, h.code); string(data) != h.asRead {
		_ = turnstate.WriteFile(h.file, data) // or they are found out again
		h.asRead = string(data)
	}
}
