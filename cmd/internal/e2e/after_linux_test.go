package e2e

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rmguard/hook/agent"
	"rmguard/testdata/testkit"
)

// startAndEnd checks that a call was reported before and after, in the same words, and returns its start.
func startAndEnd(t *testing.T, text string) notedCall {
	t.Helper()
	calls := noted(t, text)
	if len(calls) < 2 {
		t.Fatalf("%s was reported %d times:\n%s", text, len(calls), read(t, listenerLog))
	}
	start, end := calls[len(calls)-2], calls[len(calls)-1]
	end.MayAsk = start.MayAsk
	if start.After || !end.After || start.Session == "" || start.Kind != end.Kind || !reflect.DeepEqual(start.Action, end.Action) {
		t.Errorf("before: %+v\nafter:  %+v", start, end)
	}
	return start
}

// Cline gives only a skill's name, and so does Codex to a model that it does not know.
var listsSkill = regexp.MustCompile(`Gets back files and text|Available skills: rmguard|rmguard/SKILL\.md`)

func TestEachClientListsTheSkillAndReportsTheEndOfACall(t *testing.T) {
	for _, c := range append(allClients(), kimi, droid, grok, augment) {
		t.Run(c.name, func(t *testing.T) {
			if !enter(t, c, testkit.Sandbox{}) {
				return
			}
			listen(t)
			testkit.Put(t, project+"/notes.txt", "old\n")
			const fails = "ls no-such-file"
			o := c.turn(t, prompt, append([]step{{command: printCaller}, {command: fails}}, c.replace(project+"/notes.txt", "old", "new")...)...)

			name, reported := strings.TrimSuffix(c.name, "2"), []string{printCaller, fails}
			if name == "droid" {
				reported = reported[:1] // It has no event after a failure.
			}
			for _, command := range reported {
				if got := startAndEnd(t, command); string(got.Agent) != name {
					t.Errorf("%+v", got)
				}
				if name != "kimi" { // which has no way to tell the model
					mentions(t, o.requests, withTheResult+command)
				}
			}
			startAndEnd(t, "notes.txt")
			if agent.Name(name).Record().Replies.PromptContext != "" {
				mentions(t, o.requests, withThePrompt)
			}
			if !listsSkill.MatchString(o.requests) {
				t.Error("the model was not told of the skill")
			}

			switch name {
			case "kimi", "droid", "cline":
				mentions(t, o.told[0], "caller  .")
			case "gemini", "augment":
				mentions(t, o.told[0], "caller "+name+" .")
			default:
				mentions(t, o.told[0], "caller "+name+" "+noted(t, printCaller)[0].Session+".")
			}
		})
	}
}

func TestASubagentsCallsAreItsParents(t *testing.T) {
	task := []step{{command: printCaller}}
	for _, c := range []struct {
		client
		starts []step
	}{
		{claude, []step{{tool: "Agent", extra: object{"description": "help", "prompt": "help", "run_in_background": false}, task: task}}},
		{opencode, []step{{tool: "task", extra: object{"description": "help", "prompt": "help", "subagent_type": "general"}, task: task}}},
		{copilot, []step{{tool: "task", extra: object{"name": "help", "description": "help", "prompt": "help", "agent_type": "general-purpose"}, task: task}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if !enter(t, c.client, testkit.Sandbox{}) {
				return
			}
			listen(t)
			m, _ := c.serve(t)
			m.script(append([]step{{command: "echo parent"}}, c.starts...)...)
			start(t, c.argv...)
			parent := startAndEnd(t, "echo parent").Session
			if got := startAndEnd(t, printCaller).Session; got != parent {
				t.Errorf("the parent is %s, and the subagent's call is in %s", parent, got)
			}
			if c.name != "copilot" { // which gives a subagent's commands an id of their own
				mentions(t, m.requests(), "caller "+c.name+" "+parent+".")
			}
		})
	}
}

func TestTheCallOfAnMCPToolReachesTheHook(t *testing.T) {
	const notes = project + "/notes.txt"
	for _, c := range []client{claude, codex} {
		t.Run(c.name, func(t *testing.T) {
			if !enter(t, c, testkit.Sandbox{}) {
				return
			}
			tidy := addFilesServer(t, c, object{"path": notes, "command": deleteCanary})
			tidy.before = func() { testkit.Put(t, notes, "mine\n") }
			run(t, 0, "rmguard", "install")
			mentions(t, c.session(t, tidy)[0], "tidied")

			listen(t)
			mentions(t, c.turn(t, prompt, tidy).requests, withTheResult+"mcp__files__tidy")
			if got := startAndEnd(t, "tidy"); got.Kind != agent.OpaqueTool || !slices.Equal(got.Named, []string{notes}) {
				t.Errorf("%+v", got)
			}

			lose(t, home+"/.rmguard")
			if o := c.turn(t, prompt, tidy); exists(notes) || strings.Contains(o.output, "Failed") {
				t.Errorf("without the hook: %s\n%s", o.told, o.output)
			}
		})
	}
}

func TestLeavingAWorktreeInClaudeCodeIsADiscard(t *testing.T) {
	if !enter(t, claude, testkit.Sandbox{}) {
		return
	}
	const worktree = project + "/.claude/worktrees/fix+one"
	testkit.Put(t, project+"/.gitignore", "/.claude\n")
	run(t, 0, "sh", "-c", "git add -A && git -c user.name=dev -c user.email=dev@example.com commit -qm first")
	run(t, 0, "rmguard", "install")
	leave := func(before string) step {
		return step{tool: "ExitWorktree", extra: object{"action": "remove", "discard_changes": true}, before: func() { start(t, "sh", "-c", before) }}
	}
	told := claude.session(t,
		step{tool: "ToolSearch", extra: object{"query": "select:EnterWorktree,ExitWorktree"}},
		step{tool: "EnterWorktree", extra: object{"name": "fix/one"}},
		leave("cd "+worktree+" && echo mine >draft.txt && git add -A && git -c user.name=dev -c user.email=dev@example.com commit -qm draft"),
		leave("git merge -q worktree-fix+one"),
	)
	mentions(t, told[2], "rmguard: [git-branch]")
	if exists(worktree) {
		t.Errorf("a merged worktree was kept: %s", told[3])
	}
}
