// Package apply makes some paths match a wanted state, losing nothing. It is the one way back: restore, rewind, redo and undo
// differ only in how they choose that state, and nothing else writes a person's files.
//
// It plans against the disk, makes a point of what is there, writes, and makes a point of what it wrote. So going back is
// itself an entry, which can be taken back. Its paths are canonical.
package apply

import (
	"errors"
	"slices"
	"strings"
	"time"

	"rmguard/hook/disk"
	"rmguard/hook/record"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
)

// Action is what is done with a path.
type Action string

// The actions.
const (
	Restore Action = "restore" // it is gone, and comes back
	Replace Action = "replace"
	Merge   Action = "merge" // one change is taken out of it, and later ones stay
	Remove  Action = "remove"
	Leave   Action = "leave" // it is not as it should be, and stays so
	Spare   Action = "spare" // it stays on purpose, which is no failure
)

// Acts reports whether the action changes the disk.
func (a Action) Acts() bool { return a != Leave && a != Spare && a != "" }

// Reasons to leave a path alone.
const (
	ChangedSince = "it has changed since"
	InTheWay     = "something else is there now"
	holdsMore    = "it holds other files"
	blocked      = "a folder above it is no longer a folder"
	caseOnly     = "it was renamed to a name that this disk takes for the same"
	notSavable   = "it cannot be saved first"
)

// Step is one path of a Plan.
type Step struct {
	Path      string
	Want, Now *timeline.Node
	Action    Action
	// Why says why it stays.
	Why string
	// NoCopy says that the store cannot give what is wanted, and IsBroken that it once could.
	NoCopy, IsBroken bool
}

func (s *Step) leave(why string) { s.Action, s.Why = Leave, why }

// Plan is what going back would do. Making one changes none of the person's files.
type Plan struct {
	*record.Recorder
	// Steps are in order of path once Settle has run.
	Steps []Step
	// IsAllOrFailed has the entry say that it failed if any path is left alone.
	IsAllOrFailed bool

	// lines are the projects that the paths may lie in, innermost first, and then the outside.
	lines []*timeline.Timeline
	heads []timeline.Node
	// obstacles holds, for each folder asked about, the name at or above it that is no folder, or "".
	obstacles map[string]string
	// present holds what NoteGone was told, by the path in lower case.
	present map[string]string
	// listings holds the names in some folders: as they are, and folded after a slash.
	listings map[string]map[string]bool
}

// New begins a plan for paths in some projects, or outside all.
func New(r *record.Recorder, projects []*timeline.Timeline) *Plan {
	p := &Plan{Recorder: r, obstacles: map[string]string{}, listings: map[string]map[string]bool{}}
	for _, line := range projects {
		isKnown := slices.ContainsFunc(p.lines, func(other *timeline.Timeline) bool { return other.ID == line.ID })
		if !line.IsOutside() && !line.Displaced && r.HoldsFiles(line.Root) && !isKnown {
			p.lines = append(p.lines, line)
		}
	}
	slices.SortFunc(p.lines, func(a, b *timeline.Timeline) int { return len(b.Root) - len(a.Root) })
	p.lines = append(p.lines, r.Outside())
	p.readHeads()
	return p
}

func (p *Plan) readHeads() {
	p.heads = p.heads[:0]
	for _, line := range p.lines {
		p.heads = append(p.heads, line.Last().Root)
	}
}

// locate returns the timeline that holds a path, by its place in lines, and the path in its tree.
func (p *Plan) locate(file string) (place int, relative string) {
	for place, line := range p.lines {
		if relative, isInside := line.Rel(file); isInside {
			return place, relative
		}
	}
	return len(p.lines) - 1, ""
}

func (p *Plan) obstacle(folder string) string {
	found, isKnown := p.obstacles[folder]
	system := p.Machine.OS()
	if isKnown || system.IsRoot(folder) {
		return found
	}
	if found = p.obstacle(system.Parent(folder)); found == "" {
		if kind := disk.KindAt(folder); kind != disk.Absent && kind != disk.Folder {
			found = folder
		}
	}
	p.obstacles[folder] = found
	return found
}

// Now says what is at a path. A file has its content if the last point holds it, and else a gap. likely may be what is there.
func (p *Plan) Now(file string, likely *timeline.Node) *timeline.Node {
	if p.obstacle(p.Machine.OS().Parent(file)) != "" { // what a link leads to is not this path
		return timeline.Nothing
	}
	stat, err := disk.Look(file)
	switch {
	case err != nil:
		return &timeline.Node{Stat: disk.Stat{Kind: disk.Special}, Gap: timeline.Unreadable}
	case stat.Kind == disk.Absent || p.isOtherName(file):
		return timeline.Nothing
	case stat.Kind != disk.File || stat.Size == 0:
		return &timeline.Node{Stat: stat}
	case likely != nil && likely.IsHeldFile() && likely.Untouched(&stat) && !likely.Racy:
		return likely
	}
	place, relative := p.locate(file)
	known := p.Find(p.heads[place], relative)
	seemsKnown := known.IsHeldFile() && known.Untouched(&stat)
	if seemsKnown && (!known.Racy || hasBytes(file, &known)) {
		return &known
	}
	return &timeline.Node{Stat: stat, Gap: timeline.NotSeen}
}

