package wayback

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"rmguard/cmd/internal/host"
	"rmguard/hook/disk"
	"rmguard/hook/event"
	"rmguard/hook/history"
	"rmguard/hook/rewind"
	"rmguard/hook/rule"
	"rmguard/hook/search"
	"rmguard/shells/paths"
)

// currentFolder also answers in a folder that has been deleted, which is where a user who needs it back may well be.
func currentFolder() string {
	if dir, err := os.Getwd(); err == nil {
		return dir
	}
	return os.Getenv("PWD")
}

// AbsolutePath expands "~" as the hook does, for the shells that leave it to the program.
func AbsolutePath(typed string) string {
	m := host.Machine()
	if rest, underHome := strings.CutPrefix(filepath.ToSlash(typed)+"/", "~/"); underHome {
		return filepath.Join(m.Home(), rest)
	}
	typed = paths.FromGitBash(m, typed)
	if absolute, err := filepath.Abs(typed); err == nil {
		return absolute
	}
	return filepath.Join(currentFolder(), typed)
}

// relative spells a path from the current folder, if it lies in that or in the project.
func (ar *archive) relative(file string) string {
	file = ar.Machine.OS().Clean(file)
	native := ar.Machine.OS().Native
	isBelow := ar.Within(file, ar.Cwd) && !ar.Machine.OS().IsRoot(ar.Cwd)
	isNear := isBelow || ar.Within(file, ar.Root) && ar.HoldsFiles(ar.Root)
	if relative, err := filepath.Rel(native(ar.Cwd), native(file)); isNear && err == nil {
		return relative
	}
	return native(file)
}

// typeable is relative, or else from the home. rmguard's commands read it back as the same path.
func (ar *archive) typeable(file string) string {
	shown := ar.relative(file)
	switch {
	case filepath.IsAbs(shown):
		return ar.fromHome(file)
	case strings.HasPrefix(shown, "-") || strings.HasPrefix(shown, "~") || event.IsID(shown):
		return "." + string(filepath.Separator) + shown
	}
	return shown
}

func (ar *archive) fromHome(file string) string {
	file, home := ar.Machine.OS().Clean(file), ar.Places.Home()
	if ar.Within(file, home) && !ar.Machine.OS().IsRoot(home) {
		file = "~" + file[len(home):]
	}
	return ar.Machine.OS().Native(file)
}

func (ar *archive) shownFromHome(file string) string { return rule.Printable(ar.fromHome(file)) }

func (ar *archive) shown(file string) string { return rule.Printable(ar.typeable(file)) }

// some names the first of some paths, and counts the others.
func (ar *archive) some(all []string) string {
	if len(all) == 1 {
		return ar.shown(all[0])
	}
	return fmt.Sprintf("%s and %d more", ar.shown(all[0]), len(all)-1)
}

// isPath reports whether a word that could name a point is the name of a file, present or saved.
func (ar *archive) isPath(word string) bool {
	return disk.KindAt(AbsolutePath(word)) != disk.Absent || len(ar.viewOf(word).Losses()) > 0
}

// isKnown reports whether any point has held something at a view's path.
func (ar *archive) isKnown(view *history.View) bool {
	return view.StateAt(history.Latest, view.Path).Node.Kind != disk.Absent || len(view.Losses()) > 0
}

func (ar *archive) nothingSavedOf(view *history.View) error {
	err := ar.no(fmt.Errorf("%w %s", rewind.ErrNothingSaved, ar.typeable(view.Path)))
	ar.suggest(view)
	return err
}

// suggest names the saved paths that a mistyped one may mean.
func (ar *archive) suggest(view *history.View) { ar.Err.PrintSome("Did you mean:", ar.nearest(view)) }

func (ar *archive) nearest(view *history.View) (nearest []string) {
	if disk.KindAt(view.Path) != disk.Absent {
		return nil
	}
	project := history.ProjectHere(ar.Recorder)
	around := history.Load(ar.Recorder, append(view.Timelines(), project.Lines()...), "", 0)
	for _, file := range search.Nearest(view.Path, search.Files(around, 0, func(string) bool { return true })) {
		nearest = append(nearest, ar.typeable(file))
	}
	return nearest
}
