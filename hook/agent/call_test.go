package agent

import (
	"encoding/json"
	"strings"
	"testing"

	"rmguard/shells"
	"rmguard/shells/paths"
	"rmguard/shells/paths/memdisk"
	"rmguard/testdata/testkit"
)

const app = "/home/dev/code/app"

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// world is the cases' world with variables, given as NAME=value.
func world(system paths.OS, variables ...string) *memdisk.Disk {
	disk := testkit.MemoryWorld(system)
	for _, pair := range variables {
		name, value, _ := strings.Cut(pair, "=")
		disk.Setenv(name, value)
	}
	return disk
}

func actionOf(t *testing.T, m paths.Machine, entry Entry, payload string) Action {
	t.Helper()
	call := new(Call)
	if problem := call.Read(strings.NewReader(payload), entry, nil); problem != "" {
		t.Fatalf("%.200s: %s", payload, problem)
	}
	return call.Action(m, func() (string, error) { return app, nil })
}

// What each agent puts around a tool's name and input.
var shapes = map[Name]string{
	Claude:      `{"session_id":"s","transcript_path":"t","cwd":CWD,"prompt_id":"p","hook_event_name":"PreToolUse","tool_name":TOOL,"tool_input":INPUT}`,
	Codex:       `{"session_id":"s","turn_id":"p","transcript_path":null,"cwd":CWD,"hook_event_name":"PreToolUse","tool_name":TOOL,"tool_input":INPUT}`,
	Gemini:      `{"session_id":"s","transcript_path":"t","cwd":CWD,"hook_event_name":"BeforeTool","tool_name":TOOL,"tool_input":INPUT}`,
	Qwen:        `{"session_id":"s","transcript_path":"t","cwd":CWD,"hook_event_name":"PreToolUse","prompt_id":"p","tool_name":TOOL,"tool_input":INPUT}`,
	Copilot:     `{"sessionId":"s","timestamp":1,"cwd":CWD,"toolName":TOOL,"toolArgs":INPUT}`,
	Cursor:      `{"conversation_id":"s","generation_id":"p","cursor_version":"3","workspace_roots":[CWD],"hook_event_name":"preToolUse","tool_name":TOOL,"tool_input":INPUT}`,
	Hermes:      `{"session_id":"s","cwd":CWD,"hook_event_name":"pre_tool_call","tool_name":TOOL,"tool_input":INPUT,"extra":{"turn_id":"p"}}`,
	Grok:        `{"hookEventName":"pre_tool_use","hook_event_name":"PreToolUse","sessionId":"s","cwd":CWD,"workspaceRoot":CWD,"toolName":TOOL,"toolInput":INPUT}`,
	Devin:       `{"hook_event_name":"PreToolUse","session_id":"s","prompt_id":"p","tool_name":TOOL,"tool_input":INPUT}`,
	Droid:       `{"session_id":"s","cwd":CWD,"permission_mode":"auto-high","hook_event_name":"PreToolUse","tool_name":TOOL,"tool_input":INPUT}`,
	Crush:       `{"event":"PreToolUse","session_id":"s","cwd":CWD,"tool_name":TOOL,"tool_input":INPUT}`,
	VSCode:      `{"timestamp":"t","hook_event_name":"PreToolUse","session_id":"s","tool_name":TOOL,"tool_input":INPUT,"tool_use_id":"u","cwd":CWD}`,
	Windsurf:    `{"agent_action_name":"pre_NAME","trajectory_id":"s","execution_id":"p","tool_info":INPUT}`,
	Goose:       `{"event":"PreToolUse","session_id":"s","matcher_context":TOOL,"tool_name":TOOL,"tool_input":INPUT,"working_dir":CWD}`,
	Augment:     `{"hook_event_name":"PreToolUse","conversation_id":"s","workspace_roots":[CWD],"tool_name":TOOL,"tool_input":INPUT,"is_mcp_tool":false}`,
	Antigravity: `{"conversationId":"s","workspacePaths":[CWD],"stepIdx":3,"toolCall":{"name":TOOL,"args":INPUT}}`,
	OpenCode:    `{"agent":"opencode","cwd":CWD,"session_id":"s","tool_name":TOOL,"tool_input":INPUT}`,
	Pi:          `{"agent":"pi","cwd":CWD,"session_id":"s","tool_name":TOOL,"tool_input":INPUT}`,
	Amp:         `{"agent":"amp","cwd":CWD,"session_id":"s","tool_name":TOOL,"tool_input":INPUT}`,
	Cline:       `{"agent":"cline","cwd":CWD,"session_id":"s","tool_name":TOOL,"tool_input":INPUT}`,
}

