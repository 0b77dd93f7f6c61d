package agent

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rmguard/testdata/testkit"
)

func readFromRoot(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testkit.Root(), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTheTableOfAgentsIsTrue(t *testing.T) {
	_, table, _ := strings.Cut(readFromRoot(t, "docs/reference/agents.md"), "| Name | Agent | Turns | After | Told | Line | Allow | Dialog | Checked |")
	table, _, _ = strings.Cut(table, "- **Turns**")
	tools := readFromRoot(t, ".ci/tools")
	var listed []Name
	for line := range strings.Lines(table) {
		cells := strings.Split(strings.Trim(line, "| \r\n"), " | ")
		if !strings.HasPrefix(cells[0], "`") {
			continue
		}
		a := Name(strings.Trim(cells[0], "`")).Record()
		if listed = append(listed, a.Name); cells[1] != a.Title {
			t.Errorf("%s is called %q", cells[0], a.Title)
		}
		if len(a.ToolNames(ToolKind.RunsCommand)) == 0 || len(a.ToolNames(ToolKind.ChangesFiles)) == 0 {
			t.Errorf("%s lacks a shell or a file tool", a.Name)
		}
		facts := []bool{
			a.PromptEvent != "" && a.EndEvent != "", a.AfterEvent != "",
			a.Replies.Context != "", a.Replies.Line != "", a.Replies.Swallow != "", a.Replies.Ask != "",
		}
		for i, fact := range facts {
			if strings.HasPrefix(cells[2+i], "yes") != fact {
				t.Errorf("%s: column %d says %q", a.Name, 3+i, cells[2+i])
			}
		}
		versions := regexp.MustCompile(`\d[\d.]+`).FindAllString(cells[8], -1)
		if (cells[8] == "not run") != (len(versions) == 0) {
			t.Errorf("%s: %q is neither a version nor \"not run\"", a.Name, cells[8])
		}
		for _, version := range versions {
			if !strings.Contains(tools, "@"+version) {
				t.Errorf("the tests do not run %s %s", a.Name, version)
			}
		}
	}
	for _, record := range All() {
		if !slices.Contains(listed, record.Name) {
			t.Errorf("the table lacks %s", record.Name)
		}
	}
}
