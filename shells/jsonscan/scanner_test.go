package jsonscan

import (
	"bytes"
	standard "encoding/json"
	"reflect"
	"testing"
	"unicode/utf8"

	json "github.com/goccy/go-json"
)

// decode builds what a JSON library would, with nil for anything but strings, arrays and objects.
func decode(s *Scanner) any {
	switch s.Peek() {
	case '{':
		object := map[string]any{}
		for s.Enter('{'); ; {
			key, found := s.NextKey()
			if !found {
				return object
			}
			object[string(key)] = decode(s)
		}
	case '[':
		array := []any{}
		for s.Enter('['); s.NextElement(); {
			array = append(array, decode(s))
		}
		return array
	}
	if text, isString := s.String(); isString {
		return string(text)
	}
	return nil
}

func withoutScalars(v any) any {
	switch v := v.(type) {
	case map[string]any:
		for key := range v {
			v[key] = withoutScalars(v[key])
		}
	case []any:
		for i := range v {
			v[i] = withoutScalars(v[i])
		}
	case string:
	default:
		return nil
	}
	return v
}

// go-json takes some texts that are not JSON, such as 01, so validity is the standard library's to judge.
func FuzzAgainstGoJSON(f *testing.F) {
	for _, seed := range []string{
		`{"tool_name":"Bash","tool_input":{"command":"rm -rf \"$X\"\n","timeout":5e3},"roots":["a",null,true]}`, `"\ud83d\ude00\u00e9\/\b"`,
		`"\ud83d"`, `"\ud83dx\ude00"`, `{"a":1,"a":"b"}`, `[1,]`, `{"a" 1}`, `01`, `-`, `1.e1`, `"\x"`, "\"\t\"", `{} {}`, `[[[]]`, `nul`, ``,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxDepth-1 || bytes.HasPrefix(data, []byte("\ufeff")) {
			return
		}
		s, skipping := New(bytes.Clone(data)), New(bytes.Clone(data))
		got := decode(&s)
		skipping.Skip()
		valid := standard.Valid(data)
		if s.Finish() != valid || skipping.Finish() != valid {
			t.Fatalf("%q: valid should be %v", data, valid)
		}
		if !valid || !utf8.Valid(data) {
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if decoder.Decode(&want) == nil && !reflect.DeepEqual(got, withoutScalars(want)) {
			t.Fatalf("%q: got %#v, want %#v", data, got, want)
		}
	})
}
