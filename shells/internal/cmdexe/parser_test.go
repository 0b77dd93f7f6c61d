package cmdexe

import (
	"slices"
	"strings"
	"testing"

	"rmguard/shells"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/syntax/syntaxtest"
)

func TestFindsCommands(t *testing.T) {
	for text, want := range map[string][]string{
		`a & b&&c||d|e`:                          {"a", "b", "c", "d", "e"},
		`a "b & c" ^& d`:                         {`a "b & c" & d`},
		"a \"b & c\nd":                           {`a "b & c`, "d"},
		"a ^\nb":                                 {"a b"},
		`>x a 2>&1 b2>y c`:                       {"a  b2 c"},
		`(a) & (b (c^) d)`:                       {"a", "b (c) d"},
		`a) b`:                                   {"a) b"},
		"@rem a & b\n:: c & d\ne":                {"e"},
		`if /i not "a"=="b" (c) else d & e`:      {`if /i "a" equ "b"`, "c", "d", "e"},
		`if exist "a b" c`:                       {`if   exist "a b"`, "c"},
		`for /f "delims=" %a in ('b ^| c') do d`: {`for /f "delims=" 'b | c'`, "d"},
	} {
		var got []string
		for _, call := range syntaxtest.All[*syntax.Call](Parse(text)) {
			var words []string
			for _, word := range call.Words {
				words = append(words, word.Fixed())
			}
			got = append(got, strings.TrimSpace(strings.Join(words, " ")))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestStatementsJoinTheLinesInBrackets(t *testing.T) {
	text := "a\nif b==c (\n d\n) else (\n e\n)\n:Next one\nf"
	var got []string
	for _, statement := range Statements(text) {
		got = append(got, statement.Label+"="+text[statement.Start:statement.End])
	}
	if want := []string{"=a", "=if b==c (\n d\n) else (\n e\n)", "next=:Next one", "=f"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range syntaxtest.Commands(f, shells.Cmd) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		syntaxtest.CheckSpans(t, Parse(text), text)
		end := 0
		for _, statement := range Statements(text) {
			if statement.Start < end || statement.End > len(text) {
				t.Fatalf("%v overlaps in %q", statement, text)
			}
			end = statement.End
		}
	})
}
