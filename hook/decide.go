package hook

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"rmguard/hook/config"
	"rmguard/hook/internal/payload"
	"rmguard/hook/journal"
	"rmguard/hook/override"
	"rmguard/hook/policy"
	"rmguard/hook/rule"
	"rmguard/hook/undo"
	"rmguard/shells"
	"rmguard/shells/paths"
)

func (h *Hook) request(dialect shells.Dialect) Request {
	p := &h.payload
	r := Request{Command: p.Command, Dialect: dialect, Cwd: h.folder("", cmp.Or(p.Cwd, p.Roots[0]))}
	switch agent := p.Agent(); {
	case p.Roots[0] != "":
		for _, root := range slices.Backward(p.Roots[:]) {
			if root = h.folder("", root); root != "" && (r.Workspace == "" || !h.Machine.OS().Within(r.Cwd, r.Workspace)) {
				r.Workspace = root
			}
		}
	case agent == payload.Codex && h.Getwd != nil:
		started, _ := h.Getwd()
		r.Workspace = h.folder("", started)
	case agent != payload.Hermes:
		project, _ := h.Machine.Getenv("CLAUDE_PROJECT_DIR")
		r.Workspace = h.folder("", project)
	}
	r.Workspace = cmp.Or(r.Workspace, r.Cwd)
	if p.Dir != "" {
		r.Cwd = h.folder(r.Cwd, p.Dir)
	}
	return r
}

// folder makes a canonical path of one in a payload, or "" if it cannot.
func (h *Hook) folder(base, typed string) string {
	os := h.Machine.OS()
	if os == paths.Windows && len(typed) > 2 && typed[0] == '/' && typed[2] == ':' { // as in a file URL
		typed = typed[1:]
	}
	if rest, underHome := strings.CutPrefix(typed+"/", "~/"); underHome {
		base, typed = h.Machine.Home(), rest
	}
	switch typed = paths.FromGitBash(h.Machine, typed); {
	case os.IsAbs(typed):
		return os.Clean(typed)
	case base == "":
		return ""
	}
	return os.Clean(base + "/" + typed)
}

// decide judges a command, lets the user's word override a refusal, and saves what is about to be deleted.
func (h *Hook) decide(request Request) Reply {
	m := paths.Cached(h.Machine)
	d := decision{Hook: h, request: request, verdict: judge(m, request), agent: h.payload.Agent()}
	if len(d.verdict.Findings) == 0 {
		return pass(d.agent)
	}
	d.dir = config.Dir(m)
	refused := d.verdict.Refused()
	if refused != nil && !d.isOverridden(refused) {
		return d.refuse(refused)
	}
	saved := d.save()
	if refused == nil {
		d.verdict.refuseUnsaved(saved.Unsaved)
		if refused = d.verdict.Refused(); refused != nil && !d.isOverridden(refused) {
			_ = undo.Open(d.dir, d.verdict.config.Limits).Discard(saved.ID) // an entry that stays behind only ages out
			return d.refuse(refused)
		}
	}
	d.logUnsaved(saved.Unsaved)
	return pass(d.agent)
}

type decision struct {
	*Hook
	request Request
	verdict Verdict
	agent   payload.Agent
	dir     string // rmguard's folder; "" if there is no home
}

func (d *decision) offered() override.Request {
	return override.Request{Command: d.request.Command, Cwd: d.request.Cwd, Workspace: d.request.Workspace, Dialect: d.request.Dialect}
}

func isCanary(f *Finding) bool { return f.Call != nil && f.Call.Program == policy.Canary }

func (d *decision) isOverridden(refused *Finding) bool {
	if d.dir == "" || isCanary(refused) {
		return false
	}
	now := time.Now()
	if _, suspended := override.SuspendedUntil(d.dir, now); suspended && refused.Refusal.Rule != rule.SelfProtection {
		return true
	}
	if !override.Redeem(d.dir, d.offered(), d.payload.CallID, now) {
		return false
	}
	d.log(journal.Event{Kind: journal.Allowed, Rule: refused.Refusal.Rule, Path: d.verdict.os.Native(refused.Path)})
	return true
}

func (d *decision) refuse(refused *Finding) Reply {
	code := ""
	if d.dir != "" && !isCanary(refused) {
		if d.request.Command != "" {
			code = override.Offer(d.dir, d.offered(), time.Now())
		}
		d.log(journal.Event{Kind: journal.Refused, Rule: refused.Refusal.Rule, Path: d.verdict.os.Native(refused.Path), Reason: refused.Refusal.Why, Code: code})
	}
	return deny(d.agent, refused.Reason(code))
}

// refuseInput refuses a payload from which no command could be read.
func (h *Hook) refuseInput(refusal rule.Refusal) Reply {
	d := decision{Hook: h, verdict: Verdict{os: h.Machine.OS()}, agent: h.payload.Agent(), dir: config.Dir(h.Machine)}
	d.verdict.refuse("", refusal)
	if _, suspended := override.SuspendedUntil(d.dir, time.Now()); suspended && d.dir != "" {
		return pass(d.agent)
	}
	return d.refuse(d.verdict.Refused())
}

func (d *decision) log(event journal.Event) {
	event.Agent, event.Command, event.Cwd = string(d.agent), d.request.Command, d.verdict.os.Native(d.request.Cwd)
	if d.dir != "" {
		journal.Append(d.dir, event)
	}
}

func (d *decision) save() undo.Saved {
	request := d.verdict.saveRequest(false)
	if len(request.Paths) == 0 {
		return undo.Saved{}
	}
	request.Command, request.Cwd = d.request.Command, d.verdict.os.Native(d.request.Cwd)
	saved, _ := undo.Open(d.dir, d.verdict.config.Limits).Save(request) // Unsaved carries the error for each path
	return saved
}

func (d *decision) logUnsaved(unsaved []undo.Unsaved) {
	if len(unsaved) > 0 {
		d.log(journal.Event{Kind: journal.NotSaved, Path: unsaved[0].Path, Reason: unsaved[0].Err.Error()})
	} else if d.verdict.config.Undo && slices.ContainsFunc(d.verdict.Findings, func(f Finding) bool { return f.Unlisted }) {
		d.log(journal.Event{Kind: journal.NotSaved, Reason: "not all of what it deletes could be worked out"})
	}
}
