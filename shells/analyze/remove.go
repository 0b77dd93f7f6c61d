package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/paths"
)

// delete emits a Delete of everything that t may name, and notes what is gone afterwards.
func (e *evaluator) delete(s *state, t text, effect shells.Effect) *state {
	effect.Kind = shells.Delete
	targets := e.affect(s, t, effect, false)
	for _, target := range targets {
		e.deleteMoved(s, target, effect)
		if target.Kind == paths.Absent || target.Pick != nil || target.Inside || target.Path == "" {
			continue
		}
		if target.Kind != paths.Dir || effect.Recursive || effect.OnlyEmpty {
			s = e.record(s, target.Path, file{unsure: len(targets) > 1 || effect.OnlyEmpty || target.Kind == paths.Link})
		}
	}
	return e.recordSweeps(s, targets)
}

// deleteMoved counts deleting something that the command has moved as deleting it where it was.
func (e *evaluator) deleteMoved(s *state, target shells.Target, effect shells.Effect) {
	for m := s.moves; m != nil && target.Path != "" && e.spend(1); m = m.earlier {
		effect.Target = target
		switch {
		case m.pick == nil && e.os.Within(target.Path, m.to) && len(target.Path) >= len(m.to):
			effect.Target.Path = m.from + target.Path[len(m.to):]
		case e.os.Within(m.to, target.Path) && effect.Recursive && !target.Inside && (target.Pick == nil || target.Pick.Empties("", true)):
			effect.Target = shells.Target{Path: m.from, Pick: m.pick, Matched: m.pick != nil}
		default:
			continue
		}
		effect.Target.Kind, effect.Target.Note = e.Machine.Lstat(effect.Target.Path).Kind, "it is moved first, and then deleted"
		e.emit(effect)
	}
}

func remove(e *evaluator, c call) outcome {
	o, s := getopt(c.args, "--recursive~ --help~ --version~"), c.s
	if o.has("--help --version") {
		return unknownProgram(e, c)
	}
	effect := shells.Effect{Recursive: o.has("-r -R --recursive"), Shreds: c.name == "srm"}
	mayBeOptions := false
	for _, operand := range o.operands {
		each := effect
		each.Recursive = effect.Recursive || mayBeOptions && !operand.has(hole)
		s = e.delete(s, operand, each)
		mayBeOptions = mayBeOptions || operand.mayBeEmpty() && len(operand) > 0 && c.args.indexOf("--") < 0
	}
	return either(s)
}

func removeSingly(e *evaluator, c call) outcome {
	o, s := getopt(c.args, "-n -s --iterations --size --random-source"), c.s
	if o.has("--help --version") {
		return unknownProgram(e, c)
	}
	shreds := strings.HasSuffix(c.name, "shred")
	for _, operand := range o.operands {
		switch {
		case shreds && e.isRawDisk(s, operand):
			e.wipe(operand)
		case shreds:
			e.affect(s, operand, shells.Effect{Kind: shells.Delete, Shreds: true}, true)
		default:
			s = e.delete(s, operand, shells.Effect{OnlyEmpty: c.name == "rmdir"})
		}
	}
	return either(s)
}

// rimraf expands wildcards itself, or did in the versions that are still in use.
func rimraf(e *evaluator, c call) outcome {
	o, s := getopt(c.args, ""), c.s
	if o.has("-h --help --version -d --dry-run") {
		return unknownProgram(e, c)
	}
	for _, operand := range o.operands {
		if o.has("-G --no-glob") {
			s = e.delete(s, operand, shells.Effect{Recursive: true})
			continue
		}
		for _, expanded := range e.withBraces(s, operand) {
			s = e.delete(s, expanded.globbed(), shells.Effect{Recursive: true})
		}
	}
	return either(s)
}

