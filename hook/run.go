package hook

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"rmguard/hook/agent"
	"rmguard/hook/config"
	"rmguard/hook/handover"
	"rmguard/hook/packs"
	"rmguard/hook/payload"
	"rmguard/hook/plan"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/paths"
	"rmguard/shells/prefilter"
)

// Deadline is how long the hook may take. An agent lets the command run when its own, longer timeout is reached.
const Deadline = 5 * time.Second

// Reply is the hook's answer.
type Reply struct {
	Stdout, Stderr string
	Exit           int
}

// Hook answers one payload. It holds its own buffers, so that a static one passes a command without allocating.
type Hook struct {
	Machine paths.Machine
	// Shell, if set, names the dialect, instead of the payload.
	Shell string
	// Getwd returns the folder that the hook was started in, which for Codex is the workspace.
	Getwd func() (string, error)
	// BeforeAnalysis, if set, is called when a command needs more than the prefilter.
	BeforeAnalysis func()
	// CLI, if set, makes the points around the calls that cannot be read.
	CLI handover.Asker

	entry     agent.Entry
	misused   bool
	prefilter prefilter.Prefilter
	path      [256]byte
	call      agent.Call
	began     time.Time
	// settled is the reply once only a point is left to make, which may neither fail nor refuse a call.
	settled atomic.Pointer[Reply]
}

// SetArguments takes the hook's command line: --shell DIALECT, --ask, --watch and --agent NAME, in any order. After any
// other argument every call is refused, with that as the cause.
func (h *Hook) SetArguments(arguments []string) {
	for len(arguments) > 0 {
		option, value, joined := strings.Cut(arguments[0], "=")
		if arguments = arguments[1:]; !joined && option != "--ask" && option != "--watch" && len(arguments) > 0 {
			value, arguments = arguments[0], arguments[1:]
		}
		switch {
		case option == "--ask" && !joined:
			h.entry.Ask = true
		case option == "--watch" && !joined:
			h.entry.Watch = true
		case option == "--agent" && agent.Named(agent.Name(value)) != nil:
			h.entry.Agent = agent.Name(value)
		case option == "--shell" && value != "":
			h.Shell = value
		default:
			h.misused = true
		}
	}
}

// Run reads a payload and answers it. A panic becomes a refusal, since agents let the command run after a crash.
func (h *Hook) Run(stdin io.Reader) (reply Reply) {
	defer func() {
		if problem := recover(); problem != nil {
			reply = h.Fail(fmt.Sprint("made rmguard fail: ", problem))
		}
	}()
	h.settled.Store(nil)
	problem := h.call.Read(stdin, h.entry, h.payloadLimit)
	dialect, named := shells.ParseDialect(h.Shell)
	hasBadArguments := h.misused || !named && h.Shell != ""
	switch {
	case problem != "" && h.call.MustPass(h.Machine):
		return Reply(h.call.Silence())
	case problem != "":
		return h.refuseInput(h.unreadable(problem))
	case hasBadArguments && !h.call.MustPass(h.Machine):
		return h.refuseInput(badInput(badArguments))
	case !named:
		dialect = h.call.Family(h.Machine)
	}
	class := h.classify(dialect)
	if class == prefilter.OnlyReads {
		return Reply(h.call.Silence())
	}
	h.began = time.Now()
	if h.BeforeAnalysis != nil {
		h.BeforeAnalysis()
	}
	if class == prefilter.LosesNothing {
		h.settled.Store(new(Reply(h.call.Silence())))
	}
	action := h.call.Action(h.Machine, h.Getwd)
	if named {
		action.Dialect = dialect
	}
	switch {
	case h.call.After:
		return h.end(action)
	case class == prefilter.LosesNothing:
		return h.carryOut(plan.Reaching(h.Machine, action))
	}
	return h.carryOut(h.decide(action))
}

// Linger is how long the process should stay after writing its reply, for the agent that it has answered.
func (h *Hook) Linger(reply Reply) time.Duration {
	if reply == (Reply{}) {
		return 0
	}
	return h.caller().Record().Linger
}

// caller is the agent that is to be answered.
func (h *Hook) caller() agent.Name { return h.call.Agent() }

// classify runs the prefilter. It cannot know the programs of the user's own packs, so for a program that one could
// be about, it also asks whether their folder exists.
func (h *Hook) classify(dialect shells.Dialect) prefilter.Class {
	command := h.call.Command
	switch {
	case h.call.Kind == agent.Harmless, h.call.Kind == agent.WatchTool && command == "":
		return prefilter.OnlyReads
	case h.call.Kind == agent.OpaqueTool:
		return prefilter.LosesNothing
	case !h.call.Kind.RunsCommand(), len(command) > config.DefaultCommandKiB<<10:
		return prefilter.MayHaveEffect
	}
	h.prefilter.Watch, h.prefilter.WatchArgument = mayBeInPack, nil
	if class := h.prefilter.Classify(command, dialect); class != prefilter.MayHaveEffect {
		return class
	}
	h.prefilter.Watch, h.prefilter.WatchArgument = isJudged, isJudgedWith
	class := h.prefilter.Classify(command, dialect)
	if class != prefilter.MayHaveEffect && !h.call.After && config.HasPacks(h.Machine, h.path[:0]) {
		return prefilter.MayHaveEffect
	}
	return class
}

func isJudged(program string) bool { return plan.IsWatched(program) || agent.IsPatchProgram(program) }

// isJudgedWith spares the calls of a pack's program that none of its rules is about, such as `gh pr view`.
func isJudgedWith(program, arg string) bool {
	return !packs.IsProgram(program) || packs.MayRefuse(program, arg)
}

func mayBeInPack(program string) bool { return program != "git" && !packs.IsTextTool(program) }

func (h *Hook) payloadLimit() int {
	settings, _ := config.Load(h.Machine, "")
	return settings.Limits.PayloadKiB
}

func (h *Hook) unreadable(problem payload.Problem) rule.Refusal {
	switch problem {
	case agent.OverLimit:
		return rule.Refusal{
			Rule:    rule.InputTooLarge,
			Why:     "is over the limit of " + strconv.Itoa(h.payloadLimit()) + " KiB for a payload",
			Instead: "Write long text with your file tool, or split the command. The user can raise payload_kib under [limits].",
		}
	case payload.Huge:
		return rule.Refusal{
			Rule:    rule.InputTooLarge,
			Why:     "is over the limit of " + strconv.Itoa(payload.MaxMiB) + " MiB for a payload, or has too many parts",
			Instead: "Split it into smaller calls.",
		}
	}
	return badInput(string(problem))
}

const badArguments = "the hook's arguments must be among --ask, --watch, --agent and an agent's name, " +
	"and --shell and one of posix, zsh, powershell and cmd"

func badInput(problem string) rule.Refusal {
	return rule.Refusal{Rule: rule.BadInput, Why: "came with a payload that rmguard cannot read: " + problem, Instead: "Ask the user to run `rmguard doctor`."}
}

// Fail is the refusal for a fault of rmguard's own. It touches nothing, since the disk may be what is stuck.
func (h *Hook) Fail(why string) Reply {
	if reply := h.settled.Load(); reply != nil {
		return *reply
	}
	if h.call.MustPass(h.Machine) {
		return Reply(h.call.Silence())
	}
	finding := Finding{Effect: &shells.Effect{}}
	finding.Refusal = &rule.Refusal{Rule: rule.InternalError, Why: why, Instead: "Try a shorter, plainer command."}
	return Reply(h.caller().Deny(finding.Reason("")))
}
