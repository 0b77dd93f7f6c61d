package consent

import (
	"os"
	"strings"

	"rmguard/hook/config"
	"rmguard/shells"
	"rmguard/shells/paths"
)

const programName = "rmguard"

// maxProgram keeps room in a refusal for what it is about.
const maxProgram = 140

// Program returns the words that start rmguard in a shell: its name if that is on the PATH, and else its path.
func Program(m paths.Machine, dialect shells.Dialect) string {
	system := m.OS()
	file, separator := programName, ":"
	if system == paths.Windows {
		file, separator = programName+".exe", ";"
	}
	isIn := func(dir string) bool {
		if !system.IsAbs(dir) {
			return false
		}
		kind := m.Lstat(system.Join(system.Clean(dir), file)).Kind
		return kind == paths.File || kind == paths.Link
	}
	search, _ := m.Getenv("PATH")
	for dir := range strings.SplitSeq(search, separator) {
		// WSL adds dozens of Windows folders, where each look takes longer than the whole hook.
		if !strings.HasPrefix(dir, "/mnt/") && isIn(strings.Trim(dir, `"`)) {
			return programName
		}
	}
	dir := config.Dir(m) + "/bin"
	if !isIn(dir) {
		hook, _ := os.Executable() // without it, the name is the best there is
		dir = strings.TrimRight(hook[:strings.LastIndexAny(hook, `/\`)+1], `/\`)
	}
	if !isIn(dir) {
		return programName
	}
	path := system.Join(system.Clean(dir), file)
	if dialect == shells.Cmd {
		path = system.Native(path)
	}
	word := dialect.Word(path)
	if dialect == shells.PowerShell && word != path {
		word = "& " + word
	}
	if len(word) > maxProgram {
		return programName
	}
	return word
}

// CutProgram returns what follows rmguard's name or a path to it, if a text starts with one.
func CutProgram(text string) (rest string, found bool) {
	for end := range min(len(text), 2*maxProgram) {
		if text[end] == ' ' && isProgram(text[:end]) {
			return text[end+1:], true
		}
	}
	return "", false
}

// isProgram reports whether a text is rmguard's name or a path to it, as Program or a person would write it.
func isProgram(text string) bool {
	text = strings.TrimPrefix(text, "& ")
	if quote := text[:min(1, len(text))]; (quote == "'" || quote == `"`) && len(text) > 1 && strings.HasSuffix(text, quote) {
		text = text[1 : len(text)-1]
	} else if strings.ContainsAny(text, " \t") {
		return false
	}
	name := strings.ToLower(text[strings.LastIndexAny(text, `/\`)+1:])
	return name == programName || name == programName+".exe"
}
