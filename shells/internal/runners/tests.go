package runners

import (
	"path"
	"strconv"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filters"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/inline"
	"rmguard/shells/internal/languages"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/wordset"
)

// A test runner calls functions that nothing in the file calls. The files that it is given are read, and so are those
// that it would find by itself if this command has written them.

// testExtensions lists the kinds of file that the runners of a language read.
func testExtensions(dialect shells.Dialect) string {
	switch dialect {
	case shells.Python:
		return ".py"
	case shells.JavaScript:
		return ".js .mjs .cjs .jsx .ts .mts .cts .tsx"
	case shells.Ruby:
		return ".rb"
	}
	return ".bats"
}

// MayNameTestFile reports whether an argument could be a file of tests that is read.
func MayNameTestFile(arg string) bool {
	if strings.ContainsAny(arg, "*?[{") {
		return true
	}
	name, _, _ := strings.Cut(arg, ":")
	for _, dialect := range [...]shells.Dialect{shells.Python, shells.JavaScript, shells.Ruby, shells.Bash} {
		if wordset.Has(testExtensions(dialect), path.Ext(name)) {
			return true
		}
	}
	return false
}

// RunTestsIn returns the handler of a test runner for a language.
func RunTestsIn(dialect shells.Dialect) eval.Handler {
	return func(e *eval.Evaluator, c eval.Call) flow.Outcome {
		o := getopt.Read(c.Args, "-k -m -t -g -c -p -r --grep --config --require --ignore --deselect --testNamePattern")
		if o.Has("-h --help --version --collect-only --co --listTests --list --dry-run --fixtures") {
			return eval.UnknownProgram(e, c)
		}
		for _, file := range testFiles(e, c.State, dialect, o.Operands) {
			e.Subshell(c.State, func(s *flow.State) flow.Outcome { return runTestFile(e, dialect, file, s) })
		}
		return eval.UnknownProgram(e, c)
	}
}

// runTestModule does nothing unless python -m is given a module that runs tests.
func runTestModule(e *eval.Evaluator, module string, c eval.Call) {
	if !wordset.Has("pytest unittest nose nose2", module) {
		return
	}
	if o := getopt.Read(c.Args, "-s -p -t --start-directory --pattern"); module == "unittest" && o.Has("-p --pattern") {
		dir := append(o.Values("-s --start-directory"), o.Operands[min(1, len(o.Operands)):]...).First()
		names, _ := o.Value("-p --pattern")
		c.Args = sym.List{sym.Concat(track.OrDot(dir), sym.Plain("/**/"), names)}
	} else if module == "unittest" { // which takes dotted names too
		c.Args = sym.Value{c.Args}.Each(func(arg sym.Text) sym.Text {
			top, _, _ := strings.Cut(arg.Lead(), ".Test")
			if file := sym.Plain(strings.ReplaceAll(top, ".", "/") + ".py"); e.Exists(c.State, file) {
				return file
			}
			return arg
		})[0]
	}
	RunTestsIn(shells.Python)(e, c)
}

// runNodeTests is node --test, bun test or deno test.
func runNodeTests(e *eval.Evaluator, c eval.Call) flow.Outcome {
	return RunTestsIn(shells.JavaScript)(e, c)
}

func testFiles(e *eval.Evaluator, s *flow.State, dialect shells.Dialect, operands sym.List) (files sym.List) {
	for _, operand := range operands {
		files = append(files, testFilesMatching(e, s, dialect, operand)...)
		name, _, _ := strings.Cut(operand.Lead(), "::")
		if !operand.IsMany() && wordset.Has(testExtensions(dialect), path.Ext(name)) && e.Exists(s, sym.Plain(name)) {
			files = append(files, sym.Plain(name))
		}
	}
	if files != nil {
		return files
	}
	return track.WrittenFiles(s, func(file string) bool {
		name := strings.ToLower(path.Base(file))
		isTest := strings.Contains(name, "test") || strings.Contains(name, "spec") || dialect == shells.Bash ||
			dialect == shells.JavaScript && strings.Contains(path.Base(path.Dir(file)), "test")
		return isTest && wordset.Has(testExtensions(dialect), path.Ext(name))
	})
}

// The bounds on the files that one wildcard is listed to, and on those among them that are then run.
const (
	maxTestsListed = 400
	maxTestsRun    = 50
)

// testFilesMatching returns the files of a wildcard, whether the shell expands it or the runner. Only those with a word
// that could lead to a delete are worth running.
func testFilesMatching(e *eval.Evaluator, s *flow.State, dialect shells.Dialect, operand sym.Text) (files sym.List) {
	if !operand.Globbed().IsMany() && !operand.Contains("{") {
		return nil
	}
	for _, glob := range e.WithBraces(s, operand) {
		for _, file := range matchesOutsidePackages(e, s, glob.Globbed()) {
			if len(files) == maxTestsRun || !wordset.Has(testExtensions(dialect), path.Ext(file.Lead())) {
				continue
			}
			code, _, _ := e.ReadFile(s, file)
			if e.Spend(1) && inline.MayDelete(code.String()) {
				files = append(files, file)
			}
		}
	}
	return files
}

// matchesOutsidePackages takes ** to pass over installed packages and hidden folders, as test runners do.
func matchesOutsidePackages(e *eval.Evaluator, s *flow.State, glob sym.Text) (matches sym.List) {
	searches := sym.List{glob}
	if names := glob.Split(e.Separators()); strings.Contains(glob.String(), "**/") && !glob.Has(sym.Found, sym.Hole) {
		wanted := filters.PassingOver(track.NamesIn([]string{".*", "node_modules"})).And(track.NamesMatching(names[len(names)-1:]))
		searches = e.Searches(s, e.FolderOf(glob), shells.Selection{MinDepth: 1, MaxDepth: shells.AnyDepth, Filter: wanted.Taken()}, true)
	}
	for _, search := range searches {
		found, _ := e.Matches(s, search, maxTestsListed)
		matches = append(matches, found...)
	}
	return matches
}

func runTestFile(e *eval.Evaluator, dialect shells.Dialect, file sym.Text, s *flow.State) flow.Outcome {
	if dialect == shells.Bash {
		return runBats(e, file, s)
	}
	e.UnderTestRunner = true
	if path.Base(file.Lead()) == "conftest.py" { // its fixtures run around tests that are not read
		return languages.Interpret(e, dialect, sym.PlainList("def test(): pass"), nil, s)
	}
	return languages.Interpret(e, dialect, nil, sym.List{file}, s)
}

// runBats turns each @test block into a function, and calls it between setup and teardown.
func runBats(e *eval.Evaluator, file sym.Text, s *flow.State) flow.Outcome {
	code, onDisk, _ := e.ReadFile(s, file)
	var script, calls strings.Builder
	for line := range strings.Lines(e.Encode(code)) {
		if brace := strings.LastIndex(line, " {"); strings.HasPrefix(line, "@test") && brace > 0 {
			name := "bats_test_" + strconv.Itoa(calls.Len())
			line = name + "()" + line[brace:]
			calls.WriteString("\n(setup; " + name + "; teardown)")
		}
		script.WriteString(line)
	}
	const prelude = `run() { "$@"; }; BATS_TMPDIR=/tmp BATS_TEST_TMPDIR=$(mktemp -d) BATS_FILE_TMPDIR=$(mktemp -d); `
	s = s.Bind("BATS_TEST_DIRNAME", flow.Variable{Value: e.FullPath(s, file).Each(e.DirName), Exported: true})
	return e.RunRecipe(onDisk, 1, prelude+script.String()+"\nsetup_file"+calls.String()+"\nteardown_file", nil, s)
}
