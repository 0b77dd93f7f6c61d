package winshells

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/languages"
	"rmguard/shells/internal/powershell"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/winargs"
)

// piped returns the objects in the pipe, with the lines of a program's output apart.
func piped(e *eval.Evaluator, s *flow.State) (objects sym.List) {
	for _, t := range e.Stdin.Members() {
		t = e.WithFileText(s, t)
		if t.Contains("\n") {
			objects = append(objects, t.TrimRight("\n").Split("\n")...)
		} else {
			objects = append(objects, t)
		}
	}
	return objects
}

// forEachObject runs its block once for a search, which the tests in the block narrow.
func forEachObject(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	x := e.Expansion(c.s)
	process := c.Get("process").Or(c.Get("parallel")).Or(c.Get("membername")).Members()
	if name, known := process.First().Known(); known {
		objects := sym.Value{piped(e, c.s)}
		result := languages.Method(&x, syntax.Word{}, objects, name, languages.Arguments{At: []sym.Value{{process[min(1, len(process)):]}}})
		if result == nil && x.State != nil {
			result = languages.Member(&x, objects, name).OrUnknown(e.SourceOf(e.Span))
		}
		return flow.Either(e.PrintValue(x.State, result))
	}
	run := func(blocks sym.List, item sym.Value, s *flow.State) *flow.State {
		for _, t := range blocks {
			if block := sym.Unbox[*flow.Function](t); block != nil {
				s = e.Settle(runBlock(e, block, item, s))
			}
		}
		return s
	}
	objects := piped(e, c.s)
	if e.Stdin == nil {
		objects = sym.List{c.Get("inputobject").Members().First()}
	}
	s := e.EachItem(objects, run(c.Get("begin").Members(), sym.Value{nil}, c.s), func(item sym.Text, s *flow.State) *flow.State {
		return run(process, sym.One(item.NotEmpty()), s)
	})
	return flow.Either(run(c.Get("end").Members(), sym.Value{nil}, s))
}

// whereObject turns its short form, -Property x -eq y, into the block that it stands for.
func whereObject(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	property := c.Get("property").Or(c.Get("filterscript")).Members().First()
	block := sym.Unbox[*flow.Function](property)
	s := c.s
	if block == nil {
		test := syntax.Operate(e.Span, syntax.Member, syntax.Variable(e.Span, "$_"), syntax.Text(property.Argument()))
		for _, key := range c.Keys {
			if compared, ok := powershell.Compare(key, test, syntax.Variable(e.Span, "$(value)")); ok {
				test = compared
			} else if key == "not" {
				test = syntax.Operate(e.Span, syntax.Negate, test)
			}
		}
		block = &flow.Function{Function: &syntax.Function{Body: &syntax.Expression{Span: e.Span, Value: test, Use: syntax.Print}}, Origin: e.Origin}
		s = e.Set(s, "$(value)", c.Get("value").OrNone())
	}
	var passed sym.List
	for _, item := range piped(e, s) {
		o, printed := e.Capture(s, func(s *flow.State) flow.Outcome { return runBlock(e, block, sym.One(item), s) })
		s = e.Join(s, e.Settle(o))
		passed = append(passed, languages.KeptByTest(item, printed.OK.Or(printed.Failed))...)
	}
	return flow.Success(e.Print(s, passed...))
}

// selectObject keeps every object, since which ones come first is not known.
func selectObject(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	if name, known := c.Get("expandproperty").Members().First().Known(); known && name != "" {
		x := e.Expansion(c.s)
		return flow.Success(e.PrintValue(c.s, languages.Member(&x, e.Stdin.OrNone(), name).OrUnknown(e.SourceOf(e.Span))))
	}
	isCalculated := func(property sym.Text) bool { return sym.Unbox[*sym.Record](property) != nil }
	if properties := c.Get("property").Texts(); slices.ContainsFunc(properties, isCalculated) && !properties.Join("").Contains("*") {
		return flow.Success(e.EachItem(piped(e, c.s), c.s, func(item sym.Text, s *flow.State) *flow.State {
			return e.Print(s, sym.Box(selectedFrom(e, s, item, properties)))
		}))
	}
	return flow.Success(e.PrintInput(c.s))
}

// selectedFrom makes the object with these properties of an item, each a name or @{Name = ...; Expression = {...}}.
func selectedFrom(e *eval.Evaluator, s *flow.State, item sym.Text, properties sym.List) *sym.Record {
	selected := &sym.Record{}
	x := e.Expansion(s)
	for _, property := range properties {
		name := property.Argument()
		v := languages.Member(&x, sym.One(item), property.Argument())
		if calculated := sym.Unbox[*sym.Record](property); calculated != nil {
			for i, key := range calculated.Keys {
				given := calculated.Values[i].Members().First()
				if block := sym.Unbox[*flow.Function](given); block != nil {
					_, printed := e.Capture(s, func(s *flow.State) flow.Outcome { return runBlock(e, block, sym.One(item), s) })
					v = printed.OK
				} else if !strings.HasPrefix(strings.ToLower(key), "e") {
					name = given.Argument()
				}
			}
		}
		selected = selected.With(name, v.OrUnknown(name))
	}
	return selected
}

