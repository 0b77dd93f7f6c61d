package main

import (
	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/layers"
	"rmguard/hook/rule"
)

type uninstallCommand struct {
	Agents []string `arg:"" optional:"" name:"agent" help:"The agents to remove it from. The default is all of them."`
}

func (uninstallCommand) Help() string {
	return `Removes what install added, the shim and the strict layers too, and nothing else. The binaries, your config,
the log and what undo has saved stay in ~/.rmguard, since running sessions still call the hook.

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
	report := func(subject string, result agents.Result, err error) {
		printChanged(a.out, subject, "removed from", result.Changes)
		printNotes(a.out, subject, result.Notes)
		printFailure(a.err, subject, err)
		removed = removed || len(result.Changes) > 0
		if err != nil {
			failure = exitStatus(exitError)
		}
	}
	result, err := layers.Uninstall(h, chosen)
	report("layers", result, err)
	if len(chosen) == 0 {
		chosen = agents.All()
	}
	for _, agent := range chosen {
		result, err := installer.Uninstall(agent)
		report(agent.Name, result, err)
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
