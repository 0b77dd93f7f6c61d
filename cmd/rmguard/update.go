package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/mod/semver"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/release"
	"rmguard/cmd/internal/term"
)

type updateCommand struct {
	From  string `env:"RMGUARD_RELEASES" placeholder:"URL|FOLDER" help:"The release location, in place of the one this build was given."`
	Check bool   `help:"Only look: exit 1 if there is a newer release."`
	Force bool   `help:"Install the release even if it is not newer, or a package manager keeps rmguard."`
}

func (updateCommand) Help() string {
	return `Fetches the archive for this machine, verifies its SHA-256, replaces both programs and runs doctor. Agents' settings stay as they are, and so does Codex's trust. If a package manager keeps rmguard, it names that manager's command instead.

Examples:

  rmguard update
  rmguard update --check
  rmguard update --from /mnt/releases --force`
}

func (c *updateCommand) Run(con *console.Console) error {
	source := release.Source{Location: cmp.Or(c.From, release.Location), Patience: 30 * time.Second}
	dir, err := controlDir()
	if err != nil {
		return err
	}
	manager, managed := agents.Manager(dir)
	switch {
	case managed && !c.Check && !c.Force:
		return fmt.Errorf("this copy came from %s; to update it, %s", manager.Name, manager.Upgrade)
	case source.Location == "":
		return errors.New("this build has no release location; name a URL or a folder with --from")
	}
	bin := filepath.Join(dir, "bin")
	if _, err := os.Stat(bin); err != nil {
		return fmt.Errorf("nothing is installed in %s; run 'rmguard install' first", dir)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	sums, err := source.Sums(ctx)
	if err != nil {
		return fmt.Errorf("%w; nothing was changed", err)
	}
	archive, offered, err := sums.ArchiveFor(runtime.GOOS, runtime.GOARCH)
	if err != nil {
		return fmt.Errorf("%w; nothing was changed", err)
	}
	// The running program may be another copy. One that is broken, or built from source, counts as older than any release.
	installed, _ := release.VersionIn(ctx, bin)
	switch isNewer := semver.Compare(offered, installed) > 0; {
	case c.Check && isNewer && managed:
		con.Out.Printf("rmguard %s is available. To get it, %s\n", offered, manager.Upgrade)
		return console.ExitStatus(console.ExitNo)
	case c.Check && isNewer:
		con.Out.Printf("rmguard %s is available. Run 'rmguard update'.\n", offered)
		return console.ExitStatus(console.ExitNo)
	case !isNewer && (c.Check || !c.Force):
		con.Out.Printf("rmguard %s is up to date: the newest release is %s.\n", installed, offered)
		return nil
	}

	// Not the temp folder, which may forbid running programs.
	staging, err := os.MkdirTemp(dir, "update-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := stageRelease(ctx, con.Err, source, archive, offered, staging); err != nil {
		return fmt.Errorf("%w; nothing was changed", err)
	}
	if err := agents.InstallBinaries(dir, staging, offered); err != nil {
		return err
	}
	con.Out.Printf("Updated to rmguard %s.\n", offered)
	return runInstalledDoctor(ctx, bin)
}

func stageRelease(ctx context.Context, progress term.Output, source release.Source, archive release.File, version, dir string) error {
	bar := downloadBar{out: progress, name: archive.Name}
	source.Progress = bar.show
	bar.start()
	err := source.Fetch(ctx, archive, dir)
	bar.end()
	if err != nil {
		return err
	}
	switch reported, err := release.VersionIn(ctx, dir); {
	case err != nil:
		return fmt.Errorf("the new rmguard does not run: %w", err)
	case reported != version:
		return fmt.Errorf("%s holds rmguard %s", archive.Name, reported)
	}
	return nil
}

// runInstalledDoctor lets the new version judge its own installation.
func runInstalledDoctor(ctx context.Context, bin string) error {
	doctor := exec.CommandContext(ctx, filepath.Join(bin, release.Program("rmguard")), "doctor")
	doctor.Stdout, doctor.Stderr = os.Stdout, os.Stderr
	err := doctor.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return console.ExitStatus(exit.ExitCode())
	}
	return err
}
