package plan

import (
	"slices"

	"rmguard/hook/config"
	"rmguard/hook/places"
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
	deleteByName    = "Delete single files by name."
	useTrash        = "Use `rmguard trash PATH`, which the user can take back."
)

func (j *judgement) removal() {
	target := j.Target
	switch {
	case target.Path == "":
		j.unknownTarget()
	case target.Inside:
		j.unknownInside(j.usualPath(target.Path))
	case target.Pick != nil:
		j.selection(j.usualPath(target.Path), target.Pick)
	case j.OnlyEmpty && (target.Matched || j.Script != ""):
	case target.Kind == paths.Absent:
		j.remove(victim{path: target.Path, matched: target.Matched})
	default:
		j.remove(victim{path: j.usualPath(target.Path), kind: target.Kind, matched: target.Matched})
	}
	if j.config.Profile != config.Strict || j.Kind != shells.Delete {
		return
	}
	if target.Path == "" || !j.Places.IsTemp(target.Path) && !j.isAllowed(target.Path) {
		j.refuse(rule.PermanentDelete, target.Path, "would delete for good, which the strict profile allows only in temp folders", useTrash)
	}
}

func (j *Judge) isAllowed(path string) bool {
	return slices.ContainsFunc(j.config.Allow, func(dir string) bool { return j.os.Within(path, dir) })
}

// harm words what the effect does to a victim: "would delete /home/me, the home folder".
func (j *judgement) harm(v victim, what string) string {
	verb := "delete"
	if v.emptied {
		verb = "empty"
	} else if j.Kind == shells.Move {
		verb = "move away"
	} else if j.Kind == shells.Git {
		verb = "discard"
	}
	return "would " + verb + " " + j.os.Native(v.path) + ", " + what
}

// remove applies the rules about places, in their order of precedence.
func (j *judgement) remove(v victim) {
	j.removeFromGuard(v)
	j.removeListed(v)
	if !j.isAllowed(v.path) {
		if what, protected := j.Places.Protected(v.path, v.kind); protected {
			if !j.Places.Holds(v.path, j.Places.Home()) { // the home itself says more than what is in it
				j.removeAboveGuard(v)
			}
			j.refuse(rule.ProtectedPath, v.path, j.harm(v, what), nameWhatYouMean)
		}
		if j.Refusal != nil {
			return
		}
		j.removeWorkspace(v)
		j.removeAboveMount(v)
		if j.Kind == shells.Delete {
			j.removePersonal(v)
			j.removeRepository(v)
		}
	}
	j.removeAboveGuard(v)
}

func (j *judgement) removeWorkspace(v victim) {
	workspaces := j.Places.Workspaces()
	for _, workspace := range workspaces {
		if j.os.Same(v.path, workspace) {
			j.refuse(rule.Workspace, v.path, j.harm(v, "the workspace"), "Name the files or subfolders that you mean, as in `rm -r build`.")
		} else if v.kind != paths.Absent && j.Places.IsHistory(v.path, workspace) {
			j.refuse(rule.Workspace, v.path, j.harm(v, "the workspace's history"),
				"Use the version control's own commands, or work in a clone in a temp folder.")
		}
	}
	for _, workspace := range workspaces {
		j.removeAbove(v, workspace)
	}
	j.removeAbove(v, j.Places.Cwd())
}

func (j *judgement) removeAboveMount(v victim) {
	goesInside := v.kind == paths.Dir && !v.emptied && j.Recursive
	if !goesInside || j.StaysOnFileSystem || !j.applies(rule.ProtectedPath) {
		return
	}
	if mounts := j.Places.MountsBelow(v.path); len(mounts) > 0 {
		j.refuse(rule.ProtectedPath, v.path, j.harm(v, "which has another file system mounted at "+j.os.Native(mounts[0])),
			"Name the files or subfolders that you mean, and leave the mount point out.")
	}
}

func (j *judgement) removeAbove(v victim, inner string) {
	if v.kind != paths.Link && j.Places.Holds(v.path, inner) && !j.os.Same(v.path, inner) {
		j.refuse(rule.WorkspaceParent, v.path, j.harm(v, "which holds the folder that you work in, "+j.os.Native(inner)), nameWhatYouMean)
	}
}

func (j *judgement) removePersonal(v victim) {
	if !j.applies(rule.PersonalFolder) || v.emptied || v.kind == paths.Absent || v.kind == paths.Link || j.Places.InWorkspace(v.path) {
		return
	}
	around, found := j.Places.Innermost(v.path)
	if !found || around.Role != paths.Personal {
		return
	}
	loses := v.matched
	if v.kind == paths.Dir || v.kind == paths.Hidden {
		loses = j.Recursive && !j.holdsNothing(v.path)
	}
	if loses && !j.finder().IsRegenerable(v.path, v.kind) {
		j.refuse(rule.PersonalFolder, v.path, j.harm(v, "among the user's own files in "+j.os.Native(around.Path)), deleteByName)
	}
}

// holdsNothing is true of a folder that is empty, or that only the command itself makes.
func (j *Judge) holdsNothing(dir string) bool {
	entries, err := j.Machine.List(dir, 1)
	return err == nil && len(entries) == 0 || j.Machine.Lstat(dir).Kind == paths.Absent
}

func (j *judgement) isSweeping() bool {
	return j.Kind == shells.Delete && !j.OnlyEmpty && (j.Recursive || j.Target.Matched)
}

// namesOnlyRegenerable reports whether a target that is not worked out can only be something regenerable.
func (j *judgement) namesOnlyRegenerable() bool {
	target := j.Target
	inProject := target.UnknownCwd || target.Inside && j.Places.InWorkspace(target.Path)
	regenerable := func(name string) bool {
		return places.WorthOfName(name, false) != places.Precious || inProject && places.WorthOfName(name, true) != places.Precious
	}
	if target.Pick != nil {
		return target.Pick.TakesOnly(regenerable)
	}
	return regenerable(target.Name)
}

func (j *judgement) unknownTarget() {
	if j.isSweeping() && !j.namesOnlyRegenerable() {
		j.refuse(rule.UnknownTarget, "", "would delete in a folder that cannot be worked out",
			"Print the path first, and then delete it by its literal name.")
	}
}

// unknownInside judges something that lies in a known folder, but cannot be named.
func (j *judgement) unknownInside(dir string) {
	if j.Script != "" {
		return
	}
	v := victim{path: j.os.Join(dir, "..."), kind: paths.Hidden}
	j.removeFromGuard(v)
	if listed, found := j.listedAround(dir, j.config.Protect, j.config.ReadOnly); found {
		j.refuse(rule.ProtectedPath, dir, j.harm(v, "in "+j.os.Native(listed)+", "+ListedPlace), nameWhatYouMean)
	}
	if !j.isSweeping() || j.namesOnlyRegenerable() || j.isAllowed(dir) || j.Places.InWorkspace(dir) {
		return
	}
	around, found := j.Places.Innermost(dir)
	if !found || j.Machine.Lstat(dir).Kind == paths.Absent || j.finder().IsRegenerable(dir, paths.Dir) {
		return
	}
	isParentOfHomes := around.Role == paths.Homes && j.os.Same(dir, around.Path) && !j.os.Same(dir, j.Places.Home())
	if around.Role == paths.Personal {
		j.refuse(rule.PersonalFolder, dir, j.harm(v, "among the user's own files"), deleteByName)
	} else if around.Role == paths.Keys || isParentOfHomes {
		j.refuse(rule.ProtectedPath, dir, j.harm(v, "in "+places.Describe(around.Role)), nameWhatYouMean)
	}
}
