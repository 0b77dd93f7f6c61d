package git

import (
	"strconv"
	"strings"
)

// Setting is one that is given to git from outside its files.
type Setting struct{ Key, Value string }

// maxSettings bounds GIT_CONFIG_COUNT.
const maxSettings = 200

// SettingsInEnvironment returns those of GIT_CONFIG_COUNT, in their order.
func SettingsInEnvironment(getenv func(name string) (string, bool)) (settings []Setting) {
	text, _ := getenv("GIT_CONFIG_COUNT")
	count, _ := strconv.Atoi(text)
	for i := range min(count, maxSettings) {
		key, _ := getenv("GIT_CONFIG_KEY_" + strconv.Itoa(i))
		value, _ := getenv("GIT_CONFIG_VALUE_" + strconv.Itoa(i))
		settings = append(settings, Setting{Key: key, Value: value})
	}
	return settings
}

// IsHarmless reports whether a setting changes what git answers, and cannot make a question start a program.
func (s Setting) IsHarmless() bool {
	key := strings.ToLower(s.Key)
	switch key {
	case "safe.directory", "safe.barerepository", "core.autocrlf", "core.eol", "core.filemode", "core.symlinks",
		"core.ignorecase", "core.precomposeunicode", "core.longpaths", "core.excludesfile", "core.trustctime",
		"core.checkstat", "clean.requireforce", "submodule.recurse":
		return !strings.Contains(s.Value, "\x00")
	}
	return strings.HasPrefix(key, "alias.") && !strings.Contains(s.Key+s.Value, "\x00") // which is only looked up
}

// harmlessEnvironment numbers the harmless settings anew.
func harmlessEnvironment(settings []Setting) (env []string) {
	for _, s := range settings {
		if s.IsHarmless() {
			n := strconv.Itoa(len(env) / 2)
			env = append(env, "GIT_CONFIG_KEY_"+n+"="+s.Key, "GIT_CONFIG_VALUE_"+n+"="+s.Value)
		}
	}
	if env == nil {
		return nil
	}
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(len(env)/2))
}
