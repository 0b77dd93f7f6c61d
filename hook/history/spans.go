package history

import (
	"slices"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/timeline"
)

// span is an entry's points in one timeline. Its numbers are places among the line's points.
type span struct {
	line  *line
	entry *Entry
	// A call may have two points at its beginning: the hook's own, and the one that looked at everything.
	begins []int
	end    int
	// next is the conversation's next event, which stands for an end that never came.
	next int
	// last is the last point that can show what it did.
	last int
}

func (s *span) first() *timeline.Point { return s.line.points[s.begins[0]] }

func (s *span) begin() int { return s.begins[len(s.begins)-1] }

func (s *span) began() int64 { return s.line.points[s.begin()].Time }

// claims reports whether the call names a path, or a path in a folder that has come or gone.
func (s *span) claims(c *timeline.Change, bounds bool) bool {
	isFolder := c.Before.Kind == disk.Folder || c.After.Kind == disk.Folder
	cameOrWent := isFolder && c.Before.Kind != c.After.Kind
	for _, place := range s.begins {
		if point := s.line.points[place]; point.Bounded == bounds {
			if hasClaimOn(point.Claims, c.Path) || cameOrWent && hasClaimIn(point.Claims, c.Path) {
				return true
			}
		}
	}
	return false
}

// hasClaimOn looks among sorted claims for a path, and for the folders above it.
func hasClaimOn(claims []string, path string) bool {
	for len(claims) > 0 {
		if _, found := slices.BinarySearch(claims, path); found || path == "" {
			return found
		}
		path, _ = timeline.Split(path)
	}
	return false
}

func hasClaimIn(claims []string, folder string) bool {
	next, _ := slices.BinarySearch(claims, folder+"/")
	if folder == "" {
		return len(claims) > 0
	}
	return next < len(claims) && timeline.Within(claims[next], folder)
}

// findSpans pairs beginnings with ends, and notes for each point with changes who may have made them.
func (l *line) findSpans() {
	var spans []*span
	open, waiting := map[string]*span{}, map[string][]*span{}
	for i, point := range l.points {
		s := open[point.ID]
		switch {
		case point.Kind == event.Between && !point.Imported:
		case point.Ends && s != nil:
			s.end = i
			s.entry.noteEnd(point)
		case point.Ends:
		case s != nil && s.end == never && point.Kind == event.Call:
			s.begins = append(s.begins, i)
		default:
			s = &span{line: l, entry: l.view.entryOf(l, point), begins: []int{i}, end: never, next: never}
			s.entry.spans = append(s.entry.spans, s)
			open[point.ID], spans = s, append(spans, s)
		}
		if point.Kind == event.Turn || point.Kind == event.Call && !point.Ends {
			waiting[point.Session] = slices.DeleteFunc(waiting[point.Session], func(earlier *span) bool {
				if earlier != s {
					earlier.next = i
				}
				return true
			})
			if point.Kind == event.Call {
				waiting[point.Session] = append(waiting[point.Session], s)
			}
		}
	}
	l.findMoments(spans)
}
