package awkscript

import (
	"strings"
)

// MayAct reports whether an argument may be, or name, a program that runs a command or writes a file.
func MayAct(arg string) bool {
	_, afterPrint, _ := strings.Cut(arg, "print")
	pipes := strings.Count(arg, "|") > 2*strings.Count(arg, "||") && strings.Contains(arg, "getline")
	return pipes || strings.ContainsAny(afterPrint, "|>") || strings.Contains(arg, "system") || strings.HasPrefix(arg, "-f")
}
