package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/release"
	"rmguard/hook/rule"
)

type installCommand struct {
	Agents  []string `arg:"" optional:"" name:"agent" help:"codex, claude, gemini, cursor, hermes, copilot, qwen or opencode. The default is every one found."`
	NoTrust bool     `help:"Only register the hook, and leave approving it in Codex and Hermes to you."`
	DryRun  bool     `help:"Show the changes as a diff, and make none."`
}

func (installCommand) Help() string {
	return `Copies rmguard and rmguard-hook to ~/.rmguard/bin, and adds one entry to each agent's settings.
Each file is backed up first, and the rest of it stays as it is. Running it again changes nothing.

Examples:

    rmguard install
    rmguard install codex claude
    rmguard install --dry-run`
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
	for _, agent := range chosen {
		result, err := installer.Install(agent)
		switch {
		case err != nil:
			printAgentError(a, agent, err)
			worst = exitError
		case c.DryRun:
			printPlan(a, agent, result)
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
	if len(restart) > 0 {
		a.out.Printf("Sessions that are already running are not protected until you restart them: %s.\n", strings.Join(restart, ", "))
	}
	if worst != 0 {
		return worst
	}
	return nil
}

func printAgentError(a *app, agent *agents.Agent, err error) {
	for line := range strings.Lines(err.Error()) {
		a.err.Printf("rmguard: %s: %s\n", agent.Name, rule.Printable(strings.TrimSpace(line)))
	}
}

func printPlan(a *app, agent *agents.Agent, result agents.Result) {
	if len(result.Changes)+len(result.Notes) == 0 {
		a.out.Printf("%s: nothing to change\n", agent.Name)
	}
	for _, change := range result.Changes {
		printDiff(a, change.After.Path, change.Before.Text, change.After.Text)
	}
	printAgentNotes(a, agent, result)
}

func printAgentNotes(a *app, agent *agents.Agent, result agents.Result) {
	for _, note := range result.Notes {
		a.out.Printf("%s: %s\n", agent.Name, rule.Printable(note))
	}
}

func printDiff(a *app, path, before, after string) {
	for line := range strings.Lines(udiff.Unified(path, path, before, after)) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, cell := range cells {
			cells[i] = rule.Printable(cell)
		}
		a.out.Printf("%s\n", strings.Join(cells, "\t"))
	}
}
