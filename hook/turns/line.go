package turns

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"rmguard/hook/consent"
	"rmguard/hook/journal"
	"rmguard/hook/rule"
	"rmguard/hook/turnstate"
)

// readLog notes what the hook has logged of a turn's calls. The log has it even when the store cannot be written.
func (l *losses) readLog(guard string, turn turnstate.Turn) {
	for _, file := range journal.Files(guard) {
		if !isNewer(file, turn.Began.Add(-2*time.Second)) {
			continue
		}
		text, _ := os.ReadFile(file)
		for line := range strings.Lines(string(text)) {
			var event journal.Event
			if !strings.Contains(line, turn.ID) || json.Unmarshal([]byte(line), &event) != nil || event.Turn != turn.ID {
				continue
			}
			l.stillHeld = l.stillHeld || event.Kind == journal.StillHeld
			if event.Kind == journal.NotSaved {
				l.unsaved = append(l.unsaved, event.Path)
			}
		}
	}
}

// line words a turn's losses for the person. It is "" when there are none.
func (l *losses) line(h *host, turn turnstate.Turn) string {
	name := func(paths []string) string {
		paths = slices.Compact(slices.Sorted(slices.Values(paths)))
		first := cmp.Or(h.shown(slices.MinFunc(paths, byProminence), turn.Workspace), "files that could not be listed")
		if len(paths) == 1 {
			return rule.Printable(first)
		}
		return fmt.Sprintf("%s and %d more", rule.Printable(first), len(paths)-1)
	}
	program := func() string { return consent.Program(h.m, h.shell()) }
	var deeds, sentences []string
	if len(l.deleted) > 0 {
		deeds = append(deeds, "deleted "+name(l.deleted))
	}
	if len(l.replaced) > 0 {
		deeds = append(deeds, "replaced "+name(l.replaced))
	}
	if len(deeds) > 0 {
		deeds = []string{strings.Join(deeds, " and ") + " that git does not have"}
	}
	if len(l.repositories) > 0 {
		deed := "broke or replaced"
		if isGone(l.repositories[0]) {
			deed = "deleted"
		}
		deeds = slices.Insert(deeds, 0, deed+" the repository "+name(l.repositories))
	}
	if len(deeds) > 0 {
		sentences = append(sentences, "this turn "+strings.Join(deeds, ", and ")+".")
	}
	if len(l.unsaved) > 0 {
		sentences = append(sentences, "this turn lost "+name(l.unsaved)+" with no copy saved.")
	}
	if l.stillHeld {
		sentences = append(sentences, "what this turn deleted takes up space until it expires, or `"+program()+" undo --purge` frees it.")
	}
	if len(sentences) == 0 {
		return ""
	}
	for i := 1; i < len(sentences); i++ {
		sentences[i] = strings.ToUpper(sentences[i][:1]) + sentences[i][1:]
	}
	if len(deeds) > 0 && l.recorded {
		sentences = append(sentences, "To look: "+program()+" diff "+turn.ID)
	} else if len(l.unsaved) > 0 {
		sentences = append(sentences, "To see why: "+program()+" log")
	}
	return "rmguard: " + strings.Join(sentences, " ")
}

// byProminence puts first the path that a person is most likely to know: the one nearest the top.
func byProminence(a, b string) int {
	depth := func(path string) int { return strings.Count(path, string(os.PathSeparator)) }
	return cmp.Or(cmp.Compare(depth(a), depth(b)), strings.Compare(a, b))
}
