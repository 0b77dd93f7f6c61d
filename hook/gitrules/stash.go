package gitrules

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"rmguard/shells"
)

// stash is one entry: on disk, or made by an earlier step.
type stash struct {
	commit, subject string // "" for one that an earlier step makes
	files           files  // of one that an earlier step makes
	applied         bool   // its changes are in the working tree as well
	named           bool   // a branch or tag holds it
}

func (s stash) equal(other stash) bool {
	return s.commit == other.commit && s.applied == other.applied && s.named == other.named && maps.Equal(s.files, other.files)
}

func (r *repository) stashes() (list []stash) {
	r = r.history()
	if r == nil {
		return nil
	}
	reflog := r.ask("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "--ignore-missing", "refs/stash", "--")
	for line := range strings.Lines(reflog) {
		commit, subject, _ := strings.Cut(strings.TrimSpace(line), " ")
		list = append(list, stash{commit: commit, subject: subject})
	}
	return list
}

// contents returns the states that a stash's files have once it is applied.
func (t *tree) contents(s stash) files {
	if s.commit == "" {
		return s.files
	}
	stashed := t.repo.stashFiles([]string{s.commit})[s.commit]
	contents := files{}
	for name, version := range stashed.disk {
		switch _, isUntracked := stashed.untracked[name]; {
		case isUntracked:
			contents[name] = untracked
		case version.isNew:
			contents[name] = staged | added
		case strings.Trim(version.mode, "0") != "":
			contents[name] = edited
		}
	}
	return contents
}

// stashIndex reads "", "2" and "stash@{2}". Any other way to name a stash is not known.
func stashIndex(name string) (index int, known bool) {
	name = strings.TrimPrefix(name, "refs/")
	if name == "" || name == "stash" {
		return 0, true
	}
	index, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, "stash@{"), "}"))
	return index, err == nil && index >= 0
}

func isStashPush(step *command) bool {
	return step.Verb == "" || step.Verb == "push" || step.Verb == "save"
}

// stash plays a stash command, and reports whether it is sure to have had that effect.
func (t *tree) stash(step *command) (sure bool) {
	name := step.operand(0)
	switch step.Verb {
	case "", "push", "save":
		return t.pushStash(step)
	case "clear":
		for _, s := range t.stashes {
			t.leave(s)
		}
		t.stashes = nil
		return step.Certainty != shells.MayHaveRun
	case "store":
		t.stashes = slices.Insert(t.stashes, 0, stash{files: files{"a stored stash": edited | renamed}})
		return step.Certainty == shells.Succeeded
	case "branch":
		name = step.operand(1)
	}
	index, known := stashIndex(name)
	for i := range t.stashes {
		switch s := &t.stashes[i]; {
		case known && i != index:
		case step.Verb == "apply":
			s.applied = s.applied || known
		case step.Verb == "drop":
			t.leave(*s)
		default:
			t.release(*s, step.Has("index") || step.Verb == "branch")
		}
	}
	if known && index < len(t.stashes) && step.Verb != "apply" {
		t.stashes = slices.Delete(t.stashes, index, index+1)
	}
	return step.Certainty == shells.Succeeded
}

// followNames plays branch and tag, which can put a stash on a ref of its own or take that ref away.
func (t *tree) followNames(step *command) {
	index, known := stashIndex(step.operand(1))
	for i := range t.stashes {
		if !step.HasOnly("annotate", "message", "quiet") {
			t.stashes[i].named = false
		} else if known && i == index && strings.Contains(step.operand(1), "stash") && step.Certainty == shells.Succeeded {
			t.stashes[i].named = true
		}
	}
}

// leave notes that once an applied stash is dropped, the working tree has the only copy.
func (t *tree) leave(s stash) {
	if s.applied {
		t.release(s, true)
	}
}

func (t *tree) release(s stash, mayBeStaged bool) {
	for name, was := range t.contents(s) {
		if was&changed != 0 {
			was |= edited
		}
		if was&loose != 0 {
			was |= loosened
		}
		if mayBeStaged {
			was |= staged
		}
		t.files[name] |= was
	}
}

func (t *tree) forgetApplied() {
	for i := range t.stashes {
		t.stashes[i].applied = false
	}
}

func (t *tree) pushStash(step *command) (sure bool) {
	operands := step.Operands
	if step.Verb == "save" { // they are the message
		operands = nil
	}
	takes := changed | added | missing | removed
	switch {
	case step.Has("all"):
		takes |= loose | loosened
	case step.Has("include-untracked"):
		takes |= untracked | loosened
	}
	spec := step.selection(operands)
	taken := files{}
	makesOne := false
	fails := false
	keeps := func(s state) bool {
		isLeftUnstaged := step.Has("staged") && s&work != staged
		return s&nested != 0 || isLeftUnstaged
	}
	for name, s := range t.files {
		// Git cannot stash a conflict or a file that is only announced with add -N.
		fails = fails || s&conflicted != 0 || s&(added|changed) == added|edited
		if s&takes&work != 0 && spec.mayMatch(name, s) && s&nested == 0 {
			taken[name] = s & (takes | renamed)
			makesOne = makesOne || spec.mustMatch(name, s) && !keeps(s)
		}
	}
	t.change(spec, func(s state) state {
		staysLoose := s&takes&work == 0 && s&loose != 0 && s&removed == 0
		if keeps(s) || staysLoose {
			return s
		}
		return s &^ takes
	})
	t.exposeIgnored(taken)
	t.forgetApplied()
	t.stashes = slices.Insert(t.stashes, 0, stash{files: taken})
	// Left of a semicolon it may have failed, but a plain stash fails only for reasons that show in the status.
	isPlain := len(operands) == 0 && !step.Unrecognized && !step.Has("staged") && !fails && t.repo.gitDir != ""
	if !makesOne {
		return false
	}
	isSure := step.Certainty == shells.Succeeded || step.Certainty == shells.HasRun && isPlain && t.repo.hasCommit("HEAD")
	return isSure
}
