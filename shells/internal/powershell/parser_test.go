package powershell

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"rmguard/shells"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/syntax/syntaxtest"
	"rmguard/testdata/testkit"
)

var grammar = []string{
	`a "b\"c d`, `a b"c d"e 'f''g'h`, `a $b.c\d $e\f (g)h $(i)j k$(l)m`, `a -b:c -d: e -f.g --h -1 - -- -i`, "a b, c ,d\ne `\n f", `a @b @c/d e@f`,
	`a 2>&1 *> b >> c d>e`, `a#b c #d`, `& $a b; . ./c d; .\e f`, `a | b && c || d &`, `$a = b | c; $d, $e = f`, `[int]$a = (b)[0].c(1, (d))`,
	"a @\"\n$(b \"c\")\n\"@ @'\n$(d)\n'@", `a "$(b "$(c)")" '$(d)'`, `$a = @{ b = c; 'd' = { e } }`, `$a = $b ? (c) : (d); ${e}?.f; $g ??= h`,
	`if (a) { b } elseif (c) { d } else { e }`, `:x foreach ($a in b) { break x }`, `for ($i = 0; $i -lt (a); $i++) { b }`, `do { a } until (b)`,
	`switch -Regex (a) { 'b' { c } { d } { e } default { f } }`, `try { a } catch [B], [C] { d } catch { e } finally { f }`, `trap { a; continue }`,
	`function a { [CmdletBinding()] param([Parameter(Mandatory, Position = 0)][string[]]$b = (c)) begin { d } process { e } end { f } }`,
	`class A : B { [int]$c = 1; A() : base() { d } static [void] E([string]$f) { g } }; enum H { I; J = 2 }`, `7z x a; 1kb + 2; 1..3 | a`,
	`a --% b "c; d`, `$a.Where{ b }.ForEach({ c })`, `-not (a) -and !(b)`, `using namespace A.B`, `return a b`, `a {b}{c}`,
	`a "b`, `a (b`, `a }`, `if (a) b`, `a |`, `a | $b`, `a < b`, `$a = `, `try { a }`, `a && `, `"a" b`, "@'a\n'@", `<# a`, `foreach ($a) { b }`,
}

// oracle prints, for each text, the commands that PowerShell's own parser finds, each as the text of its elements.
const oracle = `
$texts = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String([Console]::In.ReadToEnd())) | ConvertFrom-Json
foreach ($text in $texts) {
	$errors = $null
	$tree = [Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$errors)
	$commands = @($tree.FindAll({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true) |
		ForEach-Object { $_.CommandElements.Extent.Text -join ' · ' })
	$errors = @($errors | Where-Object ErrorId -ne TypeNotFound)
	ConvertTo-Json -Compress -EscapeHandling EscapeNonAscii @{ Errors = $errors.Count; Commands = $commands }
}`

func TestAgreesWithPowerShellsParser(t *testing.T) {
	texts := append(syntaxtest.Commands(t, shells.PowerShell), grammar...)
	list, _ := json.Marshal(texts)
	encoded, _ := json.Marshal(list)
	pwsh := exec.Command(testkit.Need(t, "pwsh"), "-NoProfile", "-NonInteractive", "-Command", oracle)
	pwsh.Stdin = bytes.NewReader(bytes.Trim(encoded, `"`))
	pwsh.Env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "SystemRoot=" + os.Getenv("SystemRoot"), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off"}
	out, err := pwsh.Output()
	answers := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(answers) != len(texts) {
		t.Fatalf("%d answers to %d texts: %v\n%s", len(answers), len(texts), err, out)
	}
	for i, text := range texts {
		var want struct {
			Errors   int
			Commands []string
		}
		if err := json.Unmarshal([]byte(answers[i]), &want); err != nil {
			t.Fatal(err)
		}
		tree := Parse(text)
		if broken, isBroken := tree.Body.(*syntax.Unreadable); isBroken || want.Errors > 0 {
			if isBroken != (want.Errors > 0) {
				t.Errorf("%s\nPowerShell finds %d errors, and we %v", text, want.Errors, broken)
			}
			continue
		}
		var got []string
		for _, call := range syntaxtest.All[*syntax.Call](tree) {
			var elements []string
			for n, word := range call.Words {
				if _, isOperator := word.Bare(); n > 0 || !isOperator {
					elements = append(elements, text[word.Start:word.End])
				}
			}
			got = append(got, strings.Join(elements, " · "))
		}
		slices.Sort(got)
		if slices.Sort(want.Commands); !slices.Equal(got, want.Commands) {
			t.Errorf("%s\n got %q\nwant %q", text, got, want.Commands)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range append(syntaxtest.Commands(f, shells.PowerShell), grammar...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { syntaxtest.CheckSpans(t, Parse(text), text) })
}
