package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

// isSink reports whether writing to a name stores nothing.
func isSink(file text) bool {
	name, known := file.Known()
	return known && (name == "" || wordset.Has("/dev/null /dev/stderr /dev/stdout /dev/tty", name) || strings.EqualFold(name, "nul"))
}

// write is a command that puts contents in a file.
func (e *evaluator) write(s *state, file, contents text, appends bool) *state {
	if isSink(file) {
		return s
	}
	e.emitWrite(s, file, contents, appends)
	return e.recordWrite(s, file, contents, appends)
}

func (e *evaluator) emitWrite(s *state, file, contents text, appends bool) {
	effect := shells.Effect{Kind: shells.Overwrite, Text: contents.Argument()}
	if appends {
		effect.Kind = shells.Change
	}
	e.writeThrough(s, file, effect)
}

// writeThrough emits a write to whatever a name leads to, which may be a disk.
func (e *evaluator) writeThrough(s *state, file text, effect shells.Effect) {
	if e.isRawDisk(s, file) {
		e.wipe(file)
	} else {
		e.affect(s, file, effect, true)
	}
}

// editing is the effect of a command that makes a file's new contents from its old ones. Even where that renames a new
// file into place it is not said to unlink, since an edit that fails leaves the old file to be written later.
func editing() shells.Effect {
	return shells.Effect{Kind: shells.Overwrite, Edits: true, Text: shells.Unknown}
}

// rewrite edits a file, or any of the files in a folder that have one of these names.
func (e *evaluator) rewrite(s *state, path text, names *shells.Filter) {
	if known, isKnown := path.Known(); isKnown && !e.exists(s, path) {
		// Formatters expand wildcards themselves, and Go writes "all below" as ./...
		for _, expanded := range e.withBraces(s, sym.Plain(strings.TrimSuffix(known, "..."))) {
			e.rewriteNamed(s, orDot(expanded).Globbed(), names)
		}
		return
	}
	e.rewriteNamed(s, path, names)
}

func (e *evaluator) rewriteNamed(s *state, path text, names *shells.Filter) {
	if !e.isFolder(s, path) {
		e.affect(s, path, editing(), true)
		return
	}
	effect := editing()
	effect.Perhaps = true
	e.affectFilesBelow(s, path, names, effect)
}

// mayReplaceIn is a command that puts files in a folder, whose names are not known beyond a filter, which may be nil.
func (e *evaluator) mayReplaceIn(s *state, dir text, names *shells.Filter) {
	effect := shells.Effect{Kind: shells.Overwrite, Text: shells.Unknown, Perhaps: true}
	if names != nil {
		e.affectFilesBelow(s, dir, names, effect)
		return
	}
	for _, effect.Target = range e.targets(s, dir, true) {
		effect.Target.Inside = effect.Target.Inside || effect.Target.Kind == paths.Dir
		effect.Target.Pick, effect.Target.Name = nil, ""
		if effect.Target.Path == "" || effect.Target.Kind != paths.Absent {
			e.emit(effect)
		}
	}
}

// affectFilesBelow passes over what formatters and generators leave alone: hidden folders and installed packages.
func (e *evaluator) affectFilesBelow(s *state, dir text, names *shells.Filter, effect shells.Effect) {
	skipped := namesIn([]string{".*", "node_modules"}).And(filters.Kind(paths.Dir))
	filter := filters.PassingOver(skipped).And(names).And(filters.Kind(paths.File))
	for _, found := range e.searches(s, dir, shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth, Filter: filter.Taken()}, true) {
		e.affect(s, found, effect, true)
	}
}

func tee(e *evaluator, c call) outcome {
	o, s := getopt.Read(c.args, ""), c.s
	contents := sym.Unknown("its input")
	if e.stdin != nil {
		contents = e.stdin.Members().Join("\n")
	}
	for _, name := range o.Operands {
		s = e.write(s, name, contents, o.Has("-a --append"))
	}
	return either(e.printInput(s))
}

func truncate(e *evaluator, c call) outcome {
	o, s := getopt.Read(c.args, "-s -r --size --reference"), c.s
	size, _ := o.Value("-s --size")
	onlyGrows := strings.IndexAny(size.Lead(), "+>%") == 0
	for _, name := range o.Operands {
		s = e.write(s, name, nil, onlyGrows)
	}
	return either(s)
}

// changeAttributes is touch and chmod.
func changeAttributes(e *evaluator, c call) outcome {
	o := getopt.Read(c.args, "-t -d --date --reference")
	// A mode such as -x has been read as options.
	if c.name == "chmod" && len(o.Operands) > 1 && !o.Has("-r -w -x -X -s --reference") {
		o.Operands = o.Operands[1:]
	}
	for _, name := range o.Operands {
		e.affect(c.s, name, shells.Effect{Kind: shells.Change}, true)
	}
	return either(c.s)
}

func dd(e *evaluator, c call) outcome {
	says := func(key, word string) bool {
		return slices.ContainsFunc(c.args, func(arg text) bool { return strings.HasPrefix(arg.Lead(), key) && arg.Contains(word) })
	}
	keeps := says("oflag=", "append") && says("conv=", "notrunc") || says("conv=", "excl")
	s := c.s
	for _, arg := range c.args {
		if strings.HasPrefix(arg.Lead(), "of=") {
			s = e.write(s, e.expandTilde(s, arg.After(len("of="))).Members().First(), sym.Unknown("its input"), keeps)
		}
	}
	return either(e.printUnknown(s))
}

func mayEditInPlace(arg string) bool {
	return strings.HasPrefix(arg, "--i") || hasShortOption(arg, "iI")
}

// hasShortOption reports whether an argument is a cluster of options with one of these letters.
func hasShortOption(arg, letters string) bool {
	return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.ContainsAny(arg, letters)
}

func sed(e *evaluator, c call) outcome {
	o := getopt.Read(c.args, "-e -f -l -i= -I= --expression --file --in-place~")
	if !o.Has("-i -I --in-place") {
		return printSed(e, c)
	}
	files := o.Operands
	if len(files) > 0 && len(files[0]) == 0 { // the empty suffix of BSD's -i ''
		files = files[1:]
	}
	if !o.Has("-e -f --expression --file") {
		files = files[min(1, len(files)):]
	}
	suffix, _ := o.Value("-i -I --in-place")
	e.editInPlace(c.s, files, suffix, o.Has("--follow-symlinks"))
	return either(c.s)
}

// editInPlace is the -i of sed, Perl and Ruby. With a suffix, each file's backup replaces an earlier one.
func (e *evaluator) editInPlace(s *state, files list, suffix text, follow bool) {
	for _, name := range files {
		if e.affect(s, name, editing(), follow); len(suffix) > 0 {
			e.affect(s, sym.Concat(name, suffix), placement{}.effect(), false)
		}
	}
}

// split writes pieces whose names start with its last operand, or with x.
func split(e *evaluator, c call) outcome {
	o := getopt.Read(c.args, "-a -b -l -n -t -C --bytes --lines --number --suffix-length --additional-suffix")
	prefix := o.Operands[min(1, len(o.Operands)):].First()
	if len(prefix) == 0 {
		prefix = sym.Plain("x")
	}
	effect := placement{}.effect()
	effect.Perhaps = true
	e.affect(c.s, sym.Concat(prefix, sym.Plain("??*").Globbed()), effect, true)
	return unknownProgram(e, c)
}
