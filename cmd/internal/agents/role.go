package agents

// role is what an entry is there for.
type role string

// Each role has an entry of its own, so that gaining one never costs the consent that another has.
const (
	shellRole    role = "shell"
	filesRole    role = "files"
	worktreeRole role = "worktree"
	vsCodeRole   role = "vscode" // for every tool of VS Code's, in Copilot CLI's file

	opaqueRole  role = "opaque" // before a tool that cannot be read
	afterRole   role = "after"
	failureRole role = "failure"
	// These three are for the tools that an agent's after entry cannot match.
	afterFilesRole  role = "after files"
	afterOpaqueRole role = "after opaque"
	afterVSCodeRole role = "after vscode"

	promptRole role = "prompt"
	endRole    role = "end"
	// startRole stands in for the prompt of a headless run, in an agent that has no event for that.
	startRole     role = "start"
	interruptRole role = "interrupt"

	// noticeRole starts no program. At a prompt, it says why calls are blocked if the hook is missing.
	noticeRole role = "notice"
)

// guards reports whether the entry decides on a call. No other may ever block.
func (r role) guards() bool {
	return r == shellRole || r == filesRole || r == worktreeRole || r == vsCodeRole
}

// ofTurn reports whether the entry starts the CLI.
func (r role) ofTurn() bool {
	return r == promptRole || r == endRole || r == startRole || r == interruptRole
}

// watches reports whether the entry tells the hook of a call, for a point to be made.
func (r role) watches() bool { return !r.guards() && !r.ofTurn() && r != noticeRole }
