package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	toml "github.com/pelletier/go-toml/v2"

	"rmguard/cmd/internal/console"
	"rmguard/cmd/internal/host"
	"rmguard/hook/config"
	"rmguard/hook/packs"
	"rmguard/hook/rule"
	"rmguard/shells/paths"
)

// configScope chooses between the user's file and the project's.
type configScope struct {
	Project bool `help:"Use this project's .rmguard.toml, which a team can commit."`
}

func (s configScope) file() (config.File, error) {
	m := host.Machine()
	if !s.Project {
		return config.File{Machine: m}, nil
	}
	cwd, err := workingFolder(m)
	return config.File{Machine: m, Project: config.ProjectDir(m, cwd)}, err
}

// workingFolder is canonical, with its links resolved.
func workingFolder(m paths.Machine) (string, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return paths.Resolve(m, "", cwd, true).Path, nil
}

// edit changes a key under a lock, and shows what the file then says of it.
func (s configScope) edit(con *console.Console, key string, change func(config.File) error) error {
	file, err := s.file()
	if err != nil {
		return err
	}
	if err := withConfigLock(func() error { return change(file) }); err != nil {
		return err
	}
	values, _ := file.Get(key) // a misspelt key that was taken out has none
	now := cmp.Or(strings.Join(values, ", "), "not set")
	con.Out.Printf("%s\n", rule.Printable(fmt.Sprintf("%s: %s (in %s)", key, now, file.Path())))
	return nil
}

// withConfigLock keeps edits apart, because several agents may make them at once.
func withConfigLock(edit func() error) error {
	dir, err := controlDir()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, "config.lock"))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	return edit()
}

type configGetCommand struct {
	Key string `arg:"" help:"A key, such as profile or undo_keep_days."`
	configScope
}

func (c configGetCommand) Run(con *console.Console) error {
	file, err := c.file()
	if err != nil {
		return err
	}
	values, err := file.Get(c.Key)
	if err == nil && !c.Project {
		values, err = effectiveValues(c.Key)
	}
	for _, value := range values {
		con.Out.Printf("%s\n", rule.Printable(value))
	}
	return err
}

// effectiveValues looks a key up by its name in TOML, so that no second list of the keys is needed.
func effectiveValues(key string) (values []string, err error) {
	report, err := effectiveConfig(host.Machine())
	if err != nil {
		return nil, err
	}
	text, err := toml.Marshal(report.Settings)
	if err != nil {
		return nil, err
	}
	var settings map[string]any
	if err := toml.Unmarshal(text, &settings); err != nil {
		return nil, err
	}
	if _, isTopLevel := settings[key]; !isTopLevel {
		settings, _ = settings["limits"].(map[string]any)
	}
	value := settings[strings.TrimPrefix(key, "limits.")]
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		values = append(values, fmt.Sprint(item))
	}
	return values, nil
}

type configSetCommand struct {
	Key    string   `arg:"" help:"A key, such as profile or undo_keep_days."`
	Values []string `arg:"" name:"value" sep:"none" help:"Its value, or a list's items."`
	Add    bool     `help:"Add to a list, rather than replace it."`
	configScope
}

func (c configSetCommand) Run(con *console.Console) error {
	return c.edit(con, c.Key, func(file config.File) error {
		values, err := entriesFor(file, c.Key, c.Values)
		if err != nil {
			return err
		}
		for _, name := range values {
			if c.Key == "packs" && packs.Expand(name) == nil {
				return unknownPack(name)
			}
		}
		if c.Add {
			listed, err := file.Get(c.Key)
			if err != nil {
				return err
			}
			values = append(listed, values...)
		}
		return file.Set(c.Key, withoutRepeats(values)...)
	})
}

func withoutRepeats(values []string) (kept []string) {
	for _, value := range values {
		if !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}

type configUnsetCommand struct {
	Key    string   `arg:"" help:"The key to put back to its default."`
	Values []string `arg:"" name:"value" optional:"" sep:"none" help:"Take only these items out of a list."`
	configScope
}

func (c configUnsetCommand) Run(con *console.Console) error {
	return c.edit(con, c.Key, func(file config.File) error {
		if len(c.Values) == 0 {
			return file.Unset(c.Key)
		}
		kept, err := file.Get(c.Key)
		if err != nil {
			return err
		}
		entries, err := entriesFor(file, c.Key, c.Values)
		if err != nil {
			return err
		}
		for i, typed := range c.Values {
			at := slices.IndexFunc(kept, func(listed string) bool { return listed == typed || strings.TrimSuffix(listed, "/") == entries[i] })
			if at < 0 {
				return fmt.Errorf("%s does not list %s under %s", file.Path(), typed, c.Key)
			}
			kept = slices.Delete(kept, at, at+1)
		}
		if len(kept) == 0 {
			return file.Unset(c.Key)
		}
		return file.Set(c.Key, kept...)
	})
}
