import { peerFile } from "./peers";
import { type Peer, writeFiles } from "./stage";

const OFFLINE = ["MODELS_FETCH", "PROJECT_CONFIG", "CLAUDE_CODE", "FREE_MODELS"];
/** These would look for model servers on other ports of this machine. */
const PROBES = ["ollama", "lmstudio", "vllm", "opencode"];

export const opencode: Peer = {
  setUp(home, baseURL) {
    const model = { tool_call: true, limit: { context: 200_000, output: 8000 }, cost: { input: 1, output: 5 } };
    const models = { usual: model, special: { ...model, variants: { high: { reasoningEffort: "high" } } } };
    const config = {
      update: "disable",
      share: "disabled",
      snapshots: false,
      formatter: false,
      enabled_providers: ["scripted"],
      model: "scripted/usual",
      plugins: PROBES.map((name) => `-opencode.provider.${name}`),
      provider: { scripted: { npm: "@ai-sdk/openai-compatible", options: { baseURL, apiKey: "scripted" }, models } },
    };
    writeFiles(home, { ".config/opencode/opencode.json": JSON.stringify(config) });
    return {
      kind: "opencode",
      program: peerFile("opencode", "node_modules/@opencode/cli-{platform}-{arch}/bin/opencode"),
      env: Object.fromEntries(OFFLINE.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
    };
  },
  provider: "scripted",
  boardTool: (name) => `muster_${name}`,
  shell: (command) => ({ tool: "shell", input: { command } }),
  write: (path, content) => ({ tool: "write", input: { path, content } }),
  readTools: ["glob", "grep", "read"],
};
