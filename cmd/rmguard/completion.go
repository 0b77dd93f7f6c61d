package main

import (
	"embed"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// The scripts only relay the words typed to completeCommand, so a saved one stays right after an update.
//
//go:embed completions
var completionScripts embed.FS

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"bash, zsh, fish or powershell."`
}

func (completionCommand) Help() string {
	return `Put your shell's line in its start-up file.

Examples:

    eval "$(rmguard completion bash)"
    source <(rmguard completion zsh)
    rmguard completion fish | source
    rmguard completion powershell | Out-String | Invoke-Expression`
}

func (c completionCommand) Run(a *app) error {
	script, err := completionScripts.ReadFile("completions/" + c.Shell)
	if err == nil {
		_, err = a.out.Write(script)
	}
	return err
}

// completeCommand prints the candidates for the last word, each with a tab and its help. That word comes behind a
// colon, because Windows PowerShell drops empty arguments.
type completeCommand struct {
	Words []string `arg:""`
}

func (c completeCommand) Run(a *app, parsed *kong.Context) error { //nolint:unparam // kong needs the result
	last := len(c.Words) - 1
	current := strings.TrimPrefix(c.Words[last], ":")
	for _, found := range candidates(parsed.Model.Node, c.Words[:last], current) {
		if strings.HasPrefix(found.word, current) {
			a.out.Printf("%s\t%s\n", found.word, found.help)
		}
	}
	return nil
}

type candidate struct{ word, help string }

func candidates(node *kong.Node, before []string, current string) (found []candidate) {
	var awaited *kong.Flag // the flag whose value comes next
	position := 0
	for _, word := range before {
		child := slices.IndexFunc(node.Children, func(n *kong.Node) bool { return n.Name == word || slices.Contains(n.Aliases, word) })
		switch {
		case word == "=": // bash makes three words of --flag=value
		case awaited != nil:
			awaited = nil
		case strings.HasPrefix(word, "-"):
			awaited = flagWithValue(node, word)
		case child >= 0:
			node = node.Children[child]
		default:
			position++
		}
	}
	name, _, joined := strings.Cut(current, "=")
	switch {
	case awaited != nil:
		return choices("", awaited.Value)
	case joined && flagWithValue(node, name) != nil:
		return choices(name+"=", flagWithValue(node, name).Value)
	case strings.HasPrefix(current, "-"):
		for _, flag := range slices.Concat(node.AllFlags(true)...) {
			found = append(found, candidate{"--" + flag.Name, flag.Help})
		}
	case position < len(node.Positional):
		return choices("", node.Positional[position])
	case len(node.Positional) > 0 && node.Positional[len(node.Positional)-1].IsCumulative():
		return choices("", node.Positional[len(node.Positional)-1])
	default:
		for _, child := range node.Children {
			if !child.Hidden {
				found = append(found, candidate{child.Name, child.Help})
			}
		}
	}
	return found
}

func flagWithValue(node *kong.Node, word string) *kong.Flag {
	for _, flag := range slices.Concat(node.AllFlags(false)...) {
		if (word == "--"+flag.Name || word == "-"+string(flag.Short)) && !flag.IsBool() && !flag.IsCounter() {
			return flag
		}
	}
	return nil
}

func choices(prefix string, value *kong.Value) (found []candidate) {
	for _, choice := range value.EnumSlice() {
		if choice != "" {
			found = append(found, candidate{word: prefix + choice})
		}
	}
	return found
}
