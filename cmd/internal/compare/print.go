package compare

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"rmguard/cmd/internal/term"
)

// Print leaves a patch's bytes as they are for a program, and keeps them from acting on a terminal.
func (d *Difference) Print(out term.Output) { d.print(out, true) }

// PrintHunks is for a screen that names the file already.
func (d *Difference) PrintHunks(out term.Output) { d.print(out, false) }

func (d *Difference) print(out term.Output, hasNames bool) {
	if d.Remark != "" {
		out.Printf("%s\n", d.Remark)
	}
	if !out.Terminal {
		out.Printf("%s", d.Patch)
		return
	}
	colours, number := map[byte]term.Colour{'-': term.Red, '+': term.Green, '@': term.Cyan}, 0
	for line := range strings.Lines(d.Patch) {
		shown := term.Harmless(line)
		number++
		if number <= 2 && !hasNames {
			continue
		} else if number <= 2 {
			shown = out.Paint(term.Bold, shown)
		} else if colour, isColoured := colours[line[0]]; isColoured {
			shown = out.Paint(colour, shown)
		}
		out.Printf("%s\n", shown)
	}
}

// PrintPatches returns the paths that could not be compared, each with the reason.
func (c *Comparison) PrintPatches(out term.Output) (failures []string) {
	for difference := range c.All {
		if difference.Err != nil {
			failures = append(failures, difference.Name+": "+difference.Err.Error())
		}
		difference.Print(out)
	}
	return failures
}

// PrintStat prints one line for each path, and their sum.
func (c *Comparison) PrintStat(out term.Output) (failures []string) {
	const longestBar = 20
	type row struct {
		name           string
		added, removed int
	}
	var rows []row
	var sum row
	width, most := 0, longestBar
	for difference := range c.All {
		if difference.Err != nil {
			failures = append(failures, difference.Name+": "+difference.Err.Error())
		}
		added, removed := difference.Lines()
		rows = append(rows, row{difference.Name, added, removed})
		sum.added, sum.removed = sum.added+added, sum.removed+removed
		width, most = max(width, ansi.StringWidth(difference.Name)), max(most, added+removed)
	}
	if out.Width > 0 {
		width = min(width, max(out.Width-longestBar-12, 10))
	}
	bar := func(colour term.Colour, mark string, lines int) string {
		return out.Paint(colour, strings.Repeat(mark, (lines*longestBar+most-1)/most))
	}
	for _, r := range rows {
		amount := fmt.Sprintf("%5d %s%s", r.added+r.removed, bar(term.Green, "+", r.added), bar(term.Red, "-", r.removed))
		if r.added+r.removed == 0 {
			amount = "differs"
		}
		out.Line(" " + term.Pad(term.CutStart(r.name, width), width) + " | " + amount)
	}
	if len(rows) > 0 {
		out.Printf(" %s changed, %s added, %d removed\n", term.Count(len(rows), "file"), term.Count(sum.added, "line"), sum.removed)
	}
	return failures
}
