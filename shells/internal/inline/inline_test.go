package inline

import (
	"slices"
	"testing"

	"rmguard/shells"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/syntax/syntaxtest"
)

// In each program the calls named hit are code, and those named miss are data.
var programs = map[shells.Dialect][]string{
	shells.Python: {
		`hit(); "miss()"; r'\' miss()' # miss()`, "'''\nmiss()\n'''\nhit()", `f"{{miss()}} {hit()!r:>{3}}"`, "@a.b(1)\nasync def f(a: list[int] = 1, /, *b, **c) -> None:\n  await hit()",
		"x: int = [a async for a, (b, c) in d if e if hit()][1:2, ::3]", "with (a as b, c):\n\thit()", "match a:\n  case {'b': c} if d:\n    hit()",
		"try: a\nexcept* (B, C) as e: raise D from e\nelse: hit()", "a = lambda b=1, *c: b if c else -d ** 2 @ hit()", "print 'old' $\nhit()", "if (a := b) is not None and c not in d: hit()",
	},
	shells.JavaScript: {
		"hit() // miss()\n/* miss() */", "`miss() ${hit()}`", `a = b / 2 / hit(); /[/]miss()/g.test(c)`, "const { a = 1, b: [c], ...d } = e?.f?.[0] ?? hit()",
		"class A extends B { static #c = 1; async *d(e) { hit() } }", "a\n  .b(async (c: string[], d = 1): Promise<void> => { hit() })", "switch (a) { case 1: default: hit() }",
		"for (let i = 0; i < a; i++) do hit(); while (b)", "import a, { b as c } from 'd'; export default function () { hit() }", "interface A { b?: C }\nhit()",
	},
	shells.Ruby: {
		"hit() # miss()\n=begin\nmiss()\n=end", `"miss() #{hit()}" + '#{miss()}'`, "a <<~B, <<'C'\n#{hit()}\nB\n#{miss()}\nC", "%w[miss()].each { |a, (b, c)| hit() }",
		"class A < B\n  def self.c(d, e: 1) hit() end\nend", "case a\nwhen 1, 2 then b\nelse hit()\nend", "a b, c: :d, 'e' => ->(f) { g } do |h|\n  hit() unless h&.i?\nend",
	},
	shells.Perl: {
		"hit(); # miss()\n=pod\nmiss()\n=cut\n", `s/miss()/miss()/g; y{a}{b}; q(miss()); hit() if m#miss()#`, "print <<'A';\nmiss()\nA\nhit();\n__END__\nmiss()",
		`my %a = (b => $c->{d}[0], e => \@f); for (my $i = 0; $i < $#g; $i++) { hit() }`, `while (<>) { chomp; next unless -f; hit() or die "$!" }`,
	},
}

func TestTellsCodeFromData(t *testing.T) {
	for language, texts := range programs {
		for _, text := range texts {
			var called []string
			for _, operation := range syntaxtest.All[*syntax.Operation](Parse(text, language)) {
				if operation.Op != syntax.Invoke {
					continue
				}
				if callee, ok := operation.Args[0].Sole().(*syntax.Param); ok {
					called = append(called, callee.Name)
				}
			}
			if !slices.Contains(called, "$hit") || slices.Contains(called, "$miss") {
				t.Errorf("%v calls %v in:\n%s", language, called, text)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for language, texts := range programs {
		for _, text := range texts {
			f.Add(text, uint8(language))
		}
	}
	f.Fuzz(func(t *testing.T, text string, language uint8) {
		syntaxtest.CheckSpans(t, Parse(text, shells.Python+shells.Dialect(language%4)), text)
	})
}
