package main

import (
	"embed"
	"slices"
	"strings"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/wayback"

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

func (c completionCommand) Run(con *console.Console) error {
	script, err := completionScripts.ReadFile("completions/" + c.Shell)
	if err == nil {
		_, err = con.Out.Write(script)
	}
	return err
}

// completeCommand prints the candidates for the last word, each with a tab and its help. That word comes behind a
// colon, because Windows PowerShell drops empty arguments.
//
// A script names its shell first, as in "@zsh". Then saved paths and ids are offered too, spelled for that shell, and a first
// line says whether files should be added. A script from before that would insert them unquoted, so it gets none.
type completeCommand struct {
	Words []string `arg:""`
}

func (c completeCommand) Run(con *console.Console, parsed *kong.Context) error { //nolint:unparam // kong needs the result
	words, last := c.Words, len(c.Words)-1
	shell, isNamed := strings.CutPrefix(words[0], "@")
	isNamed = isNamed && last > 0
	if isNamed {
		words = words[1:]
	}
	line := typedLine{before: words[:len(words)-1], current: strings.TrimPrefix(c.Words[last], ":")}
	if isNamed && shell == "bash" {
		line = readBashLine(strings.Join(line.before, " "), line.current)
	}
	found, slot := candidates(parsed.Model.Node, line.before, line.current)
	if isNamed {
		found = append(found, slot.saved(con, line.current)...)
	}
	found = slices.DeleteFunc(found, func(c candidate) bool { return !strings.HasPrefix(c.Word, line.current) })
	spell := func(word string) string { return word }
	if isNamed {
		spell = line.spellingFor(shell)
		wantsFiles := len(found) == 0 || slot.takes("path")
		if shell == "bash" && wantsFiles && len(found) > 0 { // which adds its own only where there are no others
			found = append(found, wayback.FilesStarting(line.current)...)
		}
		con.Out.Printf("%t\n", wantsFiles)
	}
	for _, one := range found {
		if word := spell(one.Word); word != "" {
			con.Out.Printf("%s\t%s\n", word, one.Help)
		}
	}
	return nil
}

type candidate = wayback.Candidate

// slot is the argument or the flag's value that is being typed. prefix is the flag, where it is in the same word.
type slot struct {
	value  *kong.Value
	prefix string
}

// takes reads the value's tag, such as complete:"path,id".
func (s slot) takes(kind string) bool {
	return s.value != nil && slices.Contains(strings.Split(s.value.Tag.Get("complete"), ","), kind)
}

func (s slot) saved(con *console.Console, current string) []candidate {
	wanted := wayback.Wanted{Path: s.takes("path"), ID: s.takes("id")}
	wanted.Name = wanted.ID && (s.value.Flag != nil || wanted.Path)
	found := wayback.SavedCandidates(con, wanted, strings.TrimPrefix(current, s.prefix))
	for i := range found {
		found[i].Word = s.prefix + found[i].Word
	}
	return found
}

func candidates(node *kong.Node, before []string, current string) (found []candidate, at slot) {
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
		at.value = awaited.Value
	case joined && flagWithValue(node, name) != nil:
		at = slot{flagWithValue(node, name).Value, name + "="}
	case strings.HasPrefix(current, "-"):
		for _, flag := range slices.Concat(node.AllFlags(true)...) {
			found = append(found, candidate{Word: "--" + flag.Name, Help: flag.Help})
		}
	case position < len(node.Positional):
		at.value = node.Positional[position]
	case len(node.Positional) > 0 && node.Positional[len(node.Positional)-1].IsCumulative():
		at.value = node.Positional[len(node.Positional)-1]
	default:
		for _, child := range node.Children {
			if !child.Hidden {
				found = append(found, candidate{Word: child.Name, Help: child.Help})
			}
		}
	}
	if at.value != nil {
		found = choices(at.prefix, at.value)
	}
	return found, at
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
			found = append(found, candidate{Word: prefix + choice})
		}
	}
	return found
}
