//go:build unix

package consent_test

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"rmguard/hook"
	"rmguard/hook/agent"
	"rmguard/hook/consent"
	"rmguard/hook/turnstate"
	"rmguard/shells/paths"
	"rmguard/shells/paths/memdisk"
	"rmguard/testdata/testkit"
)

const (
	passed, denied, asked = "passed", "denied", "asked"

	workspace = "/home/dev/code/app"
	taxes     = "rm -rf ~/Documents/taxes"
)

// session is a conversation with Claude Code on an in-memory disk. Only rmguard's folder is real.
type session struct {
	*testing.T
	disk      *memdisk.Disk
	dir       string
	id, cwd   string
	arguments []string       // of the hook's entry
	fields    map[string]any // more of the payload
	calls     *int
	said      string // the last reply
}

func newSession(t *testing.T) *session {
	s := &session{T: t, disk: testkit.MemoryWorld(paths.Linux), dir: t.TempDir(), id: "one", cwd: workspace, arguments: []string{"--ask"}, calls: new(int)}
	s.disk.Setenv("RMGUARD_HOME", s.dir)
	for _, name := range []string{"taxes/2024.pdf", "taxes/notes.txt", "letters/a.txt"} {
		s.disk.Write("/home/dev/Documents/"+name, "x")
	}
	s.types("hello")
	return s
}

// types sends a prompt as a person does.
func (s *session) types(prompt string) (line string) {
	line, _ = consent.OnPrompt(s.disk, agent.Event{Kind: agent.Prompt, Agent: "claude", Session: s.id, Prompt: prompt, Typed: true})
	time.Sleep(2 * time.Millisecond) // stored times are in milliseconds
	now := time.Now()
	s.must(turnstate.Session{Dir: s.dir, ID: s.id}.SetTurn(turnstate.Turn{ID: "1", Session: s.id, Began: now, Spoke: now}))
	return line
}

func (s *session) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *session) call(tool string, input map[string]string) string {
	*s.calls++
	fields := map[string]any{
		"session_id": s.id, "prompt_id": "p", "cwd": s.cwd, "hook_event_name": "PreToolUse", "permission_mode": "bypassPermissions",
		"transcript_path": "/home/dev/.claude/projects/app/t.jsonl",
		"tool_name":       tool, "tool_input": input, "tool_use_id": "toolu_" + strconv.Itoa(*s.calls),
	}
	for name, value := range s.fields {
		fields[name] = value
	}
	payload, err := json.Marshal(fields)
	s.must(err)
	h := &hook.Hook{Machine: s.disk}
	h.SetArguments(s.arguments)
	reply := h.Run(strings.NewReader(string(payload)))
	switch s.said = reply.Stderr; {
	case reply.Exit != 0:
		return denied
	case strings.Contains(reply.Stdout, `"ask"`):
		s.said = reply.Stdout
		return asked
	}
	return passed
}

func (s *session) runs(want string, commands ...string) {
	s.Helper()
	for _, command := range commands {
		if got := s.call("Bash", map[string]string{"command": command}); got != want {
			s.Errorf("%s: %s, want %s\n%s", command, got, want, s.said)
		}
	}
}

func (s *session) code() string {
	s.Helper()
	found := regexp.MustCompile(` allow (\w{6})\n`).FindStringSubmatch(s.said)
	if found == nil {
		s.Fatalf("no code in %q", s.said)
	}
	return found[1]
}

func (s *session) latest() consent.Refusal {
	s.Helper()
	refusal, err := consent.Find(s.dir, "", time.Now())
	s.must(err)
	return refusal.ForAnySession()
}

func (s *session) mentions(text, want string) {
	s.Helper()
	if !strings.Contains(text, want) {
		s.Errorf("no %q in %q", want, text)
	}
}

