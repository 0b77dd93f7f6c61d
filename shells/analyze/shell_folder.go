package analyze

import (
	"slices"
	"strings"

	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/paths"
)

// changeFolder goes home when it gets no folder, which an empty $DIR without quotes also means.
func changeFolder(e *evaluator, c call) (o outcome) {
	flags := getopt.Leading(c.args, "")
	if c.name == "popd" {
		return e.popFolder(c.s)
	}
	var dests value
	switch dest := flags.Operands.First(); {
	case len(flags.Operands) == 0 && c.name != "pushd":
		dests = e.get(c.s, "HOME")
	case len(flags.Operands) == 0 || c.name == "pushd" && strings.HasPrefix(dest.Lead(), "+"):
		dests = sym.One(sym.Unknown("the folder stack"))
	case dest.Is("-"):
		dests = e.get(c.s, "OLDPWD")
	case dest.MayVanish() && c.name != "pushd" && e.script == "":
		dests = sym.One(dest).Or(e.get(c.s, "HOME"))
	default:
		dests = sym.One(dest)
	}
	for _, dest := range dests.Members() {
		o = e.merge(o, e.enter(c.s, dest, flags.Has("-P")))
	}
	if len(flags.Operands) > 1 { // an unquoted space: bash refuses, dash takes the first
		o.failed = c.s
	}
	if o.ok != nil && c.name == "pushd" {
		o.ok = e.pushFolder(o.ok, c.s.cwd)
	}
	return o
}

func (e *evaluator) pushFolder(s *state, cwd []text) *state {
	stack := s.recall(folderStack)
	var pushed value
	for _, saved := range stack.OrNone() {
		for _, dir := range cwd {
			pushed = pushed.Or(value{append(slices.Clip(saved), dir)})
		}
	}
	return s.remember(folderStack, pushed)
}

func (e *evaluator) popFolder(s *state) (o outcome) {
	stack := s.recall(folderStack)
	for _, saved := range stack.OrNone() {
		last := len(saved) - 1
		if last < 0 || saved[last].Flagged(sym.Unset) {
			o = e.merge(o, failure(s))
			continue
		}
		popped := s.remember(folderStack, value{saved[:last]}).with(func(s *state) { s.cwd = []text{saved[last]} })
		o = e.merge(o, success(popped))
	}
	return o
}

// enter changes the working folder. That certainly succeeds only if the folder exists or the command has made it. A
// script on disk gets the benefit of the doubt once something in it may have made the folder.
func (e *evaluator) enter(s *state, dest text, physical bool) outcome {
	if s == nil || len(dest) == 0 {
		return success(s)
	}
	if filled := e.withHoleFilled(s, dest); len(filled) == 1 {
		dest = orDot(filled[0])
	}
	e.spend(len(s.cwd) * len(s.cwd) / 16)
	var cwd value
	dests := list{dest}
	switch {
	case dest.Has(sym.Found):
		e.neededNames = true
		dests = list{sym.Concat(e.folderOf(dest), sym.Plain("/"), sym.SomeName("each result"))}
	case dest.MayBeEmpty():
		if dests[0] = dest.NotEmpty(); e.script == "" {
			cwd = sym.Alternatives(s.cwd)
		}
	}
	for _, from := range s.cwd {
		cwd = cwd.Or(sym.One(e.absolute(from, dests[0])))
	}
	after := s.bind("OLDPWD", variable{value: sym.Alternatives(s.cwd)}).bind("PWD", variable{})
	after.cwd = cwd.Members() // bind has made a copy

	certain := true
	for i, dir := range after.cwd {
		places := e.locate(s, dir, true)
		exists := len(places) == 1 && places[0].Kind == paths.Dir
		if exists && physical && e.container == nil {
			after.cwd[i] = sym.Plain(places[0].Path)
		}
		doubted := e.script != "" && (s.mayHaveMadeFiles || len(places) == 0 || exists)
		isListed := dir.IsMany() || dest.Has(sym.Found)
		isElsewhere := e.container != nil && places == nil
		isThere := exists && e.isSure(s, places[0].Path)
		if !isThere && !isListed && !isElsewhere && !doubted {
			certain = false
		}
	}
	if dest.Has(sym.Wildcard) {
		e.neededNames = true
		members, _ := e.matches(s, dest, 1)
		certain = len(members) > 0
	}
	return outcome{after, testOutcome(s, false, !certain).failed}
}

// mkdir records the folder, so that a cd to it is sure to succeed.
func mkdir(e *evaluator, c call) outcome {
	o, s := getopt.Read(c.args, "-m --mode"), c.s
	for _, dir := range o.Operands {
		if o.Has("-p --parents") || e.isFolder(s, e.dirName(dir)) {
			s = e.makeFolder(s, dir)
		} else {
			e.noteWrite(s, dir, false)
		}
	}
	if o.Has("-p --parents") {
		return success(s)
	}
	return either(s)
}
