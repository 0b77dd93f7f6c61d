
export default function (amp) {
  const root = amp.system?.workspaceRoot
  const directory = root ? amp.helpers.filePathFromURI(root) : process.cwd()

  async function show(context, line) {
    try {
      if (line) await context.ui.notify(line)
    } catch {
      // A run without an interface has nowhere to show it.
    }
  }

  const parentOf = async (context) => (await context.thread?.parentThreadID?.().catch(() => null)) ?? undefined
  const session = async ({ thread }, context) => ({ session_id: thread?.id, subagent: Boolean(await parentOf(context)) })

  async function callOf(event, context) {
    const shell = amp.helpers.shellCommandFromToolCall(event)
    return {
      session_id: event.thread?.id,
      parent_session_id: await parentOf(context),
      tool_use_id: event.toolUseID,
      tool_name: event.tool,
      tool_input: shell ? { command: shell.command, workdir: shell.dir } : event.input,
    }
  }

  amp.on("tool.call", async (event, context) => {
    const { refusal, warning } = judge(directory, await callOf(event, context))
    await show(context, warning)
    // Amp wants a result from every handler of this event.
    return refusal ? { action: "reject-and-continue", message: refusal } : { action: "allow" }
  })

  amp.on("tool.result", async (event, context) => {
    const { forModel, line } = report(directory, await callOf(event, context))
    await show(context, line)
    if (!forModel) return undefined
    const { status, error, output = "" } = event
    if (status === "error") return { status, output, error: `${error ?? ""}\n\n${forModel}` }
    return { status, error, output: `${typeof output === "string" ? output : JSON.stringify(output)}\n\n${forModel}` }
  })

  amp.on("agent.start", async (event, context) => {
    const { forModel, line } = tell("prompt", directory, { ...(await session(event, context)), prompt: event.message })
    await show(context, line)
    return forModel ? { message: { content: forModel, display: false } } : {}
  })

  amp.on("agent.end", async (event, context) => {
    await show(context, tell("end", directory, await session(event, context)).line)
  })
}
