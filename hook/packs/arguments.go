package packs

import (
	"slices"
	"strings"

	"rmguard/shells"
)

// arguments is a command line sorted into flags and operands.
type arguments struct {
	flags    []flag
	operands []operand
	typed    []string
}

type flag struct {
	name  string
	value string
	// given is false when value is merely the next word, after a flag that the pack does not say takes one.
	given bool
}

type operand struct {
	text string
	at   int // in typed
	// doubtful is true when it may be no operand at all: an unlisted flag's value, or a variable that holds flags.
	doubtful bool
}

func plainOperands(words []string) arguments {
	operands := make([]operand, len(words))
	for i, word := range words {
		operands[i].text = word
	}
	return arguments{operands: operands}
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// spelling makes -name and --name the same flag for a program that does.
func (p *Program) spelling(name string) string {
	if p.SingleDash && strings.HasPrefix(name, "--") {
		return name[1:]
	}
	return name
}

func (p *Program) sort(args []string) arguments {
	a := arguments{typed: args}
	flagsOver, afterUnlisted, sure := false, false, 0
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" && !flagsOver {
			flagsOver, afterUnlisted = true, false
			continue
		}
		if flagsOver || !isFlag(arg) {
			a.operands = append(a.operands, operand{arg, i, afterUnlisted || strings.Trim(arg, shells.Unknown) == ""})
			sure++
			flagsOver, afterUnlisted = flagsOver || sure == p.FlagsEndAt, false
			continue
		}
		a.flags = p.appendFlags(a.flags, arg)
		last := &a.flags[len(a.flags)-1]
		afterUnlisted = false
		if last.given || i+1 == len(args) {
			continue
		}
		if slices.Contains(p.valueFlags, last.name) {
			i++
			last.value, last.given = args[i], true
		} else if !isFlag(args[i+1]) && !slices.Contains(p.switches, last.name) {
			last.value, afterUnlisted = args[i+1], true
		}
	}
	return a
}

// appendFlags reads --name, --name=value, or a cluster of letters whose last may have its value attached.
func (p *Program) appendFlags(flags []flag, arg string) []flag {
	name, value, given := strings.Cut(p.spelling(arg), "=")
	if p.SingleDash || arg[1] == '-' || len(name) == 2 || slices.Contains(p.valueFlags, name) {
		return append(flags, flag{name, value, given})
	}
	for i := 1; i < len(arg); i++ {
		name, rest := "-"+arg[i:i+1], arg[i+1:]
		if rest != "" && (rest[0] == '=' || slices.Contains(p.valueFlags, name) || slices.Contains(p.attachedFlags, name)) {
			return append(flags, flag{name, strings.TrimPrefix(rest, "="), true})
		}
		flags = append(flags, flag{name: name})
	}
	return flags
}
