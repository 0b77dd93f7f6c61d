package main

import (
	"errors"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/layers"
	"rmguard/cmd/internal/term"
	"rmguard/hook/rule"
)

type uninstallCommand struct {
	Agents  []string `arg:"" optional:"" name:"agent" help:"The agents to remove it from. The default is all of them."`
	Project bool     `xor:"scope" help:"Remove the entries from this project's settings, in place of yours."`
	Purge   bool     `xor:"scope" help:"Also delete ~/.rmguard, with everything that was saved."`
	Yes     bool     `short:"y" help:"With --purge, do not ask."`
}

func (uninstallCommand) Help() string {
	return `Removes what install added, the shim and the strict layers too, and nothing else. Without --purge, the binaries, your
config, the log and what was saved stay in ~/.rmguard, since running sessions still call the hook.

Examples:

    rmguard uninstall
    rmguard uninstall cursor
    rmguard uninstall --purge`
}

func (c uninstallCommand) Run(con *console.Console) error {
	h, err := agentHost()
	if err != nil {
		return err
	}
	chosen, err := agents.Named(c.Agents)
	if err != nil {
		return err
	}
	switch err = h.CheckOwner(); {
	case err == nil && c.Project:
		h, err = projectHost(h)
	case err == nil && c.Purge:
		err = c.confirmPurge(con, h)
	}
	if err != nil {
		return err
	}
	removed, err := c.remove(con, h, chosen)
	if len(chosen) == 0 && !c.Project { // so that the person can delete what is left
		h.Unshield()
	}
	folder := rule.Printable(h.Dir)
	switch {
	case err != nil && c.Purge:
		con.Err.Printf("rmguard: %s stays, since an entry that is left would block every command without it.\n", folder)
	case err != nil:
	case c.Purge:
		if err = h.Purge(); err == nil {
			con.Out.Printf("Deleted %s. Restart any agent that is running.\n", folder)
		}
	case !removed:
		con.Out.Printf("There was no hook to remove.\n")
	case len(chosen) == 0 && !c.Project:
		con.Out.Printf("The binaries, your config and what was saved are still in %s. `rmguard uninstall --purge` deletes it.\n", folder)
	}
	return err
}

func (c uninstallCommand) confirmPurge(con *console.Console, h agents.Host) error {
	if len(c.Agents) > 0 {
		return errors.New("--purge removes rmguard from every agent, so it takes no agent's name")
	}
	switch err := h.CheckPurge(); {
	case err != nil || c.Yes:
		return err
	case !term.IsTerminal(con.In):
		return errors.New("--purge deletes everything that was saved, and there is no terminal to ask at; add --yes")
	}
	con.Out.Printf("%s holds your config and every saved file and checkpoint. None can be restored afterwards.\n", rule.Printable(h.Dir))
	if !con.Confirm("Uninstall, and delete it?") {
		con.Out.Printf("Nothing was changed.\n")
		return console.ExitStatus(console.ExitNo)
	}
	return nil
}

// remove goes on to the other agents when one fails.
func (c uninstallCommand) remove(con *console.Console, h agents.Host, chosen []*agents.Agent) (removed bool, failure error) {
	installer, err := agents.Open(h, agents.Options{})
	if err != nil {
		return false, err
	}
	defer installer.Close()

	report := func(subject string, result agents.Result, err error) {
		printChanged(con.Out, subject, "removed from", result.Changes)
		printNotes(con.Out, subject, result.Notes)
		printFailure(con.Err, subject, err)
		removed = removed || len(result.Changes) > 0
		if err != nil {
			failure = console.ExitStatus(console.ExitError)
		}
	}
	if !c.Project {
		result, err := layers.Uninstall(h, chosen)
		report("layers", result, err)
	}
	if len(chosen) == 0 && !c.Project {
		result, err := installer.RemoveFromPath()
		report("path", result, err)
	}
	if len(chosen) == 0 {
		chosen = agents.All()
	}
	for _, agent := range chosen {
		result, err := installer.Uninstall(agent)
		report(agent.Name, result, err)
	}
	return removed, failure
}
