// Package layers sets up the defences beside the hook: the rm shim, and what install --strict adds.
//
// Call Install after the hook is installed and Uninstall before it is removed, both while an agents.Installer is open.
// Its lock then covers them, and a file that both have changed goes back byte for byte.
package layers

import (
	"errors"
	"fmt"
	"slices"

	"rmguard/cmd/internal/agents"
	"rmguard/cmd/internal/agents/settings"
)

// Name identifies a layer.
type Name string

// The layers.
const (
	Profile      Name = "strict-profile"
	Shim         Name = "shim"
	Interactive  Name = "interactive-shim"
	Alias        Name = "alias"
	CodexRules   Name = "codex-rules"
	CodexSandbox Name = "codex-sandbox"
)

// Request says which layers to add. Those that are there already stay.
type Request struct {
	Agents      []*agents.Agent
	Shim        bool // put the shim on those agents' PATH
	Interactive bool // and on the PATH of the user's own shell
	Strict      bool // every layer but Interactive
	DryRun      bool
	// Confirm shows the change to Codex's sandbox and approval settings, and asks. If it is nil, they stay as they are.
	Confirm func(agents.Change) bool
}

func (r Request) wants(p part) bool {
	chosen := p.Agent == "" || slices.ContainsFunc(r.Agents, func(a *agents.Agent) bool { return a.Name == p.Agent })
	switch p.Layer {
	case Shim:
		return chosen && (r.Shim || r.Interactive || r.Strict)
	case Interactive:
		return r.Interactive
	}
	return chosen && r.Strict
}

// part is what one layer needs of one file.
type part struct {
	placed
	add   func(text string) (string, error) // returns the same text when it is there
	check func(text string) error           // if set, must pass before the file is written
}

func allParts(h agents.Host) []part { return slices.Concat(shimParts(h), shellParts(h), codexParts(h)) }

// session is one Install or Uninstall.
type session struct {
	host   agents.Host
	record record
	result agents.Result
}

func (s *session) note(format string, args ...any) {
	s.result.Notes = append(s.result.Notes, fmt.Sprintf(format, args...))
}

// Install adds layers. One that fails does not keep out the others, so the result counts even with an error.
func Install(h agents.Host, r Request) (agents.Result, error) {
	if !r.Shim && !r.Interactive && !r.Strict {
		return agents.Result{}, nil
	}
	record, err := readRecord(h.Dir)
	if err != nil {
		return agents.Result{}, err
	}
	s := session{host: h, record: record}
	var errs []error
	if r.Strict {
		errs = append(errs, s.setProfile(r.DryRun))
	}
	shimErr := s.linkShim(r.DryRun)
	if errors.Is(shimErr, errNoShimOnWindows) && !r.Shim && !r.Interactive {
		s.note("%v", shimErr)
	} else {
		errs = append(errs, shimErr)
	}
	for _, p := range allParts(h) {
		if r.wants(p) && (shimErr == nil || p.Layer == CodexRules || p.Layer == CodexSandbox) {
			if err := s.add(p, r); err != nil {
				errs = append(errs, fmt.Errorf("%s: left %s untouched: %w", p.Layer, p.Path, err))
			}
		}
	}
	if shimErr == nil {
		s.noteUnreached(r)
	}
	return s.result, errors.Join(errs...)
}

func (s *session) add(p part, r Request) error {
	before, err := settings.Read(p.Path)
	if err != nil {
		return err
	}
	text, err := p.add(before.Text)
	if err != nil {
		return err
	}
	change := agents.Change{Before: before, After: settings.File{Path: p.Path, Text: text, Exists: true}}
	changed := text != before.Text
	switch {
	case r.DryRun:
	case changed && p.Layer == CodexSandbox && (r.Confirm == nil || !r.Confirm(change)):
		s.note("Codex's sandbox and approval settings were not changed")
		return nil
	default:
		if changed && p.check != nil {
			if err := p.check(text); err != nil {
				return err
			}
		}
		if err := s.write(p.placed, change); err != nil {
			return err
		}
	}
	if changed {
		s.result.Changes = append(s.result.Changes, change)
	}
	return nil
}

// write records a change before making it, so that a kill between the two leaves nothing unaccounted for.
func (s *session) write(p placed, change agents.Change) error {
	// The user may have been asked in the meantime, and Codex rewrites its own config.
	if now, err := settings.Read(p.Path); err != nil || now != change.Before {
		return errors.Join(err, errors.New("it changed meanwhile; run the command again"))
	}
	if err := s.record.keep(p, change.Before); err != nil || change.After == change.Before {
		return err
	}
	return settings.Write(p.Path, change.After.Text)
}

// Uninstall takes out what was added for some agents or, if none is given, everything.
func Uninstall(h agents.Host, only []*agents.Agent) (agents.Result, error) {
	record, err := readRecord(h.Dir)
	if err != nil {
		return agents.Result{}, err
	}
	s := session{host: h, record: record}
	// The usual files are searched as well, since they may have come from another machine's dotfiles.
	all := slices.Clone(record.Parts)
	slices.Reverse(all)
	for _, p := range allParts(h) {
		if !record.has(p.placed) {
			all = append(all, p.placed)
		}
	}
	var errs []error
	for _, p := range all {
		if len(only) > 0 && !slices.ContainsFunc(only, func(a *agents.Agent) bool { return a.Name == p.Agent }) {
			continue
		}
		if err := s.remove(p); err != nil && record.has(p) {
			errs = append(errs, fmt.Errorf("%s: left %s untouched: %w", p.Layer, p.Path, err))
		}
	}
	if len(only) == 0 {
		errs = append(errs, unlinkShim(h))
	}
	return s.result, errors.Join(errs...)
}

func (s *session) remove(p placed) error {
	before, err := settings.Read(p.Path)
	if err != nil {
		return err
	}
	after := before
	switch {
	case p.Layer == Profile:
		after.Text = withoutProfile(before.Text)
	case p.Own:
		if isOurs(before.Text) {
			after = settings.File{Path: p.Path}
		}
	case p.Agent == "claude":
		after.Text, err = withoutSessionHook(before.Text)
	default:
		after.Text = withoutOurLines(before.Text, p.Layer)
	}
	if err != nil {
		return err
	}
	if p.MadeFile && after.Text == "" {
		after.Exists = false
	}
	if after != before {
		if after.Exists {
			err = settings.Write(p.Path, after.Text)
		} else {
			err = settings.Delete(p.Path)
		}
		if err != nil {
			return err
		}
		s.result.Changes = append(s.result.Changes, agents.Change{Before: before, After: after})
	}
	return s.record.drop(p)
}
