// Package scriptfile reads the files that hold commands: scripts, Makefiles and package.json.
package scriptfile

import (
	"strings"
	"unicode/utf16"
)

// Normalise makes a script that was saved on Windows read like any other.
func Normalise(source string) string {
	return strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\r\n", "\n")
}

// Decode returns a script's text, or false for a binary file. Windows PowerShell saves scripts as UTF-16.
func Decode(data []byte) (string, bool) {
	source := string(data)
	if strings.HasPrefix(source, "\xff\xfe") {
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = uint16(data[2*i]) | uint16(data[2*i+1])<<8
		}
		source = string(utf16.Decode(units))
	}
	if strings.Contains(source, "\x00") {
		return "", false
	}
	return Normalise(source), true
}

// InterpreterOf returns the start of the command line that runs a script, from its first line or else its name.
func InterpreterOf(name, code string) []string {
	if firstLine, found := strings.CutPrefix(code, "#!"); found {
		firstLine, _, _ = strings.Cut(firstLine, "\n")
		if words := strings.Fields(firstLine); len(words) > 0 {
			return words
		}
	}
	switch strings.ToLower(name[strings.LastIndexAny(name, `./\`)+1:]) {
	case "ps1":
		return []string{"pwsh", "-File"}
	case "bat", "cmd":
		return []string{"cmd", "/c", "call"}
	case "py":
		return []string{"python"}
	case "js", "mjs", "cjs":
		return []string{"node"}
	}
	return []string{"sh"}
}
