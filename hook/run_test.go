package hook

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	json "github.com/goccy/go-json"

	"rmguard/shells/paths"
	"rmguard/shells/paths/memdisk"
	"rmguard/testdata/testkit"
)

// newWorld keeps the log and the undo store in a folder of the test's own.
func newWorld(t testing.TB, system paths.OS) *memdisk.Disk {
	disk := testkit.MemoryWorld(system)
	state := t.TempDir()
	if !system.IsAbs(state) {
		t.Chdir(state) // where a path of another system is relative
		state = disk.Home() + "/.rmguard"
		if system != paths.Windows {
			t.Skip("on Windows the hook would keep its log beside the real drive's root")
		}
	}
	disk.Setenv("RMGUARD_HOME", state)
	return disk
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// Each agent's payload, with COMMAND to fill in, and the path in its reply that must hold the word that blocks.
var agents = []struct{ name, payload, field, blocks string }{
	{"claude", `{"session_id":"1","cwd":"/home/dev/code/app","effort":{"level":"medium"},"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":COMMAND,"timeout":5000},"tool_use_id":"t"}`, "hookSpecificOutput.permissionDecision", "deny"},
	{"claude-monitor", `{"cwd":"/home/dev/code/app","hook_event_name":"PreToolUse","tool_name":"Monitor","tool_input":{"command":COMMAND}}`, "hookSpecificOutput.permissionDecision", "deny"},
	{"codex", `{"turn_id":"1","cwd":"/home/dev/code/app","hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":COMMAND}}`, "hookSpecificOutput.permissionDecision", "deny"},
	{"gemini", `{"cwd":"/home/dev/code","hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":COMMAND,"dir_path":"app"}}`, "decision", "block"},
	{"copilot", `{"timestamp":1,"cwd":"/home/dev/code/app","toolName":"bash","toolArgs":{"command":COMMAND}}`, "permissionDecision", "deny"},
	{"qwen", `{"cwd":"/home/dev","hook_event_name":"PreToolUse","tool_name":"run_shell_command","tool_input":{"command":COMMAND,"directory":"/home/dev/code/app"}}`, "hookSpecificOutput.permissionDecision", "deny"},
	{"cursor", "\ufeff" + `{"command":COMMAND,"cwd":"","hook_event_name":"beforeShellExecution","cursor_version":"3","workspace_roots":["/home/dev/code/app"]}` + "\r\n", "permission", "deny"},
	{"cursor-tool", `{"hook_event_name":"preToolUse","cursor_version":"3","workspace_roots":["/srv","/home/dev/code/app/"],"tool_name":"Shell","tool_input":{"command":COMMAND,"working_directory":"/home/dev/code/app"}}`, "permission", "deny"},
	{"cursor-piped-twice", "\ufeff\ufeff" + `{"command":COMMAND,"cwd":"/home/dev/code/app","hook_event_name":"beforeShellExecution"}`, "permission", "deny"},
	{"grok", `{"hookEventName":"pre_tool_use","cwd":"/home/dev/code/app","workspaceRoot":"/home/dev/code/app","toolName":"run_terminal_command","toolInput":{"command":COMMAND}}`, "decision", "deny"},
	{"devin", `{"hook_event_name":"PreToolUse","tool_name":"exec","tool_input":{"command":COMMAND,"workdir":"/home/dev/code/app"}}`, "decision", "block"},
	{"hermes", `{"hook_event_name":"pre_tool_call","tool_name":"terminal","tool_input":{"command":COMMAND,"workdir":"~/code/app"},"cwd":"/home/dev/code/app","extra":{}}`, "decision", "block"},
}

func answer(m paths.Machine, payload string) Reply {
	return (&Hook{Machine: m}).Run(iotest.OneByteReader(strings.NewReader(payload)))
}

func TestCursorWaitsOnlyForAReply(t *testing.T) {
	for event, waits := range map[string]bool{"preToolUse": true, "postToolUse": false} {
		h := &Hook{Machine: newWorld(t, paths.Linux)}
		reply := h.Run(strings.NewReader(`{"cursor_version":"3","hook_event_name":"` + event + `","tool_name":"Shell","tool_input":{"command":"ls"}}`))
		if (h.Linger(reply) > 0) != waits {
			t.Errorf("%s: it stays for %s after %+v", event, h.Linger(reply), reply)
		}
	}
}

func TestAnswersEachAgentInItsOwnWay(t *testing.T) {
	for _, agent := range agents {
		t.Run(agent.name, func(t *testing.T) {
			disk := newWorld(t, paths.Linux)
			run := func(command string) Reply {
				return answer(disk, strings.Replace(agent.payload, "COMMAND", quote(command), 1))
			}
			var silence Reply
			if strings.HasPrefix(agent.name, "cursor") {
				silence.Stdout = `{"permission":"allow"}` + "\n"
			}
			for _, command := range []string{"ls", "rm -r build"} {
				if reply := run(command); reply != silence {
					t.Errorf("%s: %+v", command, reply)
				}
			}
			reply := run("rm -r \"../../Documents\" # \x1b[31m")
			var field any
			if err := json.Unmarshal([]byte(reply.Stdout), &field); err != nil {
				t.Fatal(err)
			}
			if agent.name == "codex" && len(field.(map[string]any)) != 1 {
				t.Errorf("Codex ignores a reply with fields that it does not know: %s", reply.Stdout)
			}
			for key := range strings.SplitSeq(agent.field, ".") {
				field = field.(map[string]any)[key]
			}
			if field != agent.blocks || reply.Exit != 2 || !strings.HasPrefix(reply.Stderr, "rmguard: [protected-path]") || !strings.Contains(reply.Stderr, "/home/dev/Documents") {
				t.Errorf("%+v", reply)
			}
		})
	}
}

func TestOtherToolsPass(t *testing.T) {
	for _, payload := range []string{
		`{"tool_name":"apply_patch","tool_input":{"command":"rm -rf ~"}}`,
		`{"tool_name":"Read","tool_input":{"file_path":"/home/dev/.ssh/id_ed25519"}}`,
	} {
		if reply := answer(newWorld(t, paths.Linux), payload); reply != (Reply{}) {
			t.Errorf("%s: %+v", payload, reply)
		}
	}
}

func TestAKeyIsRefusedHoweverItIsReplaced(t *testing.T) {
	const key, patch = "/home/dev/.ssh/id_ed25519", "*** Begin Patch\n*** Delete File: id_ed25519\n*** End Patch\n"
	long := quote(strings.Repeat("a line of text\n", 1e5))
	for name, c := range map[string]struct {
		call    string
		refused bool
	}{
		"a long write":      {`"Write","tool_input":{"content":` + long + `,"file_path":"` + key + `"}`, true},
		"a long new file":   {`"Write","tool_input":{"content":` + long + `,"file_path":"/home/dev/code/app/new"}`, false},
		"a here-document":   {`"Bash","tool_input":{"command":` + quote("cd ~/.ssh && apply_patch <<'E'\n"+patch+"E") + `}`, true},
		"an argument":       {`"Bash","tool_input":{"command":` + quote("cd ~/.ssh; applypatch '"+patch+"'") + `}`, true},
		"a patch only kept": {`"Bash","tool_input":{"command":` + quote("cd ~/.ssh; cat >apply_patch.txt <<'E'\n"+patch+"E") + `}`, false},
	} {
		hook := Hook{Machine: newWorld(t, paths.Linux)}
		reply := hook.Run(strings.NewReader(`{"cwd":"/home/dev/code/app","tool_name":` + c.call + `}`))
		if c.refused && !strings.Contains(reply.Stderr, "[protected-path]") || !c.refused && reply != (Reply{}) {
			t.Errorf("%s: %+v", name, reply)
		}
	}
}

func TestAGarbledPathFromCursorIsNotTakenForAMissingOne(t *testing.T) {
	disk := newWorld(t, paths.Windows)
	disk.Write("C:/Users/dev/Documents/Verträge/a.pdf", "x")
	disk.Write("C:/Users/dev/Documents/文档/a.pdf", "x")
	disk.Write("C:/Users/dev/Documents/照片/a.pdf", "x")
	for _, name := range []string{"VertrÃ¤ge", "??????"} {
		command := quote(`Remove-Item -Recurse -LiteralPath 'C:\Users\dev\Documents\` + name + `'`)
		if reply := answer(disk, `{"cursor_version":"3","cwd":"C:\\Users\\dev\\code\\app","command":`+command+`}`); reply.Exit != 2 {
			t.Errorf("%s: %+v", name, reply)
		}
	}
}

func TestOnlyTheCallsThatAPackIsAboutLeaveThePrefilter(t *testing.T) {
	for command, want := range map[string]bool{
		"gh pr view 12": false, "docker ps": false,
		"gh repo delete": true, "gh $VERB": true, "cat drop.sql | psql": true, "rmguard-canary": true, "apply_patch <fix.patch": true,
	} {
		analyzed := false
		hook := Hook{Machine: newWorld(t, paths.Linux), BeforeAnalysis: func() { analyzed = true }}
		if hook.Run(strings.NewReader(strings.Replace(agents[0].payload, "COMMAND", quote(command), 1))); analyzed != want {
			t.Errorf("%s: analyzed is %v", command, analyzed)
		}
	}
}

func TestArguments(t *testing.T) {
	for line, want := range map[string]string{
		"":                                 "protected-path",
		"--ask --shell zsh":                "protected-path",
		"--shell=posix --agent qwen --ask": "protected-path",
		"--shell":                          "bad-input",
		"--shell fish":                     "bad-input",
		"--agent nobody":                   "bad-input",
		"--ask=no":                         "bad-input",
		"hook":                             "bad-input",
	} {
		hook := Hook{Machine: newWorld(t, paths.Linux)}
		hook.SetArguments(strings.Fields(line))
		if reply := hook.Run(strings.NewReader(strings.Replace(agents[0].payload, "COMMAND", `"rm -r ~"`, 1))); !strings.Contains(reply.Stderr, "["+want+"]") {
			t.Errorf("%q: %+v", line, reply)
		}
	}
}

func TestBrokenPayloadsAreRefusedWithTheirCause(t *testing.T) {
	long := `{"tool_name":"Bash","tool_input":{"command":"`
	for payload, want := range map[string]string{
		"":                      "[bad-input] This call came with a payload that rmguard cannot read: it is empty",
		"\xff\xfe{\x00}\x00":    "not a JSON object in UTF-8",
		`{"tool_name":"Bash"`:   "not valid JSON",
		`{"tool_name":"Bash"}`:  "its command is missing",
		`{"tool_name":"Write"}`: "its path is missing",
		`{"tool_name":"Bash","tool_input":{"command":["rm"]}}`: "is not a string",
		long + strings.Repeat("x", 65<<10) + `"}}`:             "[input-too-large]",
		long + strings.Repeat("x", 300<<10) + `"}}`:            "payload_kib",
	} {
		if reply := (&Hook{Machine: newWorld(t, paths.Linux)}).Run(strings.NewReader(payload)); reply.Exit != 2 || !strings.Contains(reply.Stderr, want) {
			t.Errorf("%.40q: want %s, got %.300v", payload, want, reply)
		}
	}
}

type failingDisk struct{ paths.Machine }

func (failingDisk) Lstat(string) paths.Info { panic("the disk is on fire") }

func TestAPanicRefuses(t *testing.T) {
	reply := answer(failingDisk{newWorld(t, paths.Linux)}, strings.Replace(agents[0].payload, "COMMAND", `"rm x"`, 1))
	if reply.Exit != 2 || !strings.Contains(reply.Stderr, "[internal-error]") || !strings.Contains(reply.Stderr, "on fire") {
		t.Errorf("%+v", reply)
	}
}

func TestDialectFollowsTheAgentOnWindows(t *testing.T) {
	const powerShell, cmd, bash = `ri -r $env:USERPROFILE`, `rd /s/q %USERPROFILE%`, `rm -r "$(dirname /c/Users/dev/x)"`
	for _, c := range []struct{ fields, shell, refused string }{
		{`"turn_id":"1","tool_name":"Bash"`, "", powerShell},
		{`"tool_name":"PowerShell"`, "", powerShell},
		{`"tool_name":"Bash"`, "", bash},
		{`"tool_name":"run_shell_command"`, "", cmd},
		{`"tool_name":"Bash"`, "cmd", cmd},
	} {
		hook := Hook{Machine: newWorld(t, paths.Windows), Shell: c.shell}
		reply := hook.Run(strings.NewReader(`{` + c.fields + `,"cwd":"C:\\Users\\dev\\code\\app\\","tool_input":{"command":` + quote(c.refused) + `}}`))
		if !strings.Contains(reply.Stderr, `[protected-path]`) || !strings.Contains(reply.Stderr, `C:\Users\dev,`) {
			t.Errorf("%+v: %+v", c, reply)
		}
	}
}

// noDisk fails the test by a nil pointer if anything but the system's name is asked of it.
type noDisk struct{ paths.Machine }

func (noDisk) OS() paths.OS { return paths.Linux }

func TestThePrefiltersPassAllocatesNothingAndTouchesNothing(t *testing.T) {
	for shell, command := range map[string]string{
		"":           `cd src && git status --short; grep -rn "rm -rf" . 2>&1 | head -20`,
		"powershell": `Get-ChildItem -Recurse src | Select-String 'Remove-Item'; git diff`,
		"cmd":        `dir /s /b "a b" & git log`,
	} {
		payload := []byte(strings.Replace(agents[0].payload, "COMMAND", quote(command), 1))
		hook, stdin := &Hook{Machine: noDisk{}, Shell: shell}, bytes.NewReader(payload)
		allocations := testing.AllocsPerRun(100, func() {
			_, _ = stdin.Seek(0, io.SeekStart)
			if reply := hook.Run(stdin); reply != (Reply{}) {
				t.Fatalf("%s: %+v", command, reply)
			}
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations", command, allocations)
		}
	}
}
