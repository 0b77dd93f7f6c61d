package texttools

import (
	"slices"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/findexpr"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/pattern"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
)

// Ls prints a search and lists nothing, so that "ls | xargs rm" is judged as emptying the folder.
func Ls(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if !e.Captured {
		return flow.Either(c.State)
	}
	o := getopt.Read(c.Args, "-I -w --ignore --hide")
	s := c.State
	o.Operands = OrWorkingFolder(o.Operands)
	for _, operand := range o.Operands {
		names := sym.List{operand}
		listsFolder := !o.Has("-d --directory") && !operand.IsMany() && (operand.Has(sym.Hole) || e.IsFolder(s, operand))
		if listsFolder {
			names = namesInFolder(e, s, operand, o)
		}
		s = e.Print(s, InColumns(lsColumns(o), " ", names)...)
	}
	return flow.Either(s)
}

// lsColumns is how many columns ls prints in front of each name.
func lsColumns(o getopt.Options) int {
	columns := flow.BoolToInt(o.Has("-s --size")) + flow.BoolToInt(o.Has("-i --inode"))
	if o.Has("-l -n -g -o --full-time") {
		columns += 8 - flow.BoolToInt(o.Has("-g")) - flow.BoolToInt(o.Has("-o -G"))
		// An ISO date is one column where the usual one is two.
		columns -= flow.BoolToInt(o.Has("--time-style"))
	}
	return columns
}

// namesInFolder is a search whose results are printed without their folder.
func namesInFolder(e *eval.Evaluator, s *flow.State, folder sym.Text, o getopt.Options) sym.List {
	var filter *shells.Filter
	if !o.Has("-a -A --all --almost-all") {
		filter = filters.Hidden().Not()
	}
	for _, ignored := range o.Values("-I --ignore --hide") {
		filter = filter.And((&shells.Filter{Op: shells.NameIs, Pattern: ignored.String()}).Not())
	}
	results := e.Searches(s, folder, *filters.Children(filter), true)
	for _, result := range results {
		result[0].Search.Pick.Shown = ""
		result[0].Text = ""
	}
	return results
}

// Fd leaves out hidden files unless it is asked for them. Its ignore files are not read, so it may take less.
func Fd(e *eval.Evaluator, c eval.Call) flow.Outcome {
	args, command := c.Args, sym.List(nil)
	if i := args.IndexOf("-x", "-X", "--exec", "--exec-batch"); i >= 0 {
		command = args[i+1:]
		args = args[:i]
	}
	if command == nil && !e.Captured {
		return flow.Either(c.State)
	}
	o := getopt.Read(args, "-e -t -d -E -S --extension --type --max-depth --exclude --size --changed-within --changed-before")
	pick := shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth}
	var filter, extensions *shells.Filter
	if !o.Has("-H -u --hidden --unrestricted") {
		filter = filters.Hidden().And(&shells.Filter{Op: shells.Prune}).Not()
	}
	if name, known := o.Operands.First().Known(); known && !o.Has("-p --full-path") {
		if !o.Has("-g --glob") {
			name = pattern.FromRegexp(name, false)
		}
		filter = filter.And(&shells.Filter{Op: shells.NameIs, Pattern: name, Fold: true})
	}
	for _, extension := range o.Values("-e --extension") {
		extensions = extensions.Or(&shells.Filter{Op: shells.NameIs, Pattern: "*." + extension.Pattern(), Fold: true})
	}
	if kinds := o.Values("-t --type"); len(kinds) == 1 {
		filter = filter.And(findexpr.KindFilter(kinds[0].Lead()[:min(1, len(kinds[0].Lead()))]))
	}
	if depth, _ := o.Value("-d --max-depth"); len(depth) > 0 {
		pick.MaxDepth = findexpr.DepthOr(depth, shells.AnyDepth)
	}
	pick.Filter = filter.And(extensions).Taken()
	roots := o.Operands[min(1, len(o.Operands)):]
	if len(roots) == 0 {
		roots = sym.PlainList(".")
	}
	var results sym.List
	for _, root := range roots {
		results = append(results, e.Searches(c.State, root, pick, true)...)
	}
	if command == nil {
		return flow.Either(e.Print(c.State, results...))
	}
	if !slices.ContainsFunc(command, func(t sym.Text) bool { return t.Contains("{}") }) {
		command = append(slices.Clip(command), sym.Plain("{}"))
	}
	return flow.Either(runForEachItem(e, command, "{}", results, c.State))
}

// Tree prints paths that can be used only with -f.
func Tree(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-L -P -I -o")
	s := c.State
	if !e.Captured || !o.Has("-f") {
		return flow.Either(e.PrintUnknown(s))
	}
	pick := shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth, Filter: track.NamesMatching(o.Values("-P")).Taken()}
	for _, root := range OrWorkingFolder(o.Operands) {
		s = e.Print(s, e.Searches(s, root, pick, true)...)
	}
	return flow.Either(s)
}

// OrWorkingFolder gives a program without operands the working folder.
func OrWorkingFolder(operands sym.List) sym.List {
	if len(operands) == 0 {
		return sym.PlainList(".")
	}
	return operands
}
