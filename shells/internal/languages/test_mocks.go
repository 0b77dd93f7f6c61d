package languages

import (
	"slices"
	"strings"

	"rmguard/shells/internal/eval"
	"rmguard/shells/internal/flow"
	"rmguard/shells/internal/sym"
)

// mocks says what a test replaces with a stand-in. That is read off the lines that mention a mock, and not followed.
type mocks struct{ home, workingFolder, disk bool }

func mocksIn(code string) (m mocks) {
	mentions := func(line string, words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(line, word) })
	}
	for line := range strings.Lines(strings.ToLower(code)) {
		line = strings.ReplaceAll(line, "monkeypatch", "")
		m.disk = m.disk || mentions(line, "fakefs", "memfs", "mock-fs")
		if !mentions(line, "patch", "setattr", "mock", "spyon", "stub", "receive(") {
			continue
		}
		m.home = m.home || mentions(line, "home", "expanduser", "userprofile")
		m.workingFolder = m.workingFolder || mentions(line, "cwd")
		m.disk = m.disk || mentions(line, "rmtree", "shutil", "unlink", "os.remove", "subprocess", "os.system",
			"rmsync", "rm_rf", "fs'", `fs"`, "fs/promises", "child_process")
	}
	return m
}

// withMocks points what a test replaces at a temp folder.
func withMocks(e *eval.Evaluator, s *flow.State, m mocks) *flow.State {
	movesNothing := !m.home && !m.workingFolder
	if s == nil || movesNothing {
		return s
	}
	s, temp := e.NewTempFolder(s)
	if m.home {
		s = e.Set(e.Set(s, "HOME", sym.One(temp)), "USERPROFILE", sym.One(temp))
	}
	if m.workingFolder {
		s = e.Enter(s, temp, false).OK
	}
	return s
}
