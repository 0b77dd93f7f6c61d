package agent

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"rmguard/hook/config"
	"rmguard/hook/payload"
	"rmguard/shells/paths"
)

// Entry is what the hook's command line says.
type Entry struct {
	Agent Name // the payload has the last word
	Ask   bool
	// Watch says that the entry is for the end of a call, or for tools that cannot be read.
	Watch bool
}

// These variables stand for the options in settings that other machines share, since an older hook refuses every call
// over an option that it does not know.
const (
	AskVariable   = "RMGUARD_ASK"
	WatchVariable = "RMGUARD_WATCH"
)

// OverLimit is the problem of a command whose payload is over the configured limit.
const OverLimit payload.Problem = "it is over the limit"

// Call is an agent's word that a tool is about to run, or has run. Reading one, as far as its command, allocates nothing.
type Call struct {
	Command string
	Kind    ToolKind
	// After says that the call is over, whether it succeeded, failed or was interrupted.
	After bool

	entry   Entry
	record  *Record
	tool    string
	input   payload.Value
	cut     bool // the agent has sent only the beginning of a long input
	payload payload.Payload
}

// Agent returns who is to be answered. It can be asked at any time, also while the payload is being read.
func (c *Call) Agent() Name {
	if record := c.record; record != nil {
		return record.Name
	}
	return Claude
}

// Read reads the payload. limitKiB gives the configured limit, and is asked only about a large one.
//
// The end of a call has no problem, and nor has the tool of an MCP server: what cannot be read is an OpaqueTool.
func (c *Call) Read(stdin io.Reader, entry Entry, limitKiB func() int) payload.Problem {
	c.entry, c.record, c.Command, c.Kind, c.After = entry, entry.Agent.Record(), "", Harmless, false
	broken := c.payload.Read(stdin, limitKiB)
	top := c.payload.Top()
	c.record = sender(top, entry.Agent)
	c.After = isAfter(top)
	problem := cmp.Or(broken, c.readTool(top))
	switch {
	case c.record == &vscode && entry.Agent == Copilot: // VS Code has entries of its own in that file
		c.Kind, c.Command = Harmless, ""
		return ""
	case problem == "":
	case c.After, c.isMCP():
		c.Kind, c.Command = OpaqueTool, ""
		return ""
	case c.Kind == OpaqueTool: // which may be a shell whose command has been lost
		c.Kind = Harmless
	}
	return problem
}

func (c *Call) readTool(top payload.Value) payload.Problem {
	c.tool, c.input = top.First("tool_name", "toolName").Text(), top.First("tool_input", "toolArgs", "toolInput")
	if c.record.toolOf != nil {
		c.tool, c.input = c.record.toolOf(top)
	}
	c.input, c.cut = c.payload.Decoded(c.input)
	command := c.input.First("command", "cmd", "command_line", "CommandLine")
	if len(command) == 0 {
		command = top.Get("command")
	}
	c.Kind = c.kind(command.IsText())
	if c.Kind == WorktreeTool && c.input.Get("action").Text() != "remove" {
		c.Kind = OpaqueTool
	}
	switch {
	case c.tool == "" && !command.IsText():
		return "it names no tool and no command"
	case c.cut && c.Kind != Harmless && pathOf(c.input).Text() == "":
		return "the agent has cut its input short; make smaller calls"
	case !c.Kind.RunsCommand():
		return c.checkFileTool()
	case c.payload.Shortened && !c.After, c.payload.MayHaveCut(command):
		return OverLimit
	case !command.IsText() && c.Kind != WatchTool:
		return "its command is missing, or is not a string"
	}
	c.Command = command.Text()
	return ""
}

// isAfter goes by the event's name. Copilot CLI's payloads have none, but only these have a result or an error.
func isAfter(top payload.Value) bool {
	switch eventName(top) {
	case "PostToolUse", "PostToolUseFailure", "postToolUse", "postToolUseFailure", "post_tool_use", "post_tool_use_failure",
		"AfterTool", "post_tool_call", "post_run_command", "post_write_code", "post_mcp_tool_use":
		return true
	case "":
		return top.Has("toolArgs") && (top.Has("toolResult") || top.Has("error"))
	}
	return false
}

