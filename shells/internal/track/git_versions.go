package track

import (
	"slices"
	"strings"

	"rmguard/shells"
)

// GitVersion is a file as git has it, which git show or cat-file has printed. Writing it over that file is a git restore
// by another road.
type GitVersion struct {
	// Text stands for the contents wherever they go: through a redirection, a pipe, a variable or another file.
	Text    string
	Path    string
	Restore shells.Effect
}

// AddGitRestores adds the git effect of each write that puts git's version of a file in its place.
func (tr *Tracker) AddGitRestores() {
	for _, version := range tr.GitVersions {
		i := slices.IndexFunc(tr.Effects, func(write shells.Effect) bool {
			isVersion := strings.TrimSpace(write.Text) == version.Text
			return write.Kind == shells.Overwrite && isVersion && tr.OS.Same(write.Target.Path, version.Path)
		})
		if i >= 0 {
			write := tr.Effects[i]
			restore := version.Restore
			restore.Source = write.Source
			restore.Script = write.Script
			restore.Line = write.Line
			tr.Effects = append(tr.Effects, restore)
		}
	}
}
