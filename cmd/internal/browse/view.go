package browse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"rmguard/cmd/internal/term"
	"rmguard/cmd/internal/when"
	"rmguard/hook/rule"
)

const (
	// sideBySideFrom is the width from which the diff has room beside the list. Below it, the two are stacked.
	sideBySideFrom          = 110
	leastWidth, leastHeight = 30, 10
	timeWidth               = len("2006-01-02 15:04")
)

// layout is the panes' sizes. The files and the diff each have a rule above them.
type layout struct {
	isStacked              bool
	listWidth, detailWidth int
	heights                [diffPane + 1]int
}

// bodyHeight leaves out the title and the help.
func (m *model) bodyHeight() int { return m.height - 2 }

func (m *model) layout() layout {
	l := layout{isStacked: m.width < sideBySideFrom, listWidth: m.width, detailWidth: m.width}
	left := m.bodyHeight() - 2
	if l.isStacked {
		l.heights[rowsPane] = max(left/3, 2)
		left -= l.heights[rowsPane]
	} else {
		l.heights[rowsPane], l.listWidth = m.bodyHeight(), min(m.width*2/5, 100)
		l.detailWidth = m.width - l.listWidth - len(" | ")
	}
	mostFiles := left / 4
	if m.focus == filesPane {
		mostFiles = left / 2
	}
	l.heights[filesPane] = max(min(len(m.files()), mostFiles), 1)
	l.heights[diffPane] = left - l.heights[filesPane]
	return l
}

func (m *model) View() tea.View {
	lines := []string{"The window is too small."}
	if m.width >= leastWidth && m.height >= leastHeight {
		lines = slices.Concat([]string{m.titleLine()}, fill(m.body(), m.bodyHeight()), []string{m.lastLine()})
	}
	for i, line := range lines {
		lines[i] = term.Cut(line, m.width)
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	if m.mode == typing {
		view.Cursor = tea.NewCursor(ansi.StringWidth(lines[len(lines)-1]), len(lines)-1)
	}
	return view
}

func fill(lines []string, height int) []string {
	return slices.Concat(lines, make([]string, height-len(lines)))
}

func (m *model) titleLine() string {
	subject, count := m.title, ""
	if m.list.phrase != "" {
		subject = "/" + rule.Printable(m.list.phrase)
	}
	if len(m.marks) > 0 {
		count = m.out.Paint(term.Green, fmt.Sprint("  ", len(m.marks), " marked"))
	}
	room := m.width - ansi.StringWidth(count)
	return term.Pad(m.out.Paint(term.Bold, "rmguard")+"  "+term.CutStart(subject, room-len("rmguard  ")), room) + count
}

func (m *model) body() []string {
	if m.mode == confirming || m.mode == restoring || m.mode == reading {
		return append([]string{m.rule("", m.report.position(m.width, m.bodyHeight()-1), m.width)}, m.report.window(m.width, m.bodyHeight()-1)...)
	}
	l := m.layout()
	list, detail := fill(m.rowLines(l), l.heights[rowsPane]), m.detailLines(l)
	if l.isStacked {
		return append(list, detail...)
	}
	for i, line := range fill(detail, len(list)) {
		list[i] = term.Pad(list[i], l.listWidth) + m.out.Paint(term.Dim, " │ ") + line
	}
	return list
}

func (m *model) rowLines(l layout) (lines []string) {
	start, end := m.row.window(len(m.list.rows), l.heights[rowsPane])
	for i, row := range m.list.rows[start:end] {
		line := "   " + row.Title
		if !row.Time.IsZero() {
			line = m.out.Paint(term.Cyan, term.Pad(when.Relative(row.Time, time.Now()), timeWidth)) + " " + row.Title
		}
		lines = append(lines, m.listLine(line, rowsPane, start+i == m.row.at, l.listWidth))
	}
	switch {
	case len(lines) > 0:
		return lines
	case m.list.hasMore && m.list.phrase != "":
		return []string{"Searching…"}
	case m.list.hasMore:
		return []string{"Loading…"}
	case m.list.phrase != "":
		return []string{"No entry and nothing that is gone has this."}
	}
	return []string{"Nothing is saved yet."}
}

// listLine shows the cursor by a sign too, for a terminal without colours.
func (m *model) listLine(text string, in pane, isSelected bool, width int) string {
	text = term.Cut(text, width-2)
	switch {
	case !isSelected:
		return "  " + text
	case m.focus != in:
		return "· " + text
	}
	return m.out.Paint(term.Inverse, term.Pad("> "+ansi.Strip(text), width))
}

func (m *model) detailLines(l layout) []string {
	if len(m.list.rows) == 0 {
		return nil
	}
	files, width := m.files(), l.detailWidth
	if len(files) == 0 {
		return []string{m.rule(m.list.rows[m.row.at].Heading, "", width)}
	}
	lines := []string{m.rule(m.list.rows[m.row.at].Heading, fmt.Sprintf("file %d of %d", m.file.at+1, len(files)), width)}
	start, end := m.file.window(len(files), l.heights[filesPane])
	for i, file := range files[start:end] {
		box := "[ ] "
		if m.marks.covering(file) != nil {
			box = m.out.Paint(term.Green, "[x] ")
		} else if file.Obstacle != "" {
			box = "    "
		}
		line := box + term.Pad(file.Deed, len("deleted")) + "  "
		line += term.CutStart(file.Name, width-2-ansi.StringWidth(line))
		lines = append(lines, m.listLine(line, filesPane, start+i == m.file.at, width))
	}
	name := m.out.Paint(term.Bold, term.CutStart(m.selected().Name, width/2))
	if m.focus == diffPane {
		name = m.out.Paint(term.Inverse, "> "+ansi.Strip(name))
	}
	if m.diffOf != m.selected() {
		return append(lines, m.rule(name, "", width))
	}
	height := l.heights[diffPane]
	return slices.Concat(lines, []string{m.rule(name, m.diff.position(width, height), width)}, m.diff.window(width, height))
}

// rule is a line with a text near each end.
func (m *model) rule(left, right string, width int) string {
	if right != "" {
		right = " " + right + " ─"
	}
	room := width - ansi.StringWidth(right) - 2
	if left != "" {
		left = " " + term.Cut(left, room-2) + " "
	}
	return m.out.Paint(term.Dim, "─") + left + m.out.Paint(term.Dim, strings.Repeat("─", max(room+1-ansi.StringWidth(left), 0))+right)
}

func (m *model) lastLine() string {
	switch m.mode {
	case typing:
		return "/" + term.CutStart(rule.Printable(m.typed), m.width-2)
	case planning:
		return "Comparing with the disk…"
	case confirming:
		return m.out.Paint(term.Bold, "Restore these? What they replace is saved first. [y/N]")
	case restoring:
		return "Restoring…"
	case reading:
		return m.help("enter back", "q quit")
	}
	keys := []string{"↑↓ move", "←→ pane", "space mark", "r restore", "/ search", "q quit"}
	if m.list.phrase != "" {
		keys = append(keys, "esc all")
	}
	if len(m.marks) > 0 {
		keys = append(keys, "u unmark")
	}
	return cmp.Or(m.out.Paint(term.Yellow, m.notice), m.help(append(keys, "ctrl+r reload")...))
}

// help leaves out the last keys where they do not fit.
func (m *model) help(keys ...string) (line string) {
	for _, entry := range keys {
		key, action, _ := strings.Cut(entry, " ")
		if ansi.StringWidth(line+entry) <= m.width {
			line += m.out.Paint(term.Bold, key) + " " + m.out.Paint(term.Dim, action) + "  "
		}
	}
	return strings.TrimRight(line, " ")
}
