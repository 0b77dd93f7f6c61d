package turnstate

import (
	"path"
	"strconv"
	"strings"
)

const marksHeader = "rmguard-marks 1"

// Owner says whose the uncommitted content at a path is. A folder's owner holds for all below it that has none.
type Owner byte

// The owners.
const (
	Nobody  Owner = 'c' // all is committed, as far as no deeper mark says otherwise
	Agent   Owner = 'o' // this session
	Foreign Owner = 'f' // a person, another session, or not known
)

// Mark is what is known of one path.
type Mark struct {
	Owner Owner
	// Stamp recognises a foreign file after it was renamed. It is "" for anything else.
	Stamp string
}

// Marks holds a mark for each path with uncommitted content. Paths are relative to the workspace, which is ".", with
// forward slashes.
type Marks map[string]Mark

// StampOf returns what stays the same when a file is renamed.
func StampOf(size, modified int64) string {
	return strconv.FormatInt(size, 36) + "@" + strconv.FormatInt(modified, 36)
}

// OwnerOf returns the nearest mark's owner. With no mark at all, everything is foreign.
func (m Marks) OwnerOf(relative string) Owner {
	for {
		if mark, found := m[relative]; found {
			return mark.Owner
		}
		parent := path.Dir(relative)
		if parent == relative {
			return Foreign
		}
		relative = parent
	}
}

// Marks returns the marks that were made for a turn, and none if they are another turn's.
func (s Session) Marks(turn string) Marks {
	fields := s.read(".marks", marksHeader)
	marks := make(Marks, len(fields))
	if len(fields) == 0 || fields[0] != turn {
		return marks
	}
	for _, field := range fields[1:] {
		if head, relative, found := strings.Cut(field, " "); found && head != "" {
			marks[relative] = Mark{Owner(head[0]), head[1:]}
		}
	}
	return marks
}

// SetMarks records the marks of a turn.
func (s Session) SetMarks(turn string, marks Marks) error {
	fields := append(make([]string, 0, len(marks)+1), turn)
	for relative, mark := range marks {
		fields = append(fields, string(mark.Owner)+mark.Stamp+" "+relative)
	}
	return s.write(".marks", marksHeader, fields)
}
