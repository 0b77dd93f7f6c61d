package record

import (
	"os"
	"runtime"
	"slices"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
)

// LongestCall is how long a call whose end never came is taken to have run.
const LongestCall = 30 * time.Minute

// Arrival is a workspace as an event finds it.
type Arrival struct {
	event.Workspace
	// Session is set if the event goes on with a turn, whose calls may have made the folder or its repository anew.
	Session string
	// Creates says that a workspace which is no known project gets a timeline.
	Creates bool
}

// ProjectAt returns the timeline of what is at a workspace now, or nil. A project is known by its folder and its repository
// and not by its path, so it keeps its past when it is moved, and a stranger in its place has none.
func (r *Recorder) ProjectAt(at Arrival) (*timeline.Timeline, error) {
	if line := r.unchangedProject(at); line != nil {
		return line, nil
	}
	unlock, err := r.Layout.Lock(timeline.AppendLock, catalog.Alone, time.Time{})
	if err != nil {
		line, _, _ := r.identify(at, r.Projects())
		return line, err
	}
	defer unlock()
	return r.projectWhileLocked(at)
}

func (r *Recorder) unchangedProject(at Arrival) *timeline.Timeline {
	isGone := at.Folder == disk.Identity{}
	for _, project := range r.Projects() {
		if !project.Displaced && (project.Workspace == at.Workspace || isGone && project.Root == at.Root) {
			return r.Of(project)
		}
	}
	return nil
}

func (r *Recorder) projectWhileLocked(at Arrival) (*timeline.Timeline, error) {
	if line := r.unchangedProject(at); line != nil {
		return line, nil
	}
	line, projects, isChanged := r.identify(at, r.Projects())
	if !isChanged {
		return line, nil
	}
	return line, r.SetProjects(projects)
}

// identify returns the project, and the list as it should be from now on.
func (r *Recorder) identify(at Arrival, projects []timeline.Project) (_ *timeline.Timeline, _ []timeline.Project, isChanged bool) {
	isInPlace := func(p timeline.Project) bool { return !p.Displaced && p.Root == at.Root }
	found := slices.IndexFunc(projects, func(p timeline.Project) bool { return !isInPlace(p) && r.wasMoved(p, at) })
	inPlace := slices.IndexFunc(projects, isInPlace)
	if found < 0 && inPlace >= 0 && r.isStillItself(r.Of(projects[inPlace]), at) {
		found = inPlace
	}
	if found < 0 {
		found = slices.IndexFunc(projects, func(p timeline.Project) bool { return !isInPlace(p) && r.wasCopiedAway(p, at) })
	}
	if inPlace >= 0 && inPlace != found {
		projects[inPlace].Displaced, isChanged = true, true
	}
	if found < 0 && !at.Creates {
		return nil, projects, isChanged
	}
	if found < 0 {
		found, projects = len(projects), append(projects, timeline.Project{ID: event.NewID()})
	}
	projects[found].Workspace, projects[found].Displaced = at.Workspace, false
	return r.Of(projects[found]), projects, true
}

func (r *Recorder) wasMoved(p timeline.Project, at Arrival) bool {
	if p.Folder != at.Folder || p.Folder.Inode == 0 {
		return false
	}
	if isAlias := p.Root != at.Root && disk.IdentityOf(p.Root) == p.Folder; isAlias {
		return false
	}
	// A folder that was emptied for a stranger keeps its number, and so may one on a volume that uses numbers again.
	isSure := p.Root != at.Root && (p.Folder.Born != 0 || runtime.GOOS == "windows")
	return isSure || r.resembles(r.Of(p), at.Root)
}

// wasCopiedAway notices a move to another volume, which keeps only the files' times.
func (r *Recorder) wasCopiedAway(p timeline.Project, at Arrival) bool {
	return (p.Displaced || disk.KindAt(p.Root) == disk.Absent) && r.resembles(r.Of(p), at.Root)
}

