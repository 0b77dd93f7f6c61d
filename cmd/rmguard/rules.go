package main

import (
	"slices"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/term"
	"rmguard/hook/config"
	"rmguard/hook/rule"
)

type rulesCommand struct {
	JSON bool `help:"Print JSON."`
}

func (rulesCommand) Help() string {
	return `A refusal names its rule, and 'disable' in the config takes these ids. 'rmguard packs show' lists a pack's rules.

Examples:

    rmguard rules
    rmguard rules --json`
}

type ruleState struct {
	rule.Description
	Disabled bool `json:"disabled"`
}

func (c rulesCommand) Run(con *console.Console) error {
	// The list is most needed while the config is broken by a wrong id.
	settings, err := config.Load(host.Machine(), "")
	if err != nil {
		con.Err.Printf("rmguard: %s\n", rule.Printable(err.Error()))
	}
	var rules []ruleState
	for _, r := range rule.All() {
		rules = append(rules, ruleState{r, slices.Contains(settings.Disable, string(r.ID))})
	}
	if c.JSON {
		return term.WriteJSON(con.Out, rules)
	}
	for _, r := range rules {
		note := ""
		if r.Disabled {
			note = con.Out.Paint(term.Yellow, " (disabled)")
		} else if !r.CanDisable {
			note = con.Out.Paint(term.Dim, " (always on)")
		}
		con.Out.Printf("%-19s %s%s\n", r.ID, r.Refuses, note)
	}
	return nil
}
