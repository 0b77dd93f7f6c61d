package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/layers"
	"rmguard/cmd/internal/release"
	"rmguard/cmd/internal/term"
	"rmguard/hook/override"
	"rmguard/hook/rule"
)

type installCommand struct {
	Agents  []string `arg:"" optional:"" name:"agent" help:"codex, claude, gemini, cursor, hermes, copilot, qwen or opencode. The default is every one found."`
	NoTrust bool     `help:"Only register the hook, and leave approving it in Codex and Hermes to you."`
	DryRun  bool     `help:"Show the changes as a diff, and make none."`

	Shim        bool `help:"Also put an rm that trashes instead of deleting on the agents' PATH."`
	Interactive bool `help:"As --shim, and on the PATH of your own shell too."`
	Strict      bool `help:"Set up the strict profile, the shim, an rm alias, and Codex's rules and sandbox."`
	Yes         bool `short:"y" help:"With --strict, change Codex's sandbox and approval settings without asking."`
}

func (installCommand) Help() string {
	return `Copies rmguard and rmguard-hook to ~/.rmguard/bin, and adds one entry to each agent's settings.
Each file is backed up first, and the rest of it stays as it is. Running it again changes nothing.

Examples:

    rmguard install
    rmguard install codex claude
    rmguard install --shim
    rmguard install --strict --dry-run`
}

func (c installCommand) Run(a *app) error {
	h, err := agentHost()
	if err != nil {
		return err
	}
	chosen, err := agents.Named(c.Agents)
	if err != nil {
		return err
	}
	if len(chosen) == 0 {
		chosen = slices.DeleteFunc(agents.All(), func(agent *agents.Agent) bool { return !agent.Found(h) })
	}
	err = c.install(a, h, chosen)
	if err == nil && len(chosen) == 0 {
		a.out.Printf("No coding agent was found, so nothing is protected yet. Once you have one, run: rmguard install\n")
	}
	return err
}

// install goes on to the other agents when one fails.
func (c installCommand) install(a *app, h agents.Host, chosen []*agents.Agent) error {
	bin := rule.Printable(filepath.Join(h.Dir, "bin"))
	if c.DryRun {
		a.out.Printf("Would copy rmguard and rmguard-hook to %s.\n", bin)
	} else {
		if err := h.CheckOwner(); err != nil {
			return err
		}
		if err := agents.InstallSelf(h.Dir, release.Version); err != nil {
			return err
		}
		a.out.Printf("rmguard %s is in %s.\n", release.Version, bin)
	}
	installer, err := agents.Open(h, agents.Options{DryRun: c.DryRun, NoTrust: c.NoTrust})
	if err != nil {
		return err
	}
	defer installer.Close()

	var worst exitStatus
	var restart []string
	var hooked []*agents.Agent
	for _, agent := range chosen {
		result, err := installer.Install(agent)
		if err != nil {
			printFailure(a.err, agent.Name, err)
			worst = exitError
			continue
		}
		switch hooked = append(hooked, agent); {
		case c.DryRun && len(result.Changes)+len(result.Notes) == 0:
			a.out.Printf("%s: the hook is in place\n", agent.Name)
		case c.DryRun:
			printDiffs(a.out, result.Changes...)
			printNotes(a.out, agent.Name, result.Notes)
		default:
			status := agent.Status(h)
			printAgentStatus(a.out, status)
			if status.State == agents.Unprotected {
				worst = max(worst, exitNo)
			}
			if len(result.Changes) > 0 && agent.NeedsRestart() {
				restart = append(restart, agent.Title)
			}
		}
	}
	if !c.addLayers(a, h, hooked) {
		worst = exitError
	}
	if len(restart) > 0 {
		a.out.Printf("Sessions that are already running are not protected until you restart them: %s.\n", strings.Join(restart, ", "))
	}
	if _, err := exec.LookPath("rmguard"); err != nil && !c.DryRun && !c.Interactive {
		a.out.Printf("Add %s to your PATH: refusals name `rmguard allow` and `rmguard trash`.\n", bin)
	}
	if until, suspended := override.SuspendedUntil(h.Dir, time.Now()); suspended {
		a.out.Printf("rmguard is %s until %s. `rmguard resume` ends that.\n", a.out.Paint(term.Yellow, "suspended"), until.Local().Format(time.DateTime))
	}
	if worst != 0 {
		return worst
	}
	return nil
}

// addLayers reports its own errors, and returns whether there were none.
func (c installCommand) addLayers(a *app, h agents.Host, chosen []*agents.Agent) bool {
	result, err := layers.Install(h, layers.Request{
		Agents: chosen, Shim: c.Shim, Interactive: c.Interactive, Strict: c.Strict, DryRun: c.DryRun,
		Confirm: func(change agents.Change) bool { return c.confirmSandbox(a, change) },
	})
	if c.DryRun {
		printDiffs(a.out, result.Changes...)
	} else {
		printChanged(a.out, "layers", "changed", result.Changes)
	}
	printNotes(a.out, "layers", result.Notes)
	printFailure(a.err, "layers", err)
	return err == nil
}

func (c installCommand) confirmSandbox(a *app, change agents.Change) bool {
	a.out.Printf("--strict would keep Codex inside the workspace, and make it ask before it leaves:\n")
	printDiffs(a.out, change)
	switch {
	case c.Yes:
		return true
	case !term.IsTerminal(a.in):
		a.out.Printf("There is no terminal to ask at. Add --yes to accept this.\n")
		return false
	}
	return a.confirm("Make this change?")
}