func (r *Recorder) isStillItself(line *timeline.Timeline, at Arrival) bool {
	if mayBeAgentsDoing(line.Last(), at.Session) || r.resembles(line, at.Root) {
		return true
	}
	hasOtherRepository := at.Repository != disk.Identity{} && at.Repository != line.Repository
	if commit := LastHead(line, time.Now().UnixNano()).Commit; hasOtherRepository && commit != "" {
		answer, _ := r.Ask(at.Root, soon(), "", "cat-file", "-e", commit)
		return answer.Succeeded
	}
	// A person whose project is gone makes an empty folder to stand in. Nothing more is known of an imported project.
	names, _ := os.ReadDir(at.Root)
	return line.Folder == at.Folder || len(names) == 0 || line.Folder == disk.Identity{}
}

func soon() time.Time { return time.Now().Add(time.Second) }

func mayBeAgentsDoing(last *timeline.Point, session string) bool {
	isInTurn := session != "" && last.Session == session && (last.Kind == event.Call || !last.Ends)
	isUnderWay := !last.Ends && (last.Kind == event.Call || last.Kind.GoesBack())
	isRecent := time.Since(time.Unix(0, last.Time)) < LongestCall
	return isInTurn || isUnderWay && isRecent && last.Walked != 0
}

// resembles reports whether some file near the top is there with the size and the very time that it had.
func (r *Recorder) resembles(line *timeline.Timeline, root string) (found bool) {
	last, looks := line.Last().Root, 50
	r.Walk("", &last, func(path string, node *timeline.Node) bool {
		// Tools give what they unpack one fixed time, in whole seconds.
		if looks > 0 && !found && node.Kind == disk.File && node.Size > 0 && node.Modified%int64(time.Second) != 0 {
			looks--
			now, _ := disk.Look(root + "/" + path)
			found = now.Size == node.Size && now.Modified == node.Modified
		}
		return looks > 0 && !found && node.Name != ".git"
	})
	return found
}

// LastHead returns where the project's repository last stood, up to a time.
func LastHead(line *timeline.Timeline, until int64) timeline.Head {
	for point := range line.Backward() {
		if point.Time <= until && point.Head.Commit != "" {
			return point.Head
		}
	}
	return timeline.Head{}
}

// Around returns the projects whose folders hold a path, innermost first, having made sure of who is in each folder now.
func (r *Recorder) Around(path, session string) (lines []*timeline.Timeline) {
	system := r.Machine.OS()
	known := r.Projects()
	for dir := path; dir != ""; dir = system.Parent(dir) {
		at := event.WorkspaceAt(dir)
		mayBeProject := at.Repository != disk.Identity{} || dir == r.Root || slices.ContainsFunc(known, func(p timeline.Project) bool {
			return p.Root == dir || p.Folder == at.Folder && at.Folder.Inode != 0
		})
		if mayBeProject && len(known) > 0 {
			if line, _ := r.ProjectAt(Arrival{Workspace: at, Session: session}); line != nil { // which it finds even if it cannot say so
				lines = append(lines, line)
			}
		}
		if system.IsRoot(dir) {
			break
		}
	}
	return lines
}

// Reclaim notes that what is at a project's path now is the project, after rmguard itself has made it anew.
func (r *Recorder) Reclaim(project timeline.Project) error {
	now := event.WorkspaceAt(project.Root)
	if now == project.Workspace || now.Folder == (disk.Identity{}) {
		return nil
	}
	return r.appending(func() error {
		projects := r.Projects()
		for i := range projects {
			if projects[i].ID == project.ID {
				projects[i].Workspace = now
			}
		}
		return r.SetProjects(projects)
	})
}

// Imported returns the timeline for a project that an older release knew by its path alone.
func (r *Recorder) Imported(root string) (line *timeline.Timeline, err error) {
	err = r.appending(func() error {
		projects := r.Projects()
		place := slices.IndexFunc(projects, func(p timeline.Project) bool { return p.Root == root && !p.Displaced })
		if place >= 0 {
			line = r.Of(projects[place])
			return nil
		}
		line = r.Of(timeline.Project{ID: event.NewID(), Workspace: event.Workspace{Root: root}})
		return r.SetProjects(append(projects, line.Project))
	})
	return line, err
}
