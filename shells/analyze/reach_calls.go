package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/readers"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// noteCall adds a program to the reach. What it starts in turn is noted when that runs.
func (e *evaluator) noteCall(program text, c call) {
	if e.reach == nil {
		return
	}
	if c.name == "wait" && len(c.args) == 0 {
		e.reach.jobOwners = slices.DeleteFunc(e.reach.jobOwners, func(owner *exits) bool { return owner == e.exits })
	}
	if detaches(c) {
		e.noteBackground()
	}
	isKnown := onlyReads(c.name, c.args) || isFollowed(c)
	if !isKnown || !e.isInstalled(program) || !keepsReading(c.s) {
		e.noteUnreadCall(c.s, c.args)
	}
}

// noteUnreadCall adds a program whose writes are not known, with the places that it is pointed at.
func (e *evaluator) noteUnreadCall(s *state, args list) {
	e.noteUnread()
	if e.reach != nil && e.container == nil {
		e.noteNamed(s, args)
	}
}

// isInstalled reports whether a program is the system's own of that name, unlike ./ls.
func (e *evaluator) isInstalled(program text) bool {
	typed, known := program.Known()
	folder := typed[:strings.LastIndexAny(typed, e.separators())+1]
	return known && (folder == "" || wordset.Has("/bin/ /usr/bin/ /usr/local/bin/ /opt/homebrew/bin/", folder))
}

// keepsReading reports whether the command has set no variable that changes what a known program does.
func keepsReading(s *state) bool {
	keeps := true
	s.vars.Differences(nil, func(name string) {
		v, _ := s.vars.Get(name)
		for _, t := range v.value.Members() {
			keeps = keeps && (v.removed || readers.KeepsReading(name+"="+t.Argument()))
		}
	})
	return keeps
}

func onlyReads(name string, args list) bool {
	reader := readers.Start(name)
	for _, arg := range args {
		if reader.IsSettled() {
			break
		}
		addArgument(&reader, arg)
	}
	return reader.OnlyReads()
}

func addArgument(reader *readers.Call, arg text) {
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
func isFollowed(c call) bool {
	switch c.name {
	case "rm", "unlink", "mkdir", "mktemp", "touch", "chmod", "tee", "truncate", "trap", "eval", "umask":
		return true
	case "rmdir":
		return !getopt.Read(c.args, "").Has("-p --parents")
	case "mv", "cp", "ln":
		return !getopt.Read(c.args, "--backup~").Has("-b -S --backup --suffix --exchange")
	case "find":
		return !slices.ContainsFunc(c.args, func(arg text) bool { return len(arg) > 0 && arg[0].Kind == sym.Hole })
	case "sed", "gsed":
		return onlyReads(c.name, withoutInPlace(c.args))
	case "sh", "bash", "zsh", "dash", "cmd", "powershell", "pwsh":
		return true // a script that they are given is noted when it is opened
	case "time":
		return !getopt.Leading(c.args, "-f").Has("-o --output")
	case "sudo":
		return !getopt.Leading(c.args, "-u -g").Has("-e --edit")
	}
	return readers.OnlyStarts(c.name)
}

// withoutInPlace returns the arguments with which sed would print what it otherwise writes back.
func withoutInPlace(args list) list {
	return slices.DeleteFunc(slices.Clone(args), func(arg text) bool {
		lead := arg.Lead()
		isInPlace := strings.HasPrefix(lead, "-i") || wordset.Has("--in-place -Ei -ri", lead)
		return isInPlace || len(arg) == 0
	})
}

// detaches reports whether a program may leave a process behind.
func detaches(c call) bool {
	switch c.name {
	case "nohup", "setsid", "disown", "screen", "at", "batch", "systemd-run", "daemonize", "start-job", "sajb", "start-threadjob":
		return true
	case "tmux":
		verbs := []string{"new", "new-session", "new-window", "neww", "split-window", "splitw", "send-keys", "send", "respawn-pane"}
		return c.args.IndexOf(verbs...) >= 0
	case "docker", "podman", "docker-compose":
		return c.args.IndexOf("run", "up", "exec") >= 0 && c.args.IndexOf("-d", "--detach", "-dit", "-itd") >= 0
	case "pm2":
		return c.args.IndexOf("start", "restart") >= 0
	}
	return false
}

// noteCmdlet adds a cmdlet that has a handler to the reach.
func (e *evaluator) noteCmdlet(name string, args []psArgument, s *state) {
	const followed = "remove-item move-item rename-item copy-item new-item mkdir set-content add-content clear-content " +
		"out-file tee-object new-temporaryfile foreach-object invoke-expression set-alias set-variable"
	if e.reach == nil || wordset.Has(followed, name) || onlyReads(name, nil) {
		return
	}
	var given list
	waits := false
	for _, arg := range args {
		given = append(given, arg.value.Each(e.localPath).Members()...)
		waits = waits || strings.EqualFold(arg.name, "-wait")
	}
	if name == "start-process" && !waits {
		e.noteBackground()
	}
	e.noteUnreadCall(s, given)
}

// noteMethod adds a call of .NET to the reach. Only the methods of strings are known to write nothing.
func (e *evaluator) noteMethod(receiver value, name string) {
	const ofStrings = "trim trimstart trimend split tolower toupper contains startswith endswith substring tostring padleft padright"
	isStatic := receiver.Members().First().Flagged(sym.Symbol)
	if isStatic || e.dialect != shells.PowerShell || !wordset.Has(ofStrings, strings.ToLower(name)) {
		e.noteUnread()
	}
}
