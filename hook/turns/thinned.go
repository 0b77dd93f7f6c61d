package turns

import (
	"path"
	"slices"
	"strings"
	"time"

	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/timeline"
	"rmguard/shells/paths"
)

const (
	// maxThinned bounds the files whose lines are compared, and largestThinned their size.
	maxThinned, largestThinned = 20, 1 << 20
	// A line of fewer words says too little to be missed.
	leastWords = 3
)

// thinnedOut returns the files from which lines have gone that the person wrote and never committed. A line that was
// only reworded or moved has not gone.
func thinnedOut(view *history.View, edited []history.Change) (files []string) {
	read := 0
	for _, c := range edited {
		if !c.After.IsHeldFile() || c.Before.Size > largestThinned || c.After.Size > largestThinned {
			continue
		}
		gone := goneLines(textOf(view, c.Before), textOf(view, c.After))
		if len(gone) == 0 {
			continue
		}
		if read++; read > maxThinned {
			break
		}
		persons := linesOf(textOf(view, personsVersion(view, &c)))
		if gone = slices.DeleteFunc(gone, func(line string) bool { return !persons[line] }); len(gone) == 0 {
			continue
		}
		committed := linesOf(committedText(view, c.Path))
		if slices.ContainsFunc(gone, func(line string) bool { return !committed[line] }) {
			files = append(files, c.Path)
		}
	}
	return files
}

func textOf(view *history.View, node *timeline.Node) string {
	data, _ := view.Store.Get(node.Content, nil) // what cannot be read has no lines
	if !node.IsHeldFile() || !history.IsText(string(data)) {
		return ""
	}
	return string(data)
}

func linesOf(text string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		lines[strings.TrimSpace(line)] = true
	}
	return lines
}

// goneLines returns the lines of which fewer than half the words are among those of the lines that have come.
func goneLines(before, after string) (gone []string) {
	earlier, later := linesOf(before), linesOf(after)
	hasCome := map[string]bool{}
	for line := range later {
		for word := range strings.FieldsFuncSeq(line, history.IsWordBreak) {
			hasCome[word] = hasCome[word] || !earlier[line]
		}
	}
	for line := range earlier {
		words := strings.FieldsFunc(line, history.IsWordBreak)
		count := len(words)
		if !later[line] && count >= leastWords && 2*len(slices.DeleteFunc(words, func(word string) bool { return hasCome[word] })) > count {
			gone = append(gone, line)
		}
	}
	return gone
}

// personsVersion returns the file as the person last left it before a change, or as it was first seen.
func personsVersion(view *history.View, c *history.Change) *timeline.Node {
	changes := history.Load(view.Recorder, []*timeline.Timeline{c.Line}, c.Path, 0).Changes(0)
	if len(changes) == 0 {
		return c.Before
	}
	for _, earlier := range slices.Backward(changes) {
		if earlier.Owner.Kind == event.Between && earlier.Time < c.Time {
			return earlier.After
		}
	}
	return changes[0].Before
}

func committedText(view *history.View, file string) string {
	top := paths.RepositoryTop(view.Machine, path.Dir(file))
	if top == "" {
		return ""
	}
	relative := file[len(top)+1:]
	answer, _ := view.Ask(top, time.Now().Add(gitPatience), "HEAD:"+relative+"\nHEAD~:"+relative+"\n", "cat-file", "--batch")
	return answer.Stdout
}
