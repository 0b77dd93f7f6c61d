package posix

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	sh "mvdan.cc/sh/v3/syntax"

	"rmguard/shells"
	"rmguard/shells/internal/syntax"
	"rmguard/shells/internal/syntax/syntaxtest"
	"rmguard/testdata/testkit"
)

var grammar = []string{
	"a=(1 2\n3) b[1]=x c+=y; declare -A m=([k]=v)", "case $x in (a|b) c;; *) d;& e) f;;& esac", "for ((i=0;i<3;i++)); do a; done",
	"select x in a; do b; done", "f() ( a ); function g { b; }", "a <<A <<-'B' | c\n$(d)\nA\n\t$(e)\n\tB\nf", "a <(b) >(c) &>x 3<>y {fd}>z",
	"[[ $a =~ ^(b|c)$ && -n $(d) ]]", "(( a = $(b) + 1 ))", "$(case a in b) c;; esac)", "time -p ! a |& b &", "a ${b:-$(c \"}\")} \"${d//\\//x}\"",
	"a $'\\'' $\"b\" `c \\`d\\``", "if a; then b; elif c; then d; else e; fi >x", "until a; do b; done", "a # b; c\nd#e", "a \\\n b", "coproc a b",
	"if a; then", "a )", "a 'b", "a $(b", "a &&", "for do", "{ a }", "a ;; b", "a | | b", "a ${b", "fi", "a > ",
}

func isReadable(tree syntax.Node) bool { return len(syntaxtest.All[*syntax.Unreadable](tree)) == 0 }

func TestAcceptsWhatBashAccepts(t *testing.T) {
	bash := testkit.Need(t, "bash")
	if exec.Command(bash, "-c", "((BASH_VERSINFO >= 4))").Run() != nil {
		testkit.Skip(t, "needs bash 4 or later")
	}
	for _, text := range append(syntaxtest.Commands(t, shells.Bash), grammar...) {
		check := exec.Command(bash, "-O", "extglob", "-n") // which runs nothing
		check.Stdin, check.Env = strings.NewReader(text), []string{}
		out, err := check.CombinedOutput()
		if readable := isReadable(Parse(text, false)); readable != (err == nil && !strings.Contains(string(out), "error")) {
			t.Errorf("readable is %v, but bash says %v %s\n%s", readable, err, out, text)
		}
	}
}

// Each simple command is compared by where its words end.
func TestFindsTheCommandsThatMvdanFinds(t *testing.T) {
	compared := 0
	for _, text := range append(syntaxtest.Commands(t, shells.Bash), grammar...) {
		tree := Parse(text, false)
		file, err := sh.NewParser().Parse(strings.NewReader(text), "")
		if err != nil || !isReadable(tree) {
			continue // bash is the judge of that
		}
		var want, got []string
		describe := func(first string, words int) string {
			return fmt.Sprint(first, " with ", words, " words")
		}
		sh.Walk(file, func(node sh.Node) bool {
			if substitution, ok := node.(*sh.CmdSubst); ok && substitution.Backquotes {
				return false // which we parse only when it runs, as bash does
			}
			if call, ok := node.(*sh.CallExpr); ok && len(call.Args) > 0 {
				want = append(want, describe(text[call.Args[0].Pos().Offset():call.Args[len(call.Args)-1].End().Offset()], len(call.Args)))
			}
			return true
		})
		for _, call := range syntaxtest.All[*syntax.Call](tree) {
			if len(call.Words) == 0 {
				continue
			}
			name := call.Words[0].Fixed()
			if call.Words[0].End > 0 && !slices.Contains([]string{"[[", "let", "export", "local", "declare", "typeset", "readonly"}, name) {
				got = append(got, describe(text[call.Words[0].Start:call.Words[len(call.Words)-1].End], len(call.Words)))
			}
		}
		slices.Sort(want)
		slices.Sort(got)
		if compared += len(want); !slices.Equal(got, want) {
			t.Errorf("%s\n got %q\nwant %q", text, got, want)
		}
	}
	if compared < 500 {
		t.Errorf("only %d commands were compared", compared)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range append(syntaxtest.Commands(f, shells.Bash, shells.Zsh), grammar...) {
		f.Add(text, false)
	}
	f.Fuzz(func(t *testing.T, text string, zsh bool) { syntaxtest.CheckSpans(t, Parse(text, zsh), text) })
}
