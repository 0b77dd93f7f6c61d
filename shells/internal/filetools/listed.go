package filetools

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/programs"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/paths"
)

// RunListed emits what the table of programs says of a call. It returns what the call prints, if that is known.
func RunListed(e *eval.Evaluator, c eval.Call) (printed sym.List) {
	rows := programs.Named(c.Name)
	if len(rows) == 0 {
		return nil
	}
	args := c.Args.Arguments()
	for i := range rows {
		use, applies := rows[i].Read(args)
		l := listedCall{Evaluator: e, Row: &rows[i], use: use, call: c}
		switch {
		case applies && !l.Does.Prints():
			l.act()
		case applies && e.Captured:
			return l.printed()
		}
	}
	return nil
}

// listedCall is a call with a row that applies to it.
type listedCall struct {
	*eval.Evaluator
	*programs.Row
	use  programs.Use
	call eval.Call
}

func (l listedCall) texts(refs []programs.Ref) (texts sym.List) {
	for _, ref := range refs {
		if arg := l.call.Args[ref.Index]; ref.Skip <= len(arg.Lead()) {
			texts = append(texts, arg.After(ref.Skip))
		}
	}
	return texts
}

// paths returns what the row's Path names, from the command line, the environment or its default.
func (l listedCall) paths() (paths sym.List) {
	if l.Path.Input {
		return l.InputItems(l.call.State, "\n")
	}
	given := l.texts(l.use.Paths)
	for name := range strings.FieldsSeq(l.Path.Variable) {
		if len(given) == 0 {
			given = slices.DeleteFunc(slices.Clone(l.Get(l.call.State, name).Members()), sym.Text.MayBeEmpty)
		}
	}
	if len(given) == 0 {
		given = sym.PlainList(strings.Fields(l.Path.Default)...)
	}
	// The shell leaves the ~ of --out=~/x alone, but many programs expand it.
	for _, path := range given {
		if l.Path.IsTemplate {
			path = withFieldsAsWildcards(path)
		}
		paths = append(paths, l.ExpandTilde(l.call.State, path).Members()...)
	}
	return paths
}

// withFieldsAsWildcards makes a pattern of a template such as "%(title)s.%(ext)s".
func withFieldsAsWildcards(template sym.Text) sym.Text {
	rest, isKnown := template.Known()
	if !isKnown {
		return template
	}
	var pattern sym.Text
	for {
		before, field, hasField := strings.Cut(rest, "%(")
		pattern = sym.Concat(pattern, sym.Plain(before))
		if !hasField {
			return pattern
		}
		_, format, _ := strings.Cut(field, ")")
		format = strings.TrimLeft(format, "-+#.0123456789")
		pattern = append(pattern, sym.Piece{Kind: sym.Wildcard, Text: "*"})
		rest = format[min(1, len(format)):]
	}
}

func (l listedCall) printed() (lines sym.List) {
	s := l.call.State
	switch l.Does {
	case programs.PrintsCache:
		return sym.List{CacheOf(l.Evaluator, s, l.call.Name)}
	case programs.PrintsPath:
		return l.FullPath(s, l.paths().First()).Members()
	}
	for _, dir := range l.paths() {
		lines = append(lines, l.SomeFilesIn(s, dir, nil, true)...)
	}
	return lines
}

// CacheOf does not look the real folder up: any place that is regenerable gives the same verdict.
func CacheOf(e *eval.Evaluator, s *flow.State, program string) sym.Text {
	return sym.Concat(e.Home(s).Members().First(), sym.Plain("/.cache/"), sym.UniqueText(program+"'s folder"))
}

func (l listedCall) act() {
	s := l.call.State
	for _, dir := range l.texts(l.use.Dirs) {
		s = l.Enter(s, dir, false).OK
		if s == nil {
			return
		}
	}
	for _, path := range l.paths() {
		if l.reaches(s, path) {
			l.actOn(s, path)
		}
	}
}

