package outside

import (
	"strings"
)

// PathsIn returns the values in a .env file that may be paths, as they are written: from the root, from ~, or from the
// file's own folder.
func PathsIn(settings string) (found []string) {
	for line := range strings.Lines(strings.TrimPrefix(settings, "\ufeff")) {
		name, value, isSetting := strings.Cut(strings.TrimSpace(line), "=")
		if !isSetting || strings.HasPrefix(name, "#") {
			continue
		}
		if path := pathOfValue(unquoted(strings.TrimSpace(value))); path != "" {
			found = append(found, path)
		}
	}
	return found
}

func unquoted(value string) string {
	if value != "" && (value[0] == '"' || value[0] == '\'') {
		inside, _, _ := strings.Cut(value[1:], value[:1])
		return inside
	}
	value, _, _ = strings.Cut(value, " #")
	return strings.TrimSpace(value)
}

func pathOfValue(value string) string {
	value = strings.TrimPrefix(strings.TrimPrefix(value, "jdbc:"), "Data Source=")
	scheme, rest, _ := strings.Cut(value, ":")
	if strings.HasPrefix(scheme, "sqlite") || scheme == "file" || scheme == "duckdb" {
		value, _, _ = strings.Cut(rest, "?")
		value = strings.TrimPrefix(value, "//")
		// SQLAlchemy puts one more slash before the path, whatever that starts with.
		if after := strings.TrimPrefix(value, "/"); mayLeave(after) {
			value = after
		}
	}
	for _, home := range [...]string{"$HOME", "${HOME}", "%USERPROFILE%"} {
		if rest, isInHome := strings.CutPrefix(value, home); isInHome {
			value = "~" + rest
		}
	}
	if value, _, _ = strings.Cut(value, ";"); !mayLeave(value) {
		return ""
	}
	return value
}

func mayLeave(path string) bool {
	path = strings.ReplaceAll(path, `\`, "/")
	hasDrive := len(path) > 2 && path[1:3] == ":/"
	return hasDrive || strings.HasPrefix(path, "/") || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, "../")
}
