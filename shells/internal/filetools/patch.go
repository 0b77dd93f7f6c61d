package filetools

import (
	"strconv"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/wordset"
)

const patchValued = "-p -d -i -o -r -B -F -D -z -V --strip --directory --input --output --reject-file --prefix --fuzz --suffix"

// Patch rewrites the files that the diff names, or any in its folder if the diff cannot be read.
func Patch(e *eval.Evaluator, c eval.Call) flow.Outcome {
	o := getopt.Read(c.Args, patchValued)
	if o.Has("--dry-run -C --check --help --version") {
		return eval.UnknownProgram(e, c)
	}
	dir, _ := o.Value("-d --directory")
	in := func(name sym.Text) sym.Text { return e.JoinPath(sym.List{track.OrDot(dir), name}, true) }
	files := o.Values("-o --output")
	if files == nil {
		files = o.Operands[:min(1, len(o.Operands))]
	}
	if len(files) == 0 {
		diff := e.InputWithFileText(c.State).Members().Join("\n")
		if name, given := o.Value("-i --input"); given {
			diff, _, _ = e.ReadFile(c.State, in(name))
		}
		strip, _ := o.Value("-p --strip")
		files = patchedNames(diff, strip.Lead())
		if len(files) == 0 {
			e.MayReplaceIn(c.State, track.OrDot(dir), nil)
		}
	}
	for _, file := range files {
		e.Affect(c.State, in(file), Editing(), true)
	}
	return eval.UnknownProgram(e, c)
}

// patchedNames returns the names in a diff's headers, without as many folders as -p says. With no -p all of them go.
func patchedNames(diff sym.Text, strip string) (names sym.List) {
	count, err := strconv.Atoi(strip)
	for line := range strings.Lines(diff.String()) {
		marker, name, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		name, _, _ = strings.Cut(name, "\t")
		if !wordset.Has("--- +++ *** Index:", marker) || name == "/dev/null" {
			continue
		}
		if unquoted, err := strconv.Unquote(name); err == nil {
			name = unquoted
		}
		parts := strings.Split(name, "/")
		if err != nil {
			count = len(parts) - 1
		}
		if 0 <= count && count < len(parts) {
			names = append(names, sym.Plain(strings.Join(parts[count:], "/")))
		}
	}
	return sym.Value{names, nil}.Members()
}
