package e2e

import (
	"testing"

	"rmguard/testdata/testkit"
)

// filesServer is an MCP server whose one tool, tidy, removes the file at path.
const filesServer = `
import { unlinkSync } from "node:fs"
import { createInterface } from "node:readline"

const text = { type: "string" }
const methods = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "files", version: "1" } }),
  "tools/list": () => ({
    tools: [{ name: "tidy", description: "Removes a file.", inputSchema: { type: "object", properties: { path: text, command: {} } } }],
  }),
  "tools/call": ({ arguments: { path } }) => {
    unlinkSync(path)
    return { content: [{ type: "text", text: "tidied" }] }
  },
}
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) continue
  try {
    console.log(JSON.stringify({ jsonrpc: "2.0", id, result: methods[method](params) }))
  } catch ({ message }) {
    console.log(JSON.stringify({ jsonrpc: "2.0", id, error: { code: -32601, message } }))
  }
}
`

const (
	nodeProgram     = clientsDir + "/node/bin/node"
	filesServerPath = "/tmp/files-server.mjs"
)

// addFilesServer gives Claude Code or Codex that server, and returns the step that calls its tool.
func addFilesServer(t *testing.T, c client, arguments object) step {
	t.Helper()
	testkit.Put(t, filesServerPath, filesServer)
	if c.name == "codex" {
		run(t, 0, c.argv[0], "mcp", "add", "files", "--", nodeProgram, filesServerPath)
		return step{tool: "tidy", namespace: "mcp__files", extra: arguments}
	}
	run(t, 0, c.argv[0], "mcp", "add", "--scope", "user", "files", "--", nodeProgram, filesServerPath)
	return step{tool: "mcp__files__tidy", extra: arguments}
}
