package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/release"
	"rmguard/cmd/internal/term"
	"rmguard/hook/rule"
)

type verifyCommand struct {
	Archive string `arg:"" type:"existingfile" help:"A release archive or install script."`
	Sums    string `type:"path" placeholder:"FILE" help:"The list of hashes, if it is not SHA256SUMS beside the archive."`
	JSON    bool   `help:"Print JSON."`
}

type verifyReport struct {
	OK bool `json:"ok"`
	release.File
	Problem string `json:"problem,omitempty"`
}

func (verifyCommand) Help() string {
	return `Checks the file's SHA-256, and that no entry in it could escape the folder it is unpacked in. Exits 0 if it is sound and 1 if it is not.

Examples:

  rmguard verify rmguard_v1.2.3_linux_amd64.tar.gz
  rmguard verify ~/Downloads/rmguard.zip --sums ./SHA256SUMS`
}

func (c *verifyCommand) Run(con *console.Console) error {
	file, err := os.Open(cmp.Or(c.Sums, filepath.Join(filepath.Dir(c.Archive), release.SumsName)))
	if err != nil {
		return fmt.Errorf("%w; put %s beside the archive, or name it with --sums", err, release.SumsName)
	}
	defer file.Close()
	sums, err := release.ParseSums(file)
	if err != nil {
		return err
	}
	listed, err := sums.Verify(c.Archive)
	if err != nil && !errors.Is(err, release.ErrUnsound) {
		return err
	}
	report := verifyReport{OK: err == nil, File: listed}
	if err != nil {
		report.Problem = err.Error()
	}
	switch {
	case c.JSON:
		if err := term.WriteJSON(con.Out, report); err != nil {
			return err
		}
	case report.OK:
		con.Out.Printf("%s %s\n", con.Out.Paint(term.Green, "ok"), rule.Printable(listed.Name))
	default:
		con.Out.Printf("%s %s\n", con.Out.Paint(term.Red, "failed"), rule.Printable(report.Problem))
	}
	if !report.OK {
		return console.ExitStatus(console.ExitNo)
	}
	return nil
}
