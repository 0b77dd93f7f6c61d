package flow

import (
	"strings"

	"rmguard/shells/internal/sym"
)

// Slot names something that the evaluator keeps among the variables, so that it is joined after a branch and dropped
// with a subshell as they are. No script can spell these names.
type Slot string

// The slots whose names are fixed.
const (
	FolderStack      Slot = "$(folders)"           // what pushd has saved
	ProgramArguments Slot = "$(arguments)"         // of a whole program, which a function's own would hide
	ProcessFolder    Slot = "$(process folder)"    // .NET's working folder, which Set-Location does not change
	ScriptCall       Slot = "$(script call)"       // the arguments for the PowerShell script that is about to run
	TestedPath       Slot = "$(tested path)"       // what Test-Path or "if exist" was last asked about
	DelayedExpansion Slot = "$(delayed expansion)" // whether cmd expands !NAME!
	AfterHooks       Slot = "$(after hooks)"       // what a block of tests has asked to have called at its end
	StandardOutput   Slot = "$(standard output)"   // the lines that code has printed, if something reads them
	OptionLetter     Slot = "$(option letter)"     // how far getopts has come in a cluster of options
	OptionsRead      Slot = "$(options read)"      // how many arguments getopts has found to be options
	DeclaredOptions  Slot = "$(declared options)"  // what a program has told its parser of options
	PasteBuffer      Slot = "$(paste buffer)"      // what tmux has been given to paste
	RakeNamespace    Slot = "$(namespace)"         // the prefix of the tasks that are being declared
)

// RakeTask holds the prerequisites and the block of a task.
func RakeTask(name string) Slot { return Slot("$(task)" + name) }

// PaneFolder holds the working folder of a session of tmux.
func PaneFolder(session string) Slot { return Slot("$(pane)" + session) }

// AliasOf holds the definition of an alias.
func AliasOf(name string) Slot { return Slot("$(alias)" + name) }

// FolderOnDrive holds the folder that cmd has chosen on a drive other than the current one.
func FolderOnDrive(drive string) Slot { return Slot("$" + strings.ToUpper(drive)) }

// Recall returns what a slot holds, or nil.
func (s *State) Recall(name Slot) sym.Value {
	v, _ := s.Vars.Get(string(name))
	return v.Value
}

// Remember fills a slot, or with nil empties it.
func (s *State) Remember(name Slot, v sym.Value) *State {
	return s.Bind(string(name), Variable{Value: v})
}
