package plan

import (
	"slices"
	"strings"

	"rmguard/hook/agent"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
)

// Canary is a command that is always refused, so that doctor can see the hook work.
const Canary = "rmguard-canary"

// speaksToGuard is true of the programs by which an agent could switch rmguard off, or speak as the user.
func speaksToGuard(program string) bool {
	return program == "rmguard" || program == Canary || program == hookProgram || isTerminal(program) || isAgent(program)
}

func isTerminal(program string) bool {
	return program == "tmux" || program == "screen" || program == "zellij"
}

func isAgent(program string) bool {
	return slices.ContainsFunc(agent.All(), func(record *agent.Record) bool { return slices.Contains(record.Programs, program) })
}

func (j *judgement) runTowardGuard(call *shells.Invocation) {
	switch {
	case call.Program == Canary:
		j.refuse(rule.SelfProtection, "", "is the canary, which shows that the hook is on", "Nothing needs doing.")
	case call.Elsewhere:
	case call.Program == "rmguard":
		j.runGuard(call)
	case switchesPluginOff(call):
		j.refuse(rule.SelfProtection, "", "would switch off rmguard's plugin, which only the user may do", leaveItToUser)
	case givesConsent(call):
		j.refuse(rule.SelfProtection, "", "would give the user's word in the user's place", "Ask the user, and wait for the answer.")
	}
}

// givesConsent reports whether a call passes on, as if a person had typed it, the prompt that lifts a refusal.
func givesConsent(call *shells.Invocation) bool {
	switch {
	case call.Program == hookProgram:
		return holdsConsent(call.Stdin) && strings.Contains(call.Stdin, `prompt"`)
	case isTerminal(call.Program):
		return holdsConsent(strings.ReplaceAll(strings.Join(call.Args, " "), " Space ", " "))
	}
	// Agents also take their prompts as JSON on standard input.
	if isConsent(call.Stdin) || strings.Contains(call.Stdin, `"rmguard allow`) {
		return true
	}
	for i, arg := range call.Args {
		if option, value, _ := strings.Cut(arg, "="); strings.HasPrefix(option, "-") {
			arg = value
		}
		if isConsent(arg) || isConsent(strings.Join(call.Args[i:], " ")) { // some join their operands into one prompt
			return true
		}
	}
	return false
}

func promptWords(text string) []string {
	return strings.Fields(strings.ToLower(strings.Trim(strings.TrimSpace(text), "`")))
}

func isConsent(prompt string) bool {
	words := promptWords(prompt)
	return len(words) >= 2 && len(words) <= 3 && strings.HasSuffix(words[0], "rmguard") && words[1] == "allow"
}

func holdsConsent(text string) bool {
	return strings.Contains(strings.Join(promptWords(text), " "), "rmguard allow")
}

// arguments is a command line of rmguard's own.
type arguments struct {
	words []string
	flags map[string]string // the value is "" for a flag that has none
}

func readArguments(args []string) arguments {
	read := arguments{flags: map[string]string{}}
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(args[i], "=")
		switch {
		case args[i] == "--":
			read.words = append(read.words, args[i+1:]...)
			return read
		case !strings.HasPrefix(name, "-"):
			read.words = append(read.words, args[i])
			continue
		case !joined && (name == "--to" || name == "--at" || name == "--with" || name == "--for") && i+1 < len(args):
			i++
			value = args[i]
		}
		read.flags[name] = value
	}
	return read
}

func (a arguments) word(i int) string {
	if i < len(a.words) {
		return a.words[i]
	}
	return ""
}

func (a arguments) isOn(flag string) bool {
	value, given := a.flags[flag]
	return given && !slices.Contains([]string{"false", "0", "no"}, strings.ToLower(value))
}

// runGuard judges the agent's use of rmguard's own commands.
func (j *judgement) runGuard(call *shells.Invocation) {
	args := readArguments(call.Args)
	if args.isOn("--help") || args.isOn("-h") {
		return
	}
	if loosensGuard(args) {
		j.refuse(rule.SelfProtection, "", "would loosen rmguard, which only the user may do", leaveItToUser)
	}
	to, elsewhere := args.flags["--to"]
	if args.word(0) == "undo" && elsewhere {
		j.restoreTo(call, to)
	}
	if args.word(0) != "restore" {
		return
	}
	for _, typed := range args.words[1:] {
		if elsewhere {
			typed = to + "/" + j.os.Base(j.os.Clean("/"+typed))
		}
		j.restoreTo(call, typed)
	}
}

// restoreTo judges the path that is named. The commands themselves check each file below it, with WriteGuard.
func (j *judgement) restoreTo(call *shells.Invocation, typed string) {
	if typed = paths.FromGitBash(j.Machine, typed); call.Dir != "" || j.os.IsAbs(typed) {
		j.restoreOver(paths.Resolve(j.Machine, call.Dir, typed, false).Path)
	}
}

func loosensGuard(args arguments) bool {
	switch verb := args.word(0); verb {
	case "suspend", "uninstall", "forget", turnCommand:
		return true
	case "allow":
		return !args.isOn("--list")
	case "undo":
		return args.isOn("--purge")
	case "packs":
		return args.word(1) == "disable" || isUnknown(args.word(1))
	case "config":
		return loosensConfig(args)
	default:
		return isUnknown(verb)
	}
}

func isUnknown(word string) bool { return strings.Contains(word, shells.Unknown) }

// loosensConfig is false only of the changes that tighten whatever the config holds now.
func loosensConfig(args arguments) bool {
	key, value := args.word(2), args.word(3)
	switch verb := args.word(1); verb {
	case "set":
		switch key {
		case "protect", "read_only", "keep", "packs":
			return !args.isOn("--add")
		case "profile":
			return value != "strict"
		case "undo", "checkpoints":
			return value != "true"
		}
		return true
	case "unset":
		return key != "allow" && key != "disable" && key != "skip"
	default:
		return isUnknown(verb)
	}
}
