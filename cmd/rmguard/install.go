package main

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/layers"
	"rmguard/cmd/internal/release"
	"rmguard/cmd/internal/term"
	"rmguard/cmd/internal/wayback"
	"rmguard/hook/consent"
	"rmguard/hook/rule"
)

type installCommand struct {
	Agents  []string `arg:"" optional:"" name:"agent" help:"The agents to protect, such as claude or codex. The default is every one found."`
	Project bool     `help:"Write entries that a team can commit into this project's settings, in place of yours."`
	Path    bool     `help:"Put rmguard on the PATH of new terminals, without asking."`
	NoPacks bool     `help:"On a first install, leave the packs that fit this machine off."`
	NoTrust bool     `help:"Only register the hook, and leave approving it in Codex and Hermes to you."`
	DryRun  bool     `help:"Show the changes as a diff, and make none."`

	Shim        bool `help:"Also put an rm that trashes instead of deleting on the agents' PATH."`
	Interactive bool `help:"As --shim, and on the PATH of your own shell too."`
	Strict      bool `help:"Set up the strict profile, the shim, an rm alias, and Codex's rules and sandbox."`
	Yes         bool `short:"y" help:"With --strict, change Codex's sandbox and approval settings without asking."`
}

func (installCommand) Help() string {
	return `Copies rmguard and rmguard-hook to ~/.rmguard/bin, adds entries for calls and turns to each agent's settings, and gives
it a skill for getting lost work back. Each file is backed up first, and the rest of it stays as it is. Running it again
upgrades the entries of an earlier release, and otherwise changes nothing. A first install also turns on the packs that
fit this machine.

The agents: ` + strings.Join(agents.Names(), ", ") + `.

Examples:

    rmguard install
    rmguard install codex claude
    rmguard install --project
    rmguard install --shim
    rmguard install --strict --dry-run`
}

func (c installCommand) Run(con *console.Console) error {
	h, err := agentHost()
	if err != nil {
		return err
	}
	chosen, err := agents.Named(c.Agents)
	if err != nil {
		return err
	}
	if c.Project {
		return c.installInProject(con, h, chosen)
	}
	if len(chosen) == 0 {
		chosen = slices.DeleteFunc(agents.All(), func(agent *agents.Agent) bool { return !agent.Found(h) })
	}
	first := agents.NeverInstalled(h.Dir)
	err = c.install(con, h, chosen)
	if err != nil && !errors.As(err, new(console.ExitStatus)) {
		return err
	}
	if first && !c.NoPacks {
		printFailure(con.Err, "packs", enableFittingPacks(con, c.DryRun))
	}
	if pathErr := c.offerPath(con, h, first); pathErr != nil {
		printFailure(con.Err, "path", pathErr)
		err = console.ExitStatus(console.ExitError)
	}
	if first && !c.DryRun && term.IsTerminal(con.In) {
		if keepErr := offerToKeep(con); !errors.As(keepErr, new(console.ExitStatus)) {
			printFailure(con.Err, "keep", keepErr)
		}
	}
	if len(chosen) == 0 {
		con.Out.Printf("No coding agent was found, so nothing is protected yet. Once you have one, run: rmguard install\n")
	}
	return err
}

// offerPath asks only on a first install, so that a no is not asked for again.
func (c installCommand) offerPath(con *console.Console, h agents.Host, first bool) error {
	if !c.Path {
		if _, err := exec.LookPath("rmguard"); err == nil || c.DryRun || c.Interactive {
			return nil
		}
		if !first || !term.IsTerminal(con.In) || !con.Confirm("Put rmguard on the PATH of new terminals?") {
			bin := filepath.Join(h.Dir, "bin")
			con.Out.Printf("Add %s to your PATH, or have that done: %s install --path\n", rule.Printable(bin), rule.Printable(h.TypedProgram()))
			return nil
		}
	}
	installer, err := agents.Open(h, agents.Options{DryRun: c.DryRun})
	if err != nil {
		return err
	}
	defer installer.Close()
	result, err := installer.AddToPath()
	c.printResult(con.Out, "path", result)
	if err == nil && !c.DryRun {
		con.Out.Printf("rmguard is on the PATH of terminals that you open from now on.\n")
	}
	return err
}

