package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// pathNames are what the libraries call a path that is given by name.
const pathNames = "path src file name top"

// doomed returns the paths that a deleting function is given. Only in Perl and for File.delete are there several.
func (x *expansion) doomed(a arguments) (typed list) {
	args := []value{a.get(0, pathNames)}
	if x.dialect == shells.Perl || x.dialect == shells.Ruby {
		args = a.at
	}
	for _, arg := range args {
		for _, t := range arg.texts() {
			if !t.is("True") && !t.is("False") && (x.dialect != shells.Perl || !t.is("0") && !t.is("1")) {
				typed = append(typed, x.fromProcessFolder(t))
			}
		}
	}
	return typed
}

func (x *expansion) deleteAll(typed list, effect shells.Effect) value {
	for _, t := range typed {
		x.s = x.delete(x.s, t, effect)
	}
	return one(boolean(true, true))
}

func deleteTree(x *expansion, a arguments) value {
	return x.deleteAll(x.doomed(a), shells.Effect{Recursive: true})
}

func deleteFile(x *expansion, a arguments) value { return x.deleteAll(x.doomed(a), shells.Effect{}) }

func deleteEmptyFolder(x *expansion, a arguments) value {
	return x.deleteAll(x.doomed(a), shells.Effect{OnlyEmpty: true})
}

func deleteIfToldSo(x *expansion, a arguments) value {
	recursive := a.option("recursive")
	if options := a.get(1, ""); recursive == nil && (x.dialect == shells.PowerShell || options.members().first().has(hole)) {
		recursive = options
	}
	return x.deleteAll(x.doomed(a), shells.Effect{Recursive: recursive.mayBeTrue()})
}

func deleteMatches(x *expansion, a arguments) value {
	return x.deleteAll(value{x.doomed(a)}.each(text.globbed)[0], shells.Effect{Recursive: true})
}

func emptyFolder(x *expansion, a arguments) value {
	var contents list
	for _, dir := range x.doomed(a) {
		contents = append(contents, x.listed(x.s, dir, *children(nil))...)
	}
	return x.deleteAll(contents, shells.Effect{Recursive: true})
}

func movePath(x *expansion, a arguments) value {
	to := x.fromProcessFolder(a.get(1, "dst").orUnknown("the new place").members().first())
	for _, from := range a.get(0, pathNames).texts() {
		x.s = x.moveInto(x.s, x.fromProcessFolder(from), to)
	}
	return one(to)
}

// moveInto moves something to a new name, or into a folder that exists.
func (e *evaluator) moveInto(s *state, from, to text) *state {
	if !from.isMany() {
		if e.isFolder(s, to) {
			to = concat(to, plain("/"), e.baseName(from))
		}
		e.replaceWith(s, to, from, false)
	}
	return e.move(s, from, to)
}

func trashPath(x *expansion, a arguments) value {
	for _, t := range x.doomed(a) {
		x.affect(x.s, t, shells.Effect{Kind: shells.Move, Recursive: true}, false)
	}
	return value{nil}
}

func (x *expansion) writeAll(files, contents value, appends bool) value {
	for _, file := range files.texts() {
		x.s = x.write(x.s, x.fromProcessFolder(file), contents.orUnknown("what it writes").texts().join("\n"), appends)
	}
	return one(unknown("an open file"))
}

func writeFile(x *expansion, a arguments) value {
	return x.writeAll(a.get(0, pathNames), a.get(1, "data"), false)
}

func appendToFile(x *expansion, a arguments) value {
	return x.writeAll(a.get(0, pathNames), a.get(1, "data"), true)
}

func openFile(x *expansion, a arguments) value {
	file, mode := a.get(0, pathNames), a.get(1, "mode").members().first().lead()
	if x.dialect == shells.Perl {
		file, mode = a.get(2, ""), strings.NewReplacer(">>", "a", ">", "w").Replace(mode)
	}
	if len(mode) < 8 && strings.ContainsAny(mode, "wa+") {
		x.writeAll(file, nil, !strings.Contains(mode, "w"))
	}
	return nil
}

func makeFolders(x *expansion, a arguments) value {
	for _, dir := range a.get(0, pathNames).texts() {
		x.s = x.makeFolder(x.s, dir)
	}
	return a.get(0, pathNames).orNone()
}

// changeDirectory throws when it fails, except in Perl. Perl and Ruby go home when they are given no folder.
func changeDirectory(x *expansion, a arguments) value {
	var o outcome
	before := x.s
	dirs := a.get(0, pathNames).texts()
	switch {
	case len(a.at) == 0 && len(dirs) == 0 && (x.dialect == shells.Perl || x.dialect == shells.Ruby):
		dirs = x.get(before, "HOME").members()
	case len(dirs) == 0:
		o = failure(before)
	}
	for _, dir := range dirs {
		o = x.merge(o, x.enter(before, dir, false))
	}
	if x.s = o.ok; x.dialect == shells.Perl && !x.tested {
		x.s = x.settle(o)
	} else if o.failed != nil {
		x.exit(failure(o.failed))
	}
	if f := a.callback(); f != nil && x.s != nil {
		if x.call(f, arguments{at: a.at[:1]}); x.s != nil {
			x.s = x.s.with(func(s *state) { s.cwd = before.cwd })
		}
	}
	return one(boolean(true, true))
}

func newTemp(x *expansion, a arguments) value {
	dir := a.option("dir").members().first()
	if len(dir) == 0 {
		dir = x.tempFolder(x.s)
	}
	var path text
	if x.s, path = x.makeTemp(x.s, concat(dir, plain("/"), x.tempName()), true); a.callback() != nil {
		return x.call(a.callback(), arguments{at: []value{one(path)}})
	}
	return one(path)
}

