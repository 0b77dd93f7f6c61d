package track

import (
	"strings"

	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
)

// Replaced gives up on a search's results unless only the separators change, since they would name other files.
func Replaced(t sym.Text, old string, with sym.Text) sym.Text {
	if t.Has(sym.Found) && !wordset.Has(`/ \`, old) {
		return sym.SomeName(changedResult)
	}
	if t.Size()*with.Size() > MaxTextSize {
		return sym.Unknown("a long text")
	}
	return t.Replace(old, with)
}

// TextTest is a comparison of text with a wildcard pattern.
type TextTest struct {
	Pattern string
	Inexact bool // the pattern may match more than the test does
}

// TestAgainst makes the test for text that is before + t + after, where those two are patterns.
func TestAgainst(before string, t sym.Text, after string) TextTest {
	if t.Has(sym.Hole, sym.Found, sym.Unique, sym.Boxed) && strings.Trim(t.Pattern(), "*") == "" {
		return TextTest{before + filters.OneUnknownName + after, true}
	}
	return TextTest{before + t.Pattern() + after, t.Has(sym.Hole, sym.Found, sym.Unique, sym.Boxed)}
}

// OrInexact marks a test as inexact if a condition holds.
func (t TextTest) OrInexact(inexact bool) TextTest {
	t.Inexact = t.Inexact || inexact
	return t
}

// MaxTextSize stops a value that doubles in a loop.
const MaxTextSize = 8 << 20
