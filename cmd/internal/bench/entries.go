package bench

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"

	"rmguard/cmd/internal/agents"
)

// EntryRow is what a command that only reads costs in one of an agent's entries, with the shell that starts it.
type EntryRow struct {
	Agent string  `json:"agent"`
	When  string  `json:"when"` // "before" or "after" the command
	P50   float64 `json:"p50_ms"`
	P95   float64 `json:"p95_ms"`
	// Ratio is to the p50 of the hook alone, on the same payload in the same rounds.
	Ratio float64 `json:"ratio_to_hook"`
}

// slowEntry bounds the time that is spent on one entry, since PowerShell takes some hundred milliseconds to start.
const slowEntry = 2 * time.Second

// TimeEntries starts each entry and the bare hook by turns.
func TimeEntries(ctx context.Context, hook Hook, launches []agents.Launch, runs int) ([]EntryRow, error) {
	stage, err := newStage()
	if err != nil {
		return nil, err
	}
	defer stage.close()
	rows := []EntryRow{}
	for _, launch := range launches {
		row, err := timeEntry(ctx, stage, hook, launch, runs)
		if err != nil {
			return nil, fmt.Errorf("the entry in %s's settings: %w", launch.Agent, err)
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func timeEntry(ctx context.Context, stage *stage, hook Hook, launch agents.Launch, runs int) (row EntryRow, err error) {
	bare, err := stage.process(hook, Case{}, "")
	if err != nil {
		return row, err
	}
	if err := os.WriteFile(bare.Stdin, launch.Payload(readOnlyCommand, bare.Dir), 0o600); err != nil {
		return row, err
	}
	program, err := exec.LookPath(launch.Argv[0])
	if err != nil {
		return row, err
	}
	entry := bare
	entry.Argv = append([]string{program}, launch.Argv[1:]...)

	var times [2][]time.Duration
	for began := time.Now(); len(times[0]) < runs && time.Since(began) < slowEntry; {
		for i, process := range []Process{entry, bare} {
			elapsed, err := timePass(ctx, process)
			if err != nil {
				return row, err
			}
			times[i] = append(times[i], elapsed)
		}
	}
	inEntry, alone := summarise(times[0]), summarise(times[1])
	row = EntryRow{Agent: launch.Agent, When: "before", P50: inEntry.P50, P95: inEntry.P95, Ratio: inEntry.P50 / alone.P50}
	if launch.After {
		row.When = "after"
	}
	return row, nil
}

func timePass(ctx context.Context, process Process) (time.Duration, error) {
	outcome, err := process.Run()
	if err != nil {
		return 0, err
	}
	if verdict, _ := outcome.otherVerdict(); verdict != Pass {
		return 0, fmt.Errorf("it did not pass %q (exit code %d); run rmguard doctor", readOnlyCommand, outcome.ExitCode)
	}
	return outcome.Elapsed, ctx.Err()
}
