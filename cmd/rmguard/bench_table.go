package main

import (
	"fmt"
	"slices"

	"rmguard/cmd/internal/bench"
	"rmguard/cmd/internal/term"
	"rmguard/hook/rule"
)

func printBench(out term.Output, hooks []bench.Hook, result benchResult) {
	for _, hook := range hooks {
		out.Printf("%s\n", rule.Printable(hook.Name))
		out.Printf("%s\n", out.Paint(term.Dim, "  shell       work             runs   p50 ms   p95 ms   max ms  peak MiB  min to p95, over"))
		for _, row := range result.Rows {
			if row.Other != hook.Other {
				continue
			}
			out.Printf("  %-10s  %-13s %7d %8.2f %8.2f %8.2f %9.1f  %s", row.Shell, row.Work, row.Samples, row.P50, row.P95, row.Max, float64(row.PeakKiB)/1024, histogramBars(row.Histogram))
			if ours := slices.IndexFunc(result.Rows, func(r bench.Row) bool { return !r.Other && r.Shell == row.Shell && r.Work == row.Work }); row.Other && ours >= 0 {
				out.Printf("  %.2fx rmguard's p50", row.P50/result.Rows[ours].P50)
			}
			out.Printf("\n")
		}
		if mean := result.Mean(hook.Other); mean > 0 {
			out.Printf("  mean of all runs: %.2f ms\n", mean)
		}
		wrong := slices.DeleteFunc(slices.Clone(result.Wrong), func(w bench.Wrong) bool { return w.Other != hook.Other })
		const listed = 5
		for _, w := range wrong[:min(len(wrong), listed)] {
			out.Printf("  %s %s: %s\n", out.Paint(term.Yellow, "not timed:"), rule.Printable(w.Case), rule.Printable(w.Problem))
		}
		if len(wrong) > listed {
			out.Printf("  and %d more wrong verdicts, which --json lists\n", len(wrong)-listed)
		}
	}
	if len(result.Entries) > 0 {
		out.Printf("As each agent starts it, for a command that only reads\n")
		out.Printf("%s\n", out.Paint(term.Dim, "  agent        entry     p50 ms   p95 ms  to the hook alone"))
	}
	for _, row := range result.Entries {
		out.Printf("  %-11s  %-7s %8.2f %8.2f  %.2fx\n", row.Agent, row.When, row.P50, row.P95, row.Ratio)
	}
	if result.Skipped > 0 {
		out.Printf("Cases left out because they need staged files or another system: %d\n", result.Skipped)
	}
	if result.OverBudget {
		out.Printf("%s\n", out.Paint(term.Red, fmt.Sprintf("A p95 is over the budget of %g ms.", result.BudgetMS)))
	}
}

func histogramBars(counts []int) string {
	bars := []rune(" ▁▂▃▄▅▆▇█")
	most := slices.Max(counts)
	var out []rune
	for _, count := range counts {
		out = append(out, bars[(count*(len(bars)-1)+most-1)/most])
	}
	return string(out)
}
