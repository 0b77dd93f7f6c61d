package filetools

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/wordset"
)

// MayLoseRows reports whether SQL holds a word with which stored data is removed or changed.
func MayLoseRows(sql sym.Text) bool {
	words := strings.FieldsFunc(strings.ToLower(sql.String()), func(r rune) bool { return r > 0x7f || !syntax.IsNameByte(byte(r)) })
	return slices.ContainsFunc(words, func(word string) bool { return wordset.Has("drop truncate delete update replace restore", word) })
}

// EditDatabase emits the rewriting of an SQLite file, whose latest changes may be in a log beside it.
func EditDatabase(e *eval.Evaluator, s *flow.State, file sym.Text) {
	if strings.HasPrefix(file.Lead(), "file:") {
		file = file.After(len("file:")).Split("?")[0]
	}
	for _, name := range (sym.List{file, sym.Concat(file, sym.Plain("-wal"))}) {
		if e.Exists(s, name) {
			e.Affect(s, name, Editing(), true)
		}
	}
}

// Sqlite is sqlite3, whose statements may rewrite its file.
func Sqlite(e *eval.Evaluator, c eval.Call) flow.Outcome {
	var file sym.Text
	sql := e.Stdin.Each(func(t sym.Text) sym.Text { return e.WithFileText(c.State, t) }).Members()
	for i, arg := range c.Args {
		isValue := i > 0 && wordset.Has("-cmd -init -separator -newline -nullvalue", c.Args[i-1].Lead())
		if file == nil && !isValue && !strings.HasPrefix(arg.Lead(), "-") {
			file = arg
		} else {
			sql = append(slices.Clip(sql), arg)
		}
	}
	if slices.ContainsFunc(sql, MayLoseRows) && c.Args.IndexOf("-readonly") < 0 {
		EditDatabase(e, c.State, file)
	}
	for _, line := range sql.Join("\n").Split("\n") {
		if strings.HasPrefix(line.Lead(), ".") {
			runDotCommand(e, c.State, eval.SplitLikeXargs(line))
		}
	}
	return eval.UnknownProgram(e, c)
}

// runDotCommand follows the commands of sqlite3's own shell that reach beyond its database.
func runDotCommand(e *eval.Evaluator, s *flow.State, words sym.List) {
	switch verb := words.First().Lead(); {
	case len(words) < 2:
	case wordset.Has(".backup .save .output .once", verb):
		e.EmitWrite(s, words[len(words)-1], sym.Unknown("its output"), false)
	case wordset.Has(".shell .system", verb):
		e.RunShellText(shells.Bash, words[1:].Join(" "), nil, s)
	}
}
