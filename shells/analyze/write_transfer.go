package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// transfer is mv, cp, ln and install, which share their operands' grammar.
func transfer(e *evaluator, c call) outcome {
	o, s := getopt.Read(c.args, "-t -S -m -o -g --target-directory --suffix --mode --owner --group"), c.s
	name := strings.TrimPrefix(c.name, "g")
	if name == "install" && o.Has("-d") {
		return mkdir(e, call{args: slices.Concat(sym.PlainList("-p"), o.Operands), s: s})
	}
	sources := o.Operands
	dest, intoFolder := o.Value("-t --target-directory")
	switch {
	case o.Has("--help --version"), len(sources) == 0:
		return unknownProgram(e, c)
	case intoFolder:
	case len(sources) > 1:
		sources, dest = sources[:len(sources)-1], sources[len(sources)-1]
		intoFolder = len(sources) > 1
	case name == "ln":
		dest, intoFolder = sym.Plain("."), true
	case !sources[0].IsMany():
		return failure(s)
	default:
		dest = sym.Unknown("the last match")
		if members, complete := e.matches(s, sources[0], maxMembers); complete && len(members) > 1 {
			sources, dest = members[:len(members)-1], members[len(members)-1]
			intoFolder = len(sources) > 1
		}
	}
	isName := o.Has("-T --no-target-directory") || name == "ln" && o.Has("-n -h --no-dereference") && e.isLink(s, dest)
	how := placement{
		unlinks:     name != "cp" || o.Has("--remove-destination -l -s"),
		isRecursive: name == "cp" && o.Has("-a -r -R --archive --recursive"),
		isMove:      name == "mv",
		keeps:       keepsWhatIsThere(name, o),
	}
	for _, source := range sources {
		to := dest
		switch {
		case o.Has("--parents"):
			to = sym.Concat(dest, sym.Plain("/"), source)
			e.replaceAt(s, source, to, how)
		case isName, how.isRecursive && e.os == paths.MacOS && !source.IsMany() && strings.HasSuffix(source.String(), "/"):
			e.replaceAt(s, source, dest, how) // BSD's cp copies what is in folder/
		case intoFolder:
			to = e.replaceIn(s, source, dest, how)
		default:
			to = e.replaceAtOrIn(s, source, dest, how)
		}
		switch {
		case name == "mv":
			s = e.move(s, source, to)
		case name == "ln" && o.Has("-s --symbolic"):
			s = e.makeLink(s, to, source, o.Has("-f --force"))
		default:
			s = e.copy(s, source, to, !o.Has("-a -r -R -P -d --archive --recursive"))
		}
	}
	return either(s)
}

// keepsWhatIsThere reports whether mv, cp, ln or install leaves a file that is in its way alone.
func keepsWhatIsThere(name string, o getopt.Options) bool {
	if name == "ln" {
		return !o.Has("-f --force")
	}
	update, _ := o.Value("--update")
	return o.Has("-n --no-clobber") || strings.HasPrefix(update.Lead(), "none")
}

// makeLink records a link, unless something is in its way.
func (e *evaluator) makeLink(s *state, link, target text, replaces bool) *state {
	e.noteWrite(s, link, false)
	for _, place := range e.locate(s, link, false) {
		if place.Kind == paths.Absent || !e.isSure(s, place.Path) || replaces && place.Kind != paths.Dir {
			s = e.record(s, place.Path, file{kind: paths.Link, contents: target})
		}
	}
	return s
}

// copy records that to now is what from is.
func (e *evaluator) copy(s *state, from, to text, follow bool) *state {
	e.noteWrite(s, to, from.IsMany())
	sources, dests := e.locate(s, from, follow), e.locate(s, to, false)
	if len(sources) != 1 || len(dests) != 1 || dests[0].Kind != paths.Absent && dests[0].Kind != paths.File {
		return s
	}
	copied, made := overlay{e.Machine, s.files}.lookup(sources[0].Path)
	if !made {
		copied = file{kind: sources[0].Kind, copyOf: sources[0].Path}
		if target, isLink := e.Machine.Readlink(sources[0].Path); copied.kind == paths.Link && isLink {
			copied.contents = sym.Plain(target)
		}
	}
	if copied.kind == paths.Absent || copied.kind == paths.Hidden {
		return s
	}
	return e.record(s, dests[0].Path, copied)
}

func (e *evaluator) move(s *state, from, to text) *state {
	dests := e.locate(s, to, false)
	e.noteWrite(s, to, from.IsMany())
	effect := shells.Effect{Kind: shells.Move, Recursive: true}
	if len(dests) == 1 {
		effect.Destination = dests[0].Path
	}
	targets := e.affect(s, from, effect, false)
	if len(targets) != 1 || len(dests) != 1 || targets[0].Path == "" || targets[0].Pick != nil || targets[0].Inside || targets[0].Kind == paths.Absent {
		for _, target := range targets {
			if target.Pick != nil && target.Path != "" && len(dests) == 1 {
				s = s.withMove(target, dests[0].Path)
			}
		}
		return e.recordRemovedMatches(s, targets)
	}
	s = e.record(e.copy(s, from, to, false), targets[0].Path, file{unsure: true})
	return s.withMove(targets[0], dests[0].Path)
}

// rename gives something a new name in its own folder.
func (e *evaluator) rename(s *state, item, name text) *state {
	if item.IsMany() {
		return e.move(s, item, e.folderOf(item))
	}
	return e.move(s, item, e.joinPath(list{e.dirName(item), name}, true))
}

// moveInto moves something to a new name, or into a folder that exists.
func (e *evaluator) moveInto(s *state, from, to text, replaces bool) *state {
	return e.move(s, from, e.replaceAtOrIn(s, from, to, placement{unlinks: true, isMove: true, keeps: !replaces}))
}

// copyInto copies something to a new name, or into a folder that exists.
func (e *evaluator) copyInto(s *state, from, to text, how placement) *state {
	if len(to) == 0 {
		return s
	}
	return e.copy(s, from, e.replaceAtOrIn(s, from, to, how), true)
}

// renameMany is rename, whose Perl version takes an expression and replaces files only with -f, and whose util-linux
// version takes two texts and replaces them unless told not to.
func renameMany(e *evaluator, c call) outcome {
	o := getopt.Read(c.args, "-e -E")
	if o.Has("-n --no-act --nono -o --no-overwrite -i") || len(o.Operands) < 2 {
		return either(c.s)
	}
	old, isKnown := o.Operands[0].Known()
	isExpression := !isKnown || strings.Contains(old, "/") || o.Has("-e -E")
	for _, file := range o.Operands[1:] {
		switch {
		case isExpression && o.Has("-f --force") && file.IsMany():
			e.mayReplaceIn(c.s, e.folderOf(file), nil)
		case isExpression && o.Has("-f --force"):
			e.mayReplaceIn(c.s, e.dirName(file), nil)
		case !isExpression:
			members, _ := e.matches(c.s, file, maxMembers)
			for _, member := range members {
				if before, after, found := strings.Cut(member.String(), old); found && e.exists(c.s, member) {
					c.s = e.moveInto(c.s, member, sym.Concat(sym.Plain(before), o.Operands[1], sym.Plain(after)), true)
				}
			}
		}
	}
	return either(c.s)
}
