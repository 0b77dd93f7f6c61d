package agents

import (
	"strings"

	"rmguard/hook/agent"
	"rmguard/shells"
)

// Without the hook every call is blocked, since its loss may be an accident under way. The program that could say so
// has gone with it, so the entry itself holds the words.

const noticeLead = "rmguard: its hook is missing, so commands and file edits are blocked. "

func notice(h Host) string { return noticeLead + wayBack(h) }

func wayBack(h Host) string {
	const byHand = "install rmguard anew, or delete the hook entries that name it from the settings of this agent."
	if !h.keepsSpare() {
		return "To go on, " + byHand
	}
	spare := "~/" + spareFolder + "/" + cliName
	return "In a terminal, run " + spare + " install to put it back, or " + spare + " uninstall to remove its entries. " +
		"If that is missing too, " + byHand
}

// noticeReply lets the prompt go on, unless swallowing it is the agent's only way to show a text. It has one line or two.
func noticeReply(h Host, s slot) []string {
	prompt := agent.Event{Kind: agent.Prompt, Agent: agent.Name(s.agent)}
	reply := prompt.Proceed(notice(h), notice(h))
	if reply == prompt.Silence() {
		reply = prompt.Swallow(notice(h))
	}
	return strings.Split(strings.TrimSpace(reply.Stdout), "\n")
}

func posixNotice(h Host, s slot) string {
	command := "[ -x " + posixProgram(h, s) + ` ] || printf '%s\n'`
	for _, line := range noticeReply(h, s) {
		command += " " + shells.Bash.Quote(line)
	}
	return command
}

func powerShellNotice(h Host, s slot) string {
	lines := noticeReply(h, s)
	for i, line := range lines {
		lines[i] = shells.PowerShell.Quote(line)
	}
	return "if (-not (Test-Path -LiteralPath " + shells.PowerShell.Quote(h.hookPath()) + ")) { " + strings.Join(lines, "; ") + " }"
}

func (e entry) isNotice() bool { return strings.Contains(e.text(), noticeLead) }
