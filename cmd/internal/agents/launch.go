package agents

import (
	"cmp"
	"os"
	"regexp"
	"strings"
)

// Changing any text that this file writes costs every user Codex's trust and Hermes's consent.

const didNotRun = "rmguard: its hook did not run, so no command may. Ask the user to run: rmguard doctor"

var plainWord = regexp.MustCompile(`^[\w/.:+@-]+$`)

// posixWord quotes for sh. The quotes close after each $, since some agents expand $NAME in their settings even there.
func posixWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.NewReplacer("'", `'"'"'`, "$", "$''").Replace(word) + "'"
}

// powerShellWord doubles curly quotes too, which PowerShell reads as plain ones.
func powerShellWord(word string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
}

// posixCommand runs the hook, and turns a crash or a missing binary into a refusal.
func posixCommand(h Host, options []string) string {
	return joinWords(posixWord(h.hookPath()), options) + " || { [ $? = 2 ] || echo '" + didNotRun + "' >&2; exit 2; }"
}

// powerShellCommand is posixCommand for PowerShell, which would only print a quoted path, and report exit code 2 as 1.
func powerShellCommand(h Host, options []string) string {
	return "& " + joinWords(powerShellWord(h.hookPath()), options) + "; if ($LASTEXITCODE -eq 0) { exit 0 }; " +
		"if ($LASTEXITCODE -ne 2) { [Console]::Error.WriteLine('" + didNotRun + "') }; exit 2"
}

// systemCommand is for an agent that uses PowerShell on Windows and a POSIX shell elsewhere.
func systemCommand(h Host, options []string) string {
	if h.windows() {
		return powerShellCommand(h, options)
	}
	return posixCommand(h, options)
}

func joinWords(program string, options []string) string {
	return strings.Join(append([]string{program}, options...), " ")
}

// inShell launches an entry's command with a POSIX shell, or with PowerShell on Windows.
func inShell(shell string) func(Host, entry) []string {
	return func(h Host, e entry) []string {
		if h.windows() {
			return inPowerShell(e.Command)
		}
		return []string{shell, "-c", e.Command}
	}
}

func inPowerShell(command string) []string {
	return []string{cmp.Or(firstProgram("pwsh"), "powershell"), "-NoProfile", "-NonInteractive", "-Command", command}
}

func withoutShell(_ Host, e entry) []string { return e.words() }

var variable = regexp.MustCompile(`\$(\w+|\{\w+\})`)

// inBashAfterExpansion is how Gemini CLI and its fork launch a hook: their settings loader replaces variables first.
func inBashAfterExpansion(h Host, e entry) []string {
	e.Command = variable.ReplaceAllStringFunc(e.Command, func(use string) string {
		if value, set := os.LookupEnv(strings.Trim(use, "${}")); set {
			return value
		}
		return use
	})
	return inShell("bash")(h, e)
}
