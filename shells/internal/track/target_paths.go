package track

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// withHoleFilled returns what a path may be, if a test or a file on disk says something about one of its holes.
func (tr *Tracker) withHoleFilled(s *flow.State, t sym.Text) (filled sym.List) {
	for i, p := range t {
		if p.Kind != sym.Hole {
			continue
		}
		shapes := s.ShapesOf(p.Text)
		if p.Flags&sym.FileText != 0 && shapes == nil {
			if contents := tr.WithListFile(s, t[i:i+1]); !contents.Has(sym.Hole) && !contents.Contains("\n") {
				shapes = sym.List{contents}
			}
		}
		for _, shape := range shapes {
			filled = append(filled, sym.Concat(t[:i], shape, t[i+1:]))
		}
		if filled != nil {
			break
		}
	}
	return filled
}

// Affect emits an effect for everything that a path may name, and returns those targets. With follow, a final link
// stands for what it points to.
func (tr *Tracker) Affect(s *flow.State, t sym.Text, effect shells.Effect, follow bool) []shells.Target {
	targets := tr.Targets(s, t, follow)
	for _, effect.Target = range targets {
		tr.Emit(effect)
	}
	isLiteral := len(t) == 1 && t[0].Kind == sym.Literal && t[0].Flags == 0
	if !isLiteral {
		tr.affectNumbered(s, t, effect, follow)
		tr.affectMadeUpNames(s, t, effect, follow)
	}
	return targets
}

// affectNumbered covers the files that ch$((i+1)).md may name: those that exist with any number in that place.
func (tr *Tracker) affectNumbered(s *flow.State, t sym.Text, effect shells.Effect, follow bool) {
	number := sym.Number()[0]
	if !slices.Contains(t, number) || t.Has(sym.Wildcard, sym.Found, sym.Hole) || tr.Container != nil {
		return
	}
	numbered := slices.Clone(t)
	for i, p := range t {
		if p == number {
			numbered[i] = sym.Piece{Kind: sym.Wildcard, Text: "+([0-9])"}
		}
	}
	members, complete := tr.Matches(s, numbered, MaxMembers)
	if !complete {
		members = sym.List{numbered}
	}
	for _, member := range members {
		for _, effect.Target = range tr.Targets(s, member, follow) {
			effect.Target.Matched = false // it is one file that is named, though not known which
			tr.Emit(effect)
		}
	}
}

// Targets resolves a text from each folder that the command may be in.
func (tr *Tracker) Targets(s *flow.State, t sym.Text, follow bool) []shells.Target {
	f := targetFinder{Tracker: tr, s: s, follow: follow, host: tr.Container == nil, targets: tr.spareTargets}
	tr.spareTargets = nil
	f.add(t, shells.Target{})
	if len(f.targets) == 0 {
		return nil
	}
	for i := 0; s.Files != nil && i < len(f.targets); i++ {
		if target := &f.targets[i]; strings.Contains(target.Path, nowhereKnown[:len("/{unknown}")]) {
			const note = "it goes through a link whose target cannot be worked out"
			*target = shells.Target{Pick: target.Pick, Matched: target.Matched, Name: tr.OS.Base(target.Path), Note: note}
		}
	}
	return f.targets
}

// Recycle takes back a list of targets that nothing refers to any more. Fresh memory is what a long script pays most for.
func (tr *Tracker) Recycle(targets []shells.Target) { tr.spareTargets = targets[:0] }

// targetFinder turns a text into targets. Its methods pass along a model target, with what is known so far of how the
// command gets there.
type targetFinder struct {
	*Tracker
	s       *flow.State
	follow  bool
	host    bool // the text is a path of this machine, not of a container
	targets []shells.Target
}

// add sorts a text by what it holds. One with a hole that may be empty is added twice: without the hole, and with it.
func (f *targetFinder) add(t sym.Text, model shells.Target) {
	if len(t) == 0 || t.Has(sym.Boxed) || !f.Spend(1+t.Size()/1024) {
		return
	}
	if filled := f.withHoleFilled(f.s, t); filled != nil {
		for _, each := range filled {
			f.add(each, model)
		}
		return
	}
	model.Matched = model.Matched || t.IsMany() || t.Flagged(sym.Matched)
	if i := slices.IndexFunc(t, sym.Piece.MayBeEmpty); i >= 0 {
		f.addWithHolesEmpty(t, t[i], model)
		t = t.WithFlag(sym.NonEmpty)
	}
	if f.host && f.OS == paths.Windows && f.Dialect.IsPOSIX() && t[0].Kind == sym.Literal {
		t = sym.Concat(sym.Plain(paths.FromGitBash(f.Machine, t.Lead())), t[1:])
	}
	switch i := t.Index(sym.Found); {
	case i >= 0:
		f.addFound(t, i, model)
	case t[0].Kind == sym.Hole:
		f.addUnknown("", t, model)
	default:
		for n, cwd := range f.s.Cwd {
			if f.IsRooted(t) && n > 0 && f.OS != paths.Windows {
				return
			}
			f.addFrom(cwd, t, model)
		}
	}
}

