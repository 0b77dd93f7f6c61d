package agent

import (
	"strings"

	"rmguard/shells/paths"
)

const (
	// Gemini CLI looks through 50 folders, not counting those that it is told to ignore. The ignore files are not read
	// here, so the search goes further.
	searchedFolders = 400
	searchedEntries = 10000
)

// search returns the files that Gemini CLI may take a relative path to mean, when there is none at that path.
// It goes on only if it finds exactly one, but which those are depends on the ignore files.
func search(m paths.Machine, top, relative string) (found []string) {
	ending := strings.ReplaceAll(relative, `\`, "/")
	name := ending[strings.LastIndexByte(ending, '/')+1:]
	queue := []string{top}
	for next := 0; next < len(queue) && next < searchedFolders; next++ {
		entries, _ := m.List(queue[next], searchedEntries)
		for _, entry := range entries {
			switch {
			case entry.Kind == paths.Dir && entry.Name != ".git" && entry.Name != "node_modules":
				queue = append(queue, m.OS().Join(queue[next], entry.Name))
			case entry.Kind == paths.File && entry.Name == name:
				if path := m.OS().Join(queue[next], name); strings.HasSuffix(path, ending) {
					found = append(found, path)
				}
			}
		}
	}
	return found
}

// candidates lists the files that a tool's path may mean: the path itself, unless it is missing and the agent guesses.
func (c *Call) candidates(m paths.Machine, cwd, typed string) []string {
	path := c.record.resolve(m, cwd, typed)
	if !c.record.guessesPaths || path == "" || m.Lstat(path).Kind != paths.Absent {
		return []string{path}
	}
	if strings.HasPrefix(typed, "@") { // as files are mentioned in a prompt
		return append([]string{path}, c.candidates(m, cwd, strings.TrimLeft(typed[1:], `/\`))...)
	}
	if c.Kind == SearchEditTool && !m.OS().IsAbs(typed) {
		return append([]string{path}, search(m, cwd, typed)...)
	}
	return []string{path}
}
