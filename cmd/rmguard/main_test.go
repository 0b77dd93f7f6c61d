package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	for _, command := range kong.Must(&cli{}).Model.Children {
		shows := func(node *kong.Node) bool { return strings.Contains(node.Detail, "rmguard "+command.Name) }
		if !command.Hidden && !shows(command) && !slices.ContainsFunc(command.Children, shows) {
			t.Errorf("rmguard %s --help has no example", command.Name)
		}
	}
}

func TestEveryCommandIsListedUnderATask(t *testing.T) {
	for _, command := range newParser(&cli{}).Model.Children {
		if !command.Hidden && command.Group == nil {
			t.Errorf("rmguard %s belongs to no task", command.Name)
		}
	}
}
