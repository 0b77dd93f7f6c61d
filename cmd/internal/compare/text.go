package compare

import (
	"bytes"
	"strings"

	"rmguard/hook/history"
	"rmguard/hook/search"
)

// text is one side of a comparison.
type text struct {
	// lines are the file's own bytes, so that a patch applies, unless those are UTF-16.
	lines string
	// encoding and lineEnds do not show on a screen. Each is "" where the file is too short to have any.
	encoding, lineEnds string
}

const utf16 = "UTF-16"

// newText returns nil for what is no text.
func newText(data []byte) *text {
	t := &text{lines: string(data)}
	switch {
	case search.IsUTF16(data):
		t.lines, t.encoding = string(search.AsUTF8(data)), utf16
	case bytes.HasPrefix(data, []byte("\ufeff")):
		t.encoding = "UTF-8 with a byte order mark"
	case len(data) > 0:
		t.encoding = "plain text"
	}
	if !history.IsText(t.lines) {
		return nil
	}
	if end := strings.IndexByte(t.lines, '\n'); end > 0 && t.lines[end-1] == '\r' {
		t.lineEnds = "CRLF"
	} else if end >= 0 {
		t.lineEnds = "LF"
	}
	return t
}

// remarkOnForms names what would make lines differ that look the same, or a patch not fit.
func remarkOnForms(name string, before, after *text) string {
	differ := func(a, b string) bool { return a != b && a != "" && b != "" }
	switch {
	case differ(before.encoding, after.encoding):
		return name + " was " + before.encoding + ", and is now " + after.encoding
	case differ(before.lineEnds, after.lineEnds):
		return name + " had " + before.lineEnds + " at its line ends, and now has " + after.lineEnds
	case before.lines != after.lines && (before.encoding == utf16 || after.encoding == utf16):
		return name + " is " + utf16 + ", and is shown as UTF-8"
	}
	return ""
}
