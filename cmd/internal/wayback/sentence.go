package wayback

import (
	"slices"
	"strings"

	"rmguard/cmd/internal/console"
	"rmguard/hook/event"
)

// longestBareName is in words. A longer name of a checkpoint takes quotes.
const longestBareName = 4

// ReadsAsSentence tells "rmguard rewind please" or "rmguard restore lost my notes", which parse, from a command. There an
// argument is an id, a time, or a path by its looks or by what is known.
func (commands *Commands) ReadsAsSentence(con *console.Console) (isSentence bool) {
	isProse := func(word string) bool {
		return strings.TrimRight(word, ".,:!") != word || slices.Contains([]string{"and", "then", "is", "was", "please"}, strings.ToLower(word))
	}
	if name := commands.Checkpoint.Name; len(name) > 0 {
		return len(name) > longestBareName || slices.ContainsFunc(name, isProse)
	}
	words := slices.DeleteFunc(append([]string{commands.Rewind.ID, commands.History.Path}, commands.Restore.Paths...), func(word string) bool {
		return word == "" || event.IsID(word) || strings.ContainsAny(strings.TrimRight(word, "."), "./")
	})
	if len(words) == 0 {
		return false
	}
	_ = withArchive(con, func(ar *archive) error { // the command itself says what is wrong with the store
		isSentence = slices.ContainsFunc(words, func(word string) bool { return !ar.isPath(word) && !ar.namesPoint(word) })
		return nil
	})
	return isSentence
}
