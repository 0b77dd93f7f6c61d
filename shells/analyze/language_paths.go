package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// A FileInfo, a pathlib.Path and their like are kept as the text of their path.

// joinPath joins names. With restarts, an absolute one drops those before it, as in Python and .NET.
func (e *evaluator) joinPath(names list, restarts bool) (path text) {
	for _, name := range names {
		switch {
		case len(path) == 0 || restarts && (e.isRooted(name) || len(name) == 1 && name.has(found) && e.os.IsAbs(name[0].text)):
			path = name
		case len(name) > 0:
			path = concat(path.trimRight(e.separators()), plain("/"), trimmed(name, e.separators(), true, false))
		}
	}
	return path
}

// fullPath makes a path absolute, by its text.
func (e *evaluator) fullPath(s *state, t text) (v value) {
	if len(t) == 0 {
		t = plain(".")
	}
	if t.has(boxed) || t[0].kind == found || t[0].kind == hole {
		return one(t)
	}
	for _, cwd := range s.cwd {
		v = v.or(one(e.absolute(cwd, t)))
	}
	return v
}

func (e *evaluator) home(s *state) value {
	name := "HOME"
	if e.os == paths.Windows {
		name = "USERPROFILE"
	}
	if v, _ := s.vars.get(name); v.value != nil && !v.removed && e.dialect != shells.PowerShell {
		return v.value
	}
	if e.container != nil {
		return one(plain("/root"))
	}
	if e.Machine.Home() == "" {
		return one(unknown("the home folder"))
	}
	return one(plain(e.Machine.Home()))
}

