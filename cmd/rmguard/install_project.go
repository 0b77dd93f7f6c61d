package main

import (
	"errors"
	"slices"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/release"
)

func projectHost(h agents.Host) (agents.Host, error) {
	if h = h.ForProject(); h.ProjectIsHome() {
		return h, errors.New("--project needs a project, and this is your home folder")
	}
	return h, nil
}

// installInProject leaves the user's own settings alone.
func (c installCommand) installInProject(con *console.Console, h agents.Host, chosen []*agents.Agent) error {
	if c.Shim || c.Interactive || c.Strict || c.Path {
		return errors.New("--project writes only the project's entries; run install again for --shim, --interactive, --strict or --path")
	}
	if len(chosen) == 0 {
		chosen = slices.DeleteFunc(agents.All(), func(agent *agents.Agent) bool {
			return !agent.HasProjectSettings() || !agent.Found(h) && !agent.UsedInProject(h)
		})
	}
	if len(chosen) == 0 {
		return errors.New("no agent that reads hooks from a project was found; name those that your team uses: rmguard install --project claude")
	}
	h, err := projectHost(h)
	if err == nil && !c.DryRun {
		err = c.placeBinariesOnce(con, h)
	}
	if err != nil {
		return err
	}
	installer, err := agents.Open(h, agents.Options{DryRun: c.DryRun})
	if err != nil {
		return err
	}
	defer installer.Close()

	var failure error
	var changed bool
	for _, agent := range chosen {
		result, err := installer.Install(agent)
		c.printResult(con.Out, agent.Name, result)
		printFailure(con.Err, agent.Name, err)
		switch {
		case err != nil:
			failure = console.ExitStatus(console.ExitError)
		case len(result.Changes) == 0:
			con.Out.Printf("%s: the project's entries are in place\n", agent.Name)
		default:
			changed = true
		}
	}
	if changed && !c.DryRun {
		con.Out.Printf("Commit these files. They guard everyone who has rmguard, and do nothing for anyone else.\n")
	}
	return failure
}

// placeBinariesOnce makes the entries work for their author too.
func (c installCommand) placeBinariesOnce(con *console.Console, h agents.Host) error {
	if err := h.CheckOwner(); err != nil || !agents.NeverInstalled(h.Dir) {
		return err
	}
	if err := agents.InstallSelf(h.Dir, release.Version); err != nil {
		return err
	}
	if !c.NoPacks {
		printFailure(con.Err, "packs", enableFittingPacks(con, false))
	}
	return nil
}
