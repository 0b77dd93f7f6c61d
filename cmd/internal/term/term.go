// Package term writes the CLI's output for people and for programs.
package term

import (
	"fmt"
	"io"
	"os"
	"strings"

	"rmguard/hook/rule"

	"github.com/charmbracelet/x/ansi"
	json "github.com/goccy/go-json"
	xterm "golang.org/x/term"
)

// Colour is an ANSI style.
type Colour string

// The styles in use.
const (
	Red     Colour = "31"
	Green   Colour = "32"
	Yellow  Colour = "33"
	Cyan    Colour = "36"
	Bold    Colour = "1"
	Dim     Colour = "2"
	Inverse Colour = "7"
)

// Output is one of the CLI's streams.
type Output struct {
	io.Writer
	Terminal bool
	// Width is the terminal's, in columns, or 0.
	Width    int
	coloured bool
}

// New wraps a standard stream. It gets colour only when it is a terminal and NO_COLOR is not set.
func New(file *os.File) Output {
	terminal := IsTerminal(file)
	isWanted := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	width := 0
	if terminal {
		width, _, _ = xterm.GetSize(int(file.Fd()))
	}
	return Output{file, terminal, width, terminal && enableEscapes(file) && isWanted}
}

// Into returns an Output that looks the same, and writes elsewhere.
func (o Output) Into(w io.Writer) Output {
	o.Writer = w
	return o
}

// Line writes one line, cut to the terminal's width.
func (o Output) Line(text string) {
	if text = strings.TrimRight(text, " "); o.Width > 0 {
		text = Cut(text, o.Width)
	}
	o.Printf("%s\n", text)
}

// Cut shortens a text to a number of columns. Colours count for nothing, and wide letters for two.
func Cut(text string, columns int) string { return ansi.Truncate(text, columns, "…") }

// CutStart is Cut that keeps the end, as a path needs.
func CutStart(text string, columns int) string {
	cut := text
	// A wide letter on the edge takes a second try.
	for over := ansi.StringWidth(text) - columns; ansi.StringWidth(cut) > max(columns, 1); over++ {
		cut = ansi.TruncateLeft(text, over+1, "…")
	}
	return cut
}

// Pad fills a text up to a number of columns.
func Pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(columns-ansi.StringWidth(text), 0))
}

// IsTerminal reports whether a person is at the other end of file.
func IsTerminal(file *os.File) bool { return xterm.IsTerminal(int(file.Fd())) }

// Printf writes a message. A stream that cannot be written leaves nowhere to report that.
func (o Output) Printf(format string, args ...any) { _, _ = fmt.Fprintf(o, format, args...) }

// Paint colours text where the stream allows.
func (o Output) Paint(colour Colour, text string) string {
	if !o.coloured || text == "" {
		return text
	}
	return "\x1b[" + string(colour) + "m" + text + "\x1b[0m"
}

// WriteJSON writes the result of a --json option.
func WriteJSON[T any](w io.Writer, result T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// PrintSome lists the first lines under a heading, and nothing if there are none.
func (o Output) PrintSome(heading string, lines []string) {
	const most = 20
	if len(lines) > 0 {
		o.Printf("%s\n", heading)
	}
	for _, line := range lines[:min(len(lines), most)] {
		o.Printf("  %s\n", rule.Printable(line))
	}
	if len(lines) > most {
		o.Printf("  and %d more\n", len(lines)-most)
	}
}
