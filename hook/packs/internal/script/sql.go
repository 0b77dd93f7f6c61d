package script

import "strings"

// maxNesting bounds SQL inside strings inside SQL, as in DO and EXECUTE.
const maxNesting = 4

// sqlReader reports "drop KIND", "drop KIND cascade", "truncate" and "delete all".
type sqlReader struct {
	Script
	dialect dialect
	made    map[string]bool // tables that the script itself creates, which hold nothing older
	began   int             // how many statements came before the open transaction; -1 outside one
	body    int             // depth of BEGIN ... END in a routine that is being defined, not run
}

func readSQL(text string, d dialect) Script {
	r := sqlReader{dialect: d, made: map[string]bool{}, began: -1}
	r.read(text, 0)
	return r.Script
}

func (r *sqlReader) read(text string, nesting int) {
	lexer := sqlLexer{text: text, dialect: r.dialect}
	var t tokens
	for lexer.at < len(text) {
		if t = lexer.statement(t); len(t) > 0 && !r.definesRoutine(t) {
			r.statement(text, t, nesting)
		}
		if lexer.runsRows && nesting < maxNesting {
			r.read(builtText(t), nesting+1)
		}
	}
	r.Includes = append(r.Includes, lexer.includes...)
}

func (r *sqlReader) definesRoutine(t tokens) bool {
	if r.body == 0 {
		kind := t.find("trigger", "procedure", "proc", "function", "event", "rule", "table", "view", "index", "(")
		if !t.is(0, "create", "alter") || !t.is(kind, "trigger", "procedure", "proc", "function", "event", "rule") {
			return false
		}
	}
	for i := range t {
		switch {
		case t.is(i, "begin", "case") && !t.is(i-1, "end", ".") && !t.is(i+1, "tran", "transaction"):
			r.body++
		case t.is(i, "end") && r.body > 0 && !t.is(i+1, "if", "loop", "while", "repeat"):
			r.body--
		}
	}
	return true
}

func (r *sqlReader) statement(text string, t tokens, nesting int) {
	if nesting == 0 {
		r.followTransaction(t)
	}
	switch {
	case t.is(0, "explain", "describe", "desc") && t.find("analyze", "analyse") < 0:
		return
	case t.is(0, "grant", "revoke", "show", "prepare") && r.dialect != tsql:
		return
	case t.is(0, "create"):
		// IF NOT EXISTS may have found an older table, and OR REPLACE leaves nothing more to lose.
		if i := t.find("table"); i > 0 && i < 5 && !t.is(i+1, "if") {
			table, _ := nameAt(t, i+1)
			r.made[table] = true
		}
	case t.is(0, "alter") && t.is(1, "table"):
		r.alterTable(text, t)
		return
	}
	for i := range t {
		runs := t.is(0, "do") || t.is(i-1, "execute", "exec", "immediate") || t.is(i-1, "(") && t.is(i-2, "exec", "format") && t.find("execute", "exec") >= 0
		if t[i].kind == literal && runs && nesting < maxNesting {
			code := t[i].text
			if t.is(i+1, "|", "+") {
				code = builtText(t[i:])
			}
			r.read(code, nesting+1)
		}
		if t.is(i, "drop", "truncate", "delete") && r.startsStatement(t, i) {
			r.destructive(text, t[i:])
		}
	}
}

// builtText is the SQL that an expression puts together: its strings, with unknown text between them.
func builtText(t tokens) string {
	var built strings.Builder
	for _, part := range t {
		if part.kind == literal {
			built.WriteString(part.text + " \x00 ")
		}
	}
	return built.String()
}

// followTransaction forgets what a ROLLBACK takes back: that is the dry run of SQL.
func (r *sqlReader) followTransaction(t tokens) {
	switch {
	case t.is(0, "begin") && (r.dialect != tsql || t.is(1, "tran", "transaction")), t.is(0, "start") && t.is(1, "transaction"):
		if r.began < 0 {
			r.began = len(r.Statements)
		}
	case t.is(0, "commit", "end"):
		r.began = -1
	case t.is(0, "rollback", "abort") && t.find("to") < 0 && r.began >= 0:
		r.Statements, r.began = r.Statements[:r.began], -1
	}
}

func (r *sqlReader) startsStatement(t tokens, i int) bool {
	if r.dialect == tsql { // it needs no semicolons
		return !t.is(i-1, "on", "then", ".", ",", "grant", "revoke", "deny")
	}
	return i == 0 || !t.is(0, "merge", "select", "create") &&
		t.is(i-1, "(", ")", "begin", "then", "else", "loop", "analyze", "analyse", "verbose", "batch")
}

