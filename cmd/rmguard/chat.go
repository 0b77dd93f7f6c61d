package main

import (
	"cmp"
	"os"
	"runtime"
	"slices"
	"strings"

	shellwords "github.com/mattn/go-shellwords"

	"rmguard/cmd/internal/term"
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
	if !isWhole || len(words) == 0 || len(words) > longestTyped || !slices.Contains(chatCommands, words[0]) || strings.HasSuffix(arguments, "?") {
		return "", false
	}
	if slices.Contains(words, "--help") || slices.Contains(words, "-h") { // on which the parser would end the process
		return "", false
	}
	var commands cli
	parsed, err := newParser(&commands).Parse(words)
	if err != nil || os.Chdir(typed.Cwd) != nil && os.Setenv("PWD", typed.Cwd) != nil {
		return "", false
	}
	commands.History.Number = cmp.Or(commands.History.Number, chatEntries)
	var text strings.Builder
	out := term.Output{Writer: &text}
	a := &app{out: out, err: out, chat: &typed}
	a.exitCodeOf(parsed.Run(a))
	lines := strings.Split(strings.TrimSpace(text.String()), "\n")
	if len(lines) > chatLines {
		lines = slices.Replace(lines, chatLines-10, len(lines)-9, "...")
	}
	return strings.Join(lines, "\n"), true
}
