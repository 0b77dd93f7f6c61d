// Package turns decides which of an agent's events make points, and what is said of them to the person and to the model.
//
// It runs in the CLI. The hook learns which turn a conversation is in from a small file that a prompt leaves for it.
package turns

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"rmguard/hook/agent"
	"rmguard/hook/consent"
	"rmguard/hook/event"
	"rmguard/hook/journal"
	"rmguard/hook/record"
	"rmguard/hook/retain"
	"rmguard/hook/rule"
	"rmguard/hook/store/catalog"
	"rmguard/hook/timeline"
	"rmguard/hook/turnstate"
	"rmguard/shells/paths"
)

const (
	// longestEvent is less than the timeout in the agents' hook entries.
	longestEvent = 25 * time.Second
	// longestInterrupt leaves time to spare in the three seconds that Codex waits after the person has stopped a turn.
	longestInterrupt = 1200 * time.Millisecond
	promptBytes      = 200
)

// Typed is a command of rmguard's that a person has typed as a prompt.
type Typed struct {
	// Arguments is what follows the program's name.
	Arguments      string
	Agent, Session string
	Cwd            string // canonical
}

// Commands runs a typed command and returns what it prints, or says that the text is none of those that may be typed.
type Commands func(Typed) (output string, isCommand bool)

// Handle acts on an agent's "prompt" or "end" event, and returns what to print. Whatever goes wrong, that is a reply
// which lets the agent go on. The caller must exit soon after, since a look that is stuck in a system call is left behind.
func Handle(m paths.Machine, agentName, kind string, payload io.Reader, getwd func() (string, error), commands Commands) string {
	arrived := time.Now()
	read, err := agent.ReadEvent(m, payload, agent.Name(agentName), agent.EventKind(kind), getwd)
	defer time.Sleep(read.Agent.Record().Linger)
	if read.Kind != agent.Prompt && read.Kind != agent.End {
		return read.Silence().Stdout
	}
	e := turnEvent{Event: read, arrived: arrived, setting: record.Locate(m, read.Workspace, read.Cwd), commands: commands}
	if err != nil {
		e.logFailure(err)
		return read.Silence().Stdout
	}
	reply, err := within(longestEvent, e.answer)
	if err != nil {
		e.logFailure(err)
		return e.tell("", "rmguard: "+notCovered(err)).Stdout
	}
	return reply.Stdout
}

// within gives up on work that panics or takes too long.
func within[T any](limit time.Duration, work func() T) (result T, err error) {
	results, failures := make(chan T, 1), make(chan error, 1)
	go func() {
		defer func() {
			if problem := recover(); problem != nil {
				failures <- fmt.Errorf("rmguard failed: %v", problem)
			}
		}()
		results <- work()
	}()
	select {
	case result = <-results:
	case err = <-failures:
	case <-time.After(limit):
		err = errors.New("the workspace or the store did not answer in time")
	}
	return result, err
}

type turnEvent struct {
	agent.Event
	setting  *record.Setting
	commands Commands
	arrived  time.Time
}

func (e *turnEvent) answer() agent.Reply {
	switch {
	case e.setting.Layout == "" || e.Session == "":
	case e.Subagent:
		e.joinParent()
	case e.Kind == agent.End:
		return e.tell("", e.end())
	case e.Continues:
	default:
		if text, isAnswered := e.answerTyped(); isAnswered {
			return e.Swallow(text)
		}
		return e.tell(e.begin())
	}
	return e.Silence()
}

func (e *turnEvent) tell(forModel, forPerson string) agent.Reply {
	if e.Kind == agent.Prompt {
		return e.Proceed(forModel, forPerson)
	}
	if forPerson == "" {
		return e.Silence()
	}
	return e.Line(forPerson)
}

