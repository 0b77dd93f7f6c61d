package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/host"
	"rmguard/cmd/internal/release"
	"rmguard/cmd/internal/scan"
	"rmguard/cmd/internal/term"
	"rmguard/hook/rule"
	"rmguard/shells/paths"
)

type scanCommand struct {
	Paths   []string `arg:"" optional:"" default:"." sep:"none" help:"Files and folders. Default: this folder."`
	Format  string   `enum:"text,json,sarif" default:"text" help:"text, json or sarif."`
	JSON    bool     `name:"json" help:"The same as --format json."`
	Exclude []string `placeholder:"GLOB" sep:"none" help:"Leave out files and folders with such a name or path. May be repeated."`
	Packs   []string `placeholder:"NAME" help:"Packs or groups to apply, beside those that the config enables."`
}

func (scanCommand) Help() string {
	return `Nothing is run. The exit code is 0 for no findings, 1 for some, and 2 if a file could not be read. A comment
'rmguard:ignore' on a line, or above it, drops its findings.

Examples:

    rmguard scan
    rmguard scan scripts Makefile --packs databases
    rmguard scan --format sarif --exclude testdata > rmguard.sarif`
}

func (c scanCommand) Run(con *console.Console) error {
	for _, pattern := range c.Exclude {
		if _, err := path.Match(filepath.ToSlash(pattern), ""); err != nil {
			return fmt.Errorf("--exclude %q: %w", pattern, err)
		}
	}
	if _, err := expandPacks(c.Packs); err != nil {
		return err
	}
	m := host.Machine()
	cwd, err := os.Getwd()
	if err != nil {
		return err
	}
	report, err := scan.Run(scan.Options{Machine: m, Cwd: paths.Resolve(m, "", cwd, true).Path, Exclude: c.Exclude, Packs: c.Packs}, c.Paths)
	switch {
	case err != nil:
	case c.Format == "sarif":
		err = term.WriteJSON(con.Out, report.SARIF(release.Version))
	case c.Format == "json" || c.JSON:
		err = term.WriteJSON(con.Out, report)
	default:
		printScan(con, report)
	}
	switch {
	case err != nil:
		return err
	case len(report.Errors) > 0:
		return console.ExitStatus(console.ExitError)
	case len(report.Findings) > 0:
		return console.ExitStatus(console.ExitNo)
	}
	return nil
}

func printScan(con *console.Console, report scan.Report) {
	position := func(note scan.Note) string {
		if note.Line == 0 {
			return rule.Printable(note.File)
		}
		return rule.Printable(note.File) + ":" + strconv.Itoa(note.Line)
	}
	for _, f := range report.Findings {
		con.Out.Printf("%s: %s %s\n", position(f.Note), con.Out.Paint(term.Red, "["+string(f.Rule)+"]"), rule.Printable(f.Sentence()))
	}
	for _, note := range report.Skipped {
		con.Err.Printf("%s: skipped: %s\n", position(note), rule.Printable(note.Message))
	}
	for _, note := range report.Errors {
		con.Err.Printf("%s: error: %s\n", position(note), rule.Printable(note.Message))
	}
	con.Out.Printf("%s in %s\n", term.Count(len(report.Findings), "finding"), term.Count(report.Files, "file"))
}
