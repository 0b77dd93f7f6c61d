package analyze

import (
	"slices"
	"strings"
)

// options is a command line read as getopt reads it. Sets of options are written as one string, "-r -R --recursive",
// so that the command table needs no set-up.
type options struct {
	flags    []flag
	operands list
}

type flag struct {
	name  string
	value text
}

// inSet reports whether a word is one of those in a space-separated set.
func inSet(set, word string) bool {
	for set != "" {
		var member string
		if member, set, _ = strings.Cut(set, " "); member == word {
			return true
		}
	}
	return false
}

// getopt reads options anywhere before "--". valued lists those that take a value. With "=" after it, an option takes
// one only when that is attached; with "~", the value is left out and the option may be abbreviated.
func getopt(args list, valued string) options { return readOptions(args, valued, false) }

// leadingOptions reads options up to the first operand, as a program that runs another does.
func leadingOptions(args list, valued string) options { return readOptions(args, valued, true) }

func readOptions(args list, valued string, stopAtOperand bool) (o options) {
	for i := 0; i < len(args); i++ {
		arg, lead := args[i], args[i].lead()
		next := func() text {
			i++
			return args[min(i, len(args)):].first()
		}
		switch {
		case arg.is("--"):
			o.operands = append(o.operands, args[i+1:]...)
			return o
		case len(lead) < 2 || lead[0] != '-':
			if stopAtOperand {
				o.operands = args[i:]
				return o
			}
			o.operands = append(o.operands, arg)
		case lead[1] == '-':
			name, _, attached := strings.Cut(lead, "=")
			f := flag{name: completed(name, valued)}
			if attached {
				f.value = arg.after(len(name) + 1)
			} else if inSet(valued, f.name) {
				f.value = next()
			}
			o.flags = append(o.flags, f)
		default:
			for n := 1; n < len(lead); n++ {
				f := flag{name: shortOption(lead[n])}
				required := inSet(valued, f.name)
				if required || inSet(valued, f.name+"=") {
					if f.value, n = arg.after(n+1), len(lead); len(f.value) == 0 && required {
						f.value = next()
					}
				}
				o.flags = append(o.flags, f)
			}
		}
	}
	return o
}

func shortOption(letter byte) string {
	const common = "-r-f-R-v-p-d-n-a-e-c"
	if i := strings.IndexByte(common, letter); i > 0 {
		return common[i-1 : i+1]
	}
	return "-" + string(rune(letter))
}

func completed(name, valued string) string {
	for option := range strings.SplitSeq(valued, " ") {
		if full, abbreviates := strings.CutSuffix(option, "~"); abbreviates && len(name) > 2 && strings.HasPrefix(full, name) {
			return full
		}
	}
	return name
}

func (o options) has(set string) bool {
	return slices.ContainsFunc(o.flags, func(f flag) bool { return inSet(set, f.name) })
}

func (o options) only(set string) bool {
	return !slices.ContainsFunc(o.flags, func(f flag) bool { return !inSet(set, f.name) })
}

func (o options) values(set string) (values list) {
	for _, f := range o.flags {
		if inSet(set, f.name) {
			values = append(values, f.value)
		}
	}
	return values
}

// value returns the last value given to any of these options.
func (o options) value(set string) (text, bool) {
	values := o.values(set)
	return values[max(len(values)-1, 0):].first(), len(values) > 0
}
