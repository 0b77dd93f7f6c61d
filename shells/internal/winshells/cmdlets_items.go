package winshells

import (
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// providerOf returns the drive of a path that is not a file's, such as "env" or "hkcu", and else "".
func providerOf(t sym.Text) string {
	drive, _, found := strings.Cut(strings.ToLower(t.Lead()), ":")
	const providers = "env alias function variable hkcu hklm hkcr hku registry cert wsman iis"
	drive = drive[strings.LastIndexByte(drive, '\\')+1:]
	if found && wordset.Has(providers, drive) {
		return drive
	}
	return ""
}

// filePaths returns what a path means to the file system's provider.
func filePaths(e *eval.Evaluator, s *flow.State, t sym.Text) sym.List {
	lower := strings.ToLower(t.Lead())
	if i := strings.Index(lower, "filesystem::"); i >= 0 && len(lower) == len(t.Lead()) {
		t = t.After(i + len("filesystem::"))
	} else if strings.HasPrefix(lower, "temp:") {
		t = sym.Concat(e.TempFolder(s), sym.Plain("/"), t.After(len("temp:")))
	} else if providerOf(t) != "" {
		return nil
	}
	if e.OS == paths.Windows && strings.HasPrefix(t.Lead(), `\\?\`) {
		t = t.After(len(`\\?\`)) // its ? is no wildcard
		if strings.HasPrefix(strings.ToUpper(t.Lead()), `UNC\`) {
			t = sym.Concat(sym.Plain(`\`), t.After(len("UNC")))
		}
	}
	return e.ExpandTilde(s, e.LocalPath(t)).Members()
}

// items returns the paths that a cmdlet is given, by name, by place or through the pipe.
func items(e *eval.Evaluator, c cmdletCall) (typed sym.List) {
	given := c.Get("path").Members()
	if c.Get("path") == nil && c.Get("literalpath") == nil {
		for _, object := range e.Stdin.Members() {
			if r := sym.Unbox[*sym.Record](object); r != nil {
				given = append(given, r.Get("path").Or(r.Get("fullname")).Members()...)
			} else {
				given = append(given, e.WithFileText(c.s, object).TrimRight("\n").Split("\n")...)
			}
		}
	}
	for _, t := range given {
		for _, path := range filePaths(e, c.s, t) {
			typed = append(typed, path.Globbed())
		}
	}
	for _, t := range c.Get("literalpath").Members() {
		typed = append(typed, filePaths(e, c.s, t)...)
	}
	return typed
}

// wanted is the test of -Filter and -Include, and selected adds -Exclude.
func (c cmdletCall) wanted() *shells.Filter {
	return track.NamesMatching(c.Get("filter").Members()).And(track.NamesMatching(c.namesFor("include")))
}

// namesFor returns the patterns of -Include or -Exclude. PowerShell 5.1 ignores both beside -LiteralPath.
func (c cmdletCall) namesFor(parameter string) sym.List {
	if c.Get("literalpath") != nil {
		return nil
	}
	return c.Get(parameter).Members()
}

func (c cmdletCall) selected() *shells.Filter {
	if excluded := track.NamesMatching(c.namesFor("exclude")); excluded != nil {
		return c.wanted().And(excluded.Not())
	}
	return c.wanted()
}

// selectedItems applies the filters to the items themselves.
func selectedItems(e *eval.Evaluator, c cmdletCall, typed sym.List) (items sym.List) {
	test := c.selected()
	for _, path := range typed {
		for _, item := range e.Glob(c.s, path) {
			if s := item.LastSearch(); s != nil && test != nil {
				item = item.NarrowedBy(s.First(), test)
			} else if test != nil && nameFails(e, item, test) {
				continue
			}
			items = append(items, item)
		}
	}
	return items
}

// removeItem also clears a variable of the environment, which later steps may then read as empty.
func removeItem(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	s := c.s
	recursive := c.on("recurse") || c.on("rf")
	if c.Get("stream") != nil {
		return flow.Either(s)
	}
	for _, t := range c.Get("path").Members() {
		if providerOf(t) == "env" {
			s = e.Set(s, strings.TrimLeft(t.After(len("env:")).String(), `/\`), sym.Value{nil})
		}
	}
	for _, path := range items(e, c) {
		doomed := sym.List{path}
		mayBeFolder := func() bool { return path.IsMany() || path.Has(sym.Hole) || e.IsFolder(s, path) }
		if recursive && c.wanted() != nil && mayBeFolder() { // then the filters apply at every depth
			doomed = e.SearchBelow(s, path, e.EveryDepth(), c.selected())
		} else if c.selected() != nil {
			doomed = selectedItems(e, c, doomed)
		}
		for _, t := range doomed {
			s = filetools.Delete(e, s, t, shells.Effect{Recursive: recursive})
		}
	}
	return flow.Either(s)
}

func getContent(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	s := c.s
	for _, path := range items(e, c) {
		s = e.Print(s, e.Contents(s, path).Split("\n")...)
	}
	return flow.Either(s)
}

// getChildItem prints a search and lists nothing.
func getChildItem(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	if !e.Captured {
		return flow.Either(c.s)
	}
	dirs := items(e, c)
	s := c.s
	if c.Get("path") == nil && e.Stdin != nil { // items from the pipe are bound to -LiteralPath
		c.Record = *c.With("literalpath", sym.Value{dirs})
	}
	test := c.selected()
	pick := shells.Selection{MinDepth: 1, MaxDepth: 1}
	if c.on("file") || c.on("af") {
		test = test.And(filters.Kind(paths.File))
	} else if c.on("directory") || c.on("ad") {
		test = test.And(filters.Kind(paths.Dir))
	}
	depth, err := strconv.Atoi(c.Get("depth").Members().First().Argument())
	if err == nil && c.Get("include") == nil { // beside which 5.1 ignores -Depth
		pick.MaxDepth = min(depth+1, shells.AnyDepth)
	} else if c.on("recurse") || c.on("s") || c.Get("depth") != nil {
		pick = e.EveryDepth()
	}
	if len(c.Get("path").Members()) == 0 && len(c.Get("literalpath").Members()) == 0 && e.Stdin == nil {
		dirs = sym.PlainList(".") // also for a path that is $null
	}
	for _, dir := range dirs {
		results := sym.List{dir}
		if places := e.Locate(s, dir, true); len(places) != 1 || places[0].Kind != paths.File {
			results = e.SearchBelow(s, track.OrDot(dir), pick, test)
		}
		if c.on("name") {
			results = sym.Value{results}.Each(e.LastName)[0]
		}
		s = e.Print(s, results...)
	}
	return flow.Either(s)
}

func getItem(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	selected := sym.Value{selectedItems(e, c, items(e, c))}
	return flow.Either(e.PrintValue(c.s, selected.FlatMap(func(t sym.Text) sym.Value { return e.FullPath(c.s, t) })))
}

func newTemporaryFile(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	s, path := e.MakeTemp(c.s, sym.Concat(e.TempFolder(c.s), sym.Plain("/"), e.TempName()), false)
	return flow.Success(e.Print(s, path))
}

// selectString prints the files that it may find a match in, which is what the Path of each result is.
func selectString(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	s := c.s
	files := items(e, c)
	readsText := c.Get("path") == nil && c.Get("literalpath") == nil && !files.First().IsMany()
	if c.on("quiet") || readsText {
		return flow.Either(e.PrintUnknown(s))
	}
	for _, file := range files {
		s = e.Print(s, e.SomeFilesIn(s, file, nil, false)...)
	}
	return flow.Either(s)
}

func nameFails(e *eval.Evaluator, item sym.Text, test *shells.Filter) bool {
	name, known := e.BaseName(item).Known()
	return known && !filters.Children(test).Takes(name, paths.File)
}
