package policy

import (
	"rmguard/hook/config"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// victim is one thing that an effect removes.
type victim struct {
	path    string
	kind    paths.Kind
	matched bool // by a wildcard or search
	emptied bool // the folder stays, and its contents go
}

const (
	nameWhatYouMean = "Name the files or subfolders that you mean, with their full paths."
	useTrash        = "Use `rmguard trash PATH`, which the user can take back."
)

func (j *judgement) removal() {
	target := j.effect.Target
	switch {
	case target.Path == "":
		j.unknownTarget()
	case target.Inside:
		j.unknownInside(j.usualPath(target.Path))
	case target.Pick != nil:
		j.selection(j.usualPath(target.Path), target.Pick)
	default:
		v := victim{path: j.usualPath(target.Path), kind: target.Kind, matched: target.Matched}
		if !j.effect.OnlyEmpty || !v.matched && j.effect.Script == "" {
			j.remove(v)
			j.doom(v)
		}
	}
	if j.config.Profile == config.Strict && j.effect.Kind == shells.Delete && (target.Path == "" || !j.isTemp(target.Path) && !j.isAllowed(target.Path)) {
		j.refuse(rule.PermanentDelete, target.Path, "would delete for good, which the strict profile allows only in temp folders", useTrash)
	}
}

func (p *Policy) isAllowed(path string) bool {
	_, found := p.withinAny(path, p.config.Allow)
	return found
}

// harm words what the effect does to a victim: "would delete /home/me, the home folder".
func (j *judgement) harm(v victim, what string) string {
	verb := "delete"
	if v.emptied {
		verb = "empty"
	} else if j.effect.Kind == shells.Move {
		verb = "move away"
	}
	return "would " + verb + " " + j.os.Native(v.path) + ", " + what
}

// remove applies the rules about places, in their order of precedence.
func (j *judgement) remove(v victim) {
	j.removeFromGuard(v)
	for _, listed := range j.config.Protect {
		if j.os.Within(v.path, listed) && (v.kind != paths.Absent || j.os.Same(v.path, listed)) {
			j.refuse(rule.ProtectedPath, v.path, j.harm(v, "in "+listedPlace), "Copy what you need out of it, and leave it as it is.")
		} else if v.kind != paths.Link && j.holds(v.path, listed) {
			j.refuse(rule.ProtectedPath, v.path, j.harm(v, "which holds "+j.os.Native(listed)+", "+listedPlace), nameWhatYouMean)
		}
	}
	if !j.isAllowed(v.path) {
		if what, protected := j.protectedPlace(v.path, v.kind); protected {
			j.refuse(rule.ProtectedPath, v.path, j.harm(v, what), nameWhatYouMean)
		}
		j.removeWorkspace(v)
		if j.effect.Kind == shells.Delete && !j.inWorkspace(v.path) {
			j.removePersonal(v)
		}
		if j.effect.Kind == shells.Delete {
			j.removeRepository(v)
		}
	}
	j.removeAboveGuard(v)
}

func (j *judgement) removeWorkspace(v victim) {
	w := j.places()
	for _, workspace := range w.workspaces {
		if j.os.Same(v.path, workspace) {
			j.refuse(rule.Workspace, v.path, j.harm(v, "the workspace"), "Name the files or subfolders that you mean, as in `rm -r build`.")
		} else if v.kind != paths.Absent && j.isHistory(v.path, workspace) {
			j.refuse(rule.Workspace, v.path, j.harm(v, "the workspace's git history"), "Use git's own commands, or work in a clone in a temp folder.")
		}
	}
	for _, inner := range append(w.workspaces[:len(w.workspaces):len(w.workspaces)], w.cwd) {
		if v.kind != paths.Link && j.holds(v.path, inner) && !j.os.Same(v.path, inner) {
			j.refuse(rule.WorkspaceParent, v.path, j.harm(v, "which holds the folder that you work in, "+j.os.Native(inner)), nameWhatYouMean)
		}
	}
}

func (j *judgement) removePersonal(v victim) {
	around, found := j.innermost(v.path)
	if !found || !j.applies(rule.PersonalFolder) || around.Role != paths.Personal || v.emptied || v.kind == paths.Absent || v.kind == paths.Link {
		return
	}
	loses := v.matched
	if v.kind == paths.Dir || v.kind == paths.Hidden {
		loses = j.effect.Recursive && !j.holdsNothing(v.path)
	}
	if loses && !j.isRegenerable(v.path, v.kind) {
		j.refuse(rule.PersonalFolder, v.path, j.harm(v, "among the user's own files in "+j.os.Native(around.Path)), "Delete single files by name.")
	}
}

// holdsNothing is true of a folder that is empty, or that only the command itself makes.
func (p *Policy) holdsNothing(dir string) bool {
	entries, err := p.m.List(dir, 1)
	return err == nil && len(entries) == 0 || p.m.Lstat(dir).Kind == paths.Absent
}

// doom notes something that should be saved for undo.
func (j *judgement) doom(v victim) {
	if v.kind != paths.Dir || j.effect.Recursive {
		j.doomWhole(v)
	}
}

func (j *judgement) doomWhole(v victim) {
	isFolder := v.kind == paths.Dir
	if j.effect.Kind != shells.Delete || j.effect.Shreds || !j.config.Undo || j.recoverable ||
		v.kind != paths.File && v.kind != paths.Link && !isFolder || j.isRegenerable(v.path, v.kind) {
		return
	}
	many := isFolder || j.effect.Target.Pick != nil && j.effect.Target.Pick.Empties("", false)
	doomed := Doomed{v.path, many && j.mustSave(v.path)}
	// One name past the budget is enough to make the save report it.
	if len(j.Doomed) > j.config.Limits.UndoSaveFiles && (!doomed.MustSave || j.required > j.config.Limits.UndoSaveFiles) {
		j.Unlisted = true
		return
	}
	if j.Doomed = append(j.Doomed, doomed); doomed.MustSave {
		j.required++
	}
}

func (j *judgement) mustSave(path string) bool {
	return j.config.Undo && j.applies(rule.TooBigToUndo) && !j.inWorkspace(path) && !j.isAllowed(path)
}

func (j *judgement) isSweeping() bool {
	return j.effect.Kind == shells.Delete && !j.effect.OnlyEmpty && (j.effect.Recursive || j.effect.Target.Matched)
}

// namesOnlyGenerated reports whether a target that is not worked out can only be something regenerable.
func (j *judgement) namesOnlyGenerated() bool {
	target := j.effect.Target
	generated := func(name string) bool {
		return isGenerated(name, true) || isBuildOutput(name) && (target.UnknownCwd || target.Inside && j.inWorkspace(target.Path))
	}
	if target.Pick != nil {
		return target.Pick.TakesOnly(generated)
	}
	return generated(target.Name)
}

func (j *judgement) unknownTarget() {
	if j.namesOnlyGenerated() {
		return
	}
	j.Unlisted = j.effect.Kind == shells.Delete && j.effect.Script == ""
	if j.isSweeping() {
		j.refuse(rule.UnknownTarget, "", "would delete in a folder that cannot be worked out",
			"Print the path first, and then delete it by its literal name.")
	}
}

// unknownInside judges something that lies in a known folder, but cannot be named.
func (j *judgement) unknownInside(dir string) {
	if j.effect.Script != "" {
		return
	}
	v := victim{path: j.os.Join(dir, "..."), kind: paths.Hidden}
	j.removeFromGuard(v)
	if listed, found := j.withinAny(dir, j.config.Protect); found {
		j.refuse(rule.ProtectedPath, dir, j.harm(v, "in "+j.os.Native(listed)+", "+listedPlace), nameWhatYouMean)
	}
	if j.namesOnlyGenerated() || j.isScratchFolder(dir) || j.effect.Kind != shells.Delete {
		return
	}
	around, found := j.innermost(dir)
	if found && j.isSweeping() && !j.isAllowed(dir) && !j.inWorkspace(dir) && j.m.Lstat(dir).Kind != paths.Absent {
		if around.Role == paths.Personal {
			j.refuse(rule.PersonalFolder, dir, j.harm(v, "among the user's own files"), "Delete single files by name.")
		} else if around.Role == paths.Keys || around.Role == paths.Homes && j.os.Same(dir, around.Path) && !j.os.Same(dir, j.world.home) {
			j.refuse(rule.ProtectedPath, dir, j.harm(v, "in "+describe(around.Role)), nameWhatYouMean)
		}
	}
	if j.Unlisted = !j.inWorkspace(dir); !j.Unlisted {
		entries, _ := j.m.List(dir, maxEntries)
		for _, entry := range entries {
			if entry.Name != ".git" {
				j.doom(victim{path: j.os.Join(dir, entry.Name), kind: entry.Kind})
			}
		}
	}
}