func hasBytes(file string, node *timeline.Node) bool {
	opened, stat, err := disk.Open(file)
	if err != nil {
		return false
	}
	defer opened.Close()
	ref, err := catalog.SumFile(opened, stat.Size, time.Time{})
	return err == nil && ref == node.Content
}

// Holds reports whether a path, of which now is a look, has a Node's content. It reads the file if it has to.
func (p *Plan) Holds(file string, now, node *timeline.Node) bool {
	isUnread := now.Kind == disk.File && now.Gap != timeline.Held
	if isUnread && node.IsHeldFile() && !node.Content.Unread {
		return now.Size == node.Size && hasBytes(file, node)
	}
	if now.SameContent(node) {
		return true
	}
	return node.IsHeldFile() && node.Content.Unread && now.Size == node.Size && p.equalsUnread(file, node)
}

func (p *Plan) equalsUnread(file string, node *timeline.Node) bool {
	kept, stat, err := disk.Open(p.Store.UnreadPath(node.Content))
	if err != nil {
		return false
	}
	defer kept.Close()
	ref, err := catalog.SumFile(kept, stat.Size, time.Time{})
	return err == nil && hasBytes(file, &timeline.Node{Content: ref})
}

// Is is Holds with the mode too.
func (p *Plan) Is(file string, now, node *timeline.Node) bool {
	return p.Holds(file, now, node) && hasMode(now, node)
}

func hasMode(now, node *timeline.Node) bool {
	isUnknown := node.Kind == disk.Folder && node.Mode == 0
	return now.Mode == node.Mode || node.Kind.IsLink() || node.Kind == disk.Absent || isUnknown
}

// Want asks that a path be as a Node says, and returns its step, which is good until the next is added. It is nil if the path is so already.
func (p *Plan) Want(file string, now, want *timeline.Node) *Step {
	isNotMissed := want.Gap.IsSilent() && want.Gap != timeline.Erased && want.Content.Size == 0
	if isNotMissed || want.Kind == disk.Special || want.Kind == disk.InCloud {
		return nil
	}
	isBlind := !want.IsKnown() || want.IsUnlistedFolder() && now.Kind != disk.Folder
	if !isBlind && p.Is(file, now, want) {
		return nil
	}
	step := Step{Path: file, Want: want, Now: now, Action: Replace}
	switch {
	case isBlind, want.Kind == disk.File && want.Gap != timeline.Held && !p.Holds(file, now, want):
		step.Action, step.Why, step.NoCopy = Leave, "there is no copy: "+want.Gap.Why(), true
	case want.Kind == disk.Absent:
		step.Action = Remove
	case now.Kind == disk.Absent:
		step.Action = Restore
	}
	if step.Action.Acts() && want.IsHeldFile() && !p.Store.Has(want.Content) {
		if _, err := p.Store.Start(want.Content, 1); err != nil {
			step.Action, step.Why, step.NoCopy, step.IsBroken = Leave, err.Error(), true, true
		}
	}
	p.Steps = append(p.Steps, step)
	return &p.Steps[len(p.Steps)-1]
}

// Note adds a path that stays as it is.
func (p *Plan) Note(file string, now, want *timeline.Node, action Action, why string) {
	p.Steps = append(p.Steps, Step{Path: file, Want: want, Now: now, Action: action, Why: why})
}

// StepAt returns the step for a path, or nil. The steps must be in order.
func (p *Plan) StepAt(file string) *Step {
	place, found := slices.BinarySearchFunc(p.Steps, file, func(s Step, file string) int { return strings.Compare(s.Path, file) })
	if !found {
		return nil
	}
	return &p.Steps[place]
}

// Sort puts the steps in order of path. Of two for one path, the first stands.
func (p *Plan) Sort() {
	byPath := func(a, b Step) int { return strings.Compare(a.Path, b.Path) }
	if !slices.IsSortedFunc(p.Steps, byPath) {
		slices.SortStableFunc(p.Steps, byPath)
	}
	p.Steps = slices.CompactFunc(p.Steps, func(a, b Step) bool { return a.Path == b.Path })
}

// Acts reports whether the plan would change anything.
func (p *Plan) Acts() bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Action.Acts() })
}

// Count returns the number of steps with an action.
func (p *Plan) Count(action Action) (count int) {
	for i := range p.Steps {
		if p.Steps[i].Action == action {
			count++
		}
	}
	return count
}

// IsOutside reports whether a path lies in none of the plan's projects.
func (p *Plan) IsOutside(file string) bool {
	place, _ := p.locate(file)
	return p.lines[place].IsOutside()
}

// Displaces reports whether a step takes something off the disk.
func (s *Step) Displaces() bool { return s.Action.Acts() && s.Now.Kind != disk.Absent }

// IsFolder reports whether the step is about a folder.
func (s *Step) IsFolder() bool {
	return s.Want.Kind == disk.Folder || s.Want.Kind == disk.Absent && s.Now.Kind == disk.Folder
}

// Total is how much there is to write.
func (p *Plan) Total() (total Progress) {
	for i := range p.Steps {
		if s := &p.Steps[i]; s.Action.Acts() && s.Want.Kind != disk.Absent && s.Want.Kind != disk.Folder {
			total.Files++
			total.Bytes += s.Want.Content.Size
		}
	}
	return total
}

// Progress is how much has been written.
type Progress struct {
	Files int
	Bytes int64
}

var errChanged = errors.New(ChangedSince)
