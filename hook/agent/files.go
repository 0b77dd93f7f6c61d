package agent

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/hook/payload"
	"rmguard/shells/paths"
)

// The agents' file tools differ only in what they call these fields.

func pathOf(input payload.Value) payload.Value {
	return input.First("file_path", "notebook_path", "filePath", "path", "target_file", "TargetFile")
}

// typedPath also takes an item of a list of paths.
func typedPath(input payload.Value) string { return cmp.Or(input.Text(), pathOf(input).Text()) }

func contentOf(input payload.Value) payload.Value {
	return input.First("content", "file_text", "contents", "file_content", "CodeContent")
}

func replacementOf(input payload.Value) (edit Replacement, given bool) {
	before := input.First("old_string", "old_str", "oldString", "oldText", "old_text", "before", "TargetContent")
	after := input.First("new_string", "new_str", "newString", "newText", "new_text", "after", "ReplacementContent")
	everywhere := input.First("replace_all", "replaceAll", "allow_multiple", "change_all", "AllowMultiple")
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

// fileInputs has one part of the input for each file, since some tools take several.
func (c *Call) fileInputs() []payload.Value {
	if list := c.input.First("replacements", "file_paths"); len(list) > 1 {
		return slices.Collect(list.Items())
	}
	return []payload.Value{c.input}
}

func (c *Call) checkFileTool() payload.Problem {
	if !c.Kind.ChangesFiles() || c.envelope().IsText() || pathOf(c.input).Text() != "" {
		return ""
	}
	if slices.ContainsFunc(c.fileInputs(), func(input payload.Value) bool { return typedPath(input) == "" }) {
		return "its path is missing, or is not a string"
	}
	return ""
}

func (c *Call) files(m paths.Machine, cwd string) []FileChange {
	var changes []FileChange
	if patch := c.envelope(); patch.IsText() {
		changes = readPatch(m, cwd, patch.Text())
	} else {
		for _, input := range c.fileInputs() {
			change := c.change(input)
			for _, change.Path = range c.candidates(m, cwd, change.Typed) {
				changes = addChange(changes, change)
			}
		}
	}
	for i := range changes {
		changes[i].Partial = changes[i].Partial || c.payload.Shortened || c.cut
	}
	return changes
}

// addChange joins the edits of one file, since only together do they tell what it will hold.
func addChange(changes []FileChange, change FileChange) []FileChange {
	at := slices.IndexFunc(changes, func(earlier FileChange) bool { return earlier.Path == change.Path })
	if at < 0 || changes[at].Kind != Edit || change.Kind != Edit {
		return append(changes, change)
	}
	changes[at].Edits = append(changes[at].Edits, change.Edits...)
	changes[at].Partial = changes[at].Partial || change.Partial
	return changes
}

// change reads the input about one file.
func (c *Call) change(input payload.Value) FileChange {
	change := FileChange{Kind: Edit, Typed: typedPath(input)}
	if c.Kind == DeleteTool {
		change.Kind = Delete
		return change
	}
	if edit, given := replacementOf(input); given {
		change.Edits = []Replacement{edit}
	}
	for item := range input.First("edits", "changes", "ReplacementChunks").Items() {
		edit, given := replacementOf(item)
		change.Edits, change.Partial = append(change.Edits, edit), change.Partial || !given
	}
	switch content := contentOf(input); {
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
