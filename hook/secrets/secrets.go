// Package secrets says how much of a saved file may be shown when no person is at a terminal. The store must not become a
// way round an agent's own ban on reading a file.
package secrets

import (
	"path"
	"strings"

	"rmguard/hook/outside"
)

// Level is how secret a file is.
type Level uint8

// The levels.
const (
	Open Level = iota
	// Masked is a settings file, which is shown without the values that may be secret.
	Masked
	// Withheld is a credential, which is never printed, searched or restored elsewhere.
	Withheld
)

// OnlyAtTerminal is why a credential is withheld.
const OnlyAtTerminal = "it holds a credential, which only a person at a terminal may read or copy"

// OfPath goes by a canonical path alone.
func OfPath(home *outside.Home, file string) Level {
	name := path.Base(file)
	switch {
	case home.IsCredential(file):
		return Withheld
	case isAllSecret(name), isSettingsName(name), strings.HasSuffix(file, "/.git/config"):
		return Masked
	case home.SortOf(file) != outside.Never && path.Ext(name) != ".md":
		return Masked
	}
	return Open
}

// Of also goes by a content, or its start.
func Of(home *outside.Home, file, content string) Level {
	if hasPrivateKey(content) {
		return Withheld
	}
	return OfPath(home, file)
}

// hasPrivateKey tells a key from code that only names its first line.
func hasPrivateKey(content string) bool {
	_, rest, _ := strings.Cut(content, "PRIVATE KEY")
	for ; rest != ""; _, rest, _ = strings.Cut(rest, "PRIVATE KEY") {
		after, isMark := strings.CutPrefix(strings.TrimPrefix(rest, " BLOCK"), "-----")
		endsLine := strings.HasPrefix(after, "\n") || strings.HasPrefix(after, "\r\n") || strings.HasPrefix(after, `\n`)
		if isMark && endsLine {
			return strings.Contains(after, "-----END")
		}
	}
	return false
}

// isAllSecret names the files in which any value may be a secret.
func isAllSecret(name string) bool {
	isExample := strings.HasSuffix(name, ".example") || strings.HasSuffix(name, ".sample") || strings.HasSuffix(name, ".template")
	isEnv := strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env") || name == ".dev.vars"
	return (isEnv || name == ".secrets" || strings.HasPrefix(name, "secrets.")) && !isExample
}

// isSettingsName names the files of a project that often hold a token among other things.
func isSettingsName(name string) bool {
	switch name {
	case ".npmrc", ".yarnrc.yml", ".pypirc", ".mcp.json", "mcp.json", "settings.local.json", "local.settings.json", "local.properties":
		return true
	}
	return strings.HasSuffix(name, ".tfvars") || strings.Contains(name, ".tfstate")
}