// answerTyped answers a prompt that is a command of rmguard's, in an agent that can keep it from the model.
func (e *turnEvent) answerTyped() (text string, isAnswered bool) {
	canSwallow := e.Agent.Record().Replies.Swallow != ""
	if line, isAllow := consent.OnPrompt(e.setting.Machine, e.Event); isAllow {
		return line, canSwallow
	}
	prompt := strings.Trim(strings.TrimSpace(e.Prompt), "`")
	arguments, isOurs := consent.CutProgram(prompt)
	if !isOurs || !canSwallow || !e.Typed || e.Nested || e.commands == nil || strings.ContainsAny(prompt, "\r\n") {
		return "", false
	}
	return e.commands(Typed{Arguments: arguments, Agent: string(e.Agent), Session: e.Session, Cwd: e.Cwd})
}

func (e *turnEvent) state() turnstate.Session {
	return turnstate.Session{Dir: string(e.setting.Layout), ID: e.Session}
}

func limitOf(s *record.Setting) time.Duration {
	return time.Duration(s.Settings.Limits.CheckpointMS) * time.Millisecond
}

func notCovered(err error) string {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return "this turn is not covered: " + rule.Printable(cause) + ". `rmguard doctor` says more."
}

// begin starts a turn. The hook is told first, so that its calls belong to the turn even if no point can be made.
func (e *turnEvent) begin() (forModel, forPerson string) {
	s := e.setting
	last := e.state().Turn()
	turn := turnstate.Turn{ID: event.NewID(), Session: e.Session, Workspace: s.Machine.OS().Native(s.Root), Began: e.arrived, Spoke: e.arrived}
	if !e.Typed || e.Nested {
		turn.Spoke = last.Spoke
	}
	err := e.state().SetTurn(turn)
	if s.Settings.Undo {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(e.Prompt), "\n")
		begun := event.Event{ID: turn.ID, Kind: event.Turn, Agent: string(e.Agent), Session: e.Session, Turn: turn.ID, Cwd: s.Cwd}
		begun.Text = journal.Mask(strings.TrimSpace(firstLine), promptBytes)
		if s.Layout.Room(s.Settings.Limits.UndoReserveMiB).Bytes() < 0 {
			CollectIfDue(s, turn.ID, e.Agent)
		}
		err = errors.Join(e.withStore(func(r *record.Recorder) error {
			lines, err := e.mark(r, begun, s.Places.Projects())
			forModel = changedUnderneath(r, lines, last.Began)
			return err
		}), err)
	}
	if e.logFailure(err); err != nil && s.Settings.Undo {
		forPerson = "rmguard: " + notCovered(err)
	}
	return forModel, forPerson
}

func (e *turnEvent) withStore(use func(*record.Recorder) error) error {
	r, err := e.setting.Open(catalog.Shared, time.Now().Add(2*limitOf(e.setting)))
	if err != nil {
		return err
	}
	defer r.Close()
	if err := r.Absorb(); err != nil {
		return err
	}
	return use(r)
}

// mark makes the points at one end of a turn. It is an error if the disk has no room for what has changed.
func (e *turnEvent) mark(r *record.Recorder, at event.Event, roots []string) ([]*timeline.Timeline, error) {
	continues := ""
	if at.Ends {
		continues = e.Session
	}
	lines, err := r.Timelines(roots, continues)
	if err != nil {
		return nil, err
	}
	moment := record.Moment{Event: at, Lines: lines, Arrived: time.Now(), Limit: limitOf(e.setting), IsThorough: !at.Ends}
	if e.Interrupted {
		moment.Limit = min(moment.Limit, longestInterrupt)
	}
	parts, err := r.Mark(moment)
	for _, part := range parts {
		if err == nil && part.Point.LeftOut.Why == timeline.Unwritable {
			err = r.Store.Room().For(r.Store.Room().Bytes() + 1)
		}
	}
	if err == nil {
		err = r.Store.Room().For(0)
	}
	return lines, err
}

