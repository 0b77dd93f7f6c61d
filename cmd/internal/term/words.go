package term

import (
	"fmt"
	"strings"

	"rmguard/hook/rule"
)

// Size words a number of bytes.
func Size(bytes int64) string {
	size, unit := float64(bytes), ""
	for _, larger := range []string{"KiB", "MiB", "GiB"} {
		if size >= 1024 {
			size, unit = size/1024, larger
		}
	}
	if unit == "" {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%.1f %s", size, unit)
}

// Count puts a number before a noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Harmless keeps a line of a file from acting on a terminal. Its tabs stay, and its line end goes.
func Harmless(line string) string {
	cells := strings.Split(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), "\t")
	for i, cell := range cells {
		cells[i] = rule.Printable(cell)
	}
	return strings.Join(cells, "\t")
}
