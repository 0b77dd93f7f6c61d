package record

import (
	"slices"
	"time"

	"rmguard/hook/capture"
	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/outside"
	"rmguard/hook/timeline"
)

func (m *marking) markOutside() error {
	line := m.Outside()
	point, h := m.newPoint(line), m.hintsOf(line)
	point.Walked = time.Now().UnixNano()
	isTime := m.Limit == 0 || isDue(h.thoroughAt)
	isThorough := m.IsThorough && isTime || h.thoroughAt == 0
	part := &Part{Line: line, Point: point, Look: func(last *timeline.Point) capture.Request {
		var projects []string
		for _, project := range m.Lines {
			if m.HoldsFiles(project.Root) {
				projects = append(projects, project.Root)
			}
		}
		survey := m.Home().Survey(line, projects, isThorough)
		m.addPlaces(survey, point, last)
		request := capture.Request{Places: survey.Places, Expiry: time.Now().AddDate(0, 0, -m.Settings.Limits.UndoKeepDays).UnixNano()}
		request.Own, _ = line.Rel(m.Places.Guard())
		m.share(100).bound(&request)
		return request
	}}
	part.VerifiesAll = isThorough
	err := m.take(part)
	if err == nil && isThorough && part.Found.IsComplete {
		h.thoroughAt = time.Now().UnixNano()
		h.save()
	}
	return err
}

func (m *marking) addPlaces(survey *outside.Survey, point, last *timeline.Point) {
	var named []string
	if m.Settings.Checkpoints {
		listed := survey.AddListed()
		named = m.namedOutside()
		if m.Kind == event.Call && !m.Ends { // the config that lists them may be gone by the call's end
			point.Named = slices.Concat(named, listed)
		}
		survey.AddRows(last.Root)
	}
	for _, path := range withCompanions(m.Outside(), m.openClaims(m.Outside())) {
		named = append(named, m.Outside().Abs(path))
	}
	isAdded := map[string]bool{} // most leads are there twice: as found before the walk, and by it
	for _, place := range slices.Concat(named, m.leads) {
		if isAdded[place] {
			continue
		}
		isAdded[place] = true
		survey.AddNamed(place)
		if disk.KindAt(place) != disk.Folder {
			relative, _ := m.Outside().Rel(place)
			for _, path := range withCompanions(m.Outside(), []string{relative})[1:] {
				survey.Add(m.Outside().Abs(path), outside.Named)
			}
		}
	}
	if len(m.siblings) == 0 {
		return
	}
	// A checkout in which an agent is at work has fresher points of its own, which also know whose each change is.
	busy := slices.DeleteFunc(m.All(), func(other *timeline.Timeline) bool { return time.Since(other.Appended()) > 24*time.Hour })
	for _, place := range m.siblings {
		if !slices.ContainsFunc(busy, func(other *timeline.Timeline) bool { return m.Within(place, other.Root) && m.HoldsFiles(other.Root) }) {
			survey.Add(place, outside.ProjectsData)
		}
	}
}

// namedOutside returns those of a call's paths that are worth a look. Of a checkout, its uncommitted work comes first.
func (m *marking) namedOutside() (named []string) {
	for _, typed := range m.Named {
		place := m.resolve(typed, typed)
		isProjects := slices.ContainsFunc(m.Lines, func(line *timeline.Timeline) bool {
			return m.Within(place, line.Root) && m.HoldsFiles(line.Root)
		})
		if isProjects || slices.Contains(named, place) || !m.Home().MayKeep(place, true) {
			continue
		}
		if disk.KindAt(place+"/.git") == disk.Folder && m.HoldsFiles(place) {
			named = append(named, m.workIn(place, time.Now().Add(siblingsTime))...)
		}
		named = append(named, place)
	}
	return named
}
