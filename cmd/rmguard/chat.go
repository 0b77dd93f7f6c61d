package main

import (
	"cmp"
	"os"
	"runtime"
	"slices"
	"strings"

	shellwords "github.com/mattn/go-shellwords"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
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
	con := &console.Console{Out: out, Err: out, Chat: &typed}
	if commands.ReadsAsSentence(con) {
		return "", false
	}
	text.Reset()
	con.ExitCodeOf(parsed.Run(con))
	lines := strings.Split(strings.TrimSpace(text.String()), "\n")
	if len(lines) > chatLines {
		lines = slices.Replace(lines, chatLines-10, len(lines)-9, "...")
	}
	return strings.Join(lines, "\n"), true
}
