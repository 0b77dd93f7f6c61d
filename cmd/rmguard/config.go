package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	toml "github.com/pelletier/go-toml/v2"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/term"
	"rmguard/hook/config"
	"rmguard/hook/plan"
	"rmguard/hook/rule"
	"rmguard/shells/paths"
)

type configCommand struct {
	Show  configShowCommand  `cmd:"" default:"withargs" help:"Show the effective settings and the protected places."`
	Get   configGetCommand   `cmd:"" help:"Print one key's effective value, a list's items one a line."`
	Set   configSetCommand   `cmd:"" help:"Give a key a value."`
	Unset configUnsetCommand `cmd:"" help:"Put a key back to its default, or take items out of a list."`
}

type configShowCommand struct {
	JSON bool `help:"Print JSON."`
}

func (configCommand) Help() string {
	return `Shows the settings that hold for an agent started in this folder, and the protected places that exist.
An edit keeps the file's comments, and is made only if the result is valid.

Examples:

    rmguard config
    rmguard config --json | jq -r '.protected[].path'
    rmguard config set undo_keep_days 30
    rmguard config set --add disable git-force-push
    rmguard config unset protect ~/photos-raw`
}

type configReport struct {
	Files     []configFile  `json:"files"` // the user's, then the project's
	Settings  config.Config `json:"settings"`
	Ignored   []string      `json:"ignored"` // keys of the project's file
	Protected []plan.Place  `json:"protected"`
}

type configFile struct {
	Path   string `json:"path"`
	Exists bool   `json:"exists"`
}

func (c configShowCommand) Run(con *console.Console) error {
	report, err := effectiveConfig(host.Machine())
	if err != nil {
		return err
	}
	if c.JSON {
		return term.WriteJSON(con.Out, report)
	}
	return report.print(con.Out)
}

func effectiveConfig(m paths.Machine) (report configReport, err error) {
	dir, err := controlDir()
	if err != nil {
		return report, err
	}
	cwd, err := workingFolder(m)
	if err != nil {
		return report, err
	}
	project := config.ProjectDir(m, cwd)
	if report.Settings, err = config.Load(m, project); err != nil {
		return report, err
	}
	report.Ignored, report.Protected = config.Ignored(m, project), plan.NewJudge(m, report.Settings, "", cwd).ProtectedPlaces()
	for _, path := range []string{filepath.Join(dir, config.UserFile), filepath.Join(m.OS().Native(project), config.ProjectFile)} {
		_, absent := os.Stat(path)
		report.Files = append(report.Files, configFile{path, absent == nil})
	}
	settings := &report.Settings
	for _, places := range [][]string{settings.Protect, settings.ReadOnly, settings.Allow, settings.Keep, settings.Skip} {
		for i, path := range places {
			places[i] = m.OS().Native(path)
		}
	}
	for _, list := range []*[]string{&settings.Protect, &settings.ReadOnly, &settings.Allow, &settings.Keep, &settings.Skip, &settings.Disable, &settings.Packs, &report.Ignored} {
		*list = append([]string{}, *list...) // [] in JSON, and not null
	}
	return report, nil
}

func (r configReport) print(out term.Output) error {
	text, err := toml.Marshal(r.Settings)
	if err != nil {
		return err
	}
	for _, file := range r.Files {
		note := ""
		if !file.Exists {
			note = " (not there)"
		}
		out.Printf("%s\n", out.Paint(term.Dim, "# "+rule.Printable(file.Path)+note))
	}
	if len(r.Ignored) > 0 {
		out.Printf("%s\n", out.Paint(term.Yellow, "# A project can only tighten, so these keys are ignored: "+rule.Printable(strings.Join(r.Ignored, ", "))))
	}
	for line := range strings.Lines(string(text)) {
		out.Printf("%s\n", rule.Printable(strings.TrimSuffix(line, "\n")))
	}
	out.Printf("\nProtected places:\n")
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, place := range r.Protected {
		fmt.Fprintf(table, "  %s\t%s\n", rule.Printable(place.Path), place.What)
	}
	return table.Flush()
}
