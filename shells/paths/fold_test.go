package paths

import (
	"flag"
	"os"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

var update = flag.Bool("update", false, "write expansions.txt")

var caseFolder = cases.Fold()

func unicodeFold(s string) string {
	return strings.Map(foldRune, norm.NFD.String(caseFolder.String(norm.NFD.String(s))))
}

func TestExpansionsFollowUnicode(t *testing.T) {
	var table strings.Builder
	for r := rune(1); r < 0x30000; r++ {
		if !utf8.ValidRune(r) {
			continue
		}
		want := unicodeFold(string(r))
		if want != string(foldRune(r)) && !unicode.Is(unicode.Hangul, r) {
			table.WriteString(string(r) + want + "\n")
		}
		if got := string(appendExpanded(nil, r)); got != want && !*update {
			t.Fatalf("%U folds to %+q, want %+q", r, got, want)
		}
	}
	if *update {
		if err := os.WriteFile("expansions.txt", []byte(table.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSame(t *testing.T) {
	for _, c := range []struct {
		a, b           string
		macOS, windows bool
	}{
		{"Documents", "dOCUMENTS", true, true},
		{"Été", "éTÉ", true, true},
		{"caf\u00e9", "CAFE\u0301", true, false},
		{"straße", "STRASSE", true, false},
		{"Vi\u1ec7t", "vi\u00ea\u0323t", true, false},
		{"\ubb38\uc11c", "\u1106\u116e\u11ab\u1109\u1165", true, false},
		{"\u30c7", "\u30c6\u3099", true, false},
		{"café", "cafe", false, false},
	} {
		if Linux.Same(c.a, c.b) || MacOS.Same(c.a, c.b) != c.macOS || Windows.Same(c.a, c.b) != c.windows {
			t.Errorf("%+q and %+q: Linux %v, macOS %v, Windows %v", c.a, c.b, Linux.Same(c.a, c.b), MacOS.Same(c.a, c.b), Windows.Same(c.a, c.b))
		}
	}
}
