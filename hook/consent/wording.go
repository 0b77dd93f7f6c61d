package consent

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"rmguard/hook/rule"
	"rmguard/shells"
)

// maxReason is the most bytes that a refusal has.
const maxReason = 1023

// Reason words an objection for the model. code is what the user can give to rmguard allow, or "".
func Reason(o Objection, code string) string { return reason(o, programName, code, false) }

// reason gives one next step, and then says what is left if that step will not do. program is how to run rmguard.
func reason(o Objection, program, code string, mayBeTyped bool) string {
	head := "rmguard: [" + clip(string(o.Refusal.Rule), 60) + "] " + subject(o) + " "

	var tail strings.Builder
	tail.Grow(512)
	tail.WriteString(".\n")
	if o.Target.Note != "" {
		tail.WriteString("How: " + clip(o.Target.Note, 130) + ".\n")
	}
	tail.WriteString(strings.Replace(clip(o.Refusal.Instead, 170), "`"+programName+" ", "`"+program+" ", 1))
	tail.WriteString(lastResort(o, program, code, mayBeTyped))
	return head + clip(o.Refusal.Why, min(290, maxReason-len(head)-tail.Len())) + tail.String()
}

func lastResort(o Objection, program, code string, mayBeTyped bool) string {
	how := "in their own terminal: "
	if mayBeTyped {
		how = "as their next prompt: "
	}
	how = "let this through by typing, " + how + program + " allow " + code
	asksAlready := strings.Contains(o.Refusal.Instead, "ask the user") || strings.HasPrefix(o.Refusal.Instead, "Ask the user")
	switch {
	case asksAlready && code == "":
		return ""
	case asksAlready:
		return "\nOnly the user can " + how
	case code == "":
		return "\nIf that will not do, stop and ask the user."
	}
	return "\nIf that will not do, stop and ask the user, who can " + how
}

func subject(o Objection) string {
	text := "This call"
	if o.Source != "" {
		text = "`" + clip(strings.TrimSpace(o.Source), 130) + "`"
	}
	if o.Script != "" {
		text += " (" + clip(o.Script[strings.LastIndexByte(o.Script, '/')+1:], 30) + ":" + strconv.Itoa(o.Line) + ")"
	}
	return text
}

// question words a call for the person, in the agent's dialog.
func (d *Decision) question(unsaved string) string {
	text := "rmguard: [" + clip(string(d.objections[0].Refusal.Rule), 60) + "] This " + clip(strings.Join(d.whys(), ", and "), 600) + ". "
	hasNoCopy := func(o Objection) bool {
		return o.Shreds || o.Kind == shells.Wipe || o.Kind == shells.Run || o.Kind == shells.Opaque || o.Refusal.Rule == rule.GitForcePush
	}
	switch {
	case unsaved != "":
		return text + "Not all of it is saved (" + clip(unsaved, 150) + "), so this may not be undone."
	case slices.ContainsFunc(d.objections, hasNoCopy):
		return text + "rmguard has no copy of that, and cannot undo it."
	case !slices.ContainsFunc(d.objections, func(o Objection) bool { return o.Kind != shells.Move }):
		return strings.TrimSpace(text)
	}
	return text + "A copy is saved, which `" + Program(d.machine, d.action.Dialect) + " history` lists."
}

// clip makes text printable, and shortens it in the middle, since a path's last names say most.
func clip(text string, limit int) string {
	if len(text) > 2*limit {
		text = text[:limit] + text[len(text)-limit:]
	}
	if text = rule.Printable(text); len(text) <= limit {
		return text
	}
	head, tail := limit*2/3-len("..."), len(text)-limit/3
	for !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return text[:head] + "..." + text[tail:]
}
