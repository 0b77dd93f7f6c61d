package texttools

import (
	"cmp"
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/paths"
)

// runForEachItem runs a command once for each item, which takes the place of the marker in its arguments.
func runForEachItem(e *eval.Evaluator, command sym.List, marker string, items sym.List, s *flow.State) *flow.State {
	outer := e.Stdin
	e.Stdin = nil
	s = e.EachItem(items, s, func(item sym.Text, s *flow.State) *flow.State {
		argv := make(sym.List, len(command))
		for i, arg := range command {
			argv[i] = arg.Replace(marker, item.NotEmpty())
		}
		return e.Settle(e.Start(argv, s))
	})
	e.Stdin = outer
	return s
}

// Xargs runs its command once on all the items, unless it is told to take them one by one.
func Xargs(e *eval.Evaluator, c eval.Call) flow.Outcome {
	const valued = "-a -d -E -I -J -L -n -P -R -s -S -i= -e= -l= " +
		"--arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var"
	o := getopt.Leading(c.Args, valued)
	command := o.Operands
	if len(command) == 0 {
		command = sym.PlainList("echo")
	}
	outer := e.Stdin
	defer func() { e.Stdin = outer }()
	if file, given := o.Value("-a --arg-file"); given {
		e.Stdin = sym.One(e.Contents(c.State, file))
	}
	marker, replaces := o.Value("-I -J -i --replace")
	var items sym.List
	if delimiter, given := o.Value("-d --delimiter"); given {
		items = e.InputItems(c.State, delimiter.Unescaped().Lead()+"\n")
	} else if replaces || o.Has("-0 --null") {
		items = e.InputItems(c.State, "\n\x00")
	} else {
		for _, line := range e.InputItems(c.State, "\n") {
			items = append(items, eval.SplitLikeXargs(line)...)
		}
	}
	e.Stdin = nil
	batch, _ := o.Value("-n -L --max-args")
	switch {
	case replaces:
		return flow.Either(runForEachItem(e, command, cmp.Or(marker.Lead(), "{}"), items, c.State))
	case len(items) == 0 && o.Has("-r --no-run-if-empty"), len(items) == 0 && e.OS == paths.MacOS:
		return flow.Success(c.State)
	case batch.Is("1") && len(items) > 0:
		return flow.Either(runForEachItem(e, append(slices.Clip(command), sym.Plain("\x00")), "\x00", items, c.State))
	}
	for i := range items {
		items[i] = items[i].NotEmpty()
	}
	return flow.Either(e.Settle(e.Start(slices.Concat(command, items), c.State)))
}

// Parallel is GNU parallel, which hands its command to a shell with each item quoted.
func Parallel(e *eval.Evaluator, c eval.Call) flow.Outcome {
	const valued = "-j -P -n -N -a -I -S -d -L --jobs --results --joblog --delay --timeout --retries --halt " +
		"--colsep --workdir --wd --sshlogin --arg-file --tagstring --max-args"
	o := getopt.Leading(c.Args, valued)
	if o.Has("--dry-run --version --help") {
		return eval.UnknownProgram(e, c)
	}
	command := o.Operands
	items := e.InputItems(c.State, "\n\x00")
	if i := command.IndexOf(":::", "::::"); i >= 0 {
		items = slices.DeleteFunc(slices.Clone(command[i+1:]), func(t sym.Text) bool { return strings.HasPrefix(t.Lead(), ":::") })
		if command[i].Is("::::") {
			items = e.InputLines(c.State, items)
		}
		command = command[:i]
	}
	marker, _ := o.Value("-I")
	markers := []string{cmp.Or(marker.Lead(), "{}"), "{1}", "{2}"}
	if !slices.ContainsFunc(command, func(t sym.Text) bool { return slices.ContainsFunc(markers, t.Contains) }) {
		command = append(slices.Clip(command), sym.Plain(markers[0]))
	}
	for _, other := range markers[1:] {
		command = sym.Value{command}.Each(func(t sym.Text) sym.Text { return t.Replace(other, sym.Plain(markers[0])) })[0]
	}
	// Whether the shell sees a quoted command whole depends on -q, so both readings are judged.
	s := runForEachItem(e, command, markers[0], items, c.State)
	return flow.Either(e.EachItem(items, s, func(item sym.Text, s *flow.State) *flow.State {
		item = item.NotEmpty()
		if len(command) > 1 || !command[0].Is(markers[0]) {
			item = track.Quoted(item)
		}
		return e.Settle(e.RunShellText(shells.Bash, command.Join(" ").Replace(markers[0], item), nil, s))
	}))
}
