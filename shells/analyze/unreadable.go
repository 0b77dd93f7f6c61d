package analyze

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/gitargs"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
)

func isWordByte(c byte) bool {
	return syntax.IsNameByte(c)
}

func lowerByte(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// hasDeleteWord reports whether text that cannot be parsed names a way of deleting. It allocates nothing.
func hasDeleteWord(code string) bool {
	var word [16]byte
	for start := 0; start < len(code); start++ {
		n := 0
		for ; start < len(code) && (isWordByte(code[start]) || code[start] == '-'); start++ {
			word[min(n, len(word)-1)] = lowerByte(code[start])
			n++
		}
		if 1 < n && n < len(word) && isDeleteWord(string(word[:n])) {
			return true
		}
	}
	return false
}

func isDeleteWord(word string) bool {
	switch word {
	case "rm", "rmdir", "srm", "unlink", "shred", "rimraf", "-delete", "--delete", "--hard", "mkfs", "wipefs", "blkdiscard",
		"remove-item", "ri", "rd", "del", "erase", "format-volume", "clear-disk", "robocopy",
		"rmtree", "removedirs", "rmsync", "rmdirsync", "unlinksync", "rm_rf", "rm_r", "remove_tree", "remove_entry":
		return true
	}
	return false
}

// unreadable reports code that will run but cannot be read, if it may delete something.
func (e *evaluator) unreadable(code, why string) {
	e.noteUnread()
	if hasDeleteWord(code) {
		e.emitOpaque(why)
	}
}

// unfinished reports code that was not followed to its end, if any rule could refuse some part of it.
func (e *evaluator) unfinished(code, why string) {
	e.noteUnread()
	if hasDeleteWord(code) || e.namesActingCommand(code) {
		e.emitOpaque(why)
	}
}

// emitOpaque spends no step, since there may be none left.
func (e *evaluator) emitOpaque(why string) {
	effect := shells.Effect{Kind: shells.Opaque, Text: why, Source: e.currentSource(), Script: e.script, Line: e.lineInScript()}
	e.effects = append(e.effects, effect)
}

// namesActingCommand looks for a command that has an effect, by words alone. Any word of a line may be the program,
// since wrappers and quotes are not followed.
func (e *evaluator) namesActingCommand(code string) bool {
	isBreak := func(r rune) bool { return strings.ContainsRune(" \t;&|(){}`'\"=", r) }
	for line := range strings.Lines(code) {
		words := strings.FieldsFunc(strings.TrimSpace(line), isBreak)
		for i, word := range words {
			args := words[i+1 : min(len(words), i+maxArgumentsScanned)]
			if e.actsWith(word, args) || writesProtectedName(word, args) {
				return true
			}
		}
	}
	return false
}

const maxArgumentsScanned = 32

// actsWith reports whether a program may have an effect with these words after it.
func (e *evaluator) actsWith(program string, args []string) bool {
	name, _ := e.programName(sym.Plain(program))
	row := lookup(name)
	switch {
	case e.Watch != nil && e.Watch(name), strings.HasPrefix(name, "git-"):
		return true
	case name == "git":
		line := gitargs.Split(args)
		return line.Sub != "" && (!gitargs.IsBuiltin(line.Sub) || gitargs.MayDestroy(line.Sub, line.Args))
	case row.kind == acts:
		return row.needs == nil || slices.ContainsFunc(args, row.needs)
	case e.dialect.IsPOSIX():
		return strings.HasPrefix(program, "./") || strings.HasSuffix(program, ".sh")
	}
	_, actsInCmd := cmdBuiltins(name)
	return actsInCmd || cmdlets(cmdletName(name, true)).acts
}

// writesProtectedName reports a redirection that leaves the working folder, where it could reach a key or a disk.
func writesProtectedName(word string, next []string) bool {
	_, target, redirects := strings.Cut(word, ">")
	if target = strings.TrimLeft(target, ">"); target == "" && len(next) > 0 {
		target = next[0]
	}
	isOrdinary := isSink(sym.Plain(target)) || strings.HasPrefix(target, "/tmp/") || strings.IndexAny(target, "/~$.") != 0
	return redirects && !isOrdinary
}
