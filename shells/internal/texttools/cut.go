package texttools

import (
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
)

// Cut takes a path out of a listing's line. Where it cannot count the fields, only the origin is kept.
func Cut(e *eval.Evaluator, c eval.Call) flow.Outcome {
	if !e.Captured {
		return flow.Either(c.State)
	}
	o := getopt.Read(c.Args, "-b -c -d -f --bytes --characters --delimiter --fields")
	given, _ := o.Value("-b -c -f --bytes --characters --fields")
	ranges := given.Argument()
	delimiter := "\t"
	if given, found := o.Value("-d --delimiter"); found {
		delimiter = given.Argument()
	}
	var out, unfollowed sym.List
	for _, line := range e.InputLines(c.State, o.Operands) {
		part, followed := cutCharacters(line, ranges)
		if o.Has("-f --fields") {
			part, followed = cutFields(line, ranges, delimiter, o.Has("-s --only-delimited"))
		}
		if followed && !o.Has("--complement") && !strings.Contains(ranges, shells.Unknown) {
			out = append(out, part)
		} else {
			unfollowed = append(unfollowed, line)
		}
	}
	if unfollowed != nil {
		out = append(out, e.UnfollowedOutput(c.State, unfollowed)...)
	}
	return flow.Either(e.Print(c.State, out...))
}

// inRanges reports whether a list such as 1,3-5,7- holds a number.
func inRanges(ranges string, n int) bool {
	for part := range strings.SplitSeq(ranges, ",") {
		low, high, isRange := strings.Cut(part, "-")
		from, _ := strconv.Atoi(low)
		to, _ := strconv.Atoi(high)
		if isRange && high == "" {
			to = n
		}
		isWithin := from < n && n <= to
		if n == from || isWithin {
			return true
		}
	}
	return false
}

func cutCharacters(line sym.Text, ranges string) (part sym.Text, followed bool) {
	if whole, known := line.Known(); known {
		var kept []byte
		for i := range len(whole) {
			if inRanges(ranges, i+1) {
				kept = append(kept, whole[i])
			}
		}
		return sym.Derived(string(kept), line), true
	}
	// Whoever cuts from some place to the end is dropping the columns, or the ./ of find.
	columns, path := line.CutColumns()
	dropsDot := ranges == "3-" && strings.HasPrefix(path.String()+"/", "./")
	dropsColumns := columns != nil && strings.HasSuffix(ranges, "-")
	return path, dropsColumns || dropsDot
}

func cutFields(line sym.Text, ranges, delimiter string, onlyDelimited bool) (part sym.Text, followed bool) {
	fields := line.Split(delimiter)
	_, isKnown := line.Known()
	switch {
	case len(fields) == 1 && isKnown && onlyDelimited:
		return nil, true
	case len(fields) == 1:
		isWholePath := line.IsMany() && (delimiter == "\t" || delimiter == ":")
		return line, isKnown || isWholePath
	}
	var kept sym.List
	for i, field := range fields {
		if inRanges(ranges, i+1) {
			kept = append(kept, field)
		}
		// The fields after a piece that may hold the delimiter cannot be counted.
		mayHoldMore := field.Has(sym.Hole) || field.IsMany() && strings.ContainsAny(delimiter, "/._-")
		isNeeded := inRanges(ranges, i+1) || kept == nil
		if mayHoldMore && !strings.HasSuffix(ranges, "-") && isNeeded {
			return nil, false
		}
	}
	part = kept.Join(delimiter)
	return part, len(part) > 0 || isKnown
}
