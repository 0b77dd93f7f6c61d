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
	Claude:   `{"session_id":"s","transcript_path":"t","cwd":CWD,"prompt_id":"p","hook_event_name":"PreToolUse","tool_name":TOOL,"tool_input":INPUT}`,
	Codex:    `{"session_id":"s","turn_id":"p","transcript_path":null,"cwd":CWD,"hook_event_name":"PreToolUse","tool_name":TOOL,"tool_input":INPUT}`,
	Gemini:   `{"session_id":"s","transcript_path":"t","cwd":CWD,"hook_event_name":"BeforeTool","tool_name":TOOL,"tool_input":INPUT}`,
	Qwen:     `{"session_id":"s","transcript_path":"t","cwd":CWD,"hook_event_name":"PreToolUse","prompt_id":"p","tool_name":TOOL,"tool_input":INPUT}`,
	Copilot:  `{"sessionId":"s","timestamp":1,"cwd":CWD,"toolName":TOOL,"toolArgs":INPUT}`,
	Cursor:   `{"conversation_id":"s","generation_id":"p","cursor_version":"3","workspace_roots":[CWD],"hook_event_name":"preToolUse","tool_name":TOOL,"tool_input":INPUT}`,
	Hermes:   `{"session_id":"s","cwd":CWD,"hook_event_name":"pre_tool_call","tool_name":TOOL,"tool_input":INPUT,"extra":{"turn_id":"p"}}`,
	Grok:     `{"hookEventName":"pre_tool_use","hook_event_name":"PreToolUse","sessionId":"s","cwd":CWD,"workspaceRoot":CWD,"toolName":TOOL,"toolInput":INPUT}`,
	Devin:    `{"hook_event_name":"PreToolUse","session_id":"s","prompt_id":"p","tool_name":TOOL,"tool_input":INPUT}`,
	Droid:    `{"session_id":"s","cwd":CWD,"permission_mode":"auto-high","hook_event_name":"PreToolUse","tool_name":TOOL,"tool_input":INPUT}`,
	Crush:    `{"event":"PreToolUse","session_id":"s","cwd":CWD,"tool_name":TOOL,"tool_input":INPUT}`,
	OpenCode: `{"agent":"opencode","cwd":CWD,"session_id":"s","tool_name":TOOL,"tool_input":INPUT}`,
	Pi:       `{"agent":"pi","cwd":CWD,"session_id":"s","tool_name":TOOL,"tool_input":INPUT}`,
	Amp:      `{"agent":"amp","cwd":CWD,"session_id":"s","tool_name":TOOL,"tool_input":INPUT}`,
	Cline:    `{"agent":"cline","cwd":CWD,"session_id":"s","tool_name":TOOL,"tool_input":INPUT}`,
}

func payloadIn(cwd string, from Name, tool, input string) string {
	return strings.NewReplacer("CWD", quote(cwd), "TOOL", quote(tool), "INPUT", input).Replace(shapes[from])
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
		if byOption.MayAsk != want || byVariable.MayAsk != want || unmarked.Ask("sure?").Exit != 2 {
			t.Errorf("%s: by option %v, by variable %v, unmarked %v", name, byOption.MayAsk, byVariable.MayAsk, unmarked.MayAsk)
		}
		reply := byOption.Ask("sure?")
		if asks := strings.Contains(reply.Stdout, `"permissionDecision":"ask"`); asks != want || (reply.Exit == 0) != want {
			t.Errorf("%s: %+v", name, reply)
		}
	}
	if stranger := actionOf(t, world(paths.Linux), Entry{Ask: true}, payloadIn(app, Claude, "run_in_terminal", `{"command":"rm x"}`)); stranger.MayAsk {
		t.Error("a stranger that loads Claude Code's entries may be asked")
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
