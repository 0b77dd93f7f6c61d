package hook

import (
	"fmt"
	"io"
	"slices"
	"time"

	"rmguard/hook/config"
	"rmguard/hook/internal/payload"
	"rmguard/hook/packs"
	"rmguard/hook/policy"
	"rmguard/hook/rule"
	"rmguard/shells"
	"rmguard/shells/analyze"
	"rmguard/shells/paths"
)

// Deadline is how long the hook may take. An agent lets the command run when its own, longer timeout is reached.
const Deadline = 5 * time.Second

// Hook answers one payload. It holds its own buffers, so that a static one passes a command without allocating.
type Hook struct {
	Machine paths.Machine
	// Shell, if set, names the dialect, instead of the payload.
	Shell string
	// Getwd returns the folder that the hook was started in, which for Codex is the workspace.
	Getwd func() (string, error)
	// BeforeAnalysis, if set, is called when a command needs more than the prefilter.
	BeforeAnalysis func()

	payload   payload.Payload
	prefilter analyze.Prefilter
	path      [256]byte
	buffer    [config.DefaultPayloadKiB<<10 + 1]byte
}

// Run reads a payload and answers it. A panic becomes a refusal, since agents let the command run after a crash.
func (h *Hook) Run(stdin io.Reader) (reply Reply) {
	defer func() {
		if problem := recover(); problem != nil {
			reply = h.Fail(fmt.Sprint("made rmguard fail: ", problem))
		}
	}()
	h.payload = payload.Payload{}
	data, refusal := h.read(stdin)
	if refusal != nil {
		return h.refuseInput(*refusal)
	}
	p := &h.payload
	if problem := p.Read(data); problem != "" {
		return h.refuseInput(badInput(string(problem)))
	}
	dialect, named := shells.ParseDialect(h.Shell)
	switch {
	case !named && h.Shell != "":
		return h.refuseInput(badInput("the hook's arguments must be none, or --shell and one of posix, zsh, powershell and cmd"))
	case !p.RunsShell():
		return pass(p.Agent())
	case !named:
		dialect = p.Family(h.Machine)
	}
	if len(p.Command) <= config.DefaultCommandKiB<<10 && h.isHarmless(dialect) {
		return pass(p.Agent())
	}
	if h.BeforeAnalysis != nil {
		h.BeforeAnalysis()
	}
	if !named {
		dialect = p.Dialect(h.Machine)
	}
	return h.decide(h.request(dialect))
}

// isHarmless runs the prefilter. It cannot know the programs of the user's own packs, so for a program that one could
// be about, it also asks whether their folder exists.
func (h *Hook) isHarmless(dialect shells.Dialect) bool {
	if h.prefilter.Watch = mayBeInPack; !h.prefilter.MayHaveEffect(h.payload.Command, dialect) {
		return true
	}
	h.prefilter.Watch = policy.IsWatched
	return !h.prefilter.MayHaveEffect(h.payload.Command, dialect) && !config.HasPacks(h.Machine, h.path[:0])
}

func mayBeInPack(program string) bool { return program != "git" && !packs.IsTextTool(program) }

func (h *Hook) read(stdin io.Reader) ([]byte, *rule.Refusal) {
	n, err := io.ReadFull(stdin, h.buffer[:])
	data := h.buffer[:n]
	if err == nil {
		settings, _ := config.Load(h.Machine, "")
		limit := settings.Limits.PayloadKiB
		var rest []byte
		rest, err = io.ReadAll(io.LimitReader(stdin, int64(limit<<10+1-n)))
		if data = slices.Concat(data, rest); len(data) > limit<<10 {
			refusal := tooLarge("payload", "payload_kib", limit)
			return nil, &refusal
		}
	}
	if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF { //nolint:errorlint // io returns these unwrapped
		refusal := badInput(err.Error())
		return nil, &refusal
	}
	return data, nil
}

func badInput(problem string) rule.Refusal {
	return rule.Refusal{Rule: rule.BadInput, Why: "came with a payload that rmguard cannot read: " + problem, Instead: "Ask the user to run `rmguard doctor`."}
}

// Fail is the refusal for a fault of rmguard's own. It touches nothing, since the disk may be what is stuck.
func (h *Hook) Fail(why string) Reply {
	finding := Finding{Effect: &shells.Effect{}}
	finding.Refusal = &rule.Refusal{Rule: rule.InternalError, Why: why, Instead: "Try a shorter, plainer command."}
	return deny(h.payload.Agent(), finding.Reason(""))
}
