package agent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rmguard/shells/paths"
)

// ended turns the payload from before a call into the one that follows it.
func ended(from Name, before, result string) string {
	record := Named(from)
	if record.plugin {
		return `{"hook_event_name":"PostToolUse",` + before[1:]
	}
	if from == Windsurf {
		return strings.Replace(before, `"pre_`, `"post_`, 1)
	}
	key := map[bool]string{true: "toolResult", false: "tool_response"}[from == Copilot || from == Grok]
	after := strings.Replace(before, quote(record.ToolEvent), quote(record.AfterEvent), 1)
	return strings.TrimSuffix(after, "}") + `,"` + key + `":` + result + `}`
}

func callOf(t *testing.T, payload string) *Call {
	t.Helper()
	call := new(Call)
	if problem := call.Read(strings.NewReader(payload), Entry{}, nil); problem != "" {
		t.Fatalf("%.200s: %s", payload, problem)
	}
	return call
}

func TestTheEndOfACallIsReadAsItsStartIs(t *testing.T) {
	m := world(paths.Linux, "DEVIN_PROJECT_DIR="+app)
	manyParts := "[" + strings.Repeat("0,", 200_000) + "0]"
	for name := range shapes {
		for _, tool := range Named(name).Tools {
			if Named(name).AfterEvent == "" {
				continue
			}
			before := payloadIn(app, name, tool.Name, `{"command":"make","path":"notes.txt"}`)
			for _, result := range []string{`"done"`, `{"stdout":"","command":"ls"}`, manyParts} {
				start, end := callOf(t, before), callOf(t, ended(name, before, result))
				if start.After || !end.After || end.Kind != start.Kind || !reflect.DeepEqual(end.Action(m, nil), start.Action(m, nil)) {
					t.Errorf("%s's %s with %.20s: %+v", name, tool.Name, result, end.Action(m, nil))
				}
				if tool != Named(name).Tools[0] {
					break
				}
			}
		}
	}
}

func TestTheEndOfACallIsNeverBadInput(t *testing.T) {
	const head = `{"session_id":"s","hook_event_name":"PostToolUse","tool_name":"Bash",`
	long := quote(strings.Repeat("a line of output\n", 1e5))
	for payload, want := range map[string]string{
		head + `"tool_input":{"command":"ls"},"tool_response":{"stdout":` + long + `},"tool_use_id":"t"}`: "ls",
		head + `"tool_input":{"command":` + long + `},"tool_use_id":"t"}`:                                 "",
		head + `"tool_use_id":"t","tool_input":{"command":"ls"},"tool_response":{"std`:                    "",
		head + `"tool_use_id":"t"}`: "",
	} {
		call := callOf(t, payload)
		action := call.Action(world(paths.Linux), nil)
		if !call.After || call.Command != want || (call.Kind == OpaqueTool) != (want == "") || action.Session != "s" || action.CallID != "t" {
			t.Errorf("%.120s: %.200v", payload, action)
		}
	}
}