// withBraces expands {a,b} in a pattern that a program reads.
func (e *evaluator) withBraces(s *state, t text) (expanded list) {
	if !t.contains("{") {
		return list{t}
	}
	x := e.expansion(s)
	for _, parts := range x.braces([]syntax.Part{&syntax.Literal{Text: e.encode(t)}}) {
		for _, part := range parts {
			expanded = append(expanded, e.decode(unquotedText(part)))
		}
	}
	return expanded
}

func moveToTrash(e *evaluator, c call) outcome {
	for _, operand := range getopt(c.args, "").operands {
		e.affect(c.s, operand, shells.Effect{Kind: shells.Move, Recursive: true}, false)
	}
	return either(c.s)
}

func rsync(e *evaluator, c call) outcome {
	o := getopt(c.args, "-e -f -B -T -M --rsh --exclude --include --filter --exclude-from --include-from --files-from --backup-dir --suffix --chmod --chown --rsync-path --link-dest --compare-dest --copy-dest --log-file --bwlimit --port --timeout --max-size --min-size --max-delete --temp-dir --partial-dir --password-file --out-format --info")
	if len(o.operands) < 2 || o.has("-n --dry-run --list-only") {
		return unknownProgram(e, c)
	}
	sources, dest := o.operands[:len(o.operands)-1], o.operands[len(o.operands)-1]
	mirrors := slices.ContainsFunc(o.flags, func(f flag) bool { return f.name == "--del" || strings.HasPrefix(f.name, "--delete") })
	var kept *shells.Filter
	if !o.has("--delete-excluded --include -f --filter") {
		for _, excluded := range o.values("--exclude") {
			if name := strings.Trim(excluded.String(), "/"); !strings.Contains(name, "/") {
				kept = kept.Or(&shells.Filter{Op: shells.NameIs, Pattern: name})
			}
		}
	}
	for _, source := range sources {
		if o.has("--remove-source-files") && !e.isRemote(source) {
			e.affect(c.s, source, shells.Effect{Kind: shells.Move, Recursive: true}, false)
		}
		if !mirrors || e.isRemote(dest) || len(dest) == 0 {
			continue
		}
		// Without a final slash the source folder is mirrored inside the destination.
		if typed := source.String(); strings.HasSuffix(typed, "/") || inSet(". ..", e.baseName(source).String()) || source.mayBeEmpty() {
			e.mirror(c.s, source, dest, spared(kept), false)
		} else if !source.isMany() {
			e.mirror(c.s, source, concat(dest, plain("/"), e.baseName(source).notEmpty()), spared(kept), false)
		}
	}
	if !e.isRemote(dest) && (len(sources) > 1 || o.has("-a -r --archive --recursive")) {
		c.s = e.makeFolder(c.s, dest)
	}
	return unknownProgram(e, c)
}

// isRemote reports whether rsync reads an operand as host:path.
func (e *evaluator) isRemote(t text) bool {
	host, _, found := strings.Cut(t.String(), ":")
	return found && !strings.Contains(host, "/") && (len(host) > 1 || e.os != paths.Windows)
}

// spared returns a filter that passes over what kept matches, and whatever is in it.
func spared(kept *shells.Filter) *shells.Filter {
	if kept == nil {
		return nil
	}
	return kept.And(&shells.Filter{Op: shells.Prune}).Not()
}

// mirror deletes from dest what source lacks, if it passes the filter.
func (e *evaluator) mirror(s *state, source, dest text, filter *shells.Filter, followLinks bool) {
	if from := e.locate(s, source, true); len(from) == 1 && !e.isRemote(source) {
		disk := e.disk(s)
		filter = filter.And(&shells.Filter{Op: shells.Passes, Test: func(relative string) bool {
			return disk.Lstat(e.os.Join(from[0].Path, relative)).Kind == paths.Absent
		}})
	}
	for _, result := range e.searches(s, dest, shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth, Filter: filter.Taken(), FollowLinks: followLinks}, true) {
		e.affect(s, result, shells.Effect{Kind: shells.Delete, Recursive: true}, false)
	}
}
