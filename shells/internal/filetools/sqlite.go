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
	"rmguard/shells/paths"
)

// MayLoseRows reports whether SQL holds a word with which stored data is removed or changed.
func MayLoseRows(sql sym.Text) bool {
	return hasWord(sql, "drop truncate delete update replace restore")
}

func hasWord(sql sym.Text, wanted string) bool {
	words := strings.FieldsFunc(strings.ToLower(sql.String()), func(r rune) bool { return r > 0x7f || !syntax.IsNameByte(byte(r)) })
	return slices.ContainsFunc(words, func(word string) bool { return wordset.Has(wanted, word) })
}

// EditDatabase emits the rewriting of an SQLite file, whose latest changes may be in a log beside it. It follows the Run
// effect of the client that is given the file, if there is one.
func EditDatabase(e *eval.Evaluator, s *flow.State, typed, sql sym.Text) {
	file := typed
	if strings.HasPrefix(file.String(), "file:") {
		file = sym.Plain(strings.TrimPrefix(file.Argument(), "file:")).Split("?")[0]
	}
	if !hasWord(sql, "attach open") { // which lead to other files
		noteDatabase(e, s, typed, file)
	}
	for _, name := range (sym.List{file, sym.Concat(file, sym.Plain("-wal"))}) {
		if e.Exists(s, name) {
			e.Affect(s, name, Editing(), true)
		}
	}
}

// noteDatabase makes the file the target of the client's call, which tells the rules that all it can lose is saved.
func noteDatabase(e *eval.Evaluator, s *flow.State, typed, file sym.Text) {
	places := e.Locate(s, file, true)
	if len(e.Effects) == 0 || len(places) != 1 || places[0].Kind != paths.File {
		return
	}
	if client := &e.Effects[len(e.Effects)-1]; client.Kind == shells.Run && slices.Contains(client.Call.Args, typed.Argument()) {
		client.Target = shells.Target{Path: places[0].Path, Kind: paths.File}
	}
}

// SqliteUtils is sqlite-utils, whose database is the first of its operands that is a file.
func SqliteUtils(e *eval.Evaluator, c eval.Call) flow.Outcome {
	all := c.Args.Join(" ")
	at := slices.IndexFunc(c.Args, func(arg sym.Text) bool { return e.Exists(c.State, arg) && !e.IsFolder(c.State, arg) })
	if at >= 0 && MayLoseRows(all) {
		EditDatabase(e, c.State, c.Args[at], all)
	}
	return eval.UnknownProgram(e, c)
}

// withScriptFiles adds the SQL of the files that sqlite3 is told to read.
func withScriptFiles(e *eval.Evaluator, s *flow.State, sql sym.List) sym.Text {
	words := sql.Join("\n").Words(" \t\n'\";")
	for i := 1; i < len(words); i++ {
		if words[i-1].Is(".read") || words[i-1].Is("-init") {
			script, _, _ := e.ReadFile(s, words[i])
			sql = append(slices.Clip(sql), script)
		}
	}
	return sql.Join("\n")
}

// Sqlite is sqlite3, whose statements may rewrite its file.
func Sqlite(e *eval.Evaluator, c eval.Call) flow.Outcome {
	var file sym.Text
	sql := e.InputWithFileText(c.State).Members()
	for i, arg := range c.Args {
		isValue := i > 0 && wordset.Has("-cmd -init -separator -newline -nullvalue", c.Args[i-1].Lead())
		if file == nil && !isValue && !strings.HasPrefix(arg.Lead(), "-") {
			file = arg
		} else {
			sql = append(slices.Clip(sql), arg)
		}
	}
	if all := withScriptFiles(e, c.State, sql); MayLoseRows(all) && c.Args.IndexOf("-readonly") < 0 {
		EditDatabase(e, c.State, file, all)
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
