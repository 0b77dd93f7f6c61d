package outside

import (
	"path"
	"slices"
	"strings"

	"rmguard/shells/paths"
)

// isChurn names what programs write all day and nobody misses, wherever in the home it lies.
func isChurn(name string, isFolder bool) bool {
	lower := strings.ToLower(name)
	if strings.HasPrefix(lower, "com.apple.") || strings.HasPrefix(lower, "singleton") {
		return true
	}
	if isFolder {
		return strings.Contains(lower, "cache") || isChurnFolder(lower)
	}
	switch path.Ext(lower) {
	case ".log", ".lock", ".pid", ".sock", ".tmp", ".swp", ".zwc", ".old", ".cache", ".vscdb":
		return true
	}
	return strings.HasPrefix(lower, ".zcompdump") || strings.HasPrefix(lower, "ntuser.") || strings.Contains(lower, ".tmp.") || isChurnFile(lower)
}

func isChurnFolder(name string) bool {
	switch name {
	case "log", "logs", "tmp", "temp", ".tmp", "crashpad", "crash reports", "sentry", "telemetry", "site-packages",
		"toolchains", "elpa", "plugged",
		// The state of Chromium, and of the editors and other programs that are built on it.
		"local storage", "session storage", "indexeddb", "service worker", "blob_storage", "webstorage", "shared dictionary",
		"globalstorage", "workspacestorage":
		return true
	}
	return false
}

// isChromiumsState is for the folders whose names other programs use for things of worth.
func (h *Home) isChromiumsState(folder string) bool {
	has := func(file string) bool { return h.m.Lstat(file).Kind != paths.Absent }
	switch strings.ToLower(path.Base(folder)) {
	case "network", "partitions", "dictionaries", "history", "backups", "extensions":
		above := path.Dir(folder)
		return has(folder+"/extensions.json") || slices.ContainsFunc([]string{above, path.Dir(above)}, func(top string) bool {
			return has(top+"/Local State") || has(top+"/Local Storage")
		})
	}
	return false
}

func isChurnFile(name string) bool {
	switch name {
	case "lock", "random_seed", "cookies", "cookies-journal", "local state", "network persistent state", "transportsecurity",
		"trust tokens", "trust tokens-journal", "sharedstorage", "sharedstorage-wal", "dips", "dips-wal", "preferences":
		return true
	}
	return false
}

// isAgentsRecord names the transcripts, downloads and state in an agent's folder.
func isAgentsRecord(name string, isFolder bool) bool {
	if !isFolder {
		extension := path.Ext(strings.TrimSuffix(strings.TrimSuffix(name, "-wal"), "-journal"))
		return extension == ".jsonl" || extension == ".sqlite" || extension == ".db" || strings.Contains(name, "cache") || name == "version.json"
	}
	switch name {
	case "projects", "sessions", "archived_sessions", "session-env", "session-state", "history-session-state", "chats", "todos", "tasks",
		"statsig", "shell-snapshots", "shell_snapshots", "file-history", "debug", "ide", "local", "downloads", "marketplaces", "repos",
		"history", "backups", "pkg", "bin", "worktrees", "checkpoints", "ai-tracking", ".system":
		return true
	}
	return false
}

// isBrowserProfile goes by a folder's names, which are sorted.
func isBrowserProfile(names []string) bool {
	has := func(name string) bool {
		_, found := slices.BinarySearch(names, name)
		return found
	}
	return has("places.sqlite") || has("prefs.js") || has("Local State") && has("Default") || has("Preferences") && has("Favicons")
}

// IsRoutine reports whether a file is worth keeping, but is rewritten by its own program as a matter of course, so that
// replacing it is no news.
func IsRoutine(file string) bool {
	name := path.Base(file)
	return name == ".claude.json" || name == "known_hosts" || strings.HasSuffix(name, "history") || strings.HasSuffix(name, "state.json")
}

// isCredentialName goes by a name alone, and so holds in a project too.
func isCredentialName(name string) bool {
	lower := strings.ToLower(name)
	switch path.Ext(lower) {
	case ".pub", ".md":
		return false
	case ".pem", ".key", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".keychain-db":
		return true
	}
	switch lower {
	case "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".netrc", ".git-credentials", ".pgpass", "credentials", "credentials.json",
		".credentials.json":
		return true
	}
	return false
}

// isSecretWord is for the home, where a file with such a name is no source code.
func isSecretWord(name string) bool {
	lower := strings.ToLower(name)
	return slices.ContainsFunc([]string{"token", "secret", "credential", "creds", "passphrase", "password", "auth.", "apikey", "api_key"},
		func(word string) bool { return strings.Contains(lower, word) })
}