func payloadIn(cwd string, from Name, tool, input string) string {
	return strings.NewReplacer("CWD", quote(cwd), "TOOL", quote(tool), "NAME", tool, "INPUT", input).Replace(shapes[from])
}

func TestEveryToolOfEveryAgentIsRead(t *testing.T) {
	m := world(paths.Linux, "DEVIN_PROJECT_DIR="+app)
	for name := range shapes {
		for _, tool := range Named(name).Tools {
			if !tool.Kind.RunsCommand() && !tool.Kind.ChangesFiles() {
				continue
			}
			input, want := `{"path":"notes.txt"}`, tool.Name+" notes.txt"
			if tool.Kind.RunsCommand() {
				input, want = `{"command":"rm x"}`, "rm x"
			}
			got := actionOf(t, m, Entry{}, payloadIn(app, name, tool.Name, input))
			if got.Agent != name || got.Text() != want || got.Session != "s" || got.Cwd != app || got.Workspace != app {
				t.Errorf("%s's %s: %+v", name, tool.Name, got)
			}
		}
	}
}

func TestAnUnknownToolWithACommandIsAShell(t *testing.T) {
	for _, input := range []string{`{"command":"rm x"}`, `{"cmd":"rm x"}`} {
		if got := actionOf(t, world(paths.Linux), Entry{}, payloadIn(app, Claude, "run_in_terminal", input)); got.Command != "rm x" {
			t.Errorf("%s: %+v", input, got)
		}
	}
}

func TestOnlyThreeAgentsAreAskedAndOnlyFromAMarkedEntry(t *testing.T) {
	for name := range shapes {
		payload := payloadIn(app, name, Named(name).Tools[0].Name, `{"command":"rm x"}`)
		want := name == Claude || name == Qwen || name == Copilot
		byOption := actionOf(t, world(paths.Linux), Entry{Ask: true}, payload)
		byVariable := actionOf(t, world(paths.Linux, "RMGUARD_ASK=1"), Entry{}, payload)
		unmarked := actionOf(t, world(paths.Linux), Entry{}, payload)
		if byOption.MayAsk != want || byVariable.MayAsk != want || unmarked.Ask("sure?") != name.Deny("sure?") {
			t.Errorf("%s: by option %v, by variable %v, unmarked %v", name, byOption.MayAsk, byVariable.MayAsk, unmarked.MayAsk)
		}
		reply := byOption.Ask("sure?")
		if asks := strings.Contains(reply.Stdout, `"permissionDecision":"ask"`); asks != want || (reply == name.Deny("sure?")) == want {
			t.Errorf("%s: %+v", name, reply)
		}
	}
	if stranger := actionOf(t, world(paths.Linux), Entry{Ask: true}, payloadIn(app, Claude, "run_in_terminal", `{"command":"rm x"}`)); stranger.MayAsk {
		t.Error("a stranger that loads Claude Code's entries may be asked")
	}
}

func TestClaudeCodeIsAskedWithoutAMarkUnlessTheConfigSaysNo(t *testing.T) {
	payload := payloadIn(app, Claude, "Bash", `{"command":"rm x"}`)
	m := world(paths.Linux, "CLAUDE_CODE_SESSION_ID=s")
	own, inherited := actionOf(t, m, Entry{}, payload), actionOf(t, world(paths.Linux, "CLAUDE_CODE_SESSION_ID=outer"), Entry{}, payload)
	m.Write("/home/dev/.rmguard/config.toml", "ask = false\n")
	if off := actionOf(t, m, Entry{Ask: true}, payload); !own.MayAsk || inherited.MayAsk || off.MayAsk {
		t.Errorf("own: %v, inherited: %v, turned off: %v", own.MayAsk, inherited.MayAsk, off.MayAsk)
	}
}

