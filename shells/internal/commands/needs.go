package commands

import (
	"strings"

	"rmguard/shells/internal/wordset"
)

func mayBeFdAction(arg string) bool {
	return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, "xX")
}

// tarMayWrite is true of an argument that may hold the letters for extracting or creating.
func tarMayWrite(arg string) bool {
	if strings.HasPrefix(arg, "--") {
		return wordset.Has("--extract --get --create --delete --remove-files", arg)
	}
	return strings.ContainsAny(arg, "xc") && !strings.ContainsAny(arg, "./")
}

func curlMayWrite(arg string) bool {
	isWord := arg == "--output" || arg == "--dump-header" || strings.HasPrefix(arg, "--remote-name")
	return isWord || strings.HasPrefix(arg, "--output=") || hasShortOption(arg, "oOD")
}

func wgetMayWrite(arg string) bool {
	isWord := wordset.Has("--timestamping --mirror --recursive", arg) || strings.HasPrefix(arg, "--output-")
	return isWord || hasShortOption(arg, "oONmr")
}

func mayEditInPlace(arg string) bool {
	return strings.HasPrefix(arg, "--i") || hasShortOption(arg, "iI")
}

// hasShortOption reports whether an argument is a cluster of options with one of these letters.
func hasShortOption(arg, letters string) bool {
	return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.ContainsAny(arg, letters)
}
