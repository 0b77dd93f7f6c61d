package plan

import (
	"slices"
	"strings"

	"rmguard/hook/config"
	"rmguard/shells/paths"
)

// withFile is a machine on which one file has other contents.
type withFile struct {
	paths.Machine
	path, text string
}

func (m withFile) isAt(path string) bool {
	return m.OS().Same(paths.Resolve(m.Machine, path, path, true).Path, m.path)
}

func (m withFile) Lstat(path string) paths.Info {
	if strings.HasSuffix(path, config.ProjectFile) && m.isAt(path) {
		return paths.Info{Kind: paths.File, Size: int64(len(m.text))}
	}
	return m.Machine.Lstat(path)
}

func (m withFile) ReadFile(path string, limit int64) ([]byte, error) {
	if m.isAt(path) {
		return []byte(m.text), nil
	}
	return m.Machine.ReadFile(path, limit)
}

// loosening says how a project's file with a new text would guard less than now, or "" if it would not.
func (j *Judge) loosening(path, text string) string {
	dir := j.os.Parent(path)
	before, err := config.Load(j.Machine, config.ProjectDir(j.Machine, dir))
	if err != nil {
		return "it is broken, so what it guards cannot be told"
	}
	after, err := config.Load(withFile{j.Machine, path, text}, dir)
	switch {
	case err != nil:
		return "it would be broken (" + err.Error() + ")"
	case strings.TrimSpace(text) == "" && strings.TrimSpace(j.settingsText(path)) != "":
		return "it would be empty"
	case before.Profile == config.Strict && after.Profile != config.Strict:
		return "the profile would no longer be strict"
	case before.Undo && !after.Undo, before.Checkpoints && !after.Checkpoints:
		return "less would be saved"
	}
	for _, list := range [...]struct{ before, after []string }{
		{before.Protect, slices.Concat(after.Protect, after.ReadOnly)},
		{before.ReadOnly, after.ReadOnly},
	} {
		for _, entry := range list.before {
			if _, kept := j.listedAround(entry, list.after); !kept {
				return j.os.Native(entry) + " would lose its protection"
			}
		}
	}
	for _, pack := range before.Packs {
		if !slices.Contains(after.Packs, pack) && !slices.Contains(after.Packs, "all") {
			return "the pack " + pack + " would be off"
		}
	}
	return ""
}
