package retain

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/history"
	"rmguard/hook/intake"
	"rmguard/hook/migrate"
	"rmguard/hook/record"
	"rmguard/hook/store"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
)

// Usage is the size of the store.
type Usage struct {
	Bytes    int64          `json:"bytes"`
	Projects []ProjectUsage `json:"projects"` // largest first
	// Outside is the part that lies outside every project.
	Outside int64 `json:"outside"`
	Coverage
	// LeftOut says what the last point of the current project does not hold.
	LeftOut string `json:"left_out,omitempty"`
}

// ProjectUsage is one workspace's part of the store. A content that several share counts for the first.
type ProjectUsage struct {
	Workspace string `json:"workspace"`
	Bytes     int64  `json:"bytes"`
}

// Measure reads every timeline.
func Measure(s *record.Setting) (Usage, error) {
	usage := Usage{Projects: []ProjectUsage{}, Coverage: Coverage{[]Kept{}, []NotKept{}}}
	if disk.KindAt(s.Layout.Undo()) == disk.Absent {
		return usage, nil
	}
	r, err := s.Open(catalog.Shared, time.Now().Add(patience))
	if err != nil {
		return usage, err
	}
	defer r.Close()
	_ = r.Absorb() // what waits is counted below
	usage.Bytes = migrate.Size(r.Layout)
	for _, folder := range [...]string{r.Layout.Index(), r.Layout.Timelines(), r.Layout.Intake()} {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			stat, _ := disk.Look(filepath.Join(folder, entry.Name()))
			usage.Bytes += stat.Size
		}
	}
	size := r.Store.Size()
	if usage.Bytes += size; size == 0 {
		return usage, nil
	}
	usage.Coverage = coverageOf(r)
	if own := history.ProjectHere(r).Own; own != nil {
		usage.LeftOut = record.DescribeLeftOut(own.Last().LeftOut)
	}
	collection, err := r.Store.Collect()
	if err != nil {
		return usage, err
	}
	c := choice{Recorder: r, Collection: collection, isSeen: map[store.Ref]bool{}}
	for _, line := range r.All() {
		before := c.Bytes
		for point := range line.Backward() {
			roots, _ := point.Records()
			for _, root := range roots {
				c.walkNew(root, "", func(_ string, file *timeline.Node) { c.Keep(file.Content, math.MaxInt64) })
			}
		}
		if bytes := c.Bytes - before + line.Size(); line.IsOutside() {
			usage.Outside = bytes
		} else {
			usage.Projects = append(usage.Projects, ProjectUsage{r.Machine.OS().Native(line.Root), bytes})
		}
	}
	slices.SortStableFunc(usage.Projects, func(a, b ProjectUsage) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return usage, nil
}

// Health writes a trial file where the hook saves. It returns nil, or why saves fail and what cures that.
func Health(layout catalog.Layout, reserveMiB int) error {
	err := intake.Writable(layout, reserveMiB)
	for _, folder := range [...]string{layout.Intake(), layout.Packs(), layout.Timelines()} {
		if err == nil {
			err = catalog.Unwritable(disk.InFolder(folder, func() error { return tryWriting(folder) }))
		}
	}
	switch {
	case err == nil:
		return nil
	case catalog.IsOutOfRoom(err):
		return fmt.Errorf("%w. Free some space, run `rmguard undo --purge`, or lower limits.undo_reserve_mib", err)
	}
	return fmt.Errorf("%w. Make %s a folder that you can write to, or set RMGUARD_HOME to one", err, string(layout))
}

func tryWriting(folder string) error {
	trial, err := os.CreateTemp(folder, ".trial-")
	if err != nil {
		return err
	}
	_, err = trial.Write(make([]byte, 4<<10))
	return errors.Join(err, trial.Close(), os.RemoveAll(trial.Name()))
}
