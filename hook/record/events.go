package record

import (
	"errors"
	"slices"
	"time"

	"rmguard/hook/event"
	"rmguard/hook/git"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
	"rmguard/shells/paths"
)

// Moment is an event at which anything may have changed, or may be about to.
type Moment struct {
	event.Event
	// Lines are the projects to look at, the workspace's first. With none, only the outside is looked at.
	Lines []*timeline.Timeline
	// Named are the paths that a call names.
	Named []string
	// Arrived is when the event came. Limit is the time that all of it may take, or 0.
	Arrived time.Time
	Limit   time.Duration
	// IsThorough says that there is time to catch up: a person has just spoken.
	IsThorough bool
	// IsOptional says that a point is made only where something has changed.
	IsOptional bool
}

// Timelines returns the timelines of some workspaces, and makes those that are new.
func (r *Recorder) Timelines(roots []string, session string) (lines []*timeline.Timeline, err error) {
	for _, root := range roots {
		if root == "" {
			continue
		}
		line, err := r.ProjectAt(Arrival{Workspace: event.WorkspaceAt(root), Session: session, Creates: true})
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	return lines, nil
}

func (r *Recorder) resolve(from, typed string) string {
	return paths.Resolve(r.cached, from, paths.FromGitBash(r.cached, typed), true).Path
}

// Mark makes a moment's points: in each of its projects, in the repository of a linked worktree, and outside.
func (r *Recorder) Mark(moment Moment) ([]*Part, error) {
	m := marking{Recorder: r, Moment: moment, span: span{start: moment.Arrived}}
	if moment.Limit > 0 {
		m.span.end = moment.Arrived.Add(moment.Limit)
	}
	repositories, err := m.mainCheckouts()
	if err != nil {
		return nil, err
	}
	for _, line := range slices.Concat(m.Lines, repositories) {
		m.ids = append(m.ids, line.ID)
	}
	for _, line := range m.Lines {
		err = errors.Join(err, m.markProject(line))
	}
	for _, line := range repositories {
		point := m.newPoint(line)
		if point.Unread {
			point.Claims, point.Bounded = []string{".git"}, true
		}
		err = errors.Join(err, m.take(r.At(line, point, []string{".git"}, m.span.part(85))))
	}
	err = errors.Join(err, m.markOutside())
	if m.IsThorough && m.Limit > 0 {
		m.lookAtWorktrees()
	}
	return m.parts, err
}

type marking struct {
	*Recorder
	Moment
	span  span
	ids   []string
	parts []*Part
	// leads and siblings are what the projects name outside.
	leads, siblings []string
	worktrees       []string
}

func (m *marking) newPoint(line *timeline.Timeline) *timeline.Point {
	point := &timeline.Point{Event: m.Event, Rare: new(timeline.Rare)}
	if !m.Ends {
		point.Others = slices.DeleteFunc(slices.Clone(m.ids), func(id string) bool { return id == line.ID })
	}
	return point
}

func (m *marking) take(part *Part) error {
	part.IsOptional = m.IsOptional
	// Another event's walk may have to end before the one that serves this event can.
	deadline := m.span.end
	if !deadline.IsZero() {
		deadline = deadline.Add(m.Limit)
	}
	err := m.Take(part, m.Arrived, deadline)
	if err == nil {
		m.parts = append(m.parts, part)
	} else if errors.Is(err, catalog.ErrBusy) && !m.IsOptional {
		_ = m.Announce(part.Line, part.Point) // the error says enough
	}
	return err
}

// mainCheckouts returns the projects that hold the repositories of the linked worktrees among the moment's.
func (m *marking) mainCheckouts() ([]*timeline.Timeline, error) {
	var roots []string
	for _, line := range m.Lines {
		folders, _ := git.FoldersOf(m.cached, line.Root)
		if !folders.IsLinked() || !m.Settings.Checkpoints {
			continue
		}
		main := folders.MainTop(m.Machine.OS())
		isMarked := slices.ContainsFunc(m.Lines, func(other *timeline.Timeline) bool { return other.Root == main })
		switch {
		case !m.HoldsFiles(main):
			m.leads = append(m.leads, folders.Common)
		case !isMarked && !slices.Contains(roots, main):
			roots = append(roots, main)
		}
	}
	return m.Timelines(roots, m.Session)
}

// share returns the time for the next look. It has a little even if the wait for others has used it all up.
func (m *marking) share(percent time.Duration) span {
	if m.span.end.IsZero() {
		return span{}
	}
	now := time.Now()
	return span{now, now.Add(max(m.span.part(percent).Sub(now), m.Limit/4))}
}

func (m *marking) markProject(line *timeline.Timeline) error {
	point := m.newPoint(line)
	if !m.Settings.Checkpoints || !m.HoldsFiles(line.Root) {
		point.Walked = time.Now().UnixNano() // it looks at all that this timeline watches
		return m.take(m.At(line, point, m.openClaims(line), m.share(80).end))
	}
	h := m.hintsOf(line)
	defer h.save()
	part := m.whole(line, point, h, func() span { return m.share(80) }, m.IsThorough, m.Named)
	if err := m.take(part); err != nil {
		return err
	}
	earlierLeads := h.leads // one that has just been removed is no lead any more, and has to be seen gone
	if part.Found.Names > 0 {
		h.leads = m.leadsOf(line, &part.Found)
	}
	if m.IsThorough && m.Limit > 0 && isDue(h.siblingsAt) {
		h.siblings, h.siblingsAt = m.siblingsOf(line.Root, time.Now().Add(siblingsTime)), time.Now().UnixNano()
	}
	m.leads, m.siblings = slices.Concat(m.leads, h.leads, earlierLeads), append(m.siblings, h.siblings...)
	for _, path := range part.Found.Worktrees {
		m.worktrees = append(m.worktrees, line.Abs(path))
	}
	return nil
}

func isDue(last int64) bool { return time.Since(time.Unix(0, last)).Abs() > thoroughEvery }

// openClaims returns what the calls named whose end has not come, since the last look that took them in.
func (m *marking) openClaims(line *timeline.Timeline) (claims []string) {
	const most = 256
	hasEnded := map[string]bool{}
	for point := range line.Backward() {
		isLook := point.Kind != event.Call && !point.Kind.GoesBack() && point.Session == m.Session
		if isLook || len(claims) > most || time.Since(time.Unix(0, point.Time)) > 24*time.Hour || len(hasEnded) > most {
			break
		}
		if point.Kind == event.Call && !point.Ends && !hasEnded[point.ID] {
			claims = append(claims, point.Claims...)
			for _, named := range point.Named {
				path, _ := line.Rel(named)
				claims = append(claims, path)
			}
		}
		hasEnded[point.ID] = true
	}
	slices.Sort(claims)
	return slices.Compact(claims)
}

// lookAtWorktrees keeps the nested projects that no agent has entered, with the time that is left.
func (m *marking) lookAtWorktrees() {
	for _, root := range m.worktrees {
		isMarked := slices.ContainsFunc(m.Lines, func(line *timeline.Timeline) bool { return line.Root == root })
		if isMarked || time.Now().After(m.span.part(80)) {
			continue
		}
		if lines, err := m.Timelines([]string{root}, ""); err == nil {
			_ = m.LookAtProject(lines[0], m.span.end) // its own events say if they cannot
		}
	}
}

// LookAtProject makes a point of a project alone, if anything in it has changed.
func (r *Recorder) LookAtProject(line *timeline.Timeline, deadline time.Time) error {
	h, now := r.hintsOf(line), time.Now()
	defer h.save()
	point := &timeline.Point{Event: event.Event{ID: event.NewID(), Kind: event.Between}}
	part := r.whole(line, point, h, func() span { return span{time.Now(), deadline} }, true, nil)
	part.IsOptional = true
	return r.Take(part, now, deadline)
}
