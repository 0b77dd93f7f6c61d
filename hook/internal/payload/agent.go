package payload

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// Agent is the program that sent a payload.
type Agent string

// The agents. Claude also stands for any other that sends a payload of its shape.
const (
	Claude   Agent = "claude"
	Codex    Agent = "codex"
	Gemini   Agent = "gemini"
	Cursor   Agent = "cursor"
	Hermes   Agent = "hermes"
	Copilot  Agent = "copilot"
	Qwen     Agent = "qwen"
	OpenCode Agent = "opencode"
)

// Agent tells the agents apart by payload, since several load each other's settings and set each other's variables.
func (p *Payload) Agent() Agent {
	switch {
	case p.cursor || p.Event == "beforeShellExecution":
		return Cursor
	case p.copilot:
		return Copilot
	case p.openCode:
		return OpenCode
	case p.Event == "BeforeTool":
		return Gemini
	case p.Event == "pre_tool_call":
		return Hermes
	case p.Tool == "run_shell_command" || p.Tool == "monitor":
		return Qwen
	case p.codex:
		return Codex
	}
	return Claude
}

// Family returns the dialect of the command, with Bash for every POSIX shell. Outside Windows it reads no variable.
func (p *Payload) Family(m paths.Machine) shells.Dialect {
	if p.Tool == "PowerShell" || p.Tool == "powershell" {
		return shells.PowerShell
	}
	if m.OS() != paths.Windows {
		return shells.Bash
	}
	_, inGitBash := m.Getenv("MSYSTEM")
	switch agent := p.Agent(); {
	case agent == Codex, agent == Gemini, (agent == Cursor || agent == OpenCode) && !inGitBash:
		return shells.PowerShell
	case agent == Qwen && !inGitBash:
		return shells.Cmd
	}
	return shells.Bash
}

// Dialect also tells zsh from bash, for the agents that run commands in the user's own shell.
func (p *Payload) Dialect(m paths.Machine) shells.Dialect {
	dialect := p.Family(m)
	switch p.Agent() {
	case Claude, Codex, Cursor, OpenCode:
		if shell, _ := m.Getenv("SHELL"); dialect == shells.Bash && strings.HasSuffix(shell, "zsh") {
			return shells.Zsh
		}
	}
	return dialect
}
