package analyze

import (
	"slices"
	"strings"
)

// list is an array, a command's arguments, or the lines or objects that it prints. A plain variable holds one text.
type list []text

// value is the lists that something may be, one for each way of getting there.
type value []list

// maxAlternatives bounds a value. Past it the value widens, and never drops a member.
const maxAlternatives = 32

func one(t text) value { return value{{t}} }

func (l list) equal(other list) bool {
	return slices.EqualFunc(l, other, func(a, b text) bool { return slices.Equal(a, b) })
}

func (l list) join(separator string) text {
	if len(l) == 1 {
		return l[0]
	}
	// Literal runs are gathered apart, since adding to a piece copies its text.
	var out text
	var run strings.Builder
	var flags pieceFlags
	for i, t := range l {
		if i > 0 {
			run.WriteString(separator)
		}
		for _, p := range t {
			if p.kind == literal {
				run.WriteString(p.text)
				flags |= p.flags
				continue
			}
			out = append(out.with(piece{text: run.String(), flags: flags}), p)
			run.Reset()
			flags = 0
		}
	}
	return out.with(piece{text: run.String(), flags: flags})
}

// first returns the first text, or the empty one.
func (l list) first() text {
	if len(l) == 0 {
		return nil
	}
	return l[0]
}

func (l list) arguments() []string {
	args := make([]string, len(l))
	for i, t := range l {
		args[i] = t.argument()
	}
	return args
}

func (l list) indexOf(words ...string) int {
	return slices.IndexFunc(l, func(t text) bool { return slices.ContainsFunc(words, t.is) })
}

func plainList(words ...string) list {
	l := make(list, len(words))
	for i, word := range words {
		l[i] = plain(word)
	}
	return l
}

func (v value) same(other value) bool {
	return len(v) == len(other) && (len(v) == 0 || &v[0] == &other[0] || slices.EqualFunc(v, other, list.equal))
}

// or returns a value that may be either.
func (v value) or(other value) value {
	if len(v) == 0 {
		return other
	}
	if v.same(other) {
		return v
	}
	v = slices.Clip(v)
	for _, l := range other {
		if !slices.ContainsFunc(v, l.equal) {
			v = append(v, l)
		}
	}
	if len(v) > maxAlternatives {
		return v.widened()
	}
	return v
}

// widened is one alternative that covers them all: for texts, the folder that they share and then a hole; for lists,
// every member.
func (v value) widened() value {
	members := v.members()
	if len(members) == 0 || slices.ContainsFunc(v, func(l list) bool { return len(l) > 1 }) {
		return value{members}
	}
	shared := members[0].lead()
	for _, t := range members {
		for !strings.HasPrefix(t.lead(), shared) {
			shared = shared[:len(shared)-1]
		}
	}
	shared = shared[:strings.LastIndexByte(shared, '/')+1]
	return one(concat(plain(shared), unknown("one of too many values")))
}

// members returns each text of each alternative, once.
func (v value) members() list {
	if len(v) == 1 {
		return v[0]
	}
	type ends struct{ first, last piece }
	var members list
	seen := map[ends]list{}
	for _, l := range v {
		for _, t := range l {
			var key ends
			if len(t) > 0 {
				key = ends{t[0], t[len(t)-1]}
			}
			if !slices.ContainsFunc(seen[key], func(m text) bool { return slices.Equal(m, t) }) {
				members, seen[key] = append(members, t), append(seen[key], t)
			}
		}
	}
	return members
}

// weight is about what it costs to compare a value with another, in steps.
func (v value) weight() (n int) {
	for _, l := range v {
		n += len(l)
	}
	return (n + len(v)*len(v)/2) / 16
}

// each returns the value with change applied to each of its texts.
func (v value) each(change func(text) text) value {
	var out value
	for _, l := range v {
		changed := make(list, len(l))
		for i, t := range l {
			changed[i] = change(t)
		}
		out = out.or(value{changed})
	}
	return out
}

// followedBy appends each alternative of next to each of v. The caller owns v's lists. Past the bound it keeps every
// member of next in each, which is exact for a command that treats its operands one by one.
func (v value) followedBy(next value) value {
	if len(v)*len(next) > maxAlternatives {
		next = value{next.members()}
	}
	if len(next) == 1 {
		for i := range v {
			v[i] = append(v[i], next[0]...)
		}
		return v
	}
	var out value
	for _, l := range v {
		for _, more := range next {
			out = append(out, slices.Concat(l, more))
		}
	}
	return out
}
