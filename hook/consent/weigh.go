package consent

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"rmguard/hook/agent"
	"rmguard/hook/config"
	"rmguard/hook/journal"
	"rmguard/hook/rule"
	"rmguard/hook/turnstate"
	"rmguard/shells/paths"
)

// Verdict is what becomes of a refusal once the person's word is weighed.
type Verdict uint8

// The verdicts.
const (
	Denied Verdict = iota
	Asked          // the agent's own dialog puts it to the person
	Lifted
)

// Decision is the verdict on a refused call, and all that its reply needs.
type Decision struct {
	Verdict Verdict

	machine    paths.Machine
	action     *agent.Action
	objections []Objection // the gravest first
	code       string
	// mayBeTyped says that a prompt can allow it.
	mayBeTyped bool
}

// Weigh decides on a call with at least one objection. It uses up an allowance, or remembers the refusal so that the
// person can allow it, and logs either.
func Weigh(m paths.Machine, action *agent.Action, objections []Objection, now time.Time) Decision {
	d := Decision{machine: m, action: action, objections: slices.Clone(objections)}
	slices.SortStableFunc(d.objections, func(a, b Objection) int { return gravity(b) - gravity(a) })
	dir := config.Dir(m)
	if dir == "" {
		return d
	}
	if _, suspended := SuspendedUntil(dir, now); suspended {
		d.objections = slices.DeleteFunc(d.objections, func(o Objection) bool { return o.Refusal.Rule != rule.SelfProtection })
		if len(d.objections) == 0 {
			d.Verdict = Lifted
			return d
		}
	}
	if action.Command == "" && len(action.Files) == 0 { // the payload could not be read
		d.log(dir, journal.Refused)
		return d
	}

	turn := turnstate.Session{Dir: dir, ID: action.Session}.Turn()
	refusal := Refusal{
		Request: Request{Command: action.Text(), Cwd: action.Cwd, Workspace: action.Workspace, Dialect: action.Dialect},
		Agent:   string(action.Agent), Session: cmp.Or(turn.Session, action.Session),
		Rule: d.objections[0].Refusal.Rule, Why: strings.Join(d.whys(), "\n"),
	}
	needs := make([]need, len(d.objections))
	for i, o := range d.objections {
		needs[i] = needOf(m, refusal.Request, o)
	}
	refusal.acts = actsOf(needs)

	kind := journal.Refused
	switch {
	case d.isAllowed(dir, refusal, needs, now):
		d.Verdict, kind = Lifted, journal.Allowed
	case d.mayAsk() && wasRefusedBefore(m.OS(), dir, refusal, needs, turn.Spoke, now):
		d.Verdict, kind = Asked, journal.Asked
	}
	// From here on the command is only stored and shown. An allowance goes by the acts.
	refusal.Command = journal.Mask(refusal.Command, 4*len(refusal.Command))
	if d.Verdict != Lifted && !triesToAllow(refusal) {
		d.code = Offer(dir, refusal, now)
		canSwallow := action.Agent.Record().Replies.Swallow != ""
		d.mayBeTyped = canSwallow && !turn.Began.IsZero() && refusal.Rule != rule.SelfProtection
	}
	if d.Verdict != Denied && action.Command != "" {
		_ = running(dir).Append(Refusal{Request: refusal.Request}.record(now).encode()) // without it, the shim only refuses more
	}
	d.log(dir, kind)
	return d
}

// gravity orders objections, so that the first one tells how the call may be allowed.
func gravity(o Objection) int {
	switch id := o.Refusal.Rule; {
	case id == rule.SelfProtection:
		return 2
	case isError(id):
		return 1
	}
	return 0
}

// isError is true of the rules that say that a call could not be judged.
func isError(id rule.ID) bool {
	return id == rule.BadInput || id == rule.InputTooLarge || id == rule.BadConfig || id == rule.InternalError
}

// triesToAllow recognises an agent that follows a refusal's last line itself. That is nothing for a person to allow,
// and it must not hide the refusal that they mean.
func triesToAllow(r Refusal) bool {
	return r.Rule == rule.SelfProtection && strings.Contains(r.Command, "rmguard") && strings.Contains(r.Command, " allow")
}

func (d *Decision) isAllowed(dir string, r Refusal, needs []need, now time.Time) bool {
	system := d.machine.OS()
	if needs = notLasting(system, dir, r.Request, needs); len(needs) == 0 {
		return true
	}
	return redeemAny(dir, func(granted Refusal) bool {
		isItsSession := granted.Session == "" || granted.Session == r.Session
		return granted.isExactly(r.Request) || isItsSession && granted.covers(system, needs)
	}, d.action.CallID, now)
}

// mayAsk is false for what must not be one keystroke away.
func (d *Decision) mayAsk() bool {
	m := d.machine
	return d.action.MayAsk && !slices.ContainsFunc(d.objections, func(o Objection) bool {
		if gravity(o) > 0 || o.Path != "" && (isVital(m, o.Path) || o.Target.Kind == paths.Dir && m.IsVolumeRoot(o.Path)) {
			return true
		}
		// A wildcard in a root or a home comes as its matches.
		target := o.Target
		return target.Path != "" && (isVital(m, target.Path) || target.Matched && isVital(m, m.OS().Parent(target.Path)))
	})
}

// wasRefusedBefore reports whether the session was refused all of these needs before the person last spoke.
func wasRefusedBefore(system paths.OS, dir string, r Refusal, needs []need, spoke, now time.Time) bool {
	if spoke.IsZero() {
		return false
	}
	open := slices.Clone(needs)
	for _, stored := range recentWith(offers(dir), r.Session, refusalFields) {
		earlier := refusalOf(stored)
		if earlier.Session != r.Session || stored.time.UnixMilli() >= spoke.UnixMilli() || !stored.within(offerLife, now) {
			continue
		}
		if earlier.covers(system, needs) {
			return true
		}
		open = slices.DeleteFunc(open, func(n need) bool { return earlier.meets(system, n) })
	}
	return len(open) == 0
}

// whys says what each objection is, as far as a person would read.
func (d *Decision) whys() (whys []string) {
	const shown = 8
	for i, o := range d.objections {
		if len(whys) == shown {
			return append(whys, "would do "+strconv.Itoa(len(d.objections)-i)+" more things that are refused")
		}
		if why := clip(o.Refusal.Why, 500); !slices.Contains(whys, why) {
			whys = append(whys, why)
		}
	}
	return whys
}

func (d *Decision) log(dir string, kind journal.Kind) {
	native, first := d.machine.OS().Native, d.objections[0]
	event := journal.Event{
		Kind: kind, Agent: string(d.action.Agent), Rule: first.Refusal.Rule, Code: d.code,
		Command: d.action.Text(), Cwd: native(d.action.Cwd), Path: native(first.Path),
	}
	if kind != journal.Allowed {
		event.Reason = first.Refusal.Why
	}
	journal.Append(dir, event)
}

// Reply answers the agent. unsaved says why the call's losses were not all saved, or is "".
func (d *Decision) Reply(unsaved string) agent.Reply {
	switch d.Verdict {
	case Lifted:
		return d.action.Agent.Pass()
	case Asked:
		return d.action.Ask(d.question(unsaved))
	}
	program := Program(d.machine, d.action.Dialect)
	return d.action.Agent.Deny(reason(d.objections[0], program, d.code, d.mayBeTyped))
}
