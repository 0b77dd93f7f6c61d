package search

import (
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// IsUTF16 reports whether a file starts with that encoding's byte order mark, as some of Windows' programs save text.
func IsUTF16(data []byte) bool {
	mark := string(data[:min(len(data), 2)])
	return mark == "\xff\xfe" || mark == "\xfe\xff"
}

func byteOrderMarks() transform.Transformer { return unicode.BOMOverride(encoding.Nop.NewDecoder()) }

// AsUTF8 reads a text by its byte order mark, and leaves one that has none as it is.
func AsUTF8(data []byte) []byte {
	decoded, _, _ := transform.Bytes(byteOrderMarks(), data) // what cannot be read is replaced
	return decoded
}

func readAsUTF8(from io.Reader) io.Reader { return transform.NewReader(from, byteOrderMarks()) }
