package browse

import (
	"os"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"rmguard/cmd/internal/term"
	"rmguard/hook/rule"
	"rmguard/hook/search"
)

// Run shows the browser until the person leaves it, and returns what their restores have said.
func Run(past Past, title string, in *os.File, out term.Output) (outcomes string, err error) {
	m := &model{past: past, title: title, out: out, marks: marks{}}
	_, err = tea.NewProgram(m, tea.WithInput(in), tea.WithOutput(out.Writer)).Run()
	return m.outcomes, err
}

type pane int

const (
	rowsPane pane = iota
	filesPane
	diffPane
)

// mode says where the keys go.
type mode int

const (
	browsing mode = iota
	typing
	planning
	confirming
	restoring
	reading
)

type model struct {
	past          Past
	title         string
	out           term.Output
	width, height int

	mode  mode
	focus pane
	// notice stands in the help's place until the next key.
	notice string
	typed  string

	list      *listing
	row, file cursor
	marks     marks
	// diff is diffOf's. Only one is asked for at a time, so that a held key does not queue them up.
	diff      document
	diffOf    *File
	isDiffing bool

	// report is a restore's plan, and then its outcome.
	report   document
	run      func() string
	outcomes string
}

// listing is the rows for one phrase, as far as they are loaded.
type listing struct {
	phrase             string
	pattern            *search.Phrase
	rows               []Row
	time               time.Time
	hasMore, isLoading bool
	// wantsEnd says that the cursor goes to the last row, once that is there.
	wantsEnd  bool
	cancelled chan struct{}
}

type (
	gotPage struct {
		of *listing
		Page
		err error
	}
	gotDiff struct {
		of   *File
		text string
	}
	gotPlan struct {
		steps string
		run   func() string
	}
	gotOutcome string
)

func (m *model) Init() tea.Cmd {
	m.startList("")
	return m.loadRows()
}

func (m *model) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	var next tea.Cmd
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = message.Width, message.Height
	case tea.KeyPressMsg:
		m.notice = ""
		next = m.press(message)
	case tea.PasteMsg:
		if m.mode == typing {
			m.typed += strings.Join(strings.Fields(message.Content), " ")
		}
	case gotPage:
		m.takePage(message)
	case gotDiff:
		m.diff, m.diffOf, m.isDiffing = newDocument(message.text, m.list.pattern), message.of, false
	case gotPlan:
		m.report, m.run, m.mode = newDocument(message.steps, nil), message.run, confirming
		if m.run == nil {
			m.mode = reading
		}
	case gotOutcome:
		m.report, m.mode, m.marks = newDocument(string(message), nil), reading, marks{}
		m.outcomes += string(message)
		m.startList("")
	}
	return m, tea.Batch(next, m.loadRows(), m.loadDiff())
}

func (m *model) startList(phrase string) {
	if m.list != nil {
		close(m.list.cancelled)
	}
	m.list = &listing{phrase: phrase, hasMore: true, cancelled: make(chan struct{})}
	m.list.pattern, _ = search.NewPhrase(phrase) // the Past says what is wrong with it
	m.row, m.file, m.focus = cursor{}, cursor{}, rowsPane
}

// loadRows keeps two screens ahead of the cursor.
func (m *model) loadRows() tea.Cmd {
	list := m.list
	isNearEnd := list.wantsEnd || m.row.at+2*m.height >= len(list.rows)
	if list.isLoading || !list.hasMore || !isNearEnd {
		return nil
	}
	list.isLoading = true
	request := Request{Phrase: list.phrase, Listed: map[string]bool{}, Until: list.time, WantsAll: list.wantsEnd, Cancelled: list.cancelled}
	for _, row := range list.rows {
		request.Listed[row.ID] = true
	}
	return func() tea.Msg {
		page, err := m.past.Rows(request)
		return gotPage{list, page, err}
	}
}

func (m *model) takePage(page gotPage) {
	list := m.list
	if page.of != list {
		return
	}
	isFirst := len(list.rows) == 0
	list.rows, list.hasMore, list.time, list.isLoading = append(list.rows, page.Rows...), page.HasMore, page.Time, false
	m.notice = page.Notice
	if page.err != nil {
		m.notice = rule.Printable(page.err.Error())
	}
	if list.wantsEnd {
		m.selectRow(len(list.rows) - 1)
	} else if isFirst {
		m.selectRow(0)
	}
}

// selectRow starts at the first file that has a diff.
func (m *model) selectRow(place int) {
	m.row.moveTo(place, len(m.list.rows))
	m.file = cursor{at: max(slices.IndexFunc(m.files(), func(f *File) bool { return !f.IsFolder() }), 0)}
}

func (m *model) files() []*File {
	if len(m.list.rows) == 0 {
		return nil
	}
	return m.list.rows[m.row.at].Files
}

// selected is nil for a row without files.
func (m *model) selected() *File {
	if files := m.files(); len(files) > 0 {
		return files[m.file.at]
	}
	return nil
}

func (m *model) loadDiff() tea.Cmd {
	file := m.selected()
	if file == nil || file == m.diffOf || m.isDiffing {
		return nil
	}
	m.isDiffing = true
	return func() tea.Msg {
		text, err := m.past.Diff(file)
		if err != nil {
			text = rule.Printable(err.Error())
		}
		return gotDiff{file, text}
	}
}

func (m *model) plan(files []*File) tea.Cmd {
	m.mode = planning
	return func() tea.Msg {
		steps, run, err := m.past.Plan(files)
		if err != nil {
			return gotPlan{steps: steps + rule.Printable(err.Error())}
		}
		return gotPlan{steps, run}
	}
}
