// Package gitargs reads git's command line: the global options, each subcommand's options, and which forms can destroy
// work. It looks at text only.
package gitargs

import "strings"

// Command is a git command line, divided at its subcommand.
type Command struct {
	Chdirs   []string // each -C in order; every one is relative to the one before
	GitDir   string
	WorkTree string
	Config   []string // each -c, as name=value or a bare name
	// Globals holds every global option but -C as typed, so that Globals, Sub and Args make the command again.
	Globals []string
	Sub     string // empty when git would only print something, as for --help and --version
	Args    []string
}

// Split reads the arguments that follow "git".
func Split(args []string) Command {
	var c Command
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			c.Sub, c.Args = args[i], args[i+1:]
			break
		}
		start := i
		name, value, joined := strings.Cut(args[i], "=")
		switch name {
		case "-h", "--help", "-v", "--version", "--html-path", "--man-path", "--info-path", "--list-cmds", "--":
			return c
		case "--exec-path":
			if !joined {
				return c
			}
		case "-C", "-c", "--git-dir", "--work-tree", "--namespace", "--super-prefix", "--config-env", "--attr-source", "--shallow-file":
			if !joined {
				if i++; i == len(args) {
					return c
				}
				value = args[i]
			}
		}
		switch name {
		case "-C":
			if value != "" {
				c.Chdirs = append(c.Chdirs, value)
			}
			continue
		case "-c":
			c.Config = append(c.Config, value)
		case "--git-dir":
			c.GitDir = value
		case "--work-tree":
			c.WorkTree = value
		}
		c.Globals = append(c.Globals, args[start:i+1]...)
	}
	return c
}

// Setting returns what the last -c gives a setting. A bare name means "true".
func (c Command) Setting(name string) (value string, set bool) {
	for _, pair := range c.Config {
		if key, text, hasValue := strings.Cut(pair, "="); strings.EqualFold(key, name) {
			value, set = text, true
			if !hasValue {
				value = "true"
			}
		}
	}
	return value, set
}
