package main

import (
	"strings"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/agents/doctor"
	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/layers"
	"rmguard/cmd/internal/term"
	"rmguard/hook/rule"
)

type statusCommand struct {
	JSON bool `help:"Print the report as JSON."`
}

func (statusCommand) Help() string {
	return `Reads the agents' settings, and those of the project you are in. It starts nothing and always exits 0;
'rmguard doctor' tests the hook, and exits 1 when an agent is unprotected.

Examples:

    rmguard status
    rmguard status --json`
}

func (c statusCommand) Run(a *app) error {
	h, err := agentHost()
	if err != nil {
		return err
	}
	return printHealth(a.out, doctor.Glance(h, host.Machine()), c.JSON)
}

func printHealth(out term.Output, report doctor.Report, asJSON bool) error {
	if asJSON {
		return term.WriteJSON(out, report)
	}
	var absent []string
	for _, status := range report.Agents {
		if status.Found {
			printAgentStatus(out, status)
		} else {
			absent = append(absent, status.Name)
		}
	}
	if len(absent) > 0 {
		out.Printf("%s\n", out.Paint(term.Dim, "not found: "+strings.Join(absent, ", ")))
	}
	for _, layer := range report.Layers {
		colour := map[layers.State]term.Colour{layers.On: term.Green, layers.Off: term.Dim, layers.Broken: term.Red}[layer.State]
		out.Printf("layer %-24s %s\n", strings.TrimSpace(string(layer.Name)+" "+layer.Agent), out.Paint(colour, string(layer.State)))
	}
	printFindings(out, "", report.Findings)
	return nil
}

func printAgentStatus(out term.Output, status agents.Status) {
	colour := term.Red
	switch status.State {
	case agents.Protected:
		colour = term.Green
	case agents.AwaitingTrust, agents.Suspended:
		colour = term.Yellow
	}
	out.Printf("%-9s %s\n", status.Name, out.Paint(colour, strings.ReplaceAll(string(status.State), "-", " ")))
	printFindings(out, "  ", status.Findings)
}

func printFindings(out term.Output, indent string, findings []agents.Finding) {
	for _, finding := range findings {
		colour := term.Red
		if finding.Severity == agents.Warning {
			colour = term.Yellow
		}
		out.Printf("%s%s: %s\n%s  fix: %s\n", indent, out.Paint(colour, string(finding.Severity)),
			rule.Printable(finding.Message), indent, rule.Printable(finding.Fix))
	}
}
