package turns

import (
	"os"
	"strings"

	"rmguard/hook/checkpoint"
)

const databaseInUse = "its database has changed since"

// sqliteSuffixes make the names of a database's files. The last is only an index, which every reader writes to.
var sqliteSuffixes = [...]string{"", "-wal", "-journal", "-shm"}

// keepDatabasesWhole leaves all of a SQLite database's files if one of them stays: a log that is played onto another
// state of its database corrupts it.
func (j *judgement) keepDatabasesWhole() {
	for i := range j.changes {
		c := &j.changes[i]
		if !j.verdicts[i].acts() || c.Before.Kind != checkpoint.File && c.After.Kind != checkpoint.File {
			continue
		}
		database := databaseOf(c.Path)
		for _, suffix := range sqliteSuffixes[:len(sqliteSuffixes)-1] {
			if other := database + suffix; other != c.Path && j.staysChanged(other) && isDatabase(database) {
				j.verdicts[i] = leave(databaseInUse)
			}
		}
	}
}

func databaseOf(path string) string {
	for _, suffix := range sqliteSuffixes[1:] {
		if database, found := strings.CutSuffix(path, suffix); found {
			return database
		}
	}
	return path
}

// staysChanged reports whether a file will hold something that it did not hold before the turn.
func (j *judgement) staysChanged(path string) bool {
	i, turnChangedIt := j.indexOf(path)
	if turnChangedIt && j.verdicts[i].action != Leave {
		return false
	}
	now := look(path)
	return now.Kind == checkpoint.File && now.Size > 0 && (turnChangedIt || now.Modified > j.Time.UnixNano())
}

// isDatabase goes by what is there now. A log without its database is no use to anyone, and may be the turn's doing.
func isDatabase(path string) bool {
	return look(path).Kind == checkpoint.File && strings.HasPrefix(sample(os.Open(path)), "SQLite format 3\x00")
}
