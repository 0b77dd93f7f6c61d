package analyze

import (
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/paths"
)

// localPath turns a path as PowerShell or cmd take it into one of this machine. Outside Windows a backslash still
// separates names, and a drive is where WSL mounts it.
func (e *evaluator) localPath(t text) text {
	if e.os == paths.Windows && e.container == nil {
		return t
	}
	if lead := t.lead(); len(lead) > 1 && lead[1] == ':' && isWordByte(lead[0]) && (len(lead) == 2 || strings.ContainsAny(lead[2:3], `/\`)) {
		t = concat(plain("/mnt/"+strings.ToLower(lead[:1])), t.after(2))
	}
	return t.replace(`\`, plain("/"))
}

// providerOf returns the drive of a path that is not a file's, such as "env" or "hkcu", and else "".
func providerOf(t text) string {
	drive, _, found := strings.Cut(strings.ToLower(t.lead()), ":")
	if drive = drive[strings.LastIndexByte(drive, '\\')+1:]; found && inSet("env alias function variable hkcu hklm hkcr hku registry cert wsman iis", drive) {
		return drive
	}
	return ""
}

// filePaths returns what a path means to the file system's provider.
func (e *evaluator) filePaths(s *state, t text) list {
	lower := strings.ToLower(t.lead())
	if i := strings.Index(lower, "filesystem::"); i >= 0 && len(lower) == len(t.lead()) {
		t = t.after(i + len("filesystem::"))
	} else if strings.HasPrefix(lower, "temp:") {
		t = concat(e.tempFolder(s), plain("/"), t.after(len("temp:")))
	} else if providerOf(t) != "" {
		return nil
	}
	if e.os == paths.Windows && strings.HasPrefix(t.lead(), `\\?\`) {
		t = t.after(len(`\\?\`)) // its ? is no wildcard
		if strings.HasPrefix(strings.ToUpper(t.lead()), `UNC\`) {
			t = concat(plain(`\`), t.after(len("UNC")))
		}
	}
	return e.expandTilde(s, e.localPath(t)).members()
}

// items returns the paths that a cmdlet is given, by name, by place or through the pipe.
func (e *evaluator) items(c cmdletCall) (typed list) {
	given := c.get("path").members()
	if c.get("path") == nil && c.get("literalpath") == nil {
		for _, object := range e.stdin.members() {
			if r := unbox[*record](object); r != nil {
				given = append(given, r.get("path").or(r.get("fullname")).members()...)
			} else {
				given = append(given, e.withFileText(c.s, object).trimRight("\n").split("\n")...)
			}
		}
	}
	for _, t := range given {
		for _, path := range e.filePaths(c.s, t) {
			typed = append(typed, path.globbed())
		}
	}
	for _, t := range c.get("literalpath").members() {
		typed = append(typed, e.filePaths(c.s, t)...)
	}
	return typed
}

// wanted is the test of -Filter and -Include, and selected adds -Exclude.
func (c cmdletCall) wanted() *shells.Filter {
	return namesMatching(c.get("filter").members()).And(namesMatching(c.get("include").members()))
}

func (c cmdletCall) selected() *shells.Filter {
	if excluded := namesMatching(c.get("exclude").members()); excluded != nil {
		return c.wanted().And(excluded.Not())
	}
	return c.wanted()
}

// selectedItems applies the filters to the items themselves.
func (e *evaluator) selectedItems(c cmdletCall, typed list) (items list) {
	test := c.selected()
	for _, path := range typed {
		for _, item := range e.glob(c.s, path) {
			if s := item.lastSearch(); s != nil && test != nil {
				item = item.sifted(s.first(), test)
			} else if name, known := e.baseName(item).known(); known && test != nil && !children(test).Takes(name, paths.File) {
				continue
			}
			items = append(items, item)
		}
	}
	return items
}

// below searches under a path. A wildcard in its last name becomes a filter for every depth.
func (e *evaluator) below(s *state, path text, pick shells.Selection, test *shells.Filter) list {
	if name := path.split(e.separators()); name[len(name)-1].has(wildcard) && !path.has(found) {
		last := name[len(name)-1]
		path, test = append(name[:len(name)-1], plain(".")).join("/"), (&shells.Filter{Op: shells.NameIs, Pattern: last.pattern(), Fold: true}).And(test)
	}
	pick.Filter = test.Taken()
	return e.listed(s, path, pick)
}

func (e *evaluator) everyDepth() shells.Selection {
	// Windows PowerShell 5.1 and cmd go through junctions.
	return shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth, FollowLinks: e.os == paths.Windows}
}

func removeItem(e *evaluator, c cmdletCall) outcome {
	s, recursive := c.s, c.on("recurse") || c.on("rf")
	if c.get("stream") != nil {
		return either(s)
	}
	for _, t := range c.get("path").members() {
		if providerOf(t) == "env" {
			s = e.set(s, strings.TrimLeft(t.after(len("env:")).String(), `/\`), value{nil})
		}
	}
	for _, path := range e.items(c) {
		doomed := list{path}
		if recursive && c.wanted() != nil && (path.isMany() || path.has(hole) || e.isFolder(s, path)) {
			doomed = e.below(s, path, e.everyDepth(), c.selected())
		} else if c.selected() != nil {
			doomed = e.selectedItems(c, doomed)
		}
		for _, t := range doomed {
			s = e.delete(s, t, shells.Effect{Recursive: recursive})
		}
	}
	return either(s)
}

func (e *evaluator) destination(c cmdletCall) text {
	if given := c.get("destination").members(); len(given) > 0 {
		return e.filePaths(c.s, given[0]).first()
	}
	return plain(".")
}

func moveItem(e *evaluator, c cmdletCall) outcome {
	s := c.s
	for _, item := range e.selectedItems(c, e.items(c)) {
		s = e.moveInto(s, item, e.destination(c))
	}
	return either(s)
}

func renameItem(e *evaluator, c cmdletCall) outcome {
	s := c.s
	for _, item := range e.items(c) {
		s = e.rename(s, item, c.get("newname").members().first())
	}
	return either(s)
}

// rename gives something a new name in its own folder.
func (e *evaluator) rename(s *state, item, name text) *state {
	if item.isMany() {
		return e.move(s, item, e.folderOf(item))
	}
	return e.move(s, item, e.joinPath(list{e.dirName(item), name}, true))
}

func copyItem(e *evaluator, c cmdletCall) outcome {
	s := c.s
	for _, item := range e.items(c) {
		s = e.copyInto(s, item, e.destination(c))
	}
	return either(s)
}

// copyInto copies something to a new name, or into a folder that exists.
func (e *evaluator) copyInto(s *state, from, to text) *state {
	if from.isMany() || len(to) == 0 {
		return s
	}
	if e.isFolder(s, to) {
		to = concat(to, plain("/"), e.baseName(from))
	}
	e.replaceWith(s, to, from, true)
	return e.copy(s, from, to, true)
}

func newFolder(e *evaluator, c cmdletCall) outcome {
	c.record = *c.with("itemtype", one(plain("directory")))
	return newItem(e, c)
}

func newItem(e *evaluator, c cmdletCall) outcome {
	s, kind := c.s, strings.ToLower(c.get("itemtype").or(c.get("type")).members().first().String())
	content, dirs := c.get("value").or(c.get("target")).members().first(), e.items(c)
	if c.get("path") == nil && e.stdin == nil {
		dirs = plainList(".")
	}
	for _, dir := range dirs {
		path := e.joinPath(list{dir, c.get("name").members().first()}, false)
		switch {
		case strings.HasPrefix(kind, "d"):
			s = e.makeFolder(s, path)
		case strings.HasPrefix(kind, "j"), strings.HasPrefix(kind, "s"):
			s = e.makeLink(s, path, e.filePaths(s, content).first(), c.on("force"))
		case c.on("force"):
			s = e.write(s, path, content, false)
		default:
			s = e.recordWrite(s, path, content, true)
		}
		s = e.printValue(s, e.fullPath(s, path))
	}
	return either(s)
}

func addContent(e *evaluator, c cmdletCall) outcome {
	c.record = *c.with("append", one(boolean(true, false)))
	return setContent(e, c)
}

func setContent(e *evaluator, c cmdletCall) outcome {
	s, contents := c.s, c.get("value").or(c.get("inputobject"))
	if c.get("filepath") != nil {
		c.record = *c.with("path", c.get("filepath"))
	}
	if contents == nil {
		if contents = e.stdin; c.get("path") == nil && c.get("literalpath") == nil && c.get("variable") != nil {
			return either(e.printInput(s))
		}
	}
	for _, path := range e.items(c) {
		s = e.write(s, path, contents.members().join("\n"), c.on("append"))
	}
	return either(s)
}

func getContent(e *evaluator, c cmdletCall) outcome {
	s := c.s
	for _, path := range e.items(c) {
		s = e.print(s, e.contents(s, path).split("\n")...)
	}
	return either(s)
}

func getChildItem(e *evaluator, c cmdletCall) outcome {
	if !e.captured {
		return either(c.s)
	}
	test, pick := c.selected(), shells.Selection{MinDepth: 1, MaxDepth: 1}
	if c.on("file") || c.on("af") {
		test = test.And(kindIs(paths.File))
	} else if c.on("directory") || c.on("ad") {
		test = test.And(kindIs(paths.Dir))
	}
	if depth, err := strconv.Atoi(c.get("depth").members().first().argument()); err == nil {
		pick.MaxDepth = min(depth+1, shells.AnyDepth)
	} else if c.on("recurse") || c.on("s") || c.get("depth") != nil {
		pick = e.everyDepth()
	}
	dirs, s := e.items(c), c.s
	if len(c.get("path").members()) == 0 && len(c.get("literalpath").members()) == 0 && e.stdin == nil {
		dirs = plainList(".") // also for a path that is $null
	}
	for _, dir := range dirs {
		results := list{dir}
		if places := e.locate(s, dir, true); len(places) != 1 || places[0].Kind != paths.File {
			results = e.below(s, orDot(dir), pick, test)
		}
		if c.on("name") {
			results = value{results}.each(e.lastName)[0]
		}
		s = e.print(s, results...)
	}
	return either(s)
}

func getItem(e *evaluator, c cmdletCall) outcome {
	return either(e.printValue(c.s, value{e.selectedItems(c, e.items(c))}.flatMap(func(t text) value { return e.fullPath(c.s, t) })))
}

func wipeVolume(e *evaluator, c cmdletCall) outcome {
	e.wipe(c.get("driveletter").or(c.get("number")).or(c.get("disknumber")).orUnknown("that it is given").members().first())
	return either(c.s)
}

func newTemporaryFile(e *evaluator, c cmdletCall) outcome {
	s, path := e.makeTemp(c.s, concat(e.tempFolder(c.s), plain("/"), e.tempName()), false)
	return success(e.print(s, path))
}
