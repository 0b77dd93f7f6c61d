package plan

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

// IsWatched reports whether a built-in rule may refuse a program for its arguments alone. It allocates nothing.
func IsWatched(program string) bool {
	return packs.IsProgram(program) || speaksToGuard(program)
}

// OwnPacks returns the native path of the folder with the user's own packs, or "" if there is none.
func OwnPacks(m paths.Machine) string {
	if dir := config.Dir(m); dir != "" && config.HasPacks(m, nil) {
		return filepath.Join(dir, "packs")
	}
	return ""
}

func (j *judgement) run() {
	call := j.Call
	if j.Script != "" {
		return
	}
	if speaksToGuard(call.Program) {
		if j.runTowardGuard(call); j.Refusal != nil || call.Program == "rmguard" {
			return
		}
	}
	if j.packs == nil {
		j.packs = packs.Load(j.config.Packs, OwnPacks(j.Machine))
	}
	refusal, err := j.packs.Judge(call, packs.Host{
		Disabled:     j.disabled,
		ReadFile:     j.ReadFile,
		List:         func(typed string) []string { return j.namesIn(call, typed) },
		Protected:    func(typed string) bool { return j.namesProtected(call, typed) },
		RemoteDelete: remoteDelete,
	})
	if refusal != nil && j.isSavedDatabase(refusal.Rule) {
		refusal = nil
	}
	j.Refusal = refusal
	if err != nil {
		j.refuse(rule.BadConfig, "", "cannot be judged while a pack is broken: "+err.Error(), "Ask the user to mend the pack.")
	}
}

// isSavedDatabase reports whether a rule of the sqlite pack is about a file that is saved before the call. If the file
// turns out too large for that, its overwrite is refused.
func (j *judgement) isSavedDatabase(id rule.ID) bool {
	return strings.HasPrefix(string(id), "sqlite.") && j.Target.Path != "" && j.config.Undo && j.inForce(rule.TooBigToUndo)
}

// maxListed bounds the folder that a pack looks into.
const maxListed = 1000

// namesIn lists a folder that an argument of a call names.
func (j *judgement) namesIn(call *shells.Invocation, typed string) (names []string) {
	if call.Dir == "" {
		return nil
	}
	entries, _ := j.Machine.List(paths.Resolve(j.Machine, call.Dir, typed, true).Path, maxListed)
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	slices.Sort(names)
	return names
}

// namesProtected reports whether removing an argument of a call would remove a protected place.
func (j *judgement) namesProtected(call *shells.Invocation, typed string) bool {
	settings := config.Default()
	settings.Protect, settings.ReadOnly, settings.Allow = j.config.Protect, j.config.ReadOnly, j.config.Allow
	judge := NewJudge(j.Machine, settings, j.Action.Workspace, j.Action.Cwd)
	return judge.firstRefusal(call.Dir, "rm -r -- "+shellWord(typed), rule.ProtectedPath) != nil
}

// shellWord writes an argument back as a word, with its wildcards and unknown parts as they were.
func shellWord(arg string) string {
	var word strings.Builder
	for {
		i := strings.IndexAny(arg, "*?[]"+shells.Unknown)
		if i < 0 {
			return word.String() + shells.Bash.Quote(arg)
		}
		word.WriteString(shells.Bash.Quote(arg[:i]) + strings.Replace(arg[i:i+1], shells.Unknown, `"$(unknown)"`, 1))
		arg = arg[i+1:]
	}
}

// firstRefusal judges a command by some of the rules about places.
func (j *Judge) firstRefusal(cwd, command string, rules ...rule.ID) *rule.Refusal {
	for _, effect := range analyze.Effects(analyze.Input{Machine: j.Machine, Command: command, Cwd: cwd}) {
		if effect.Kind == shells.Git {
			continue
		}
		finding := Finding{Effect: &effect}
		if j.rule(&finding); finding.Refusal != nil && slices.Contains(rules, finding.Refusal.Rule) {
			return finding.Refusal
		}
	}
	return nil
}