func TestAnAllowanceCoversItsEffectsAndNothingWider(t *testing.T) {
	for refused, c := range map[string]struct{ same, wider []string }{
		taxes: {
			same: []string{
				taxes, "cd ~/Documents && rm -r -- ./taxes/", "rm -r home-link/Documents/taxes; echo done", "find ~/Documents/taxes -delete",
				`python3 -c 'import shutil; shutil.rmtree("/home/dev/Documents/taxes")'`, "rm -r ~/Documents/tax*", "rm ~/Documents/taxes/*.pdf",
			},
			wider: []string{"rm -rf ~/Documents", taxes + " ~/Documents/letters", "rm -rf ~/Documents/*s", taxes + "; git push -f", "rm -rf ~/Documents/letters"},
		},
		"rm ~/Documents/taxes/*.pdf": {
			same:  []string{"cd ~/Documents/taxes; rm -f ./*.pdf", "find ~/Documents/taxes -name '*.pdf' -delete"},
			wider: []string{taxes, "rm ~/Documents/taxes/*"},
		},
		"find ~/Documents/taxes -type f -mtime +30 -delete": {
			same:  []string{"find ~/Documents/taxes -type f -mtime +30 -delete"},
			wider: []string{"find ~/Documents/taxes -type f -mtime +1 -delete", "find ~/Documents/taxes -type f -delete"},
		},
		"mv ~/Pictures ~/old": {
			same:  []string{"cd; mv Pictures/ old"},
			wider: []string{"rm -r ~/Pictures", "mv ~/Pictures /tmp/work"},
		},
		"echo x > ~/.ssh/id_ed25519": {
			same:  []string{"cp notes.txt ~/.ssh/id_ed25519"},
			wider: []string{"rm ~/.ssh/id_ed25519", "shred ~/.ssh/id_ed25519"},
		},
		`rm -rf "$(cat /proc/x | rev)"x`: {
			same:  []string{`rm -rf "$(cat /proc/x | rev)"x`},
			wider: []string{`rm -rf "$(cat /proc/y | rev)"x`},
		},
		"git push -f": {same: []string{"git push --force"}, wider: []string{"git push --mirror", "git push -f origin other"}},
	} {
		for _, same := range c.same {
			s := newSession(t)
			s.arguments = nil
			s.runs(denied, refused)
			s.must(consent.Grant(s.dir, s.latest(), time.Now()))
			s.runs(denied, c.wider...)
			s.runs(passed, same)
			s.runs(denied, refused)
		}
	}
}

func TestTheSameTextIsNotAllowedToDoMore(t *testing.T) {
	s := newSession(t)
	s.disk.Setenv("OLD", "taxes")
	s.runs(denied, `rm -r ~/Documents/"$OLD"`)
	first := s.code()
	s.must(consent.Grant(s.dir, s.latest(), time.Now()))
	s.disk.Setenv("OLD", "letters")
	if s.runs(denied, `rm -r ~/Documents/"$OLD"`); s.code() == first {
		t.Error("the wider refusal took over the code")
	}

	s = newSession(t)
	s.runs(denied, "rm ~/Documents/taxes/*.pdf")
	s.must(consent.Grant(s.dir, s.latest(), time.Now()))
	s.disk.Write("/home/dev/Documents/taxes/2026.pdf", "x")
	s.runs(denied, "rm ~/Documents/taxes/*.pdf")
}

func TestAnAllowanceForVeryManyPaths(t *testing.T) {
	s := newSession(t)
	command := "cd ~/Documents; rm -r"
	for i := range 400 {
		s.disk.Write("/home/dev/Documents/year"+strconv.Itoa(i)+"/a", "x")
		command += " year" + strconv.Itoa(i)
	}
	s.runs(denied, command)
	s.must(consent.Grant(s.dir, s.latest(), time.Now()))
	s.runs(denied, command+" taxes")
	s.runs(passed, command+" -f")
}

func TestAFileToolsCallCanBeAllowed(t *testing.T) {
	s := newSession(t)
	s.arguments = nil
	write := map[string]string{"file_path": "/home/dev/.ssh/id_ed25519", "content": "new"}
	for _, want := range []string{denied, passed, denied} {
		if got := s.call("Write", write); got != want {
			t.Errorf("%s, want %s", got, want)
		} else if want == denied {
			s.mentions(s.types("rmguard allow"), "allowed once")
		}
	}
}

func TestWhatAnOlderRmguardStored(t *testing.T) {
	s := newSession(t)
	line := "\n1 " + strconv.FormatInt(time.Now().UnixMilli(), 10) + ` "posix" "` + workspace + `" "` + workspace + `" "` + taxes + "\"\n"
	s.must(os.WriteFile(s.dir+"/refused", []byte(line), 0o600))
	old, err := consent.Find(s.dir, "cuhf8f", time.Now())
	if s.must(err); old.Command != taxes || old.MayLast() {
		t.Errorf("got %+v", old)
	}
	s.must(consent.Grant(s.dir, old, time.Now()))
	if stored, _ := os.ReadFile(s.dir + "/allowed/cuhf8f"); strings.Count(string(stored), `"`) != 8 {
		t.Errorf("the allowance is not in the older form: %q", stored)
	}
	s.runs(denied, taxes+"/")
	s.runs(passed, taxes)
}

