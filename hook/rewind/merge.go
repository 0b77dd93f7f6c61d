package rewind

import (
	"os"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"rmguard/hook/apply"
	"rmguard/hook/disk"
	"rmguard/hook/history"
	"rmguard/hook/steady"
	"rmguard/hook/store"
	"rmguard/hook/timeline"
)

// largestMerged bounds the memory and time of one merge.
const largestMerged = 8 << 20

// merge takes a run of changes out of a text that someone has edited since. current is now, or what earlier merges made of it.
func (t *taking) merge(file string, current, now *timeline.Node, run timeline.Change) (merged *timeline.Node, why string) {
	nodes := [...]*timeline.Node{run.After, run.Before, current}
	var texts [len(nodes)]string
	for i, node := range nodes {
		canBeRead := node == now || node.Gap == timeline.Held
		if !t.mayMerge || node.Kind != disk.File || node.Size > largestMerged || !canBeRead {
			return nil, apply.ChangedSince
		}
		var data []byte
		var err error
		if node == now {
			data, err = os.ReadFile(file)
		} else {
			data, err = t.Store.Get(node.Content, nil)
		}
		if texts[i] = string(data); err != nil || !history.IsText(texts[i]) {
			return nil, apply.ChangedSince
		}
	}
	text, isClean := mergeTexts(texts[0], texts[1], texts[2])
	if !isClean {
		return nil, conflict
	}
	content, err := t.Store.PutBytes([]byte(text), store.Hint{Earlier: run.Before.Content})
	if err != nil {
		return nil, err.Error()
	}
	merged = &timeline.Node{Stat: current.Stat, Content: content}
	merged.Size, merged.Modified = content.Size, time.Now().UnixNano()
	return merged, ""
}

// mergeTexts applies to base both what ours and what theirs have made of it.
func mergeTexts(base, ours, theirs string) (merged string, isClean bool) {
	ourEdits, theirEdits := hunks(udiff.Lines(base, ours)), hunks(udiff.Lines(base, theirs))
	for _, our := range ourEdits {
		// An insertion at the edge of another's hunk has no certain order, and may be the very lines that that hunk holds.
		isDoubtful := func(their udiff.Edit) bool {
			touches := our.Start <= their.End && their.Start <= our.End && our != their
			mayBeRepeated := our.Start == our.End && strings.Contains(their.New, our.New)
			bothReplace := our.Start != our.End && their.Start != their.End
			partWays := bothReplace && our.Start == their.Start && our.End != their.End
			return touches && (mayBeRepeated || partWays)
		}
		if slices.ContainsFunc(theirEdits, isDoubtful) {
			return "", false
		}
	}
	edits, isClean := udiff.Merge(ourEdits, theirEdits)
	if !isClean {
		return "", false
	}
	merged, err := udiff.Apply(base, edits)
	return merged, err == nil
}

// hunks joins edits that touch, so that a line which was replaced is one edit and conflicts as one.
func hunks(edits []udiff.Edit) (joined []udiff.Edit) {
	for _, edit := range edits {
		if last := len(joined) - 1; last >= 0 && joined[last].End == edit.Start {
			joined[last].End, joined[last].New = edit.End, joined[last].New+edit.New
		} else {
			joined = append(joined, edit)
		}
	}
	return joined
}

// isOfLostDatabase reports whether a file belongs with one that has to come back, as a database and its log do.
func (t *taking) isOfLostDatabase(file string) bool {
	database := steady.DatabaseOf(file)
	return database != file && t.isLost[database]
}
