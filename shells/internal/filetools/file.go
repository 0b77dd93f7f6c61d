package filetools

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
)

// Editing is the effect of a command that makes a file's new contents from its old ones. Even where that renames a new
// file into place it is not said to unlink, since an edit that fails leaves the old file to be written later.
func Editing() shells.Effect {
	return shells.Effect{Kind: shells.Overwrite, Edits: true, Text: shells.Unknown}
}

// rewrite edits a file, or any of the files in a folder that have one of these names.
func rewrite(e *eval.Evaluator, s *flow.State, path sym.Text, names *shells.Filter) {
	if known, isKnown := path.Known(); isKnown && !e.Exists(s, path) {
		// Formatters expand wildcards themselves, and Go writes "all below" as ./...
		for _, expanded := range e.WithBraces(s, sym.Plain(strings.TrimSuffix(known, "..."))) {
			rewriteNamed(e, s, track.OrDot(expanded).Globbed(), names)
		}
		return
	}
	rewriteNamed(e, s, path, names)
}

func rewriteNamed(e *eval.Evaluator, s *flow.State, path sym.Text, names *shells.Filter) {
	if !e.IsFolder(s, path) {
		e.Affect(s, path, Editing(), true)
		return
	}
	effect := Editing()
	effect.Perhaps = true
	e.AffectFilesBelow(s, path, names, effect)
}

// Tee writes its input to files, and passes it on.
func Tee(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "")
	s := c.State
	contents := sym.Unknown("its input")
	if e.Stdin != nil {
		contents = e.Stdin.Members().Join("\n")
	}
	for _, name := range o.Operands {
		s = e.Write(s, name, contents, o.Has("-a --append"))
	}
	return flow.Either(e.PrintInput(s))
}

// Truncate loses a file's contents, unless the size can only grow.
func Truncate(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-s -r --size --reference")
	s := c.State
	size, _ := o.Value("-s --size")
	onlyGrows := strings.IndexAny(size.Lead(), "+>%") == 0
	for _, name := range o.Operands {
		s = e.Write(s, name, nil, onlyGrows)
	}
	return flow.Either(s)
}

// ChangeAttributes is touch and chmod.
func ChangeAttributes(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-t -d --date --reference")
	// A mode such as -x has been read as options.
	if c.Name == "chmod" && len(o.Operands) > 1 && !o.Has("-r -w -x -X -s --reference") {
		o.Operands = o.Operands[1:]
	}
	for _, name := range o.Operands {
		e.Affect(c.State, name, shells.Effect{Kind: shells.Change}, true)
	}
	return flow.Either(c.State)
}

// Dd writes to what of= names, which may be a disk.
func Dd(e *eval.Evaluator, c eval.Call) flow.Outcome {
	says := func(key, word string) bool {
		return slices.ContainsFunc(c.Args, func(arg sym.Text) bool { return strings.HasPrefix(arg.Lead(), key) && arg.Contains(word) })
	}
	keeps := says("oflag=", "append") && says("conv=", "notrunc") || says("conv=", "excl")
	s := c.State
	for _, arg := range c.Args {
		if strings.HasPrefix(arg.Lead(), "of=") {
			s = e.Write(s, e.ExpandTilde(s, arg.After(len("of="))).Members().First(), sym.Unknown("its input"), keeps)
		}
	}
	return flow.Either(e.PrintUnknown(s))
}

// EditInPlace is the -i of sed, Perl and Ruby. With a suffix, each file's backup replaces an earlier one.
func EditInPlace(e *eval.Evaluator, s *flow.State, files sym.List, suffix sym.Text, follow bool) {
	for _, name := range files {
		e.Affect(s, name, Editing(), follow)
		if len(suffix) > 0 {
			e.Affect(s, sym.Concat(name, suffix), Placement{}.effect(), false)
		}
	}
}

// Split writes pieces whose names start with its last operand, or with x.
func Split(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-a -b -l -n -t -C --bytes --lines --number --suffix-length --additional-suffix")
	prefix := o.Operands[min(1, len(o.Operands)):].First()
	if len(prefix) == 0 {
		prefix = sym.Plain("x")
	}
	effect := Placement{}.effect()
	effect.Perhaps = true
	e.Affect(c.State, sym.Concat(prefix, sym.Plain("??*").Globbed()), effect, true)
	return eval.UnknownProgram(e, c)
}
