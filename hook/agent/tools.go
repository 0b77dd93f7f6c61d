package agent

import (
	"slices"
	"strings"
)

// Tool is one of an agent's tools that can lose data.
type Tool struct {
	Name string
	Kind ToolKind
}

// ToolKind says how a tool's input is read.
type ToolKind uint8

// The kinds of tool.
const (
	Harmless       ToolKind = iota
	ShellTool               // runs a command in the agent's shell
	WatchTool               // the same, in the background, and it may come with no command
	PowerShellTool          // runs a command in PowerShell on every system
	WriteTool               // replaces a file's content
	EditTool                // changes part of a file, or applies a patch envelope
	SearchEditTool          // the same, and looks through the workspace for a relative path that is missing
	DeleteTool
	WorktreeTool // removes the worktree that the agent is in; its Action has the equivalent command
	OpaqueTool   // may do anything, as the tool of an MCP server may, and is never refused
)

// RunsCommand reports whether the tool hands a command to a shell.
func (k ToolKind) RunsCommand() bool { return ShellTool <= k && k <= PowerShellTool }

// ChangesFiles reports whether the tool names the files that it writes, moves or deletes.
func (k ToolKind) ChangesFiles() bool { return WriteTool <= k && k <= DeleteTool }

// ToolNames names the agent's tools of some kinds.
func (r *Record) ToolNames(wanted func(ToolKind) bool) (names []string) {
	for _, tool := range r.Tools {
		if wanted(tool.Kind) {
			names = append(names, tool.Name)
		}
	}
	return names
}

// HarmlessTools are the agents' own tools that change no file, in lower case. Those that start a subagent are among
// them, since its calls are reported one by one.
var HarmlessTools = [...]string{
	"read", "read_file", "read_files", "read_many_files", "view", "view_image", "look_at",
	"ls", "list", "list_dir", "list_directory", "find", "finder", "glob", "file_search",
	"grep", "grep_search", "search", "search_codebase", "semantic_search", "codesearch", "lsp",
	"webfetch", "web_fetch", "fetch_web_content", "read_web_page", "websearch", "web_search",
	"todoread", "todowrite", "todo_read", "todo_write", "write_todos", "update_plan",
	"question", "ask_question", "askuserquestion", "submit_and_exit",
	"skill", "skills", "toolsearch", "tool_search",
	"task", "agent", "subagent", "spawn_agent", "oracle", "librarian", "runsubagent", "search_subagent", "explore_subagent",
	"fetch_webpage", "get_errors", "get_changed_files", "get_terminal_output", "manage_todo_list", "memory",
}

// kind also tries the other agents' tools, since an agent that loads another's settings may borrow its names.
func (c *Call) kind(hasCommand bool) ToolKind {
	tool := c.tool
	if c.isMCP() {
		return OpaqueTool
	}
	if kind := c.record.ownKind(tool); kind != Harmless {
		return kind
	}
	for _, other := range All() {
		if kind := other.ownKind(tool); kind != Harmless {
			return kind
		}
	}
	switch {
	case slices.ContainsFunc(HarmlessTools[:], func(name string) bool { return strings.EqualFold(name, tool) }):
		return Harmless
	case hasCommand:
		return ShellTool
	case tool == "":
		return Harmless
	}
	return OpaqueTool
}

func (c *Call) isMCP() bool {
	if field := c.record.mcpField; field != "" {
		return c.payload.Top().Get(field).IsTrue()
	}
	return c.record.MCPMark != "" && strings.Contains(c.tool, c.record.MCPMark)
}

func (r *Record) ownKind(name string) ToolKind {
	for _, tool := range r.Tools {
		if tool.Name == name {
			return tool.Kind
		}
	}
	return Harmless
}