// addWithHolesEmpty adds what is left when the unknown parts are empty. In a script on disk that is judged only for
// "$X"/* where nothing can have set X.
func (f *targetFinder) addWithHolesEmpty(t sym.Text, first sym.Piece, model shells.Target) {
	startsWithSlashStar := len(t) >= 3 && t[1:2].Is("/") && t[2].Kind == sym.Wildcard
	isClassicAccident := t[0].IsNeverSet() && startsWithSlashStar && !t[1:].Has(sym.Hole)
	if f.Script != "" && !isClassicAccident {
		return
	}
	rest := sym.Concat(slices.DeleteFunc(slices.Clone(t), sym.Piece.MayBeEmpty))
	if first.Flags&sym.Unset != 0 {
		model.Note = "`" + first.Text + "` is not set"
	} else {
		model.Note = "`" + first.Text + "` may give nothing"
	}
	model.Note += ", so this can be `" + rest.String() + "`"
	f.add(rest, model)
}

// addFrom resolves the known start of a path on the disk, and leaves the rest as a wildcard or an unknown name.
func (f *targetFinder) addFrom(cwd, t sym.Text, model shells.Target) {
	dir, known := cwd.Path()
	isCwdUnusable := !known || !f.host
	switch {
	case f.IsRooted(t) && isCwdUnusable:
		dir = f.FirstFolder
	case !known || !f.host:
		model.UnknownCwd = cwd[0].Kind == sym.Hole && !t.Has(sym.Hole)
		f.addJoined(sym.Concat(cwd, sym.Plain("/"), t), model)
		return
	case len(f.s.Cwd) > 1 && !f.IsRooted(t) && model.Note == "":
		model.Note = "an earlier `cd` may fail or be skipped, so this can run in " + f.OS.Native(dir)
	}
	if !f.host {
		f.addMounted(t, model)
		return
	}
	if typed, known := t.Path(); known {
		f.addPath(dir, typed, model)
		return
	}
	first := t.Index(sym.Wildcard, sym.Hole)
	before := t[:first].String()
	end := strings.LastIndexAny(before, f.Separators()) + 1
	if end == 0 && f.IsRooted(t) {
		end = len("D:")
	}
	root := paths.Resolve(f.Disk(f.s), dir, cmp.Or(before[:end], "."), true)
	rest := sym.Concat(sym.Plain(before[end:]), t[first:])
	if t.Has(sym.Hole) {
		f.addUnknown(root.Path, rest, model)
	} else {
		f.addWildcard(root.Path, rest.Split(f.Separators()), model)
	}
}

// addJoined adds a path that already starts with its working folder. If that folder turns out to be relative, as ${X}name
// does when X is empty, it must not be joined to itself again.
func (f *targetFinder) addJoined(t sym.Text, model shells.Target) {
	s := f.s
	if t[0].Kind == sym.Hole {
		f.s = s.With(func(s *flow.State) { s.Cwd = f.StartFolder() })
	}
	f.add(t, model)
	f.s = s
}

func (f *targetFinder) addPath(dir, typed string, model shells.Target) {
	place := paths.Resolve(f.Disk(f.s), dir, typed, f.follow)
	model.Path = place.Path
	model.Kind = place.Kind
	f.targets = append(f.targets, model)
}

// addUnknown adds something that cannot be named, below dir if that says anything.
func (f *targetFinder) addUnknown(dir string, rest sym.Text, model shells.Target) {
	names := rest.TrimRight(f.Separators()).Split(f.Separators())
	model.Name = names[len(names)-1].Pattern()
	saysWhere := dir != "" && (!f.OS.IsRoot(dir) || rest[0].Kind != sym.Hole)
	if saysWhere && names.IndexOf("..") < 0 {
		model.Path = dir
		model.Kind = paths.Dir
		model.Inside = true
	} else if cwd, known := f.s.Cwd[0].Known(); known && len(f.s.Cwd) == 1 && f.Container == nil && !model.UnknownCwd {
		model.Cwd = paths.Resolve(f.Disk(f.s), cwd, cwd, true).Path
	}
	if model.Note == "" {
		model.Note = "`" + rest[rest.Index(sym.Hole)].Text + "` cannot be worked out"
	}
	f.targets = append(f.targets, model)
}

// WorkingFolders returns the canonical folders that a command may run in, with "" for one that is not known.
func (tr *Tracker) WorkingFolders(s *flow.State) (dirs []string) {
	if tr.Container != nil {
		return []string{""}
	}
	for _, cwd := range s.Cwd {
		members := sym.List{cwd}
		if cwd.IsMany() {
			members, _ = tr.Matches(s, cwd, sym.MaxAlternatives)
		}
		for _, member := range members {
			dir := ""
			if places := tr.Locate(s, member, true); len(places) > 0 {
				dir = places[0].Path
			}
			dirs = flow.Union(dirs, []string{dir})
		}
	}
	return dirs
}
