package main

import (
	"rmguard/cmd/internal/agents"
	"rmguard/hook/rule"
)

type uninstallCommand struct {
	Agents []string `arg:"" optional:"" name:"agent" help:"The agents to remove it from. The default is all of them."`
}

func (uninstallCommand) Help() string {
	return `Removes what install added to the agents' settings, and nothing else. The binaries, your config, the log and
what undo has saved stay in ~/.rmguard, since running sessions still call the hook.

Examples:

    rmguard uninstall
    rmguard uninstall cursor`
}

func (c uninstallCommand) Run(a *app) error {
	h, err := agentHost()
	if err != nil {
		return err
	}
	chosen, err := agents.Named(c.Agents)
	if err != nil {
		return err
	}
	if len(chosen) == 0 {
		chosen = agents.All()
	}
	if err := h.CheckOwner(); err != nil {
		return err
	}
	installer, err := agents.Open(h, agents.Options{})
	if err != nil {
		return err
	}
	defer installer.Close()

	var removed bool
	var failure error
	for _, agent := range chosen {
		result, err := installer.Uninstall(agent)
		if err != nil {
			printAgentError(a, agent, err)
			failure = exitStatus(exitError)
		}
		for _, change := range result.Changes {
			a.out.Printf("%s: removed from %s\n", agent.Name, rule.Printable(change.Before.Path))
			removed = true
		}
		printAgentNotes(a, agent, result)
	}
	switch {
	case failure != nil:
	case !removed:
		a.out.Printf("There was no hook to remove.\n")
	case len(c.Agents) == 0:
		a.out.Printf("The binaries, your config and what undo has saved are still in %s. Restart your agents before you delete it.\n", rule.Printable(h.Dir))
	}
	return failure
}
