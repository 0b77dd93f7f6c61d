// Package secrets says how much of a saved file may be shown when no person is at a terminal. The store must not become a
// way round an agent's own ban on reading a file.
package secrets

import (
	"path"
	"slices"
	"strings"

	"rmguard/hook/journal"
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
	case isEnvFile(name), name == ".npmrc", name == ".pypirc", strings.HasPrefix(name, "secrets."), strings.HasSuffix(name, ".tfvars"),
		strings.HasSuffix(file, "/.git/config"):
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
	for _, mark := range [...]string{"PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"} {
		if _, after, found := strings.Cut(content, mark); found && (strings.HasPrefix(after, "\n") || strings.HasPrefix(after, "\r\n") || strings.HasPrefix(after, `\n`)) {
			return strings.Contains(after, "-----END")
		}
	}
	return false
}

func isEnvFile(name string) bool {
	isExample := strings.HasSuffix(name, ".example") || strings.HasSuffix(name, ".sample") || strings.HasSuffix(name, ".template")
	return (strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env")) && !isExample
}

const stars = "***"

// Mask blanks what may be secret in a settings file: every value in a .env file, and elsewhere those with a telling name.
func Mask(file, content string) string {
	blanksAll := isEnvFile(path.Base(file)) || strings.HasPrefix(path.Base(file), "secrets.")
	var masked strings.Builder
	for line := range strings.Lines(content) {
		text := strings.TrimRight(line, "\r\n")
		masked.WriteString(maskLine(text, blanksAll))
		masked.WriteString(line[len(text):])
	}
	return masked.String()
}

func maskLine(line string, blanksAll bool) string {
	for from := 0; ; {
		cut := strings.IndexAny(line[from:], "=:")
		if cut < 0 || strings.TrimSpace(line[from+cut+1:]) == "" {
			return journal.Mask(line, 2*len(line)+len(stars))
		}
		name := line[from : from+cut]
		from += cut + 1
		if blanksAll || isSecretName(name) {
			return journal.Mask(line[:from], 2*from+len(stars)) + stars
		}
	}
}

func isSecretName(name string) bool {
	lower := strings.ToLower(name)
	return slices.ContainsFunc([]string{"token", "secret", "passw", "passphrase", "credential", "auth", "apikey", "api_key", "api-key", "_key", "cookie"},
		func(word string) bool { return strings.Contains(lower, word) && !strings.Contains(lower, "author") }) || strings.Contains(lower, "authorization")
}
