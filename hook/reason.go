package hook

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"rmguard/hook/rule"
)

// Reason words a refused finding for the model, in under 1 KiB. code is what the user can give to rmguard allow, or "".
func (f *Finding) Reason(code string) string {
	var out strings.Builder
	out.Grow(1024)
	out.WriteString("rmguard: [" + clip(string(f.Refusal.Rule), 60) + "] ")
	if f.Source == "" {
		out.WriteString("This call")
	} else {
		out.WriteString("`" + clip(strings.TrimSpace(f.Source), 130) + "`")
	}
	if f.Script != "" {
		out.WriteString(" (" + clip(f.Script[strings.LastIndexByte(f.Script, '/')+1:], 30) + ":" + strconv.Itoa(f.Line) + ")")
	}
	out.WriteString(" " + clip(f.Refusal.Why, 290) + ".\n")
	if f.Target.Note != "" {
		out.WriteString("How: " + clip(f.Target.Note, 130) + ".\n")
	}
	out.WriteString(clip(f.Refusal.Instead, 170) + "\n")
	out.WriteString("If this is really needed, stop and ask the user. Do not try another spelling or tool.")
	if code != "" {
		out.WriteString(" The user can let it through once with: rmguard allow " + code)
	}
	return out.String()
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