// compareObject prints some of the objects on each side.
func compareObject(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	var differing sym.List
	for _, item := range slices.Concat(c.Get("referenceobject").Texts(), givenOrPiped(e, c, "differenceobject").Texts()) {
		differing = append(differing, e.SomeOf(c.s, item)...)
	}
	return flow.Success(e.Print(c.s, differing...))
}

func invokeExpression(e *eval.Evaluator, c cmdletCall) (o flow.Outcome) {
	given := givenOrPiped(e, c, "command")
	input := e.Stdin
	e.Stdin = nil
	for _, code := range given.Lines().Members() {
		if i := code.Index(sym.Hole); i >= 0 && !code.Flagged(sym.FileText) {
			e.Unreadable(code.String(), "`Invoke-Expression` is given `"+code[i].Text+"`, which cannot be worked out")
		}
		o = e.Merge(o, e.RunText(shells.PowerShell, code, c.s))
	}
	e.Stdin = input
	return o
}

// invokeCommand follows only a block that runs on this machine.
func invokeCommand(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	block := sym.Unbox[*flow.Function](c.Get("scriptblock").Members().First())
	if block == nil || slices.ContainsFunc(c.Keys, func(key string) bool { return isRemote([]psArgument{{name: "-" + key}}) }) {
		return eval.UnknownProgram(e, eval.Call{State: c.s})
	}
	return languages.RunFunction(e, block, bindByName(block.Params, asTyped(c.Get("argumentlist").Or(c.Get("args")).Members())), c.s, true)
}

// startProcess joins its arguments with spaces, and adds no quotes.
func startProcess(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	e.Subshell(c.s, func(s *flow.State) (o flow.Outcome) {
		for _, dir := range c.Get("workingdirectory").Members() {
			s = e.Enter(s, filePaths(e, c.s, dir).First(), false).OK
		}
		program := c.Get("filepath").Each(winargs.Quoted)
		args := c.Get("argumentlist").Or(c.Get("args"))
		for _, line := range sym.Concatenated(program, sym.One(sym.Plain(" ")), args) {
			o = e.Merge(o, runCommandLine(e, line.First(), s))
		}
		return o
	})
	return eval.UnknownProgram(e, eval.Call{State: c.s})
}

func newObject(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	name := languages.LibraryName(c.Get("typename").Or(c.Get("comobject")).Members().First().String())
	switch {
	case name == "io.directoryinfo" || name == "io.fileinfo":
		return flow.Success(e.PrintValue(c.s, c.Get("argumentlist").OrNone()))
	case strings.HasPrefix(name, "collections."):
		return flow.Success(c.s)
	}
	return flow.Success(e.PrintValue(c.s, languages.Global(e, c.s, name)))
}

func setVariable(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	return flow.Success(e.Set(c.s, "$"+strings.ToLower(c.Get("name").Members().First().Argument()), givenOrPiped(e, c, "value")))
}

func setAlias(_ *eval.Evaluator, c cmdletCall) flow.Outcome {
	return flow.Success(c.s.Remember(flow.AliasOf(strings.ToLower(c.Get("name").Members().First().Argument())), c.Get("value")))
}

func invokePester(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	s, drive := e.NewTempFolder(c.s)
	for _, file := range items(e, c) {
		runPowerShellFile(e, file, nil, e.Set(s, "$testdrive", sym.One(drive)), true)
	}
	return eval.UnknownProgram(e, eval.Call{State: c.s})
}

// pesterBlock runs a block of tests where it stands, unless the file mocks the deletes.
func pesterBlock(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	s := c.s
	for _, arg := range c.Get("blocks").Members() {
		if block := sym.Unbox[*flow.Function](arg); block != nil && !c.on("skip") && !strings.Contains(e.Source, "Mock Remove-Item") {
			s = cmp.Or(e.Settle(runBlock(e, block, sym.Value{nil}, s)), s)
		}
	}
	return flow.Either(s)
}

// getRandom picks from the pipe, or else makes a number.
func getRandom(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	if e.Stdin != nil {
		return flow.Success(e.PrintInput(c.s))
	}
	return flow.Success(e.Print(c.s, sym.UniqueText("random")))
}

func getDate(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	format := c.Get("format").Or(c.Get("uformat")).Members().First()
	return flow.Success(e.Print(c.s, track.DateIn(format.String(), c.Get("date") == nil)))
}
