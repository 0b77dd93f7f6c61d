package analyze

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/shells"
)

// runForEachItem runs a command once for each item, which takes the place of the marker in its arguments.
func (e *evaluator) runForEachItem(command list, marker string, items list, s *state) *state {
	outer := e.stdin
	e.stdin = nil
	s = e.eachItem(items, s, func(item text, s *state) *state {
		argv := make(list, len(command))
		for i, arg := range command {
			argv[i] = arg.replace(marker, item.notEmpty())
		}
		return e.settle(e.start(argv, s))
	})
	e.stdin = outer
	return s
}

func xargs(e *evaluator, c call) outcome {
	o := leadingOptions(c.args, "-a -d -E -I -J -L -n -P -R -s -S -i= -e= -l= --arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var")
	command := o.operands
	if len(command) == 0 {
		command = plainList("echo")
	}
	outer := e.stdin
	defer func() { e.stdin = outer }()
	if file, given := o.value("-a --arg-file"); given {
		e.stdin = one(e.contents(c.s, file))
	}
	marker, replaces := o.value("-I -J -i --replace")
	var items list
	if delimiter, given := o.value("-d --delimiter"); given {
		items = e.inputItems(delimiter.unescaped().lead() + "\n")
	} else if replaces || o.has("-0 --null") {
		items = e.inputItems("\n\x00")
	} else {
		for _, line := range e.inputItems("\n") {
			items = append(items, splitLikeXargs(line)...)
		}
	}
	e.stdin = nil
	batch, _ := o.value("-n -L --max-args")
	switch {
	case replaces:
		return either(e.runForEachItem(command, cmp.Or(marker.lead(), "{}"), items, c.s))
	case len(items) == 0 && o.has("-r --no-run-if-empty"):
		return success(c.s)
	case batch.is("1") && len(items) > 0:
		return either(e.runForEachItem(append(slices.Clip(command), plain("\x00")), "\x00", items, c.s))
	}
	for i := range items {
		items[i] = items[i].notEmpty()
	}
	return either(e.settle(e.start(slices.Concat(command, items), c.s)))
}

// splitLikeXargs cuts a line at blanks, except within quotes or after a backslash.
func splitLikeXargs(line text) list {
	f := splitter{}
	var quote byte
	for _, p := range line {
		for p.kind == literal && p.text != "" {
			n := max(strings.IndexAny(p.text+" ", " \t'\"\\"), 1)
			part := chunk{piece: piece{text: p.text[:n], flags: p.flags}}
			switch c := p.text[0]; {
			case c == quote, quote == 0 && (c == '\'' || c == '"'):
				quote ^= c
			case quote == 0 && (c == ' ' || c == '\t'):
				f.end()
			case quote == 0 && c == '\\' && len(p.text) > 1:
				part.text, n = p.text[1:2], 2
				fallthrough
			default:
				f.add(part)
			}
			p.text = p.text[n:]
		}
		f.add(chunk{piece: p})
	}
	f.end()
	return f.fields
}

// parallel is GNU parallel, which hands its command to a shell with each item quoted.
func parallel(e *evaluator, c call) outcome {
	o := leadingOptions(c.args, "-j -P -n -N -a -I -S -d -L --jobs --results --joblog --delay --timeout --retries --halt --colsep --workdir --wd --sshlogin --arg-file --tagstring --max-args")
	if o.has("--dry-run --version --help") {
		return unknownProgram(e, c)
	}
	command, items := o.operands, e.inputItems("\n\x00")
	if i := command.indexOf(":::", "::::"); i >= 0 {
		items = slices.DeleteFunc(slices.Clone(command[i+1:]), func(t text) bool { return strings.HasPrefix(t.lead(), ":::") })
		if command[i].is("::::") {
			items = list{unknown("a line of a file")}
		}
		command = command[:i]
	}
	marker, _ := o.value("-I")
	markers := []string{cmp.Or(marker.lead(), "{}"), "{1}", "{2}"}
	if !slices.ContainsFunc(command, func(t text) bool { return slices.ContainsFunc(markers, t.contains) }) {
		command = append(slices.Clip(command), plain(markers[0]))
	}
	for _, other := range markers[1:] {
		command = value{command}.each(func(t text) text { return t.replace(other, plain(markers[0])) })[0]
	}
	// Whether the shell sees a quoted command whole depends on -q, so both readings are judged.
	s := e.runForEachItem(command, markers[0], items, c.s)
	return either(e.eachItem(items, s, func(item text, s *state) *state {
		if item = item.notEmpty(); len(command) > 1 || !command[0].is(markers[0]) {
			item = quoted(item)
		}
		return e.settle(e.runShellText(shells.Bash, command.join(" ").replace(markers[0], item), nil, s))
	}))
}
