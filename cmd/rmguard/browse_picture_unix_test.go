//go:build unix

package main

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"charm.land/cvt"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"rmguard/testdata/testkit"
)

const (
	firstPrices = `"""Prices, in cents."""

VAT = 19


def total(items, customer):
    net = sum(item.price * item.count for item in items)
    # Schools keep the discount that we agreed on in March.
    if customer.is_school:
        net = net * 90 // 100
    return net + net * VAT // 100
`
	laterPrices = `"""Prices, in cents."""

VAT = 19


def total(items):
    net = sum(item.price * item.count for item in items)
    return net * (100 + VAT) // 100
`
)

// The picture is the real screen. To make it anew: go test ./cmd/rmguard -run Picture -rewrite
func TestThePictureOfTheBrowserIsCurrent(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.edit(edits{
		"src/prices.py": firstPrices, "src/cart.py": "total(items, customer)\n", "src/legacy.py": "old\n", "README.md": "# Shop\n",
		"notes/schools.md": "10% off\n", "data/orders.db": "orders\n", "plan.md": firstPlan,
	})
	turn := func(prompt string, calls ...any) {
		d.prompt(prompt)
		for i := 0; i < len(calls); i += 2 {
			d.call(calls[i].(string), func() { d.edit(calls[i+1].(edits)) })
		}
		d.endTurn()
	}
	turn("Add a page for the checkout", "./new page", edits{"src/checkout.py": "page\n"}, "make docs", edits{"README.md": "# Shop\nCheckout\n"})
	d.put("plan.md", laterPlan)
	d.run("checkpoint", "before lunch")
	turn("Simplify the prices", "python3 simplify.py", edits{"src/prices.py": laterPrices, "src/cart.py": "total(items)\n"},
		"rm src/legacy.py", edits{"src/legacy.py": ""})
	turn("Tidy up and run the tests", "rm -r notes", edits{"notes": ""}, "make test", edits{"data/orders.db": ""})

	screen := testkit.OpenScreen(t, d.command("rmguard", "browse"), 124, 21)
	screen.Await("Simplify the prices")
	screen.Type(down+down+down+right+down+down+" ").Await("1 marked", "> [x] changed  src/prices.py", "+    return net * (100 + VAT) // 100", "u unmark")
	var picture string
	screen.Look(func(e *cvt.Emulator) { picture = drawScreen(e) })

	file := filepath.Join(testkit.Root(), "docs", "browse.svg")
	if *rewriteReference {
		testkit.WriteFile(t, file, picture)
	}
	written, _ := os.ReadFile(file)
	varying := regexp.MustCompile(`<[^>]*>|\b[0-9a-f]{8}\b|\d+ seconds ago|\s`)
	if varying.ReplaceAllString(string(written), "") != varying.ReplaceAllString(picture, "") {
		t.Errorf("docs/browse.svg is out of date; run this test with -rewrite\n%s", screen.Text())
	}
}

// drawScreen pins each run of cells to its columns, so that the picture holds with any font of fixed width.
func drawScreen(e *cvt.Emulator) string {
	const cellWidth, cellHeight, margin, paper, ink = 9, 20, 14, "#16181d", "#d8dce4"
	inks := map[ansi.BasicColor]string{ansi.Red: "#f07178", ansi.Green: "#8fd07a", ansi.Yellow: "#e8c06a", ansi.Cyan: "#6cc6dc"}
	width, height := e.Width()*cellWidth+2*margin, e.Height()*cellHeight+2*margin
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" font-size="15" `+
		`font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace">`+"\n"+`<rect width="%[1]d" height="%[2]d" rx="8" fill=%q/>`+"\n", width, height, paper)
	for y := range e.Height() {
		for end := 0; end < e.Width(); {
			x := end
			style, text := e.CellAt(x, y).Style, ""
			for ; end < e.Width() && e.CellAt(end, y).Style.Equal(&style); end++ {
				text += e.CellAt(end, y).Content
			}
			left, top, fill, weight := margin+x*cellWidth, margin+y*cellHeight, ink, ""
			if colour, isBasic := style.Fg.(ansi.BasicColor); isBasic {
				fill = inks[colour]
			}
			switch {
			case style.Attrs&uv.AttrReverse != 0:
				fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%d" height="%d" fill=%q/>`+"\n", left, top, (end-x)*cellWidth, cellHeight, fill)
				fill = paper
			case style.Attrs&uv.AttrFaint != 0:
				fill = "#8a909c"
			case style.Attrs&uv.AttrBold != 0:
				weight = ` font-weight="bold"`
			}
			if text = strings.TrimRight(text, " "); text != "" {
				fmt.Fprintf(&svg, `<text x="%d" y="%d" textLength="%d" fill=%q%s xml:space="preserve">%s</text>`+"\n",
					left, top+15, ansi.StringWidth(text)*cellWidth, fill, weight, html.EscapeString(text))
			}
		}
	}
	return svg.String() + "</svg>\n"
}
