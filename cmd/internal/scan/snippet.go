package scan

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	json "github.com/goccy/go-json"

	"rmguard/shells"
	"rmguard/shells/scriptfile"
)

// snippet is code that runs as one process.
type snippet struct {
	text    string
	dialect shells.Dialect
	lines   []int   // the file's line for each line of text; nil if text is the whole file
	runner  *runner // nil for this machine
	// arguments, if not 0, says that there is no text: the file is started with so many unknown arguments.
	arguments int
}

// add appends code that starts at a line of the file. With laidOut, its lines are the file's too.
func (s *snippet) add(code string, first int, laidOut bool) {
	code = strings.TrimSuffix(code, "\n")
	s.text += code + "\n"
	for range strings.SplitSeq(code, "\n") {
		if s.lines = append(s.lines, first); laidOut {
			first++
		}
	}
}

func (s *snippet) lineInFile(line int) int {
	if s.lines == nil {
		return line
	}
	return s.lines[min(max(line, 1), len(s.lines))-1]
}

// extractor finds the snippets in one kind of file.
type extractor func(text string) ([]snippet, error)

// extractorOf knows a file by its path or its start, and returns nil for any other. A YAML file that the user names is
// taken for a workflow wherever it lies.
func extractorOf(file, start string, named bool) extractor {
	file = strings.ToLower(file)
	name, extension := path.Base(file), path.Ext(file)
	dialect, isScript := dialectOfFile(name, start)
	switch {
	case name == "package.json":
		return packageScripts
	case name == "makefile", name == "gnumakefile", extension == ".mk":
		return makeRecipes
	case isScript:
		return func(text string) ([]snippet, error) { return script(text, dialect), nil }
	case extension == ".yml" || extension == ".yaml":
		stem := strings.TrimSuffix(file, extension)
		if named || strings.Contains(stem, "/.github/workflows/") || strings.Contains(stem, "/.gitlab/") ||
			strings.HasSuffix(stem, ".gitlab-ci") || path.Base(stem) == "action" {
			return workflow
		}
	case isDockerfile(name):
		return dockerfile
	}
	return nil
}

func isDockerfile(name string) bool {
	parts := strings.Split(name, ".")
	first, last := parts[0], parts[len(parts)-1]
	return last == "dockerfile" || last == "containerfile" ||
		(first == "dockerfile" || first == "containerfile") && !slices.Contains([]string{"dockerignore", "go", "md", "txt"}, last)
}

func dialectOfFile(name, start string) (shells.Dialect, bool) {
	if strings.HasPrefix(start, "#!") {
		return dialectOf(scriptfile.InterpreterOf(name, start))
	}
	switch extension := strings.TrimPrefix(path.Ext(name), "."); extension {
	case "sh", "bash", "ksh", "zsh":
		return dialectOf([]string{extension})
	case "ps1", "bat", "cmd", "py", "js", "mjs", "cjs":
		return dialectOf(scriptfile.InterpreterOf(name, ""))
	}
	return shells.Bash, false
}

// dialectOf finds the interpreter in a command line such as `/usr/bin/env -S python3 -u`.
func dialectOf(words []string) (shells.Dialect, bool) {
	for _, word := range words {
		name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
		switch name = strings.TrimRight(strings.TrimSuffix(name, ".exe"), "0123456789."); name {
		case "ash", "ksh", "mksh":
			return shells.Bash, true
		case "python", "pypy", "uv":
			return shells.Python, true
		case "node", "nodejs", "bun", "deno":
			return shells.JavaScript, true
		case "ruby":
			return shells.Ruby, true
		case "perl":
			return shells.Perl, true
		}
		if dialect, isShell := shells.ParseDialect(name); isShell {
			return dialect, true
		}
	}
	return shells.Bash, false
}

var useOfArguments = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\$\{?[1-9#@*]|getopts|\bfor \w+\s*(;|\sdo\b)|argv|\$args|param\s*\(|%~?[1-9*]`)
})

// script judges a script without arguments, when "$1"/* is /*, and with one to four unknown ones, which get past a usage
// message and into every branch of `case "$1"`.
func script(text string, dialect shells.Dialect) []snippet {
	snippets := []snippet{{text: text, dialect: dialect}}
	if useOfArguments().MatchString(text) {
		for count := 1; count <= 4; count++ {
			snippets = append(snippets, snippet{dialect: dialect, arguments: count})
		}
	}
	return snippets
}

// launch is a POSIX command that starts the snippet's file with its unknown arguments.
func (s *snippet) launch(file string) string {
	interpreter := map[shells.Dialect]string{
		shells.Bash: "bash", shells.PowerShell: "pwsh -File", shells.Cmd: "cmd /c call", shells.JavaScript: "node",
	}[s.dialect]
	return cmp.Or(interpreter, s.dialect.String()) + " " + shells.Bash.Quote(file) + strings.Repeat(` "$(argument)"`, s.arguments)
}

func makeRecipes(text string) ([]snippet, error) {
	return recipes(scriptfile.MakeRecipes(text), true), nil
}

func packageScripts(text string) ([]snippet, error) {
	var manifest struct{}
	if err := json.Unmarshal([]byte(text), &manifest); err != nil {
		line := 0
		if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
			line = 1 + strings.Count(text[:min(int(broken.Offset), len(text))], "\n")
		}
		return nil, lineError{line, "it is not a JSON object: " + err.Error()}
	}
	return recipes(scriptfile.PackageScripts(text), false), nil
}

func recipes(all []scriptfile.Recipe, laidOut bool) []snippet {
	snippets := make([]snippet, len(all))
	for i, recipe := range all {
		snippets[i].add(recipe.Command, recipe.Line, laidOut)
	}
	return snippets
}
