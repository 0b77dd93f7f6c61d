package languages

import (
	"slices"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// connection is a database that code has opened, or a cursor of one.
type connection struct{ file sym.Text }

func (*connection) IsObject() {}

func connectingFunctions(name string) libraryAction {
	switch name {
	case "sqlite3.connect", "sqlite3.database", "sqlite3.database.new", "sqlite3.database.open", "better-sqlite3", "sqlite.databasesync",
		"bun:sqlite.database", "aiosqlite.connect", "duckdb.connect":
		return func(x *eval.Expansion, a Arguments) sym.Value {
			return a.get(0, "database").OrNone().Each(func(file sym.Text) sym.Text { return sym.Box(&connection{fromProcessFolder(x, file)}) })
		}
	}
	return nil
}

// driverMethods are the names, in lower case, under which drivers and ORMs run a statement.
const driverMethods = "execute executescript executemany execute_batch execute_sql exec_driver_sql exec exec_params query run do prepare " +
	"read_sql raw unsafe none any sql command $executerawunsafe $queryrawunsafe $executeraw $queryraw"

// sendToDatabase shows what a method sends to a database as a call of that database's own client, which packs know.
// It returns nil if the method's result is not known.
func sendToDatabase(x *eval.Expansion, receiver sym.Value, method string, a Arguments) sym.Value {
	open := sym.Unbox[*connection](receiver.Members().First())
	switch lower := strings.ToLower(method); {
	case open != nil && lower == "cursor":
		return receiver
	case wordset.Has("execute_command send_command sendcommand call", lower) && mentions(x.Evaluator, "redis", "valkey"):
		x.EmitIfWatched("redis-cli", commandWords(a.At).Members(), x.State)
	case wordset.Has(driverMethods, lower):
		for _, sql := range a.get(0, "sql query text statement").Texts() {
			sendSQL(x.Evaluator, x.State, open, x.WithFileText(x.State, sql))
		}
	case wordset.Has("flushall flushdb", lower) && mentions(x.Evaluator, "redis", "valkey"):
		x.EmitIfWatched("redis-cli", sym.PlainList(lower), x.State)
	case isMongoDrop(lower, a) && mentions(x.Evaluator, "mongo"):
		x.EmitIfWatched("mongosh", sym.PlainList("--eval", "db.collection.drop()"), x.State)
	case wordset.Has("deletemany delete_many", lower) && isEmptyFilter(a) && mentions(x.Evaluator, "mongo"):
		x.EmitIfWatched("mongosh", sym.PlainList("--eval", "db.collection.deleteMany({})"), x.State)
	default:
		sendFromModel(x, lower, a)
		sendFromCloudClient(x, lower, a)
	}
	return nil
}

func isMongoDrop(method string, a Arguments) bool {
	dropsItself := method == "drop" && len(a.At)+len(a.Named.Keys) == 0 // a data frame's drop is told what to drop
	return dropsItself || wordset.Has("dropdatabase drop_database drop_collection dropcollection", method)
}

func isEmptyFilter(a Arguments) bool {
	filter := sym.Unbox[*sym.Record](a.get(0, "filter").Members().First())
	isEmptyRecord := filter != nil && len(filter.Keys) == 0
	return len(a.At)+len(a.Named.Keys) == 0 || isEmptyRecord
}

func sendSQL(e *eval.Evaluator, s *flow.State, open *connection, sql sym.Text) {
	if r := sym.Unbox[*sym.Record](sql); r != nil { // {text: "..."}
		sql = r.Get("text").Or(r.Get("sql")).Members().First()
	}
	if !filetools.MayLoseRows(sql) {
		return
	}
	switch {
	case open != nil:
		e.EmitIfWatched("sqlite3", sym.List{open.file, sql}, s)
		filetools.EditDatabase(e, s, open.file, sql)
	case mentions(e, ":memory:", "sqlite://\"", "sqlite://'"):
	case mentions(e, "sqlite"):
		e.EmitIfWatched("sqlite3", sym.List{sym.SomeName("the database"), sql}, s)
	case mentions(e, "mysql", "mariadb"):
		e.EmitIfWatched("mysql", sym.List{sym.Plain("-e"), sql}, s)
	case mentions(e, "mssql", "pyodbc", "tedious", "sqlclient"):
		e.EmitIfWatched("sqlcmd", sym.List{sym.Plain("-Q"), sql}, s)
	case mentions(e, "clickhouse"):
		e.EmitIfWatched("clickhouse-client", sym.List{sym.Plain("--query"), sql}, s)
	case mentions(e, "cassandra"):
		e.EmitIfWatched("cqlsh", sym.List{sym.Plain("-e"), sql}, s)
	case mentions(e, "psycopg", "pg", "postgres", "sqlalchemy", "prisma", "knex", "sequel", "typeorm", "drizzle", "django", "active_record",
		"activerecord", "artisan", "tinker", "'bun'", `"bun"`, "dbi", "snowflake", "database_url"):
		e.EmitIfWatched("psql", sym.List{sym.Plain("-c"), sql}, s)
	}
}

// mentions reports whether the running code holds one of these words, in any case. That is how its driver is told.
func mentions(e *eval.Evaluator, words ...string) bool {
	e.Spend(len(e.Source) / 1024)
	source := strings.ToLower(e.Source)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(source, word) })
}
