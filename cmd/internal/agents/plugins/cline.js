import { execFile } from "node:child_process"

// After 3 s Cline stops waiting for a plugin, and runs the tool.
const patienceMs = 2700

let directory = process.cwd()
let sessionId

export default {
  name: setUp.id,
  manifest: { capabilities: ["hooks"] },
  setup(_, context) {
    directory = context?.cwd ?? context?.workspaceInfo?.rootPath ?? directory
    sessionId = context?.session?.sessionId
  },
  hooks: { beforeTool, afterTool, beforeRun, afterRun },
}

// callsOf makes a call of each command, since one call of run_commands may hold several.
function callsOf({ snapshot, toolCall, input }) {
  const { session_id } = session(snapshot)
  const parts = toolCall.toolName === "run_commands" ? commandsOf(input).map(commandCall) : [{ tool_input: input }]
  return parts.map((part, index) => ({ session_id, tool_use_id: `${toolCall.toolCallId}/${index}`, tool_name: toolCall.toolName, ...part }))
}

const timeUntil = (deadline) => Math.max(deadline - Date.now(), 1)

function beforeTool(event) {
  const deadline = Date.now() + patienceMs
  for (const call of callsOf(event)) {
    const { refusal } = judge(directory, call, timeUntil(deadline))
    if (refusal) return { skip: true, reason: refusal }
  }
}

function afterTool(event) {
  const deadline = Date.now() + patienceMs
  const texts = callsOf(event).map((call) => report(directory, call, timeUntil(deadline)).forModel)
  return { appendContext: texts.filter(Boolean).join("\n") }
}

async function beforeRun({ snapshot }) {
  const message = snapshot.messages?.findLast(({ role }) => role === "user")
  const text = message?.content.map((part) => part.text ?? "").join("") ?? ""
  const prompt = text.replace(/<\/?user_input\b[^>]*>/g, "")
  const { forModel } = notice("prompt") ?? (await tellInTime("prompt", { ...session(snapshot), prompt }))
  return { appendContext: forModel }
}

async function afterRun({ snapshot }) {
  await tellInTime("end", session(snapshot))
}

const session = (snapshot) => ({
  session_id: sessionId ?? snapshot.conversationId,
  subagent: Boolean(snapshot.parentAgentId),
})

// tellInTime is tell for an agent that will not wait long. A slow checkpoint goes on by itself.
function tellInTime(kind, event) {
  return new Promise((done) => {
    const timer = setTimeout(done, patienceMs, {})
    const child = execFile(cli, turnEvent(kind), { windowsHide: true }, (_, stdout) => {
      clearTimeout(timer)
      done(answer(stdout))
    })
    child.stdin.on("error", () => {}).end(payload(directory, event))
  })
}

// commandsOf lists what run_commands will start, each in a shell of its own.
function commandsOf(input) {
  const entries = [input?.commands ?? input?.cmd ?? input].flat()
  const commands = []
  while (entries.length > 0) {
    // Cline joins a here-document that is spread over several entries.
    const [, marker] = (typeof entries[0] === "string" && entries[0].match(/<<-?\s*["']?([\w./-]+)/)) || []
    const last = marker ? entries.findIndex((entry) => entry.trim?.() === marker) : 0
    commands.push(last > 0 ? entries.splice(0, last + 1).join("\n") : entries.shift())
  }
  return commands
}

// commandCall spells a program with its arguments, which Cline starts without a shell, as a POSIX command.
function commandCall(entry) {
  if (!Array.isArray(entry?.args)) return { tool_input: { command: entry?.command ?? entry } }
  const words = [entry.command, ...entry.args].map((word) => `'${String(word).replaceAll("'", `'\\''`)}'`)
  return { tool_input: { command: words.join(" ") }, shell: "sh" }
}
