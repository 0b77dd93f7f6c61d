package analyze

import (
	"slices"
	"strconv"
	"strings"

	"rmguard/shells/paths"
)

// folderStack is the variable that holds what pushd has saved.
const folderStack = "$(folders)"

func changeFolder(e *evaluator, c call) (o outcome) {
	flags := leadingOptions(c.args, "")
	if c.name == "popd" {
		return e.popFolder(c.s)
	}
	var dests value
	switch dest := flags.operands.first(); {
	case len(flags.operands) == 0 && c.name != "pushd":
		dests = e.get(c.s, "HOME")
	case len(flags.operands) == 0 || c.name == "pushd" && strings.HasPrefix(dest.lead(), "+"):
		dests = one(unknown("the folder stack"))
	case dest.is("-"):
		dests = e.get(c.s, "OLDPWD")
	case dest.mayVanish() && c.name != "pushd" && e.script == "":
		dests = one(dest).or(e.get(c.s, "HOME"))
	default:
		dests = one(dest)
	}
	for _, dest := range dests.members() {
		o = e.merge(o, e.enter(c.s, dest, flags.has("-P")))
	}
	if len(flags.operands) > 1 { // an unquoted space: bash refuses, dash takes the first
		o.failed = c.s
	}
	if o.ok != nil && c.name == "pushd" {
		o.ok = e.pushFolder(o.ok, c.s.cwd)
	}
	return o
}

func (e *evaluator) pushFolder(s *state, cwd []text) *state {
	stack, _ := s.vars.get(folderStack)
	var pushed value
	for _, saved := range stack.value.orNone() {
		for _, dir := range cwd {
			pushed = pushed.or(value{append(slices.Clip(saved), dir)})
		}
	}
	return s.bind(folderStack, variable{value: pushed})
}

func (v value) orNone() value {
	if v == nil {
		return value{nil}
	}
	return v
}

func (e *evaluator) popFolder(s *state) (o outcome) {
	stack, _ := s.vars.get(folderStack)
	for _, saved := range stack.value.orNone() {
		last := len(saved) - 1
		if last < 0 || saved[last].flagged(unset) {
			o = e.merge(o, failure(s))
			continue
		}
		popped := s.bind(folderStack, variable{value: value{saved[:last]}}).with(func(s *state) { s.cwd = []text{saved[last]} })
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
	e.spend(len(s.cwd) * len(s.cwd) / 16)
	var cwd value
	dests := list{dest}
	switch {
	case dest.has(found):
		e.neededNames = true
		dests = list{concat(e.folderOf(dest), plain("/"), someName("each result"))}
	case dest.mayBeEmpty():
		if dests[0] = dest.notEmpty(); e.script == "" {
			cwd = alternatives(s.cwd)
		}
	}
	for _, from := range s.cwd {
		cwd = cwd.or(one(e.absolute(from, dests[0])))
	}
	after := s.bind("OLDPWD", variable{value: alternatives(s.cwd)}).bind("PWD", variable{}).with(func(s *state) { s.cwd = cwd.members() })

	certain := true
	for i, dir := range after.cwd {
		places := e.locate(s, dir, true)
		exists := len(places) == 1 && places[0].Kind == paths.Dir
		if exists && physical && e.container == nil {
			after.cwd[i] = plain(places[0].Path)
		}
		doubted := e.script != "" && (s.busy || len(places) == 0 || exists)
		certain = certain && (exists && e.isSure(s, places[0].Path) || doubted || dir.isMany() || dest.has(found) || e.container != nil && places == nil)
	}
	if dest.has(wildcard) {
		e.neededNames = true
		members, _ := e.matches(s, dest, 1)
		certain = len(members) > 0
	}
	return outcome{after, verdict(s, false, !certain).failed}
}

// absolute joins a path to a folder by text, as cd does: link/.. is the folder that holds the link.
func (e *evaluator) absolute(from, dest text) text {
	if e.os == paths.Windows && e.container == nil && dest[0].kind == literal {
		if e.dialect.IsPOSIX() {
			dest = concat(plain(paths.FromGitBash(e.Machine, dest.lead())), dest[1:])
		}
		if dir, known := from.path(); e.isRooted(dest) && !e.os.IsAbs(dest.lead()) && known && dest.lead()[0] <= '\\' && !strings.Contains(dest.lead(), ":") {
			dest = concat(plain(strings.TrimSuffix(e.os.Root(dir), "/")), dest)
		} else if e.isRooted(dest) && !e.os.IsAbs(dest.lead()) {
			dest = concat(plain(paths.Resolve(e.Machine, e.Cwd, dest.lead(), false).Path), dest[1:])
		}
	}
	if !e.isRooted(dest) && dest[0].kind != hole {
		dest = concat(from, plain("/"), dest)
	}
	if typed, known := dest.known(); known && e.container == nil {
		return derived(e.os.Clean(typed), dest)
	}
	var names list
	for i, name := range dest.split(e.separators()) {
		switch last := len(names) - 1; {
		case i > 0 && (len(name) == 0 || name.is(".")):
		case name.is("..") && last >= 0 && !names[last].has(hole) && !names[last].is(".."):
			names = names[:max(last, 1)]
		default:
			names = append(names, name)
		}
	}
	if len(names) == 1 && !names[0].has(hole) {
		names = append(names, nil)
	}
	return names.join("/")
}

func pwd(e *evaluator, c call) outcome {
	if getopt(c.args, "").has("-P") {
		return success(e.printValue(c.s, e.realPath(c.s, plain("."))))
	}
	return success(e.printValue(c.s, alternatives(c.s.cwd)))
}

func mkdir(e *evaluator, c call) outcome {
	o, s := getopt(c.args, "-m --mode"), c.s
	for _, dir := range o.operands {
		if o.has("-p --parents") || e.isFolder(s, e.dirName(dir)) {
			s = e.makeFolder(s, dir)
		}
	}
	if o.has("-p --parents") {
		return success(s)
	}
	return either(s)
}

func mktemp(e *evaluator, c call) outcome {
	o := getopt(c.args, "-p --suffix")
	template := o.operands.first()
	dir, _ := o.value("-p --tmpdir")
	if len(dir) == 0 && (len(template) == 0 || o.has("-t --tmpdir")) {
		dir = e.tempFolder(c.s)
	}
	suffix, _ := o.value("--suffix")
	if len(dir) > 0 {
		template = concat(dir, plain("/"), template)
	}
	s, path := e.makeTemp(c.s, concat(template.trimRight("X"), e.tempName(), suffix), o.has("-d --directory"))
	return success(e.print(s, path))
}

func (e *evaluator) tempFolder(s *state) text {
	for _, name := range [...]string{"TMPDIR", "TEMP", "TMP"} {
		if dir := e.get(s, name).members().first(); len(dir) > 0 && !dir.has(hole) && (name == "TMPDIR" || e.os == paths.Windows) {
			return dir.trimRight(`/\`)
		}
	}
	return plain("/tmp")
}

// tempName is a name that nothing else has.
func (e *evaluator) tempName() text {
	e.serial++
	return uniqueText("temp" + strconv.Itoa(e.serial))
}

// makeTemp records a new temp file or folder. Its name is safe to delete even in a folder that is not known, so then
// it is taken to be in the temp folder.
func (e *evaluator) makeTemp(s *state, path text, isFolder bool) (*state, text) {
	if path.has(hole) {
		path = concat(e.tempFolder(s), plain("/"), e.tempName())
	}
	if isFolder {
		return e.makeFolder(s, path), path
	}
	return e.recordWrite(s, path, nil, false), path
}
