package winshells

import (
	"slices"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/texttools"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// cmdlet is a row of PowerShell's command table. Its sets of parameters are in lower case, without dashes.
type cmdlet struct {
	Run        func(e *eval.Evaluator, c cmdletCall) flow.Outcome
	Acts       bool
	positional string // in order; the last one takes what is left over
	valued     string // the other parameters that take a value
	switches   string
}

// cmdletCall is a cmdlet with its arguments bound.
type cmdletCall struct {
	sym.Record
	s *flow.State
}

func (c cmdletCall) on(name string) bool { return c.Get(name).MayBeTrue() }

// CmdletName resolves a built-in alias. Outside Windows some are left to the programs of that name.
func CmdletName(name string, onWindows bool) string {
	const everywhere = "ri:remove-item del:remove-item erase:remove-item rd:remove-item mi:move-item move:move-item " +
		"rni:rename-item ren:rename-item cpi:copy-item copy:copy-item ni:new-item md:mkdir " +
		"clc:clear-content gc:get-content type:get-content gci:get-childitem dir:get-childitem " +
		"gi:get-item rvpa:resolve-path cvpa:convert-path gl:get-location pwd:get-location sl:set-location " +
		"cd:set-location chdir:set-location pushd:push-location popd:pop-location ?:where-object " +
		"where:where-object %:foreach-object foreach:foreach-object select:select-object " +
		"echo:write-output iex:invoke-expression icm:invoke-command saps:start-process sv:set-variable " +
		"set:set-variable nv:set-variable new-variable:set-variable sal:set-alias nal:set-alias " +
		"new-alias:set-alias gcm:get-command group:group-object sls:select-string"
	const windowsOnly = " rm:remove-item rmdir:remove-item mv:move-item cp:copy-item cat:get-content ls:get-childitem " +
		"sort:sort-object write:write-output start:start-process ac:add-content sc:set-content " +
		"tee:tee-object"
	aliases := everywhere
	if onWindows {
		aliases = everywhere + windowsOnly
	}
	for aliases != "" && len(name) < len("new-variable:") {
		var pair string
		pair, aliases, _ = strings.Cut(aliases, " ")
		if alias, full, _ := strings.Cut(pair, ":"); alias == name {
			return full
		}
	}
	return name
}

const (
	selecting = "literalpath lp pspath filter include exclude credential stream"
	writing   = "literalpath lp pspath encoding width filter include exclude inputobject"
)

// runningCmdlets is the part of the table for cmdlets that run other code.
func runningCmdlets(name string) cmdlet {
	switch name {
	case "invoke-expression":
		return cmdlet{Run: invokeExpression, Acts: true, positional: "command"}
	case "invoke-command":
		const valued = "argumentlist args computername cn session vmname hostname containerid credential"
		return cmdlet{Run: invokeCommand, Acts: true, positional: "scriptblock", valued: valued, switches: "nonewscope asjob"}
	case "start-process":
		const valued = "args workingdirectory verb windowstyle redirectstandardoutput redirectstandarderror"
		return cmdlet{
			Run: startProcess, Acts: true, positional: "filepath argumentlist",
			valued:   valued,
			switches: "wait nonewwindow passthru",
		}
	case "foreach-object":
		return cmdlet{
			Run: forEachObject, Acts: true, positional: "process",
			valued: "begin end parallel membername throttlelimit inputobject argumentlist",
		}
	case "describe", "context", "it", "beforeall", "beforeeach", "afterall", "aftereach":
		return cmdlet{Run: pesterBlock, Acts: true, positional: "blocks", valued: "name tag foreach testcases", switches: "skip"}
	case "invoke-pester":
		return cmdlet{Run: invokePester, Acts: true, positional: "path", valued: "output tag configuration", switches: "ci passthru"}
	case "set-alias":
		return cmdlet{Run: setAlias, Acts: true, positional: "name value", valued: "scope option description", switches: "force"}
	}
	return readingCmdlets(name)
}

// readingCmdlets is the part of the table whose output may reach a delete.
func readingCmdlets(name string) cmdlet {
	switch name {
	case "get-childitem":
		const switches = "recurse force file directory name hidden followsymlink ad af s"
		return cmdlet{Run: getChildItem, positional: "path filter", valued: selecting + " depth attributes", switches: switches}
	case "get-item", "resolve-path", "convert-path":
		return cmdlet{Run: getItem, positional: "path", valued: selecting, switches: "force relative"}
	case "get-filehash", "get-acl", "get-itemproperty":
		return cmdlet{Run: getItem, positional: "path", valued: selecting + " algorithm"}
	case "select-string":
		const switches = "list simplematch casesensitive notmatch allmatches quiet raw"
		return cmdlet{Run: selectString, positional: "pattern path", valued: selecting + " encoding context", switches: switches}
	case "get-content":
		return cmdlet{Run: getContent, positional: "path", valued: selecting + " encoding totalcount tail", switches: "raw"}
	case "join-path":
		return cmdlet{Run: joinPathCmdlet, positional: "path childpath additionalchildpath", switches: "resolve"}
	case "split-path":
		const switches = "parent leaf leafbase extension qualifier noqualifier resolve isabsolute"
		return cmdlet{Run: splitPath, positional: "path", valued: "literalpath", switches: switches}
	case "test-path":
		return cmdlet{Run: testPath, positional: "path", valued: selecting + " pathtype", switches: "isvalid"}
	case "get-location":
		return cmdlet{Run: func(e *eval.Evaluator, c cmdletCall) flow.Outcome {
			return flow.Success(e.PrintValue(c.s, sym.Alternatives(c.s.Cwd)))
		}}
	case "set-location":
		return cmdlet{Run: setLocation, positional: "path", valued: "literalpath lp stackname", switches: "passthru"}
	case "push-location":
		return cmdlet{Run: pushLocation, positional: "path", valued: "literalpath lp stackname", switches: "passthru"}
	case "pop-location":
		return cmdlet{Run: func(e *eval.Evaluator, c cmdletCall) flow.Outcome { return e.PopFolder(c.s) }}
	case "where-object":
		const operators = "eq ne like notlike match notmatch in notin contains notcontains gt ge lt le not " +
			"ceq cne clike cmatch ieq ilike imatch"
		return cmdlet{Run: whereObject, positional: "property value", valued: "filterscript", switches: operators}
	case "select-object":
		return cmdlet{Run: selectObject, positional: "property", valued: "expandproperty first last skip skiplast index", switches: "unique"}
	case "sort-object", "out-string", "get-unique", "group-object":
		return cmdlet{Run: func(e *eval.Evaluator, c cmdletCall) flow.Outcome { return flow.Success(e.PrintInput(c.s)) }}
	case "compare-object":
		return cmdlet{
			Run: compareObject, positional: "referenceobject differenceobject",
			valued:   "property",
			switches: "passthru includeequal excludedifferent",
		}
	case "write-output":
		return cmdlet{Run: func(e *eval.Evaluator, c cmdletCall) flow.Outcome {
			return flow.Success(e.PrintValue(c.s, givenOrPiped(e, c, "inputobject")))
		}, positional: "inputobject"}
	case "out-null", "write-host", "write-verbose", "write-warning", "write-debug", "write-information", "out-host",
		"start-sleep", "set-strictmode":
		return cmdlet{Run: func(_ *eval.Evaluator, c cmdletCall) flow.Outcome { return flow.Success(c.s) }}
	case "get-random":
		return cmdlet{Run: getRandom}
	case "get-date", "new-guid":
		return cmdlet{Run: getDate, valued: "format uformat date"}
	case "new-temporaryfile":
		return cmdlet{Run: newTemporaryFile}
	case "new-object":
		return cmdlet{Run: newObject, positional: "typename argumentlist", valued: "comobject"}
	case "set-variable":
		return cmdlet{Run: setVariable, positional: "name value", valued: "scope option", switches: "force"}
	case "get-command":
		return cmdlet{Run: getCommand, positional: "name"}
	}
	return cmdlet{}
}

func getCommand(e *eval.Evaluator, c cmdletCall) flow.Outcome {
	names := c.Get("name").Members()
	if Cmdlets(CmdletName(strings.ToLower(names.First().Lead()), e.OS == paths.Windows)).Run != nil {
		return flow.Success(e.Print(c.s, names[0]))
	}
	return texttools.Which(e, eval.Call{Args: names, State: c.s})
}

const (
	commonValued = "erroraction ea warningaction wa errorvariable ev outvariable ov informationaction progressaction " +
		"pipelinevariable"
	commonSwitches = "whatif wi confirm cf verbose vb debug db"
)

// parameter completes a name that was cut short. PowerShell refuses one that is ambiguous or unknown; here it counts
// as a switch, so that what follows is still judged.
func (row cmdlet) parameter(typed string) (name string, takesValue bool) {
	sets := [...]string{row.switches, commonSwitches, row.positional, row.valued, commonValued}
	for i, set := range sets {
		if wordset.Has(set, typed) {
			return typed, i > 1
		}
	}
	for _, i := range [...]int{0, 2, 3, 1, 4} {
		for name := range strings.SplitSeq(sets[i], " ") {
			if strings.HasPrefix(name, typed) {
				return name, i > 1
			}
		}
	}
	return typed, false
}

// runCmdlet binds the named arguments first, and gives the places that are left to the others.
func runCmdlet(e *eval.Evaluator, row cmdlet, args []psArgument, s *flow.State) flow.Outcome {
	c := cmdletCall{s: s}
	add := func(name string, v sym.Value) {
		if i := slices.Index(c.Keys, name); i >= 0 {
			c.Values[i] = sym.Value{nil}.FollowedBy(c.Values[i]).FollowedBy(v)
		} else {
			c.Keys = append(c.Keys, name)
			c.Values = append(c.Values, v)
		}
	}
	var operands []sym.Value
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg.name == "" {
			operands = append(operands, arg.value)
			continue
		}
		name, takesValue := row.parameter(strings.ToLower(arg.name[1:]))
		if arg.value == nil && takesValue && i+1 < len(args) && args[i+1].name == "" {
			i++
			arg.value = args[i].value
		} else if arg.value == nil {
			arg.value = sym.One(sym.Boolean(true, false))
		}
		if name == "lp" || name == "pspath" {
			name = "literalpath"
		}
		add(name, arg.value)
	}
	places := slices.DeleteFunc(strings.Fields(row.positional), func(name string) bool {
		isGiven := c.Get(name) != nil || name == "path" && c.Get("literalpath") != nil
		return strings.Contains(row.positional, " ") && isGiven
	})
	for i, operand := range operands {
		if len(places) > 0 {
			add(places[min(i, len(places)-1)], operand)
		}
	}
	isDryRun := c.Get("whatif").IsTrue() || c.Get("wi").IsTrue()
	isDryByDefault := row.Acts && c.Get("whatif") == nil && e.Get(s, "$whatifpreference").IsTrue()
	if isDryRun || isDryByDefault || c.Get("?") != nil {
		return flow.Success(s)
	}
	return row.Run(e, c)
}

// givenOrPiped returns a parameter, or without it the objects in the pipe.
func givenOrPiped(e *eval.Evaluator, c cmdletCall, name string) sym.Value {
	if v := c.Get(name); v != nil {
		return v
	}
	return e.Stdin.OrNone()
}

// stopOnError ends the script at a failure if the command or the script has asked for that.
func stopOnError(e *eval.Evaluator, c cmdletCall, o flow.Outcome) flow.Outcome {
	for _, action := range [...]sym.Value{c.Get("erroraction"), c.Get("ea"), e.Get(c.s, "$erroractionpreference")} {
		if action == nil {
			continue
		}
		if len(action) == 1 && strings.EqualFold(action[0].First().Lead(), "stop") {
			e.Exit(flow.Failure(o.Failed))
			return flow.Success(o.OK)
		}
		break
	}
	return o
}
