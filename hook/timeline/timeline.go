package timeline

import (
	"errors"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"rmguard/hook/atomicfile"
	"rmguard/hook/disk"
	"rmguard/hook/store/catalog"
	"rmguard/hook/wire"
)

// pointsHeader starts a timeline's file. Frames follow, a point each.
const pointsHeader = "rmguard-points 3\n"

// OutsideID names the one timeline for all that lies outside the projects. Its root is the root of every volume.
const OutsideID = "outside"

// Timeline is the points of one project.
type Timeline struct {
	*Trees
	Project
}

// Outside returns the timeline that serves all projects.
func (t *Trees) Outside() *Timeline { return &Timeline{t, Project{ID: OutsideID}} }

// IsOutside reports whether it is that one.
func (t *Timeline) IsOutside() bool { return t.ID == OutsideID }

// shareFolder stands in a tree for the two slashes of a Windows share.
const shareFolder = "UNC/"

// Abs returns the canonical path of something in the tree.
func (t *Timeline) Abs(path string) string {
	switch {
	case !t.IsOutside() && path == "":
		return t.Root
	case !t.IsOutside():
		return strings.TrimSuffix(t.Root, "/") + "/" + path
	case runtime.GOOS != "windows":
		return "/" + path
	case strings.HasPrefix(path, shareFolder):
		return "//" + path[len(shareFolder):]
	case len(path) == len("C:"):
		return path + "/"
	}
	return path
}

// Rel is the inverse of Abs.
func (t *Timeline) Rel(absolute string) (path string, isInside bool) {
	if t.IsOutside() {
		if share, isShare := strings.CutPrefix(absolute, "//"); isShare {
			return shareFolder + share, true
		}
		return strings.Trim(absolute, "/"), absolute != ""
	}
	root := strings.TrimSuffix(t.Root, "/")
	if absolute == t.Root {
		return "", true
	}
	return strings.CutPrefix(absolute, root+"/")
}

func (t *Timeline) file() string { return filepath.Join(t.Store.Layout.Timelines(), t.ID) }

// Size is the length of the timeline's file, which grows with every point.
func (t *Timeline) Size() int64 {
	stat, _ := disk.Look(t.file())
	return stat.Size
}

// Appended is when the last point was added.
func (t *Timeline) Appended() time.Time {
	stat, _ := disk.Look(t.file())
	return time.Unix(0, stat.Modified)
}

// Backward yields the points, newest first, and reads no more of the file than that takes. It passes over what is torn.
func (t *Timeline) Backward() iter.Seq[*Point] {
	return func(yield func(*Point) bool) {
		file, stat, err := disk.Open(t.file())
		if err != nil {
			return
		}
		defer file.Close()
		unread, window, step := stat.Size, "", int64(8<<10)
		for {
			if claimed := wire.LastFrameSize(window); unread > 0 && (claimed == 0 || claimed > int64(len(window))) {
				more := min(unread, step)
				data := make([]byte, more, more+int64(len(window)))
				unread, step = unread-more, step*8
				if _, err := file.ReadAt(data, unread); err != nil {
					return
				}
				window = asText(append(data, window...))
				continue
			}
			if window == "" {
				return
			}
			before, record, isWhole := wire.CutLastFrame(window)
			if !isWhole {
				window = window[:len(window)-1]
				continue
			}
			window = before
			if point := new(Point); wire.Decode(record, point.code) == nil && !yield(point) {
				return
			}
		}
	}
}

// Since returns the points from a time on, oldest first, with the one before them if there is one.
func (t *Timeline) Since(start int64) (points []*Point) {
	for point := range t.Backward() {
		points = append(points, point)
		if point.Time < start {
			break
		}
	}
	slices.Reverse(points)
	return points
}

// Last returns the newest point. Of an empty timeline, that is one with no ID which knows nothing.
func (t *Timeline) Last() *Point {
	for point := range t.Backward() {
		return point
	}
	return &Point{Root: Unknown(NotSeen), Rare: &noRare}
}

// AppendLock is held to append to any timeline or to change the projects. It is held only briefly.
const AppendLock = "points"

// Append adds points once their contents are on the disk. They are synced unless they say nothing new about any file.
func (t *Timeline) Append(points ...*Point) error {
	if err := t.Store.Flush(); err != nil {
		return err
	}
	var data []byte
	mustSync := false
	for _, point := range points {
		data = wire.AppendFrame(data, wire.Encode(point.code))
		mustSync = mustSync || point.HasChanges() || point.HasSaved()
	}
	file, err := os.OpenFile(t.file(), os.O_WRONLY|os.O_APPEND, 0)
	if disk.IsAbsent(err) {
		return t.write(append([]byte(pointsHeader), data...))
	}
	if err != nil {
		return catalog.Unwritable(err)
	}
	if _, err = file.Write(data); err == nil && mustSync {
		err = file.Sync()
	}
	return catalog.Unwritable(errors.Join(err, file.Close()))
}

// Rewrite replaces all points in one step. With none, it removes the file.
func (t *Timeline) Rewrite(points []*Point) error {
	if len(points) == 0 {
		return disk.InFolder(t.Store.Layout.Timelines(), func() error { return os.RemoveAll(t.file()) })
	}
	if err := t.Store.Flush(); err != nil {
		return err
	}
	data := []byte(pointsHeader)
	for _, point := range points {
		data = wire.AppendFrame(data, wire.Encode(point.code))
	}
	return t.write(data)
}

func (t *Timeline) write(data []byte) error { return writeIn(t.Store.Layout, t.ID, data) }

func writeIn(layout catalog.Layout, name string, data []byte) error {
	folder := layout.Timelines()
	return catalog.Unwritable(disk.InFolder(folder, func() error {
		path := filepath.Join(folder, name)
		atomicfile.Sweep(path)
		if err := atomicfile.Write(path, data, 0o600); err != nil {
			return err
		}
		return disk.SyncFolder(folder)
	}))
}
