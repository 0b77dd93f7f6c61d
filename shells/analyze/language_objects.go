package analyze

import (
	"slices"
	"strings"
)

// array is a programming language's list. PowerShell's is a list of the analyzer's own.
type array struct{ items list }

// record is a hashtable, dict or object. Its keys are in lower case.
type record struct {
	keys   []string
	values []value
}

func (*array) isObject()  {}
func (*record) isObject() {}

func arrayOf(items list) value { return one(box(&array{items})) }

// unbox returns the object of this kind that a text is, or nil.
func unbox[T object](t text) (o T) {
	if len(t) == 1 {
		o, _ = t[0].object.(T)
	}
	return o
}

func (r *record) get(key string) value {
	for i, k := range slices.Backward(r.keys) {
		if strings.EqualFold(k, key) {
			return r.values[i]
		}
	}
	return nil
}

func (r record) with(key string, v value) *record {
	return &record{append(slices.Clip(r.keys), key), append(slices.Clip(r.values), v)}
}

// opened returns a value with each array replaced by its items.
func (v value) opened() (out value) {
	for _, l := range v {
		var items list
		for _, t := range l {
			if a := unbox[*array](t); a != nil {
				items = append(items, a.items...)
			} else {
				items = append(items, t)
			}
		}
		out = out.or(value{items})
	}
	return out
}

// texts returns every text that a value may be or hold.
func (v value) texts() list { return v.opened().members() }

// flatMap replaces each text of each alternative by a value.
func (v value) flatMap(change func(text) value) (out value) {
	for _, l := range v {
		if len(l) == 1 {
			out = out.or(change(l[0]))
			continue
		}
		changed := value{nil}
		for _, t := range l {
			changed = changed.followedBy(change(t))
		}
		out = out.or(changed)
	}
	return out
}

// combine works out a result for each way of taking one alternative from each operand, as one text.
func combine(operands []value, result func(list) value) (out value) {
	rows := value{nil}
	for _, operand := range operands {
		var texts value
		for _, l := range operand.orNone() {
			texts = texts.or(one(l.join(" ")))
		}
		if len(rows)*len(texts) > maxAlternatives {
			texts = texts.widened()
		}
		rows = rows.followedBy(texts)
	}
	for _, row := range rows {
		out = out.or(result(row))
	}
	return out
}

// arguments is what a function or method is called with.
type arguments struct {
	at    []value
	named record
}

// get returns the argument at a place or with one of these names, or nil.
func (a arguments) get(place int, names string) value {
	if place < len(a.at) {
		return a.at[place]
	}
	return a.option(names)
}

// option returns a named argument, or the field of a record among the others.
func (a arguments) option(names string) value {
	for name := range strings.SplitSeq(names, " ") {
		if v := a.named.get(name); v != nil {
			return v
		}
		for _, arg := range a.at {
			if r := unbox[*record](arg.orNone()[0].first()); r != nil && r.get(name) != nil {
				return r.get(name)
			}
		}
	}
	return nil
}

// callback returns the last argument that is a function.
func (a arguments) callback() *function {
	for _, arg := range slices.Backward(a.at) {
		if f := unbox[*function](arg.orNone()[0].first()); f != nil {
			return f
		}
	}
	return nil
}
