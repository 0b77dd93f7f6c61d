package record

import (
	"iter"
	"path"
	"slices"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/intake"
	"rmguard/hook/timeline"
)

// maxPointsBack is how far a call's end looks for its beginning.
const maxPointsBack = 2000

// OpenCall returns the latest point of the latest call that an end can be of, or nil. points go backward.
func OpenCall(points iter.Seq[*timeline.Point], end *event.Event) *timeline.Point {
	hasEnded, count := map[string]bool{}, 0
	for point := range points {
		isSameCall := point.Kind == event.Call && point.Session == end.Session && point.CallKey == end.CallKey
		if isSameCall && !point.Ends && !hasEnded[point.ID] {
			return point
		}
		hasEnded[point.ID] = hasEnded[point.ID] || point.Ends
		if count++; count > maxPointsBack || point.ID == end.Turn && !point.Ends {
			break
		}
	}
	return nil
}

func (d *draft) backward(yield func(*timeline.Point) bool) {
	for _, point := range slices.Backward(d.points[len(d.points)-d.added:]) {
		if !yield(point) {
			return
		}
	}
	d.line.Backward()(yield)
}

// addEnd takes a note of the files that an edit has left.
func (d *draft) addEnd(note *intake.Note, s *share, last *timeline.Point) error {
	begun := OpenCall(d.backward, &note.Event)
	if begun == nil {
		return nil
	}
	s.items = slices.DeleteFunc(s.items, func(item timeline.Item) bool {
		return !slices.ContainsFunc(begun.Claims, func(claim string) bool { return timeline.Within(item.Path, claim) })
	})
	point := &timeline.Point{Event: begun.End(max(note.Time, last.Time+1)), Claims: begun.Claims, Epoch: last.Epoch}
	edits := s.edits(last)
	for _, item := range s.items {
		// A folder that the edit has made holds nothing else.
		for folder := path.Dir(item.Path); item.Node.Kind != disk.Absent && folder != "."; folder = path.Dir(folder) {
			if was := d.line.Find(last.Root, folder); was.IsAbsent() {
				edits.Set(folder, timeline.Node{Stat: disk.Stat{Kind: disk.Folder}, Racy: true})
			}
		}
	}
	return d.append(point, last, edits)
}
