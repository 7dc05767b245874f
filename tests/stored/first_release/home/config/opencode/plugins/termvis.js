// Gives OpenCode termvis's MCP server, and passes its events on.
// It runs inside OpenCode, so it never throws, prints or makes it wait.
import { spawn } from "node:child_process"

const COMMAND = "/home/dev/.local/bin/termvis hook opencode >/dev/null 2>&1 || true"
const SERVER = ["/home/dev/.local/bin/termvis", "mcp"]
const EVENTS = new Set(["permission.replied", "session.error"])
const TOOLS = new Set(["bash", "write", "edit"])

let queue = Promise.resolve() // keeps them in order

const deliver = (text) =>
  new Promise((done) => {
    const hook = spawn("/bin/sh", ["-c", COMMAND], { stdio: ["pipe", "ignore", "ignore"] })
    hook.on("error", done).on("close", done)
    hook.stdin.on("error", done).end(text)
  })

const pass = (event) => {
  if (process.env.TMUX_PANE) queue = queue.then(() => deliver(JSON.stringify(event))).catch(() => {})
}

const passTool = (type) => async (input, output) => {
  if (TOOLS.has(input?.tool)) pass({ type, input, output })
}

export const Termvis = async () => ({
  config: async (config) => {
    const termvis = { type: "local", command: SERVER, enabled: true, environment: { TERMVIS_HOST: "opencode" } }
    config.mcp = { ...config.mcp, termvis: { ...termvis, ...config.mcp?.termvis } }
  },
  event: async ({ event }) => {
    if (EVENTS.has(event?.type)) pass(event)
  },
  "tool.execute.before": passTool("tool.execute.before"),
  "tool.execute.after": passTool("tool.execute.after"),
})
