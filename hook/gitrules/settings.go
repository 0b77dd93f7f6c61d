package gitrules

import (
	"errors"
	"slices"
	"strings"

	"rmguard/hook/git"
	"rmguard/shells/paths"
)

// maySet reports whether a word occurs in git's settings. It reads the files, which saves starting git in most
// repositories. The filter of git-lfs is common and always switched off, so it does not count.
func (r *repository) maySet(word string) bool {
	j := r.judge
	system := r.judge.Machine.OS()
	home := j.Machine.Home()
	files := []string{
		r.common + "/config", r.gitDir + "/config.worktree", home + "/.gitconfig", home + "/.config/git/config", "/etc/gitconfig",
	}
	if program := git.Program(j.Machine); program != "" {
		files = append(files, system.Join(system.Parent(system.Parent(program)), "etc/gitconfig"))
	}
	byVariable := [...][2]string{{"XDG_CONFIG_HOME", "/git/config"}, {"HOME", "/.gitconfig"}, {"GIT_CONFIG_GLOBAL"}, {"GIT_CONFIG_SYSTEM"}}
	for _, place := range byVariable {
		if value, _ := j.Machine.Getenv(place[0]); system.IsAbs(value) {
			files = append(files, system.Clean(value+place[1]))
		}
	}
	isSet := func(s git.Setting) bool { return s.IsHarmless() && strings.Contains(strings.ToLower(s.Key), word) }
	isGiven := func(option string) bool { return strings.Contains(strings.ToLower(option), word) }
	if slices.ContainsFunc(git.SettingsInEnvironment(j.Machine.Getenv), isSet) || slices.ContainsFunc(r.settings, isGiven) {
		return true
	}
	slices.Sort(files)
	return slices.ContainsFunc(slices.Compact(files), func(file string) bool {
		data, err := j.Machine.ReadFile(file, 1<<20)
		text := strings.ToLower(strings.NewReplacer(`[filter "lfs"]`, "", "git-lfs filter-process", "").Replace(string(data)))
		return errors.Is(err, paths.ErrTooLarge) || strings.Contains(text, word) || strings.Contains(text, "[include")
	})
}

// harmlessSettings returns as options what a command sets with -c, or with a GIT_CONFIG_COUNT of its own.
func (c *command) harmlessSettings() (options []string) {
	settings := git.SettingsInEnvironment(c.variable)
	for _, pair := range c.line.Config {
		key, value, hasValue := strings.Cut(pair, "=")
		if !hasValue {
			value = "true"
		}
		settings = append(settings, git.Setting{Key: key, Value: value})
	}
	for _, s := range settings {
		if s.IsHarmless() {
			options = append(options, "-c", s.Key+"="+s.Value)
		}
	}
	return options
}

// setting returns the value of a setting, whose name is in lower case.
func (r *repository) setting(name string) (value string, set bool) {
	if r.gitDir == "" || !r.maySet(name[strings.LastIndexByte(name, '.')+1:]) {
		return "", false
	}
	value, set = r.try("config", "-z", "--get", name)
	return strings.TrimSuffix(value, "\x00"), set
}

// isOn reads a switch as a command would see it: from its own -c, an earlier git config, or the files.
func (c *command) isOn(name string, otherwise bool) bool {
	value, set := c.line.Setting(name)
	for _, step := range slices.Backward(c.earlier) {
		args := step.line.Args
		if n := len(args); !set && step.line.Sub == "config" && n > 1 && strings.EqualFold(args[n-2], name) {
			value, set = args[n-1], true
		}
	}
	if !set {
		value, set = c.repo.setting(name)
	}
	if !set {
		return otherwise
	}
	return !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(value))
}

// withoutFilters returns the options that keep git from running a filter to compare a file.
func (r *repository) withoutFilters() (options []string) {
	drivers := []string{"filter.lfs"}
	if r.maySet("[filter") {
		names, _ := r.try("config", "-z", "--name-only", "--get-regexp", `^filter\..*\.(clean|process)$`)
		for _, name := range git.Records(names) {
			drivers = append(drivers, name[:max(strings.LastIndexByte(name, '.'), 0)])
		}
	}
	for _, driver := range drivers {
		if strings.Contains(driver, "=") {
			r.judge.fail(errors.New("the filter " + driver + " cannot be switched off"))
		}
		options = append(options, "-c", driver+".clean=", "-c", driver+".process=", "-c", driver+".required=false")
	}
	return options
}

// Alias looks up an alias as git would see it in dir.
func (j *Judge) Alias(dir, name string) (value string, found bool) {
	if isUnknown(name) {
		return "", false
	}
	system := j.Machine.OS()
	if dir == "" {
		dir = j.Machine.Home()
	}
	for dir != "" && j.kind(dir) != paths.Dir && !system.IsRoot(dir) {
		dir = system.Parent(dir)
	}
	value, found = j.await(j.start(git.Question{Dir: dir, Args: []string{"config", "-z", "--get", "alias." + name}}))
	return strings.TrimSuffix(value, "\x00"), found
}
