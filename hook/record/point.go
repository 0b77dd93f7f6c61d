package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"rmguard/hook/capture"
	"rmguard/hook/event"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
)

// Part is one timeline's share of an event.
type Part struct {
	Line *timeline.Timeline
	// Point has all but its time and its tree.
	Point *timeline.Point
	// Look says what to capture, given the last point. It is nil for a point that keeps the last tree.
	Look func(last *timeline.Point) capture.Request
	// Edits, if set, are what is known to have changed.
	Edits *timeline.Edits
	// IsWhole says that Look covers all of a project, so that one walk can serve several events.
	IsWhole bool
	// VerifiesAll says of any other Look that it covers all that later ones will.
	VerifiesAll bool
	// IsOptional says that the point is made only if the tree has changed.
	IsOptional bool

	// Found is filled in by the capture.
	Found capture.Result
}

// Take captures a part and appends its point. arrived is when the event came, and deadline bounds the wait for others.
func (r *Recorder) Take(part *Part, arrived, deadline time.Time) error {
	line, point := part.Line, part.Point
	if point.Rare == nil {
		point.Rare = new(timeline.Rare)
	}
	unlock, err := r.Layout.Lock(line.ID, catalog.Alone, deadline)
	if err != nil {
		return err
	}
	defer unlock()
	size := line.Size()
	base := line.Last()
	r.Store.Refresh()
	if err := r.capture(part, base, arrived); err != nil {
		return err
	}
	return r.appending(func() error {
		last := base
		if line.Size() != size {
			last = line.Last()
			if err := r.lookAgain(part, base); err != nil {
				return err
			}
			r.Compare(point, last.Root)
		}
		if part.IsOptional && point.Root == last.Root {
			return nil
		}
		point.Time = max(time.Now().UnixNano(), last.Time+1)
		return line.Append(point)
	})
}

func (r *Recorder) capture(part *Part, base *timeline.Point, arrived time.Time) (err error) {
	line, point := part.Line, part.Point
	point.Root, point.Epoch = base.Root, base.Epoch
	switch {
	case part.Edits != nil:
		point.Root, err = line.Apply(base.Root, part.Edits)
	case part.Look == nil:
		return nil
	case part.IsWhole && base.Walked >= arrived.UnixNano(): // another event's walk began after this one came
		point.Walked, point.LeftOut = base.Walked, base.LeftOut
		return nil
	default:
		err = r.walk(part, base)
	}
	if err != nil {
		return err
	}
	r.Compare(point, base.Root)
	if point.HasChanges() && !point.Kind.GoesBack() {
		changes := func(visit func(timeline.Change)) { r.Changes(point, "", visit) }
		point.Broken, point.LostRefs = r.ExamineRepositories(line, changes, soon())
	}
	return r.Store.Flush()
}

func (r *Recorder) walk(part *Part, base *timeline.Point) (err error) {
	point, began, epoch := part.Point, time.Now(), r.Store.Epoch()
	request := part.Look(base)
	request.Timeline, request.Base, request.BaseTime = part.Line, base.Root, base.Time
	request.Verifies = epoch != base.Epoch
	if part.Found, err = capture.Take(request); err != nil {
		return err
	}
	point.Root, point.LeftOut = part.Found.Root, part.Found.LeftOut
	if part.IsWhole {
		point.Walked = began.UnixNano()
	}
	if (part.IsWhole || part.VerifiesAll) && part.Found.IsComplete {
		point.Epoch = epoch
	}
	if base.ID == "" { // all of it has just been stored
		if err = r.Store.Flush(); err == nil {
			point.Epoch = r.Store.Epoch()
		}
	}
	return err
}

// lookAgain takes in the paths of the calls whose notes came during a capture, which may have seen them before those calls did.
func (r *Recorder) lookAgain(part *Part, base *timeline.Point) error {
	if part.Look == nil && part.Edits == nil {
		part.Point.Root = part.Line.Last().Root
		return nil
	}
	var claims []string
	for _, point := range part.Line.Since(base.Time + 1) {
		if point.Time > base.Time && point.Kind == event.Call {
			claims = append(claims, point.Claims...)
		}
	}
	slices.Sort(claims)
	request := r.lookAt(part.Line, slices.Compact(claims), soon())
	request.Timeline, request.Base, request.BaseTime = part.Line, part.Point.Root, base.Time
	found, err := capture.Take(request)
	part.Point.Root = found.Root
	return err
}

// DescribeLeftOut says what a point does not hold, as "left out 2 files, such as ...". It is "" if that is nothing.
func DescribeLeftOut(left timeline.LeftOut) string {
	var counts []string
	add := func(count int, noun string) {
		if count == 1 {
			counts = append(counts, "1 "+noun)
		} else if count > 1 {
			counts = append(counts, fmt.Sprintf("%d %ss", count, noun))
		}
	}
	add(left.Files, "file")
	add(left.Folders, "folder")
	if len(counts) == 0 {
		return ""
	}
	return fmt.Sprintf("left out %s, such as %s (%s)", strings.Join(counts, " and "), cmp.Or(left.Example, "."), left.Why.Why())
}

// Announce appends a point that looks at nothing and waits for no walk, so that a call is on record even if its look is not.
func (r *Recorder) Announce(line *timeline.Timeline, point *timeline.Point) error {
	return r.appending(func() error {
		last := line.Last()
		point.Root, point.Epoch, point.Walked = last.Root, last.Epoch, 0
		point.Time = max(time.Now().UnixNano(), last.Time+1)
		return line.Append(point)
	})
}