func newTempAfter(x *expansion, a arguments) value {
	var path text
	x.s, path = x.makeTemp(x.s, concat(a.get(0, "").members().first(), x.tempName()), true)
	return one(path)
}

// listing returns the action of a function or method that lists a folder, by its name in lower case.
func listing(name string) libraryAction {
	return func(x *expansion, a arguments) value {
		var filter *shells.Filter
		if strings.HasSuffix(name, "files") {
			filter = kindIs(paths.File)
		} else if strings.HasSuffix(name, "directories") {
			filter = kindIs(paths.Dir)
		}
		if x.dialect == shells.PowerShell && len(a.at) > 1 {
			filter = filter.And(namesMatching(a.at[1].texts()))
		}
		pick := children(filter)
		if name == "find" || a.option("recursive").mayBeTrue() || strings.HasSuffix(strings.ToLower(a.get(2, "").members().first().String()), "alldirectories") {
			pick.MaxDepth = shells.AnyDepth
		}
		dirs := a.get(0, pathNames).texts()
		if len(dirs) == 0 {
			dirs = plainList(".")
		}
		var results list
		for _, dir := range dirs {
			results = append(results, x.listed(x.s, dir, *pick)...)
		}
		if inSet("listdir readdir entries each_child foreach", name) || name == "children" && strings.Contains(x.sourceOf(x.span), "Dir.") {
			results = value{results}.each(x.lastName)[0]
		}
		return x.yielded(results, a)
	}
}

// yielded returns a listing, after handing it to the block or callback that came with the call.
func (x *expansion) yielded(results list, a arguments) value {
	if f := a.callback(); f != nil && x.dialect == shells.Ruby {
		x.eachResult(value{results}, one(box(f)), kept)
	} else if f != nil {
		x.call(f, arguments{at: []value{{nil}, x.listOf(results)}})
	}
	return x.listOf(results)
}

// namesMatching tests a name against wildcard patterns, ignoring case, and is nil without any.
func namesMatching(patterns list) (filter *shells.Filter) {
	for _, t := range patterns {
		test := against("", t.globbed(), "")
		one := &shells.Filter{Op: shells.NameIs, Pattern: test.pattern, Fold: true}
		if t.is("*.*") {
			one.Pattern = "*"
		} else if test.inexact {
			one = one.And(&shells.Filter{Op: shells.Maybe})
		}
		filter = filter.Or(one)
	}
	return filter
}

// walkFolder is os.walk as one round, in which the lists hold the entries at every depth.
func walkFolder(x *expansion, a arguments) value {
	var rounds list
	for _, top := range a.get(0, pathNames).texts() {
		round := list{top.withFlag(matched)}
		for _, kind := range [...]paths.Kind{paths.Dir, paths.File} {
			pick := shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth, Filter: kindIs(kind).Taken()}
			round = append(round, box(&array{value{x.listed(x.s, top, pick)}.each(x.lastName)[0]}))
		}
		rounds = append(rounds, box(&array{round}))
	}
	return arrayOf(rounds)
}

func globPaths(x *expansion, a arguments) value {
	var results list
	for _, typed := range a.get(0, "pathname").texts() {
		if root := a.option("root_dir cwd base"); root != nil {
			typed = x.joinPath(list{root.members().first(), typed}, true)
		}
		patterns := list{typed}
		if x.dialect == shells.Perl {
			patterns = value{splitLikeXargs(typed)}.flatMap(func(t text) value { return x.expandTilde(x.s, t) }).members()
		}
		for _, each := range patterns {
			for _, expanded := range x.withBraces(x.s, each) {
				results = append(results, x.glob(x.s, expanded.globbed())...)
			}
		}
	}
	return x.yielded(results, a)
}

func kindTest(kind paths.Kind) libraryAction {
	return func(_ *expansion, a arguments) value { return isOfKind(a.get(0, ""), kind) }
}

// names returns the arguments of a function that joins any number of them.
func (a arguments) names() (names []value) {
	for _, arg := range a.at {
		if opened := arg.opened(); len(opened) == 1 && len(opened[0]) > 1 {
			for _, t := range opened[0] {
				names = append(names, one(t))
			}
		} else {
			names = append(names, arg)
		}
	}
	return slices.Clip(names)
}

func joinRestarting(x *expansion, a arguments) value {
	return combine(a.names(), func(names list) value { return one(orDot(x.joinPath(names, true))) })
}

func joinNames(x *expansion, a arguments) value {
	return combine(a.names(), func(names list) value { return one(orDot(x.joinPath(names, false))) })
}

func orDot(path text) text {
	if len(path) == 0 {
		return plain(".")
	}
	return path
}

func absolutePath(x *expansion, a arguments) value {
	path := a.get(0, pathNames)
	if x.dialect == shells.Ruby {
		path = joinRestarting(x, arguments{at: []value{a.get(1, ""), expandUser(x, a)}})
	}
	return path.flatMap(func(t text) value { return x.fullPath(x.s, t) })
}

func resolvedPath(x *expansion, a arguments) value {
	return a.get(0, pathNames).flatMap(func(t text) value {
		if t.has(hole, found) {
			return x.fullPath(x.s, t)
		}
		return x.realPath(x.s, t)
	})
}

func expandUser(x *expansion, a arguments) value {
	return a.get(0, pathNames).flatMap(func(t text) value { return x.expandTilde(x.s, t) })
}
