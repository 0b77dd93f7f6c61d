package eval

import (
	"slices"
	"strings"

	"rmguard/shells/internal/cmdexe"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/track"
)

// Batch is the text that cmd is working through.
type Batch struct {
	flow.Origin
	Statements []cmdexe.Statement
	// Waiting holds, by statement, the states that a goto has sent there.
	Waiting map[int]*flow.State
	IsFile  bool
}

// Find returns the statement that has a label, or -1.
func (b *Batch) Find(label string) int {
	label = strings.ToLower(strings.TrimPrefix(label, ":"))
	return slices.IndexFunc(b.Statements, func(s cmdexe.Statement) bool { return s.Label == label && label != "" })
}

// Scope is the control flow that a node inherits from the nodes around it. Whoever changes it puts it back.
type Scope struct {
	Argv0   sym.Text // $0
	Tested  bool     // failure is being tested for, so set -e does not fire
	Exits   *Exits
	Frame   *Frame
	loop    *Loop
	scripts int // how many scripts on disk are open
	Batch   *Batch
	Calls   *ActiveCall

	UnderTestRunner bool     // the program's tests are called after it has been read
	StopsAtYield    bool     // a fixture is being set up
	RakeTasks       sym.List // that rake has been asked for
	PythonTasks     sym.List // that Invoke or Nox has been asked for
}

// Context is all that a node inherits.
type Context struct {
	track.Setting
	Scope
}

// SaveContext returns what RestoreContext puts back.
func (e *Evaluator) SaveContext() Context { return Context{e.Setting, e.Scope} }

// RestoreContext undoes what a node has changed for the nodes inside it.
func (e *Evaluator) RestoreContext(saved Context) {
	e.Setting = saved.Setting
	e.Scope = saved.Scope
}

// ActiveCall is a function that is running.
type ActiveCall struct {
	*syntax.Function
	Caller *ActiveCall
}