func (e *evaluator) expandTilde(s *state, t text) value {
	lead := t.lead()
	if !strings.HasPrefix(lead, "~") {
		return one(t)
	}
	end := strings.IndexAny(lead+"/", `/\`)
	home := e.home(s)
	if end > 1 {
		if home = one(plain(e.Machine.HomeOf(lead[1:end]))); len(home[0][0]) == 0 || e.dialect == shells.PowerShell {
			return one(t)
		}
	}
	return home.each(func(home text) text { return concat(home, t.after(end)) })
}

// lastName is baseName, except that a search's entries stay a search.
func (e *evaluator) lastName(t text) text {
	if s := t.lastSearch(); s != nil {
		return s.names()
	}
	return e.baseName(t)
}

// splitExtension returns a path without its extension, and the extension with its dot.
func splitExtension(t text) (stem, extension text) {
	if s := t.lastSearch(); s != nil {
		return uniqueText("name"), box(&extensionOf{s})
	}
	if len(t) == 0 || t[len(t)-1].kind != literal {
		return t, unknown("an extension")
	}
	end := t[len(t)-1].text
	if dot := strings.LastIndexAny(end, `./\`); dot > 0 && end[dot] == '.' && !strings.ContainsAny(end[dot-1:dot], `./\`) {
		return concat(t[:len(t)-1], plain(end[:dot])), plain(end[dot:])
	}
	return t, nil
}

// member reads a field or property, and returns nil if that is not worked out.
func (x *expansion) member(object value, name string) value {
	known := true
	v := object.flatMap(func(t text) value {
		field := x.memberOf(t, name)
		known = known && field != nil
		return field.orNone()
	})
	if !known || inSet("count length", name) {
		return nil
	}
	return v
}

func (x *expansion) memberOf(t text, name string) value {
	switch r := unbox[*record](t); {
	case r != nil && r.get(name) == nil && x.dialect == shells.PowerShell && inSet("keys values", strings.ToLower(name)):
		return value{r.listed(strings.ToLower(name))}
	case r != nil:
		return r.get(name)
	case isEnvironment(t):
		return x.get(x.s, name)
	case len(t) == 1 && t.flagged(symbol):
		return x.global(x.s, t[0].text+"."+name)
	case t.has(boxed) || len(t) == 0:
		return nil
	case len(t) == 1 && t.has(unique) && !inSet("fullname name parent", strings.ToLower(name)):
		return one(t)
	}
	switch strings.ToLower(name) {
	case "fullname", "pspath", "providerpath":
		return x.fullPath(x.s, t)
	case "path", "stdout", "source", "mycommand", "definition", "pathname":
		return one(t)
	}
	if len(t) == 1 && t.has(hole) {
		return nil
	}
	stem, extension := splitExtension(x.lastName(t))
	switch strings.ToLower(name) {
	case "basename":
		if x.dialect == shells.PowerShell {
			return one(stem)
		}
		fallthrough
	case "name", "pschildname":
		if x.dialect == shells.Python && strings.HasPrefix(t[len(t)-1].text, "{temp") {
			return one(t) // a temp file's name is its whole path
		}
		return one(x.lastName(t))
	case "stem":
		return one(stem)
	case "suffix", "extension", "extname":
		return one(extension)
	case "parent", "directory", "directoryname", "dirname", "psparentpath":
		return one(x.dirName(t))
	case "parents":
		var above list
		for range 8 {
			t = x.dirName(t)
			above = append(above, t)
		}
		return arrayOf(above)
	case "psiscontainer":
		return isOfKind(one(t), paths.Dir)
	}
	return nil
}

// pathMethod returns nil for a method that it does not know. Its name is in lower case.
func (x *expansion) pathMethod(receiver value, name string, a arguments) value {
	first := receiver.members().first()
	if first.has(boxed) || len(first) == 0 {
		return nil
	}
	with := func(action libraryAction) value {
		return action(x, arguments{slices.Concat([]value{receiver}, a.at), a.named})
	}
	// These names are common, so they count only on something that is known to be a path.
	isPath := len(first) > 1 || !first.has(hole)
	switch name {
	case "unlink":
		return with(deleteFile)
	case "rmdir":
		return with(deleteEmptyFolder)
	case "rmtree":
		return with(deleteTree)
	case "delete":
		if isPath && (x.dialect == shells.PowerShell || x.dialect == shells.Ruby) {
			return with(deleteIfToldSo)
		}
	case "rename", "replace", "moveto":
		if isPath && len(a.at) == 1 {
			return with(movePath)
		}
	case "write_text", "write_bytes":
		return with(writeFile)
	case "open":
		if isPath {
			return with(openFile)
		}
	case "mkdir", "mkpath":
		return with(makeFolders)
	case "joinpath", "join":
		return with(joinRestarting)
	case "with_name":
		return joinRestarting(x, arguments{at: []value{receiver.each(x.dirName), a.get(0, "name")}})
	case "with_suffix":
		return combine([]value{receiver, a.get(0, "suffix")}, func(l list) value {
			stem, _ := splitExtension(l[0])
			return one(concat(stem, l[1]))
		})
	case "absolute", "expand_path", "cleanpath":
		return with(absolutePath)
	case "resolve", "realpath":
		return with(resolvedPath)
	case "expanduser":
		return with(expandUser)
	case "iterdir", "children", "getfilesysteminfos", "getfiles", "getdirectories", "enumeratefiles", "enumeratedirectories":
		return with(listing(name))
	case "glob", "rglob":
		return x.listOf(combine([]value{receiver, a.get(0, "pattern")}, func(l list) value {
			if name == "rglob" {
				l[1] = concat(plain("**/"), l[1])
			}
			return value{x.glob(x.s, x.joinPath(list{l[0], l[1].globbed()}, false))}
		}).members())
	case "walk":
		return with(walkFolder)
	case "is_dir", "isdirectory", "directory?":
		return isOfKind(receiver, paths.Dir)
	case "is_file", "isfile", "file?":
		return isOfKind(receiver, paths.File)
	case "is_symlink", "issymboliclink", "symlink?":
		return isOfKind(receiver, paths.Link)
	}
	return nil
}

// glob returns a search for what a path's wildcards match, in which a test can narrow it.
func (e *evaluator) glob(s *state, t text) (results list) {
	if !t.has(wildcard) || t.has(hole) {
		return list{t}
	}
	for _, target := range e.targets(s, t, false) {
		if target.Pick == nil && target.Path != "" && !target.Inside {
			results = append(results, plain(target.Path).withFlag(matched))
			continue
		}
		if target.Pick == nil {
			return list{t}
		}
		pick := *target.Pick
		pick.Shown, target.Pick = target.Path, nil
		results = append(results, (&search{root: target, pick: &pick}).text())
	}
	return results
}

// listed returns a search below a folder that prints whole paths, so that it stays right after a change of folder.
func (e *evaluator) listed(s *state, dir text, pick shells.Selection) (results list) {
	if len(dir) == 0 {
		return nil
	}
	results = e.searches(s, dir, pick, true)
	for _, result := range results {
		if found := result[0].search; found.root.Path != "" && !found.root.Inside {
			found.pick.Shown, result[0].text = found.root.Path, found.root.Path
		}
	}
	return results
}