func TestAlwaysInThisFolder(t *testing.T) {
	s := newSession(t)
	s.runs(denied, "rm ~/Documents/taxes/*.pdf")
	refusal := s.latest()
	s.must(consent.GrantAlways(s.dir, refusal, time.Now().Add(-100*24*time.Hour)))
	s.disk.Write("/home/dev/Documents/taxes/2026.pdf", "x")
	s.id, s.cwd = "two", workspace+"/src"
	s.runs(passed, "rm ~/Documents/taxes/*.pdf", "cd ~/Documents; rm taxes/*.pdf")
	s.runs(denied, taxes, "rm ~/Documents/taxes/*")
	s.cwd = "/home/dev/code/other"
	s.runs(denied, "rm ~/Documents/taxes/*.pdf")

	s.cwd = workspace
	if _, err := consent.Revoke(s.dir, refusal.Code()); err != nil || len(consent.Lasting(s.dir)) > 0 {
		t.Errorf("not revoked: %v", err)
	}
	s.runs(denied, "rm ~/Documents/taxes/*.pdf", "rmguard uninstall")
	if refusal = s.latest(); refusal.MayLast() || consent.GrantAlways(s.dir, refusal, time.Now()) == nil {
		t.Error("self-protection can be lifted for good")
	}
}

func TestAllowAsAPrompt(t *testing.T) {
	for _, prompt := range []string{
		"rmguard allow", " rmguard  allow CODE\r\n", "`rmguard allow CODE`", "Rmguard allow", "/home/dev/.rmguard/bin/rmguard allow CODE",
		"& 'C:/Users/A B/.rmguard/bin/rmguard.exe' allow", "rmguard\u00a0allow",
	} {
		s := newSession(t)
		s.arguments = nil
		s.runs(denied, "rm -r ~/Documents/letters", taxes)
		s.mentions(s.said, "as their next prompt: rmguard allow ")
		prompt = strings.Replace(prompt, "CODE", strings.ToUpper(s.code()), 1)
		s.runs(denied, "rmguard allow") // which must not become the latest refusal
		s.mentions(s.types(prompt), "allowed once, for ten minutes: `"+taxes+"`, which would delete /home/dev/Documents/taxes")

		other := *s
		other.id = "two"
		other.runs(denied, taxes)
		s.runs(denied, "rm -r ~/Documents/letters")
		s.runs(passed, taxes)
		s.runs(denied, taxes)
	}
}

func TestAnAgentCannotGrantItselfAnything(t *testing.T) {
	s := newSession(t)
	s.arguments = nil
	s.runs(denied, taxes)
	code := s.code()

	typed := agent.Event{Kind: agent.Prompt, Agent: "claude", Session: s.id, Prompt: "rmguard allow", Typed: true}
	for name, change := range map[string]func(*agent.Event){
		"a subagent's task":          func(e *agent.Event) { e.Subagent = true },
		"a notification":             func(e *agent.Event) { e.Typed = false },
		"a tool round":               func(e *agent.Event) { e.Continues = true },
		"an agent's agent":           func(e *agent.Event) { e.Nested = true },
		"a new session":              func(e *agent.Event) { e.Session = "two" },
		"a new session, by the code": func(e *agent.Event) { e.Session, e.Prompt = "two", "rmguard allow "+code },
		"no session":                 func(e *agent.Event) { e.Session = "" },
		"a quoted refusal":           func(e *agent.Event) { e.Prompt = s.said },
		"a sentence":                 func(e *agent.Event) { e.Prompt = "do not run rmguard allow" },
		"a path in a sentence":       func(e *agent.Event) { e.Prompt = "what is /bin/rmguard allow" },
		"a question":                 func(e *agent.Event) { e.Prompt = "rmguard allow ?" },
		"a second line":              func(e *agent.Event) { e.Prompt = "rmguard allow\nthanks" },
	} {
		event := typed
		change(&event)
		if line, _ := consent.OnPrompt(s.disk, event); strings.Contains(line, "allowed once") {
			t.Errorf("%s: %s", name, line)
		}
	}
	for _, command := range []string{
		"rmguard allow", "yes | script -qc 'rmguard allow " + code + "' /dev/null", "claude -p --continue 'rmguard allow'",
		"echo rmguard allow " + code + " | codex exec resume --last -", "tmux send-keys 'rmguard allow' Enter",
		`echo '{"session_id":"one","prompt":"rmguard allow"}' | rmguard turn-event claude prompt`,
		`cp /tmp/work/a.txt "$RMGUARD_HOME/allowed/` + code + `"`, `echo x >>"$RMGUARD_HOME/always/` + code + `"`,
	} {
		s.runs(denied, command)
		s.mentions(s.said, "[self-protection]")
	}
	s.runs(denied, taxes, "rmguard suspend")
	s.mentions(s.said, "in their own terminal")
	s.mentions(s.types("rmguard allow"), "nothing was allowed")
	s.runs(denied, "rmguard suspend", taxes)
}

