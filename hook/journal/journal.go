// Package journal writes rmguard's log of refusals, allowances and suspensions, as JSON Lines.
package journal

import (
	"path/filepath"
	"time"

	"rmguard/hook/rule"
	"rmguard/hook/statefile"
)

// Version is the format of the lines that Append writes.
const Version = 1

// LineStart begins every line and occurs nowhere else, so a reader can find a line that follows a torn one.
const LineStart = `{"version":`

// Kind says what happened.
type Kind string

// The kinds of event.
const (
	Refused   Kind = "refused"
	Allowed   Kind = "allowed" // a one-time allowance let a command through
	Granted   Kind = "granted" // the user gave a one-time allowance
	Asked     Kind = "asked"   // the agent's own dialog put a refusal to the user
	Revoked   Kind = "revoked" // the user ended a lasting allowance
	Suspended Kind = "suspended"
	Resumed   Kind = "resumed"
	NotSaved  Kind = "not-saved"  // a loss passed without a copy
	StillHeld Kind = "still-held" // a large delete freed no space, because the store holds it
	Dropped   Kind = "dropped"    // the last copy of something lost went to make room
)

// Event is one line of the log. Empty fields are left out.
type Event struct {
	Time    time.Time `json:"time"` // now, if zero
	Kind    Kind      `json:"kind"`
	Agent   string    `json:"agent,omitempty"`
	Rule    rule.ID   `json:"rule,omitempty"`
	Command string    `json:"command,omitempty"`
	Cwd     string    `json:"cwd,omitempty"`
	Path    string    `json:"path,omitempty"`
	Reason  string    `json:"reason,omitempty"`
	Code    string    `json:"code,omitempty"`
	Turn    string    `json:"turn,omitempty"` // in which a loss passed
}

const (
	fileBytes    = 2 << 20
	commandBytes = 2048
	fieldBytes   = 1024
)

func ring(dir string) statefile.Ring {
	return statefile.Ring{Current: filepath.Join(dir, "log.jsonl"), Previous: filepath.Join(dir, "log.1.jsonl"), Size: fileBytes}
}

// Files names the log's files in rmguard's folder, oldest first. They need not exist.
func Files(dir string) []string {
	log := ring(dir)
	return []string{log.Previous, log.Current}
}

// Append logs an event, with secrets masked and long text cut. It reports no failure, because the log must never
// change a verdict.
func Append(dir string, e Event) {
	if dir == "" {
		return
	}
	if e.Time.IsZero() {
		e.Time = time.Now()
	}
	line := append(make([]byte, 0, 1024), LineStart...)
	line = append(line, '0'+Version)
	line = append(line, `,"time":"`...)
	line = append(e.Time.UTC().AppendFormat(line, time.RFC3339), '"')
	for _, field := range [...]struct{ key, text string }{
		{`,"kind":`, string(e.Kind)},
		{`,"agent":`, clip(e.Agent, fieldBytes)},
		{`,"rule":`, clip(string(e.Rule), fieldBytes)},
		{`,"command":`, Mask(e.Command, commandBytes)},
		{`,"cwd":`, clip(e.Cwd, fieldBytes)},
		{`,"path":`, Mask(e.Path, fieldBytes)},
		{`,"reason":`, Mask(e.Reason, fieldBytes)},
		{`,"code":`, clip(e.Code, fieldBytes)},
		{`,"turn":`, clip(e.Turn, fieldBytes)},
	} {
		if field.text != "" {
			line = AppendJSONString(append(line, field.key...), field.text)
		}
	}
	_ = ring(dir).Append(append(line, "}\n"...))
}