func (r *sqlReader) destructive(text string, t tokens) {
	var words []string
	target := 1
	switch {
	case t.is(0, "drop") && len(t) > 1 && !t.is(1, "temporary"):
		words, target = []string{"drop", t[1].text}, 2
		if t.find("cascade") > 0 {
			words = append(words, "cascade")
		}
	case t.is(0, "truncate") && !t.is(1, "("):
		words = []string{"truncate"}
	case t.is(0, "delete") && len(t) > 1 && !r.filtered(t):
		words = []string{"delete", "all"}
	default:
		return
	}
	for t.is(target, "if", "exists", "table", "from", "only") {
		target++
	}
	if (!t.is(0, "drop") || t.is(1, "table")) && r.onlyOwnTables(t, target) {
		return
	}
	if r.dialect == mysql && !t.is(0, "delete") || r.dialect == warehouse {
		r.began = -1 // no rollback takes these back
	}
	r.add(text[t[0].start:t[len(t)-1].end], words...)
}

func (r *sqlReader) onlyOwnTables(t tokens, i int) bool {
	for {
		table, next := nameAt(t, i)
		temporary := t.is(i, "#", "@") || strings.HasPrefix(table, "pg_temp.") || r.dialect == sqlite && strings.HasPrefix(table, "temp.")
		if !r.made[table] && !temporary {
			return false
		}
		if !t.is(next, ",") {
			return true
		}
		i = next + 1
	}
}

// nameAt returns the dotted name that starts at i, and the index after it.
func nameAt(t tokens, i int) (string, int) {
	var dotted strings.Builder
	for ; i < len(t); i += 2 {
		dotted.WriteString(t[i].text)
		if !t.is(i+1, ".") {
			return dotted.String(), i + 1
		}
		dotted.WriteByte('.')
	}
	return dotted.String(), i
}

// filtered reports whether a DELETE has a condition of its own that can be false.
func (r *sqlReader) filtered(t tokens) bool {
	depth := 0
	for i := 1; i < len(t) && depth >= 0; i++ {
		switch {
		case t.is(i, "("):
			depth++
		case t.is(i, ")"):
			depth--
		case depth > 0:
		case t.is(i, "select", "update", "insert", "delete"):
			return false
		case t.is(i, "join"):
			return true
		case t.is(i, "where"):
			return !alwaysTrue(t[i+1:])
		}
	}
	return false
}

// alwaysTrue knows the customary ways to write no condition: TRUE, 1 and 1=1, alone or as a branch of OR.
func alwaysTrue(t tokens) bool {
	if end := t.find("returning", "order", "limit", "select"); end >= 0 {
		t = t[:end]
	}
	for t.is(0, "(") && t.find(")") > 0 && t[1:].find("(") < 0 && t.is(len(t)-1, ")") {
		t = t[1 : len(t)-1]
	}
	if t.find("(") >= 0 {
		return false
	}
	for {
		branch, or := t, t.find("or", ")")
		if or >= 0 {
			branch = t[:or]
		}
		if len(branch) == 1 && branch.is(0, "true", "1") ||
			len(branch) == 3 && branch.is(1, "=") && branch[0].kind == branch[2].kind && branch[0].text == branch[2].text && !strings.Contains(branch[0].text, "\x00") {
			return true
		}
		if !t.is(or, "or") {
			return false
		}
		t = t[or+1:]
	}
}

func (r *sqlReader) alterTable(text string, t tokens) {
	if r.onlyOwnTables(t, 2) {
		return
	}
	whole := text[t[0].start:t[len(t)-1].end]
	for i := range t {
		switch {
		case t.is(i, "truncate") && t.is(i+1, "partition"):
			r.add(whole, "truncate")
		case t.is(i, "delete") && t.is(i+1, "where") && alwaysTrue(t[i+2:]):
			r.add(whole, "delete", "all")
		case !t.is(i, "drop"):
		case t.is(i+1, "partition", "table", "database"):
			r.add(whole, "drop", t[i+1].text)
		case !t.is(i+1, "constraint", "index", "key", "primary", "foreign", "check", "default", "not", "identity", "expression", "projection"):
			r.add(whole, "drop", "column")
		}
	}
	if r.dialect == mysql || r.dialect == warehouse {
		r.began = -1
	}
}
