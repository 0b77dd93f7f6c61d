package script

import (
	"slices"
	"strings"
	"testing"
)

var examples = []struct{ language, text, want string }{
	{"postgres", "drop table a; TRUNCATE b;DELETE FROM c", "drop table; truncate; delete all"},
	{"postgres", "DROP TYPE mood CASCADE", "drop type cascade"},
	{"postgres", `SELECT 'it''s; DROP TABLE a', "; drop table b", E'\'; drop table c', $x$; drop table d$x$`, ""},
	{"postgres", `SELECT '\'; DROP TABLE a`, "drop table"},
	{"postgres", "/* /* */ ; DROP TABLE a */ SELECT 1 -- ; DROP TABLE b", ""},
	{"postgres", "DELETE FROM a WHERE id = 1 OR 1=1", "delete all"},
	{"postgres", "DELETE FROM a WHERE 1=1 AND id = 1", ""},
	{"postgres", "DELETE FROM a WHERE \x00 = \x00", ""},
	{"postgres", "DELETE FROM a USING (SELECT 1 WHERE b) c", "delete all"},
	{"postgres", "EXPLAIN ANALYZE DELETE FROM a", "delete all"},
	{"postgres", "BEGIN; TRUNCATE a; ROLLBACK; DROP TABLE b", "drop table"},
	{"postgres", "BEGIN; TRUNCATE a; SAVEPOINT s; ROLLBACK TO s; COMMIT", "truncate"},
	{"postgres", "CREATE TEMP TABLE a(b int); DROP TABLE a", ""},
	{"postgres", "CREATE TABLE a(b int); DROP TABLE a, c", "drop table"},
	{"postgres", "CREATE TABLE IF NOT EXISTS a(b int); TRUNCATE a", "truncate"},
	{"postgres", "CREATE FUNCTION f() RETURNS void AS $$ DELETE FROM a; $$ LANGUAGE sql", ""},
	{"postgres", "DO $$ BEGIN EXECUTE 'DROP TABLE ' || t; END $$", "drop table"},
	{"postgres", "DO $$ BEGIN EXECUTE 'DELETE FROM ' || t || ' WHERE id = 1'; END $$", ""},
	{"postgres", "SELECT 'DROP TABLE a'; SELECT 'TRUNCATE ' || t FROM b \\gexec", "truncate"},
	{"postgres", "COPY a FROM stdin;\nit's; DROP TABLE b;\n\\.\nTRUNCATE c;", "truncate"},
	{"postgres", "\\echo it's\nDROP TABLE a", "drop table"},
	{"postgres", "ALTER TABLE a ALTER b DROP NOT NULL, DROP c", "drop column"},
	{"mysql", `SELECT '\'; DROP TABLE a', "; DROP TABLE b"`, ""},
	{"mysql", "BEGIN; DROP TABLE a; ROLLBACK", "drop table"},
	{"mysql", "use shop; truncate a", "truncate"},
	{"mysql", "DELIMITER $$\nCREATE PROCEDURE p() BEGIN SELECT 1; DELETE FROM a; END$$\nDELIMITER ;\nDROP TABLE b;", "drop table"},
	{"sqlite", "CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT 1; DELETE FROM b; END; DELETE FROM c", "delete all"},
	{"sqlite", ".mode csv\nDROP TABLE a", "drop table"},
	{"tsql", "SELECT 1\nGO\nEXEC('DROP TABLE a') TRUNCATE TABLE #b", "drop table"},
	{"mongodb", "db.a.find(/it's/).count(); db.b.drop() // db.c.remove({})", "find; count all; drop all"},
	{"mongodb", "db.a.remove({}, true); db.runCommand({dropDatabase: 1})", "remove; runCommand dropDatabase"},
	{"redis", "SET a \"b c\"\r\n3 FLUSHDB\n", "SET a b c; FLUSHDB"},
	{"manifest", "kind: Role\nsubjects:\n- kind: Namespace\n---\nkind: List\nitems:\n- kind: \"Pod\"\n", "Role; Pod"},
}

func TestStatements(t *testing.T) {
	for _, c := range examples {
		var got []string
		for _, s := range Reader(c.language)(c.text).Statements {
			got = append(got, strings.Join(s.Words, " "))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: %q: got %q, want %q", c.language, c.text, got, c.want)
		}
	}
}

func TestIncludes(t *testing.T) {
	for language, text := range map[string]string{
		"postgres": "\\i 'a.sql'\r\n", "mysql": "SOURCE a.sql; SELECT 1", "sqlite": ".read a.sql", "tsql": ":r a.sql", "mongodb": "load('a.sql')",
	} {
		if got := Reader(language)(text).Includes; !slices.Equal(got, []string{"a.sql"}) {
			t.Errorf("%s: got %q", language, got)
		}
	}
}

// FuzzReaders holds that any text can be read, and that as an SQL string it does nothing and hides nothing after it.
func FuzzReaders(f *testing.F) {
	for _, c := range examples {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, language := range []string{"mongodb", "redis", "manifest"} {
			Reader(language)(text)
		}
		for _, language := range []string{"postgres", "mysql", "sqlite", "tsql", "sql"} {
			Reader(language)(text)
			inside := strings.ReplaceAll(text, "'", "''")
			if language == "mysql" || language == "sql" {
				inside = strings.ReplaceAll(inside, `\`, `\\`)
			}
			got := Reader(language)("SELECT '" + inside + "'; DROP TABLE a").Statements
			if len(got) != 1 || got[0].Text != "DROP TABLE a" {
				t.Errorf("%s: got %q", language, got)
			}
		}
	})
}
