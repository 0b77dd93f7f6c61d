package search

import "bytes"

// isInNearCopy reports whether data has the phrase, given other bytes that have not. A run that the two share cannot hold
// it, and comparing is many times as fast as searching, so only the places where they differ are searched.
func (p *Phrase) isInNearCopy(data, without []byte) bool {
	uncleared := 0
	for here, there := 0, 0; here < len(data) && there < len(without); {
		shared := sharedRun(data[here:], without[there:])
		if shared > 2*p.reach {
			if p.index(data[uncleared:here+p.reach]) != nil {
				return true
			}
			uncleared = here + shared - p.reach
		}
		here, there = rejoin(data, without, here+shared, there+shared)
	}
	return p.index(data[uncleared:]) != nil
}

const block = 128

// sharedRun counts the bytes of the whole blocks that two texts start with.
func sharedRun(a, b []byte) (shared int) {
	for _, step := range [...]int{8 * block, block} {
		for shared+step <= min(len(a), len(b)) && bytes.Equal(a[shared:shared+step], b[shared:shared+step]) {
			shared += step
		}
	}
	return shared
}

// rejoin looks ever further past a difference for a place where two texts agree again. It returns their ends if there is none.
func rejoin(a, b []byte, inA, inB int) (int, int) {
	const sample = 48
	for ahead := block; inA+ahead+sample <= len(a); ahead *= 2 {
		start, end := max(inB-ahead, 0), min(inB+4*ahead, len(b))
		if place := bytes.Index(b[start:end], a[inA+ahead:][:sample]); place >= 0 {
			return inA + ahead, start + place
		}
	}
	return len(a), len(b)
}
