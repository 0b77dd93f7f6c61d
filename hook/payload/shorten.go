package payload

import (
	"bufio"
	"bytes"
	"io"
)

const (
	// keptBytes is how much of a text, and of any one line, is kept. It holds the longest path, even escaped.
	keptBytes = 64 << 10
	// maxShortened is the most that may be left of a payload.
	maxShortened = 8 << 20
	chunkBytes   = 64 << 10

	longestEscape = len(`\u0000`)
)

// shorten copies JSON without most of its long strings, so that the fields after them can still be read.
func shorten(stdin io.Reader) ([]byte, Problem) {
	limited := io.LimitedReader{R: stdin, N: MaxMiB<<20 + 1}
	out, err := appendShortened(nil, bufio.NewReaderSize(&limited, chunkBytes))
	switch {
	case limited.N == 0 || len(out) > maxShortened:
		return out, Huge
	case err != io.EOF: //nolint:errorlint // io returns it unwrapped
		return out, Problem(err.Error())
	}
	return out, ""
}

// appendShortened reads until an error, or until too much is left.
func appendShortened(out []byte, in *bufio.Reader) ([]byte, error) {
	for len(out) <= maxShortened {
		switch c, err := in.ReadByte(); {
		case err != nil:
			return out, err
		case c != '"':
			out = append(out, c)
		case holdsArguments(out, in):
			out, _ = appendShortened(out, bufio.NewReaderSize(&stringReader{in: in}, chunkBytes))
		default:
			out = appendString(append(out, '"'), in)
		}
	}
	return out, nil
}

// holdsArguments reports whether the string that has just opened is Copilot's object of arguments, encoded once more.
func holdsArguments(out []byte, in *bufio.Reader) bool {
	next, _ := in.Peek(1)
	return string(next) == "{" && bytes.HasSuffix(bytes.TrimRight(out, ": \t\r\n"), []byte(`"toolArgs"`))
}

// appendString keeps the lines that begin in a string's first keptBytes, and the later ones that may head part of a patch.
func appendString(out []byte, in *bufio.Reader) []byte {
	start, line := len(out), len(out)
	for len(out) <= maxShortened {
		piece := nextPiece(in)
		closed := string(piece) == `"`
		ended := closed || len(piece) == 0 || string(piece) == `\n`
		switch {
		case ended && line-start > keptBytes && !mayBeHeader(out[line:]):
			out = out[:line]
			if closed {
				out = append(out, '"')
			}
		case ended || len(out)-line < keptBytes:
			out = append(out, piece...)
		}
		if closed || len(piece) == 0 {
			break
		}
		if ended {
			line = len(out)
		}
	}
	return out
}

func mayBeHeader(escapedLine []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(escapedLine, ` \tr`), []byte("***"))
}

// nextPiece reads, inside a string, the closing quote, one escape, or a run of plain bytes. At the end it returns nothing.
func nextPiece(in *bufio.Reader) []byte {
	ahead, _ := in.Peek(max(in.Buffered(), longestEscape))
	size := 0
	for size < len(ahead) && ahead[size] != '"' && ahead[size] != '\\' {
		size++
	}
	switch {
	case size > 0 || len(ahead) == 0:
	case ahead[0] == '"':
		size = 1
	case bytes.HasPrefix(ahead, []byte(`\u`)):
		size = min(longestEscape, len(ahead))
	default:
		size = min(len(`\n`), len(ahead))
	}
	_, _ = in.Discard(size) // which is buffered
	return ahead[:size]
}

// stringReader reads the JSON that a string holds, up to the string's closing quote.
type stringReader struct {
	in      *bufio.Reader
	pending []byte
	closed  bool
}

func (r *stringReader) Read(into []byte) (n int, err error) {
	for n < len(into) && !r.closed {
		if len(r.pending) == 0 {
			r.pending = nextPiece(r.in)
			switch string(r.pending) {
			case "", `"`:
				r.pending, r.closed = nil, true
			case `\"`, `\\`, `\/`:
				r.pending = r.pending[1:]
			case `\n`, `\r`, `\t`: // which can only stand between values
				r.pending = nil
			}
		}
		copied := copy(into[n:], r.pending)
		n, r.pending = n+copied, r.pending[copied:]
	}
	if n == 0 {
		return 0, io.EOF
	}
	return n, nil
}
