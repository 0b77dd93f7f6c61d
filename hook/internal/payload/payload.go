// Package payload reads what an agent sends its hook, without allocating.
package payload

import (
	"unsafe"

	"rmguard/shells/jsonscan"
)

// Payload holds the fields of every agent's payload. Its strings share memory with the data that it was read from.
type Payload struct {
	Event, Tool, Command string
	HasCommand           bool
	Cwd                  string
	Dir                  string // the call's own folder, which may be relative to Cwd
	CallID               string
	Roots                [8]string // of the workspace; the unused ones are ""

	cursor, copilot, codex, openCode bool
}

// Problem says what is wrong with a payload. It is "" for a good one.
type Problem string

// Read fills p from data, which it spends. Even with a problem, p holds what came before it.
func (p *Payload) Read(data []byte) Problem {
	json := jsonscan.New(data)
	switch json.Peek() {
	case 0:
		return "it is empty"
	case '{':
	default:
		return "it is not a JSON object in UTF-8"
	}
	json.Enter('{')
	for key, found := json.NextKey(); found; key, found = json.NextKey() {
		p.readField(view(key), &json)
	}
	switch {
	case !json.Finish():
		return "it is not valid JSON"
	case p.Tool == "" && !p.HasCommand:
		return "it names no tool and no command"
	case p.RunsShell() && !p.HasCommand && p.Tool != "Monitor":
		return "its command is missing, or is not a string"
	}
	return ""
}

func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

func text(json *jsonscan.Scanner) string {
	value, _ := json.String()
	return view(value)
}

func (p *Payload) readField(key string, json *jsonscan.Scanner) {
	switch key {
	case "hook_event_name":
		p.Event = text(json)
	case "tool_name", "toolName":
		p.Tool, p.copilot = text(json), key == "toolName"
	case "tool_input", "toolArgs":
		if json.Peek() != '"' {
			p.readInput(json)
		} else if encoded, isString := json.String(); isString {
			inner := jsonscan.New(encoded)
			p.readInput(&inner)
		}
	case "command":
		p.readCommand(json)
	case "cwd":
		p.Cwd = text(json)
	case "tool_use_id", "tool_call_id":
		p.CallID = text(json)
	case "workspace_roots":
		for i, isArray := 0, json.Enter('['); isArray && json.NextElement(); i++ {
			p.Roots[min(i, len(p.Roots)-1)] = text(json)
		}
	case "agent":
		p.openCode = text(json) == "opencode"
	default:
		p.cursor, p.codex = p.cursor || key == "cursor_version", p.codex || key == "turn_id"
		json.Skip()
	}
}

func (p *Payload) readCommand(json *jsonscan.Scanner) {
	command, isString := json.String()
	p.Command, p.HasCommand = view(command), isString
}

func (p *Payload) readInput(json *jsonscan.Scanner) {
	if !json.Enter('{') {
		return
	}
	for key, found := json.NextKey(); found; key, found = json.NextKey() {
		switch view(key) {
		case "command":
			p.readCommand(json)
		case "workdir", "dir_path", "directory", "working_directory":
			p.Dir = text(json)
		default:
			json.Skip()
		}
	}
}

// RunsShell reports whether the tool hands its command to a shell.
func (p *Payload) RunsShell() bool {
	switch p.Tool {
	case "", "Bash", "PowerShell", "Monitor", "Shell", "bash", "powershell", "monitor", "shell", "run_shell_command", "terminal":
		return true
	}
	return false
}
