package track

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// AssumeNotEmpty is why [ -n "$X" ] && rm -rf "$X"/* does not count as /*.
func (tr *Tracker) AssumeNotEmpty(s *flow.State, name string) *flow.State {
	if s == nil {
		return nil
	}
	var kept sym.Value
	old := tr.Get(s, name)
	for _, l := range old {
		if len(l) == 1 && len(l[0]) > 0 {
			kept = kept.Or(sym.One(l[0].NotEmpty()))
		} else if len(l) > 1 {
			kept = kept.Or(sym.Value{l})
		}
	}
	if kept == nil || kept.Same(old) {
		return s
	}
	return tr.Set(s, name, kept)
}

// Home follows a variable that the command has set, except in PowerShell, whose $HOME is fixed at its start.
func (tr *Tracker) Home(s *flow.State) sym.Value {
	name := "HOME"
	if tr.OS == paths.Windows {
		name = "USERPROFILE"
	}
	if v, _ := s.Vars.Get(name); v.Value != nil && !v.Removed && tr.Dialect != shells.PowerShell {
		return v.Value
	}
	if tr.Container != nil {
		return sym.One(sym.Plain("/root"))
	}
	if tr.Machine.Home() == "" {
		return sym.One(sym.Unknown("the home folder"))
	}
	return sym.One(sym.Plain(tr.Machine.Home()))
}

// ExpandTilde is for a program that expands ~ itself. A shell does so earlier, while it expands a word.
func (tr *Tracker) ExpandTilde(s *flow.State, t sym.Text) sym.Value {
	lead := t.Lead()
	if !strings.HasPrefix(lead, "~") {
		return sym.One(t)
	}
	end := strings.IndexAny(lead+"/", `/\`)
	home := tr.Home(s)
	if end > 1 {
		home = sym.One(sym.Plain(tr.Machine.HomeOf(lead[1:end])))
		if len(home[0][0]) == 0 || tr.Dialect == shells.PowerShell {
			return sym.One(t)
		}
	}
	return home.Each(func(home sym.Text) sym.Text { return sym.Concat(home, t.After(end)) })
}

// Export has a variable passed on to the programs that are started from now on.
func (tr *Tracker) Export(s *flow.State, name string) *flow.State {
	if s == nil {
		return nil
	}
	v, _ := s.Vars.Get(name)
	v.Exported = true
	return s.Bind(name, v)
}

// ExportPair applies NAME=value as env takes it, and reports whether the word was one.
func (tr *Tracker) ExportPair(s *flow.State, word sym.Text) (*flow.State, bool) {
	name, _, found := strings.Cut(word.Lead(), "=")
	if !found || name == "" || strings.ContainsAny(name, "/ ") || name[0] == '-' {
		return s, false
	}
	return s.Bind(name, flow.Variable{Value: sym.One(word.After(len(name) + 1)), Exported: true}), true
}

// VariableName folds the case of the environment's names on Windows, where Git Bash alone keeps it.
func (tr *Tracker) VariableName(name string) string {
	if tr.OS == paths.Windows && !tr.Dialect.IsPOSIX() && !strings.HasPrefix(name, "$") {
		return strings.ToUpper(name)
	}
	return name
}

// Set gives a variable a value. It stays exported if it was, and outside POSIX shells all but "$" names are.
func (tr *Tracker) Set(s *flow.State, name string, v sym.Value) *flow.State {
	name = tr.VariableName(name)
	old, assigned := s.Vars.Get(name)
	if !assigned {
		_, old.Exported = tr.environment(name)
	}
	exported := old.Exported || !tr.Dialect.IsPOSIX() && !strings.HasPrefix(name, "$")
	return s.Bind(name, flow.Variable{Value: v, Exported: exported})
}

// Restore gives the named variables back the values that they had in earlier.
func (tr *Tracker) Restore(s, earlier *flow.State, names []string) *flow.State {
	for _, name := range names {
		old, assigned := earlier.Vars.Get(name)
		if !assigned {
			_, old.Exported = tr.environment(name)
		}
		s = s.Bind(name, old)
	}
	return s
}

// Get returns a variable's value in the command, else in the hook's environment, else a hole.
func (tr *Tracker) Get(s *flow.State, name string) sym.Value {
	name = tr.VariableName(name)
	if v, _ := s.Vars.Get(name); v.Value != nil {
		return v.Value
	}
	if name == "PWD" {
		return sym.Alternatives(s.Cwd)
	}
	if inherited, set := tr.environment(name); set {
		return sym.One(sym.Plain(inherited))
	}
	missing := sym.Piece{Kind: sym.Hole, Flags: sym.Unset, Text: tr.variableAsTyped(name)}
	if !tr.Dialect.IsShell() && strings.HasPrefix(name, "$") {
		return tr.Global(s, name[1:])
	}
	if !s.MayHaveSetVariables {
		missing.Flags |= sym.NeverSet
	}
	return sym.One(sym.Text{missing})
}

func (tr *Tracker) variableAsTyped(name string) string {
	switch {
	case strings.HasPrefix(name, "$"):
		return name
	case tr.Dialect == shells.PowerShell:
		return "$env:" + name
	case tr.Dialect == shells.Cmd:
		return "%" + name + "%"
	}
	return "$" + name
}

// environment is the hook's own, which the agent's shell shares. A container has none of it.
func (tr *Tracker) environment(name string) (string, bool) {
	if strings.HasPrefix(name, "$") {
		return "", false
	}
	if tr.Container != nil {
		return "/root", name == "HOME"
	}
	inherited, set := tr.Machine.Getenv(name)
	if name == "HOME" && inherited == "" && tr.Dialect.IsPOSIX() && tr.Machine.Home() != "" {
		return tr.Machine.Home(), true // as a login shell or Git Bash sets it
	}
	return inherited, set
}
