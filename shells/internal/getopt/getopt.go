// Package getopt reads the options of a command line whose words may not all be known.
package getopt

import (
	"slices"
	"strings"

	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// Options is a command line read as getopt reads it. Sets of options are written as one string, "-r -R --recursive",
// so that the command table needs no set-up.
type Options struct {
	Flags    []Flag
	Operands sym.List
}

// Flag is one option, with its dashes and its value.
type Flag struct {
	Name  string
	Value sym.Text
}

// Read reads options anywhere before "--". valued lists those that take a value. With "=" after it, an option takes
// one only when that is attached; with "~", the value is left out and the option may be abbreviated.
func Read(args sym.List, valued string) Options { return read(args, valued, false) }

// Leading reads options up to the first operand, as a program that runs another does.
func Leading(args sym.List, valued string) Options { return read(args, valued, true) }

func read(args sym.List, valued string, stopAtOperand bool) (o Options) {
	for i := 0; i < len(args); i++ {
		arg, lead := args[i], args[i].Lead()
		next := func() sym.Text {
			i++
			return args[min(i, len(args)):].First()
		}
		switch {
		case arg.Is("--"):
			o.Operands = append(o.Operands, args[i+1:]...)
			return o
		case len(lead) < 2 || lead[0] != '-':
			if stopAtOperand {
				o.Operands = args[i:]
				return o
			}
			if o.Operands == nil {
				o.Operands = make(sym.List, 0, len(args)-i)
			}
			o.Operands = append(o.Operands, arg)
		case lead[1] == '-':
			name, _, attached := strings.Cut(lead, "=")
			f := Flag{Name: completed(name, valued)}
			if attached {
				f.Value = arg.After(len(name) + 1)
			} else if wordset.Has(valued, f.Name) {
				f.Value = next()
			}
			o.Flags = append(o.Flags, f)
		default:
			o.Flags = slices.Grow(o.Flags, min(len(lead)-1, 4))
			for n := 1; n < len(lead); n++ {
				f := Flag{Name: shortOption(lead[n])}
				required, isValued := takesValue(valued, f.Name)
				if isValued {
					f.Value = arg.After(n + 1)
					n = len(lead)
					if len(f.Value) == 0 && required {
						f.Value = next()
					}
				}
				o.Flags = append(o.Flags, f)
			}
		}
	}
	return o
}

func takesValue(valued, short string) (required, isValued bool) {
	if !strings.Contains(valued, short) {
		return false, false
	}
	required = wordset.Has(valued, short)
	return required, required || wordset.Has(valued, short+"=")
}

// shortOption spares the commonest options an allocation.
func shortOption(letter byte) string {
	const common = "-r-f-R-v-p-d-n-a-e-c"
	if i := strings.IndexByte(common, letter); i > 0 {
		return common[i-1 : i+1]
	}
	return "-" + string(rune(letter))
}

// completed writes out a long option that was cut short, where valued allows that.
func completed(name, valued string) string {
	for option := range strings.SplitSeq(valued, " ") {
		if full, abbreviates := strings.CutSuffix(option, "~"); abbreviates && len(name) > 2 && strings.HasPrefix(full, name) {
			return full
		}
	}
	return name
}

// Has reports whether any option of a set is given.
func (o Options) Has(set string) bool {
	return slices.ContainsFunc(o.Flags, func(f Flag) bool { return wordset.Has(set, f.Name) })
}

// Only reports whether no option outside a set is given.
func (o Options) Only(set string) bool {
	return !slices.ContainsFunc(o.Flags, func(f Flag) bool { return !wordset.Has(set, f.Name) })
}

// Values returns what the options of a set are given, in order.
func (o Options) Values(set string) (values sym.List) {
	for _, f := range o.Flags {
		if wordset.Has(set, f.Name) {
			values = append(values, f.Value)
		}
	}
	return values
}

// Value returns the last value given to any of these options.
func (o Options) Value(set string) (sym.Text, bool) {
	values := o.Values(set)
	return values[max(len(values)-1, 0):].First(), len(values) > 0
}
