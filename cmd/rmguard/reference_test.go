package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"rmguard/testdata/testkit"
)

var rewriteReference = flag.Bool("rewrite", false, "rewrite docs/reference/commands.md")

const referenceStart = `# Commands

<!-- Generated from the help texts by: go test ./cmd/rmguard -run Reference -rewrite -->

Every command exits with 0 for success, 1 when the answer is no (refused, unprotected, declined), and 2 for a usage error or
a failure. Output is coloured only at a terminal, and never with ` + "`NO_COLOR`" + ` set.
`

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	page, task := referenceStart, ""
	for _, command := range newParser(&cli{}).Model.Children {
		if command.Hidden {
			continue
		}
		if command.Group.Key != task {
			task = command.Group.Key
			page += "\n## " + task + "\n"
		}
		page += describeCommand(command)
	}
	file := filepath.Join(testkit.Root(), "docs", "reference", "commands.md")
	if *rewriteReference {
		testkit.WriteFile(t, file, page)
	}
	if written, _ := os.ReadFile(file); string(written) != page {
		t.Error("docs/reference/commands.md is out of date; run this test with -rewrite")
	}
}

func describeCommand(command *kong.Node) string {
	usage := command.FullPath()
	var rows []string
	row := func(name, help string) {
		rows = append(rows, strings.NewReplacer("|", `\|`, "\t", " | ").Replace("\t`"+name+"`\t"+help+"\t"))
	}
	for _, argument := range command.Positional {
		usage += " " + argument.Summary()
		row(argument.Summary(), argument.Help)
	}
	for _, option := range command.Flags {
		if !option.Hidden {
			row(option.String(), option.Help)
		}
	}
	text := fmt.Sprintf("\n%s %s\n\n%s\n", strings.Repeat("#", 3+command.Depth()), command.FullPath(), command.Help)
	if len(rows) > 0 {
		text += "\n| `" + usage + "` | |\n|---|---|\n"
	}
	for _, line := range rows {
		text += strings.TrimSpace(line) + "\n"
	}
	if command.Detail != "" {
		text += "\n```text\n" + strings.TrimSpace(command.Detail) + "\n```\n"
	}
	for _, child := range command.Children {
		text += describeCommand(child)
	}
	return text
}
