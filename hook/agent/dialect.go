package agent

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// Family returns the dialect of the command, as far as the prefilter needs it. Outside Windows it reads no variable.
func (c *Call) Family(m paths.Machine) shells.Dialect {
	named, isNamed := c.namedShell()
	switch {
	case c.Kind == PowerShellTool:
		return shells.PowerShell
	case c.record == &copilot && c.tool == "Bash" && m.OS() == paths.Windows: // its name for PowerShell in Claude Code's hooks
		return shells.PowerShell
	case isNamed:
		return named
	case m.OS() == paths.Windows && c.record.windowsShell != nil:
		return c.record.windowsShell(m)
	}
	return shells.Bash
}

// dialect also tells zsh from bash, for the agents that run commands in the user's own shell.
func (c *Call) dialect(m paths.Machine) shells.Dialect {
	family := c.Family(m)
	if _, isNamed := c.namedShell(); isNamed || family != shells.Bash || !c.record.loginShell {
		return family
	}
	if shell, _ := m.Getenv("SHELL"); strings.HasSuffix(shell, "zsh") {
		return shells.Zsh
	}
	return family
}

// namedShell returns the shell that a plugin has learnt from its agent.
func (c *Call) namedShell() (shells.Dialect, bool) {
	return dialectOf(c.payload.Top().Get("shell").Text())
}

// dialectOf takes a shell's name or path.
func dialectOf(program string) (shells.Dialect, bool) {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	return shells.ParseDialect(strings.TrimSuffix(name, ".exe"))
}

// shellNamedBy returns the shell in a variable, or else the agent's usual one.
func shellNamedBy(m paths.Machine, variable string, usual shells.Dialect) shells.Dialect {
	program, _ := m.Getenv(variable)
	if dialect, known := dialectOf(program); known {
		return dialect
	}
	return usual
}

func alwaysPowerShell(paths.Machine) shells.Dialect { return shells.PowerShell }

func powerShellOutsideGitBash(m paths.Machine) shells.Dialect {
	if _, inGitBash := m.Getenv("MSYSTEM"); inGitBash {
		return shells.Bash
	}
	return shells.PowerShell
}
