package agent

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

const headerMark = "***"

// IsPatchProgram reports whether a program is the one by which Codex takes a patch through the shell.
func IsPatchProgram(program string) bool { return program == "apply_patch" || program == "applypatch" }

// PatchChanges lists what a run of that program would change. It takes its envelope as an argument or on standard input.
func PatchChanges(m paths.Machine, call *shells.Invocation) []FileChange {
	envelope := call.Stdin
	if len(call.Args) > 0 {
		envelope = call.Args[0]
	}
	changes := readPatch(m, call.Dir, envelope)
	for i := range changes {
		changes[i].Partial = strings.Contains(envelope, shells.Unknown)
	}
	return changes
}

// readPatch lists the changes in an apply_patch envelope. It is as loose as the loosest agent: a header counts wherever
// it stands, with any space around it, and the lines that open and close the envelope may be missing.
func readPatch(m paths.Machine, cwd, envelope string) []FileChange {
	var p patchReader
	for line := range strings.Lines(envelope) {
		line = strings.TrimRight(line, "\r\n")
		header, marked := strings.CutPrefix(strings.TrimSpace(line), headerMark)
		if !marked || !p.readHeader(strings.TrimSpace(header)) {
			p.readBody(line)
		}
	}
	p.endHunk()
	for i := range p.changes {
		change := &p.changes[i]
		if change.Path = resolve(m, cwd, change.Typed); change.Kind == Move {
			change.To = resolve(m, cwd, change.To)
		}
		if change.Kind == Move && change.To == change.Path {
			change.Kind, change.To = Edit, ""
		}
	}
	return p.changes
}

type patchReader struct {
	changes       []FileChange
	before, after strings.Builder // of the hunk that is being read
}

func (p *patchReader) readHeader(header string) (isHeader bool) {
	verb, path, _ := strings.Cut(header, ":")
	change := FileChange{Typed: strings.TrimSpace(path)}
	switch strings.Join(strings.Fields(verb), " ") {
	case "Begin Patch", "End Patch", "End of File":
		p.endHunk()
		return true
	case "Move to":
		if last := len(p.changes) - 1; last >= 0 {
			p.changes[last].Kind, p.changes[last].To = Move, change.Typed
		}
		return true
	case "Add File":
		change.Kind = Write
	case "Update File":
		change.Kind = Edit
	case "Delete File":
		change.Kind = Delete
	case "Move File": // Hermes's own
		from, to, _ := strings.Cut(path, "->")
		change = FileChange{Kind: Move, Typed: strings.TrimSpace(from), To: strings.TrimSpace(to)}
	default:
		return false
	}
	p.endHunk()
	if change.Typed != "" {
		p.changes = append(p.changes, change)
	}
	return true
}

func (p *patchReader) readBody(line string) {
	if strings.HasPrefix(line, "@@") {
		p.endHunk()
		return
	}
	text := line[min(1, len(line)):] + "\n"
	if !strings.HasPrefix(line, "+") {
		p.before.WriteString(text)
	}
	if !strings.HasPrefix(line, "-") {
		p.after.WriteString(text)
	}
}

func (p *patchReader) endHunk() {
	before, after := p.before.String(), p.after.String()
	p.before.Reset()
	p.after.Reset()
	if len(p.changes) == 0 || before == after {
		return
	}
	switch change := &p.changes[len(p.changes)-1]; {
	case change.Kind == Write:
		change.Content += after
	case before != "" && after != "":
		// The file's last line may have no line end.
		before, after = strings.TrimSuffix(before, "\n"), strings.TrimSuffix(after, "\n")
		fallthrough
	default:
		change.Edits = append(change.Edits, Replacement{Old: before, New: after})
	}
}
