package agent

import (
	"slices"
	"strings"
	"testing"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// summary gives each change's kind and paths, and what it makes of a file that holds "one\ntwo\none\n".
func summary(changes []FileChange) string {
	var lines []string
	for _, change := range changes {
		after, known := change.Apply("one\ntwo\none\n")
		if !known {
			after = "?"
		}
		fields := []string{change.Kind.String(), change.Path, change.To, strings.ReplaceAll(after, "\n", "|")}
		lines = append(lines, strings.Join(slices.DeleteFunc(fields, func(field string) bool { return field == "" }), " "))
	}
	return strings.ReplaceAll(strings.Join(lines, "; "), app+"/", "")
}

const patch = `*** Begin Patch
*** Add File: new file.txt
+first
+*** Delete File: only text
*** Update File: src/a.go
@@ func main
 one
-two
+2
*** End of File
*** Update File: b
*** Move to: ../c
*** Delete File: ~/.ssh/id_ed25519
*** End Patch
`

const patchSummary = "write new file.txt first|*** Delete File: only text|; edit src/a.go one|2|one|; " +
	"move b /home/dev/code/c one|two|one|; delete /home/dev/.ssh/id_ed25519"

func TestFileToolsBecomeChanges(t *testing.T) {
	long := strings.Repeat("+a long file\n", 30000)
	for _, c := range []struct {
		from              Name
		tool, input, want string
	}{
		{Claude, "Write", `{"file_path":"` + app + `/a","content":"new"}`, "write a new"},
		{Claude, "Write", `{"content":` + quote(long) + `,"file_path":"a"}`, "write a ?"},
		{Claude, "Edit", `{"file_path":"a","old_string":"one","new_string":"1"}`, "edit a 1|two|one|"},
		{Claude, "Edit", `{"file_path":"a","old_string":"one","new_string":"1","replace_all":true}`, "edit a 1|two|1|"},
		{Claude, "Edit", `{"file_path":"a","old_string":"three","new_string":"3"}`, "edit a ?"},
		{Claude, "MultiEdit", `{"file_path":"a","edits":[{"old_string":"two","new_string":"2"},{"old_string":"2\n","new_string":""}]}`, "edit a one|one|"},
		{Claude, "NotebookEdit", `{"notebook_path":"n.ipynb","new_source":"x","edit_mode":"delete"}`, "edit n.ipynb ?"},
		{Qwen, "notebook_edit", `{"notebook_path":"n.ipynb","new_source":"x"}`, "edit n.ipynb ?"},
		{Copilot, "create", `{"path":"a","file_text":"new"}`, "write a new"},
		{Copilot, "edit", quote(`{"path":"a","old_str":"two","new_str":"2"}`), "edit a one|2|one|"},
		{OpenCode, "edit", `{"filePath":"a","oldString":"","newString":"new"}`, "write a new"},
		{Cursor, "Delete", `{"file_path":"` + app + `/a"}`, "delete a"},
		{Hermes, "patch", `{"mode":"replace","path":"~/a","old_string":"two","new_string":"2","patch":""}`, "edit /home/dev/a one|2|one|"},
		{Hermes, "patch", `{"mode":"patch","patch":"***Move  File: a -> b"}`, "move a b one|two|one|"},
		{Pi, "edit", `{"path":"a","edits":[{"oldText":"two","newText":"2"}]}`, "edit a one|2|one|"},
		{Cline, "editor", `{"path":"a","new_text":"2","insert_line":1}`, "edit a ?"},

		{Codex, "apply_patch", `{"command":` + quote(patch) + `}`, patchSummary},
		{Codex, "apply_patch", `{"command":` + quote(strings.ReplaceAll(patch, "\n", "\r\n")) + `}`, patchSummary},
		{Copilot, "apply_patch", quote(patch), patchSummary},
		{OpenCode, "apply_patch", `{"patchText":` + quote(patch) + `}`, patchSummary},
		{Cline, "apply_patch", `{"input":` + quote(patch) + `}`, patchSummary},
		{Codex, "apply_patch", `{"command":"*** Begin Patch\n  *** Delete File:  a  \r\n*** End Patch"}`, "delete a"},
		{Codex, "apply_patch", `{"command":"*** Update File: a\n*** Move to: ./a\n@@\n+3"}`, "edit a one|two|one|3|"},
		{Codex, "apply_patch", `{"command":` + quote("*** Add File: a\n"+long+"*** Delete File: b") + `}`, "write a ?; delete b"},
	} {
		action := actionOf(t, world(paths.Linux), Entry{}, payloadIn(app, c.from, c.tool, c.input))
		if got := summary(action.Files); got != c.want || action.Command != "" {
			t.Errorf("%s's %s %.100s:\ngot  %s\nwant %s", c.from, c.tool, c.input, got, c.want)
		}
	}
}

func TestAPatchThroughTheShell(t *testing.T) {
	for _, call := range []shells.Invocation{{Stdin: patch, Dir: app}, {Args: []string{patch}, Dir: app}} {
		if got := summary(PatchChanges(world(paths.Linux), &call)); got != patchSummary {
			t.Errorf("got %s", got)
		}
	}
	if got := PatchChanges(world(paths.Linux), &shells.Invocation{Stdin: "*** Delete File: " + shells.Unknown, Dir: app}); got[0].Path != "" {
		t.Errorf("a path that is not known: %+v", got)
	}
}

func TestGeminiLooksForAMissingFile(t *testing.T) {
	m := world(paths.Linux)
	m.Write(app+"/docs/notes.txt", "x")
	m.Write(app+"/node_modules/u.go", "x")
	for _, c := range []struct {
		from             Name
		tool, path, want string
	}{
		{Gemini, "replace", "u.go", "u.go src/util/u.go"},
		{Gemini, "replace", "util/u.go", "util/u.go src/util/u.go"},
		{Gemini, "replace", "other/u.go", "other/u.go"},
		{Gemini, "replace", "notes.txt", "notes.txt"},
		{Gemini, "replace", app + "/u.go", "u.go"},
		{Gemini, "write_file", "u.go", "u.go"},
		{Gemini, "write_file", "@notes.txt", "@notes.txt notes.txt"},
		{Qwen, "edit", "u.go", "u.go"},
	} {
		var found []string
		for _, change := range actionOf(t, m, Entry{}, payloadIn(app, c.from, c.tool, `{"file_path":`+quote(c.path)+`}`)).Files {
			found = append(found, strings.TrimPrefix(change.Path, app+"/"))
		}
		if got := strings.Join(found, " "); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}
