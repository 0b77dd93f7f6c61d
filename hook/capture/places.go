package capture

import (
	"strings"

	"rmguard/hook/disk"
	"rmguard/hook/timeline"
)

// enterPlaces looks at each place by itself, and queues those that are folders.
func (w *walk) enterPlaces() {
	var places []Place
	for _, place := range w.Places {
		if place.Path = w.firstNonFolder(place.Path); !w.isPlace[place.Path] {
			w.isPlace[place.Path] = true
			places = append(places, place)
		}
	}
	v := visitor{walk: w}
	for _, place := range places {
		w.gather(v.visitPlace(place))
	}
}

// firstNonFolder returns the first name on the way to a path that is no real folder, or else the path. What a link leads
// to is not that path.
func (w *walk) firstNonFolder(path string) string {
	for end := 0; end < len(path); {
		above := path[:end]
		stat, isKnown := w.ways[above]
		if !isKnown {
			stat = w.lookAtWay(above)
			w.ways[above] = stat
		}
		if stat.Kind != disk.Folder {
			return above
		}
		next := strings.IndexByte(path[end+1:], '/')
		if next < 0 {
			break
		}
		end += 1 + next
	}
	return path
}

func (w *walk) lookAtWay(path string) disk.Stat {
	absolute := w.Timeline.Abs(path)
	isHost := strings.HasPrefix(absolute, "//") && strings.Count(path, "/") < 2
	isVolumeOrAbove := w.Timeline.IsOutside() && (path == "" || path == "UNC" || isHost)
	stat, err := disk.Look(absolute)
	if err != nil || isVolumeOrAbove {
		return disk.Stat{Kind: disk.Folder} // the look at the place itself says what is wrong
	}
	return stat
}

// visitPlace is a visit of one name, under the rules that the folders above it set.
func (v *visitor) visitPlace(place Place) outcome {
	was := v.Timeline.Find(v.Base, place.Path)
	folder, name := timeline.Split(place.Path)
	v.begin(job{path: folder, area: place.Area, isPlace: true})
	now, err := disk.Look(v.Timeline.Abs(place.Path))
	isLeftOut := !v.inherit(folder)
	switch {
	case err != nil:
		v.keepUnseen(name, &was, timeline.Unreadable)
	case isLeftOut && !was.IsKnown():
		return outcome{}
	case now.Kind == disk.Absent:
		v.add(&was, timeline.Node{Name: name})
	case now.Kind == disk.Folder && place.Exact && was.Kind == disk.Folder:
		node := was
		node.Mode = now.Mode
		v.add(&was, node)
	case now.Kind == disk.Folder && place.Exact:
		v.add(&was, timeline.Node{Name: name, Stat: now, Gap: timeline.NotSeen})
	default:
		v.take(name, &was, now, now.Kind == disk.Folder && disk.IsDated(v.Timeline.Abs(place.Path)))
	}
	return v.end(timeline.Node{}, false)
}

// inherit applies the rules of the folders above a place, and reports whether they let it be looked at.
func (v *visitor) inherit(folder string) bool {
	if v.job.area.Exact || v.Timeline.IsOutside() {
		v.job.zone = zoneOfPath(folder)
		return true
	}
	above := ""
	for name := range strings.SplitSeq(folder, "/") {
		if name == "" {
			break
		}
		v.job.path = above
		above = timeline.Join(above, name)
		if v.gapOf(name, true) != timeline.Held {
			v.job.path = folder
			return false
		}
		child := v.childJob(name, timeline.Nothing)
		v.job.zone, v.job.build, v.job.area = child.zone, child.build, child.area
	}
	v.job.path = folder
	return true
}

// markOthers has a tree say that it did not look at the names beside its places, and drops those that are too old.
func (w *walk) markOthers(root timeline.Node) (timeline.Node, error) {
	var edits timeline.Edits
	for way := range w.ways {
		if w.listedWays[way] {
			continue
		}
		folder := w.Timeline.Find(root, way)
		listing, _ := w.Timeline.List(&folder) // what cannot be read says nothing already
		for _, node := range listing {
			path := timeline.Join(way, node.Name)
			if _, isWay := w.ways[path]; isWay || w.isPlace[path] {
				continue
			}
			switch {
			case node.Seen == 0:
				node.Seen = max(w.BaseTime, 1)
				edits.Set(path, node)
			case node.Seen < w.Expiry && folder.Gap != timeline.Held:
				edits.Set(path, timeline.Unknown(folder.Gap))
			}
		}
	}
	return w.Timeline.Apply(root, &edits)
}
