// Package retain decides how long things are kept, and what goes first when the store is full.
package retain

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/intake"
	"rmguard/hook/record"
	"rmguard/hook/store"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
	"rmguard/hook/turnstate"
	"rmguard/hook/wire"
)

const (
	day = 24 * time.Hour
	// AllVersionsFor is how long every version is kept. Of older ones, those of turns, checkpoints and losses stay.
	AllVersionsFor = 7 * day
	stateHeader    = "rmguard-collected 3\n"
)

// last is what the last collection left.
type last struct{ time, bytes int64 }

func (l *last) code(c *wire.Codec) {
	wire.Number(c, &l.time)
	wire.Number(c, &l.bytes)
}

func (l *last) save(layout catalog.Layout) {
	_ = turnstate.WriteFile(layout.Scratch("collected"), wire.Frame(stateHeader, l.code)) // or it is due again at once
}

// IsDue reports whether the store is too large, the disk is nearly full, or a day has passed. A store that a collection
// could not get down to its size has to grow again first.
func IsDue(r *record.Recorder) bool {
	var before last
	data, _ := turnstate.ReadFile(r.Layout.Scratch("collected"))
	if wire.Unframe(data, stateHeader, before.code) != nil {
		before = last{time: time.Now().UnixNano()}
		before.save(r.Layout)
	}
	size, capacity, since := r.Store.Size(), r.Store.Capacity(), time.Since(time.Unix(0, before.time)).Abs()
	hasGrown := size > before.bytes+capacity/32
	isTooLarge := size > capacity && (hasGrown || before.bytes <= capacity)
	isDiskFull := r.Store.Room().Bytes() < 0 && (hasGrown || since > time.Minute)
	return isTooLarge || isDiskFull || since > day
}

// Collect drops what has expired, and what is worth least until the rest fits. It waits until the deadline for others to let
// go of the store, and returns the paths whose last copy had to go.
func Collect(s *record.Setting, wait, copying time.Duration) (dropped []string, err error) {
	r, err := s.Open(catalog.Alone, time.Now().Add(wait))
	if err != nil {
		return nil, err
	}
	defer r.Close()
	_ = r.Absorb() // on a full disk, the notes wait for the room that this makes
	return collect(r, nil, time.Now().Add(copying))
}

// collect also erases the banned contents.
func collect(r *record.Recorder, banned map[store.Ref]bool, deadline time.Time) (dropped []string, err error) {
	r.Store.UseReserve() // a collection needs some room to make more
	lines, expireErr := expire(r)
	collection, err := r.Store.Collect()
	if err != nil {
		return nil, err
	}
	// A quarter is left free, so that the next collection is not due at once.
	size, capacity := r.Store.Size(), r.Store.Capacity()
	budget := capacity
	if room := r.Layout.Room(r.Settings.Limits.UndoReserveMiB).Bytes(); size > capacity || room < 0 {
		budget = min(capacity, max(size+room, capacity/16))
	}
	c := choice{Recorder: r, Collection: collection, banned: banned, isSeen: map[store.Ref]bool{}}
	c.keepWaiting(intake.Waiting(r.Layout))
	dropped = c.choose(lines, budget, size > budget)
	for ref := range banned {
		collection.Ban(ref)
	}
	goal := store.Goal{Bytes: capacity, Deadline: deadline}
	if size > budget {
		goal.Bytes = budget * 7 / 8
	}
	err = errors.Join(expireErr, collection.Sweep(goal))
	(&last{time.Now().UnixNano(), r.Store.Size()}).save(r.Layout)
	return dropped, err
}

// kept is a timeline with the points that stay.
type kept struct {
	*timeline.Timeline
	points []*timeline.Point
}

// expire drops the points that are too old, the projects that have none left, and the files of old conversations.
func expire(r *record.Recorder) (lines []kept, err error) {
	oldest := time.Now().Add(-time.Duration(r.Settings.Limits.UndoKeepDays) * day)
	projects := r.Projects()
	count := len(projects)
	for _, line := range r.All() {
		all := line.Since(0)
		points := slices.DeleteFunc(slices.Clone(all), func(point *timeline.Point) bool { return point.Time < oldest.UnixNano() })
		if len(points) < len(all) {
			// Its contents may go only once the file no longer names them.
			if failure := line.Rewrite(points); failure != nil {
				points, err = all, errors.Join(err, failure)
			}
		}
		if len(points) == 0 && !line.IsOutside() {
			projects = slices.DeleteFunc(projects, func(p timeline.Project) bool { return p.ID == line.ID })
		}
		lines = append(lines, kept{line, points})
	}
	if len(projects) < count {
		err = errors.Join(err, r.SetProjects(projects))
	}
	removeOld(turnstate.Folder(string(r.Layout)), oldest.Add(-day), func(string) bool { return true })
	removeOld(r.Layout.Scratch(""), oldest.Add(-day), func(name string) bool {
		id, _, _ := strings.Cut(name, ".")
		return event.IsID(id) && !slices.ContainsFunc(projects, func(p timeline.Project) bool { return p.ID == id })
	})
	return lines, err
}

func removeOld(folder string, oldest time.Time, mayGo func(name string) bool) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if stat, _ := disk.Look(path); stat.Modified < oldest.UnixNano() && mayGo(entry.Name()) {
			_ = os.Remove(path) // or the next collection does
		}
	}
}
