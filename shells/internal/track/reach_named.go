package track

import (
	"slices"
	"strings"

	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// The bounds on Reach.Named, and on the texts that are resolved to fill it.
const (
	maxNamed      = 64
	maxNamesTried = 512
)

// noteNamed adds the places that a program is pointed at: by its working folder, its arguments and its environment.
func (tr *Tracker) noteNamed(s *flow.State, args sym.List) {
	hasMoved := !sym.List(s.Cwd).Equal(tr.StartFolder())
	if hasMoved {
		tr.addNamed(s, sym.Plain("."))
	}
	for _, arg := range slices.Concat(args, exportedValues(s)) {
		for _, candidate := range pathsInWord(arg) {
			if tr.looksLikePath(candidate, hasMoved) {
				tr.addNamed(s, tr.ExpandTilde(s, candidate).Members().First())
			}
		}
	}
}

// exportedValues leaves out PATH and its like, which list where to look for code.
func exportedValues(s *flow.State) (values sym.List) {
	var names []string
	s.Vars.Differences(nil, func(name string) { names = append(names, name) })
	slices.Sort(names)
	for _, name := range names {
		v, _ := s.Vars.Get(name)
		isSearchPath := strings.HasSuffix(name, "PATH") && !strings.HasSuffix(name, "_PATH")
		if v.Exported && !isSearchPath {
			values = append(values, v.Value.Members()...)
		}
	}
	return values
}

// pathsInWord returns the parts of a word that could be a path: all of it, or the value in --name=PATH, name=PATH or
// -oPATH, the file of a URL, and what stands before a colon, as in a volume's HOST:INSIDE.
func pathsInWord(word sym.Text) sym.List {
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
		return sym.List{sym.Plain(word.Lead()[:2+strings.IndexByte(word.Lead()[2:], ':')])}
	}
	return sym.List{word}
}

// filesOfURL returns nothing for a URL that names no file. After sqlite:/// comes a relative path for SQLAlchemy, and
// the rest of an absolute one for most others, so both are returned.
func filesOfURL(word sym.Text) (files sym.List, isURL bool) {
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(word.String(), "jdbc:"), ":")
	isDatabase := strings.HasPrefix(scheme, "sqlite") || scheme == "duckdb"
	isOtherScheme := !isDatabase && scheme != "file"
	if isOtherScheme || rest == "" {
		return nil, strings.HasPrefix(rest, "//") && len(scheme) > 1
	}
	if word.Has(sym.Hole, sym.Unique, sym.Found) {
		return nil, true
	}
	rest, _, _ = strings.Cut(rest, "?")
	rest = strings.ReplaceAll(strings.TrimPrefix(rest, "//"), "%20", " ")
	afterSlash := sym.Plain(strings.TrimPrefix(rest, "/"))
	switch {
	case strings.HasPrefix(rest, "//"), DriveOf(afterSlash) != "":
		return sym.List{afterSlash}, true
	case isDatabase:
		return sym.List{sym.Plain(rest), afterSlash}, true
	}
	return sym.PlainList(rest), true
}

// looksLikePath is false of a relative name while the command stays in its first folder, where it is in the project.
func (tr *Tracker) looksLikePath(t sym.Text, hasMoved bool) bool {
	if len(t) == 0 || t.Has(sym.Hole, sym.Boxed) || t.Contains("\n") {
		return false
	}
	climbs := t.Split(tr.Separators()).IndexOf("..") >= 0
	return hasMoved || climbs || tr.isAbsolute(t) || strings.HasPrefix(t.Lead(), "~")
}

func (tr *Tracker) addNamed(s *flow.State, path sym.Text) {
	record := tr.reach
	record.namesTried++
	if len(record.Named) >= maxNamed || record.namesTried > maxNamesTried || len(path) == 0 {
		return
	}
	if path.IsMany() {
		path = tr.FolderOf(path)
	}
	steps := tr.Steps // the verdict must not depend on whether the reach is asked for
	for _, place := range tr.Locate(s, path, true) {
		isPlace := !isStream(place.Path) && place.Kind != paths.BlockDevice && place.Path != tr.FirstFolder
		if isPlace && len(record.Named) < maxNamed {
			record.Named = flow.Union(record.Named, []string{place.Path})
		}
	}
	tr.Steps = steps
}
