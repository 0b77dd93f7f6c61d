package agents

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"

	"rmguard/hook/agent"
	"rmguard/shells"
)

// Changing any text that this file writes costs every user Codex's trust and Hermes's consent.

const didNotRun = "rmguard: its hook did not run, so no command may. Ask the user to run: rmguard doctor"

// failureText has no character that a shell's single quotes would not keep.
func (s slot) failureText(h Host) string {
	if s.explains && h.Project == "" {
		return didNotRun + ". If its program is gone: " + wayBack(h)
	}
	return didNotRun
}

// posixWord quotes for sh. The quotes close after each $, since some agents expand $NAME in their settings even there.
func posixWord(word string) string { return strings.ReplaceAll(shells.Bash.Word(word), "$", "$''") }

func usualPath(program string) string { return "~/" + usualFolder + "/bin/" + program }

func joinWords(program string, arguments []string) string {
	return strings.Join(append([]string{program}, arguments...), " ")
}

// programVariable holds the program's path in a project's entry.
const programVariable = "rmguard"

// posixCall starts the slot's program. In a project's entry it first looks for it, and without it runs whenAbsent.
func posixCall(h Host, s slot, whenAbsent string) string {
	switch {
	case h.Project != "":
		return sharedPosixCall(s, whenAbsent)
	case s.watches():
		return posixWatchMark + joinWords(posixProgram(h, s), s.options)
	}
	return joinWords(posixProgram(h, s), s.arguments())
}

func posixProgram(h Host, s slot) string {
	if h.portable() {
		return usualPath(s.program())
	}
	return posixWord(h.programPath(s.program()))
}

// sharedPosixCall gives the hook no option, since a colleague's older one would refuse every call over it.
func sharedPosixCall(s slot, whenAbsent string) string {
	call := `"$` + programVariable + `"`
	lookUp := fmt.Sprintf(`%[1]s=%[2]s; [ -x %[3]s ] || %[1]s=$(command -v %[4]s) || %[5]s; `,
		programVariable, usualPath(s.program()), call, s.program(), whenAbsent)
	switch {
	case s.ofTurn():
		return lookUp + joinWords(call, s.arguments())
	case s.watches():
		return lookUp + posixWatchMark + call
	case s.asks:
		return lookUp + agent.AskVariable + "=1 " + call
	}
	return lookUp + call
}

// posixWatchMark is no option, since the settings may be synced to a machine with an older hook.
const posixWatchMark = agent.WatchVariable + "=1 "

// posixExec spares a fork in dash, which is sh on Debian and Ubuntu.
const posixExec = "exec "

// neverFails follows a command that guards nothing, whose failure some agents would take for a refusal.
const neverFails = " 2>/dev/null || true"

// plainPosixCommand is for an agent that can itself be told to block when the hook fails.
func plainPosixCommand(h Host, s slot) string {
	switch {
	case s.role == noticeRole:
		return posixNotice(h, s)
	case s.guards():
		return posixCall(h, s, "exit 0")
	}
	return posixCall(h, s, "exit 0") + neverFails
}

// posixCommand also turns a crash of the hook, or its absence, into a refusal.
func posixCommand(h Host, s slot) string {
	if s.guards() {
		return plainPosixCommand(h, s) + " || { [ $? = 2 ] || echo '" + s.failureText(h) + "' >&2; exit 2; }"
	}
	return plainPosixCommand(h, s)
}

const powerShellTry = "try { "

// powerShellCommand is posixCommand for PowerShell, which would only print a quoted path, and report exit code 2 as 1.
func powerShellCommand(h Host, s slot) string {
	if s.role == noticeRole {
		return powerShellNotice(h, s)
	}
	call, lookUp := "& "+joinWords(shells.PowerShell.Quote(h.programPath(s.program())), s.arguments()), ""
	if h.Project != "" {
		s.asks, s.options = false, nil
		lookUp = "$rmguard = $HOME + '" + strings.TrimPrefix(usualPath(s.program()), "~") + ".exe'; " +
			"if (-not (Test-Path -LiteralPath $rmguard)) { exit 0 }; "
		call = joinWords("& $rmguard", s.arguments())
		if s.watches() {
			call = "$env:" + agent.WatchVariable + " = 1; & $rmguard"
		}
	}
	if !s.guards() {
		return lookUp + powerShellTry + call + " } catch {}; exit 0"
	}
	return lookUp + call + "; if ($LASTEXITCODE -eq 0) { exit 0 }; " +
		"if ($LASTEXITCODE -ne 2) { [Console]::Error.WriteLine('" + s.failureText(h) + "') }; exit 2"
}

// ownWindows reports whether the entries are for this Windows machine alone. A project's are for a POSIX shell.
func (h Host) ownWindows() bool { return h.windows() && h.Project == "" }

// systemCommand is for an agent that uses PowerShell on Windows and a POSIX shell elsewhere.
func systemCommand(h Host, s slot) string {
	if h.ownWindows() {
		return powerShellCommand(h, s)
	}
	return posixCommand(h, s)
}

// posixOrCmdCommand is for an agent that uses cmd on Windows. The form there suits a POSIX shell as well.
func posixOrCmdCommand(h Host, s slot) string {
	if !h.ownWindows() {
		return posixCommand(h, s)
	}
	call := joinWords(`"`+h.programPath(s.program())+`"`, s.arguments())
	switch {
	case s.role == noticeRole: // which cannot be written for both shells
		return ""
	case s.guards():
		return call + " || exit 2"
	}
	return call + " || exit 0"
}

// inShOrCmd starts the program itself on Windows, since no list of arguments brings quotes through to cmd.
func inShOrCmd(h Host, e entry) []string {
	if h.windows() {
		return withoutShell(h, e)
	}
	return inShell("/bin/sh")(h, e)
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

func withoutShell(h Host, e entry) []string {
	words := e.words()
	words[0] = h.expandHome(words[0])
	return words
}

var variable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$(\w+|\{\w+\})`)
})

// inBashAfterExpansion is how Gemini CLI and its fork launch a hook: their settings loader replaces variables first.
func inBashAfterExpansion(h Host, e entry) []string {
	e.Command = variable().ReplaceAllStringFunc(e.Command, func(use string) string {
		if value, set := os.LookupEnv(strings.Trim(use, "${}")); set {
			return value
		}
		return use
	})
	return inShell("bash")(h, e)
}
