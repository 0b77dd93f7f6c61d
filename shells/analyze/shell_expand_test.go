package analyze

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	sh "mvdan.cc/sh/v3/syntax"

	"rmguard/shells"
	"rmguard/shells/internal/syntax/syntaxtest"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

const moreWords = `show $A "$A" x$A"$E"y $E "$E" ''$E ${A:-z} ${E:-"y z"} ${E:-y z} ${E-z} ${A:+y z} ${E:+z} "${E:-'z'}" ${#A} ${A#*/} ${A##*/} ${A%.*} \
	${A%%.*} ${A/b/X} ${A//[b.]/X} ${A/#\/t/X} ${A/%z/X} ${A:2} ${A:2:3} ${A: -2} ${A^^} ${A,,} a{b,c}d {1..3} {01..10..4} {a..c}{,x} {a} {a,{b,c}} "{a,b}" \{a,b} \
	~ ~/x "~" \~ x~ $'a\tb\x41\101\u00e9\'' "a\$b\"\x" 'a\b' a\ b\\ "$HOME"/{a,b}`

// plainWords returns the words of the cases that run nothing, and the variables in them.
func plainWords(t *testing.T) (words []*sh.Word, sources, names []string) {
	for _, text := range append(syntaxtest.Commands(t, shells.Bash), moreWords) {
		file, err := sh.NewParser().Parse(strings.NewReader(text), "")
		if err != nil {
			continue
		}
		sh.Walk(file, func(node sh.Node) bool {
			call, _ := node.(*sh.CallExpr)
			for i := 0; call != nil && i < len(call.Args); i++ {
				word, plain := call.Args[i], true
				sh.Walk(word, func(part sh.Node) bool {
					switch part := part.(type) {
					case *sh.CmdSubst, *sh.ProcSubst, *sh.ArithmExp, *sh.ExtGlob:
						plain = false
					case *sh.ParamExp:
						name := part.Param.Value
						plain = plain && sh.ValidName(name) && part.Index == nil && !part.Excl && !wordset.Has("_ RANDOM PPID UID PWD OLDPWD BASH_SOURCE IFS", name)
						if plain {
							names = append(names, name)
						}
					}
					return plain
				})
				source := text[word.Pos().Offset():word.End().Offset()]
				// Braces in a row multiply, and bash would write them all out.
				plain = plain && strings.Count(source, "}{") < 2
				if plain && !slices.Contains(sources, source) && (source[0] != '~' || len(source) == 1 || source[1] == '/') && !strings.Contains(source, "=~") {
					words, sources = append(words, word), append(sources, source)
				}
			}
			return true
		})
	}
	return words, sources, names
}

func TestWordsExpandAsInBashAndMvdan(t *testing.T) {
	bash := testkit.Need(t, "bash")
	if exec.Command(bash, "-c", "((BASH_VERSINFO >= 5))").Run() != nil {
		testkit.Skip(t, "needs bash 5 or later")
	}
	words, sources, names := plainWords(t)
	env := []string{"LC_ALL=C.UTF-8", "E=", "HOME=/home/dev"}
	for _, name := range names {
		if pair := name + "=/tmp/a b.tar.gz"; name != "E" && name != "HOME" && !slices.Contains(env, pair) {
			env = append(env, pair)
		}
	}
	script := "set -f\n"
	for _, pair := range env {
		script += strings.Replace(pair, "=", "='", 1) + "'\n"
	}
	script += "show x " + strings.Join(sources, "\nshow x ") + "\n"

	real := exec.Command(bash, "--norc")
	real.Env, real.Stdin = []string{}, strings.NewReader(`show() { printf '%s\1' "$@"; printf '\2'; }`+"\n"+script)
	out, err := real.Output()
	fromBash := strings.Split(string(out), "\x02")
	ours := effectsIn(paths.Linux, shells.Bash, script, func(program string) bool { return program == "show" })
	if err != nil || len(fromBash) != len(words)+1 || len(ours) != len(words) || len(words) < 500 {
		t.Fatalf("%d words gave %d results in bash and %d here: %v", len(words), len(fromBash)-1, len(ours), err)
	}
	for i, word := range words {
		got := ours[i].Call.Args[1:]
		if want := strings.Split(fromBash[i], "\x01"); !slices.Equal(got, want[1:len(want)-1]) {
			t.Errorf("%s is %q, but in bash %q", sources[i], got, want[1:len(want)-1])
		}
		want, err := expand.Fields(&expand.Config{Env: expand.ListEnviron(env...)}, word)
		if (err != nil || !slices.Equal(got, want)) && !mvdanDiffersFromBash[sources[i]] {
			t.Errorf("%s is %q, but for mvdan.cc/sh %q, %v", sources[i], got, want, err)
		}
	}
}

var mvdanDiffersFromBash = map[string]bool{`${E:-"y z"}`: true, `"${E:-'z'}"`: true, `${A/#\/t/X}`: true, `${A/%z/X}`: true}
