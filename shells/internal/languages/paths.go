package languages

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// Member reads a field or property, and returns nil if that is not worked out.
func Member(x *eval.Expansion, object sym.Value, name string) sym.Value {
	known := true
	v := object.FlatMap(func(t sym.Text) sym.Value {
		field := memberOf(x, t, name)
		known = known && field != nil
		return field.OrNone()
	})
	if !known || wordset.Has("count length", name) {
		return nil
	}
	return v
}

// memberOf treats a path's text as the object too, so that .FullName, .parent and their like need no types.
func memberOf(x *eval.Expansion, t sym.Text, name string) sym.Value {
	switch r := sym.Unbox[*sym.Record](t); {
	case r != nil && r.Get(name) == nil && x.Dialect == shells.PowerShell && wordset.Has("keys values", strings.ToLower(name)):
		return sym.Value{r.Listed(strings.ToLower(name))}
	case r != nil && r.Get(name) == nil && x.Dialect == shells.PowerShell && strings.EqualFold(name, "group"):
		return sym.One(t) // Group-Object passes its objects on as they are
	case r != nil && r.Get(name) == nil:
		return property(x, t, name)
	case r != nil:
		return r.Get(name)
	case sym.Unbox[*flow.Function](t) != nil:
		return classAttribute(x, sym.Unbox[*flow.Function](t), name)
	case isEnvironment(t):
		return x.Get(x.State, name)
	case len(t) == 1 && t.Flagged(sym.Symbol):
		return Global(x.Evaluator, x.State, t[0].Text+"."+name)
	case t.Has(sym.Boxed) || len(t) == 0:
		return nil
	case len(t) == 1 && t.Has(sym.Unique) && !wordset.Has("fullname name parent", strings.ToLower(name)):
		return sym.One(t)
	}
	switch strings.ToLower(name) {
	case "fullname", "pspath", "providerpath":
		return x.FullPath(x.State, t)
	case "path", "stdout", "source", "mycommand", "definition", "pathname", "group", "inputobject":
		return sym.One(t)
	}
	if len(t) == 1 && t.Has(sym.Hole) {
		return nil
	}
	stem, extension := track.SplitExtension(x.LastName(t))
	switch strings.ToLower(name) {
	case "basename":
		if x.Dialect == shells.PowerShell {
			return sym.One(stem)
		}
		fallthrough
	case "name", "pschildname":
		if x.Dialect == shells.Python && strings.HasPrefix(t[len(t)-1].Text, "{temp") {
			return sym.One(t) // a temp file's name is its whole path
		}
		return sym.One(x.LastName(t))
	case "stem":
		return sym.One(stem)
	case "suffix", "extension", "extname":
		return sym.One(extension)
	case "parent", "directory", "directoryname", "dirname", "psparentpath":
		return sym.One(x.DirName(t))
	case "parents":
		var above sym.List
		for range 8 {
			t = x.DirName(t)
			above = append(above, t)
		}
		return sym.ArrayOf(above)
	case "psiscontainer":
		return IsOfKind(sym.One(t), paths.Dir)
	}
	return nil
}

// pathMethod returns nil for a method that it does not know. Its name is in lower case.
func pathMethod(x *eval.Expansion, receiver sym.Value, name string, a Arguments) sym.Value {
	first := receiver.Members().First()
	if first.Has(sym.Boxed) || len(first) == 0 {
		return nil
	}
	with := func(action libraryAction) sym.Value {
		return action(x, Arguments{slices.Concat([]sym.Value{receiver}, a.At), a.Named})
	}
	if action := writingMethod(x, first, name, a); action != nil {
		return with(action)
	}
	switch name {
	case "mkdir", "mkpath":
		return with(makeFolders)
	case "joinpath", "join":
		return with(joinRestarting)
	case "with_name":
		return joinRestarting(x, Arguments{At: []sym.Value{receiver.Each(x.DirName), a.get(0, "name")}})
	case "with_suffix":
		return sym.Combine([]sym.Value{receiver, a.get(0, "suffix")}, func(l sym.List) sym.Value {
			stem, _ := track.SplitExtension(l[0])
			if l[0].IsMany() {
				stem = x.DerivedBeside(l[0])
			}
			return sym.One(sym.Concat(stem, l[1]))
		})
	case "absolute", "expand_path", "cleanpath":
		return with(absolutePath)
	case "resolve", "realpath":
		return with(resolvedPath)
	case "expanduser":
		return with(expandUser)
	case "iterdir", "children", "getfilesysteminfos", "getfiles", "getdirectories", "enumeratefiles",
		"enumeratedirectories":
		return with(listing(name))
	case "glob", "rglob":
		return listOf(x.Evaluator, sym.Combine([]sym.Value{receiver, a.get(0, "pattern")}, func(l sym.List) sym.Value {
			if name == "rglob" {
				l[1] = sym.Concat(sym.Plain("**/"), l[1])
			}
			return sym.Value{x.Glob(x.State, x.JoinPath(sym.List{l[0], l[1].Globbed()}, false))}
		}).Members())
	case "walk":
		return with(walkFolder)
	case "is_dir", "isdirectory", "directory?":
		return IsOfKind(receiver, paths.Dir)
	case "is_file", "isfile", "file?":
		return IsOfKind(receiver, paths.File)
	case "is_symlink", "issymboliclink", "symlink?":
		return IsOfKind(receiver, paths.Link)
	}
	return nil
}

func changeExtension(x *eval.Expansion, a Arguments) sym.Value {
	return sym.Combine([]sym.Value{a.get(0, ""), a.get(1, "")}, func(l sym.List) sym.Value {
		stem, _ := track.SplitExtension(l[0])
		if l[0].IsMany() {
			stem = x.NameBeside(l[0])
		}
		return sym.One(sym.Concat(stem, sym.Plain("."), sym.Trimmed(l[1], ".", true, false)))
	})
}
