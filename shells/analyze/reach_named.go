package analyze

import (
	"slices"
	"strings"

	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// The bounds on Reach.Named, and on the texts that are resolved to fill it.
const (
	maxNamed      = 64
	maxNamesTried = 512
)

// noteNamed adds the places that a program is pointed at: by its working folder, its arguments and its environment.
func (e *evaluator) noteNamed(s *state, args list) {
	hasMoved := !list(s.cwd).Equal(e.startFolder())
	if hasMoved {
		e.addNamed(s, sym.Plain("."))
	}
	for _, arg := range slices.Concat(args, exportedValues(s)) {
		for _, candidate := range pathsInWord(arg) {
			if e.looksLikePath(candidate, hasMoved) {
				e.addNamed(s, e.expandTilde(s, candidate).Members().First())
			}
		}
	}
}

// exportedValues leaves out PATH and its like, which list where to look for code.
func exportedValues(s *state) (values list) {
	var names []string
	s.vars.Differences(nil, func(name string) { names = append(names, name) })
	slices.Sort(names)
	for _, name := range names {
		v, _ := s.vars.Get(name)
		isSearchPath := strings.HasSuffix(name, "PATH") && !strings.HasSuffix(name, "_PATH")
		if v.exported && !isSearchPath {
			values = append(values, v.value.Members()...)
		}
	}
	return values
}

// pathsInWord returns the parts of a word that could be a path: all of it, or the value in --name=PATH, name=PATH or
// -oPATH, the file of a URL, and what stands before a colon, as in a volume's HOST:INSIDE.
func pathsInWord(word text) list {
	lead := word.Lead()
	name, _, hasValue := strings.Cut(lead, "=")
	switch {
	case hasValue && !strings.ContainsAny(name, `/\: `):
		word = word.After(len(name) + 1)
	case len(lead) > 2 && lead[0] == '-' && strings.IndexByte("/~.", lead[2]) >= 0:
		word = word.After(2)
	case strings.HasPrefix(lead, "-"):
		return nil
	}
	if files, isURL := filesOfURL(word); isURL {
		return files
	}
	if colon := strings.LastIndexByte(word.Lead(), ':'); colon > 1 {
		return list{sym.Plain(word.Lead()[:2+strings.IndexByte(word.Lead()[2:], ':')])}
	}
	return list{word}
}

// filesOfURL returns nothing for a URL that names no file. After sqlite:/// comes a relative path for SQLAlchemy, and
// the rest of an absolute one for most others, so both are returned.
func filesOfURL(word text) (files list, isURL bool) {
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(word.String(), "jdbc:"), ":")
	isDatabase := strings.HasPrefix(scheme, "sqlite") || scheme == "duckdb"
	if !isDatabase && scheme != "file" || rest == "" {
		return nil, strings.HasPrefix(rest, "//") && len(scheme) > 1
	}
	if word.Has(sym.Hole, sym.Unique, sym.Found) {
		return nil, true
	}
	rest, _, _ = strings.Cut(rest, "?")
	rest = strings.ReplaceAll(strings.TrimPrefix(rest, "//"), "%20", " ")
	afterSlash := sym.Plain(strings.TrimPrefix(rest, "/"))
	switch {
	case strings.HasPrefix(rest, "//"), driveOf(afterSlash) != "":
		return list{afterSlash}, true
	case isDatabase:
		return list{sym.Plain(rest), afterSlash}, true
	}
	return sym.PlainList(rest), true
}

// looksLikePath is false of a relative name while the command stays in its first folder, where it is in the project.
func (e *evaluator) looksLikePath(t text, hasMoved bool) bool {
	if len(t) == 0 || t.Has(sym.Hole, sym.Boxed) || t.Contains("\n") {
		return false
	}
	climbs := t.Split(e.separators()).IndexOf("..") >= 0
	return hasMoved || climbs || e.isAbsolute(t) || strings.HasPrefix(t.Lead(), "~")
}

func (e *evaluator) addNamed(s *state, path text) {
	record := e.reach
	record.namesTried++
	if len(record.Named) >= maxNamed || record.namesTried > maxNamesTried || len(path) == 0 {
		return
	}
	if path.IsMany() {
		path = e.folderOf(path)
	}
	steps := e.steps // the verdict must not depend on whether the reach is asked for
	for _, place := range e.locate(s, path, true) {
		isPlace := !isStream(place.Path) && place.Kind != paths.BlockDevice && place.Path != e.Cwd
		if isPlace && len(record.Named) < maxNamed {
			record.Named = union(record.Named, []string{place.Path})
		}
	}
	e.steps = steps
}
