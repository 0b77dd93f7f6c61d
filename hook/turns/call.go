package turns

import (
	"errors"
	"slices"
	"time"

	"rmguard/hook/agent"
	"rmguard/hook/handover"
	"rmguard/hook/journal"
	"rmguard/hook/record"
	"rmguard/hook/retain"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
	"rmguard/shells/paths"
)

const (
	// longestCallPoint keeps a point within the hook's deadline, however high checkpoint_ms is.
	longestCallPoint = 2 * time.Second
	// longestTask also covers taking in the largest note, which the hook does not wait for.
	longestTask = 2 * time.Minute
)

// Serve does what the hook asks.
func Serve(m paths.Machine, request handover.Request) handover.Answer {
	c := call{Request: request, Setting: record.Locate(m, request.Workspace, request.Cwd), arrived: time.Now()}
	if c.Layout == "" || !c.Settings.Undo {
		return handover.Answer{}
	}
	var failure error
	answer, err := within(longestTask, func() (answer handover.Answer) {
		answer, failure = c.serve()
		return answer
	})
	if err == nil {
		err = failure
	}
	logFailure(c.Setting, agent.Name(c.Agent), c.Turn, err)
	return answer
}

type call struct {
	handover.Request
	*record.Setting
	arrived time.Time
}

// limit is half of what a prompt's point may take, since a call has two.
func (c *call) limit() time.Duration { return min(limitOf(c.Setting)/2, longestCallPoint) }

func (c *call) serve() (answer handover.Answer, err error) {
	r, err := c.Open(catalog.Shared, c.arrived.Add(3*time.Second))
	if err != nil {
		return answer, err
	}
	isFull := false
	defer func() {
		if r.Close(); isFull {
			CollectIfDue(c.Setting, c.Turn, agent.Name(c.Agent))
		}
	}()
	if err := r.Absorb(); err != nil {
		isFull = catalog.IsOutOfRoom(err)
		return answer, err
	}
	switch c.Task {
	case handover.Begin:
		return answer, c.begin(r)
	case handover.OwnWork:
		answer.Own = ownWork(r, c.Session, c.limit())
		return answer, nil
	case handover.End:
		answer.ForModel, err = c.end(r)
	}
	// An agent with no turn events has no other time for a collection.
	isFull = c.Turn == "" || r.Store.Size() > r.Store.Capacity()
	return answer, err
}

func (c *call) begin(r *record.Recorder) error {
	roots := r.Places.Projects()
	for _, path := range c.Paths {
		if top := r.WorktreeAround(path, r.Root); top != "" && !slices.Contains(roots, top) {
			roots = append(roots, top)
		}
	}
	lines, err := r.Timelines(roots, c.Session)
	if err != nil {
		return err
	}
	c.Event.Cwd = r.Setting.Cwd
	if c.Unread {
		_, err := r.Mark(record.Moment{Event: c.Event, Lines: lines, Named: c.Paths, Arrived: time.Now(), Limit: c.limit()})
		return err
	}
	slices.SortFunc(lines, func(a, b *timeline.Timeline) int { return len(b.Root) - len(a.Root) })
	left := c.Paths
	for _, line := range lines {
		point := &timeline.Point{Event: c.Event}
		left = slices.DeleteFunc(left, func(path string) bool {
			relative, isInside := line.Rel(path)
			if isInside {
				point.Claims = append(point.Claims, relative)
			}
			return isInside
		})
		for _, other := range lines {
			if other != line {
				point.Others = append(point.Others, other.ID)
			}
		}
		slices.Sort(point.Claims)
		err = errors.Join(err, c.lookAtClaims(r, line, point, point.Claims))
	}
	return err
}

func (c *call) lookAtClaims(r *record.Recorder, line *timeline.Timeline, point *timeline.Point, claims []string) error {
	deadline := time.Now().Add(c.limit())
	err := r.Take(r.At(line, point, claims, deadline), c.arrived, deadline.Add(c.limit()))
	if errors.Is(err, catalog.ErrBusy) && !point.Ends {
		_ = r.Announce(line, point) // the error says enough
	}
	return err
}

// beginning is a call's first points in one timeline.
type beginning struct {
	line   *timeline.Timeline
	points []*timeline.Point
}

// beginningIn returns a call's first points in a timeline, the latest first.
func beginningIn(line *timeline.Timeline, begun *timeline.Point) beginning {
	// The hook's own point lies just before the one that looked at everything.
	points := slices.DeleteFunc(line.Since(begun.Time-int64(10*time.Second)), func(point *timeline.Point) bool { return point.ID != begun.ID || point.Ends })
	slices.Reverse(points)
	return beginning{line, points}
}

func (c *call) findBeginnings(r *record.Recorder) (found []beginning) {
	lines := r.Around(r.Root, c.Session)
	if len(lines) == 0 {
		lines = []*timeline.Timeline{r.Outside()}
	}
	for _, line := range lines {
		if begun := record.OpenCall(line.Backward(), &c.Event); begun != nil {
			found = append(found, beginningIn(line, begun))
			break
		}
	}
	if len(found) == 0 {
		return nil
	}
	var others []string
	for _, point := range found[0].points {
		others = append(others, point.Others...)
	}
	if len(others) == 0 {
		return found
	}
	for _, line := range r.All() {
		if slices.Contains(others, line.ID) {
			if other := beginningIn(line, found[0].points[0]); len(other.points) > 0 {
				found = append(found, other)
			}
		}
	}
	return found
}

// end makes a call's last points, and returns the line for the model.
func (c *call) end(r *record.Recorder) (forModel string, err error) {
	beginnings := c.findBeginnings(r)
	if len(beginnings) == 0 {
		return "", nil
	}
	begun := beginnings[0].points[0]
	ended := begun.End(0)
	ended.Background = c.Background
	if !begun.Unread {
		for _, b := range beginnings {
			var claims []string
			for _, point := range b.points {
				claims = append(claims, point.Claims...)
			}
			err = errors.Join(err, c.lookAtClaims(r, b.line, &timeline.Point{Event: ended}, claims))
		}
		return "", err
	}
	moment := record.Moment{Event: ended, Arrived: time.Now(), Limit: c.limit()}
	var lines []*timeline.Timeline
	for _, b := range beginnings {
		lines = append(lines, b.line)
		if !b.line.IsOutside() && !b.points[0].Bounded {
			moment.Lines = append(moment.Lines, b.line)
		}
	}
	_, err = r.Mark(moment)
	return destroyedBy(r, append(lines, r.Outside()), begun), err
}

// CollectIfDue makes room if no other process is using the store, and logs each last copy that had to go.
func CollectIfDue(s *record.Setting, turn string, name agent.Name) {
	r, err := s.Open(catalog.Shared, time.Now())
	if err != nil {
		return
	}
	isDue := retain.IsDue(r)
	if r.Close(); !isDue {
		return
	}
	dropped, _ := retain.Collect(s, 200*time.Millisecond, limitOf(s)/2) // or the next event does
	LogDropped(s, dropped, turn, name)
}

// LogDropped logs the last copies that a collection has dropped, so that the turn's end can tell the person.
func LogDropped(s *record.Setting, dropped []string, turn string, name agent.Name) {
	const most = 8
	for _, path := range dropped[:min(len(dropped), most)] {
		journal.Append(string(s.Layout), journal.Event{
			Kind: journal.Dropped, Agent: string(name), Path: s.Machine.OS().Native(path), Turn: turn,
			Reason: "its last copy was dropped, since the store is full; limits.undo_keep_mib sets its size",
		})
	}
}
