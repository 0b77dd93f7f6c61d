package browse

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"rmguard/hook/search"
)

// cursor is a place in a list, and the first of the rows that are shown.
type cursor struct{ at, top int }

func (c *cursor) moveTo(place, count int) { c.at = max(min(place, count-1), 0) }

// window scrolls no further than it must to show the cursor.
func (c *cursor) window(count, height int) (start, end int) {
	c.top = max(min(c.top, c.at, count-height), c.at-height+1, 0)
	return c.top, min(c.top+height, count)
}

// document is a text that is wrapped and scrolled.
type document struct {
	lines []string
	// rows are the lines, wrapped to width.
	rows       []string
	width, top int
	// firstLine is the line to show first.
	firstLine int
}

// newDocument starts just above a phrase, if it has that.
func newDocument(text string, phrase *search.Phrase) document {
	d := document{lines: strings.Split(strings.ReplaceAll(strings.TrimRight(text, "\n"), "\t", "    "), "\n")}
	for i := 0; phrase != nil && i < len(d.lines); i++ {
		var around []string // since a phrase may go on over some lines, each after a diff's sign
		for _, line := range d.lines[i:min(i+3, len(d.lines))] {
			around = append(around, strings.TrimLeft(ansi.Strip(line), "+-"))
		}
		if phrase.IsIn(strings.Join(around, " ")) {
			d.firstLine = i
			break
		}
	}
	return d
}

func (d *document) scroll(distance int) { d.top = max(d.top+min(distance, len(d.rows)), 0) }

func (d *document) window(width, height int) []string {
	if width != d.width {
		d.wrap(width)
	}
	d.top = max(min(d.top, len(d.rows)-height), 0)
	return d.rows[d.top:min(d.top+height, len(d.rows))]
}

// wrap gives each row the colour that its line starts with.
func (d *document) wrap(width int) {
	d.rows, d.width = nil, width
	for i, line := range d.lines {
		if i == d.firstLine && i > 0 {
			d.top, d.firstLine = len(d.rows), 0
		}
		rows := strings.Split(ansi.Hardwrap(line, width, true), "\n")
		if len(rows) > 1 && strings.HasPrefix(line, "\x1b[") {
			colour := line[:strings.IndexByte(line, 'm')+1]
			for j := range rows {
				rows[j] = colour + rows[j] + ansi.ResetStyle
			}
		}
		d.rows = append(d.rows, rows...)
	}
}

// position is "" for a text that fits.
func (d *document) position(width, height int) string {
	shown := len(d.window(width, height))
	if shown == len(d.rows) {
		return ""
	}
	return fmt.Sprintf("lines %d-%d of %d", d.top+1, d.top+shown, len(d.rows))
}
