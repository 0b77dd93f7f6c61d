package packs

import (
	"embed"
	"strings"
)

//go:generate go test -run IsCurrent -update

//go:embed builtin/*.toml
var builtinFiles embed.FS

// all, in the config, enables every built-in pack.
const all = "all"

// IsProgram reports whether a built-in pack covers the program with this lower-case base name, or a program that it may
// start. It parses and allocates nothing.
func IsProgram(name string) bool {
	_, isLauncher := launcherOf(name)
	return isLauncher || packsFor(name) != ""
}

// Covering lists the built-in packs with rules for a program.
func Covering(program string) []string { return strings.Fields(packsFor(program)) }

// Names lists the built-in packs.
func Names() []string { return strings.Fields(builtinNames) }

// Expand returns the built-in packs that a pack's name, a group's name or "all" stands for, or nil.
func Expand(name string) []string {
	name = strings.ToLower(name)
	if name == all {
		return Names()
	}
	if members := groupMembers(name); members != "" {
		return strings.Fields(members)
	}
	if hasWord(builtinNames, name) {
		return []string{name}
	}
	return nil
}

// Builtin parses one of the packs that Names lists.
func Builtin(name string) (*Pack, error) {
	text, err := builtinFiles.ReadFile("builtin/" + name + ".toml")
	if err != nil {
		return nil, err
	}
	p := &Pack{Name: name, text: string(text)}
	return p, p.parse()
}

// Builtins parses every built-in pack.
func Builtins() (packs []*Pack, err error) {
	for _, name := range Names() {
		p, err := Builtin(name)
		if err != nil {
			return nil, err
		}
		packs = append(packs, p)
	}
	return packs, nil
}

func hasWord(list, word string) bool {
	for each := range strings.FieldsSeq(list) {
		if each == word {
			return true
		}
	}
	return false
}
