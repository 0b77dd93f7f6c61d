package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/powershell"
	"rmguard/shells/internal/syntax"
)

// piped returns the objects in the pipe, with the lines of a program's output apart.
func (e *evaluator) piped(s *state) (objects list) {
	for _, t := range e.stdin.members() {
		if t = e.withFileText(s, t); t.contains("\n") {
			objects = append(objects, t.trimRight("\n").split("\n")...)
		} else {
			objects = append(objects, t)
		}
	}
	return objects
}

func forEachObject(e *evaluator, c cmdletCall) outcome {
	x := e.expansion(c.s)
	process := c.get("process").or(c.get("parallel")).or(c.get("membername")).members()
	if name, known := process.first().known(); known {
		objects := value{e.piped(c.s)}
		result := x.method(syntax.Word{}, objects, name, arguments{at: []value{{process[min(1, len(process)):]}}})
		if result == nil && x.s != nil {
			result = x.member(objects, name).orUnknown(e.sourceOf(e.span))
		}
		return either(e.printValue(x.s, result))
	}
	run := func(blocks list, item value, s *state) *state {
		for _, t := range blocks {
			if block := unbox[*function](t); block != nil {
				s = e.settle(e.runBlock(block, item, s))
			}
		}
		return s
	}
	objects := e.piped(c.s)
	if e.stdin == nil {
		objects = list{c.get("inputobject").members().first()}
	}
	s := e.eachItem(objects, run(c.get("begin").members(), value{nil}, c.s), func(item text, s *state) *state {
		return run(process, one(item.notEmpty()), s)
	})
	return either(run(c.get("end").members(), value{nil}, s))
}

func whereObject(e *evaluator, c cmdletCall) outcome {
	property := c.get("property").or(c.get("filterscript")).members().first()
	block, s := unbox[*function](property), c.s
	if block == nil {
		test := syntax.Operate(e.span, syntax.Member, syntax.Variable(e.span, "$_"), syntax.Text(property.argument()))
		for _, key := range c.keys {
			if compared, ok := powershell.Compare(key, test, syntax.Variable(e.span, "$(value)")); ok {
				test = compared
			} else if key == "not" {
				test = syntax.Operate(e.span, syntax.Negate, test)
			}
		}
		block = &function{&syntax.Function{Body: &syntax.Expression{Span: e.span, Value: test, Use: syntax.Print}}, e.origin}
		s = e.set(s, "$(value)", c.get("value").orNone())
	}
	var passed list
	for _, item := range e.piped(s) {
		o, printed := e.capture(s, func(s *state) outcome { return e.runBlock(block, one(item), s) })
		s, passed = e.join(s, e.settle(o)), append(passed, kept(item, printed.ok.or(printed.failed))...)
	}
	return success(e.print(s, passed...))
}

// selectObject keeps every object, since which ones come first is not known.
func selectObject(e *evaluator, c cmdletCall) outcome {
	if name, known := c.get("expandproperty").members().first().known(); known && name != "" {
		x := e.expansion(c.s)
		return success(e.printValue(c.s, x.member(e.stdin.orNone(), name).orUnknown(e.sourceOf(e.span))))
	}
	return success(e.printInput(c.s))
}

func invokeExpression(e *evaluator, c cmdletCall) (o outcome) {
	given, input := e.givenOrPiped(c, "command"), e.stdin
	e.stdin = nil
	for _, code := range given.lines().members() {
		if i := code.index(hole); i >= 0 && !code.flagged(fileText) {
			e.unreadable(code.String(), "`Invoke-Expression` is given `"+code[i].text+"`, which cannot be worked out")
		}
		o = e.merge(o, e.runText(shells.PowerShell, code, c.s))
	}
	e.stdin = input
	return o
}

func invokeCommand(e *evaluator, c cmdletCall) outcome {
	block := unbox[*function](c.get("scriptblock").members().first())
	if block == nil || slices.ContainsFunc(c.keys, func(key string) bool { return isRemote([]psArgument{{name: "-" + key}}) }) {
		return unknownProgram(e, call{s: c.s})
	}
	return e.runFunction(block, bindByName(block.Params, asTyped(c.get("argumentlist").or(c.get("args")).members())), c.s, true)
}

// startProcess joins its arguments with spaces, and adds no quotes.
func startProcess(e *evaluator, c cmdletCall) outcome {
	e.subshell(c.s, func(s *state) (o outcome) {
		for _, dir := range c.get("workingdirectory").members() {
			s = e.enter(s, e.filePaths(c.s, dir).first(), false).ok
		}
		for _, line := range concatenated(c.get("filepath").each(quotedForWindows), one(plain(" ")), c.get("argumentlist").or(c.get("args"))) {
			o = e.merge(o, e.runCommandLine(line.first(), s))
		}
		return o
	})
	return unknownProgram(e, call{s: c.s})
}

func newObject(e *evaluator, c cmdletCall) outcome {
	name := canonical(c.get("typename").or(c.get("comobject")).members().first().String())
	switch {
	case name == "io.directoryinfo" || name == "io.fileinfo":
		return success(e.printValue(c.s, c.get("argumentlist").orNone()))
	case strings.HasPrefix(name, "collections."):
		return success(c.s)
	}
	return success(e.printValue(c.s, e.global(c.s, name)))
}

func setVariable(e *evaluator, c cmdletCall) outcome {
	return success(e.set(c.s, "$"+strings.ToLower(c.get("name").members().first().argument()), e.givenOrPiped(c, "value")))
}

func setAlias(_ *evaluator, c cmdletCall) outcome {
	return success(c.s.bind(aliasPrefix+strings.ToLower(c.get("name").members().first().argument()), variable{value: c.get("value")}))
}
