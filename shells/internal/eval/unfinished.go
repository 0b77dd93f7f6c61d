package eval

import (
	"slices"
	"strings"

	"rmguard/shells/gitargs"
	"rmguard/shells/internal/deletewords"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
)

// unfinished reports code that was not followed to its end, if any rule could refuse some part of it.
func (e *Evaluator) unfinished(code, why string) {
	e.NoteUnread()
	if deletewords.In(code) || e.namesActingCommand(code) {
		e.EmitOpaque(why)
	}
}

// namesActingCommand looks for a command that has an effect, by words alone. Any word of a line may be the program,
// since wrappers and quotes are not followed.
func (e *Evaluator) namesActingCommand(code string) bool {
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
func (e *Evaluator) actsWith(program string, args []string) bool {
	name, _ := e.ProgramName(sym.Plain(program))
	row := e.Handlers.Lookup(name)
	switch {
	case e.Watch != nil && e.Watch(name), strings.HasPrefix(name, "git-"):
		return true
	case name == "git":
		line := gitargs.Split(args)
		mayAct := !gitargs.IsBuiltin(line.Sub) || gitargs.MayDestroy(line.Sub, line.Args)
		return line.Sub != "" && mayAct
	case row.Kind == Acts:
		return row.Needs == nil || slices.ContainsFunc(args, row.Needs)
	case e.Dialect.IsPOSIX():
		return strings.HasPrefix(program, "./") || strings.HasSuffix(program, ".sh")
	}
	return e.Handlers.ActsInWindowsShell(name)
}

// writesProtectedName reports a redirection that leaves the working folder, where it could reach a key or a disk.
func writesProtectedName(word string, next []string) bool {
	_, target, redirects := strings.Cut(word, ">")
	target = strings.TrimLeft(target, ">")
	if target == "" && len(next) > 0 {
		target = next[0]
	}
	isOrdinary := track.IsSink(sym.Plain(target)) || strings.HasPrefix(target, "/tmp/") || strings.IndexAny(target, "/~$.") != 0
	return redirects && !isOrdinary
}
