package main

import (
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"

	"rmguard/cmd/internal/agents/settings"
	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/term"
	"rmguard/hook/config"
	"rmguard/hook/packs"
	"rmguard/hook/rule"
)

type packsSuggestCommand struct {
	JSON bool `name:"json" help:"Print JSON."`
}

type suggestion struct {
	Name    string `json:"name"`
	Enabled bool   `json:"enabled"`
	File    string `json:"file,omitempty"`    // in the project
	Program string `json:"program,omitempty"` // on the PATH
}

// fittingPacks lists the packs for the tools of this project, and for the programs on the PATH.
func fittingPacks(con *console.Console) ([]suggestion, error) {
	all, err := loadCatalogue(con)
	if err != nil {
		return nil, err
	}
	project := os.DirFS(host.Machine().OS().Native(all.workspace))
	suggestions := []suggestion{}
	for _, p := range all.packs {
		if found := (suggestion{p.Name, all.isOn(p), signOf(p, project), installedProgram(p)}); found.File != "" || found.Program != "" {
			suggestions = append(suggestions, found)
		}
	}
	return suggestions, nil
}

// enableFittingPacks is for a first install. It leaves alone a list that the user has written, even an empty one.
func enableFittingPacks(con *console.Console, dryRun bool) error {
	own, _ := settings.Read(config.File{Machine: host.Machine()}.Path())
	if choosesPacks().MatchString(own.Text) {
		return nil
	}
	suggestions, err := fittingPacks(con)
	var names []string
	for _, s := range suggestions {
		if len(packs.Expand(s.Name)) > 0 {
			names = append(names, s.Name)
		}
	}
	switch {
	case len(names) == 0:
		return err
	case dryRun:
		con.Out.Printf("Would turn on the packs that fit this machine: %s.\n", strings.Join(names, ", "))
		return nil
	}
	if err := editPacks(func([]string) []string { return names }); err != nil {
		return err
	}
	con.Out.Printf("Turned on the packs that fit this machine: %s. To turn one off: rmguard packs disable NAME\n", strings.Join(names, ", "))
	return nil
}

var choosesPacks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[^#\w]*packs\W*=`)
})

func (c packsSuggestCommand) Run(con *console.Console) error {
	suggestions, err := fittingPacks(con)
	if err != nil {
		return err
	}
	if c.JSON {
		return term.WriteJSON(con.Out, suggestions)
	}
	var off []string
	for _, s := range suggestions {
		reason := s.Program + " is on the PATH"
		if s.File != "" {
			reason = "the project has " + s.File
		}
		con.Out.Printf("%s %-15s %s\n", packState{Enabled: s.Enabled}.onOrOff(con.Out), s.Name, rule.Printable(reason))
		if !s.Enabled {
			off = append(off, s.Name)
		}
	}
	if off == nil {
		con.Out.Printf("No other pack fits this project or the programs on the PATH.\n")
	} else {
		con.Out.Printf("\nTo switch them on: rmguard packs enable %s\n", strings.Join(off, " "))
	}
	return nil
}

// signOf looks at the top of a project, and one folder down, where a repository of several parts keeps them.
func signOf(p *packs.Pack, project fs.FS) string {
	for _, prefix := range [...]string{"", "*/"} {
		for _, sign := range p.Signs {
			found, _ := fs.Glob(project, prefix+sign)
			found = slices.DeleteFunc(found, func(name string) bool { return strings.HasPrefix(name, "node_modules/") })
			if len(found) > 0 {
				return found[0]
			}
		}
	}
	return ""
}

func installedProgram(p *packs.Pack) string {
	for _, name := range p.ProgramNames() {
		// These say nothing of the tools in use: they are general clients, or share their name with something common.
		if slices.Contains([]string{"curl", "http", "https", "xh", "console", "mc", "rake", "copilot", "dotnet", "flask"}, name) {
			continue
		}
		if _, err := exec.LookPath(name); err == nil {
			return name
		}
	}
	return ""
}
