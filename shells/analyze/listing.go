package analyze

import (
	"slices"
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/paths"
)

func ls(e *evaluator, c call) outcome {
	o, s := getopt(c.args, "-I --ignore"), c.s
	if !e.captured || o.has("-l -R -s -i") {
		return either(e.printUnknown(s))
	}
	if len(o.operands) == 0 {
		o.operands = plainList(".")
	}
	for _, operand := range o.operands {
		if o.has("-d") || operand.isMany() || !operand.has(hole) && !e.isFolder(s, operand) {
			s = e.print(s, operand)
			continue
		}
		var filter *shells.Filter
		if !o.has("-a -A --all --almost-all") {
			filter = hiddenName().Not()
		}
		for _, ignored := range o.values("-I --ignore") {
			filter = filter.And((&shells.Filter{Op: shells.NameIs, Pattern: ignored.String()}).Not())
		}
		results := e.searches(s, operand, *children(filter), true)
		for _, result := range results {
			result[0].search.pick.Shown, result[0].text = "", ""
		}
		s = e.print(s, results...)
	}
	return either(s)
}

// grep narrows its input, or with -l prints files below the folders that it is given.
func grep(e *evaluator, c call) outcome {
	o := getopt(c.args, "-e -f -m -A -B -C -g -t --regexp --file --include --exclude --exclude-dir --glob --type")
	expressions := o.values("-e --regexp")
	if expressions == nil && len(o.operands) > 0 && !o.has("--files") {
		expressions, o.operands = o.operands[:1], o.operands[1:]
	}
	if e.captured && o.has("-l -L --files-with-matches --files") {
		return either(e.print(c.s, filesBelow(e.sourceOf(e.span), o.operands)...))
	}
	quiet := o.has("-q --quiet")
	if !e.captured && !quiet || e.stdin == nil || len(o.operands) > 0 || o.has("-f --file -o -c -n -A -B -C --only-matching --count") {
		return either(e.printUnknown(c.s))
	}
	var test *shells.Filter
	for _, expression := range expressions {
		source, known := expression.known()
		glob := pattern.FromRegexp(source, c.name == "grep" && !o.has("-E -P --extended-regexp"))
		if c.name == "fgrep" || o.has("-F --fixed-strings") {
			glob = "*" + pattern.Quote(source) + "*"
		}
		// The pattern may match more than the expression, which is safe only for the lines that are kept.
		inexact := glob == "*" || o.has("-x -w") || strings.ContainsAny(source, `{(\`) && strings.ContainsAny(strings.ReplaceAll(source, `\.`, ""), `{(\`)
		if !known || inexact && o.has("-v --invert-match") {
			return either(e.printInput(c.s))
		}
		test = test.Or(&shells.Filter{Op: shells.PathIs, Pattern: glob, Fold: o.has("-i --ignore-case")})
	}
	if test == nil {
		return failure(c.s)
	}
	if o.has("-v --invert-match") {
		test = test.Not()
	}
	var kept list
	for _, line := range e.inputItems("\n\x00") {
		e.neededNames = e.neededNames || quiet && line.isMany()
		kept = append(kept, e.narrowed(c.s, line, test)...)
	}
	if quiet {
		return verdict(c.s, len(kept) > 0, true)
	}
	return outcome{e.print(c.s, kept...), c.s}
}

// narrowed returns what is left of a line of output after a test of its text.
func (e *evaluator) narrowed(s *state, line text, test *shells.Filter) list {
	passes := func(t text) bool {
		return (&shells.Selection{Shown: t.String(), Filter: test.Taken()}).Takes("", paths.File)
	}
	switch {
	case line.flagged(leftover):
		return list{line}[:boolToInt(passes(plain(shells.ArbitraryName)))]
	case len(line) == 1 && line.has(found):
		pick := *line[0].search.pick
		pick.Filter = pick.Filter.Narrowed(test)
		return list{(&search{root: line[0].search.root, pick: &pick}).text()}
	case line.has(hole, unique):
		return list{line}
	case line.isMany():
		members, complete := e.matches(s, line, maxFolders)
		if !complete || e.isUnfiltered(s, line) && passes(plain(shells.ArbitraryName)) {
			return list{line}
		}
		return slices.DeleteFunc(members, func(t text) bool { return !passes(t) })
	}
	return list{line}[:boolToInt(passes(line))]
}

// filesBelow is output that names some files in these folders, or in the working folder.
func filesBelow(source string, folders list) (files list) {
	if len(folders) == 0 {
		folders = plainList(".")
	}
	for _, folder := range folders {
		if !folder.isMany() {
			folder = concat(folder, plain("/"), someName(source)).withFlag(matched)
		}
		files = append(files, folder)
	}
	return files
}

func fd(e *evaluator, c call) outcome {
	args, command := c.args, list(nil)
	if i := args.indexOf("-x", "-X", "--exec", "--exec-batch"); i >= 0 {
		args, command = args[:i], args[i+1:]
	}
	if command == nil && !e.captured {
		return either(c.s)
	}
	o := getopt(args, "-e -t -d -E -S --extension --type --max-depth --exclude --size --changed-within --changed-before")
	pick := shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth}
	var filter, extensions *shells.Filter
	if !o.has("-H -u --hidden --unrestricted") {
		filter = hiddenName().And(&shells.Filter{Op: shells.Prune}).Not()
	}
	if name, known := o.operands.first().known(); known && !o.has("-p --full-path") {
		if !o.has("-g --glob") {
			name = pattern.FromRegexp(name, false)
		}
		filter = filter.And(&shells.Filter{Op: shells.NameIs, Pattern: name, Fold: true})
	}
	for _, extension := range o.values("-e --extension") {
		extensions = extensions.Or(&shells.Filter{Op: shells.NameIs, Pattern: "*." + extension.pattern(), Fold: true})
	}
	if kinds := o.values("-t --type"); len(kinds) == 1 {
		filter = filter.And(findType(kinds[0].lead()[:min(1, len(kinds[0].lead()))]))
	}
	if depth, _ := o.value("-d --max-depth"); len(depth) > 0 {
		pick.MaxDepth = depthOr(depth, shells.AnyDepth)
	}
	pick.Filter = filter.And(extensions).Taken()
	roots := o.operands[min(1, len(o.operands)):]
	if len(roots) == 0 {
		roots = plainList(".")
	}
	var results list
	for _, root := range roots {
		results = append(results, e.searches(c.s, root, pick, true)...)
	}
	if command == nil {
		return either(e.print(c.s, results...))
	}
	if !slices.ContainsFunc(command, func(t text) bool { return t.contains("{}") }) {
		command = append(slices.Clip(command), plain("{}"))
	}
	return either(e.runForEachItem(command, "{}", results, c.s))
}

func depthOr(t text, fallback int) int {
	if depth, err := strconv.Atoi(t.argument()); err == nil {
		return min(depth, shells.AnyDepth)
	}
	return fallback
}