func (c installCommand) printResult(out term.Output, subject string, result agents.Result) {
	if c.DryRun {
		printDiffs(out, result.Changes...)
	} else {
		printChanged(out, subject, "changed", result.Changes)
	}
	printNotes(out, subject, result.Notes)
}

// install goes on to the other agents when one fails.
func (c installCommand) install(con *console.Console, h agents.Host, chosen []*agents.Agent) error {
	bin := rule.Printable(filepath.Join(h.Dir, "bin"))
	if c.DryRun {
		con.Out.Printf("Would copy rmguard and rmguard-hook to %s.\n", bin)
	} else {
		if err := h.CheckOwner(); err != nil {
			return err
		}
		if err := agents.InstallSelf(h.Dir, release.Version); err != nil {
			return err
		}
		con.Out.Printf("rmguard %s is in %s.\n", release.Version, bin)
		printFailure(con.Err, "store", wayback.PrepareStore(con))
	}
	installer, err := agents.Open(h, agents.Options{DryRun: c.DryRun, NoTrust: c.NoTrust})
	if err != nil {
		return err
	}
	defer installer.Close()

	var worst console.ExitStatus
	var restart []string
	var hooked []*agents.Agent
	for _, agent := range chosen {
		result, err := installer.Install(agent)
		if err != nil {
			printFailure(con.Err, agent.Name, err)
			worst = console.ExitError
			continue
		}
		switch hooked = append(hooked, agent); {
		case c.DryRun && len(result.Changes)+len(result.Notes) == 0:
			con.Out.Printf("%s: the hook is in place\n", agent.Name)
		case c.DryRun:
			c.printResult(con.Out, agent.Name, result)
		default:
			status := agent.Status(h)
			printAgentStatus(con.Out, status)
			if status.State == agents.Unprotected {
				worst = max(worst, console.ExitNo)
			}
			if len(result.Changes) > 0 && agent.NeedsRestart() {
				restart = append(restart, agent.Title)
			}
		}
	}
	if !c.addLayers(con, h, hooked) {
		worst = console.ExitError
	}
	if len(restart) > 0 {
		con.Out.Printf("Sessions that are already running miss this change until you restart them: %s.\n", strings.Join(restart, ", "))
	}
	if until, suspended := consent.SuspendedUntil(h.Dir, time.Now()); suspended {
		con.Out.Printf("rmguard is %s until %s. `rmguard resume` ends that.\n", con.Out.Paint(term.Yellow, "suspended"), until.Local().Format(time.DateTime))
	}
	if worst != 0 {
		return worst
	}
	return nil
}

// addLayers reports its own errors, and returns whether there were none.
func (c installCommand) addLayers(con *console.Console, h agents.Host, chosen []*agents.Agent) bool {
	result, err := layers.Install(h, layers.Request{
		Agents: chosen, Shim: c.Shim, Interactive: c.Interactive, Strict: c.Strict, DryRun: c.DryRun,
		Confirm: func(change agents.Change) bool { return c.confirmSandbox(con, change) },
	})
	c.printResult(con.Out, "layers", result)
	printFailure(con.Err, "layers", err)
	return err == nil
}

func (c installCommand) confirmSandbox(con *console.Console, change agents.Change) bool {
	con.Out.Printf("--strict would keep Codex inside the workspace, and make it ask before it leaves:\n")
	printDiffs(con.Out, change)
	switch {
	case c.Yes:
		return true
	case !term.IsTerminal(con.In):
		con.Out.Printf("There is no terminal to ask at. Add --yes to accept this.\n")
		return false
	}
	return con.Confirm("Make this change?")
}
