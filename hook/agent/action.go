package agent

import (
	"strings"

	"rmguard/shells"
)

// Action is what an agent is about to do: run a command, or change files with a tool of its own.
// Its paths are canonical, with links unresolved, and "" when they are not known.
type Action struct {
	Agent          Name
	Session        string // for a subagent's call, its parent's where the payload tells
	CallID         string // "" in an agent that has no ids
	Cwd, Workspace string
	// MayAsk says that the reply "ask" opens a dialog: the agent is surely one that has it, and the config agrees.
	MayAsk bool
	// Background says that what the call starts may go on after its end.
	Background bool

	Command string
	Dialect shells.Dialect
	Script  string // the file on disk that Command comes from, if any

	Tool string // the agent's name for the tool
	// Files are a file tool's changes, in order.
	Files []FileChange
	// Named are the paths in an OpaqueTool's input, which need not exist.
	Named []string
}

// Text is the action as a person is shown it: the command, or the tool and its files.
func (a *Action) Text() string {
	if a.Command != "" {
		return a.Command
	}
	words := []string{a.Tool}
	for i := range a.Files {
		words = append(words, a.Files[i].Typed)
	}
	return strings.Join(words, " ")
}

// ChangeKind is what a file tool does to a file.
type ChangeKind uint8

// The kinds of change. Most agents write in place, so a hard link is no copy of a file that is written or edited.
const (
	Write  ChangeKind = iota // creates Path, or replaces all of it
	Edit                     // changes part of Path
	Delete                   // removes Path
	Move                     // removes Path, and creates or replaces To with its content after Edits
)

func (k ChangeKind) String() string { return [...]string{"write", "edit", "delete", "move"}[k] }

// FileChange is one file's part in a file tool's call.
type FileChange struct {
	Kind     ChangeKind
	Path, To string
	Typed    string // Path as the agent gave it

	Content string        // of a Write
	Edits   []Replacement // of an Edit or a Move
	// Partial says that Content and Edits do not tell the result: the text was too long to keep, or it is a notebook's cell.
	Partial bool
}

// Replacement puts New where Old first stands. An empty Old adds New at the end.
type Replacement struct {
	Old, New   string
	Everywhere bool
}

// Apply returns what the file will hold, given what it holds now. The result is not known when a text to replace is
// not there as given, since agents then try looser matches.
func (c *FileChange) Apply(before string) (after string, known bool) {
	switch c.Kind {
	case Write:
		return c.Content, !c.Partial
	case Delete:
		return "", true
	}
	after = before
	for _, edit := range c.Edits {
		if !strings.Contains(after, edit.Old) {
			after = strings.ReplaceAll(after, "\r\n", "\n")
		}
		switch {
		case edit.Old == "":
			after += edit.New
		case !strings.Contains(after, edit.Old):
			return "", false
		case edit.Everywhere:
			after = strings.ReplaceAll(after, edit.Old, edit.New)
		default:
			after = strings.Replace(after, edit.Old, edit.New, 1)
		}
	}
	return after, !c.Partial
}
