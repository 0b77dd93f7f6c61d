package main

import (
	"errors"
	"io"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/agents/doctor"
	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/term"
	"rmguard/hook/rule"
)

type doctorCommand struct {
	JSON bool `help:"Print the report as JSON."`
	Fix  bool `help:"Install again whatever of rmguard's own is missing, changed or untrusted."`
}

func (doctorCommand) Help() string {
	return `Launches the hook as each agent does, with a harmless test command, and expects a refusal. It also checks the
binaries, the config, the packs, the layers, Codex's trust and the settings that turn hooks off. Run it in a project to
check that project's settings too. It exits 1 when it finds a problem.

--fix never changes a setting of yours, and does not end a suspension.

Examples:

    rmguard doctor
    rmguard doctor --fix`
}

func (c doctorCommand) Run(a *app) error {
	h, err := agentHost()
	if err != nil {
		return err
	}
	report := doctor.Examine(h, host.Machine())
	if names, worthwhile := report.Repairs(); c.Fix && worthwhile {
		c.repair(*a, h, installCommand{Agents: names})
		if names, broken := report.BrokenShims(); broken {
			c.repair(*a, h, installCommand{Agents: names, Shim: true})
		}
		report = doctor.Examine(h, host.Machine())
	}
	if err := printHealth(a.out, report, c.JSON); err != nil {
		return err
	}
	if !report.OK {
		return exitStatus(exitNo)
	}
	if !c.JSON {
		a.out.Printf("No problems found.\n")
	}
	return nil
}

// repair only reports a failure, since the examination that follows shows what is still wrong.
func (c doctorCommand) repair(a app, h agents.Host, again installCommand) {
	if c.JSON {
		a.out = term.Output{Writer: io.Discard}
	}
	chosen, _ := agents.Named(again.Agents)
	if err := again.install(&a, h, chosen); err != nil && !errors.As(err, new(exitStatus)) {
		a.err.Printf("rmguard: %s\n", rule.Printable(err.Error()))
	}
	a.out.Printf("\n")
}
