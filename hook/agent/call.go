package agent

import (
	"io"

	"rmguard/hook/payload"
	"rmguard/shells/paths"
)

// Entry is what the hook's command line says.
type Entry struct {
	Agent Name // the payload has the last word
	Ask   bool
}

// askVariable marks an entry for "ask" where it cannot take an option, since older hooks refuse one that they do not know.
const askVariable = "RMGUARD_ASK"

// OverLimit is the problem of a command whose payload is over the configured limit.
const OverLimit payload.Problem = "it is over the limit"

// Call is an agent's word that a tool is about to run. Reading one, as far as its command, allocates nothing.
type Call struct {
	Command string
	Kind    ToolKind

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
func (c *Call) Read(stdin io.Reader, entry Entry, limitKiB func() int) payload.Problem {
	c.entry, c.record, c.Command, c.Kind = entry, entry.Agent.Record(), "", Harmless
	problem := c.payload.Read(stdin, limitKiB)
	top := c.payload.Top()
	if c.record = sender(top, entry.Agent); problem != "" {
		return problem
	}
	c.tool = top.First("tool_name", "toolName").Text()
	c.input, c.cut = c.payload.Decoded(top.First("tool_input", "toolArgs", "toolInput"))
	command := c.input.First("command", "cmd")
	if len(command) == 0 {
		command = top.Get("command")
	}
	c.Kind = c.record.kindOf(c.tool)
	if c.Kind == Harmless && command.IsText() {
		c.Kind = ShellTool
	}
	switch {
	case c.tool == "" && !command.IsText():
		return "it names no tool and no command"
	case c.cut && c.Kind != Harmless && pathOf(c.input).Text() == "":
		return "the agent has cut its input short; make smaller calls"
	case !c.Kind.RunsCommand():
		return c.checkFileTool()
	case c.payload.Shortened:
		return OverLimit
	case !command.IsText() && c.Kind != WatchTool:
		return "its command is missing, or is not a string"
	}
	c.Command = command.Text()
	return ""
}

// kindOf also tries the other agents' tools, since an agent that loads another's settings may borrow its names.
func (r *Record) kindOf(tool string) ToolKind {
	kind := r.ownKind(tool)
	for _, other := range All() {
		if kind != Harmless {
			break
		}
		kind = other.ownKind(tool)
	}
	return kind
}

func (r *Record) ownKind(name string) ToolKind {
	for _, tool := range r.Tools {
		if tool.Name == name {
			return tool.Kind
		}
	}
	return Harmless
}

// Action works out what the call asks for. getwd, which may be nil, gives the folder that the hook was started in.
func (c *Call) Action(m paths.Machine, getwd func() (string, error)) Action {
	top := c.payload.Top()
	action := Action{
		Agent: c.record.Name, Session: session(top), Tool: c.tool,
		CallID:  top.First("tool_use_id", "tool_call_id", "toolUseId").Text(),
		Command: c.Command, Dialect: c.dialect(m), MayAsk: c.mayAsk(m),
	}
	// Codex asks twice about a patch that comes through the shell, and it is one call.
	if shellCall := top.Get("parent_tool_use_id").Text(); shellCall != "" && IsPatchProgram(c.tool) {
		action.CallID = shellCall
	}
	action.Cwd, action.Workspace = c.record.locate(m, top, getwd)
	if dir := c.input.First("workdir", "dir_path", "directory", "working_directory", "working_dir", "cwd").Text(); dir != "" {
		action.Cwd = c.record.resolve(m, action.Cwd, dir)
	}
	if !c.Kind.RunsCommand() {
		action.Files = c.files(m, action.Cwd)
	} else if c.record.garbles(m) {
		action.Command = mendCommand(m, action.Cwd, action.Command)
	}
	return action
}

// mayAsk insists on a tool of the agent's own, since a stranger that loads its entries may take "ask" for "allow".
func (c *Call) mayAsk(m paths.Machine) bool {
	if c.record.Replies.Ask == "" || c.record.ownKind(c.tool) == Harmless {
		return false
	}
	marked, _ := m.Getenv(askVariable)
	return c.entry.Ask || marked == "1"
}

func eventName(top payload.Value) string { return top.Get("hook_event_name").Text() }
