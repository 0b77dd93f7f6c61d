package packs

import (
	"slices"
	"strings"

	"rmguard/shells"
)

// launcher starts the program that one of its arguments names, which is then judged under its own name:
// `php artisan db:wipe` is `artisan db:wipe`. The analyzer does the same for Python.
type launcher struct {
	after      string // the subcommand that must come first, if any
	valueFlags string
	inline     string // flags after which no program is named
	remote     bool
}

// launcherOf allocates nothing.
func launcherOf(program string) (launcher, bool) {
	switch strings.TrimRight(program, "0123456789.") {
	case "ruby":
		return launcher{valueFlags: "-I -r -C", inline: "-e -c"}, true
	case "php":
		return launcher{valueFlags: "-d -c", inline: "-r -l"}, true
	case "microk8s", "k3s", "k0s", "minikube":
		return launcher{valueFlags: "-p --profile"}, true
	case "heroku":
		return launcher{after: "run", valueFlags: "-a --app -r --remote -s --size -e --env --type", remote: true}, true
	}
	return launcher{}, false
}

// launched returns the call that a launcher makes, or nil.
func launched(call *shells.Invocation) *shells.Invocation {
	l, isLauncher := launcherOf(call.Program)
	args := call.Args
	if !isLauncher || l.after != "" && (len(args) == 0 || args[0] != l.after) {
		return nil
	}
	if l.after != "" {
		args = args[1:]
	}
	for len(args) > 0 && isFlag(args[0]) {
		switch {
		case hasWord(l.inline, args[0]):
			return nil
		case hasWord(l.valueFlags, args[0]) && len(args) > 1:
			args = args[1:]
		}
		args = args[1:]
	}
	if l.remote && len(args) > 0 { // the command may be one quoted string
		args = slices.Concat(strings.Fields(args[0]), args[1:])
	}
	if len(args) == 0 {
		return nil
	}
	inner := *call
	inner.Program, inner.Args = strings.ToLower(args[0][strings.LastIndexAny(args[0], `/\`)+1:]), args[1:]
	if len(inner.Args) > 0 && inner.Args[0] == "--" {
		inner.Args = inner.Args[1:]
	}
	inner.Elsewhere = call.Elsewhere || l.remote
	return &inner
}
