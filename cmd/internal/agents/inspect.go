package agents

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"rmguard/cmd/internal/agents/settings"
)

// verifier is a consent that the agent itself can be asked about.
type verifier interface {
	verify(h Host, folder string, r *registration) (waiting []role, found []Finding)
}

// inspectFolder fills in the state, the covers and the findings of one settings folder.
func (a *Agent) inspectFolder(h Host, folder string, prove bool) Status {
	path := a.pathIn(h, folder)
	file, err := settings.Read(path)
	var r *registration
	if err == nil {
		r, err = a.registry.read(h, file.Text)
	}
	if r != nil && a.failureSince != "" && slices.Equal(r.lacks, []role{failureRole}) { // which may be on purpose
		version, _ := a.version(h)
		r, err = a.registry.read(a.withVersion(h, version), file.Text)
	}
	switch {
	case err != nil && mentionsUs(file.Text):
		return Status{State: Unprotected, Findings: []Finding{fileDropped(path, err.Error())}}
	case err != nil:
		return Status{State: NotInstalled, Findings: []Finding{fileDropped(path, err.Error())}}
	case r == nil:
		return Status{State: NotInstalled, Findings: []Finding{a.reinstall("not-installed", Problem, "the hook is not in "+path)}}
	}

	found := slices.Concat(a.entryFindings(h, path, r, prove), a.switches(h, folder), a.offFlagsInAliases(h), a.skillFindings(h, folder))
	waiting := awaitingConsent(a.consent, h, folder, r)
	if v, ok := a.consent.(verifier); ok && prove && !HasProblem(found) {
		var more []Finding
		waiting, more = v.verify(h, folder, r)
		found = append(found, more...)
	}

	// An older Codex has no such event, and so can never trust its entry.
	waiting = slices.DeleteFunc(waiting, func(r role) bool { return r == interruptRole })

	s := Status{State: Protected, Findings: found}
	if slices.Contains(waiting, shellRole) {
		message := a.Title + " skips the hook until it is trusted and enabled in " + a.consent.file(folder)
		s.State, s.Findings = AwaitingTrust, append(found, a.reinstall("awaiting-trust", Problem, message))
	} else if len(coversOf(waiting)) > 0 {
		message := fmt.Sprintf("%s skips the entries for %s until they are trusted and enabled in %s",
			a.Title, ListCovers(coversOf(waiting)), a.consent.file(folder))
		s.Findings = append(found, a.reinstall("awaiting-trust", Warning, message))
	}
	if HasProblem(found) {
		s.State = Unprotected
	}
	if s.State == Protected {
		var present []role
		for _, p := range a.launchers(h, r) {
			present = append(present, p.role)
		}
		broken := coversOf(slices.Concat(waiting, r.lacks))
		s.Covers = slices.DeleteFunc(coversOf(present), func(c Cover) bool { return slices.Contains(broken, c) })
	}
	return s
}

func (a *Agent) entryFindings(h Host, path string, r *registration, prove bool) (found []Finding) {
	if program := foreignProgram(h, r); program != "" {
		message := fmt.Sprintf("%s runs %s, which is not on this machine, so every command fails; "+
			"the settings may have been synced from another", path, program)
		return []Finding{a.reinstall("hook-elsewhere", Problem, message)}
	}
	switch {
	case r.outdated && len(coversOf(r.lacks)) > 0:
		message := fmt.Sprintf("shell commands are guarded, but %s lacks the entries for %s", path, ListCovers(coversOf(r.lacks)))
		if slices.Equal(coversOf(r.lacks), []Cover{CallPoints}) {
			message += ", so what a program or an MCP tool removes is saved only if it was there at the last prompt"
		}
		found = append(found, a.reinstall("entries-missing", Warning, message))
	case r.outdated:
		found = append(found, a.reinstall("entries-missing", Warning, "the entries in "+path+" are an earlier release's"))
	case !r.current:
		found = append(found, a.reinstall("entry-changed", Problem, "the hook's entry in "+path+" is not the one that install writes"))
	}
	if _, err := exec.LookPath(h.installedHook()); err != nil {
		message := fmt.Sprintf("%s is missing or not executable, so every command fails while %s names it", h.installedHook(), path)
		return append(found, a.reinstall("hook-missing", Problem, message))
	}
	// A shell runs an empty file as a script that succeeds. A power cut or a full disk can leave one.
	if info, err := os.Stat(h.installedHook()); err == nil && info.Size() == 0 {
		return append(found, a.reinstall("hook-missing", Problem, h.installedHook()+" is empty, so no command is judged"))
	}
	if prove && len(r.argv) > 0 {
		found = append(found, a.prove(h, r)...)
	}
	return found
}

// foreignProgram returns the hook that an entry names, if that is neither the installed one nor there.
func foreignProgram(h Host, r *registration) string {
	if r.current || r.outdated {
		return ""
	}
	for _, p := range r.entries {
		program := h.expandHome(p.words()[0])
		if _, err := exec.LookPath(program); err != nil && p.role.guards() && filepath.Clean(program) != h.installedHook() {
			return program
		}
	}
	return ""
}
