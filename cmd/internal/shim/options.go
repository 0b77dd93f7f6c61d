package shim

import (
	"errors"
	"fmt"
	"strings"
)

// asking says when rm prompts for each thing.
type asking uint8

const (
	askIfProtected asking = iota // only at a terminal
	askNever
	askAlways
)

type options struct {
	ask                           asking
	askOnce                       bool
	ignoreMissing                 bool
	recursive, emptyDirs, verbose bool
	oneVolume, keepVolumeRoots    bool
	help, version                 bool
	operands                      []string
}

// parseOptions reads the flags of both GNU and BSD rm. BSD's own rm takes all after the first operand for names, as
// GNU's does under POSIXLY_CORRECT.
func parseOptions(args []string, flagsComeFirst bool) (o options, err error) {
	for i, arg := range args {
		switch {
		case arg == "--":
			o.operands = append(o.operands, args[i+1:]...)
			return o, nil
		case strings.HasPrefix(arg, "--"):
			err = o.setLong(arg)
		case len(arg) > 1 && arg[0] == '-':
			for _, letter := range arg[1:] {
				if !o.set(letter) {
					return o, fmt.Errorf("invalid option -- '%c'", letter)
				}
			}
		case flagsComeFirst:
			o.operands = args[i:]
			return o, nil
		default:
			o.operands = append(o.operands, arg)
		}
		if err != nil || o.help || o.version {
			break
		}
	}
	return o, err
}

func (o *options) set(letter rune) bool {
	switch letter {
	case 'f':
		o.ask, o.askOnce, o.ignoreMissing = askNever, false, true
	case 'i':
		o.ask, o.askOnce, o.ignoreMissing = askAlways, false, false
	case 'I':
		o.ask, o.askOnce, o.ignoreMissing = askIfProtected, true, false
	case 'r', 'R':
		o.recursive = true
	case 'd':
		o.emptyDirs = true
	case 'v':
		o.verbose = true
	case 'x':
		o.oneVolume = true
	case 'P': // it no longer overwrites in BSD either
	default:
		return false
	}
	return true
}

var longOptions = []string{
	"--dir", "--force", "--help", "--interactive", "--no-preserve-root", "--one-file-system", "--preserve-root",
	"--recursive", "--verbose", "--version",
}

// completions returns the words that an abbreviation may stand for.
func completions(abbreviation string, words []string) (found []string) {
	for _, word := range words {
		if strings.HasPrefix(word, abbreviation) {
			found = append(found, word)
		}
	}
	return found
}

func (o *options) setLong(arg string) error {
	typed, value, hasValue := strings.Cut(arg, "=")
	found := completions(typed, longOptions)
	if len(found) == 0 {
		return fmt.Errorf("unrecognized option '%s'", arg)
	}
	if len(found) > 1 {
		return fmt.Errorf("option '%s' is ambiguous; possibilities: '%s'", arg, strings.Join(found, "' '"))
	}
	switch name := found[0]; {
	case name == "--interactive":
		if !hasValue {
			value = "always"
		}
		return o.setInteractive(value)
	case name == "--preserve-root":
		if hasValue && value != "all" {
			return fmt.Errorf("unrecognized --preserve-root argument: '%s'", value)
		}
		o.keepVolumeRoots = o.keepVolumeRoots || hasValue
	case hasValue:
		return fmt.Errorf("option '%s' doesn't allow an argument", name)
	case name == "--no-preserve-root": // the root stays protected
		if typed != name {
			return errors.New("you may not abbreviate the --no-preserve-root option")
		}
	case name == "--one-file-system":
		o.oneVolume = true
	case name == "--help":
		o.help = true
	case name == "--version":
		o.version = true
	default:
		o.set(rune(name[2]))
	}
	return nil
}

func (o *options) setInteractive(when string) error {
	switch found := completions(when, []string{"never", "none", "once", "always", "yes"}); {
	case when == "" || len(found) == 0:
		return fmt.Errorf("invalid argument '%s' for '--interactive': use never, once or always", when)
	case found[0] == "once":
		o.set('I')
	case found[0][0] == 'n':
		o.ask, o.askOnce = askNever, false
	default:
		o.set('i')
	}
	return nil
}
