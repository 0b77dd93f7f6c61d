package migrate

import (
	"cmp"
	"slices"

	"rmguard/hook/disk"
	"rmguard/hook/timeline"
)

// link is an old entry that led from one checkpoint to the next.
type link struct {
	begin *timeline.Point
	pairs []pair
}

// completeTrees gives the entries whole trees, by taking them out of the last checkpoint one by one. It stops where an
// entry does not fit, since one between must then be lost.
func (m *migration) completeTrees(project *imports) {
	if project.last == nil {
		return
	}
	tree := project.last.Root
	for _, l := range slices.Backward(project.links) {
		edits, fits := m.takingOut(project.line, tree, l.pairs)
		if !fits || l.begin.Problem != "" {
			return
		}
		var err error
		if tree, err = m.Apply(tree, edits); err != nil {
			m.failure = cmp.Or(m.failure, err)
			return
		}
		l.begin.Root = tree
	}
}

func (m *migration) takingOut(line *timeline.Timeline, tree timeline.Node, pairs []pair) (edits *timeline.Edits, fits bool) {
	edits = new(timeline.Edits)
	for _, p := range pairs {
		path, _ := line.Rel(p.path)
		later, before := m.Find(tree, path), *p.before
		if later.IsKnown() && !later.SameContent(p.after) && !later.SameContent(p.before) {
			return nil, false
		}
		if later.Kind == disk.Folder && before.Kind == disk.Folder {
			before = later
			before.Mode = p.before.Mode
		}
		edits.Set(path, before)
	}
	return edits, true
}
