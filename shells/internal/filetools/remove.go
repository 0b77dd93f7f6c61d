package filetools

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// Delete emits a Delete of everything that t may name, and notes what is gone afterwards.
func Delete(e *eval.Evaluator, s *flow.State, t sym.Text, effect shells.Effect) *flow.State {
	effect.Kind = shells.Delete
	targets := e.Affect(s, t, effect, false)
	for _, target := range targets {
		deleteMoved(e, s, target, effect)
		if target.Kind == paths.Absent || target.Pick != nil || target.Inside || target.Path == "" {
			continue
		}
		if target.Kind != paths.Dir || effect.Recursive || effect.OnlyEmpty {
			s = e.Record(s, target.Path, flow.File{Unsure: len(targets) > 1 || effect.OnlyEmpty || target.Kind == paths.Link})
		}
	}
	s = e.RecordRemovedMatches(s, targets)
	e.Recycle(targets)
	return s
}

// deleteMoved counts deleting something that the command has moved as deleting it where it was.
func deleteMoved(e *eval.Evaluator, s *flow.State, target shells.Target, effect shells.Effect) {
	for m := s.Moves; m != nil && target.Path != "" && e.Spend(1); m = m.Earlier {
		effect.Target = target
		takesAllBelow := effect.Recursive && !target.Inside && (target.Pick == nil || target.Pick.Empties("", true))
		switch {
		case m.Pick == nil && e.OS.Within(target.Path, m.To) && len(target.Path) >= len(m.To):
			effect.Target.Path = m.From + target.Path[len(m.To):]
		case e.OS.Within(m.To, target.Path) && takesAllBelow:
			effect.Target = shells.Target{Path: m.From, Pick: m.Pick, Matched: m.Pick != nil}
		default:
			continue
		}
		effect.Target.Kind = e.Machine.Lstat(effect.Target.Path).Kind
		effect.Target.Note = "it is moved first, and then deleted"
		e.Emit(effect)
	}
}

// Remove is rm. An operand that may be empty may also be an option, so what follows it counts as recursive.
func Remove(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "--recursive~ --help~ --version~")
	s := c.State
	if o.Has("--help --version") {
		return eval.UnknownProgram(e, c)
	}
	effect := shells.Effect{Recursive: o.Has("-r -R --recursive"), Shreds: c.Name == "srm"}
	effect.StaysOnFileSystem = o.Has("-x --one-file-system")
	mayBeOptions := false
	for _, operand := range o.Operands {
		each := effect
		each.Recursive = effect.Recursive || mayBeOptions && !operand.Has(sym.Hole)
		s = Delete(e, s, operand, each)
		mayBeOptions = mayBeOptions || operand.MayBeEmpty() && len(operand) > 0 && c.Args.IndexOf("--") < 0
	}
	return flow.Either(s)
}

// RemoveSingly is rmdir, unlink and shred, none of which goes into a folder.
func RemoveSingly(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-n -s --iterations --size --random-source")
	s := c.State
	if o.Has("--help --version") {
		return eval.UnknownProgram(e, c)
	}
	shreds := strings.HasSuffix(c.Name, "shred")
	for _, operand := range o.Operands {
		switch {
		case shreds && e.IsRawDisk(s, operand):
			e.Wipe(operand)
		case shreds:
			e.Affect(s, operand, shells.Effect{Kind: shells.Delete, Shreds: true}, true)
		default:
			s = Delete(e, s, operand, shells.Effect{OnlyEmpty: c.Name == "rmdir"})
		}
	}
	return flow.Either(s)
}

// Rimraf expands wildcards itself, or did in the versions that are still in use.
func Rimraf(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "")
	s := c.State
	if o.Has("-h --help --version -d --dry-run") {
		return eval.UnknownProgram(e, c)
	}
	for _, operand := range o.Operands {
		if o.Has("-G --no-glob") {
			s = Delete(e, s, operand, shells.Effect{Recursive: true})
			continue
		}
		for _, expanded := range e.WithBraces(s, operand) {
			s = Delete(e, s, expanded.Globbed(), shells.Effect{Recursive: true})
		}
	}
	return flow.Either(s)
}

// MoveToTrash is judged as a move, since what is in the trash can be had back.
func MoveToTrash(e *eval.Evaluator, c eval.Call) flow.Outcome {
	for _, operand := range getopt.Read(c.Args, "").Operands {
		e.Affect(c.State, operand, shells.Effect{Kind: shells.Move, Recursive: true}, false)
	}
	return flow.Either(c.State)
}
