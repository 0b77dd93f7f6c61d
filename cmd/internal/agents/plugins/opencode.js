
// OpenCode 1 calls server, and OpenCode 2 calls setup. Both show a thrown error to the model instead of running the tool.
export default { id: setUp.id, server, setup }

// parents holds the session that started each subagent's.
const parents = new Map()
const rootOf = (sessionID) => (parents.has(sessionID) ? rootOf(parents.get(sessionID)) : sessionID)

const callOf = (sessionID, id, tool, input, shell) => ({
  session_id: sessionID,
  parent_session_id: rootOf(sessionID),
  tool_use_id: id,
  tool_name: tool,
  tool_input: input,
  shell,
})

async function server({ directory, client }) {
  let shell = process.env.SHELL
  const running = new Map()
  const show = (message) => message && client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {})

  function finish(callID) {
    const call = running.get(callID)
    if (!running.delete(callID)) return undefined
    const { forModel, line } = report(directory, call)
    show(line)
    return forModel
  }

  return {
    config: async (config) => {
      shell = config.shell ?? shell
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID ??= rootOf(sessionID)
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const call = callOf(sessionID, callID, tool, args, shell)
      const { refusal, warning } = judge(directory, call)
      if (refusal) throw new Error(refusal)
      running.set(callID, call)
      show(warning)
    },
    "tool.execute.after": async ({ callID }, result) => {
      const forModel = finish(callID)
      // The tool of an MCP server has content, and any other has output.
      if (forModel && Array.isArray(result?.content)) result.content.push({ type: "text", text: forModel })
      else if (forModel && result) result.output += `\n\n${forModel}`
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      const { forModel, line, swallow } = tell("prompt", directory, {
        session_id: sessionID,
        subagent: parents.has(sessionID),
        synthetic: parts.every((part) => part.synthetic),
        prompt: unquoted(typed.map((part) => part.text).join("\n")),
      })
      if (swallow) {
        // The error shows only as "Unexpected server error", which a later toast replaces.
        setTimeout(show, 700, line)
        throw new Error(line)
      }
      show(line)
      if (!forModel) return
      parts.push({ id: `${parts.at(-1).id}r`, sessionID, messageID: message.id, type: "text", text: forModel, synthetic: true })
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) parents.set(properties.info.id, properties.info.parentID)
      // A call that has failed has no event of its own.
      if (type === "message.part.updated" && properties.part.state?.status === "error") finish(properties.part.callID)
      if (type !== "session.idle") return
      const { sessionID } = properties
      show(tell("end", directory, { session_id: sessionID, subagent: parents.has(sessionID) }).line)
    },
  }
}

// `opencode run` puts quotes around an argument that has a space.
const unquoted = (prompt) => prompt.replace(/^"([^"]*)"$/, "$1")

async function setup(context) {
  // Later releases of OpenCode 1 call this too, without the tools.
  if (!context.tool?.hook) return
  const { directory } = context.location
  let shell = process.env.SHELL
  const prompted = new Map()

  await context.tool.hook("execute.before", ({ tool, sessionID, id, input }) => {
    const { refusal } = judge(directory, callOf(sessionID, id, tool, input, shell))
    if (refusal) throw new Error(refusal)
  })
  await context.tool.hook("execute.after", ({ tool, sessionID, id, input, result }) => {
    const { forModel } = report(directory, callOf(sessionID, id, tool, input, shell))
    if (!forModel || !result) return
    const content = typeof result.content === "string" ? [{ type: "text", text: result.content }] : (result.content ?? [])
    result.content = [...content, { type: "text", text: forModel }]
  })
  // A plugin cannot read the config here, and so learns of another shell only as a command starts.
  await context.shell.hook("create.before", (created) => {
    shell = created.shell
  })
  await context.session.hook("prompt", async ({ sessionID, prompt }) => {
    const { parentID } = await context.session.get({ sessionID }).catch(() => ({}))
    const session = { session_id: sessionID, subagent: Boolean(parentID) }
    prompted.set(sessionID, session)
    if (parentID) parents.set(sessionID, parentID)
    const { forModel, line, swallow } = tell("prompt", directory, { ...session, prompt: unquoted(prompt.text) })
    if (forModel) prompt.text += `\n\n${forModel}`
    if (!swallow) return
    // An error would show only as its status code. So the answer takes the prompt's place, and a turn begins after all.
    prompt.text = line
    tell("prompt", directory, { ...session, prompt: line, synthetic: true })
  })

  const stopped = new AbortController()
  const types = ["session.execution.succeeded", "session.execution.failed", "session.execution.interrupted"]
  const watch = async () => {
    // The events are those of every folder that the server has open.
    for await (const { data } of context.event.subscribe({ types, signal: stopped.signal })) {
      if (prompted.has(data.sessionID)) tell("end", directory, prompted.get(data.sessionID))
    }
  }
  watch().catch(() => {})
  return () => stopped.abort()
}