// MustPass reports whether no fault, of the payload's or of rmguard's, may refuse the call. The entry's mark counts only
// while the payload has shown no tool to guard, so that it cannot turn the guard off.
func (c *Call) MustPass(m paths.Machine) bool {
	if c.After || c.Kind == OpaqueTool {
		return true
	}
	return c.Kind == Harmless && (c.entry.Watch || isSet(m, WatchVariable))
}

// Action works out what the call asks for. getwd, which may be nil, gives the folder that the hook was started in.
func (c *Call) Action(m paths.Machine, getwd func() (string, error)) Action {
	top := c.payload.Top()
	action := Action{
		Agent: c.record.Name, Session: conversation(top), CallID: c.id(top), Tool: c.tool, Background: c.inBackground(top),
		Command: c.Command, Dialect: c.dialect(m), MayAsk: c.mayAsk(m),
	}
	action.Cwd, action.Workspace = c.record.locate(m, top, getwd)
	dir := c.input.First("workdir", "dir_path", "directory", "working_directory", "working_dir", "cwd", "Cwd").Text()
	if dir != "" && c.Kind != OpaqueTool {
		action.Cwd = c.record.resolve(m, action.Cwd, dir)
	}
	switch {
	case c.Kind == OpaqueTool:
		action.Named = c.namedPaths(m)
	case c.Kind == WorktreeTool:
		c.removeWorktree(m, &action)
	case c.Kind.ChangesFiles():
		action.Files = c.files(m, action.Cwd)
	case c.record.garbles(m):
		action.Command = mendCommand(m, action.Cwd, action.Command)
	}
	return action
}

// id is the same before and after a call.
func (c *Call) id(top payload.Value) string {
	// Codex asks twice about a patch that comes through the shell, and it is one call.
	if shellCall := top.Get("parent_tool_use_id").Text(); shellCall != "" && IsPatchProgram(c.tool) {
		return shellCall
	}
	if c.record == &cursor && c.After && c.Kind.RunsCommand() {
		return "" // as in beforeShellExecution
	}
	return cmp.Or(top.First("tool_use_id", "tool_call_id", "toolUseId").Text(), top.Get("extra").Get("tool_call_id").Text())
}

// inBackground also notices a command that the agent has moved there for taking too long.
func (c *Call) inBackground(top payload.Value) bool {
	isAsked := c.input.Get("mode").Text() == "async" || c.input.Get("wait").IsFalse()
	wasMoved := top.Get("tool_response").Has("backgroundTaskId") || top.Get("isBackgrounded").IsTrue()
	if c.Kind == WatchTool || isAsked || wasMoved {
		return true
	}
	for _, key := range [...]string{"run_in_background", "is_background", "isBackground", "background", "detach", "fireAndForget"} {
		if c.input.Get(key).IsTrue() {
			return true
		}
	}
	return false
}

const (
	maxNamed     = 32
	maxPathBytes = 4096
)

// namedPaths returns the first texts of the input that are a whole path, from the root or from ~.
func (c *Call) namedPaths(m paths.Machine) (named []string) {
	for text := range c.input.Texts() {
		if text == "" || len(text) > maxPathBytes || strings.ContainsAny(text, "\n\x00") {
			continue
		}
		if path := c.record.resolve(m, "", text); path != "" && !slices.Contains(named, path) {
			named = append(named, path)
		}
		if len(named) == maxNamed {
			break
		}
	}
	return named
}

// mayAsk insists on a tool of the agent's own, since a stranger that loads its entries may take "ask" for "allow".
func (c *Call) mayAsk(m paths.Machine) bool {
	if c.After || c.record.Replies.Ask == "" || c.record.ownKind(c.tool) == Harmless {
		return false
	}
	// An entry without arguments has no mark, but Claude Code tells its own hooks their session.
	marked, _ := m.Getenv(AskVariable)
	started, _ := m.Getenv(claude.sessionVariable)
	isClaude := started != "" && started == session(c.payload.Top())
	if !c.entry.Ask && marked != "1" && !isClaude {
		return false
	}
	settings, _ := config.Load(m, "")
	return settings.Ask
}

func eventName(top payload.Value) string {
	return top.First("hook_event_name", "hookEventName", "event", "agent_action_name").Text()
}
