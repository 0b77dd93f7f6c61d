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
	// List returns the names in a folder that the call names.
	List func(typed string) []string
	// Protected reports whether an argument of the call names a protected place.
	Protected func(typed string) bool
	// RemoteDelete judges a command that runs on another machine: a program's arguments, or text for a shell.
	RemoteDelete func(words []string, byShell bool, stdin string) (why string, dangerous bool)
}

const (
	maxScriptFiles = 64  // files that one call's scripts may pull in
	maxDetail      = 120 // characters of the user's text in a refusal
)

func (p *Pack) judge(call *shells.Invocation, host Host) *rule.Refusal {
	program := p.program(call.Program)
	if program == nil {
		return nil
	}
	args := program.sort(call.Args)
	if excuses(program.unless, args) || slices.ContainsFunc(program.UnlessEnv, func(pair string) bool { return slices.Contains(call.Env, pair) }) {
		return nil
	}
	if call.Elsewhere {
		host.ReadFile, host.List, host.Protected = nil, nil, nil
	}
	statements := program.statements(args, call.Stdin, host)
	for _, c := range program.checks {
		detail, found := c.find(args, call.Stdin, statements, host)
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

func (c check) find(args arguments, stdin string, statements []script.Statement, host Host) (detail string, found bool) {
	for _, p := range c.match {
		places, ok := p.match(args, true)
		if ok && len(places) == 0 {
			return "", true
		}
		for i := 0; ok && i < len(places); i++ {
			if detail, found := host.endangers(places[i], stdin); found {
				return detail, true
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

// endangers asks about what stood in a placeholder of a match.
func (h Host) endangers(c capture, stdin string) (detail string, found bool) {
	if c.slot == protectedSlot {
		return c.text, h.Protected != nil && h.Protected(c.text)
	}
	if h.RemoteDelete == nil {
		return "", false
	}
	return h.RemoteDelete(c.words, c.slot == shellSlot, stdin)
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
				if p.Language == manifests {
					files = append(files, host.manifestsIn(c.text)...)
				}
			}
		}
	}
	var statements []script.Statement
	read := func(text string) {
		s := script.Reader(p.Language)(strings.TrimPrefix(text, "\ufeff"))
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

func (h Host) manifestsIn(folder string) (files []string) {
	if h.List == nil {
		return nil
	}
	for _, name := range h.List(folder) {
		if (globs{"*.yaml", "*.yml", "*.json"}).match(name) && len(files) < maxScriptFiles {
			files = append(files, folder+"/"+name)
		}
	}
	return files
}

func shorten(text string) string {
	text = strings.Join(strings.Fields(strings.ReplaceAll(text, shells.Unknown, "…")), " ")
	if letters := []rune(text); len(letters) > maxDetail {
		return string(letters[:maxDetail]) + "…"
	}
	return text
}
