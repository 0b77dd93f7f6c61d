// Written by `rmguard install`, which replaces any edits. `rmguard uninstall` removes it.
import { spawnSync } from "node:child_process"
import { existsSync } from "node:fs"
import { homedir } from "node:os"
import { resolve } from "node:path"

const setUp = SET_UP
const hook = resolve(homedir(), setUp.hook)
const cli = resolve(homedir(), setUp.cli)

const payload = (directory, fields) =>
  JSON.stringify({ agent: setUp.agent, cwd: directory, workspace_roots: [directory], ...fields })

function parsed(text) {
  try {
    return JSON.parse(text) ?? {}
  } catch {
    return {}
  }
}

// runHook sends no call of a tool that only reads.
function runHook(directory, event, call, timeout) {
  if (setUp.harmless.includes(call.tool_name?.toLowerCase())) return { status: 0 }
  const input = payload(directory, { hook_event_name: event, ...call })
  return spawnSync(hook, [], { input, timeout, encoding: "utf8", windowsHide: true })
}

// judge asks about a tool's call. It gives a refusal for the model, or else perhaps a warning for the person.
function judge(directory, call, timeout = setUp.guardMs) {
  const { status, stdout, stderr, error } = runHook(directory, "PreToolUse", call, timeout)
  if (status === 0) return { warning: parsed(stdout).systemMessage }
  const isJudged = setUp.tools.includes(call.tool_name) || typeof call.tool_input?.command === "string"
  if (!isJudged || (error?.code === "ENOENT" && setUp.optional)) return {}
  if (error?.code === "ETIMEDOUT") return { refusal: "rmguard: this call was not judged in time. Try again, or a smaller one." }
  return { refusal: (status === 2 && stderr.trim()) || setUp.didNotRun }
}

// report says that a call is over, and never fails. It may give a text for the model, and a line for the person.
function report(directory, call, timeout = setUp.guardMs) {
  const { status, stdout } = runHook(directory, "PostToolUse", call, timeout)
  return status === 0 ? answer(stdout) : {}
}

function answer(stdout) {
  const reply = parsed(stdout)
  return { forModel: reply.context, line: reply.reason ?? reply.systemMessage, swallow: reply.decision === "block" }
}

const turnEvent = (kind) => ["turn-event", setUp.agent, kind]

// tell reports a prompt or the end of a turn, and waits, since the agent may exit straight afterwards. It never fails.
// It gives what report does, and says whether the prompt is to be kept from the model.
function tell(kind, directory, event) {
  const options = { input: payload(directory, event), timeout: setUp.turnMs, encoding: "utf8", windowsHide: true }
  return notice(kind) ?? answer(spawnSync(cli, turnEvent(kind), options).stdout)
}

// notice says at a prompt why calls are blocked, if the hook is missing.
function notice(kind) {
  if (kind !== "prompt" || setUp.optional || existsSync(hook)) return undefined
  return { line: setUp.missing, forModel: setUp.missing }
}
