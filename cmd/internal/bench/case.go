package bench

import (
	"bytes"
	"cmp"
	"fmt"
	"runtime"
	"strings"

	json "github.com/goccy/go-json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rmguard/shells"
)

// Case is a command to time, with the fields of a line of testdata/cases.
type Case struct {
	ID      string            `json:"id"`
	Command string            `json:"command"`
	Shell   string            `json:"shell"`
	Want    Verdict           `json:"want"` // "" takes either verdict
	OS      string            `json:"os"`
	Cwd     string            `json:"cwd"`
	Config  string            `json:"config"`
	Env     map[string]string `json:"env"`
	Files   map[string]string `json:"files"`
	work    string            // the row that it counts toward; "" for that of its verdict
}

// readOnlyCommand ends in the prefilter of every shell, and makes no point.
const readOnlyCommand = "git status"

// Standard is a pass by the prefilter, an analysed pass and a refusal, in each shell.
func Standard() []Case {
	var cases []Case
	for _, s := range []struct{ shell, analysed, refused string }{
		{"posix", "rm -rf node_modules", "rm -rf ~"},
		{"powershell", "Remove-Item -Recurse -Force node_modules", "Remove-Item -Recurse -Force ~"},
		{"cmd", "rmdir /s /q node_modules", `rmdir /s /q "%USERPROFILE%"`},
	} {
		cases = append(cases,
			Case{ID: s.shell + " pass", work: "pass", Shell: s.shell, Command: readOnlyCommand, Want: Pass},
			Case{ID: s.shell + " analysed pass", work: "analysed pass", Shell: s.shell, Command: s.analysed, Want: Pass},
			Case{ID: s.shell + " refusal", work: "refusal", Shell: s.shell, Command: s.refused, Want: Refusal})
	}
	return cases
}

// ParseCorpus reads JSON Lines of cases, or one command a line. It leaves out, and counts, the cases that need staged
// files or another operating system.
func ParseCorpus(name string, data []byte) (cases []Case, skipped int, err error) {
	if data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data); err != nil {
		return nil, 0, fmt.Errorf("%s: %w", name, err)
	}
	for i, line := range bytes.Split(data, []byte("\n")) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 || line[0] == '#' {
			continue
		}
		c, err := parseCase(line)
		if err != nil {
			return nil, 0, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
		if len(c.Files) > 0 || c.OS != "" && (c.OS == "windows") != (runtime.GOOS == "windows") {
			skipped++
			continue
		}
		c.ID = cmp.Or(c.ID, fmt.Sprintf("line %d", i+1))
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		return nil, 0, fmt.Errorf("%s has no command that can be timed on this system", name)
	}
	return cases, skipped, nil
}

func parseCase(line []byte) (Case, error) {
	// A shell's { group; } and [ test ] have no quote or brace after the bracket.
	rest := bytes.TrimSpace(line[1:])
	if line[0] == '[' && (len(rest) == 0 || rest[0] == '{') {
		return Case{}, fmt.Errorf("this is a JSON array; write one case a line")
	}
	if line[0] != '{' || len(rest) > 0 && rest[0] != '"' && rest[0] != '}' {
		return Case{Command: string(line), Shell: "posix"}, nil
	}
	var c Case
	if err := json.Unmarshal(line, &c); err != nil {
		return c, fmt.Errorf("not a whole JSON case on one line: %w", err)
	}
	if c.Shell == "" && c.OS == "windows" {
		c.Shell = "powershell"
	}
	dialect, known := shells.ParseDialect(cmp.Or(c.Shell, "posix"))
	switch {
	case strings.TrimSpace(c.Command) == "":
		return c, fmt.Errorf(`the case has no "command"`)
	case !known:
		return c, fmt.Errorf(`"shell" is %q, not bash, zsh, powershell or cmd`, c.Shell)
	case c.Want != "" && c.Want != Pass && c.Want != Refusal:
		return c, fmt.Errorf(`"want" is %q, not "allow" or "deny"`, c.Want)
	}
	c.Shell = dialect.String()
	return c, nil
}

// Payload is what Claude Code sends for a command, the shape that most hooks read.
func Payload(command, shell, cwd string) []byte {
	type input struct {
		Command string `json:"command"`
	}
	tool := "Bash"
	if shell == "powershell" {
		tool = "PowerShell"
	}
	payload, _ := json.MarshalWithOption(struct { // strings cannot fail
		Session string `json:"session_id"`
		Cwd     string `json:"cwd"`
		Event   string `json:"hook_event_name"`
		Tool    string `json:"tool_name"`
		Input   input  `json:"tool_input"`
		CallID  string `json:"tool_use_id"`
	}{"bench", cwd, "PreToolUse", tool, input{command}, "bench"}, json.DisableHTMLEscape())
	return payload
}
