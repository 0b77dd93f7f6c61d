package main

import (
	"fmt"
	"strings"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/agents/doctor"
	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/term"
	"rmguard/hook/retain"
	"rmguard/hook/rule"
	"rmguard/hook/timeline"
)

type statusCommand struct {
	JSON bool `help:"Print the report as JSON."`
}

func (statusCommand) Help() string {
	return `Reads the agents' settings, and those of the project you are in, and shows the store's size and what
is kept outside projects. It starts nothing and always exits 0; 'rmguard doctor' tests the hook.

Examples:

    rmguard status
    rmguard status --json`
}

func (c statusCommand) Run(con *console.Console) error {
	h, err := agentHost()
	if err != nil {
		return err
	}
	report := doctor.Glance(h, host.Machine()).WithPackages(h, false)
	if c.JSON {
		return term.WriteJSON(con.Out, report)
	}
	printAgents(con.Out, report.Agents, false)
	printAbsent(con.Out, report.Agents)
	printFindings(con.Out, "", report.Findings)
	if report.Store != nil {
		printUsage(con.Out, *report.Store)
	}
	return nil
}

const projectsShown = 5

func printUsage(out term.Output, usage retain.Usage) {
	out.Printf("The store holds %s.\n", term.Size(usage.Bytes))
	for _, project := range usage.Projects[:min(len(usage.Projects), projectsShown)] {
		out.Printf("  %9s  %s\n", term.Size(project.Bytes), rule.Printable(project.Workspace))
	}
	if usage.Outside > 0 {
		out.Printf("  %9s  outside projects\n", term.Size(usage.Outside))
	}
	if usage.LeftOut != "" {
		out.Printf("This project's last point %s.\n", rule.Printable(usage.LeftOut))
	}
	var kept, notKept []string
	for _, sort := range usage.Kept {
		kept = append(kept, fmt.Sprintf("%9s  %s, %s", term.Size(sort.Bytes), sort.Sort, term.Count(sort.Files, "file")))
	}
	for _, place := range usage.NotKept {
		if place.Why == timeline.Uncovered.Why() {
			notKept = append(notKept, place.Path)
		} else {
			notKept = append(notKept, place.Path+" ("+place.Why+")")
		}
	}
	out.PrintSome("Outside projects, points hold:", kept)
	out.PrintSome("They hold no caches, toolchains or browser profiles, and until you run `rmguard keep PATH`, not:", notKept)
}

func printAgents(out term.Output, all []agents.Status, verbose bool) {
	for _, status := range all {
		if !status.Found && len(status.Findings) == 0 {
			continue
		}
		printAgentStatus(out, status)
		if !verbose {
			continue
		}
		for _, path := range append([]string{status.Settings}, status.Profiles...) {
			out.Printf("  settings: %s\n", rule.Printable(path))
		}
		if len(status.Covers) > 0 {
			out.Printf("  proved: %s\n", agents.JoinCovers(status.Covers, ", "))
		}
	}
}

func printAbsent(out term.Output, all []agents.Status) {
	var absent []string
	for _, status := range all {
		if !status.Found {
			absent = append(absent, status.Name)
		}
	}
	if len(absent) > 0 {
		out.Printf("%s\n", out.Paint(term.Dim, "not found: "+strings.Join(absent, ", ")))
	}
}

func printAgentStatus(out term.Output, status agents.Status) {
	colour := term.Red
	switch status.State {
	case agents.Protected:
		colour = term.Green
	case agents.AwaitingTrust, agents.Suspended:
		colour = term.Yellow
	}
	line := out.Paint(colour, strings.ReplaceAll(string(status.State), "-", " "))
	if status.PartlyCovered() {
		line += " (" + agents.ListCovers(status.Covers) + " only)"
	}
	if status.Version != "" {
		line += out.Paint(term.Dim, "  "+status.Title+" "+status.Version)
	}
	out.Printf("%-9s %s\n", status.Name, line)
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
