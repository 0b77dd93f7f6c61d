package languages

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// sendFromModel shows a method of an ORM that drops or empties a whole table as the call of its framework that does the
// same, which packs know. The method's name is in lower case.
func sendFromModel(x *eval.Expansion, method string, a Arguments) {
	sql := sym.Plain(statementOf(x, method, a))
	if len(sql) == 0 || isTestOfModels(x) {
		return
	}
	switch {
	case mentions(x.Evaluator, "boto3"):
		x.EmitIfWatched("aws", sym.PlainList("s3", "rm", "--recursive", "s3://bucket"), x.State)
	case x.Dialect == shells.Ruby:
		x.EmitIfWatched("rails", sym.PlainList("db:truncate_all"), x.State)
	case mentions(x.Evaluator, "prisma"):
		x.EmitIfWatched("prisma", sym.PlainList("db", "push", "--accept-data-loss"), x.State)
	case x.Dialect == shells.JavaScript:
		x.EmitIfWatched("knex", sym.List{sym.Plain("query"), sql}, x.State)
	case mentions(x.Evaluator, ".objects."):
		x.EmitIfWatched("manage.py", sym.List{sym.Plain("dbshell"), sql}, x.State)
	default:
		x.EmitIfWatched("psql", sym.List{sym.Plain("-c"), sql}, x.State)
	}
}

// isTestOfModels reports whether the code is a test. Those drop and empty tables all the time, in a database of their own.
func isTestOfModels(x *eval.Expansion) bool {
	return mentions(x.Evaluator, ":memory:", "def test", "pytest", "describe", "node:test", "minitest")
}

// statementOf returns the SQL that a method amounts to, or "" if it may spare some rows.
func statementOf(x *eval.Expansion, method string, a Arguments) string {
	const drop, empty = "DROP TABLE model", "DELETE FROM model"
	truncates := wordset.Has("truncate_tables truncate drop_database recreate_database", method)
	switch {
	case wordset.Has("drop_all drop_table drop_tables droptable droptableifexists dropallschemas", method):
		return drop
	case truncates && mentions(x.Evaluator, "activerecord", "applicationrecord"):
		return empty
	case method == "sync" && a.option("force").IsTrue() && mentions(x.Evaluator, "sequelize"):
		return drop
	case method == "deletemany" && isEmptyFilter(a) && mentions(x.Evaluator, "prisma"):
		return empty
	case method == "truncate" && x.Dialect == shells.JavaScript && mentions(x.Evaluator, "knex", "sequelize"):
		return empty
	case wordset.Has("delete del delete_all destroy_all", method) && len(a.At) == 0 && takesEveryRow(x, x.SourceOf(x.Span)):
		return empty
	case x.Dialect == shells.Ruby && wordset.Has("each find_each map", method) && destroysEach(x, x.SourceOf(x.Span)):
		return empty
	}
	return ""
}

// destroysEach is true of User.find_each(&:destroy) and of [User, Order].each(&:delete_all).
func destroysEach(x *eval.Expansion, source string) bool {
	chain, method, _ := strings.Cut(strings.TrimSuffix(source, ")"), "(&:")
	if wordset.Has("delete_all destroy_all", method) {
		listsModels := strings.HasPrefix(chain, "[") && takesEveryRow(x, chain[1:])
		return listsModels || strings.Contains(chain, ".descendants.")
	}
	return wordset.Has("delete destroy destroy!", method) && takesEveryRow(x, chain)
}

// takesEveryRow reports whether a chain of calls goes from a model to its last method with no filter between.
func takesEveryRow(x *eval.Expansion, chain string) bool {
	steps := strings.Split(strings.Join(strings.Fields(chain), ""), ".")
	steps = slices.DeleteFunc(steps[:len(steps)-1], func(step string) bool { return wordset.Has("all all() unscoped", step) })
	if len(steps) == 0 {
		return false
	}
	last := steps[len(steps)-1]
	switch x.Dialect {
	case shells.Ruby:
		return len(steps) == 1 && last != "" && 'A' <= last[0] && last[0] <= 'Z'
	case shells.Python:
		isManager := wordset.Has("objects object_versions query", last) && len(steps) > 1
		return isManager || strings.HasPrefix(last, "query(")
	}
	namesTable := strings.HasPrefix(last, "knex(") || strings.HasPrefix(last, "db(")
	return len(steps) == 1 && mentions(x.Evaluator, "knex") && namesTable
}

// sendFromCloudClient shows a delete of boto3 or of the Kubernetes client as the same call of the CLI.
func sendFromCloudClient(x *eval.Expansion, method string, a Arguments) {
	kind, deletes := strings.CutPrefix(method, "delete_")
	switch {
	case !deletes || x.Dialect != shells.Python || mentions(x.Evaluator, "def test", "pytest", "moto"):
	case mentions(x.Evaluator, "kubernetes"):
		kind = strings.ReplaceAll(strings.TrimPrefix(kind, "namespaced_"), "_", "")
		x.EmitIfWatched("kubectl", sym.List{sym.Plain("delete"), sym.Plain(kind), a.get(0, "name").OrUnknown("its name").Members().First()}, x.State)
	case mentions(x.Evaluator, "boto3"):
		for _, opening := range strings.Split(strings.ReplaceAll(x.Source, `"`, "'"), "client('")[1:] {
			service, _, _ := strings.Cut(opening, "'")
			if service == "s3" {
				service = "s3api"
			}
			x.EmitIfWatched("aws", sym.PlainList(service, strings.ReplaceAll(method, "_", "-")), x.State)
		}
	}
}
