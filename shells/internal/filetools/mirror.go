package filetools

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/winargs"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

const rsyncValued = "-e -f -B -T -M --rsh --exclude --include --filter --exclude-from --include-from --files-from --backup-dir --suffix " +
	"--chmod --chown --rsync-path --link-dest --compare-dest --copy-dest --log-file --bwlimit --port --timeout --max-size --min-size " +
	"--max-delete --temp-dir --partial-dir --password-file --out-format --info"

// Rsync replaces files as cp does, and with --delete removes what its source lacks.
func Rsync(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, rsyncValued)
	if len(o.Operands) < 2 || o.Has("-n --dry-run --list-only") {
		return eval.UnknownProgram(e, c)
	}
	sources := o.Operands[:len(o.Operands)-1]
	dest := o.Operands[len(o.Operands)-1]
	mirrors := slices.ContainsFunc(o.Flags, func(f getopt.Flag) bool { return f.Name == "--del" || strings.HasPrefix(f.Name, "--delete") })
	how := Placement{
		Keeps:       o.Has("--ignore-existing"),
		IsRecursive: o.Has("-a -r --archive --recursive --files-from"),
		mayBeRemote: true,
		filter:      filters.PassingOver(rsyncExcluded(o)),
	}
	for _, source := range sources {
		if o.Has("--remove-source-files") && !isRemote(e, source) {
			moved := shells.Effect{Kind: shells.Move, Recursive: true}
			if places := e.Locate(c.State, dest, true); len(places) == 1 && !isRemote(e, dest) {
				moved.Destination = places[0].Path
			}
			e.Affect(c.State, source, moved, false)
		}
		// With a final slash the source folder's contents go into the destination, and without it the folder itself.
		isContents := strings.HasSuffix(source.String(), "/") || wordset.Has(". ..", e.BaseName(source).String()) || source.MayBeEmpty()
		if mirrors && isRemote(e, dest) && isContents {
			mirrorElsewhere(e, c.State, dest)
		}
		if isRemote(e, dest) || len(dest) == 0 {
			continue
		}
		isSurelyContents := isContents && !source.MayBeEmpty()
		switch {
		case o.Has("-R --relative"):
			ReplaceAt(e, c.State, source, sym.Concat(dest, sym.Plain("/"), source), how)
		case isSurelyContents || o.Has("--files-from"):
			ReplaceAt(e, c.State, source, dest, how)
		default:
			replaceAtOrIn(e, c.State, source, dest, how)
		}
		if mirrors && isContents {
			mirror(e, c.State, source, dest, how.filter, false)
		} else if mirrors && !source.IsMany() {
			mirror(e, c.State, source, sym.Concat(dest, sym.Plain("/"), e.BaseName(source).NotEmpty()), how.filter, false)
		}
	}
	makesFolder := len(sources) > 1 || how.IsRecursive
	if !isRemote(e, dest) && makesFolder {
		c.State = e.MakeFolder(c.State, dest)
	}
	return eval.UnknownProgram(e, c)
}

// mirrorElsewhere shows a mirror onto host:folder as the ssh command that empties the folder, which the ssh pack knows.
// rsync hands the path to the remote shell, so ~ and $HOME mean there what they mean to ssh.
func mirrorElsewhere(e *eval.Evaluator, s *flow.State, dest sym.Text) {
	parts := dest.Split(":")
	if len(parts) != 2 || strings.HasPrefix(parts[1].Lead(), "//") { // a daemon's module, whose folder is not known
		return
	}
	folder := slices.Clone(track.OrDot(parts[1]))
	for i, piece := range folder {
		if piece.Kind != sym.Literal && !piece.MayBeEmpty() {
			folder[i] = sym.Piece{Text: "name"}
		}
	}
	command := sym.Concat(sym.Plain("rm -rf "), folder.Replace(" ", sym.Plain(`\ `)), sym.Plain("/*"))
	e.EmitIfWatched("ssh", sym.List{parts[0].NotEmpty(), command}, s)
}

// rsyncExcluded matches the names that rsync is sure to leave alone, and is nil without any.
func rsyncExcluded(o getopt.Options) (excluded *shells.Filter) {
	if o.Has("--delete-excluded --include -f --filter") {
		return nil
	}
	for _, pattern := range o.Values("--exclude") {
		if name := strings.Trim(pattern.String(), "/"); !strings.Contains(name, "/") {
			excluded = excluded.Or(&shells.Filter{Op: shells.NameIs, Pattern: name})
		}
	}
	return excluded
}