func TestCopilotsBashIsPowerShellInClaudeCodesHooksOnWindows(t *testing.T) {
	const payload = `{"hook_event_name":"PreToolUse","session_id":"s","timestamp":"t","tool_name":"Bash","tool_input":{"command":"ls"}}`
	for system, want := range map[paths.OS]shells.Dialect{paths.Windows: shells.PowerShell, paths.Linux: shells.Bash} {
		if got := actionOf(t, world(system), Entry{}, payload); got.Agent != Copilot || got.Dialect != want {
			t.Errorf("%+v", got)
		}
	}
}

func TestVSCodeIsNotAnsweredThroughCopilotsEntries(t *testing.T) {
	call := new(Call)
	problem := call.Read(strings.NewReader(payloadIn(app, VSCode, "run_in_terminal", `{"command":"rm x"}`)), Entry{Agent: Copilot}, nil)
	if problem != "" || call.Kind != Harmless {
		t.Errorf("%q, kind %d", problem, call.Kind)
	}
}

func TestTheFieldsOfEachAgentsOwnTools(t *testing.T) {
	for _, c := range []struct {
		from              Name
		tool, input, want string
	}{
		{VSCode, "multi_replace_string_in_file", `{"replacements":[{"filePath":"a","oldString":"old","newString":"mid"},` +
			`{"filePath":"b","oldString":"old","newString":"b"},{"filePath":"a","oldString":"mid","newString":"new"}]}`, "edit a=new edit b=b"},
		{VSCode, "insert_edit_into_file", `{"filePath":"a","code":"x"}`, "edit a=?"},
		{Windsurf, "write_code", `{"file_path":"a","edits":[{"old_string":"old","new_string":"new"}]}`, "edit a=new"},
		{Windsurf, "run_command", `{"command_line":"rm x","cwd":"src"}`, "rm x in /src"},
		{Goose, "edit", `{"path":"a","before":"old","after":"new"}`, "edit a=new"},
		{Augment, "remove-files", `{"file_paths":["a","b"]}`, "delete a= delete b="},
		{Augment, "str-replace-editor", `{"command":"str_replace","path":"a","old_str_1":"old"}`, "edit a=?"},
		{Antigravity, "run_command", `{"CommandLine":"rm x","Cwd":"src"}`, "rm x in /src"},
		{Antigravity, "write_to_file", `{"TargetFile":"a","CodeContent":"new"}`, "write a=new"},
		{Antigravity, "multi_replace_file_content", `{"TargetFile":"a","ReplacementChunks":[{"TargetContent":"old","ReplacementContent":"new"}]}`, "edit a=new"},
	} {
		action := actionOf(t, world(paths.Linux), Entry{}, payloadIn(app, c.from, c.tool, c.input))
		var got []string
		if action.Command != "" {
			got = append(got, action.Command+" in "+strings.TrimPrefix(action.Cwd, app))
		}
		for _, file := range action.Files {
			after, known := file.Apply("old")
			got = append(got, file.Kind.String()+" "+strings.TrimPrefix(file.Path, app+"/")+"="+map[bool]string{true: after, false: "?"}[known])
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s's %s: %q", c.from, c.tool, got)
		}
	}
}

func TestEveryReplyIsOneJSONValueWithItsTextIntact(t *testing.T) {
	const text = "TEXT \"quoted\" \\ \n é"
	for _, record := range All() {
		forms := record.Replies
		for _, form := range []string{forms.Warn, forms.Deny, forms.Ask, forms.Swallow, forms.Line, forms.Context, forms.PromptContext} {
			if reply := fill(form, text); form != "" && (!json.Valid([]byte(reply)) || !strings.Contains(reply, "TEXT \\\"quoted\\\"")) {
				t.Errorf("%s: %s", record.Name, reply)
			}
		}
	}
}

