package agents

import (
	"cmp"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mattn/go-shellwords"

	"rmguard/shells"
)

// entry is one hook in an agent's settings. It has every field that any agent reads to decide whether and how to run it.
type entry struct {
	Type             string    `json:"type,omitempty"`
	Matcher          string    `json:"matcher,omitempty"`
	Command          string    `json:"command,omitempty"`
	CommandWindows   string    `json:"commandWindows,omitempty"`
	Bash             string    `json:"bash,omitempty"`
	PowerShell       string    `json:"powershell,omitempty"`
	Exec             string    `json:"exec,omitempty"`
	Args             *[]string `json:"args,omitempty"`
	Shell            string    `json:"shell,omitempty"`
	Timeout          int       `json:"timeout,omitempty"`
	TimeoutSec       int       `json:"timeoutSec,omitempty"`
	OnFailure        string    `json:"onFailure,omitempty"`
	FailClosed       bool      `json:"failClosed,omitempty"`
	HermesFailClosed bool      `json:"fail_closed,omitempty"`
	ShowOutput       bool      `json:"show_output,omitempty"`

	// We write none of these.
	Async         bool   `json:"async,omitempty"`
	If            string `json:"if,omitempty"`
	CommandRegex  string `json:"commandRegex,omitempty"`
	StatusMessage string `json:"statusMessage,omitempty"`
	Name          string `json:"name,omitempty"`
}

// asGoodAs allows a user to have labelled the entry or given it more time.
func (e entry) asGoodAs(want entry) bool {
	e.Timeout, e.TimeoutSec = min(e.Timeout, want.Timeout), min(e.TimeoutSec, want.TimeoutSec)
	e.Name, e.StatusMessage = "", ""
	return reflect.DeepEqual(e, want)
}

var windowsSeparator = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\([\w.])`)
})

// text is the command of an entry that goes through a shell.
func (e entry) text() string { return strings.TrimSpace(cmp.Or(e.Command, e.Bash, e.PowerShell)) }

// words splits the first command of an entry, far enough to see which program it starts.
func (e entry) words() []string {
	switch {
	case e.Args != nil:
		return append([]string{cmp.Or(e.Exec, e.Command)}, *e.Args...)
	case e.Exec != "":
		return []string{e.Exec}
	}
	command := e.text()
	for _, lead := range []string{posixWatchMark, posixExec, powerShellTry, "& ", programVariable + "="} {
		command = strings.TrimPrefix(command, lead)
	}
	words, _ := shellwords.Parse(windowsSeparator().ReplaceAllString(command, "/$1"))
	return words
}

// ours reports whether the entry starts the hook, or hands a turn to the CLI.
func (e entry) ours() bool {
	if e.isNotice() {
		return true
	}
	words := e.words()
	if len(words) == 0 {
		return false
	}
	program := strings.TrimSuffix(path.Base(strings.ReplaceAll(words[0], `\`, "/")), ".exe")
	isBare := e.Args != nil && len(*e.Args) == 0
	takesTurn := isBare || slices.Contains(words, turnCommand) || strings.Contains(e.text(), " "+turnCommand+" ")
	return program == hookName || program == cliName && takesTurn
}

// marksWatch reports whether the entry tells the hook that it must not block.
func (e entry) marksWatch() bool {
	return slices.Contains(e.words(), watchFlag) || strings.Contains(e.text(), posixWatchMark)
}

// mentionsUs is a quick test that a text may hold something that install wrote.
func mentionsUs(text string) bool {
	return strings.Contains(text, hookName) || strings.Contains(text, turnCommand) || strings.Contains(text, pathMark)
}

// shellOption returns the one option that a user may give the hook, which install then keeps.
func (e entry) shellOption() []string {
	words := e.words()
	for i, word := range words {
		option := words[i : i+1]
		name, joined := strings.CutPrefix(word, shellFlag+"=")
		if word == shellFlag && i+1 < len(words) {
			option, name = words[i:i+2], words[i+1]
		} else if !joined {
			continue
		}
		if _, known := shells.ParseDialect(name); known {
			return option
		}
	}
	return nil
}
