package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"rmguard/hook/config"
	"rmguard/hook/internal/gitrules"
	"rmguard/hook/packs"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/analyze"
	"rmguard/shells/paths"
)

// others holds the judges of what is not a path, each made when it is first needed.
type others struct {
	packs    *packs.Set
	gitRules *gitrules.Judge
}

// IsWatched reports whether a built-in rule may refuse a program for its arguments alone. It allocates nothing.
func IsWatched(program string) bool {
	return program == "rmguard" || program == Canary || packs.IsProgram(program)
}

// OwnPacks returns the native path of the folder with the user's own packs, or "" if there is none.
func OwnPacks(m paths.Machine) string {
	if dir := config.Dir(m); dir != "" && config.HasPacks(m, nil) {
		return filepath.Join(dir, "packs")
	}
	return ""
}

func (j *judgement) run() {
	call := j.effect.Call
	if j.effect.Script != "" {
		return
	}
	if call.Program == "rmguard" || call.Program == Canary {
		j.runGuard(call)
		return
	}
	if j.packs == nil {
		j.packs = packs.Load(j.config.Packs, OwnPacks(j.m))
	}
	refusal, err := j.packs.Judge(call, packs.Host{
		Disabled:     j.disabled,
		ReadFile:     j.effect.ReadFile,
		List:         func(typed string) []string { return j.namesIn(call, typed) },
		Protected:    func(typed string) bool { return j.namesProtected(call, typed) },
		RemoteDelete: remoteDelete,
	})
	if j.Refusal = refusal; err != nil {
		j.refuse(rule.BadConfig, "", "cannot be judged while a pack is broken: "+err.Error(), "Ask the user to mend the pack.")
	}
}

// maxListed bounds the folder that a pack looks into.
const maxListed = 1000

// namesIn lists a folder that an argument of a call names.
func (j *judgement) namesIn(call *shells.Invocation, typed string) (names []string) {
	if call.Dir == "" {
		return nil
	}
	entries, _ := j.m.List(paths.Resolve(j.m, call.Dir, typed, true).Path, maxListed)
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	slices.Sort(names)
	return names
}

// namesProtected reports whether removing an argument of a call would remove a protected place.
func (j *judgement) namesProtected(call *shells.Invocation, typed string) bool {
	settings := config.Default()
	settings.Protect, settings.Allow = j.config.Protect, j.config.Allow
	return firstRefusal(j.m, settings, j.where, call.Dir, "rm -r -- "+shellWord(typed), rule.ProtectedPath) != nil
}

// shellWord writes an argument back as a word, with its wildcards and unknown parts as they were.
func shellWord(arg string) string {
	var word strings.Builder
	for {
		i := strings.IndexAny(arg, "*?[]"+shells.Unknown)
		if i < 0 {
			return word.String() + singleQuoted(arg)
		}
		word.WriteString(singleQuoted(arg[:i]) + strings.Replace(arg[i:i+1], shells.Unknown, `"$(unknown)"`, 1))
		arg = arg[i+1:]
	}
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// firstRefusal judges a command by some of the rules about places.
func firstRefusal(m paths.Machine, settings config.Config, where Where, cwd, command string, rules ...rule.ID) *rule.Refusal {
	settings.Undo = false
	p := New(m, settings, where)
	for _, effect := range analyze.Effects(analyze.Input{Machine: m, Command: command, Cwd: cwd}) {
		if effect.Kind == shells.Git {
			continue
		}
		if refusal := p.Judge(&effect).Refusal; refusal != nil && slices.Contains(rules, refusal.Rule) {
			return refusal
		}
	}
	return nil
}
