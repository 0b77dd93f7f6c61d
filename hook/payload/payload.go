// Package payload reads the JSON that an agent sends its hook: an ordinary one without allocating, and a huge one in
// bounded memory.
package payload

import (
	"bytes"
	"io"
	"slices"
	"unsafe"

	"rmguard/hook/config"
	"rmguard/shells/jsonscan"
)

// MaxMiB is the size of the largest payload that is read at all.
const MaxMiB = 64

// maxNodes bounds the memory for a payload that is made of tiny values.
const maxNodes = 1 << 17

// Problem says what is wrong with a payload. It is "" for a good one.
type Problem string

// Huge is the problem of a payload that is over MaxMiB, or that is too large even without its long texts.
const Huge Problem = "it is too large"

// Payload holds its own buffers, so that a static one costs only the pages that are filled. Its texts share their memory.
type Payload struct {
	// Shortened says that the payload was over the limit, so that only the beginning of each long text was kept,
	// and its lines that may be a patch's headers.
	Shortened bool

	top    Value
	nodes  []node
	room   [48]node
	buffer [config.DefaultPayloadKiB<<10 + 1]byte
}

// Top is the whole payload. After a problem, it holds what came before that.
func (p *Payload) Top() Value { return p.top }

// Read reads a payload. limitKiB, which may be nil, is asked only when the payload is over the default limit.
func (p *Payload) Read(stdin io.Reader, limitKiB func() int) Problem {
	p.top, p.nodes, p.Shortened = nil, p.room[:0], false
	data, problem := p.load(stdin, limitKiB)
	json := jsonscan.New(data)
	first := json.Peek()
	if first == '{' {
		p.top = p.readValue("", &json)
	}
	switch {
	case problem != "":
		return problem
	case first == 0:
		return "it is empty"
	case first != '{':
		return "it is not a JSON object in UTF-8"
	case len(p.nodes) >= maxNodes:
		return Huge
	case !json.Finish():
		return "it is not valid JSON"
	}
	return ""
}

// MayHaveCut reports whether a text may be only the beginning of what was sent.
func (p *Payload) MayHaveCut(v Value) bool {
	return p.Shortened && len(v.Text()) >= keptBytes/longestEscape
}

// Decoded returns the object that a string holds as JSON, which spends the string. Any other value is returned as it is.
// Of an object that is broken, it returns the members before the break.
func (p *Payload) Decoded(v Value) (object Value, broken bool) {
	json := jsonscan.New(unsafe.Slice(unsafe.StringData(v.Text()), len(v.Text())))
	if json.Peek() != '{' {
		return v, false
	}
	object = p.readValue("", &json)
	return object, !json.Finish()
}

func (p *Payload) load(stdin io.Reader, limitKiB func() int) ([]byte, Problem) {
	n, err := io.ReadFull(stdin, p.buffer[:])
	data := p.buffer[:n]
	switch err { //nolint:errorlint // io returns these unwrapped
	case io.EOF, io.ErrUnexpectedEOF:
		return data, ""
	case nil:
	default:
		return data, Problem(err.Error())
	}
	if limitKiB != nil {
		limit := limitKiB() << 10
		rest, err := io.ReadAll(io.LimitReader(stdin, int64(limit+1-n)))
		if err != nil {
			return data, Problem(err.Error())
		}
		if data = slices.Concat(data, rest); len(data) <= limit {
			return data, ""
		}
	}
	p.Shortened = true
	return shorten(io.MultiReader(bytes.NewReader(data), stdin))
}

func (p *Payload) readValue(key string, json *jsonscan.Scanner) Value {
	at := len(p.nodes)
	if at >= maxNodes {
		json.Skip()
		return nil
	}
	p.nodes = append(p.nodes, node{key: key, kind: json.Peek()})
	switch p.nodes[at].kind {
	case '"':
		text, _ := json.String()
		p.nodes[at].text = view(text)
	case '{':
		json.Enter('{')
		for key, found := json.NextKey(); found; key, found = json.NextKey() {
			if at == 0 && isResult(view(key)) {
				p.readResult(view(key), json)
			} else {
				p.readValue(view(key), json)
			}
		}
	case '[':
		for json.Enter('['); json.NextElement(); {
			p.readValue("", json)
		}
	default:
		json.Skip()
	}
	p.nodes[at].size = int32(len(p.nodes) - at)
	return p.nodes[at:]
}

func isResult(key string) bool {
	return key == "tool_response" || key == "toolResult" || key == "tool_result" || key == "tool_output"
}

// readResult keeps only the first few texts at the top of a tool's result, which may have any size and shape.
func (p *Payload) readResult(key string, json *jsonscan.Scanner) {
	const keptMembers = 12
	at := len(p.nodes)
	p.nodes = append(p.nodes, node{key: key, kind: json.Peek()})
	if json.Peek() == '{' {
		json.Enter('{')
		for key, found := json.NextKey(); found; key, found = json.NextKey() {
			if json.Peek() == '"' && len(p.nodes)-at <= keptMembers {
				p.readValue(view(key), json)
			} else {
				json.Skip()
			}
		}
	} else {
		json.Skip()
	}
	p.nodes[at].size = int32(len(p.nodes) - at)
}

func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
