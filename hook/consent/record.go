// Package consent keeps a person's ways past a refusal: a suspension, allowances, and the agent's own dialog. It also
// words the refusal. A file that is missing, damaged or of a newer format allows nothing.
package consent

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

const formatVersion = 1

var (
	errNoFolder = errors.New("there is no home folder: set HOME or RMGUARD_HOME")
	errDamaged  = errors.New("damaged record")
	errNewer    = errors.New("it was stored by a newer rmguard: use that one, or run `rmguard update`")
)

// record is a line of a stored file: the format's version, Unix milliseconds, and fields in Go's quoting, which unlike
// JSON keeps any bytes exactly.
type record struct {
	time   time.Time
	fields []string
}

// encode puts a line break on both sides, so that a record torn by a full disk cannot spoil the next.
func (r record) encode() []byte {
	line := append(make([]byte, 0, 1024), '\n', '0'+formatVersion, ' ')
	line = strconv.AppendInt(line, r.time.UnixMilli(), 10)
	for _, field := range r.fields {
		line = strconv.AppendQuote(append(line, ' '), field)
	}
	return append(line, '\n')
}

func lines(data []byte) []string {
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
}

// decode reads a record of at least so many fields. Fields are only ever added at the end, where older readers ignore them.
func decode(line string, fields int) (record, error) {
	first, line, _ := strings.Cut(line, " ")
	second, line, _ := strings.Cut(line, " ")
	version, _ := strconv.Atoi(first)
	if version > formatVersion {
		return record{}, errNewer
	}
	millis, err := strconv.ParseInt(second, 10, 64)
	if err != nil || version != formatVersion {
		return record{}, errDamaged
	}
	r := record{time: time.UnixMilli(millis)}
	for line != "" || len(r.fields) < fields {
		quoted, err := strconv.QuotedPrefix(line)
		if err != nil {
			return record{}, errDamaged
		}
		field, _ := strconv.Unquote(quoted)
		r.fields = append(r.fields, field)
		line = strings.TrimPrefix(line[len(quoted):], " ")
	}
	return r, nil
}

// digest is the FNV-1a hash of some texts.
func digest(texts ...string) uint64 {
	hash := uint64(14695981039346656037)
	for i, text := range texts {
		if i > 0 {
			hash *= 1099511628211 // a NUL between the two
		}
		for i := range len(text) {
			hash = (hash ^ uint64(text[i])) * 1099511628211
		}
	}
	return hash
}

// within reports whether now is in the span that began with the record. A clock that was set back by more than a
// correction ends the span rather than stretching it.
func (r record) within(span time.Duration, now time.Time) bool {
	age := now.Sub(r.time)
	return -time.Minute < age && age < span
}