// reaches reports whether an argument is a place on this machine to which the row applies.
func (l listedCall) reaches(s *flow.State, path sym.Text) bool {
	switch {
	case l.Does == programs.DestroysVolume, l.Does == programs.WipesDisk, l.Does == programs.RunsElsewhere:
		return true
	case len(path) == 0, path.Is("-"), track.IsSink(path), isRemote(l.Evaluator, path):
		return false
	case l.Path.InProject:
		places := l.Locate(s, path, true)
		dirs := l.WorkingFolders(s)
		return len(places) > 0 && len(dirs) > 0 && places[0].Path != dirs[0] && l.OS.Within(places[0].Path, dirs[0])
	}
	// Unlike rm, these programs do not take an empty value for the root, and what is not known may name a remote.
	return path[0].Kind != sym.Hole
}

func (l listedCall) actOn(s *flow.State, path sym.Text) {
	filter := filters.PassingOver(track.NamesIn(l.use.Keeps))
	names := track.NamesIn(l.use.Names)
	isKept := !filters.Children(filter).Takes(l.BaseName(path).String(), paths.Dir)
	switch l.Does {
	case programs.Removes:
		if !isKept {
			deleteEach(l.Evaluator, s, sym.List{path}, true)
		}
	case programs.Empties:
		deleteEach(l.Evaluator, s, l.Searches(s, path, *filters.Children(filter), true), true)
	case programs.Mirrors:
		l.mirrorOnto(s, path, filter.And(names))
	case programs.Sweeps:
		deleteEach(l.Evaluator, s, l.SomeFilesIn(s, path, names, true), false)
	case programs.Cleans:
		l.clean(s, path)
	case programs.MovesAway:
		l.Affect(s, path, shells.Effect{Kind: shells.Move, Recursive: true}, false)
	case programs.Copies:
		for _, source := range l.texts(l.use.From) {
			replaceAtOrIn(l.Evaluator, s, source, path, Placement{IsRecursive: true, mayBeRemote: true})
		}
	case programs.Writes:
		l.EmitWrite(s, path, sym.Unknown("its output"), false)
	case programs.Fills:
		l.MayReplaceIn(s, path, names)
	case programs.Rewrites:
		rewrite(l.Evaluator, s, path, names)
	case programs.RunsElsewhere:
		l.Start(sym.List{sym.Plain("ssh"), sym.Plain("elsewhere"), path}, s)
	case programs.WipesDisk:
		if l.IsRawDisk(s, path) {
			l.Wipe(path)
		}
	case programs.DestroysVolume:
		if !isKept {
			l.Wipe(path)
		}
	}
}

func deleteEach(e *eval.Evaluator, s *flow.State, doomed sym.List, recursive bool) {
	for _, each := range doomed {
		e.Affect(s, each, shells.Effect{Kind: shells.Delete, Recursive: recursive}, false)
	}
}

func (l listedCall) clean(s *flow.State, path sym.Text) {
	if folder, meansAllBelow := strings.CutSuffix(path.Lead(), "..."); meansAllBelow && len(path) == 1 {
		path = track.OrDot(sym.Plain(folder))
	}
	if l.IsFolder(s, path) {
		path = sym.Concat(path, sym.Plain("/"), sym.SomeName("what "+l.call.Name+" does not track")).WithFlag(sym.Matched)
	}
	l.Affect(s, path, shells.Effect{Kind: shells.Delete, Recursive: true}, false)
}

func (l listedCall) mirrorOnto(s *flow.State, dest sym.Text, filter *shells.Filter) {
	source := l.texts(l.use.From).First()
	if len(source) == 0 {
		source = sym.SomeName("the backup")
	}
	mirror(l.Evaluator, s, source, dest, filter, false)
	replaceTree(l.Evaluator, s, source, dest, Placement{mayBeRemote: true, filter: filter})
}
