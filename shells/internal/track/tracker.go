package track

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/deletewords"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/paths"
)

// The bounds on one analysis. A step is about one command or one item of a list.
const (
	commandSteps     = 100_000
	MaxSearchEntries = 50_000
)

// StartFolder is where a command starts, which is some unnamed folder if the agent did not say.
func (tr *Tracker) StartFolder() []sym.Text {
	if tr.FirstFolder == "" {
		return []sym.Text{sym.SomeName("the working folder")}
	}
	return []sym.Text{sym.Plain(tr.FirstFolder)}
}

// Tracker follows what one command does to variables, files and its output, and gathers its effects. It runs nothing.
type Tracker struct {
	Setting
	Machine paths.Machine
	OS      paths.OS
	// Global is the value of a name that code in a programming language uses and does not define.
	Global func(s *flow.State, name string) sym.Value
	// FirstFolder is the canonical folder in which the command starts, or "".
	FirstFolder string
	Effects     []shells.Effect
	// Steps is what is left of the budget for work. Once it is below zero, everything gives up at once.
	Steps int
	// NeededNames is set when a test or a string operation meets a wildcard or search, whose matches it needs one by one.
	NeededNames bool
	// GitVersions are the files that git has printed so far.
	GitVersions []GitVersion

	reach    *reachRecord // nil unless it is asked for
	entries  int          // what is left of the budget for listing folders
	Serial   int          // orders files and git steps, and tells temp names apart
	Embedded []sym.Piece  // what the placeholders in nested source stand for
	// listings are the searches that code has made, and walked the folders that a function goes through by recursion.
	listings []*sym.Search
	walked   []string

	spareTargets []shells.Target // see Recycle
}

// Setting is where a step stands: in which text, in which pipe, and on which machine.
type Setting struct {
	flow.Origin
	Span      syntax.Span // of the current command, in its source
	Stdin     sym.Value   // nil if nothing is known of it
	Captured  bool        // something reads the output
	Container *Container  // nil on this machine
}

// NewTracker starts on a command, with budgets that grow with its length.
func NewTracker(m paths.Machine, firstFolder, command string) Tracker {
	return Tracker{
		Machine: m, OS: m.OS(), FirstFolder: firstFolder,
		Steps: commandSteps + 2*len(command), entries: MaxSearchEntries,
		// Effects are large, so a long script would spend more on copying them than on finding them.
		Effects: make([]shells.Effect, 0, min(strings.Count(command, " "), len(command)/24, 8192)),
	}
}

// Spend counts work against the budget, and reports whether any is left. Once none is, every node gives up at once, and
// Effects reports what was left unread.
func (tr *Tracker) Spend(steps int) bool {
	tr.Steps -= steps
	return tr.Steps >= 0
}

// SourceOf clamps the span, since a trap or a function may run while another text is the source.
func (tr *Tracker) SourceOf(span syntax.Span) string {
	return tr.Source[min(span.Start, len(tr.Source)):min(max(span.Start, span.End), len(tr.Source))]
}

// LineInScript returns the line of the running step in its script on disk, or 0 outside one.
func (tr *Tracker) LineInScript() int {
	if tr.Script == "" || tr.Line > 0 {
		return tr.Line
	}
	return 1 + strings.Count(tr.SourceOf(syntax.Span{End: tr.Span.Start}), "\n")
}

// Emit adds an effect, with the step that has it.
func (tr *Tracker) Emit(effect shells.Effect) {
	effect.Source = tr.currentSource()
	effect.Script = tr.Script
	effect.Line = tr.LineInScript()
	if tr.gathersWrites() {
		tr.noteEffect(&effect)
	}
	if tr.Spend(1) {
		tr.Effects = append(tr.Effects, effect)
	}
}

// currentSource is the running command as a message shows it.
func (tr *Tracker) currentSource() string {
	if len(tr.Embedded) == 0 {
		return tr.SourceOf(tr.Span)
	}
	return tr.Decode(tr.SourceOf(tr.Span)).String()
}

// Unreadable reports code that will run but cannot be read, if it may delete something.
func (tr *Tracker) Unreadable(code, why string) {
	tr.NoteUnread()
	if deletewords.In(code) {
		tr.EmitOpaque(why)
	}
}

// EmitOpaque spends no step, since there may be none left.
func (tr *Tracker) EmitOpaque(why string) {
	effect := shells.Effect{Kind: shells.Opaque, Text: why, Source: tr.currentSource(), Script: tr.Script, Line: tr.LineInScript()}
	tr.Effects = append(tr.Effects, effect)
}
