// Runs inside opencode. Rules added to its config would override the user's own, since the last match wins; these
// hooks can only take away.
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * @typedef {{ server: string, prefixes: string[], tools: string[] | null, asks: boolean, loadedFile: string }} Options
 * @typedef {{ tools: Record<string, unknown>, tool: string, action: string, effect: string }} HookEvent
 * @typedef {{ hook(name: string, run: (event: HookEvent) => unknown): Promise<unknown> }} Hooks
 * @typedef {{ list(): Iterable<[string, { codemode?: boolean }]> }} Servers
 * @typedef {object} Context
 * @property {Options} options
 * @property {{ transform(edit: (servers: Servers) => void): Promise<unknown> }} mcp
 * @property {Hooks & { list(): Promise<{ id: string }[]> }} tool
 * @property {Hooks} session
 * @property {Hooks} permission
 */

const HARMLESS_ACTIONS = ["read", "glob", "grep", "skill", "todowrite"];
const LOOK_AGAIN_MS = 25;
const MAX_LOOKS = 2400;

export default {
  id: "muster",

  /** @param {Context} context @returns {Promise<void>} */
  async setup({ options, mcp, tool, session, permission }) {
    const isBoards = (/** @type {string} */ name) =>
      options.prefixes.some((prefix) => name.startsWith(`${options.server}_${prefix}`));
    // Nobody is at a terminal to answer a question; the board has its own way to ask one.
    const isAllowed = (/** @type {string} */ name) =>
      isBoards(name) || (options.tools?.includes(name) ?? name !== "question");

    // By default the board's tools would be reachable only by code given to `execute`, which reaches other tools too.
    await mcp.transform((servers) => {
      for (const [name, server] of servers.list()) if (name === options.server) server.codemode = false;
    });

    // opencode connects to MCP servers in the background, and would start on the prompt without their tools.
    await session.hook("prompt", async () => {
      for (let look = 0; look < MAX_LOOKS; look++) {
        if ((await tool.list()).some(({ id }) => isBoards(id))) return;
        await sleep(LOOK_AGAIN_MS);
      }
      throw new Error("opencode did not get the board's tools. Check that it can reach MUSTER_URL.");
    });

    await session.hook("context", ({ tools }) => {
      for (const name of Object.keys(tools)) if (!isAllowed(name)) delete tools[name];
    });
    await tool.hook("execute.before", (event) => {
      if (!isAllowed(event.tool)) throw new Error(`${event.tool} is not among this lane's toolsets.`);
    });
    await permission.hook("evaluate", (event) => {
      if (isBoards(event.action)) event.effect = "allow";
      else if (options.asks && event.effect === "allow" && !HARMLESS_ACTIONS.includes(event.action))
        event.effect = "ask";
    });

    // An opencode that the shell starts has no board, and would wait above for its tools.
    const config = JSON.parse(process.env.OPENCODE_CONFIG_CONTENT ?? "{}");
    /** @type {{ options?: Partial<Options> }[]} */
    const plugins = config.plugins ?? [];
    const others = plugins.filter((plugin) => plugin.options?.loadedFile !== options.loadedFile);
    process.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({ ...config, plugins: others });

    writeFileSync(options.loadedFile, "");
  },
};
