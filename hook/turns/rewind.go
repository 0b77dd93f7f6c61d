package turns

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"rmguard/hook/checkpoint"
	"rmguard/hook/store"
	"rmguard/shells/paths"
)

// The marks by which entries remember what was done with them.
const (
	begunMark   = "begun" // taking it back has started, and may have been cut short
	rewoundMark = "rewound"
	redoneMark  = "redone"
)

// ErrNothing means that there is no turn to rewind, or nothing to redo.
var ErrNothing = errors.New("nothing to take back")

// Request says what to take back.
type Request struct {
	// Cwd is the native, absolute folder that names the project. It need not exist any more.
	Cwd string
	// ID is a turn's id, or "" for the latest.
	ID string
	// Unattended says that no person will be asked, so what guards rmguard itself is left alone.
	Unattended bool
}

// Rewind plans to take back a turn: by default the project's last one that changed anything and is not yet taken back.
func Rewind(m paths.Machine, request Request) (*Plan, error) {
	h := hostAt(m, request.Cwd)
	settleErr := h.settle(request.Cwd)
	r, entries, err := h.read()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	turns := groupTurns(entries)
	if request.ID != "" {
		parts, err := findTurn(entries, turns, request.ID)
		if err != nil {
			return nil, err
		}
		return h.planRewind(r, request, parts, entries)
	}
	for _, parts := range h.inThisProject(turns, request.Cwd) {
		if !slices.ContainsFunc(parts, func(e store.Entry) bool { return !e.Marked(rewoundMark) }) {
			continue
		}
		plan, err := h.planRewind(r, request, parts, entries)
		if err != nil || len(plan.changes)+len(plan.Commands) > 0 {
			return plan, err
		}
	}
	return nil, cmp.Or(settleErr, ErrNothing)
}

func (h *host) read() (*store.Reader, []store.Entry, error) {
	if h.guard == "" {
		return nil, nil, errors.New("there is no home folder, and RMGUARD_HOME is not set")
	}
	r, err := h.store.Read()
	if err != nil {
		return nil, nil, err
	}
	entries, err := r.Entries()
	if err != nil {
		r.Close()
	}
	return r, entries, err
}

// groupTurns returns the turns, newest first, each as its entries, oldest first.
func groupTurns(entries []store.Entry) (turns [][]store.Entry) {
	position := map[string]int{}
	for _, e := range entries {
		if e.Kind != store.Turn {
			continue
		}
		if i, known := position[e.Turn]; known {
			turns[i] = slices.Insert(turns[i], 0, e)
		} else {
			position[e.Turn], turns = len(turns), append(turns, []store.Entry{e})
		}
	}
	return turns
}

// findTurn takes the id of a turn, or of changes between turns.
func findTurn(entries []store.Entry, turns [][]store.Entry, id string) ([]store.Entry, error) {
	turn := id
	if i := slices.IndexFunc(entries, func(e store.Entry) bool { return strings.EqualFold(e.ID, id) }); i >= 0 {
		switch e := entries[i]; {
		case e.Problem != nil:
			return nil, fmt.Errorf("%s: %w", e.ID, e.Problem)
		case e.Kind == store.Between:
			return entries[i : i+1], nil
		case e.Kind != store.Turn:
			return nil, fmt.Errorf("%s is a %s and not a turn; `rmguard history` shows the turns", e.ID, e.Kind)
		}
		turn = entries[i].Turn
	}
	for _, parts := range turns {
		if strings.EqualFold(parts[0].Turn, turn) {
			return parts, nil
		}
	}
	return nil, fmt.Errorf("no turn has the id %q; `rmguard history` shows the turns", id)
}

// inThisProject keeps the turns of the innermost workspace around a folder. From above a project that is gone, which
// nobody can be in, it keeps that project's.
func (h *host) inThisProject(turns [][]store.Entry, cwd string) [][]store.Entry {
	cwd = h.real(cwd)
	around := ""
	for _, parts := range turns {
		root := parts[0].Workspace
		isOuter := h.within(h.root, root) && !h.within(root, h.root) && !h.watches(root) // as the home folder is
		if h.within(cwd, root) && len(root) > len(around) && !isOuter {
			around = root
		}
	}
	return slices.DeleteFunc(turns, func(parts []store.Entry) bool {
		root := parts[0].Workspace
		isLostBelow := h.within(root, cwd) && (isGone(root) || parts[0].Marked(begunMark))
		return root != around && !isLostBelow
	})
}

func (h *host) planRewind(r *store.Reader, request Request, parts, entries []store.Entry) (*Plan, error) {
	first := parts[0]
	turn, err := joinRecords(r, parts)
	if err != nil {
		return nil, err
	}
	id := cmp.Or(first.Turn, first.ID)
	plan := &Plan{ID: id, Time: first.Time, Agent: first.Agent, What: first.Command, Workspace: first.Workspace}
	if first.Kind == store.Between {
		plan.What = "changes between turns"
	}
	plan.meta = store.Meta{Kind: store.Rewind, Command: "rmguard rewind " + id, Cwd: request.Cwd, Workspace: first.Workspace}
	plan.host, plan.request, plan.changes, plan.sources = h, request, turn.Changes, parts
	plan.finish = func() error { return markAll(parts, rewoundMark) }
	plan.began = turn.Began
	plan.explain(turn)
	plan.resume(entries)
	plan.list(r)
	if i := slices.IndexFunc(plan.listed, func(v verdict) bool { return v.cluttered }); i >= 0 {
		example := h.shown(plan.changes[i].Path, plan.Workspace)
		plan.Notes = append(plan.Notes, "New folders stay where they hold regenerable files, as "+example+" does.")
	}
	return plan, nil
}

// joinRecords makes one record of a turn that was recorded in parts.
func joinRecords(r *store.Reader, parts []store.Entry) (whole record, err error) {
	var lists [][]checkpoint.Change
	for i, e := range parts {
		part, err := readRecord(r, e)
		if err != nil {
			return record{}, fmt.Errorf("%s cannot be rewound (%w); `rmguard restore PATH --at %[1]s` may still work", e.ID, err)
		}
		if i == 0 {
			whole = part
		} else {
			whole.To, whole.Interrupted, whole.Shared = part.To, part.Interrupted, part.Shared
			whole.LostRefs = append(whole.LostRefs, part.LostRefs...)
		}
		lists = append(lists, part.Changes)
	}
	whole.Changes = checkpoint.Net(lists...)
	return whole, nil
}

func readRecord(r *store.Reader, e store.Entry) (record, error) {
	if e.Attachment == (store.Ref{}) { // the disk was too full for it
		return record{Changes: changesOf([]store.Entry{e})}, nil
	}
	attachment, err := r.Open(e.Attachment)
	if err != nil {
		return record{}, err
	}
	defer attachment.Close()
	data, err := io.ReadAll(attachment)
	if err != nil {
		return record{}, err
	}
	return checkpoint.Decode[record](data)
}

func markAll(entries []store.Entry, mark string) (err error) {
	for _, e := range entries {
		err = errors.Join(err, e.Mark(mark))
	}
	return err
}
