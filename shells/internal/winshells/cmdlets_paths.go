package winshells

import (
	"slices"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/languages"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/paths"
)

func joinPathCmdlet(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	return flow.Success(e.PrintValue(c.s, givenOrPiped(e, c, "path").FlatMap(func(dir sym.Text) sym.Value {
		names := languages.Arguments{At: []sym.Value{sym.One(dir), c.Get("childpath"), c.Get("additionalchildpath")}}.Names()
		return sym.Combine(names, func(names sym.List) sym.Value { return sym.One(e.JoinPath(names, false)) })
	})))
}

func splitPath(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	given := givenOrPiped(e, c, "path")
	if c.Get("literalpath") != nil {
		given = c.Get("literalpath")
	}
	return flow.Success(e.PrintValue(c.s, given.Each(func(t sym.Text) sym.Text {
		t = e.LocalPath(t)
		stem, extension := track.SplitExtension(e.LastName(t))
		switch {
		case c.on("leaf"):
			return e.LastName(t)
		case c.on("leafbase"):
			return stem
		case c.on("extension"):
			return extension
		case c.on("qualifier") && e.IsRooted(t):
			return t.Split(e.Separators())[0]
		case c.on("qualifier"), c.on("noqualifier"), c.on("isabsolute"):
			return sym.Unknown(e.SourceOf(e.Span))
		}
		return e.DirName(t)
	})))
}

// testPath can go either way, since the disk may change before it runs.
func testPath(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	typed := items(e, c)
	result := sym.One(sym.Boolean(true, true))
	if kind := c.Get("pathtype").Members().First(); kind.Is("Container") {
		result = languages.IsOfKind(sym.Value{typed}, paths.Dir)
	} else if kind.Is("Leaf") {
		result = languages.IsOfKind(sym.Value{typed}, paths.File)
	}
	return flow.Success(e.PrintValue(c.s.Remember(flow.TestedPath, sym.Value{typed}), result))
}

// setLocation is sure to succeed for the folder that Test-Path has just been asked about.
func setLocation(e *eval.Evaluator, c cmdletCall) (o flow.Outcome) {
	given := slices.Concat(c.Get("path").Members(), c.Get("literalpath").Members())
	dests := items(e, c)
	switch {
	case given.First().Is("-"):
		dests = e.Get(c.s, "OLDPWD").Members()
	case providerOf(given.First()) != "": // relative paths there name no files
		elsewhere := sym.Concat(e.TempFolder(c.s), sym.Plain("/"), e.TempName())
		return flow.Success(e.Enter(c.s, elsewhere, false).OK)
	case len(dests) == 0:
		o = flow.Success(c.s)
		dests = e.Home(c.s).Members() // 5.1 stays, and 7 goes home
	}
	tested := c.s.Recall(flow.TestedPath)
	for _, dest := range dests {
		entered := e.Enter(c.s, dest, false)
		if tested.Same(sym.One(dest)) {
			entered.Failed = nil
		}
		o = e.Merge(o, entered)
	}
	return stopOnError(e, c, o)
}

func pushLocation(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	o := flow.Success(c.s)
	if len(items(e, c)) > 0 {
		o = setLocation(e, c)
	}
	if o.OK != nil {
		o.OK = e.PushFolder(o.OK, c.s.Cwd)
	}
	return o
}
