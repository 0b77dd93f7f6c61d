package eval

import (
	"slices"
	"strings"

	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/persistent"
	"rmguard/shells/internal/readers"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// noteJob says that the running shell has started a job with &.
func (e *Evaluator) noteJob() {
	if !e.GathersReach() {
		return
	}
	if e.jobOwners == nil {
		e.jobOwners = map[*Exits]bool{}
	}
	e.jobOwners[e.Exits] = true
}

// noteCall adds a program to the reach. What it starts in turn is noted when that runs.
func (e *Evaluator) noteCall(program sym.Text, c Call) {
	if !e.GathersReach() {
		return
	}
	if c.Name == "wait" && len(c.Args) == 0 {
		delete(e.jobOwners, e.Exits)
	}
	if detaches(c) {
		e.NoteBackground()
	}
	isKnown := OnlyReads(c.Name, c.Args) || isFollowed(c)
	if !isKnown || !e.isInstalled(program) || !e.variables.keepsReading(c.State) {
		e.NoteUnreadCall(c.State, c.Args)
	}
}

// isInstalled reports whether a program is the system's own of that name, unlike ./ls.
func (e *Evaluator) isInstalled(program sym.Text) bool {
	typed, known := program.Known()
	folder := typed[:strings.LastIndexAny(typed, e.Separators())+1]
	isOnSystemPath := folder == "" || wordset.Has("/bin/ /usr/bin/ /usr/local/bin/ /opt/homebrew/bin/", folder)
	return known && isOnSystemPath
}

// variableCheck remembers the variables at the last call, so that only those that have changed since are examined.
type variableCheck struct {
	examined *persistent.Map[flow.Variable]
	harmful  map[string]bool
}

// keepsReading reports whether the command has set no variable that changes what a known program does.
func (check *variableCheck) keepsReading(s *flow.State) bool {
	s.Vars.Differences(check.examined, func(name string) {
		v, _ := s.Vars.Get(name)
		isHarmful := func(t sym.Text) bool { return !readers.KeepsReading(name + "=" + t.Argument()) }
		if v.Removed || !slices.ContainsFunc(v.Value.Members(), isHarmful) {
			delete(check.harmful, name)
			return
		}
		if check.harmful == nil {
			check.harmful = map[string]bool{}
		}
		check.harmful[name] = true
	})
	check.examined = s.Vars
	return len(check.harmful) == 0
}

// OnlyReads reports whether a call certainly writes no file and starts nothing.
func OnlyReads(name string, args sym.List) bool {
	reader := readers.Start(name)
	for _, arg := range args {
		if reader.IsSettled() {
			break
		}
		addArgument(&reader, arg)
	}
	return reader.OnlyReads()
}

func addArgument(reader *readers.Call, arg sym.Text) {
	lead := arg.Lead()
	isOptionWithValue := strings.HasPrefix(lead, "--") && strings.Contains(lead, "=")
	switch {
	case isOptionWithValue, !arg.Has(sym.Hole, sym.Wildcard, sym.Found, sym.Boxed):
		reader.Add(arg.Render(func(sym.Piece) string { return "1" })) // a number or a date
	case arg[0].Kind == sym.Hole, strings.HasPrefix(lead, "-"):
		reader.AddUnknown()
	default:
		reader.AddNames()
	}
}

// isFollowed reports whether the evaluator sees all that a call writes or starts.
func isFollowed(c Call) bool {
	switch c.Name {
	case "rm", "unlink", "mkdir", "mktemp", "touch", "chmod", "tee", "truncate", "trap", "eval", "umask":
		return true
	case "rmdir":
		return !getopt.Read(c.Args, "").Has("-p --parents")
	case "mv", "cp", "ln":
		return !getopt.Read(c.Args, "--backup~").Has("-b -S --backup --suffix --exchange")
	case "find":
		return !slices.ContainsFunc(c.Args, func(arg sym.Text) bool { return len(arg) > 0 && arg[0].Kind == sym.Hole })
	case "sed", "gsed":
		return OnlyReads(c.Name, withoutInPlace(c.Args))
	case "sh", "bash", "zsh", "dash", "cmd", "powershell", "pwsh":
		return true // a script that they are given is noted when it is opened
	case "time":
		return !getopt.Leading(c.Args, "-f").Has("-o --output")
	case "sudo":
		return !getopt.Leading(c.Args, "-u -g").Has("-e --edit")
	}
	return readers.OnlyStarts(c.Name)
}

// withoutInPlace returns the arguments with which sed would print what it otherwise writes back.
func withoutInPlace(args sym.List) sym.List {
	return slices.DeleteFunc(slices.Clone(args), func(arg sym.Text) bool {
		lead := arg.Lead()
		isInPlace := strings.HasPrefix(lead, "-i") || wordset.Has("--in-place -Ei -ri", lead)
		return isInPlace || len(arg) == 0
	})
}

// detaches reports whether a program may leave a process behind.
func detaches(c Call) bool {
	switch c.Name {
	case "nohup", "setsid", "disown", "screen", "at", "batch", "systemd-run", "daemonize", "start-job", "sajb", "start-threadjob":
		return true
	case "tmux":
		verbs := []string{"new", "new-session", "new-window", "neww", "split-window", "splitw", "send-keys", "send", "respawn-pane"}
		return c.Args.IndexOf(verbs...) >= 0
	case "docker", "podman", "docker-compose":
		return c.Args.IndexOf("run", "up", "exec") >= 0 && c.Args.IndexOf("-d", "--detach", "-dit", "-itd") >= 0
	case "pm2":
		return c.Args.IndexOf("start", "restart") >= 0
	}
	return false
}
