package bench

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// stage is a scratch folder that takes everything the hooks write, so the user's log and undo store stay as they are.
type stage struct {
	dir   string
	homes map[string]string // a value of RMGUARD_HOME for each text of config.toml
}

func newStage() (*stage, error) {
	dir, err := os.MkdirTemp("", "rmguard-bench-")
	if err != nil {
		return nil, err
	}
	s := &stage{dir, map[string]string{}}
	for _, folder := range []string{filepath.Join(s.project(), "node_modules"), filepath.Join(dir, "home")} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			s.close()
			return nil, err
		}
	}
	return s, nil
}

func (s *stage) close()          { _ = os.RemoveAll(s.dir) }
func (s *stage) project() string { return filepath.Join(s.dir, "project") }

// process writes a case's payload, and says how to start a hook on it.
func (s *stage) process(hook Hook, c Case, corpusDir string) (Process, error) {
	workspace := cmp.Or(corpusDir, s.project())
	cwd := cmp.Or(c.Cwd, workspace)
	if !filepath.IsAbs(cwd) {
		cwd = filepath.Join(workspace, cwd)
	}
	p := Process{Argv: hook.Argv, Dir: workspace, Stdin: filepath.Join(s.dir, "payload.json")}
	if !hook.Other && c.Shell == "cmd" {
		p.Argv = slices.Concat(p.Argv, []string{"--shell", "cmd"})
	}
	home, err := s.rmguardHome(c.Config, corpusDir != "")
	if err != nil {
		return p, err
	}
	env := map[string]string{"CLAUDE_PROJECT_DIR": workspace}
	if runtime.GOOS != "windows" {
		env["USERPROFILE"] = os.Getenv("HOME") // cmd has no other word for the home
		env["SHELL"] = "/bin/bash"
	}
	if c.Shell == "zsh" {
		env["SHELL"] = "/bin/zsh"
	}
	// A corpus is data, so it gets no say in which code is loaded or where that code writes.
	for name, value := range c.Env {
		if upper := strings.ToUpper(name); !hook.Other && upper != "PATH" && !strings.HasPrefix(upper, "LD_") && !strings.HasPrefix(upper, "DYLD_") && !strings.HasPrefix(upper, "GIT_") {
			env[name] = value
		}
	}
	if hook.Other {
		for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
			env[name] = filepath.Join(s.dir, "home")
		}
	}
	maps.DeleteFunc(env, func(name, _ string) bool { return strings.EqualFold(name, "RMGUARD_HOME") })
	env["RMGUARD_HOME"] = home
	p.Env = environment(env)
	return p, os.WriteFile(p.Stdin, Payload(c.Command, c.Shell, cwd), 0o600)
}

// rmguardHome returns a folder that holds a config. A corpus names the user's real files, which are not to be copied
// once a run, so it is timed with undo off.
func (s *stage) rmguardHome(config string, withoutUndo bool) (string, error) {
	if home, made := s.homes[config]; made {
		return home, nil
	}
	home := filepath.Join(s.dir, "rmguard-"+strconv.Itoa(len(s.homes)))
	s.homes[config] = home
	if err := os.Mkdir(home, 0o700); err != nil || config == "" && !withoutUndo {
		return home, err
	}
	text := []byte(config)
	settings := map[string]any{}
	// A broken config stays as it is, and the hook refuses for that before it saves anything.
	if withoutUndo && toml.Unmarshal([]byte(strings.TrimPrefix(config, "\ufeff")), &settings) == nil {
		settings["undo"] = false
		var err error
		if text, err = toml.Marshal(settings); err != nil {
			return "", err
		}
	}
	return home, os.WriteFile(filepath.Join(home, "config.toml"), text, 0o600)
}

func environment(changes map[string]string) []string {
	var env []string
	for name, value := range changes {
		env = append(env, name+"="+value)
	}
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		if _, changed := changes[name]; !changed {
			env = append(env, pair)
		}
	}
	return env
}
