package languages

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// pathNames are what the libraries call a path that is given by name.
const pathNames = "path src file name top"

func makeFolders(x *eval.Expansion, a Arguments) sym.Value {
	for _, dir := range a.get(0, pathNames).Texts() {
		x.State = x.MakeFolder(x.State, dir)
	}
	return a.get(0, pathNames).OrNone()
}

// changeDirectory throws when it fails, except in Perl. Perl and Ruby go home when they are given no folder.
func changeDirectory(x *eval.Expansion, a Arguments) sym.Value {
	var o flow.Outcome
	before := x.State
	dirs := a.get(0, pathNames).Texts()
	defaultsToHome := x.Dialect == shells.Perl || x.Dialect == shells.Ruby
	switch {
	case len(a.At) == 0 && len(dirs) == 0 && defaultsToHome:
		dirs = x.Get(before, "HOME").Members()
	case len(dirs) == 0:
		o = flow.Failure(before)
	}
	for _, dir := range dirs {
		o = x.Merge(o, x.Enter(before, dir, false))
	}
	x.State = o.OK
	if x.Dialect == shells.Perl && !x.Tested {
		x.State = x.Settle(o)
	} else if o.Failed != nil {
		x.Exit(flow.Failure(o.Failed))
	}
	if f := a.callback(); f != nil && x.State != nil {
		call(x, f, Arguments{At: a.At[:1]})
		if x.State != nil {
			x.State = x.State.With(func(s *flow.State) { s.Cwd = before.Cwd })
		}
	}
	return sym.One(sym.Boolean(true, true))
}

func newTemp(x *eval.Expansion, a Arguments) sym.Value {
	dir := a.option("dir").Members().First()
	if len(dir) == 0 {
		dir = x.TempFolder(x.State)
	}
	var path sym.Text
	x.State, path = x.MakeTemp(x.State, sym.Concat(dir, sym.Plain("/"), x.TempName()), true)
	if a.callback() != nil {
		return call(x, a.callback(), Arguments{At: []sym.Value{sym.One(path)}})
	}
	return sym.One(path)
}

func newTempAfter(x *eval.Expansion, a Arguments) sym.Value {
	var path sym.Text
	x.State, path = x.MakeTemp(x.State, sym.Concat(a.get(0, "").Members().First(), x.TempName()), true)
	return sym.One(path)
}

// listing returns the action of a function or method that lists a folder, by its name in lower case.
func listing(name string) libraryAction {
	return func(x *eval.Expansion, a Arguments) sym.Value {
		var filter *shells.Filter
		if strings.HasSuffix(name, "files") {
			filter = filters.Kind(paths.File)
		} else if strings.HasSuffix(name, "directories") {
			filter = filters.Kind(paths.Dir)
		}
		if x.Dialect == shells.PowerShell && len(a.At) > 1 {
			filter = filter.And(track.NamesMatching(a.At[1].Texts()))
		}
		pick := filters.Children(filter)
		searchOption := strings.ToLower(a.get(2, "").Members().First().String()) // of .NET
		if name == "find" || a.option("recursive").MayBeTrue() || strings.HasSuffix(searchOption, "alldirectories") {
			pick.MaxDepth = shells.AnyDepth
		}
		dirs := a.get(0, pathNames).Texts()
		if len(dirs) == 0 {
			dirs = sym.PlainList(".")
		}
		var results sym.List
		for _, dir := range dirs {
			results = append(results, x.SearchWithFullPaths(x.State, dir, *pick)...)
		}
		// Ruby's Dir.children gives names, and Pathname's children gives paths.
		isOfDir := name == "children" && strings.Contains(x.SourceOf(x.Span), "Dir.")
		if isOfDir || wordset.Has("listdir readdir entries each_child foreach", name) {
			results = sym.Value{results}.Each(x.LastName)[0]
		}
		return yielded(x, results, a)
	}
}

// yielded returns a listing, after handing it to the block or callback that came with the call.
func yielded(x *eval.Expansion, results sym.List, a Arguments) sym.Value {
	if f := a.callback(); f != nil && x.Dialect == shells.Ruby {
		eachResult(x, sym.Value{results}, sym.One(sym.Box(f)), KeptByTest)
	} else if f != nil {
		call(x, f, Arguments{At: []sym.Value{{nil}, listOf(x.Evaluator, results)}})
	}
	return listOf(x.Evaluator, results)
}

