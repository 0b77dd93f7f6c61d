package filetools

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/paths"
)

// Transfer is mv, cp, ln and install, which share their operands' grammar.
func Transfer(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-t -S -m -o -g --target-directory --suffix --mode --owner --group")
	s := c.State
	name := strings.TrimPrefix(c.Name, "g")
	if name == "install" && o.Has("-d") {
		return Mkdir(e, eval.Call{Args: slices.Concat(sym.PlainList("-p"), o.Operands), State: s})
	}
	sources := o.Operands
	dest, intoFolder := o.Value("-t --target-directory")
	switch {
	case o.Has("--help --version"), len(sources) == 0:
		return eval.UnknownProgram(e, c)
	case intoFolder:
	case len(sources) > 1:
		dest = sources[len(sources)-1]
		sources = sources[:len(sources)-1]
		intoFolder = len(sources) > 1
	case name == "ln":
		dest = sym.Plain(".")
		intoFolder = true
	case !sources[0].IsMany():
		return flow.Failure(s)
	default:
		dest = sym.Unknown("the last match")
		if members, complete := e.Matches(s, sources[0], track.MaxMembers); complete && len(members) > 1 {
			sources = members[:len(members)-1]
			dest = members[len(members)-1]
			intoFolder = len(sources) > 1
		}
	}
	isName := o.Has("-T --no-target-directory") || name == "ln" && o.Has("-n -h --no-dereference") && e.IsLink(s, dest)
	how := Placement{
		unlinks:     name != "cp" || o.Has("--remove-destination -l -s"),
		IsRecursive: name == "cp" && o.Has("-a -r -R --archive --recursive"),
		isMove:      name == "mv",
		Keeps:       keepsWhatIsThere(name, o),
	}
	for _, source := range sources {
		to := dest
		switch {
		case o.Has("--parents"):
			to = sym.Concat(dest, sym.Plain("/"), source)
			ReplaceAt(e, s, source, to, how)
		case isName, how.IsRecursive && e.OS == paths.MacOS && !source.IsMany() && strings.HasSuffix(source.String(), "/"):
			ReplaceAt(e, s, source, dest, how) // BSD's cp copies what is in folder/
		case intoFolder:
			to = replaceIn(e, s, source, dest, how)
		default:
			to = replaceAtOrIn(e, s, source, dest, how)
		}
		switch {
		case name == "mv":
			s = move(e, s, source, to)
		case name == "ln" && o.Has("-s --symbolic"):
			s = MakeLink(e, s, to, source, o.Has("-f --force"))
		default:
			s = Copy(e, s, source, to, !o.Has("-a -r -R -P -d --archive --recursive"))
		}
	}
	return flow.Either(s)
}

// keepsWhatIsThere reports whether mv, cp, ln or install leaves a file that is in its way alone.
func keepsWhatIsThere(name string, o getopt.Options) bool {
	if name == "ln" {
		return !o.Has("-f --force")
	}
	update, _ := o.Value("--update")
	return o.Has("-n --no-clobber") || strings.HasPrefix(update.Lead(), "none")
}

// MakeLink records a link, unless something is in its way.
func MakeLink(e *eval.Evaluator, s *flow.State, link, target sym.Text, replaces bool) *flow.State {
	e.NoteWrite(s, link, false)
	for _, place := range e.Locate(s, link, false) {
		isReplaced := replaces && place.Kind != paths.Dir
		if place.Kind == paths.Absent || !e.IsSure(s, place.Path) || isReplaced {
			s = e.Record(s, place.Path, flow.File{Kind: paths.Link, Contents: target})
		}
	}
	return s
}

