package main

import (
	"fmt"
	"runtime"

	"github.com/alecthomas/kong"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/release"
	"rmguard/cmd/internal/term"
)

type versionCommand struct {
	JSON bool `help:"Print JSON."`
}

func (versionCommand) Help() string {
	return `A build from source is called "dev". --json also gives the location that update uses.

Examples:

  rmguard version
  rmguard version --json`
}

func (c *versionCommand) Run(con *console.Console) error {
	if c.JSON {
		return term.WriteJSON(con.Out, release.Build{Version: release.Version, OS: runtime.GOOS, Arch: runtime.GOARCH, Location: release.Location})
	}
	con.Out.Printf("%s\n", versionLine())
	return nil
}

func versionLine() string {
	return "rmguard " + release.Version + " " + runtime.GOOS + "/" + runtime.GOARCH
}

type versionFlag bool

// BeforeReset runs before kong asks for a command.
func (versionFlag) BeforeReset(parser *kong.Kong) error {
	_, err := fmt.Fprintln(parser.Stdout, versionLine())
	if err == nil {
		parser.Exit(0)
	}
	return err
}
