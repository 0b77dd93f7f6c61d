package languages

import (
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/wordset"
	"rmguard/shells/paths"
)

func isEnvironment(t sym.Text) bool {
	const names = "os.environ environ process.env bun.env deno.env env %env"
	return len(t) == 1 && t.Flagged(sym.Symbol) && wordset.Has(names, LibraryName(t[0].Text))
}

// Global is the value of a name that the code does not define.
func Global(e *eval.Evaluator, s *flow.State, name string) sym.Value {
	file := e.Argv0
	if e.Script != "" {
		file = sym.Plain(e.Script)
	}
	switch LibraryName(name) {
	case "$home":
		return e.Home(s)
	case "$pwd", "os.curdir":
		return sym.Alternatives(s.Cwd)
	case "$args", "@_":
		return s.Args
	case "$input":
		return e.Stdin.OrNone()
	case "sys.stdin", "stdin", "$stdin", "argf":
		if e.Stdin != nil {
			return listOf(e, e.InputItems(s, "\n\x00"))
		}
	case "_", "$_": // each line, as perl -n and ruby -n set it
		readsByLine := e.Dialect == shells.Perl || e.Dialect == shells.Ruby
		if e.Stdin != nil && readsByLine {
			return sym.Alternatives(e.InputItems(s, "\n\x00"))
		}
	case "$iswindows":
		return sym.One(sym.Boolean(e.OS == paths.Windows, true)) // 5.1 does not have it
	case "$islinux", "$ismacos":
		return sym.One(sym.Boolean(e.OS != paths.Windows, true))
	case "$pscommandpath", "$myinvocation", "__file__", "__filename", "import.meta.url", "import.meta.filename":
		return e.FullPath(s, file)
	case "$psscriptroot", "__dirname", "__dir__", "import.meta.dirname", "import.meta.dir", "findbin.bin":
		if e.Dialect == shells.PowerShell && e.Script == "" && !strings.HasSuffix(strings.ToLower(e.Argv0.String()), ".ps1") {
			return sym.One(nil) // $PSScriptRoot is empty outside a script
		}
		return e.FullPath(s, file).Each(e.DirName)
	case "__name__":
		return sym.One(sym.Plain("__main__"))
	case "os.sep", "os.path.sep", "path.sep", "file.separator", "io.path.directoryseparatorchar":
		return sym.One(sym.Plain("/"))
	case "os.pardir":
		return sym.One(sym.Plain(".."))
	case "process.pid", "datetime.now", "datetime.utcnow":
		return sym.One(sym.UniqueText("random"))
	case "environment.currentdirectory":
		return sym.Alternatives(s.Cwd)
	case "sys.executable":
		return sym.One(sym.Plain("python"))
	case "process.execpath":
		return sym.One(sym.Plain("node"))
	case "sys.argv", "process.argv", "bun.argv", "argv", "@argv", "deno.args":
		return argumentsOfProgram(e, s, LibraryName(name))
	}
	return sym.One(sym.Text{{Kind: sym.Hole, Flags: sym.Symbol | sym.Unset, Text: name}})
}

func argumentsOfProgram(e *eval.Evaluator, s *flow.State, name string) sym.Value {
	v := s.Recall(flow.ProgramArguments)
	var before sym.List
	if strings.HasSuffix(name, ".argv") {
		before = sym.List{e.Argv0}
		if e.Dialect == shells.JavaScript && !e.Argv0.Is("-c") {
			before = sym.List{sym.Plain("node"), e.Argv0}
		}
	}
	return listOf(e, append(before, v.Members()...))
}