// walkFolder is os.walk as one round, in which the lists hold the entries at every depth.
func walkFolder(x *eval.Expansion, a Arguments) sym.Value {
	var rounds sym.List
	for _, top := range a.get(0, pathNames).Texts() {
		round := sym.List{top.WithFlag(sym.Matched)}
		for _, kind := range [...]paths.Kind{paths.Dir, paths.File} {
			pick := shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth, Filter: filters.Kind(kind).Taken()}
			round = append(round, sym.Box(&sym.Array{Items: sym.Value{x.SearchWithFullPaths(x.State, top, pick)}.Each(x.LastName)[0]}))
		}
		rounds = append(rounds, sym.Box(&sym.Array{Items: round}))
	}
	return sym.ArrayOf(rounds)
}

// globPaths keeps each pattern as a search, which the tests in a loop over it can narrow.
func globPaths(x *eval.Expansion, a Arguments) sym.Value {
	var results sym.List
	for _, typed := range a.get(0, "pathname").Texts() {
		if root := a.option("root_dir cwd base"); root != nil {
			typed = x.JoinPath(sym.List{root.Members().First(), typed}, true)
		}
		patterns := sym.List{typed}
		if x.Dialect == shells.Perl {
			patterns = sym.Value{eval.SplitLikeXargs(typed)}.FlatMap(func(t sym.Text) sym.Value { return x.ExpandTilde(x.State, t) }).Members()
		}
		for _, each := range patterns {
			for _, expanded := range x.WithBraces(x.State, each) {
				results = append(results, x.Glob(x.State, expanded.Globbed())...)
			}
		}
	}
	return yielded(x, results, a)
}

func kindTest(kind paths.Kind) libraryAction {
	return func(_ *eval.Expansion, a Arguments) sym.Value { return IsOfKind(a.get(0, ""), kind) }
}

// Names returns the arguments of a function that joins any number of them.
func (a Arguments) Names() (names []sym.Value) {
	for _, arg := range a.At {
		if opened := arg.Opened(); len(opened) == 1 && len(opened[0]) > 1 {
			for _, t := range opened[0] {
				names = append(names, sym.One(t))
			}
		} else {
			names = append(names, arg)
		}
	}
	return slices.Clip(names)
}

// joinRestarting is os.path.join, in which an absolute name drops those before it.
func joinRestarting(x *eval.Expansion, a Arguments) sym.Value {
	return sym.Combine(a.Names(), func(names sym.List) sym.Value { return sym.One(track.OrDot(x.JoinPath(names, true))) })
}

// urlBeside is new URL("../dist", import.meta.url). A file's URL is kept as its path.
func urlBeside(x *eval.Expansion, a Arguments) sym.Value {
	if len(a.At) != 2 || !x.IsRooted(a.At[1].Members().First()) {
		return nil
	}
	return joinRestarting(x, Arguments{At: []sym.Value{a.At[1].Each(x.DirName), a.At[0]}})
}

func joinNames(x *eval.Expansion, a Arguments) sym.Value {
	return sym.Combine(a.Names(), func(names sym.List) sym.Value { return sym.One(track.OrDot(x.JoinPath(names, false))) })
}

func absolutePath(x *eval.Expansion, a Arguments) sym.Value {
	path := a.get(0, pathNames)
	if x.Dialect == shells.Ruby {
		path = joinRestarting(x, Arguments{At: []sym.Value{a.get(1, ""), expandUser(x, a)}})
	}
	return path.FlatMap(func(t sym.Text) sym.Value { return x.FullPath(x.State, t) })
}

func resolvedPath(x *eval.Expansion, a Arguments) sym.Value {
	return a.get(0, pathNames).FlatMap(func(t sym.Text) sym.Value {
		if t.Has(sym.Hole, sym.Found) {
			return x.FullPath(x.State, t)
		}
		return x.RealPath(x.State, t)
	})
}

func expandUser(x *eval.Expansion, a Arguments) sym.Value {
	return a.get(0, pathNames).FlatMap(func(t sym.Text) sym.Value { return x.ExpandTilde(x.State, t) })
}

// perlFind is File::Find, which calls a function for each entry below some folders.
func perlFind(x *eval.Expansion, a Arguments) sym.Value {
	if x.Dialect != shells.Perl || len(a.At) < 2 {
		return nil
	}
	wanted := a.At[0]
	if option := a.option("wanted"); option != nil {
		wanted = option
	}
	pick := shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth, Filter: &shells.Filter{Op: shells.Take}}
	for _, dir := range commandWords(a.At[1:]).Members() {
		for _, entry := range x.SearchWithFullPaths(x.State, dir, pick) {
			if x.State != nil {
				x.State = x.Set(x.State, "$$File.Find.name", sym.One(entry))
				eachResult(x, sym.One(entry), wanted, KeptByTest)
			}
		}
	}
	return sym.Value{nil}
}
