package agents

import (
	"cmp"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
)

// timeoutSeconds leaves room for the hook's own deadline of 5 s, since a hook that an agent times out refuses nothing.
const timeoutSeconds = 10

// entry is one hook in an agent's settings. It has every field that any agent reads to decide whether and how to run it.
type entry struct {
	Type             string    `json:"type,omitempty"`
	Matcher          string    `json:"matcher,omitempty"`
	Command          string    `json:"command,omitempty"`
	Exec             string    `json:"exec,omitempty"`
	Args             *[]string `json:"args,omitempty"`
	Shell            string    `json:"shell,omitempty"`
	Timeout          int       `json:"timeout,omitempty"`
	TimeoutSec       int       `json:"timeoutSec,omitempty"`
	OnFailure        string    `json:"onFailure,omitempty"`
	FailClosed       bool      `json:"failClosed,omitempty"`
	HermesFailClosed bool      `json:"fail_closed,omitempty"`

	// We write none of these.
	Async          bool   `json:"async,omitempty"`
	If             string `json:"if,omitempty"`
	CommandWindows string `json:"commandWindows,omitempty"`
	StatusMessage  string `json:"statusMessage,omitempty"`
	Name           string `json:"name,omitempty"`
}

func argumentList(options []string) *[]string { return new(append([]string{}, options...)) }

// asGoodAs allows a user to have labelled the entry or given it more time.
func (e entry) asGoodAs(want entry) bool {
	e.Timeout, e.TimeoutSec = min(e.Timeout, want.Timeout), min(e.TimeoutSec, want.TimeoutSec)
	e.Name, e.StatusMessage = "", ""
	return reflect.DeepEqual(e, want)
}

var windowsSeparator = regexp.MustCompile(`\\([\w.])`)

// words splits the first command of an entry, far enough to see which program it starts.
func (e entry) words() []string {
	switch {
	case e.Args != nil:
		return append([]string{cmp.Or(e.Exec, e.Command)}, *e.Args...)
	case e.Exec != "":
		return []string{e.Exec}
	}
	command := strings.TrimPrefix(strings.TrimSpace(e.Command), "& ")
	words, _ := shellwords.Parse(windowsSeparator.ReplaceAllString(command, "/$1"))
	return words
}

func (e entry) ours() bool {
	words := e.words()
	return len(words) > 0 && strings.TrimSuffix(path.Base(strings.ReplaceAll(words[0], `\`, "/")), ".exe") == hookName
}

// options returns the one option that a user may give the hook, which install then keeps.
func (e entry) options() []string {
	words := e.words()
	if len(words) == 3 && words[1] == "--shell" && slices.Contains([]string{"posix", "powershell", "cmd"}, words[2]) {
		return words[1:]
	}
	return nil
}
