package consent

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rmguard/hook/rule"
	"rmguard/hook/statefile"
	"rmguard/shells"
)

// Request is a command that an agent asked to run, or a file tool's call in words.
type Request struct {
	Command, Cwd, Workspace string
	Dialect                 shells.Dialect
}

// Refusal is a refused request as it is remembered, for a person to allow. One that an older rmguard stored has only
// its Time and Request, and is allowed by its text.
type Refusal struct {
	Request
	Time           time.Time
	Agent, Session string
	Rule           rule.ID
	// Why says what the call would do, with a line for each thing that was refused.
	Why string

	acts []string
}

const (
	offerLife     = 24 * time.Hour
	offerBytes    = 256 << 10
	maxFileBytes  = 32 << 20 // holds the longest command that the config permits, quoted
	requestFields = 4
	refusalFields = 8
)

func (r Refusal) record(now time.Time) record {
	fields := []string{r.Dialect.String(), r.Workspace, r.Cwd, r.Command}
	if len(r.acts) > 0 {
		fields = append(append(fields, r.Agent, r.Session, string(r.Rule), r.Why), r.acts...)
	}
	return record{now, fields}
}

func refusalOf(stored record) Refusal {
	fields := stored.fields
	dialect, _ := shells.ParseDialect(fields[0])
	r := Refusal{Time: stored.time, Request: Request{Dialect: dialect, Workspace: fields[1], Cwd: fields[2], Command: fields[3]}}
	if len(fields) > refusalFields {
		r.Agent, r.Session, r.Rule, r.Why = fields[4], fields[5], rule.ID(fields[6]), fields[7]
		r.acts = fields[refusalFields:]
	}
	return r
}

// isExactly reports whether an allowance that goes by text is for a request.
func (r Refusal) isExactly(other Request) bool {
	return len(r.acts) == 0 && r.Command == other.Command && r.Cwd == other.Cwd && r.Dialect == other.Dialect
}

// Code is a short name for a refusal. A repeated one repeats its code, unless the command would now do more. It only
// finds the refusal: nothing is allowed on the strength of it.
func (r Refusal) Code() string {
	const alphabet = "23456789abcdefghjkmnpqrstuvwxyz" // no look-alikes
	hash := digest(append([]string{r.Dialect.String(), r.Cwd, r.Command}, r.acts...)...)
	var code [6]byte
	for i := range code {
		code[i] = alphabet[hash%uint64(len(alphabet))]
		hash /= uint64(len(alphabet))
	}
	return string(code[:])
}

// offers is appended to, because that costs a refusal far less than making a file.
func offers(dir string) statefile.Ring { return ring(dir, "refused", offerBytes) }

// Offer remembers a refusal, and returns the code by which the user can allow it, or "" if it was not stored.
func Offer(dir string, r Refusal, now time.Time) (code string) {
	if dir == "" || offers(dir).Append(r.record(now).encode()) != nil {
		return ""
	}
	return r.Code()
}

// Find returns the latest refusal with a code, or the latest of all if the code is "".
func Find(dir, code string, now time.Time) (Refusal, error) {
	return findAmong(dir, code, now, func(Refusal) bool { return true })
}

func findAmong(dir, code string, now time.Time, counts func(Refusal) bool) (Refusal, error) {
	if dir == "" {
		return Refusal{}, errNoFolder
	}
	records, problem := readRing(offers(dir), requestFields)
	if problem != nil && !errors.Is(problem, errNewer) {
		return Refusal{}, problem
	}
	for _, stored := range slices.Backward(records) {
		switch r := refusalOf(stored); {
		case !counts(r) || code != "" && !strings.EqualFold(r.Code(), code):
		case stored.within(offerLife, now):
			return r, nil
		default:
			problem = errors.New("its refusal is over a day old; have the agent try the command again")
		}
	}
	switch {
	case code == "" && errors.Is(problem, errNewer):
		return Refusal{}, fmt.Errorf("the latest refusal: %w", problem)
	case code == "":
		return Refusal{}, errNoRefusal
	case problem == nil:
		problem = errUnknownCode
	}
	return Refusal{}, fmt.Errorf("code %q: %w", code, problem)
}

var (
	errNoRefusal   = errors.New("nothing was refused in the last day")
	errUnknownCode = errors.New("no recent refusal has it; `rmguard log` lists the codes")
)

// Reasons says what the call would do, a clause for each thing. It is empty if an older rmguard stored the refusal.
func (r Refusal) Reasons() []string {
	return strings.FieldsFunc(r.Why, func(c rune) bool { return c == '\n' })
}

// ForAnySession is the refusal as a person at a terminal allows it, who may go on in any session.
func (r Refusal) ForAnySession() Refusal {
	r.Session = ""
	return r
}
