package main

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rmguard/cmd/internal/console"
	"rmguard/hook/config"
	"rmguard/shells/paths"
)

type protectCommand struct {
	Paths    []string `arg:"" name:"path" sep:"none" help:"Files, folders, or quoted wildcards."`
	ReadOnly bool     `help:"Refuse writing over them too."`
	configScope
}

func (protectCommand) Help() string {
	return `Refuses every removal of these places, and of anything in them. 'rmguard config unset protect PATH' takes one off the list.

Examples:

    rmguard protect ~/photos-raw
    rmguard protect --project --read-only data '**/.env'`
}

func (c protectCommand) Run(con *console.Console) error {
	key := "protect"
	if c.ReadOnly {
		key = "read_only"
	}
	return configSetCommand{Key: key, Values: c.Paths, Add: true, configScope: c.configScope}.Run(con)
}

// entriesFor spells typed values as a file lists them. Only paths change.
func entriesFor(file config.File, key string, typed []string) (entries []string, err error) {
	if !slices.Contains([]string{"protect", "read_only", "allow", "keep", "skip"}, key) {
		return typed, nil
	}
	cwd, err := workingFolder(file.Machine)
	if err != nil {
		return nil, err
	}
	for _, value := range typed {
		if strings.TrimSpace(value) == "" {
			return nil, errors.New("a path is empty")
		}
		entries = append(entries, portableEntry(file, cwd, filepath.ToSlash(value)))
	}
	return entries, nil
}

// portableEntry starts a path at the project or the home, so that it holds on a colleague's machine too.
func portableEntry(file config.File, cwd, typed string) string {
	m, system := file.Machine, file.Machine.OS()
	startsAtVariable := strings.ContainsAny(typed[:1], "~$%")
	isForAnyFolder := strings.HasPrefix(typed, "**/") || strings.Contains(typed, "*") && !strings.Contains(typed, "/")
	if startsAtVariable || isForAnyFolder {
		return strings.TrimSuffix(typed, "/")
	}
	full := paths.Resolve(m, cwd, paths.FromGitBash(m, typed), false).Path
	below := func(dir string) string { return strings.TrimPrefix(full[len(dir):], "/") }
	if system.Within(full, file.Project) {
		relative := path.Clean(below(file.Project))
		if strings.ContainsAny(relative[:1], "~$%") || strings.Contains(relative, "*") && !strings.Contains(relative, "/") {
			return "./" + relative // or it would read as one of the forms above
		}
		return relative
	}
	if home := paths.Resolve(m, cwd, m.Home(), true).Path; m.Home() != "" && system.Within(full, home) {
		return path.Join("~", below(home))
	}
	return full
}