// end closes the turn in the workspace that it began in, and returns the line for the person, if there is one.
func (e *turnEvent) end() (line string) {
	s := e.setting
	if !s.Settings.Undo {
		return ""
	}
	turn := e.state().Turn()
	if turn.ID != "" && turn.Session != e.Session {
		return ""
	}
	report, mayBeDue := report{Setting: s}, true
	err := e.withStore(func(r *record.Recorder) error {
		if turn.ID == "" { // its file has gone with the home, or its prompt never came
			turn = openTurn(r, e.Session)
		}
		if turn.ID == "" {
			return nil
		}
		roots := s.Places.Projects()
		if root := s.Machine.OS().Clean(turn.Workspace); turn.Workspace != "" && len(roots) > 0 && s.Within(roots[0], root) {
			roots[0] = root
		}
		lines, err := e.mark(r, event.Event{ID: turn.ID, Kind: event.Turn, Ends: true, Session: e.Session}, roots)
		report.readTurn(r, lines, turn)
		mayBeDue = retain.IsDue(r)
		return err
	})
	if turn.ID == "" {
		return ""
	}
	e.logFailure(err)
	report.failure = err
	if mayBeDue && !e.Interrupted {
		CollectIfDue(s, turn.ID, e.Agent)
	}
	report.readLog(turn)
	turn.Ended = e.arrived
	_ = e.state().SetTurn(turn) // which only keeps a second end from saying the same again
	return report.line()
}

// openTurn finds a conversation's last turn among the points, if it has not ended.
func openTurn(r *record.Recorder, session string) turnstate.Turn {
	for point := range r.Outside().Backward() {
		if time.Since(time.Unix(0, point.Time)) > 24*time.Hour {
			break
		}
		if point.Kind == event.Turn && point.Session == session && point.Ends {
			break
		} else if point.Kind == event.Turn && point.Session == session {
			return turnstate.Turn{ID: point.ID, Session: session, Began: time.Unix(0, point.Time).Add(-time.Minute)}
		}
	}
	return turnstate.Turn{}
}

// joinParent lets the calls of a subagent that has a session of its own count towards the turn that started it.
func (e *turnEvent) joinParent() {
	if e.Kind != agent.Prompt || e.state().Turn().Session == e.Session || e.setting.Root == "" {
		return
	}
	e.logFailure(e.withStore(func(r *record.Recorder) error {
		hasEnded := map[string]bool{}
		for _, line := range r.Around(r.Root, "") {
			for point := range line.Backward() {
				if point.Kind == event.Turn && !point.Ends && !hasEnded[point.ID] && point.Agent == string(e.Agent) {
					return e.state().SetTurn(turnstate.Session{Dir: string(r.Layout), ID: point.Session}.Turn())
				}
				hasEnded[point.ID] = true
				if time.Since(time.Unix(0, point.Time)) > 24*time.Hour {
					break
				}
			}
		}
		return nil
	}))
}

func (e *turnEvent) logFailure(err error) { logFailure(e.setting, e.Agent, "", err) }

func logFailure(s *record.Setting, name agent.Name, turn string, err error) {
	if err != nil {
		journal.Append(string(s.Layout), journal.Event{
			Kind: journal.NotSaved, Agent: string(name), Cwd: s.Machine.OS().Native(s.Root), Reason: noPoint + err.Error(), Turn: turn,
		})
	}
}

// noPoint starts the log's reason for a point that could not be made.
const noPoint = "no checkpoint: "

// Count returns the number of turns in rmguard's folder whose end has found something changed.
func Count(m paths.Machine, guard string) (count int, err error) {
	s := record.Locate(m, "", "")
	s.Layout = catalog.Layout(guard)
	r, err := s.Open(catalog.Shared, time.Now().Add(time.Second))
	if err != nil {
		return 0, err
	}
	defer r.Close()
	for _, project := range r.Projects() {
		for point := range r.Of(project).Backward() {
			if point.Kind == event.Turn && point.Ends && point.HasChanges() {
				count++
			}
		}
	}
	return count, nil
}