// Copy records that to now is what from is.
func Copy(e *eval.Evaluator, s *flow.State, from, to sym.Text, follow bool) *flow.State {
	e.NoteWrite(s, to, from.IsMany())
	sources := e.Locate(s, from, follow)
	dests := e.Locate(s, to, false)
	isUnclear := len(sources) != 1 || len(dests) != 1 || dests[0].Kind != paths.Absent && dests[0].Kind != paths.File
	if isUnclear {
		return s
	}
	copied, made := track.Overlay{Machine: e.Machine, Files: s.Files}.Lookup(sources[0].Path)
	if !made {
		copied = flow.File{Kind: sources[0].Kind, CopyOf: sources[0].Path}
		if target, isLink := e.Machine.Readlink(sources[0].Path); copied.Kind == paths.Link && isLink {
			copied.Contents = sym.Plain(target)
		}
	}
	if copied.Kind == paths.Absent || copied.Kind == paths.Hidden {
		return s
	}
	return e.Record(s, dests[0].Path, copied)
}

func move(e *eval.Evaluator, s *flow.State, from, to sym.Text) *flow.State {
	dests := e.Locate(s, to, false)
	e.NoteWrite(s, to, from.IsMany())
	effect := shells.Effect{Kind: shells.Move, Recursive: true}
	if len(dests) == 1 {
		effect.Destination = dests[0].Path
	}
	targets := e.Affect(s, from, effect, false)
	if len(targets) != 1 || len(dests) != 1 || !isOneExistingPath(targets[0]) {
		for _, target := range targets {
			if target.Pick != nil && target.Path != "" && len(dests) == 1 {
				s = s.WithMove(target, dests[0].Path)
			}
		}
		return e.RecordRemovedMatches(s, targets)
	}
	s = e.Record(Copy(e, s, from, to, false), targets[0].Path, flow.File{Unsure: true})
	return s.WithMove(targets[0], dests[0].Path)
}

// Rename gives something a new name in its own folder.
func Rename(e *eval.Evaluator, s *flow.State, item, name sym.Text) *flow.State {
	if item.IsMany() {
		return move(e, s, item, e.FolderOf(item))
	}
	return move(e, s, item, e.JoinPath(sym.List{e.DirName(item), name}, true))
}

// MoveInto moves something to a new name, or into a folder that exists.
func MoveInto(e *eval.Evaluator, s *flow.State, from, to sym.Text, replaces bool) *flow.State {
	return move(e, s, from, replaceAtOrIn(e, s, from, to, Placement{unlinks: true, isMove: true, Keeps: !replaces}))
}

// CopyInto copies something to a new name, or into a folder that exists.
func CopyInto(e *eval.Evaluator, s *flow.State, from, to sym.Text, how Placement) *flow.State {
	if len(to) == 0 {
		return s
	}
	return Copy(e, s, from, replaceAtOrIn(e, s, from, to, how), true)
}

// RenameMany is rename, whose Perl version takes an expression and replaces files only with -f, and whose util-linux
// version takes two texts and replaces them unless told not to.
func RenameMany(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-e -E")
	if o.Has("-n --no-act --nono -o --no-overwrite -i") || len(o.Operands) < 2 {
		return flow.Either(c.State)
	}
	old, isKnown := o.Operands[0].Known()
	isExpression := !isKnown || strings.Contains(old, "/") || o.Has("-e -E")
	for _, file := range o.Operands[1:] {
		switch {
		case isExpression && o.Has("-f --force") && file.IsMany():
			e.MayReplaceIn(c.State, e.FolderOf(file), nil)
		case isExpression && o.Has("-f --force"):
			e.MayReplaceIn(c.State, e.DirName(file), nil)
		case !isExpression:
			members, _ := e.Matches(c.State, file, track.MaxMembers)
			for _, member := range members {
				if before, after, found := strings.Cut(member.String(), old); found && e.Exists(c.State, member) {
					c.State = MoveInto(e, c.State, member, sym.Concat(sym.Plain(before), o.Operands[1], sym.Plain(after)), true)
				}
			}
		}
	}
	return flow.Either(c.State)
}

func isOneExistingPath(target shells.Target) bool {
	return target.Path != "" && target.Pick == nil && !target.Inside && target.Kind != paths.Absent
}
