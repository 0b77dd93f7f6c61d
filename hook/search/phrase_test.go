package search

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAMatchHasItsLineAndSurroundings(t *testing.T) {
	for _, c := range []struct {
		phrase, data string
		want         *Match
	}{
		{"b c", "x\n  a B\r\n\tc d \ny", &Match{2, "a ", "B c", " d"}},
		{"a.c", "abc", nil},
		{`"a" - b`, "“a” — b", &Match{1, "", "“a” — b", ""}},
		{"привет", "ПРИВЕТ мир", &Match{1, "", "ПРИВЕТ", " мир"}},
		{"é", "\xe8 e\u0301", &Match{1, "\xe8 ", "e\u0301", ""}},
		{"x", strings.Repeat("語", 50) + "x" + strings.Repeat("語", 50), &Match{1, strings.Repeat("語", 26), "x", strings.Repeat("語", 26)}},
	} {
		phrase, _ := NewPhrase(c.phrase)
		got := phrase.matchIn([]byte(c.data), 0)
		if (got == nil) != (c.want == nil) || got != nil && *got != *c.want {
			t.Errorf("%q in %q: %+v", c.phrase, c.data, got)
		}
	}
}

// The phrase may be typed in, or come about where an edit joins its halves.
func TestSearchingTheDifferencesFindsWhatSearchingAllDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	phrase, _ := NewPhrase("blue whale")
	noise := func(size int) []byte {
		data := make([]byte, size)
		for i := range data {
			data[i] = "abc \n"[random.IntN(5)]
		}
		return data
	}
	found := 0
	for round := range 3000 {
		start, between, end := noise(random.IntN(3000)), noise(1+random.IntN(600)), noise(random.IntN(3000))
		without := slices.Concat(start, []byte("blue x"), between, []byte("whale"), end)
		data := slices.Concat(start, []byte("blue"), bytes.Repeat([]byte(" "), random.IntN(maxGap)), []byte("whale"), end)
		if round%2 == 0 {
			data = slices.Insert(slices.Clone(without), random.IntN(len(without)), []byte("Blue whale")...)
		}
		for range random.IntN(4) {
			from := random.IntN(len(data))
			data = slices.Concat(data[:from], noise(random.IntN(300)), data[min(from+random.IntN(900), len(data)):], []byte("."))
		}
		want := phrase.index(data) != nil
		if phrase.isInNearCopy(data, without) != want {
			t.Fatalf("round %d: it is not %t", round, want)
		}
		if want {
			found++
		}
	}
	if found < 1000 || found > 2900 {
		t.Errorf("%d rounds have the phrase", found)
	}
}
