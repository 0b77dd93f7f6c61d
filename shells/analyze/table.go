package analyze

// table is a map that is never changed in place, so that a branch takes a copy for nothing and two branches can be
// compared in the time that their differences take. The nil table is empty.
type table[V any] struct {
	name  string
	value V
	below [4]*table[V]
}

func hashName(name string) uint64 {
	hash := uint64(14695981039346656037) // FNV-1a
	for i := range len(name) {
		hash = (hash ^ uint64(name[i])) * 1099511628211
	}
	return hash ^ hash>>32
}

func (t *table[V]) get(name string) (value V, found bool) {
	if t == nil {
		return value, false
	}
	for hash := hashName(name); t != nil; t, hash = t.below[hash&3], hash>>2 {
		if t.name == name {
			return t.value, true
		}
	}
	return value, false
}

func (t *table[V]) with(name string, value V) *table[V] {
	root := t
	slot := &root
	for hash := hashName(name); *slot != nil; hash >>= 2 {
		node := **slot
		*slot = &node
		if node.name == name {
			node.value = value
			return root
		}
		slot = &node.below[hash&3]
	}
	*slot = &table[V]{name: name, value: value}
	return root
}

// differences calls visit with each name that may differ between the tables, perhaps twice.
func (t *table[V]) differences(other *table[V], visit func(name string)) {
	if t == other {
		return
	}
	var mine, theirs [4]*table[V]
	if t != nil {
		visit(t.name)
		mine = t.below
	}
	if other != nil {
		if t == nil || t.name != other.name {
			visit(other.name)
		}
		theirs = other.below
	}
	for i := range mine {
		mine[i].differences(theirs[i], visit)
	}
}
