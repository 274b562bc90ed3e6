import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "@/lib/testing/world";
import { testLane } from "./support/lane-suite";
import { peerFile } from "./support/peers";
import { createStage, inOrder, type Peer, textOf, writeFiles } from "./support/stage";

const OFFLINE = ["MODELS_FETCH", "PROJECT_CONFIG", "CLAUDE_CODE", "FREE_MODELS"];
/** These would look for model servers on other ports of this machine. */
const PROBES = ["ollama", "lmstudio", "vllm", "opencode"];

const opencode: Peer = {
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

testLane(opencode);

test("keeps the user's own rules, gets a skill in its prompt, and reports its cost", async () => {
  const folder = tempFolder();
  const script = inOrder(opencode.shell("touch forbidden"), opencode.shell("printenv OPENCODE_CONFIG_CONTENT > fine"), {
    tool: opencode.boardTool("kanban_complete"),
    input: { summary: "Finished." },
  });
  const own = `{ /* mine */ "permissions": [{ "action": "shell", "resource": "touch forbidden", "effect": "deny" }], }`;
  const stage = await createStage(opencode, script, { toolsets: ["terminal"], env: { OPENCODE_CONFIG_CONTENT: own } });
  writeFiles(stage.app.home.path("skills"), { "haiku/SKILL.md": "Count five, seven, five.\n" });
  const { id } = await stage.card({
    assignee: "coder",
    skills: ["haiku"],
    workspace_kind: "dir",
    workspace_path: folder,
  });
  await stage.dispatch();

  expect(await stage.run(id)).toMatchObject({ outcome: "completed", cost_usd: expect.any(Number) });
  expect(textOf(stage.requests()[0])).toContain("Count five, seven, five.");
  expect(["forbidden", "fine"].filter((name) => existsSync(join(folder, name)))).toEqual(["fine"]);
  const inherited = JSON.parse(readFileSync(join(folder, "fine"), "utf8"));
  expect(inherited).toMatchObject({ permissions: [{ effect: "deny" }], plugins: [] });
});
