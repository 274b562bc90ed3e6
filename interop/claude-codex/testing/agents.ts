import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { onTestFailed } from "vitest";
import { createFleet } from "@/lib/testing/workers/fleet";
import { type Reply, startEndpoint } from "./endpoint";

export const AGENTS = {
  claude: {
    adapter: "claude-agent-acp",
    model: "claude-sonnet-4-6",
    effort: { output_config: { effort: "low" } },
    shellTool: "Bash",
    board: (tool: string, input: object): Reply => ({ tool: `mcp__muster__${tool}`, input }),
    shell: (command: string): Reply => ({ tool: "Bash", input: { command } }),
    setUp: (url: string) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "scripted-key",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
    }),
  },
  codex: {
    adapter: "codex-acp",
    model: "scripted-model",
    effort: { reasoning: { effort: "low" } },
    shellTool: "exec_command",
    board: (tool: string, input: object): Reply => ({ tool, namespace: "mcp__muster", input }),
    shell: (cmd: string): Reply => ({
      tool: "exec_command",
      input: { cmd, sandbox_permissions: "require_escalated", justification: "The card needs it" },
    }),
    setUp(url: string, home: string) {
      mkdirSync(join(home, ".codex"));
      const config = `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { apps = false, plugins = false, remote_plugin = false, daemon_auto_start = false, daemon_updates = false }
[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`;
      writeFileSync(join(home, ".codex", "config.toml"), config);
      return {};
    },
  },
};

/** A fleet with one lane of the real agent, in an empty home, whose model gives these replies. */
export async function agentFleet(kind: keyof typeof AGENTS, replies: Reply[], settings = {}, PATH = process.env.PATH) {
  const { adapter, model, setUp } = AGENTS[kind];
  const folders = process.env.AGENTS_PATH?.split(delimiter) ?? [];
  if (!folders.some((folder) => existsSync(join(folder, adapter)))) {
    throw new Error(`${adapter} is not in AGENTS_PATH. docs/internals/interop.md says how to install it.`);
  }
  const fleet = createFleet();
  const { url, requests } = await startEndpoint(replies);
  const env = { ...setUp(url, fleet.shared), PATH: [...folders, "/usr/bin", "/bin"].join(delimiter) };
  await fleet.owner.call("lanes.add", { name: kind, kind, model, env, ...settings });
  await fleet.dispatch({ env: { ...fleet.env, PATH } });
  const { id } = await fleet.card({ title: "Count the tides", assignee: kind });
  async function ended(count = 1) {
    const run = (await fleet.released(id, count))[count - 1];
    if (!run) throw new Error(`There is no run ${count}.`);
    const stored = await fleet.app.database.read((db) => db.run.findUniqueOrThrow({ where: { id: run.id } }));
    const log = await fleet.log(run.id);
    onTestFailed(() => console.error(log));
    return { ...stored, log };
  }
  return { ...fleet, id, requests, ended };
}