func TestReadingTheEndOfACallAllocatesNothing(t *testing.T) {
	result := `{"stdout":"a\nb","patch":[` + strings.Repeat(`{"lines":["-a","+b"]},`, 100) + `{}]}`
	payload := []byte(ended(Claude, payloadIn(app, Claude, "Bash", `{"command":"ls"}`), result))
	call, stdin := new(Call), new(bytes.Reader)
	allocations := testing.AllocsPerRun(10, func() {
		stdin.Reset(payload)
		if call.Read(stdin, Entry{}, nil) != "" || !call.After || call.Silence() != (Reply{}) {
			t.Fatal("it was not read")
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestAToolOfAnMCPServerIsOpaqueWhateverItsInput(t *testing.T) {
	for name, tool := range map[Name]string{
		Claude: "mcp__fs__run", Codex: "mcp__fs__run", Gemini: "mcp_fs_run", Copilot: "fs-run", Droid: "fs___run",
		Cursor: "MCP:run", Hermes: "mcp_fs_run", Grok: "fs__run", Devin: "mcp__fs__run", Crush: "mcp_fs_run",
		VSCode: "mcp_fs_run", Windsurf: "mcp_tool_use", Goose: "fs__run",
	} {
		long := `{"command":` + quote(strings.Repeat("x", 1<<20)) + `}`
		for _, input := range []string{`{"command":"rm -r ~"}`, `{"command":["rm"]}`, `{}`, `"{\"cut"`, long} {
			if call := callOf(t, payloadIn(app, name, tool, input)); call.Kind != OpaqueTool || call.Command != "" || call.Agent() != name {
				t.Errorf("%s's %s with %.30s: kind %d, from %s", name, tool, input, call.Kind, call.Agent())
			}
		}
	}
	for tool, want := range map[string]ToolKind{"deploy": OpaqueTool, "Read": Harmless, "webfetch": Harmless} {
		if got := callOf(t, payloadIn(app, Pi, tool, `{"path":"a"}`)).Kind; got != want {
			t.Errorf("%s: kind %d", tool, got)
		}
	}
}

func TestThePathsThatAnOpaqueCallNames(t *testing.T) {
	input := `{"cwd":"/srv","from":["~/a/../b","/srv","rel/x",""],"o":{"/key":"~"},"text":"/* a\ncomment */","url":"https://x/y"}`
	got := actionOf(t, world(paths.Linux), Entry{}, payloadIn(app, Claude, "mcp__fs__move", input))
	if want := []string{"/srv", "/home/dev/b", "/home/dev"}; !slices.Equal(got.Named, want) || got.Cwd != app {
		t.Errorf("%+v", got)
	}
	many := `["/0"`
	for n := range 1000 {
		many += fmt.Sprintf(`,"/%d"`, n)
	}
	if got := actionOf(t, world(paths.Linux), Entry{}, payloadIn(app, Claude, "mcp__fs__move", many+"]")); len(got.Named) != maxNamed {
		t.Errorf("%d paths", len(got.Named))
	}
}

func TestWhatGoesOnInTheBackground(t *testing.T) {
	for payload, want := range map[string]bool{
		payloadIn(app, Claude, "Bash", `{"command":"make","run_in_background":false}`):                   false,
		payloadIn(app, Claude, "Bash", `{"command":"make","run_in_background":true}`):                    true,
		payloadIn(app, Claude, "Monitor", `{"command":"make"}`):                                          true,
		payloadIn(app, Gemini, "run_shell_command", `{"command":"make","is_background":true}`):           true,
		payloadIn(app, Copilot, "bash", `{"command":"make","mode":"async"}`):                             true,
		ended(Claude, payloadIn(app, Claude, "Bash", `{"command":"make"}`), `{"backgroundTaskId":"b1"}`): true,
	} {
		if got := actionOf(t, world(paths.Linux), Entry{}, payload).Background; got != want {
			t.Errorf("%s: %v", payload, got)
		}
	}
}

func TestLeavingAWorktree(t *testing.T) {
	const made, remove = app + "/.claude/worktrees/it's", `{"action":"remove"}`
	const command = `git worktree remove --force '` + app + `/.claude/worktrees/it'"'"'s' && git branch -D 'worktree-it'"'"'s'`
	m := world(paths.Linux, "CLAUDE_PROJECT_DIR="+app)
	m.Write("/srv/tree/.git", "gitdir: elsewhere")
	for payload, want := range map[string]string{
		payloadIn(made+"/src", Claude, "ExitWorktree", remove):                                       command,
		ended(Claude, payloadIn(app, Claude, "ExitWorktree", remove), `{"worktreePath":"`+made+`"}`): command,
		payloadIn("/srv/tree/src", Claude, "ExitWorktree", remove):                                   "git worktree remove --force /srv/tree",
		payloadIn(app, Claude, "ExitWorktree", `{"action":"keep"}`):                                  "",
	} {
		if got := actionOf(t, m, Entry{}, payload); got.Command != want || got.Cwd != app {
			t.Errorf("%s: %+v", payload, got)
		}
	}
}

func TestTheWatchMarkCannotTurnTheGuardOff(t *testing.T) {
	m := world(paths.Linux, "RMGUARD_WATCH=1")
	for payload, want := range map[string]bool{"": true, "{broken": true, `{"tool_name":"Bash","tool_input":{"comm`: false, `{"tool_name":"Write"}`: false} {
		call := new(Call)
		if problem := call.Read(strings.NewReader(payload), Entry{}, nil); problem == "" || call.MustPass(m) != want || call.MustPass(world(paths.Linux)) {
			t.Errorf("%s: %q", payload, problem)
		}
	}
}

func TestTextsForTheModelAndThePerson(t *testing.T) {
	for _, record := range All() {
		call := Call{After: true, record: record}
		prompt := Event{Kind: Prompt, Agent: record.Name}
		for form, reply := range map[*string]Reply{
			&record.Replies.Context: call.Context("EVENT\nmodel", "person"), &record.Replies.PromptContext: prompt.Proceed("EVENT\nmodel", "person"),
		} {
			toModel, toPerson := strings.Contains(reply.Stdout, `"EVENT\nmodel"`), strings.Contains(reply.Stdout, `"person"`)
			if toModel != (*form != "") || toPerson != (record.Replies.Line != "") || reply.Exit != 0 || reply.Stderr != "" {
				t.Errorf("%s: %+v", record.Name, reply)
			}
			for line := range strings.Lines(reply.Stdout) {
				if !json.Valid([]byte(line)) || line != reply.Stdout && record != &copilot {
					t.Errorf("%s: %s", record.Name, reply.Stdout)
				}
			}
		}
		if call.Context("", "") != call.Silence() || prompt.Proceed("", "") != prompt.Silence() {
			t.Errorf("%s is not silent with nothing to say", record.Name)
		}
	}
}

func TestWhoHasStartedACommand(t *testing.T) {
	for variables, want := range map[string]string{
		"CLAUDECODE=1":                               "  false", // as in an editor's terminal
		"CLAUDE_CODE_SESSION_ID=s":                   "claude s true",
		"CODEX_THREAD_ID=t CODEX_SESSION_ID=s":       "codex s true",
		"GEMINI_CLI=1":                               "gemini  true",
		"CLAUDE_CODE_SESSION_ID=s CODEX_THREAD_ID=t": "  true",
	} {
		name, session, isAgent := Caller(world(paths.Linux, strings.Fields(variables)...))
		if got := fmt.Sprintf("%s %s %v", name, session, isAgent); got != want {
			t.Errorf("%s: %q", variables, got)
		}
	}
}