func TestWhereACallRuns(t *testing.T) {
	for _, c := range []struct {
		from                     Name
		variable, tool, input    string
		cwd, wantCwd, wantWithin string
	}{
		{Hermes, "TERMINAL_CWD=~/code/other", "terminal", `{"command":"ls"}`, "/opt/hermes", "/home/dev/code/other", "/home/dev/code/other"},
		{Hermes, "TERMINAL_CWD=" + app, "terminal", `{"command":"ls","workdir":"src"}`, "/opt/hermes", app + "/src", app},
		{Hermes, "TERMINAL_CWD=.", "terminal", `{"command":"ls"}`, app, app, app},
		{Claude, "TERMINAL_CWD=/srv", "Bash", `{"command":"ls"}`, app, app, app},
		{Claude, "CLAUDE_PROJECT_DIR=" + app, "Bash", `{"command":"ls"}`, app + "/src", app + "/src", app},
		{Codex, "CLAUDE_PROJECT_DIR=/srv", "Bash", `{"command":"ls"}`, "/home/dev", "/home/dev", app},
		{Devin, "A=b", "exec", `{"command":"ls"}`, "", "", ""},
	} {
		got := actionOf(t, world(paths.Linux, c.variable), Entry{}, payloadIn(c.cwd, c.from, c.tool, c.input))
		if got.Cwd != c.wantCwd || got.Workspace != c.wantWithin {
			t.Errorf("%+v: in %q of %q", c, got.Cwd, got.Workspace)
		}
	}
}

func TestTheShellOnWindowsFollowsEachAgentsOwnRule(t *testing.T) {
	for _, c := range []struct {
		from     Name
		variable string
		want     shells.Dialect
	}{
		{Qwen, `ComSpec=C:\Windows\system32\cmd.exe`, shells.Cmd},
		{Qwen, `ComSpec=C:\Program Files\PowerShell\7\PWSH.EXE`, shells.PowerShell},
		{Qwen, "MSYSTEM=MINGW64", shells.Bash},
		{Qwen, "MSYSTEM=UCRT64", shells.Cmd},
		{Qwen, "TERM=cygwin", shells.Bash},
		{OpenCode, "MSYSTEM=MINGW64", shells.PowerShell},
		{OpenCode, "SHELL=/usr/bin/bash", shells.Bash},
		{OpenCode, `SHELL=C:\Program Files\Git\bin\bash.exe`, shells.Bash},
		{OpenCode, "SHELL=cmd.exe", shells.Cmd},
		{OpenCode, "SHELL=nu", shells.PowerShell},
		{Cline, "MSYSTEM=MINGW64", shells.PowerShell},
		{Pi, "A=b", shells.Bash},
		{Grok, "MSYSTEM=MINGW64", shells.PowerShell},
		{Grok, "GROK_SHELL=bash", shells.Bash},
		{Grok, "GROK_SHELL=cmd", shells.Cmd},
		{VSCode, "A=b", shells.PowerShell},
	} {
		payload := payloadIn(`C:\Users\dev`, c.from, Named(c.from).Tools[0].Name, `{"command":"ls"}`)
		if got := actionOf(t, world(paths.Windows, c.variable), Entry{}, payload).Dialect; got != c.want {
			t.Errorf("%s with %s: %s", c.from, c.variable, got)
		}
	}
	configured := `{"agent":"opencode","shell":"pwsh","tool_name":"bash","tool_input":{"command":"ls"}}`
	if got := actionOf(t, world(paths.Linux, "SHELL=/bin/zsh"), Entry{}, configured).Dialect; got != shells.PowerShell {
		t.Errorf("with a shell in OpenCode's config: %s", got)
	}
}

func TestAnInputThatGrokHasCutIsNeverTakenForAWholeOne(t *testing.T) {
	for tool, input := range map[string]string{"run_terminal_command": `{"command":"echo long`, "write": `{"content":"long`} {
		if problem := new(Call).Read(strings.NewReader(payloadIn(app, Grok, tool, quote(input))), Entry{}, nil); !strings.Contains(string(problem), "cut") {
			t.Errorf("%s: %q", tool, problem)
		}
	}
	got := actionOf(t, world(paths.Linux), Entry{}, payloadIn(app, Grok, "write", quote(`{"file_path":"a","content":"long`)))
	if len(got.Files) != 1 || got.Files[0].Path != app+"/a" || !got.Files[0].Partial {
		t.Errorf("%+v", got)
	}
}

func TestSettingsAreFoundWhereverTheyAreMoved(t *testing.T) {
	got := strings.Join(opencode.SettingsFolders(world(paths.Linux, "XDG_CONFIG_HOME=/xdg/", "OPENCODE_CONFIG_DIR=~/oc")), " ")
	if want := "/xdg/opencode /home/dev/.config/opencode /home/dev/oc"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
