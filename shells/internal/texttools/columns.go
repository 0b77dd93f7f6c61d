package texttools

import (
	"cmp"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/findexpr"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/posix"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/paths"
)

// These programs print a line for each path, with columns that are not worked out beside it. The path stays what it
// was, so that cut, awk or read can take it out again.

// InColumns puts some columns in front of each path.
func InColumns(count int, separator string, names sym.List) (lines sym.List) {
	var columns sym.Text
	for range count {
		columns = sym.Concat(columns, sym.Column(), sym.Plain(separator))
	}
	for _, name := range names {
		lines = append(lines, sym.Concat(columns, name))
	}
	return lines
}

// DiskUsage is du. Without -a it prints only folders, and with -s only what it is given.
func DiskUsage(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if !e.Captured {
		return flow.Either(c.State)
	}
	o := getopt.Read(c.Args, "-d -t -B -X --max-depth --threshold --block-size --exclude")
	o.Operands = OrWorkingFolder(o.Operands)
	depth, _ := o.Value("-d --max-depth")
	pick := shells.Selection{MaxDepth: findexpr.DepthOr(depth, shells.AnyDepth)}
	filter := filters.PassingOver(track.NamesMatching(o.Values("--exclude")))
	if !o.Has("-a --all") {
		filter = filter.And(filters.Kind(paths.Dir))
	}
	pick.Filter = filter.Taken()

	var names sym.List
	for _, operand := range o.Operands {
		isFile := !operand.IsMany() && !operand.Has(sym.Hole) && !e.IsFolder(c.State, operand)
		switch {
		case o.Has("-s --summarize") || pick.MaxDepth == 0 || isFile || operand.Has(sym.Found):
			names = append(names, operand)
		case operand.IsMany():
			names = append(append(names, operand), e.Searches(c.State, operand, pick, false)...)
		default:
			names = append(names, e.Searches(c.State, operand, pick, false)...)
		}
	}
	columns := 1 + 2*flow.BoolToInt(o.Has("--time"))
	return flow.Either(e.Print(c.State, InColumns(columns, "\t", names)...))
}

// Checksum is md5sum and its like.
func Checksum(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-a --algorithm")
	isTaggedByDefault := c.Name == "md5" && !o.Has("-r -q")
	switch {
	case o.Has("-c --check --tag") || isTaggedByDefault:
		return flow.Either(e.Print(c.State, e.UnfollowedOutput(c.State, o.Operands)...))
	case len(o.Operands) == 0 && c.Name != "md5":
		return flow.Either(e.Print(c.State, InColumns(1, "  ", sym.PlainList("-"))...))
	case len(o.Operands) == 0 || o.Has("-q"):
		return flow.Either(e.Print(c.State, sym.Column()))
	case c.Name == "cksum":
		return flow.Either(e.Print(c.State, InColumns(2, " ", o.Operands)...))
	case c.Name == "md5":
		return flow.Either(e.Print(c.State, InColumns(1, " ", o.Operands)...))
	}
	return flow.Either(e.Print(c.State, InColumns(1, "  ", o.Operands)...))
}

// WordCount is wc.
func WordCount(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "")
	if len(o.Operands) == 0 {
		return flow.Either(e.Print(c.State, sym.Number()))
	}
	return flow.Either(e.Print(c.State, InColumns(cmp.Or(len(o.Flags), 3), " ", o.Operands)...))
}

// FileType is file, which prints its column after the path.
func FileType(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-m -F -e")
	s := c.State
	if o.Has("-b --brief") {
		return flow.Either(e.Print(s, sym.Column()))
	}
	for _, name := range o.Operands {
		s = e.Print(s, sym.Concat(name, sym.Plain(": "), sym.Column()))
	}
	return flow.Either(s)
}

// Stat knows both formats: -c of GNU, and -f of BSD, in which %N is the name.
func Stat(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, "-c -f -t --format --printf")
	s := c.State
	given, _ := o.Value("-c -f --format --printf")
	format, known := given.Known()
	if !known || format == "" {
		return flow.Either(e.Print(s, e.UnfollowedOutput(s, o.Operands)...))
	}
	for _, name := range o.Operands {
		s = e.Print(s, filledIn(format, func(verb byte) sym.Text {
			isNameInGNU := verb == 'n' && !o.Has("-f")
			if isNameInGNU || verb == 'N' {
				return name
			}
			return sym.Column()
		}))
	}
	return flow.Either(s)
}

// filledIn is one line in a format of stat or find -printf.
func filledIn(format string, field func(verb byte) sym.Text) (line sym.Text) {
	for {
		before, spec, _ := strings.Cut(format, "%")
		line = sym.Concat(line, sym.Plain(posix.Unescape(before)))
		spec = strings.TrimLeft(spec, "-+ #0123456789.")
		if spec == "" {
			return line.TrimRight("\n\x00")
		}
		// These start a verb of two letters, such as %T@ or %Sm.
		if len(spec) > 1 && strings.IndexByte("ABCST", spec[0]) >= 0 && spec[1] > ' ' {
			spec = spec[1:]
			if spec[0] != 'N' {
				line = sym.Concat(line, sym.Column())
				format = spec[1:]
				continue
			}
		}
		line = sym.Concat(line, field(spec[0]))
		format = spec[1:]
	}
}
