package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/term"
	"rmguard/hook/config"
	"rmguard/hook/packs"
	"rmguard/hook/plan"
	"rmguard/hook/rule"
)

type packsCommand struct {
	List    packsListCommand    `cmd:"" default:"withargs" help:"List the packs, and which are on."`
	Show    packsShowCommand    `cmd:"" help:"Show the rules of a pack or a group, with examples."`
	Enable  packsEnableCommand  `cmd:"" help:"Switch packs on."`
	Disable packsDisableCommand `cmd:"" help:"Switch packs off."`
	Suggest packsSuggestCommand `cmd:"" help:"Say which packs fit this project and the programs on the PATH."`
	Test    packsTestCommand    `cmd:"" help:"Check a pack of your own, and judge its examples."`
}

func (packsCommand) Help() string {
	return `A pack refuses what destroys one tool's stored data. Built-in packs are off until enabled; your own, in
~/.rmguard/packs, are always on.

Examples:

    rmguard packs suggest
    rmguard packs enable postgres containers
    rmguard packs show kubernetes`
}

// catalogue is every pack, with the settings that hold in the current folder.
type catalogue struct {
	packs     []*packs.Pack
	set       *packs.Set
	settings  config.Config
	workspace string // canonical
}

// loadCatalogue warns of a broken config or pack and goes on, since the list is needed to mend them.
func loadCatalogue(con *console.Console) (c catalogue, err error) {
	m := host.Machine()
	cwd, err := os.Getwd()
	if err != nil {
		return c, err
	}
	c.workspace = config.ProjectDir(m, m.OS().Clean(cwd))
	c.settings, err = config.Load(m, c.workspace)
	c.set = packs.Load(c.settings.Packs, plan.OwnPacks(m))
	for _, problem := range [...]error{err, c.set.Check()} {
		if problem != nil {
			for line := range strings.Lines(problem.Error()) {
				con.Err.Printf("rmguard: %s\n", rule.Printable(strings.TrimSpace(line)))
			}
		}
	}
	if c.packs, err = packs.Builtins(); err != nil {
		return c, err
	}
	own, _ := c.set.Own()
	c.packs = append(c.packs, own...)
	return c, nil
}

func (c catalogue) isOn(p *packs.Pack) bool { return p.File != "" || c.set.Enabled(p.Name) }

// packState is a pack as list and show report it.
type packState struct {
	Name     string      `json:"name"`
	Group    string      `json:"group"`
	Summary  string      `json:"summary"`
	Enabled  bool        `json:"enabled"`
	File     string      `json:"file,omitempty"`
	Programs []string    `json:"programs"`
	Rules    []packsRule `json:"rules,omitempty"`
}

type packsRule struct {
	ID       rule.ID  `json:"id"`
	Disabled bool     `json:"disabled"`
	Why      string   `json:"why"`
	Instead  string   `json:"instead"`
	Refuses  []string `json:"refuses"`
	Passes   []string `json:"passes"`
}

func (c catalogue) stateOf(p *packs.Pack) packState {
	state := packState{Name: p.Name, Group: p.Group, Summary: p.Summary, Enabled: c.isOn(p), File: p.File, Programs: p.ProgramNames()}
	if p.File != "" {
		state.Group = "your own"
	}
	return state
}

func (s packState) onOrOff(out term.Output) string {
	if s.Enabled {
		return out.Paint(term.Green, "on ")
	}
	return out.Paint(term.Dim, "off")
}

type packsListCommand struct {
	Enabled bool `help:"List only the packs that are on."`
	JSON    bool `name:"json" help:"Print JSON."`
}

func (c packsListCommand) Run(con *console.Console) error {
	all, err := loadCatalogue(con)
	if err != nil {
		return err
	}
	states := []packState{}
	for _, p := range all.packs {
		if !c.Enabled || all.isOn(p) {
			states = append(states, all.stateOf(p))
		}
	}
	if c.JSON {
		return term.WriteJSON(con.Out, states)
	}
	if len(states) == 0 {
		con.Out.Printf("No pack is on. `rmguard packs suggest` says which fit.\n")
	}
	slices.SortStableFunc(states, func(a, b packState) int { return strings.Compare(a.Group, b.Group) })
	for i, state := range states {
		if i == 0 || state.Group != states[i-1].Group {
			con.Out.Printf("%s\n", state.Group)
		}
		con.Out.Printf("  %s %-15s %s\n", state.onOrOff(con.Out), state.Name, rule.Printable(state.Summary))
	}
	return nil
}

type packsShowCommand struct {
	Name string `arg:"" help:"A pack, a group, or all."`
	JSON bool   `name:"json" help:"Print JSON."`
}

func (c packsShowCommand) Run(con *console.Console) error {
	all, err := loadCatalogue(con)
	if err != nil {
		return err
	}
	var states []packState
	for _, p := range all.packs {
		if p.Name != c.Name && !slices.Contains(packs.Expand(c.Name), p.Name) {
			continue
		}
		state := all.stateOf(p)
		for _, r := range p.Rules {
			id := p.RuleID(&r)
			state.Rules = append(state.Rules, packsRule{id, slices.Contains(all.settings.Disable, string(id)), r.Why, r.Instead, r.Refuses, r.Passes})
		}
		states = append(states, state)
	}
	if states == nil {
		return unknownPack(c.Name)
	}
	if c.JSON {
		return term.WriteJSON(con.Out, states)
	}
	for i, state := range states {
		if i > 0 {
			con.Out.Printf("\n")
		}
		printPack(con, state)
	}
	return nil
}

func printPack(con *console.Console, state packState) {
	line := func(label, text string) { con.Out.Printf("  %-8s %s\n", label, rule.Printable(text)) }
	con.Out.Printf("%s %s (%s): %s\n", state.onOrOff(con.Out), state.Name, state.Group, rule.Printable(state.Summary))
	line("programs", strings.Join(state.Programs, ", "))
	for _, r := range state.Rules {
		note := ""
		if r.Disabled {
			note = con.Out.Paint(term.Yellow, " (disabled)")
		}
		con.Out.Printf("\n[%s]%s %s\n", r.ID, note, rule.Printable(r.Why))
		for _, command := range r.Refuses {
			line("refuses", command)
		}
		for _, command := range r.Passes {
			line("passes", command)
		}
		line("instead", r.Instead)
	}
}

// unknownPack points to the packs of a program, since people think of psql rather than postgres.
func unknownPack(name string) error {
	if covering := packs.Covering(strings.ToLower(name)); len(covering) > 0 {
		return fmt.Errorf("there is no pack or group named %q: that program is in %s", name, strings.Join(covering, " and "))
	}
	return fmt.Errorf("there is no pack or group named %q: `rmguard packs list` shows them", name)
}
