import { fileURLToPath } from "node:url"

export default function (pi) {
  const session = (context) => ({ session_id: context.sessionManager.getSessionId() })

  function show(context, line) {
    if (line && context.hasUI) context.ui.notify(line, "warning")
    else if (line) console.error(line)
  }

  const callOf = ({ toolName, toolCallId, input }, context) => ({
    ...session(context),
    tool_use_id: toolCallId,
    tool_name: toolName,
    tool_input: withPlainPath(input),
  })

  pi.on("tool_call", (event, context) => {
    const { refusal, warning } = judge(context.cwd, callOf(event, context))
    show(context, warning)
    return refusal ? { block: true, reason: refusal } : undefined
  })

  pi.on("tool_result", (event, context) => {
    const { forModel, line } = report(context.cwd, callOf(event, context))
    show(context, line)
    const { content, structuredContent } = event
    return forModel ? { content: [...content, { type: "text", text: forModel }], structuredContent } : undefined
  })

  pi.on("input", ({ text, source }, context) => {
    const event = { ...session(context), prompt: text, synthetic: source === "extension" }
    const { forModel, line, swallow } = tell("prompt", context.cwd, event)
    show(context, line)
    if (forModel) pi.sendMessage({ customType: setUp.id, content: forModel, display: false }, { deliverAs: "nextTurn" })
    return { action: swallow ? "handled" : "continue" }
  })

  pi.on("agent_settled", (_, context) => show(context, tell("end", context.cwd, session(context)).line))
}

// withPlainPath reads a path as Pi's file tools do: they drop a leading @, and take any kind of space for the plain one.
function withPlainPath(input) {
  if (typeof input.path !== "string") return input
  const path = input.path.replace(/^@/, "").replace(/\p{Zs}/gu, " ")
  return { ...input, path: path.startsWith("file://") ? fileURLToPath(path) : path }
}
