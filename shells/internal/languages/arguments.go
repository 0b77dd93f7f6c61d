package languages

import (
	"slices"
	"strings"

	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
)

// Arguments is what a function or method is called with.
type Arguments struct {
	At    []sym.Value
	Named sym.Record
}

// get returns the argument at a place or with one of these names, or nil.
func (a Arguments) get(place int, names string) sym.Value {
	if place < len(a.At) {
		return a.At[place]
	}
	return a.option(names)
}

// option returns a named argument, or the field of a record among the others.
func (a Arguments) option(names string) sym.Value {
	for name := range strings.SplitSeq(names, " ") {
		if v := a.Named.Get(name); v != nil {
			return v
		}
		for _, arg := range a.At {
			if r := sym.Unbox[*sym.Record](arg.OrNone()[0].First()); r != nil && r.Get(name) != nil {
				return r.Get(name)
			}
		}
	}
	return nil
}

// callback returns the last argument that is a function.
func (a Arguments) callback() *flow.Function {
	for _, arg := range slices.Backward(a.At) {
		if f := sym.Unbox[*flow.Function](arg.OrNone()[0].First()); f != nil {
			return f
		}
	}
	return nil
}
