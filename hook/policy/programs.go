package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"rmguard/hook/config"
	"rmguard/hook/packs"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/analyze"
	"rmguard/shells/paths"
)

// others holds the judges of what is not a path, each made when it is first needed.
type others struct {
	packs *packs.Set
}

// IsWatched reports whether a built-in rule may refuse a program for its arguments alone. It allocates nothing.
func IsWatched(program string) bool {
	return program == "rmguard" || program == Canary || packs.IsProgram(program)
}

// OwnPacks returns the native path of the folder with the user's own packs, or "" if there is none.
func OwnPacks(m paths.Machine) string {
	dir := config.Dir(m)
	if dir == "" {
		return ""
	}
	if dir = filepath.Join(dir, "packs"); m.Lstat(m.OS().Clean(dir)).Kind == paths.Absent {
		return ""
	}
	return dir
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
		Protected:    func(typed string) bool { return j.namesProtected(call, typed) },
		RemoteDelete: j.remoteDelete,
	})
	if j.Refusal = refusal; err != nil {
		j.refuse(rule.BadConfig, "", "cannot be judged while a pack is broken: "+err.Error(), "Ask the user to mend the pack.")
	}
}

// namesProtected reports whether removing an argument of a call would remove a protected place.
func (j *judgement) namesProtected(call *shells.Invocation, typed string) bool {
	return !call.Elsewhere && j.firstRefusal(j.m, call.Dir, "rm -r -- "+shellWord(typed), j.where, rule.ProtectedPath) != nil
}

// shellWord writes an argument back as a word, with its wildcards and unknown parts as they were.
func shellWord(arg string) string {
	word := make([]byte, 0, 2*len(arg))
	for _, c := range []byte(arg) {
		switch c {
		case shells.Unknown[0]:
			word = append(word, `"$(unknown)"`...)
		case '*', '?', '[', ']':
			word = append(word, c)
		case '\'':
			word = append(word, `\'`...)
		default:
			word = append(word, '\'', c, '\'')
		}
	}
	return string(word)
}

// remoteDelete judges a command for another machine, of which only the usual layout is known.
func (j *judgement) remoteDelete(script string) (why string, dangerous bool) {
	script = strings.ReplaceAll(script, shells.Unknown, "${unknown}")
	refusal := j.firstRefusal(remote{}, remoteHome, script, Where{}, rule.ProtectedPath, rule.DiskWipe, rule.UnknownTarget)
	if refusal == nil {
		return "", false
	}
	return refusal.Why, true
}

func (j *judgement) firstRefusal(m paths.Machine, cwd, command string, where Where, rules ...rule.ID) *rule.Refusal {
	settings := config.Default()
	if settings.Undo = false; m == j.m {
		settings.Protect, settings.Allow = j.config.Protect, j.config.Allow
	}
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
