package regex

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

func TestExtendedExpressionsMatchAsInTheStandardLibrary(t *testing.T) {
	tokens := strings.Fields(`a b A . * + ? | ( ) ^ $ [ab] [^a] [a-c] []a] [[:space:]] {2} {1,2} \. \w \s \b -`)
	random := rand.New(rand.NewPCG(1, 2))
	leftOpen := regexp.MustCompile(`(^|[(|^])[*+?{]`) // by POSIX
	compared := 0
	for range 30_000 {
		source, text := "", ""
		for range 1 + random.IntN(6) {
			source += tokens[random.IntN(len(tokens))]
		}
		for range random.IntN(7) {
			text += string("abA. -]"[random.IntN(7)])
		}
		fold := random.IntN(4) == 0
		theirs, err := regexp.Compile(map[bool]string{true: "(?i)"}[fold] + source)
		matches, _, isExact := Compile(source, Extended, fold).FindAll(text)
		repeatsAnchor := leftOpen.MatchString(source)
		if err != nil || !isExact || repeatsAnchor {
			continue
		}
		theirs.Longest()
		var got [][]int
		for _, m := range matches {
			got = append(got, m[:2])
		}
		if want := theirs.FindAllStringIndex(text, -1); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s finds %v in %q, want %v", source, got, text, want)
		}
		compared++
	}
	if compared < 10_000 {
		t.Errorf("only %d were compared", compared)
	}
}

func TestBasicExpressions(t *testing.T) {
	for _, c := range []struct {
		written            Syntax
		source, text, want string // want is the last group
	}{
		{Basic, `^  \([^ ]*\) .*: gone]`, "  a/b 12 [o/a: gone] x", "a/b"},
		{Basic, `stash@{[0-9]*}`, "stash@{12}: x", "stash@{12}"},
		{Basic, `^*\|a+`, "* a+", "*"},
		{Basic, `a$b^c\{2\}`, "a$b^ccc", "a$b^cc"},
	} {
		x := Compile(c.source, c.written, false)
		if matches, _, _ := x.FindAll(c.text); len(matches) == 0 || matches[0].Group(c.text, x.groups) != c.want {
			t.Errorf("%s finds %v in %q", c.source, matches, c.text)
		}
	}
}

func TestWhatCannotBeFollowedIsNotExact(t *testing.T) {
	for _, source := range []string{`(a)\1`, `a*?`, `(?=a)`, `\d`, `[a`, `(a`, `(a*)*(a*)*b`} {
		if _, _, isExact := Compile(source, Extended, false).FindAll(strings.Repeat("a", 40)); isExact {
			t.Errorf("%s is said to be exact", source)
		}
	}
}
