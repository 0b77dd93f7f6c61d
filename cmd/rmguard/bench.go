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
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/mattn/go-shellwords"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/bench"
	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/term"
)

type benchCommand struct {
	Hook    string        `type:"path" placeholder:"PATH" help:"The rmguard-hook to time. The default is the installed one, or else the one beside rmguard."`
	Against string        `placeholder:"'OTHER HOOK'" help:"Time another hook's command line too, on the same payloads."`
	Corpus  string        `type:"path" placeholder:"FILE" help:"Time these commands: one a line, or JSON Lines of cases."`
	Runs    *int          `short:"n" placeholder:"N" help:"Runs of each command. The default is 200, or fewer for a large corpus."`
	Budget  time.Duration `placeholder:"5ms" help:"Exit with 1 if any p95 of rmguard-hook is over this."`
	JSON    bool          `help:"Print JSON."`
}

func (benchCommand) Help() string {
	return `Starts the hook once for each command, and checks every verdict. Then times each agent's installed entries as that
agent starts them. The commands are never run, and your config, log and undo store are not used.

Examples:

    rmguard bench
    rmguard bench --budget 5ms --json
    rmguard bench --corpus commands.txt --against 'other-guard --claude-code'`
}

type benchResult struct {
	bench.Report
	Entries    []bench.EntryRow `json:"entries"`
	MeanMS     float64          `json:"mean_ms"`
	Skipped    int              `json:"skipped_cases"`
	BudgetMS   float64          `json:"budget_ms,omitempty"`
	OverBudget bool             `json:"over_budget"`
}

func (c benchCommand) Run(con *console.Console) error {
	plan, skipped, err := c.plan()
	if err != nil {
		return err
	}
	if con.Err.Terminal {
		plan.Progress = func(done, total int) {
			if done == total {
				con.Err.Printf("\r    \r")
			} else if 100*done/total != 100*(done-1)/total {
				con.Err.Printf("\r%d%%", 100*done/total)
			}
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	report, err := plan.Run(ctx)
	if err != nil {
		return err
	}
	// A corpus may expect another machine's files, but the standard cases hold everywhere.
	if i := slices.IndexFunc(report.Wrong, func(w bench.Wrong) bool { return !w.Other }); i >= 0 &&
		(c.Corpus == "" || !slices.ContainsFunc(report.Rows, func(r bench.Row) bool { return !r.Other })) {
		wrong := report.Wrong[i]
		return fmt.Errorf("%s gave a wrong verdict, so its timings mean nothing: %s: %s", wrong.Hook, wrong.Case, wrong.Problem)
	}
	result := benchResult{Report: report, MeanMS: report.Mean(false), Skipped: skipped, BudgetMS: float64(c.Budget) / float64(time.Millisecond)}
	if result.Entries, err = bench.TimeEntries(ctx, plan.Hooks[0], c.launches(), plan.Runs); err != nil {
		return err
	}
	result.OverBudget = c.Budget > 0 && slices.ContainsFunc(report.Rows, func(r bench.Row) bool { return !r.Other && r.P95 > result.BudgetMS })
	if c.JSON {
		err = term.WriteJSON(con.Out, result)
	} else {
		printBench(con.Out, plan.Hooks, result)
	}
	if err == nil && result.OverBudget {
		return console.ExitStatus(console.ExitNo)
	}
	return err
}

// launches are the installed entries, unless another hook or other commands are to be timed.
func (c benchCommand) launches() []agents.Launch {
	h, err := agentHost()
	if err != nil || c.Hook != "" || c.Corpus != "" {
		return nil
	}
	return agents.Launches(h)
}

func (c benchCommand) plan() (plan bench.Plan, skipped int, err error) {
	if c.Budget < 0 || c.Runs != nil && *c.Runs < 1 {
		return plan, 0, errors.New("--budget and --runs must be above 0")
	}
	if plan.Hooks, err = c.hooks(); err != nil {
		return plan, 0, err
	}
	plan.Cases = bench.Standard()
	if c.Corpus != "" {
		data, err := os.ReadFile(c.Corpus)
		if err != nil {
			return plan, 0, err
		}
		if plan.Cases, skipped, err = bench.ParseCorpus(c.Corpus, data); err != nil {
			return plan, 0, err
		}
		if plan.CorpusDir, err = os.Getwd(); err != nil {
			return plan, 0, err
		}
	}
	plan.Runs = min(max(2000/len(plan.Cases), 1), 200)
	if c.Runs != nil {
		plan.Runs = *c.Runs
	}
	return plan, skipped, nil
}

func (c benchCommand) hooks() ([]bench.Hook, error) {
	places := []string{c.Hook}
	if c.Hook == "" {
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		places = []string{filepath.Join(filepath.Dir(self), "rmguard-hook")}
		if dir, err := controlDir(); err == nil {
			places = slices.Insert(places, 0, filepath.Join(dir, "bin", "rmguard-hook"))
		}
	}
	var ours string
	for _, place := range places {
		if found, err := exec.LookPath(place); err == nil {
			ours = cmp.Or(ours, found)
		}
	}
	if ours == "" {
		return nil, fmt.Errorf("there is no hook to run at %s; name one with --hook", strings.Join(places, " or "))
	}
	hooks := []bench.Hook{{Name: ours, Argv: []string{ours}}}
	if c.Against == "" {
		return hooks, nil
	}
	argv, err := splitHookLine(c.Against)
	if err != nil {
		return nil, fmt.Errorf("--against: %w", err)
	}
	return append(hooks, bench.Hook{Name: c.Against, Argv: argv, Other: true}), nil
}

// splitHookLine reads a command line without a shell, whose own start would be timed. Files in it become absolute,
// since the hook starts in another folder.
func splitHookLine(line string) ([]string, error) {
	if runtime.GOOS == "windows" {
		line = strings.ReplaceAll(line, `\`, "/")
	}
	parser := shellwords.NewParser()
	parser.ParseEnv = true
	argv, err := parser.Parse(line)
	if err != nil || len(argv) == 0 || parser.Position >= 0 {
		return nil, errors.New("give one program and its arguments, without pipes or redirections")
	}
	for i, word := range argv {
		if strings.HasPrefix(word, "~/") {
			argv[i] = kong.ExpandPath(word)
		} else if info, err := os.Stat(word); i > 0 && strings.ContainsAny(word, "./") && err == nil && !info.IsDir() {
			argv[i] = kong.ExpandPath(word)
		}
	}
	program, err := exec.LookPath(argv[0])
	argv[0] = kong.ExpandPath(program)
	return argv, err
}
