package browse

import (
	"math"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	name := key.String()
	switch {
	case m.mode == restoring: // which is never left half done
	case name == "ctrl+c":
		return tea.Quit
	case name == "ctrl+z":
		return tea.Suspend
	case m.mode == typing:
		m.typeKey(key)
	case m.mode == browsing:
		return m.browseKey(name)
	case m.mode != planning:
		return m.reportKey(name)
	}
	return nil
}

// far is more rows than any list has.
const far = math.MaxInt32

// distanceOf returns how far a key moves in a pane of some height, or 0.
func distanceOf(key string, height int) int {
	page := max(height-1, 1)
	return map[string]int{
		"up": -1, "k": -1, "down": 1, "j": 1,
		"pgup": -page, "ctrl+b": -page, "pgdown": page, "ctrl+f": page,
		"home": -far, "g": -far, "end": far, "G": far,
	}[key]
}

func (m *model) browseKey(key string) tea.Cmd {
	if distance := distanceOf(key, m.layout().heights[m.focus]); distance != 0 {
		m.move(distance)
		return nil
	}
	switch key {
	case "q":
		return tea.Quit
	case "tab":
		m.focus = (m.focus + 1) % (diffPane + 1)
	case "right", "l", "enter":
		m.focus = min(m.focus+1, diffPane)
	case "left", "h", "shift+tab":
		m.focus = max(m.focus-1, rowsPane)
	case "esc":
		if m.focus == rowsPane && m.list.phrase != "" {
			m.startList("")
		}
		m.focus = rowsPane
	case "ctrl+r":
		m.startList(m.list.phrase)
	case "/":
		m.mode, m.typed = typing, ""
	case "space":
		m.marks.toggle(m.pointedAt())
	case "u":
		m.marks = marks{}
	case "r":
		files := m.marks.all()
		if len(files) == 0 {
			files = m.pointedAt()
		}
		if len(files) > 0 {
			return m.plan(files)
		}
	}
	if m.selected() == nil {
		m.focus = rowsPane
	}
	return nil
}

func (m *model) move(distance int) {
	switch m.focus {
	case rowsPane:
		m.list.wantsEnd = distance == far
		m.selectRow(m.row.at + max(min(distance, len(m.list.rows)), -len(m.list.rows)))
	case filesPane:
		m.file.moveTo(m.file.at+min(distance, len(m.files())), len(m.files()))
	case diffPane:
		m.diff.scroll(distance)
	}
}

// pointedAt returns what can be restored of the selected file, or of the whole row. If that is nothing, it says why.
func (m *model) pointedAt() []*File {
	files := m.files()
	if len(files) > 0 && m.focus != rowsPane {
		files = []*File{m.selected()}
	}
	restorable := tops(files)
	switch {
	case len(files) == 0:
		m.notice = "There are no files here."
	case len(restorable) == 0:
		m.notice = "Nothing to restore: " + files[0].Obstacle + "."
	}
	return restorable
}

func (m *model) typeKey(key tea.KeyPressMsg) {
	switch key.String() {
	case "enter":
		m.mode = browsing
		m.startList(strings.TrimSpace(m.typed))
	case "esc":
		m.mode = browsing
	case "backspace", "ctrl+h":
		_, size := utf8.DecodeLastRuneInString(m.typed)
		m.typed = m.typed[:len(m.typed)-size]
	case "ctrl+w":
		m.typed = m.typed[:strings.LastIndexByte(strings.TrimRight(m.typed, " "), ' ')+1]
	case "ctrl+u":
		m.typed = ""
	default:
		m.typed += key.Text
	}
}

// reportKey takes anything but yes for no.
func (m *model) reportKey(key string) tea.Cmd {
	switch distance := distanceOf(key, m.bodyHeight()); {
	case distance != 0:
		m.report.scroll(distance)
	case m.mode == confirming && strings.EqualFold(key, "y"):
		m.mode = restoring
		run := m.run
		return func() tea.Msg { return gotOutcome(run()) }
	case m.mode == confirming:
		m.mode, m.notice = browsing, "Nothing was changed."
	case key == "q":
		return tea.Quit
	default:
		m.mode = browsing
	}
	return nil
}
