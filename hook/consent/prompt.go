package consent

import (
	"errors"
	"strings"
	"time"
	"unicode"

	"rmguard/hook/agent"
	"rmguard/hook/config"
	"rmguard/hook/journal"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// OnPrompt answers a whole prompt of "rmguard allow [CODE]" that a person typed. It grants one of that session's
// refusals, to that session, and returns the line to show in place of the prompt.
func OnPrompt(m paths.Machine, event agent.Event) (line string, handled bool) {
	code, isAllow := readAllow(event.Prompt)
	if !isAllow || !event.Typed || event.Nested || event.Subagent || event.Continues {
		return "", false
	}
	dir, now := config.Dir(m), time.Now()
	atTerminal := func(code string) string {
		return "run `" + strings.TrimSpace(Program(m, shells.Bash)+" allow "+code) + "` in your own terminal."
	}
	refusal, err := findAmong(dir, code, now, func(r Refusal) bool { return r.Session != "" && r.Session == event.Session })
	switch {
	case errors.Is(err, errNoRefusal), errors.Is(err, errUnknownCode):
		return "rmguard: nothing was allowed, since this session has no such refusal. For another session's, " + atTerminal(code), true
	case err == nil && refusal.Rule == rule.SelfProtection:
		return "rmguard: nothing was allowed, since a prompt cannot lift self-protection. If you mean it, " +
			atTerminal(refusal.Code()), true
	case err == nil:
		err = Grant(dir, refusal, now)
	}
	if err != nil {
		return "rmguard: nothing was allowed: " + rule.Printable(err.Error()), true
	}
	journal.Append(dir, journal.Event{
		Time: now, Kind: journal.Granted, Agent: string(event.Agent), Code: refusal.Code(),
		Command: refusal.Command, Cwd: m.OS().Native(refusal.Cwd), Reason: "typed as a prompt",
	})
	return "rmguard: allowed once, for ten minutes: `" + clip(strings.TrimSpace(refusal.Command), 160) + "`, which " +
		clip(strings.ReplaceAll(refusal.Why, "\n", ", and "), 600) + ". Now tell the agent to try again.", true
}

// readAllow recognises the command as it is typed, or pasted from a refusal.
func readAllow(prompt string) (code string, isAllow bool) {
	const longest = 2 * maxProgram
	text := strings.TrimFunc(prompt, func(r rune) bool { return unicode.IsSpace(r) || r == '`' })
	if len(text) > longest || strings.ContainsAny(text, "\r\n") {
		return "", false
	}
	words := strings.Fields(text)
	last := len(words) - 1
	if last > 1 && strings.EqualFold(words[last-1], "allow") {
		code, last = strings.ToLower(words[last]), last-1
	}
	isWord := !strings.ContainsFunc(code, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return code, isWord && last > 0 && strings.EqualFold(words[last], "allow") && isProgram(strings.Join(words[:last], " "))
}
