package main

import (
	"cmp"
	"os"
	"runtime"
	"slices"
	"strings"

	shellwords "github.com/mattn/go-shellwords"

	"rmguard/cmd/internal/term"
	"rmguard/hook/event"
	"rmguard/hook/rule"
	"rmguard/hook/turns"
)

// chatCommands may be typed as a prompt.
var chatCommands = []string{"rewind", "redo", "history", "checkpoint", "restore"}

const (
	// chatLines bounds an answer, and chatEntries the history that a plain command lists.
	chatLines   = 60
	chatEntries = 10
	// A longer text that happens to parse is a sentence for the model.
	longestTyped = 8
	// longestBareName is in words. A longer name of a checkpoint takes quotes.
	longestBareName = 4
)

// answerTyped runs a command that a person has typed as a prompt. Anything that is not clearly one goes on to the model.
func answerTyped(typed turns.Typed) (output string, isCommand bool) {
	arguments := typed.Arguments
	if runtime.GOOS == "windows" {
		arguments = strings.ReplaceAll(arguments, `\`, "/")
	}
	splitter := shellwords.NewParser()
	words, err := splitter.Parse(arguments)
	isWhole := err == nil && splitter.Position < 0
	isShort := 0 < len(words) && len(words) <= longestTyped
	if !isWhole || !isShort || !slices.Contains(chatCommands, words[0]) || strings.HasSuffix(arguments, "?") {
		return "", false
	}
	if slices.Contains(words, "--help") || slices.Contains(words, "-h") { // on which the parser would end the process
		return "", false
	}
	var commands cli
	parsed, err := newParser(&commands).Parse(words)
	if err != nil {
		isMistyped := len(words) == 1 || strings.HasPrefix(words[1], "--") && len(words) <= 3
		return "rmguard: " + rule.Printable(err.Error()), isMistyped
	}
	if os.Chdir(typed.Cwd) != nil {
		_ = os.Setenv("PWD", typed.Cwd) // a folder that is gone is still the one that is meant
	}
	commands.History.Number = cmp.Or(commands.History.Number, chatEntries)
	var text strings.Builder
	out := term.Output{Writer: &text}
	a := &app{out: out, err: out, chat: &typed}
	if a.readsAsSentence(&commands.undoCommands) {
		return "", false
	}
	text.Reset()
	a.exitCodeOf(parsed.Run(a))
	lines := strings.Split(strings.TrimSpace(text.String()), "\n")
	if len(lines) > chatLines {
		lines = slices.Replace(lines, chatLines-10, len(lines)-9, "...")
	}
	return strings.Join(lines, "\n"), true
}

// readsAsSentence tells "rmguard rewind please" or "rmguard restore lost my notes", which parse, from a command. There an
// argument is an id, a time, or a path by its looks or by what is known.
func (a *app) readsAsSentence(commands *undoCommands) (isSentence bool) {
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
	_ = a.withArchive(func(ar *archive) error { // the command itself says what is wrong with the store
		isSentence = slices.ContainsFunc(words, func(word string) bool { return !ar.isPath(word) && !ar.isPoint(word) })
		return nil
	})
	return isSentence
}
