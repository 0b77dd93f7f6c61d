package languages

import (
	"slices"
	"strings"

	"rmguard/shells"
	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/filetools"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/getopt"
	"rmguard/shells/internal/plaincalls"
	"rmguard/shells/internal/sym"
	"rmguard/shells/internal/track"
	"rmguard/shells/internal/wordset"
)

// UnparsedLanguage is R, Julia or Lua, given code on the command line.
func UnparsedLanguage(e *eval.Evaluator, c eval.Call) flow.Outcome {
	code := getopt.Read(c.Args, "-e --eval").Values("-e --eval").Join("\n")
	return eval.UnknownProgram(e, eval.Call{State: runPlainCalls(e, c.State, code, plaincalls.Host{})})
}

// IsGoFile goes by the name.
func IsGoFile(name string) bool { return strings.HasSuffix(name, ".go") }

// RunGoFiles reads the files that go run is given, or else those that the command has written.
func RunGoFiles(e *eval.Evaluator, s *flow.State, args sym.List, areTests bool) {
	files := slices.DeleteFunc(slices.Clone(args), func(arg sym.Text) bool { return !IsGoFile(arg.Lead()) })
	if len(files) == 0 {
		files = track.WrittenFiles(s, IsGoFile)
	}
	for _, file := range files {
		code, onDisk, found := e.ReadFile(s, file)
		if !found || strings.HasSuffix(file.Lead(), "_test.go") != areTests {
			continue
		}
		e.Subshell(s, func(s *flow.State) flow.Outcome {
			if areTests { // each runs in its package's folder
				s = e.Enter(s, e.DirName(file), false).OK
			}
			run := func() flow.Outcome { return flow.Either(runPlainCalls(e, s, code, plaincalls.Host{})) }
			if onDisk == "" {
				return run()
			}
			o, _ := e.FromDisk(onDisk, 1, s, run)
			return o
		})
	}
}

// runPlainCalls follows, in a language that is not parsed, the calls that delete, write or start a shell and whose
// first argument is known.
func runPlainCalls(e *eval.Evaluator, s *flow.State, code sym.Text, host plaincalls.Host) *flow.State {
	source := e.Encode(code)
	if s == nil || !e.Spend(len(source)/64) {
		return s
	}
	known := func(v sym.Value) string {
		whole, _ := v.Members().First().Known()
		return whole
	}
	mentions := func(words ...string) bool {
		lower := strings.ToLower(source)
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) })
	}
	// Code that moves its own home or working folder, as a test does, is not followed there.
	host.Getenv = func(string) string { return "" }
	if child := s.Child(nil); !mentions("setenv(", "putenv(") {
		host.Home = known(e.Home(child))
		host.Getenv = func(name string) string { return known(e.Get(child, name)) }
	}
	staysPut := !mentions("chdir(", "setwd(", "cd(")
	if staysPut {
		host.Cwd = known(sym.Alternatives(s.Cwd))
	}
	for _, plain := range plaincalls.Find(source, host) {
		first := e.Decode(plain.First)
		isPlaceKnown := staysPut || e.IsRooted(first) || first.Contains("~/")
		if s != nil && e.Spend(1) && isPlaceKnown {
			s = runPlainCall(e, s, plain.Function, first, plain.Options)
		}
	}
	return s
}

func runPlainCall(e *eval.Evaluator, s *flow.State, function string, first sym.Text, options string) *flow.State {
	switch {
	case wordset.Has("system shell_exec exec passthru popen proc_open os.execute io.popen", function):
		return e.Join(s, e.Settle(e.RunShellText(shells.Bash, first, nil, s)))
	case wordset.Has("unlink file.remove rm os.remove", function):
		path := e.ExpandTilde(s, first).Members().First()
		return filetools.Delete(e, s, path, shells.Effect{Recursive: strings.Contains(options, "recursive=t")})
	case wordset.Has("os.Remove os.RemoveAll", function):
		return filetools.Delete(e, s, first, shells.Effect{Recursive: function == "os.RemoveAll"})
	case wordset.Has("file_put_contents os.WriteFile os.Create ioutil.WriteFile", function):
		return e.Write(s, first, sym.Unknown("what it writes"), strings.Contains(options, "file_append"))
	}
	return s
}
