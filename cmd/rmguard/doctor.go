package main

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/agents/doctor"
	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/layers"
	"rmguard/cmd/internal/term"
	"rmguard/hook/rule"
)

type doctorCommand struct {
	Agents  []string `arg:"" optional:"" name:"agent" help:"The agents to check. The default is every one found."`
	JSON    bool     `help:"Print the report as JSON."`
	Verbose bool     `short:"v" help:"Also show what is in order: settings files, what was proved, and the layers."`
	Fix     bool     `help:"Install again whatever of rmguard's own is missing, changed or untrusted."`
}

func (doctorCommand) Help() string {
	return `Launches each entry as its agent does. A harmless test command and a test write must be refused, and a test turn must
leave a checkpoint, in a folder that is then removed. It also checks the agent's version, the binaries, the store, the
config, the packs, the layers, Codex's trust and the settings that turn hooks off. Run it in a project to check that
project's settings too. It exits 1 when it finds a problem.

--fix never changes a setting of yours, and does not end a suspension.

Examples:

    rmguard doctor
    rmguard doctor claude --verbose
    rmguard doctor --fix`
}

func (c doctorCommand) Run(con *console.Console) error {
	h, err := agentHost()
	if err != nil {
		return err
	}
	chosen, err := agents.Named(c.Agents)
	if err != nil {
		return err
	}
	report := doctor.Examine(h, host.Machine(), chosen).WithPackages(h, true)
	if names, worthwhile := report.Repairs(); c.Fix && worthwhile {
		c.repair(*con, h, installCommand{Agents: names})
		if names, broken := report.BrokenShims(); broken {
			c.repair(*con, h, installCommand{Agents: names, Shim: true})
		}
		// Last, since it may replace the program that is running.
		printFailure(con.Err, "upgrade", agents.TakeUpgrade(h.Dir))
		report = doctor.Examine(h, host.Machine(), chosen).WithPackages(h, true)
	}
	if c.JSON {
		err = term.WriteJSON(con.Out, report)
	} else {
		c.print(con.Out, report)
	}
	if err == nil && !report.OK {
		return console.ExitStatus(console.ExitNo)
	}
	return err
}

func (c doctorCommand) print(out term.Output, report doctor.Report) {
	printAgents(out, report.Agents, c.Verbose)
	if c.Verbose {
		printAbsent(out, report.Agents)
	}
	for _, layer := range report.Layers {
		if c.Verbose || layer.State == layers.Broken {
			colour := map[layers.State]term.Colour{layers.On: term.Green, layers.Off: term.Dim, layers.Broken: term.Red}[layer.State]
			out.Printf("layer %-24s %s\n", strings.TrimSpace(string(layer.Name)+" "+layer.Agent), out.Paint(colour, string(layer.State)))
		}
	}
	printFindings(out, "", report.Findings)
	out.Printf("%s\n", c.verdict(report))
}

func (c doctorCommand) verdict(report doctor.Report) string {
	var problems, warnings int
	for _, finding := range report.AllFindings() {
		if finding.Severity == agents.Problem {
			problems++
		} else {
			warnings++
		}
	}
	var advice string
	if _, worthwhile := report.Repairs(); worthwhile && !c.Fix {
		advice = " To mend what is rmguard's own: " + strings.Join(append([]string{"rmguard doctor --fix"}, c.Agents...), " ")
	}
	switch {
	case problems == 1:
		return "1 problem found." + advice
	case problems > 1:
		return strconv.Itoa(problems) + " problems found." + advice
	case warnings > 0:
		return "No problems found, but see what is warned of above." + advice
	}
	return "No problems found."
}

// repair only reports a failure, since the examination that follows shows what is still wrong.
func (c doctorCommand) repair(con console.Console, h agents.Host, again installCommand) {
	if c.JSON {
		con.Out = term.Output{Writer: io.Discard}
	}
	chosen, _ := agents.Named(again.Agents)
	if err := again.install(&con, h, chosen); err != nil && !errors.As(err, new(console.ExitStatus)) {
		con.Err.Printf("rmguard: %s\n", rule.Printable(err.Error()))
	}
	con.Out.Printf("\n")
}