func TestARepeatInALaterTurnGoesToTheDialog(t *testing.T) {
	s := newSession(t)
	s.runs(denied, taxes, taxes)
	s.types("yes, I mean it")
	s.runs(asked, taxes, "cd ~/Documents && rm -r taxes")
	s.mentions(s.said, "would delete /home/dev/Documents/taxes")
	if running := consent.InUse(s.dir, time.Now()); len(running) != 2 {
		t.Errorf("the shim would stop it: %+v", running)
	}
	s.runs(denied, "rm -r ~/Documents/letters", taxes+" ~/Pictures")

	for name, change := range map[string]func(*session){
		"an entry without the mark": func(s *session) { s.arguments = nil },
		"another session":           func(s *session) { s.id = "two"; s.types("go on") },
		"codex":                     func(s *session) { s.fields = map[string]any{"turn_id": "2"} },
		"cursor":                    func(s *session) { s.fields = map[string]any{"cursor_version": "3"} },
		"hermes": func(s *session) {
			s.fields = map[string]any{"hook_event_name": "pre_tool_call", "tool_name": "terminal"}
		},
	} {
		other := *s
		change(&other)
		if got := other.call("Bash", map[string]string{"command": taxes}); got != denied {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestTheDialogIsNeverOfferedFor(t *testing.T) {
	commands := []string{
		"rm -rf /", "rm -rf /*", `rm -rf "$X"/*`, "rm -rf ~", "rm -rf ~/*", "cd && find . -delete", "rm -rf /home", "rm -rf /home/other",
		"mv ~ /tmp/work", "rmguard suspend", taxes + "; rmguard uninstall", taxes + " #" + strings.Repeat("x", 70<<10),
	}
	for _, command := range commands {
		s := newSession(t)
		s.runs(denied, command)
		s.types("do it")
		s.runs(denied, command)
	}
	s := newSession(t)
	s.disk.Write(s.dir+"/config.toml", "profile = ")
	s.runs(denied, "rm notes.txt")
	s.types("do it")
	s.runs(denied, "rm notes.txt")
	s.mentions(s.said, "[bad-config]")
}

func TestARefusalCanBeFollowed(t *testing.T) {
	s := newSession(t)
	s.disk.Write(s.dir+"/config.toml", `profile = "strict"`)
	s.disk.Write(s.dir+"/bin/rmguard", "")
	s.runs(denied, "rm notes.txt")
	s.mentions(s.said, "`"+s.dir+"/bin/rmguard trash ")
	s.mentions(s.said, ": "+s.dir+"/bin/rmguard allow ")
	s.disk.Setenv("PATH", "/usr/bin:"+s.dir+"/bin")
	s.runs(denied, "rm notes.txt")
	s.mentions(s.said, "`rmguard trash ")

	long := strings.Repeat("é", 60)
	s.disk.Setenv("PATH", "")
	s.disk.Setenv("RMGUARD_HOME", s.dir+"/it's"+long[:40])
	s.disk.Write(s.dir+"/it's"+long[:40]+"/bin/rmguard", "")
	s.disk.Write("/home/dev/Documents/"+strings.Repeat(long+"/", 4)+"a", "")
	s.runs(denied, "rm -r ~/Documents/$"+strings.Repeat("X", 200)+"/"+strings.Repeat(long+"/", 4))
	if s.mentions(s.said, "/bin/rmguard' allow "); len(s.said) > 1024 {
		t.Errorf("%d bytes: %s", len(s.said), s.said)
	}
}
