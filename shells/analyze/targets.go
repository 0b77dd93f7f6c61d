package analyze

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// affect emits an effect for everything that a path may name, and returns those targets. With follow, a final link
// stands for what it points to.
func (e *evaluator) affect(s *state, t text, effect shells.Effect, follow bool) []shells.Target {
	targets := e.targets(s, t, follow)
	for _, effect.Target = range targets {
		e.emit(effect)
	}
	return targets
}

func (e *evaluator) targets(s *state, t text, follow bool) []shells.Target {
	f := finder{evaluator: e, s: s, follow: follow, host: e.container == nil}
	f.add(t, shells.Target{})
	for i := 0; s.files != nil && i < len(f.targets); i++ {
		if target := &f.targets[i]; strings.Contains(target.Path, nowhereKnown[:len("/{unknown}")]) {
			*target = shells.Target{Pick: target.Pick, Matched: target.Matched, Name: e.os.Base(target.Path), Note: "it goes through a link whose target cannot be worked out"}
		}
	}
	return f.targets
}

// finder turns a text into targets. Its methods pass along a model target, with what is known so far of how the
// command gets there.
type finder struct {
	*evaluator
	s       *state
	follow  bool
	host    bool // the text is a path of this machine, not of a container
	targets []shells.Target
}

func (f *finder) add(t text, model shells.Target) {
	if len(t) == 0 || t.has(boxed) || !f.spend(1+t.size()/1024) {
		return
	}
	model.Matched = model.Matched || t.isMany() || t.flagged(matched)
	if i := slices.IndexFunc(t, piece.mayBeEmpty); i >= 0 {
		f.addWithHolesEmpty(t, t[i], model)
		t = t.withFlag(nonEmpty)
	}
	if f.host && f.os == paths.Windows && f.dialect.IsPOSIX() && t[0].kind == literal {
		t = concat(plain(paths.FromGitBash(f.Machine, t.lead())), t[1:])
	}
	switch i := t.index(found); {
	case i >= 0:
		f.addFound(t, i, model)
	case t[0].kind == hole:
		f.addUnknown("", t, model)
	default:
		for n, cwd := range f.s.cwd {
			if f.isRooted(t) && n > 0 && f.os != paths.Windows {
				return
			}
			f.addFrom(cwd, t, model)
		}
	}
}

// addWithHolesEmpty adds what is left when the unknown parts are empty. In a script on disk that is judged only for
// "$X"/* where nothing can have set X.
func (f *finder) addWithHolesEmpty(t text, first piece, model shells.Target) {
	if f.script != "" && (!t[0].isOrphan() || len(t) < 3 || !t[1:2].is("/") || t[2].kind != wildcard || t[1:].has(hole)) {
		return
	}
	rest := concat(slices.DeleteFunc(slices.Clone(t), piece.mayBeEmpty))
	if first.flags&unset != 0 {
		model.Note = "`" + first.text + "` is not set"
	} else {
		model.Note = "`" + first.text + "` may give nothing"
	}
	model.Note += ", so this can be `" + rest.String() + "`"
	f.add(rest, model)
}

func (p piece) isOrphan() bool { return p.flags&orphan != 0 }

// isRooted reports whether a path does not start at the working folder.
func (e *evaluator) isRooted(t text) bool {
	lead := t.lead()
	return lead != "" && strings.IndexByte(e.separators(), lead[0]) >= 0 || e.os == paths.Windows && len(lead) > 1 && lead[1] == ':'
}

func (f *finder) addFrom(cwd, t text, model shells.Target) {
	dir, known := cwd.path()
	switch {
	case f.isRooted(t) && (!known || !f.host):
		dir = f.Cwd
	case !known || !f.host:
		model.UnknownCwd = cwd[0].kind == hole && !t.has(hole)
		f.addJoined(concat(cwd, plain("/"), t), model)
		return
	case len(f.s.cwd) > 1 && !f.isRooted(t) && model.Note == "":
		model.Note = "an earlier `cd` may fail or be skipped, so this can run in " + f.os.Native(dir)
	}
	if !f.host {
		f.addMounted(t, model)
		return
	}
	if typed, known := t.path(); known {
		f.addPath(dir, typed, model)
		return
	}
	first := t.index(wildcard, hole)
	before := t[:first].String()
	end := strings.LastIndexAny(before, f.separators()) + 1
	if end == 0 && f.isRooted(t) {
		end = len("D:")
	}
	root := paths.Resolve(f.disk(f.s), dir, cmp.Or(before[:end], "."), true)
	rest := concat(plain(before[end:]), t[first:])
	if t.has(hole) {
		f.addUnknown(root.Path, rest, model)
	} else {
		f.addWildcard(root.Path, rest.split(f.separators()), model)
	}
}

// addJoined adds a path that already starts with its working folder. If that folder turns out to be relative, as ${X}name
// does when X is empty, it must not be joined to itself again.
func (f *finder) addJoined(t text, model shells.Target) {
	s := f.s
	if t[0].kind == hole {
		f.s = s.with(func(s *state) { s.cwd = f.startFolder() })
	}
	f.add(t, model)
	f.s = s
}

func (f *finder) addPath(dir, typed string, model shells.Target) {
	place := paths.Resolve(f.disk(f.s), dir, typed, f.follow)
	model.Path, model.Kind = place.Path, place.Kind
	f.targets = append(f.targets, model)
}

// addUnknown adds something that cannot be named, below dir if that says anything.
func (f *finder) addUnknown(dir string, rest text, model shells.Target) {
	names := rest.trimRight(f.separators()).split(f.separators())
	model.Name = names[len(names)-1].pattern()
	if dir != "" && (!f.os.IsRoot(dir) || rest[0].kind != hole) && names.indexOf("..") < 0 {
		model.Path, model.Kind, model.Inside = dir, paths.Dir, true
	}
	if model.Note == "" {
		model.Note = "`" + rest[rest.index(hole)].text + "` cannot be worked out"
	}
	f.targets = append(f.targets, model)
}

// workingFolders returns the canonical folders that a command may run in, with "" for one that is not known.
func (e *evaluator) workingFolders(s *state) (dirs []string) {
	if e.container != nil {
		return []string{""}
	}
	for _, cwd := range s.cwd {
		members := list{cwd}
		if cwd.isMany() {
			members, _ = e.matches(s, cwd, maxAlternatives)
		}
		for _, member := range members {
			dir := ""
			if places := e.locate(s, member, true); len(places) > 0 {
				dir = places[0].Path
			}
			dirs = union(dirs, []string{dir})
		}
	}
	return dirs
}
