package packs

import (
	"slices"
	"strings"

	"rmguard/hook/packs/internal/script"
	"rmguard/hook/rule"
	"rmguard/shells"
)

// Host is what a pack may ask about the machine and the command. A nil function answers no.
type Host struct {
	// Disabled reports whether the user has switched a rule off.
	Disabled func(rule.ID) bool
	// ReadFile returns a file that the call names, also one written earlier in the command.
	ReadFile func(typed string) (string, bool)
	// Protected reports whether an argument of the call names a protected place.
	Protected func(typed string) bool
	// RemoteDelete judges a command line that runs on another machine.
	RemoteDelete func(script string) (why string, dangerous bool)
}

const (
	maxScriptFiles = 32  // files that one call's scripts may pull in
	maxDetail      = 120 // characters of the user's text in a refusal
)

func (p *Pack) judge(call *shells.Invocation, host Host) *rule.Refusal {
	program := p.program(call.Program)
	if program == nil {
		return nil
	}
	args := program.sort(call.Args)
	if excuses(program.unless, args) {
		return nil
	}
	if call.Elsewhere {
		host.ReadFile, host.Protected = nil, nil
	}
	statements := program.statements(args, call.Stdin, host)
	for _, c := range program.checks {
		detail, found := c.find(args, statements, host)
		id := p.RuleID(c.rule)
		if !found || excuses(c.unless, args) || host.Disabled != nil && host.Disabled(id) {
			continue
		}
		refusal := &rule.Refusal{Rule: id, Why: c.rule.Why, Instead: c.rule.Instead}
		if detail != "" {
			refusal.Why += ": " + shorten(detail)
		}
		return refusal
	}
	return nil
}

func (c check) find(args arguments, statements []script.Statement, host Host) (detail string, found bool) {
	for _, p := range c.match {
		places, ok := p.match(args, true)
		if ok && len(places) == 0 {
			return "", true
		}
		for _, place := range places {
			if ok && host.Protected != nil && host.Protected(place.text) {
				return place.text, true
			}
		}
	}
	for _, s := range statements {
		for _, p := range c.statements {
			if _, ok := p.match(plainOperands(s.Words), false); ok {
				return s.Text, true
			}
		}
	}
	return "", false
}

// statements reads every script that the call would run.
func (p *Program) statements(args arguments, stdin string, host Host) []script.Statement {
	var texts, files []string
	for _, source := range p.scripts {
		captures, ok := source.match(args, true)
		if !ok {
			continue
		}
		if source.stdin {
			texts = append(texts, stdin)
		}
		for _, c := range captures {
			switch {
			case c.slot == textSlot:
				texts = append(texts, c.text)
			case c.text == "-" || c.text == "/dev/stdin":
				texts = append(texts, stdin)
			default:
				files = append(files, c.text)
			}
		}
	}
	var statements []script.Statement
	read := func(text string) {
		s := p.readScript(strings.TrimPrefix(text, "\ufeff"), host)
		statements = append(statements, s.Statements...)
		for _, file := range s.Includes {
			if len(files) < maxScriptFiles && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	for _, text := range texts {
		read(text)
	}
	for i := 0; i < len(files) && host.ReadFile != nil; i++ {
		if text, ok := host.ReadFile(files[i]); ok {
			read(text)
		}
	}
	return statements
}

func (p *Program) readScript(text string, host Host) script.Script {
	if p.Language != remoteShell {
		return script.Reader(p.Language)(text)
	}
	if host.RemoteDelete != nil && strings.Trim(text, shells.Unknown) != "" {
		if why, dangerous := host.RemoteDelete(text); dangerous {
			return script.Script{Statements: []script.Statement{{Words: []string{"delete"}, Text: why}}}
		}
	}
	return script.Script{}
}

func shorten(text string) string {
	text = strings.Join(strings.Fields(strings.ReplaceAll(text, shells.Unknown, "…")), " ")
	if letters := []rune(text); len(letters) > maxDetail {
		return string(letters[:maxDetail]) + "…"
	}
	return text
}
