package prefilter

import (
	"strings"

	"rmguard/shells/gitargs"
	"rmguard/shells/internal/wordset"
)

// addGitWord knows the forms that only read or add, of the subcommands that can also destroy.
func (c *scannedCall) addGitWord(word string, shape wordShape) bool {
	takesVerb := c.git == "stash" || c.git == "worktree"
	switch {
	case c.expects == gitFolder:
		c.expects = gitSubcommand
		return shape != expandingWord
	case c.expects == gitReadingArgument:
		return !strings.Contains(word, "--output")
	case shape != bareWord:
		return false
	case c.expects == gitArgument && word[0] == '-':
		return wordset.Has(harmlessGitOptions(c.git), word)
	case c.expects == gitArgument && takesVerb:
		c.expects = anyWord
		return wordset.Has("list show push add", word)
	case c.expects == gitArgument:
		return word[0] != '+' && word[0] != ':'
	case word == "-C":
		c.expects = gitFolder
	case word == "--no-pager":
	case gitargs.IsHarmless(word) && word != "archive" && word != "bundle":
		c.expects = gitReadingArgument
	default:
		c.git, c.expects = word, gitArgument
		return wordset.Has("push branch stash worktree", word)
	}
	return true
}

func harmlessGitOptions(subcommand string) string {
	switch subcommand {
	case "push":
		return "-u -q --set-upstream --quiet --tags --follow-tags --no-verify --dry-run"
	case "branch":
		return "-a -r -v -vv -avv --all --list --show-current --contains --merged --no-merged"
	}
	return ""
}
