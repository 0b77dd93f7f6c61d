package main

import (
	"fmt"
	"slices"
	"strings"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/host"
	"rmguard/hook/config"
	"rmguard/hook/packs"
	"rmguard/hook/plan"
)

type packsEnableCommand struct {
	Names []string `arg:"" help:"Packs, groups, or all."`
}

func (c packsEnableCommand) Run(con *console.Console) error {
	wanted, err := expandPacks(c.Names)
	if err != nil {
		return err
	}
	err = editPacks(func(listed []string) []string {
		for _, name := range c.Names {
			// A group is listed by its name, so that it takes in the packs of later releases.
			if !slices.Contains(listed, name) && (len(packs.Expand(name)) > 1 || !packs.Load(listed, "").Enabled(name)) {
				listed = append(listed, name)
			}
		}
		return listed
	})
	if err != nil {
		return err
	}
	all, err := loadCatalogue(con)
	if err != nil {
		return err
	}
	con.Out.Printf("On: %s\n", strings.Join(wanted, ", "))
	for _, name := range c.Names {
		if rest := slices.DeleteFunc(packs.Covering(name), all.set.Enabled); len(rest) > 0 {
			con.Out.Printf("More of %s is covered by: rmguard packs enable %s\n", name, strings.Join(rest, " "))
		}
	}
	return nil
}

type packsDisableCommand struct {
	Names []string `arg:"" help:"Packs, groups, or all."`
}

func (c packsDisableCommand) Run(con *console.Console) error {
	// A misspelt name in the config can be taken out too.
	settings, _ := config.Load(host.Machine(), "") // editPacks reports a broken one
	isStray := func(name string) bool { return packs.Expand(name) == nil && slices.Contains(settings.Packs, name) }
	unwanted, err := expandPacks(slices.DeleteFunc(slices.Clone(c.Names), isStray))
	if err != nil {
		return err
	}
	isUnwanted := func(name string) bool { return slices.Contains(unwanted, name) }
	err = editPacks(func(listed []string) (kept []string) {
		for _, name := range listed {
			if members := packs.Expand(name); slices.ContainsFunc(members, isUnwanted) {
				kept = append(kept, slices.DeleteFunc(members, func(member string) bool {
					return isUnwanted(member) || slices.Contains(listed, member) || slices.Contains(kept, member)
				})...)
			} else if !slices.Contains(c.Names, name) {
				kept = append(kept, name)
			}
		}
		return kept
	})
	if err != nil {
		return err
	}
	all, err := loadCatalogue(con)
	if err != nil {
		return err
	}
	con.Out.Printf("Off: %s\n", strings.Join(c.Names, ", "))
	if still := slices.DeleteFunc(unwanted, func(name string) bool { return !all.set.Enabled(name) }); len(still) > 0 {
		con.Out.Printf("Still on in this project, through its %s: %s\n", config.ProjectFile, strings.Join(still, ", "))
	}
	return nil
}

// expandPacks returns the built-in packs that names stand for.
func expandPacks(names []string) (expanded []string, err error) {
	own, _ := packs.Load(nil, plan.OwnPacks(host.Machine())).Own()
	for _, name := range names {
		if i := slices.IndexFunc(own, func(p *packs.Pack) bool { return p.Name == name }); i >= 0 {
			return nil, fmt.Errorf("%s is your own pack, which is on as long as %s exists", name, own[i].File)
		}
		if packs.Expand(name) == nil {
			return nil, unknownPack(name)
		}
		expanded = append(expanded, packs.Expand(name)...)
	}
	slices.Sort(expanded)
	return slices.Compact(expanded), nil
}

func editPacks(edit func(listed []string) []string) error {
	return withConfigLock(func() error {
		settings, err := config.Load(host.Machine(), "")
		if err != nil {
			return err
		}
		if edited := edit(slices.Clone(settings.Packs)); !slices.Equal(edited, settings.Packs) {
			return config.Set(host.Machine(), "packs", edited)
		}
		return nil
	})
}
