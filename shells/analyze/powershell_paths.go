package analyze

import (
	"slices"

	"rmguard/shells/paths"
)

func joinPathCmdlet(e *evaluator, c cmdletCall) outcome {
	return success(e.printValue(c.s, e.givenOrPiped(c, "path").flatMap(func(dir text) value {
		names := arguments{at: []value{one(dir), c.get("childpath"), c.get("additionalchildpath")}}.names()
		return combine(names, func(names list) value { return one(e.joinPath(names, false)) })
	})))
}

func splitPath(e *evaluator, c cmdletCall) outcome {
	given := e.givenOrPiped(c, "path")
	if c.get("literalpath") != nil {
		given = c.get("literalpath")
	}
	return success(e.printValue(c.s, given.each(func(t text) text {
		t = e.localPath(t)
		stem, extension := splitExtension(e.lastName(t))
		switch {
		case c.on("leaf"):
			return e.lastName(t)
		case c.on("leafbase"):
			return stem
		case c.on("extension"):
			return extension
		case c.on("qualifier") && e.isRooted(t):
			return t.split(e.separators())[0]
		case c.on("qualifier"), c.on("noqualifier"), c.on("isabsolute"):
			return unknown(e.sourceOf(e.span))
		}
		return e.dirName(t)
	})))
}

// testPath can go either way, since the disk may change before it runs.
func testPath(e *evaluator, c cmdletCall) outcome {
	typed, result := e.items(c), one(boolean(true, true))
	if kind := c.get("pathtype").members().first(); kind.is("Container") {
		result = isOfKind(value{typed}, paths.Dir)
	} else if kind.is("Leaf") {
		result = isOfKind(value{typed}, paths.File)
	}
	return success(e.printValue(c.s.bind(testedPath, variable{value: value{typed}}), result))
}

func setLocation(e *evaluator, c cmdletCall) (o outcome) {
	given := slices.Concat(c.get("path").members(), c.get("literalpath").members())
	dests := e.items(c)
	switch {
	case given.first().is("-"):
		dests = e.get(c.s, "OLDPWD").members()
	case providerOf(given.first()) != "": // relative paths there name no files
		s, elsewhere := e.makeTemp(c.s, unknown(""), true)
		return e.enter(s, elsewhere, false)
	case len(dests) == 0:
		o, dests = success(c.s), e.home(c.s).members() // 5.1 stays, and 7 goes home
	}
	tested, _ := c.s.vars.get(testedPath)
	for _, dest := range dests {
		entered := e.enter(c.s, dest, false)
		if tested.value.same(one(dest)) {
			entered.failed = nil
		}
		o = e.merge(o, entered)
	}
	return e.stopOnError(c, o)
}

func pushLocation(e *evaluator, c cmdletCall) outcome {
	o := success(c.s)
	if len(e.items(c)) > 0 {
		o = setLocation(e, c)
	}
	if o.ok != nil {
		o.ok = e.pushFolder(o.ok, c.s.cwd)
	}
	return o
}
