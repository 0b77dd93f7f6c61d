package agent

import (
	"strings"

	"rmguard/hook/payload"
	"rmguard/shells/paths"
)

// The agents' file tools differ only in what they call these fields.

func pathOf(input payload.Value) payload.Value {
	return input.First("file_path", "notebook_path", "filePath", "path", "target_file")
}

func contentOf(input payload.Value) payload.Value {
	return input.First("content", "file_text", "contents")
}

func replacementOf(input payload.Value) (edit Replacement, given bool) {
	before := input.First("old_string", "old_str", "oldString", "oldText", "old_text")
	after := input.First("new_string", "new_str", "newString", "newText", "new_text")
	everywhere := input.First("replace_all", "replaceAll", "allow_multiple", "change_all")
	return Replacement{Old: before.Text(), New: after.Text(), Everywhere: everywhere.IsTrue()}, before.IsText()
}

// envelope returns the patch that the tool was given, if it was given one.
func (c *Call) envelope() payload.Value {
	if c.input.IsText() {
		return c.input
	}
	patch := c.input.First("patchText", "patch", "input", "command")
	if pathOf(c.input).Text() != "" && !strings.Contains(patch.Text(), headerMark) {
		return nil
	}
	return patch
}

func (c *Call) checkFileTool() payload.Problem {
	if c.Kind.ChangesFiles() && pathOf(c.input).Text() == "" && !c.envelope().IsText() {
		return "its path is missing, or is not a string"
	}
	return ""
}

func (c *Call) files(m paths.Machine, cwd string) []FileChange {
	var changes []FileChange
	if patch := c.envelope(); patch.IsText() {
		changes = readPatch(m, cwd, patch.Text())
	} else {
		change := c.change()
		for _, change.Path = range c.candidates(m, cwd, change.Typed) {
			changes = append(changes, change)
		}
	}
	for i := range changes {
		changes[i].Partial = changes[i].Partial || c.payload.Shortened || c.cut
	}
	return changes
}

// change reads the call of a tool that names one file.
func (c *Call) change() FileChange {
	change := FileChange{Kind: Edit, Typed: pathOf(c.input).Text()}
	if c.Kind == DeleteTool {
		change.Kind = Delete
		return change
	}
	if edit, given := replacementOf(c.input); given {
		change.Edits = []Replacement{edit}
	}
	for item := range c.input.First("edits", "changes").Items() {
		edit, given := replacementOf(item)
		change.Edits, change.Partial = append(change.Edits, edit), change.Partial || !given
	}
	switch content := contentOf(c.input); {
	case len(change.Edits) == 1 && change.Edits[0].Old == "": // how the edit tools write a whole file
		change.Kind, change.Content, change.Edits = Write, change.Edits[0].New, nil
	case len(change.Edits) > 0:
	case c.Kind == WriteTool:
		change.Kind, change.Content, change.Partial = Write, content.Text(), !content.IsText()
	default:
		change.Partial = true
	}
	return change
}
