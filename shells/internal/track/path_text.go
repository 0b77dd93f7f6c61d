package track

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/paths"
)

// DriveOf returns the drive that a path starts with, such as "C:", or "".
func DriveOf(t sym.Text) string {
	if lead := t.Lead(); len(lead) > 1 && lead[1] == ':' {
		return strings.ToUpper(lead[:2])
	}
	return ""
}

// ExtensionOf is the extension of each entry of a search.
type ExtensionOf struct{ Search *sym.Search }

func (*ExtensionOf) IsObject() {}

// LastName is BaseName, except that a search's entries stay a search.
func (tr *Tracker) LastName(t sym.Text) sym.Text {
	if s := t.LastSearch(); s != nil {
		return s.Names()
	}
	return tr.BaseName(t)
}

// SplitExtension returns a path without its extension, and the extension with its dot.
func SplitExtension(t sym.Text) (stem, extension sym.Text) {
	if s := t.LastSearch(); s != nil {
		return DerivedName(), sym.Box(&ExtensionOf{s})
	}
	if len(t) == 0 || t[len(t)-1].Kind != sym.Literal {
		return t, sym.Unknown("an extension")
	}
	end := t[len(t)-1].Text
	if dot := strings.LastIndexAny(end, `./\`); dot > 0 && end[dot] == '.' && !strings.ContainsAny(end[dot-1:dot], `./\`) {
		return sym.Concat(t[:len(t)-1], sym.Plain(end[:dot])), sym.Plain(end[dot:])
	}
	return t, nil
}

// NameBeside is some name in the folder that a wildcard or search starts from.
func (tr *Tracker) NameBeside(many sym.Text) sym.Text {
	return sym.Concat(tr.FolderOf(many), sym.Plain("/"), sym.SomeName(changedResult)).WithFlag(sym.Matched)
}

// IsNotKnown reports whether any piece of a text is not literal.
func IsNotKnown(t sym.Text) bool {
	_, known := t.Known()
	return !known
}

// Separators returns the characters that part the names of a path. A container is always taken to be Linux.
func (tr *Tracker) Separators() string {
	if tr.OS == paths.Windows && tr.Container == nil {
		return `/\`
	}
	return "/"
}

// IsRooted reports whether a path does not start at the working folder.
func (tr *Tracker) IsRooted(t sym.Text) bool {
	lead := t.Lead()
	startsAtRoot := lead != "" && strings.IndexByte(tr.Separators(), lead[0]) >= 0
	startsAtDrive := tr.OS == paths.Windows && DriveOf(t) != ""
	return startsAtRoot || startsAtDrive
}

// Absolute joins a path to a folder by text, as cd does: link/.. is the folder that holds the link.
func (tr *Tracker) Absolute(from, dest sym.Text) sym.Text {
	if tr.OS == paths.Windows && tr.Container == nil && dest[0].Kind == sym.Literal {
		if tr.Dialect.IsPOSIX() {
			dest = sym.Concat(sym.Plain(paths.FromGitBash(tr.Machine, dest.Lead())), dest[1:])
		}
		dir, known := from.Path()
		lacksDrive := tr.IsRooted(dest) && !tr.OS.IsAbs(dest.Lead()) && !strings.Contains(dest.Lead(), ":") // as \Users does
		if known && lacksDrive {
			dest = sym.Concat(sym.Plain(strings.TrimSuffix(tr.OS.Root(dir), "/")), dest)
		} else if tr.IsRooted(dest) && !tr.OS.IsAbs(dest.Lead()) {
			dest = sym.Concat(sym.Plain(paths.Resolve(tr.Machine, tr.FirstFolder, dest.Lead(), false).Path), dest[1:])
		}
	}
	if !tr.IsRooted(dest) && dest[0].Kind != sym.Hole {
		dest = sym.Concat(from, sym.Plain("/"), dest)
	}
	if typed, known := dest.Known(); known && tr.Container == nil {
		return sym.Derived(tr.OS.Clean(typed), dest)
	}
	var names sym.List
	for i, name := range dest.Split(tr.Separators()) {
		namesSameFolder := len(name) == 0 || name.Is(".")
		switch last := len(names) - 1; {
		case i > 0 && namesSameFolder:
		case name.Is("..") && last >= 0 && !names[last].Has(sym.Hole) && !names[last].Is(".."):
			names = names[:max(last, 1)]
		default:
			names = append(names, name)
		}
	}
	if len(names) == 1 && !names[0].Has(sym.Hole) {
		names = append(names, nil)
	}
	return names.Join("/")
}

// RealPath resolves links where the path is known, and else only makes it absolute.
func (tr *Tracker) RealPath(s *flow.State, t sym.Text) (v sym.Value) {
	if len(t) == 0 || t.IsMany() {
		tr.NeededNames = tr.NeededNames || t.IsMany()
		return sym.One(t)
	}
	if tr.Container == nil {
		for _, place := range tr.Locate(s, t, true) {
			v = v.Or(sym.One(sym.Derived(place.Path, t)))
		}
	}
	for _, cwd := range s.Cwd {
		dependsOnUnknown := cwd.Has(sym.Hole) && !tr.IsRooted(t)
		if v == nil || dependsOnUnknown {
			v = v.Or(sym.One(tr.Absolute(cwd, t)))
		}
	}
	return v
}

// FullPath makes a path absolute, by its text.
func (tr *Tracker) FullPath(s *flow.State, t sym.Text) (v sym.Value) {
	if len(t) == 0 {
		t = sym.Plain(".")
	}
	if t.Has(sym.Boxed) || t[0].Kind == sym.Found || t[0].Kind == sym.Hole {
		return sym.One(t)
	}
	for _, cwd := range s.Cwd {
		v = v.Or(sym.One(tr.Absolute(cwd, t)))
	}
	return v
}

// BaseName cannot be taken of a wildcard as a whole, so it asks a loop around it for the names.
func (tr *Tracker) BaseName(t sym.Text) sym.Text {
	names := t.TrimRight(tr.Separators()).Split(tr.Separators())
	name := names[len(names)-1]
	switch {
	case len(names) == 1 && !name.Has(sym.Found):
		return name
	case t.Flagged(sym.AnyOtherName):
		return sym.Plain(shells.ArbitraryName)
	case t.IsMany():
		tr.NeededNames = true
		return DerivedName()
	case len(name) == 0:
		return sym.Plain("/")
	}
	return name
}

// DirName is dirname. The folder of a search's results is not one path, so it asks a loop around it for the names.
func (tr *Tracker) DirName(t sym.Text) sym.Text {
	names := t.TrimRight(tr.Separators()).Split(tr.Separators())
	last := len(names) - 1
	startsAtRoot := len(names[0]) == 0 || tr.IsRooted(names[0])
	switch {
	case names[last].Has(sym.Found):
		tr.NeededNames = true
		if t.Flagged(sym.AnyOtherName) {
			return tr.FolderOf(t)
		}
		return sym.Concat(tr.FolderOf(t), sym.Plain("/"), sym.SomeName("each result's folder"))
	case last == 0 && t.Has(sym.Hole):
		return sym.SomeName(flow.FolderOfHole + t.String())
	case last == 0 && tr.IsRooted(t):
		return t
	case last == 0:
		return sym.Plain(".")
	case last == 1 && startsAtRoot:
		return sym.Concat(names[0], sym.Plain("/"))
	}
	return names[:last].Join("/")
}

// A FileInfo, a pathlib.Path and their like are kept as the text of their path.

// JoinPath joins names. With restarts, an absolute one drops those before it, as in Python and .NET.
func (tr *Tracker) JoinPath(names sym.List, restarts bool) (path sym.Text) {
	for _, name := range names {
		switch {
		case len(path) == 0, restarts && tr.isAbsolute(name):
			path = name
		case len(name) > 0:
			path = sym.Concat(path.TrimRight(tr.Separators()), sym.Plain("/"), sym.Trimmed(name, tr.Separators(), true, false))
		}
	}
	return path
}

// OrDot reads an empty path as the working folder.
func OrDot(path sym.Text) sym.Text {
	if len(path) == 0 {
		return sym.Plain(".")
	}
	return path
}

// LocalPath turns a path as PowerShell or cmd take it into one of this machine. Outside Windows a backslash still
// separates names, and a drive is where WSL mounts it.
func (tr *Tracker) LocalPath(t sym.Text) sym.Text {
	if tr.OS == paths.Windows && tr.Container == nil {
		return t
	}
	lead := t.Lead()
	hasDrive := DriveOf(t) != "" && syntax.IsNameByte(lead[0])
	isAtDriveRoot := hasDrive && (len(lead) == 2 || strings.ContainsAny(lead[2:3], `/\`))
	if isAtDriveRoot {
		t = sym.Concat(sym.Plain("/mnt/"+strings.ToLower(lead[:1])), t.After(2))
	}
	return t.Replace(`\`, sym.Plain("/"))
}

// isAbsolute is IsRooted, but also for the results of a search that prints whole paths.
func (tr *Tracker) isAbsolute(t sym.Text) bool {
	isWholeResult := len(t) == 1 && t.Has(sym.Found) && tr.OS.IsAbs(t[0].Text)
	return tr.IsRooted(t) || isWholeResult
}
