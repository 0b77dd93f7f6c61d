package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// tasks orders the commands in --help by what a person has come to do.
var tasks = []struct{ title, commands string }{
	{"Get something back", "find browse history show diff restore rewind redo undo"},
	{"Choose what is kept", "checkpoint keep forget"},
	{"Get past a refusal", "allow check log suspend resume trash"},
	{"Set up", "install doctor status update uninstall completion"},
	{"Choose what is guarded", "protect config packs rules scan"},
	{"About this build", "version verify bench"},
}

func newParser(commands *cli) *kong.Kong {
	return kong.Must(commands, kong.Name("rmguard"), kong.PostBuild(groupByTask),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.Description("Refuses what an AI coding agent could not take back, and saves the rest."))
}

func groupByTask(parser *kong.Kong) error {
	var order []string
	groups := map[string]*kong.Group{}
	for _, task := range tasks {
		for name := range strings.FieldsSeq(task.commands) {
			order = append(order, name)
			groups[name] = &kong.Group{Key: task.title, Title: task.title + ":"}
		}
	}
	commands := parser.Model.Children
	for _, command := range commands {
		command.Group = groups[command.Name]
	}
	slices.SortStableFunc(commands, func(a, b *kong.Node) int { return slices.Index(order, a.Name) - slices.Index(order, b.Name) })
	return nil
}
