package main

import (
	"fmt"

	"rmguard/cmd/internal/term"
)

// downloadBar redraws one line on a terminal. Anywhere else it writes the line once.
type downloadBar struct {
	out         term.Output
	name, shown string
}

func (b *downloadBar) start() { b.out.Printf("Fetching %s", b.name) }

func (b *downloadBar) end() { b.out.Printf("\n") }

func (b *downloadBar) show(done, total int64) {
	amount := fmt.Sprintf("%.1f MB", float64(done)/1e6)
	if total > 0 {
		amount = fmt.Sprintf("%3d%% of %.1f MB", 100*done/total, float64(total)/1e6)
	}
	if b.out.Terminal && amount != b.shown {
		b.shown = amount
		b.out.Printf("\rFetching %s  %s", b.name, amount)
	}
}
