package payload

import "iter"

// Value is a JSON value of a payload: its own node, and then those of all that it holds. One that is absent is empty.
type Value []node

type node struct {
	key, text string
	size      int32 // in nodes, with this one
	kind      byte  // the value's first byte
}

// Items yields the elements of an array, or the members of an object.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for at := 1; at < len(v); at += int(v[at].size) {
			if !yield(v[at : at+int(v[at].size)]) {
				return
			}
		}
	}
}

// Texts yields every string in the value, at any depth.
func (v Value) Texts() iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := range v {
			if v[at:].IsText() && !yield(v[at].text) {
				return
			}
		}
	}
}

// Get returns an object's member. Of two with one key it takes the last, as the agents do.
func (v Value) Get(key string) (member Value) {
	for item := range v.Items() {
		if item[0].key == key {
			member = item
		}
	}
	return member
}

// First returns the member under the first of the keys that has one other than null.
func (v Value) First(keys ...string) Value {
	for _, key := range keys {
		if member := v.Get(key); len(member) > 0 && !member.is('n') {
			return member
		}
	}
	return nil
}

// Has reports whether an object has the key.
func (v Value) Has(key string) bool { return len(v.Get(key)) > 0 }

// Text returns a string's text, and "" for any other value.
func (v Value) Text() string {
	if len(v) == 0 {
		return ""
	}
	return v[0].text
}

// IsText reports whether the value is a string.
func (v Value) IsText() bool { return v.is('"') }

// IsTrue reports whether the value is true.
func (v Value) IsTrue() bool { return v.is('t') }

// IsFalse reports whether the value is false.
func (v Value) IsFalse() bool { return v.is('f') }

func (v Value) is(kind byte) bool { return len(v) > 0 && v[0].kind == kind }
