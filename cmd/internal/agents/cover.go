package agents

import "strings"

// Cover is one kind of protection.
type Cover string

// The kinds.
const (
	ShellCommands Cover = "shell"
	FileTools     Cover = "file-tools"
	Checkpoints   Cover = "checkpoints"
	// CallPoints are the points around each call, with the tools that are neither a shell nor a file tool.
	CallPoints Cover = "call-points"
)

func (r role) cover() Cover {
	switch r {
	case shellRole:
		return ShellCommands
	case filesRole:
		return FileTools
	case promptRole, endRole, startRole:
		return Checkpoints
	}
	return CallPoints
}

// String is the cover in words.
func (c Cover) String() string { return strings.ReplaceAll(string(c), "-", " ") }

func coversOf(roles []role) (covers []Cover) {
	for _, r := range roles {
		if r != noticeRole { // which protects nothing
			covers = appendNew(covers, r.cover())
		}
	}
	return covers
}

// JoinCovers lists covers in words.
func JoinCovers(covers []Cover, separator string) string {
	words := make([]string, len(covers))
	for i, cover := range covers {
		words[i] = cover.String()
	}
	return strings.Join(words, separator)
}

// ListCovers lists covers as a sentence does.
func ListCovers(covers []Cover) string {
	if len(covers) < 3 {
		return JoinCovers(covers, " and ")
	}
	return JoinCovers(covers[:len(covers)-1], ", ") + " and " + covers[len(covers)-1].String()
}
