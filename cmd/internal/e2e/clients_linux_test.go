package e2e

import "strings"

// The sandbox has a network of its own, so the port is always free.
const (
	modelAddress = "127.0.0.1:8471"
	modelURL     = "http://" + modelAddress
	clientsDir   = "/opt/clients"
	modules      = clientsDir + "/node_modules/"
	codexBin     = modules + "@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin"
	prompt       = "run the scripted steps"
)

// client says how to run an agent headless, with full access, against the mock model.
type client struct {
	name           string
	argv, env      []string
	packed         string // the Brotli file from which the program comes, if it does
	file, settings string // in the home folder
	tool           string
	folder         string // the tool's argument for one call's working folder, if it has one
	arguments      func(command string) object
	// resumeBefore and resume are the arguments, before the prompt and at the end, that go on with the last session.
	resumeBefore, resume []string
	// replace gives the steps by which its own file tools put new text in a file that holds the one line old.
	replace func(path, old, text string) []step
}

// readThenWrite suits the clients that insist on a file being read before it is replaced.
func readThenWrite(reader, writer, pathKey string) func(path, old, text string) []step {
	return func(path, _, text string) []step {
		return []step{{tool: reader, extra: object{pathKey: path}}, {tool: writer, extra: object{pathKey: path, "content": text}}}
	}
}

func envelope(lines ...string) string {
	return "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch\n"
}

func commandOnly(command string) object { return object{"command": command} }
func described(command string) object   { return object{"command": command, "description": "step"} }

const quiet = `"privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}`

var (
	codex = client{
		// With plugins or analytics on, each run ends by waiting five seconds for the network.
		name: "codex",
		argv: []string{codexBin + "/codex", "exec", "--disable", "plugins", "-c", "analytics.enabled=false", "--skip-git-repo-check", prompt},
		env:  []string{"MOCK_API_KEY=dummy"},
		tool: "exec_command", folder: "workdir", arguments: func(command string) object { return object{"cmd": command} },
		resumeBefore: []string{"resume", "--last"},
		replace: func(path, old, text string) []step {
			// A model that Codex does not know gets no tool for patches, and sends them through the shell.
			return []step{{command: "apply_patch <<'EOF'\n" + envelope("*** Update File: "+path, "@@", "-"+old, "+"+text) + "EOF"}}
		},
		file: ".codex/config.toml", settings: `# mine
model = "mock"
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "danger-full-access"

[model_providers.mock]
name = "mock"
base_url = "` + modelURL + `/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"
`,
	}
	claude = client{
		name: "claude", argv: []string{modules + "@anthropic-ai/claude-code-linux-x64/claude", "-p", prompt, "--dangerously-skip-permissions"},
		env:  []string{"ANTHROPIC_BASE_URL=" + modelURL, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"},
		tool: "Bash", arguments: commandOnly, file: ".claude/settings.json", settings: "{}\n",
		resume: []string{"--continue"}, replace: readThenWrite("Read", "Write", "file_path"),
	}
	gemini = client{
		name: "gemini", argv: []string{modules + ".bin/gemini", "-m", "gemini-2.5-flash", "-p", prompt, "--yolo"},
		env:  []string{"GOOGLE_GEMINI_BASE_URL=" + modelURL, "GEMINI_API_KEY=dummy", "GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true"},
		tool: "run_shell_command", folder: "dir_path", arguments: commandOnly,
		resume: []string{"--resume", "latest"},
		replace: func(path, _, text string) []step {
			return []step{{tool: "write_file", extra: object{"file_path": path, "content": text}}}
		},
		file: ".gemini/settings.json", settings: "{\n  // mine\n  \"security\": {\"auth\": {\"selectedType\": \"gemini-api-key\"}}, " + quiet + "\n}\n",
	}
	qwen = client{
		name: "qwen", argv: []string{modules + ".bin/qwen", "--auth-type", "openai", "-p", prompt, "--yolo"},
		env:  []string{"OPENAI_BASE_URL=" + modelURL + "/v1", "OPENAI_API_KEY=dummy", "OPENAI_MODEL=mock"},
		tool: "run_shell_command", folder: "directory", arguments: func(command string) object { return object{"command": command, "is_background": false} },
		resume: []string{"--continue"}, replace: readThenWrite("read_file", "write_file", "file_path"),
		file: ".qwen/settings.json", settings: "{\n  // mine\n  " + quiet + "\n}\n",
	}
	copilot = client{
		name: "copilot", argv: []string{modules + "@github/copilot-linux-x64/copilot", "-p", prompt, "--allow-all"},
		env: []string{"COPILOT_PROVIDER_BASE_URL=" + modelURL + "/v1", "COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_MODEL=mock",
			"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false"},
		tool: "bash", arguments: described, file: ".copilot/settings.json", settings: "{}\n",
		resume: []string{"--continue"},
		replace: func(path, old, text string) []step {
			return []step{{tool: "edit", extra: object{"path": path, "old_str": old, "new_str": text}}}
		},
	}
	opencode = client{
		name: "opencode", argv: []string{modules + "opencode-linux-x64/bin/opencode", "run", "-m", "mock/mock", prompt},
		env:  []string{"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true"},
		tool: "bash", folder: "workdir", arguments: described, file: ".config/opencode/opencode.json",
		resume: []string{"--continue"}, replace: readThenWrite("read", "write", "filePath"),
		settings: `{"permission": "allow", "provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "` + modelURL +
			`/v1", "apiKey": "dummy"}, "models": {"mock": {}}}}}`,
	}
)

var (
	// Grok Build comes packed, and loads Claude Code's entries.
	grok = client{
		name: "grok", argv: []string{"/tmp/grok", "-p", prompt, "--always-approve"},
		packed: modules + "@xai-official/grok-linux-x64/bin/grok.br",
		tool:   "run_terminal_command", arguments: described, resume: []string{"--continue"},
		replace: readThenWrite("read_file", "write", "file_path"),
		file:    ".grok/config.toml", settings: `[cli]
auto_update = false

[features]
telemetry = false

[models]
default = "mock"

[model.mock]
model = "mock"
base_url = "` + modelURL + `/v1"
api_key = "dummy"
`,
	}
	augment = client{
		name: "augment", argv: []string{modules + ".bin/auggie", "--print", prompt},
		env:  []string{`AUGMENT_SESSION_AUTH={"accessToken":"dummy","tenantURL":"` + modelURL + `/","scopes":["read"]}`, "AUGMENT_DISABLE_AUTO_UPDATE=1"},
		tool: "launch-process", folder: "cwd", file: ".augment/settings.json", settings: "{\n  // mine\n}\n",
		arguments: func(command string) object {
			return object{"command": command, "wait": true, "max_wait_seconds": 10, "cwd": project}
		},
		replace: func(path, old, text string) []step {
			return []step{{tool: "str-replace-editor", extra: object{"command": "str_replace", "path": path, "old_str_1": old, "new_str_1": text}}}
		},
	}
)

// allClients lists the slowest first, so that the tests end together.
func allClients() []client {
	return []client{opencode, qwen, gemini, opencode2, cline, copilot, pi, claude, codex}
}
