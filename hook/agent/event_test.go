package agent

import (
	"strings"
	"testing"

	"rmguard/shells/paths"
)

func eventOf(t *testing.T, m paths.Machine, entry Name, kind EventKind, fields string) Event {
	t.Helper()
	event, err := ReadEvent(m, strings.NewReader(`{"session_id":"s","cwd":"`+app+`",`+fields+`}`), entry, kind, nil)
	if err != nil || event.Session != "s" || event.Workspace != app {
		t.Fatalf("%.200s: %+v, %v", fields, event, err)
	}
	return event
}

func TestWhoIsBehindAPrompt(t *testing.T) {
	for _, c := range []struct {
		entry, from  Name
		fields, want string
	}{
		{Claude, Claude, `"prompt_id":"p","prompt":"hi"`, "typed"},
		{Claude, Claude, `"prompt":"\n<task-notification>done</task-notification>"`, "nobody"},
		{Claude, Cursor, `"cursor_version":"3","prompt":"hi"`, "typed"},
		{Claude, Grok, `"workspaceRoot":"` + app + `","prompt":"hi","subagentType":"explore"`, "subagent"},
		{Codex, Codex, `"turn_id":"p","prompt":"hi"`, "typed"},
		{Codex, Codex, `"turn_id":"p","agent_id":"a","prompt":"hi"`, "subagent"},
		{Gemini, Gemini, `"hook_event_name":"BeforeAgent","prompt":"hi"`, "typed"},
		{Qwen, Qwen, `"prompt":"hi, with a file's text","submitted_prompt":"hi"`, "typed"},
		{Qwen, Qwen, `"prompt":""`, "same turn"},
		{Qwen, Qwen, `"prompt":"a stop hook's reason"`, "same turn"},
		{Copilot, Copilot, `"prompt":"hi"`, "typed"},
		{Copilot, Copilot, `"prompt":"hi","parentAgentId":"a"`, "subagent"},
		{Copilot, Copilot, `"prompt":"<system_notification>done"`, "nobody"},
		{Hermes, Hermes, `"hook_event_name":"pre_llm_call","extra":{"user_message":"hi"}`, "typed"},
		{Hermes, Hermes, `"extra":{"user_message":"hi","parent_session_id":"a"}`, "subagent"},
		{Copilot, VSCode, `"hook_event_name":"UserPromptSubmit","timestamp":"t","prompt":"hi"`, "typed"},
		{Claude, Copilot, `"hook_event_name":"UserPromptSubmit","timestamp":"t","prompt":"hi"`, "typed"},
		{Windsurf, Windsurf, `"agent_action_name":"pre_user_prompt","tool_info":{"user_prompt":"hi"}`, "typed"},
		{Goose, Goose, `"event":"UserPromptSubmit","message":"hi"`, "typed"},
		{Augment, Augment, `"user_prompt":"hi"`, "typed"},
		{OpenCode, OpenCode, `"agent":"opencode","prompt":"hi","subagent":true`, "subagent"},
		{Pi, Pi, `"agent":"pi","prompt":"hi","synthetic":true`, "nobody"},
	} {
		event := eventOf(t, world(paths.Linux), c.entry, Prompt, c.fields)
		got := map[[3]bool]string{{true}: "typed", {false, true}: "subagent", {false, false, true}: "same turn", {}: "nobody"}
		if event.Agent != c.from || got[[3]bool{event.Typed, event.Subagent, event.Continues}] != c.want || event.Typed && event.Prompt != "hi" {
			t.Errorf("%s: want %s's, %s; got %+v", c.fields, c.from, c.want, event)
		}
	}
}

func TestAnAgentThatAnotherStartedIsNested(t *testing.T) {
	for _, c := range []struct {
		name     Name
		variable string
		want     bool
	}{
		{Claude, "CLAUDE_CODE_SESSION_ID=s", false},
		{Claude, "CLAUDE_CODE_EXECPATH=/bin/claude", true},
		{Codex, "CLAUDECODE=1", false}, // as in an editor's terminal
		{Codex, "CLAUDE_CODE_SESSION_ID=s", true},
		{Codex, "CODEX_THREAD_ID=t", true},
		{Claude, "GEMINI_CLI=1", true},
		{OpenCode, "OPENCODE=1", false},
	} {
		if got := eventOf(t, world(paths.Linux, c.variable), c.name, Prompt, `"prompt":"hi"`).Nested; got != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestAnEventIsKnownByItsPayloadAlone(t *testing.T) {
	for payload, want := range map[string]string{
		`{"cwd":"/","hook_event_name":"UserPromptSubmit"}`:                         "claude prompt",
		`{"cwd":"/","hook_event_name":"Stop","last_assistant_message":"cut s`:      "claude end",
		"\ufeff" + `{"cursor_version":"3","hook_event_name":"beforeSubmitPrompt"}`: "cursor prompt",
		`{"cursor_version":"3","hook_event_name":"stop"}`:                          "cursor end",
		`{"workspaceRoot":"/","hookEventName":"user_prompt_submit"}`:               "grok prompt",
		`{"workspaceRoot":"/","hook_event_name":"StopCancelled"}`:                  "grok end",
		`{"cwd":"/","hook_event_name":"PreToolUse"}`:                               "claude ",
		`{}`: "claude ",
	} {
		if name, kind := Identify(strings.NewReader(payload)); string(name)+" "+string(kind) != want {
			t.Errorf("%s: %s's %q", payload, name, kind)
		}
	}
}

func TestAHugePromptIsStillAPrompt(t *testing.T) {
	event := eventOf(t, world(paths.Linux), Codex, Prompt, `"prompt":`+quote("look:\n"+strings.Repeat("a log line\n", 1e5))+`,"agent_id":"a"`)
	if !event.Subagent || !strings.HasPrefix(event.Prompt, "look:\n") {
		t.Errorf("%.200v", event)
	}
}

func TestNoReplyToAnEventFailsOrMakesTheModelGoOn(t *testing.T) {
	for _, record := range All() {
		end, err := ReadEvent(world(paths.Linux), strings.NewReader("{broken"), record.Name, End, nil)
		if err == nil || end.Agent != record.Name {
			t.Errorf("%s: %+v, %v", record.Name, end, err)
		}
		// At the end of a turn, "block" means "do not stop".
		for _, reply := range []Reply{end.Silence(), end.Line("x"), end.Swallow("x")} {
			if reply.Exit != 0 || reply.Stderr != "" || strings.Contains(reply.Stdout, "block") {
				t.Errorf("%s: %+v", record.Name, reply)
			}
		}
	}
}