// isRemote reports whether rsync reads an operand as host:path.
func isRemote(e *eval.Evaluator, t sym.Text) bool {
	host, _, found := strings.Cut(t.String(), ":")
	isNoDrive := len(host) > 1 || e.OS != paths.Windows
	return found && !strings.Contains(host, "/") && isNoDrive
}

// mirror deletes from dest what source lacks, if it passes the filter.
func mirror(e *eval.Evaluator, s *flow.State, source, dest sym.Text, filter *shells.Filter, followLinks bool) {
	if from := e.Locate(s, source, true); len(from) == 1 && !isRemote(e, source) {
		disk := e.Disk(s)
		filter = filter.And(&shells.Filter{Op: shells.Passes, Test: func(relative string) bool {
			return disk.Lstat(e.OS.Join(from[0].Path, relative)).Kind == paths.Absent
		}})
	}
	extras := shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth, Filter: filter.Taken(), FollowLinks: followLinks}
	for _, result := range e.Searches(s, dest, extras, true) {
		e.Affect(s, result, shells.Effect{Kind: shells.Delete, Recursive: true}, false)
	}
}

// windowsCopy is the command line of robocopy or xcopy.
type windowsCopy struct {
	operands, excluded sym.List
	switches           []string
}

func readWindowsCopy(e *eval.Evaluator, args sym.List) (w windowsCopy) {
	for _, arg := range args {
		switch name := winargs.SwitchName(arg); {
		case name != "":
			w.switches = append(w.switches, name)
		case len(w.switches) > 0 && wordset.Has("/xd /xf", w.switches[len(w.switches)-1]):
			w.excluded = append(w.excluded, e.BaseName(e.LocalPath(arg)))
		default:
			w.operands = append(w.operands, e.LocalPath(arg))
		}
	}
	return w
}

func (w windowsCopy) has(set string) bool {
	return slices.ContainsFunc(w.switches, func(name string) bool { return wordset.Has(set, name) })
}

// topOnly returns a filter that keeps out of subfolders, unless one of these switches is given.
func (w windowsCopy) topOnly(unless string) *shells.Filter {
	if w.has(unless) {
		return nil
	}
	return filters.PassingOver(filters.Kind(paths.Dir))
}

// Robocopy copies a tree. With /MIR it also removes what its source lacks, through junctions too.
func Robocopy(e *eval.Evaluator, c eval.Call) flow.Outcome {
	w := readWindowsCopy(e, c.Args)
	if len(w.operands) < 2 || w.has("/l /?") {
		return eval.UnknownProgram(e, c)
	}
	source, dest := w.operands[0], w.operands[1]
	filter := filters.PassingOver(track.NamesMatching(w.excluded)).And(track.NamesMatching(w.operands[2:]))
	if w.has("/mir /purge") {
		mirror(e, c.State, source, dest, filter, !w.has("/xj /xjd"))
	}
	if skipsExisting := w.has("/xc") && w.has("/xn") && w.has("/xo"); !skipsExisting {
		replaceTree(e, c.State, source, dest, Placement{filter: w.topOnly("/s /e /mir").And(filter)})
	}
	if w.has("/mov /move") {
		for _, moved := range e.SearchWithFullPaths(c.State, source, *filters.Children(filter)) {
			move(e, c.State, moved, dest)
		}
	}
	return eval.UnknownProgram(e, eval.Call{State: e.MakeFolder(c.State, dest)})
}

// Xcopy copies what is in a folder, not the folder.
func Xcopy(e *eval.Evaluator, c eval.Call) flow.Outcome {
	w := readWindowsCopy(e, c.Args)
	if len(w.operands) == 0 || w.has("/l /? /t") {
		return eval.UnknownProgram(e, c)
	}
	source := w.operands[0].Globbed()
	dest := track.OrDot(w.operands[1:].First())
	how := Placement{filter: w.topOnly("/s /e")}
	switch {
	case source.Has(sym.Wildcard):
		names := source.Split(e.Separators())
		how.filter = how.filter.And(track.NamesMatching(names[len(names)-1:]))
		replaceTree(e, c.State, e.FolderOf(source), dest, how)
	case e.IsFolder(c.State, source):
		replaceTree(e, c.State, source, dest, how)
	default:
		replaceAtOrIn(e, c.State, source, dest, how)
	}
	return eval.UnknownProgram(e, c)
}
