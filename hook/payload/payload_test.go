package payload

import (
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
)

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func read(t *testing.T, text string) *Payload {
	t.Helper()
	p := new(Payload)
	if problem := p.Read(strings.NewReader(text), nil); problem != "" {
		t.Fatalf("%.80q: %s", text, problem)
	}
	return p
}

func TestFindsValuesAtAnyDepth(t *testing.T) {
	top := read(t, "\ufeff\ufeff"+`{"a": "first", "n": 1, "none": null, "in": {"a": "inner", "list": ["x", {"on": true}, "\u00e9"]}, "a": "last"}`+"\r\n").Top()
	var items []string
	for item := range top.Get("in").Get("list").Items() {
		if items = append(items, item.Text()); item.Get("on").IsTrue() {
			items = append(items, "on")
		}
	}
	if got := strings.Join(items, ","); got != "x,,on,é" {
		t.Errorf("items: %s", got)
	}
	if top.Get("a").Text() != "last" || top.Has("list") || !top.Has("none") || top.Get("n").IsText() || top.First("none", "a").Text() != "last" {
		t.Errorf("%+v", top)
	}
}

// endless gives a pattern over and over.
type endless struct {
	pattern string
	at      int
}

func (e *endless) Read(into []byte) (int, error) {
	n := copy(into, e.pattern[e.at:])
	e.at = (e.at + n) % len(e.pattern)
	return n, nil
}

// around streams a payload with about mib MiB of pattern between its two ends.
func around(before, pattern, after string, mib int) io.Reader {
	pattern = strings.Repeat(pattern, 4096)
	middle := io.LimitReader(&endless{pattern: pattern}, int64(mib<<20/len(pattern)*len(pattern)))
	return io.MultiReader(strings.NewReader(before), middle, strings.NewReader(after))
}

func TestAHugePayloadIsReadInBoundedMemory(t *testing.T) {
	const line = `some \"text\" \u00e9 \\ and more of it, to fill a line\n`
	for name, stdin := range map[string]io.Reader{
		"path first":    around(`{"toolArgs":{"path":"a.txt","content":"`, line, `"}}`, 8),
		"path last":     around(`{"toolArgs":{"content":"`, line, `","path":"a.txt"}}`, MaxMiB-1),
		"one line":      around(`{"toolArgs":{"content":"`, `x\u00e9\\`, `","path":"a.txt"}}`, 8),
		"encoded twice": around(`{"toolArgs": "{\n \"content\":\"`, strings.Trim(quote(line), `"`), `\",\"path\":\"a.txt\"}","cwd":"/"}`, 8),
	} {
		p := new(Payload)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		problem := p.Read(stdin, nil)
		runtime.ReadMemStats(&after)
		input, broken := p.Decoded(p.Top().Get("toolArgs"))
		if problem != "" || broken || !p.Shortened || input.Get("path").Text() != "a.txt" {
			t.Errorf("%s: problem %q, path %q", name, problem, input.Get("path").Text())
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 2<<20 {
			t.Errorf("%s: allocated %d bytes", name, allocated)
		}
	}
}

func TestShorteningKeepsEveryHeaderOfAPatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"+a line", "\"", `\`, `\n`, "é", "\U0001F600", "\x01", "\t", "*", strings.Repeat("long ", 20000)}
	for range 10 {
		var patch strings.Builder
		var headers []string
		for patch.Len() < 600<<10 {
			for range random.IntN(40) {
				patch.WriteString("+" + pieces[random.IntN(len(pieces))] + pieces[random.IntN(len(pieces)-1)] + "\n")
			}
			headers = append(headers, []string{"", " \t"}[random.IntN(2)]+"*** Delete File: é"+strings.Repeat("x", len(headers))+"\r")
			patch.WriteString(headers[len(headers)-1] + "\n")
		}
		p := new(Payload)
		stdin := iotest.HalfReader(strings.NewReader(`{"patch":` + quote(strings.TrimSuffix(patch.String(), "\n")) + `,"last":"z"}`))
		if problem := p.Read(stdin, nil); problem != "" || p.Top().Get("last").Text() != "z" {
			t.Fatalf("problem %q", problem)
		}
		kept := p.Top().Get("patch").Text() + "\n"
		for _, header := range headers {
			if !strings.Contains("\n"+kept, "\n"+header+"\n") {
				t.Fatalf("lost %q", header)
			}
		}
	}
}

func TestARaisedLimitKeepsAPayloadWhole(t *testing.T) {
	p := new(Payload)
	problem := p.Read(around(`{"command":"`, "x", `"}`, 1), func() int { return 2048 })
	if problem != "" || p.Shortened || len(p.Top().Get("command").Text()) != 1<<20 {
		t.Errorf("problem %q, shortened %v", problem, p.Shortened)
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	failing := io.MultiReader(around(`{"a":"`, "x", "", 1), iotest.ErrReader(errors.New("broken pipe")))
	for name, c := range map[string]struct {
		stdin io.Reader
		want  Problem
	}{
		"over the most": {around(`{"a":"`, "x", `"}`, MaxMiB+1), Huge},
		"only headers":  {around(`{"a":"`, `*** Delete File: x\n`, `"}`, 9), Huge},
		"tiny values":   {around(`{"a":[`, "0,", `0]}`, 1), Huge},
		"cut short":     {around(`{"a":"`, "x", `\u00`, 1), "it is not valid JSON"},
		"a failed read": {failing, "broken pipe"},
	} {
		if got := new(Payload).Read(c.stdin, nil); got != c.want {
			t.Errorf("%s: %q", name, got)
		}
	}
}
