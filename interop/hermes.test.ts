import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tickJobs } from "@/lib/automation/jobs";
import { testLane } from "./support/lane-suite";
import { peerFile } from "./support/peers";
import { createStage, inOrder, type Peer, textOf, writeFiles } from "./support/stage";

const PROFILE = ".hermes/profiles/coder";

const hermes: Peer = {
  setUp(home, modelUrl) {
    const config = {
      model: { provider: "custom", default: "usual", base_url: modelUrl, api_key: "scripted", context_length: 200_000 },
      agent: { api_max_retries: 1 },
      toolsets: ["kanban"],
    };
    writeFiles(join(home, PROFILE), {
      "config.yaml": JSON.stringify(config),
      "skills/haiku/SKILL.md": "---\nname: haiku\ndescription: Poems\n---\nCount five, seven, five.\n",
    });
    const env = { HERMES_DISABLE_LAZY_INSTALLS: "1", TIRITH_ENABLED: "false" };
    return { kind: "hermes", program: peerFile("hermes", "bin/hermes"), env };
  },
  provider: "custom",
  boardTool: (name) => `mcp__muster__${name}`,
  shell: (command) => ({ tool: "terminal", input: { command } }),
  write: (path, content) => ({ tool: "write_file", input: { path, content } }),
  readTools: ["read_file", "search_files"],
};

testLane(hermes);

test("gets its skills and tenant, keeps off its own board, and leaves its config alone", async () => {
  const script = inOrder(hermes.shell("env | grep ^HERMES_"), {
    tool: hermes.boardTool("kanban_complete"),
    input: { summary: "Finished." },
  });
  const stage = await createStage(hermes, script, { env: { HERMES_KANBAN_TASK: "t_0123abcd" } });
  const config = () => readFileSync(join(stage.home, PROFILE, "config.yaml"), "utf8");
  const before = config();
  const { id } = await stage.card({ assignee: "coder", skills: ["haiku"], tenant: "acme" });
  await stage.dispatch();

  expect((await stage.run(id)).outcome).toBe("completed");
  const [first, second] = stage.requests();
  expect(first.messages[0].content).toContain("Count five, seven, five.");
  expect(first.tools.filter((name) => name.startsWith("kanban_"))).toEqual([]);
  expect(textOf(second)).toContain("HERMES_TENANT=acme");
  expect(second.messages.at(-1).content).not.toContain("HERMES_KANBAN_");
  expect(config()).toBe(before);
  expect(existsSync(join(stage.home, ".hermes/kanban.db"))).toBe(false);
});

test("answers a job's prompt with its skill, in a fresh conversation each time", async () => {
  const script = inOrder(
    { tool: hermes.boardTool("kanban_list"), input: {} },
    { text: "One card is open." },
    { text: "[SILENT]" },
  );
  const stage = await createStage(hermes, script);
  await stage.card({ title: "Water the plants" });
  const work = { lane: "coder", prompt: "Sum up the board", skills: ["haiku"], model: "special", provider: "custom" };
  const { id: job } = await stage.owner.call("jobs.create", {
    board: "default",
    schedule: "1h",
    confirm: true,
    ...work,
  });
  await stage.dispatch();
  const fire = async () => {
    stage.clock.advance(3600);
    await tickJobs(stage.app);
    await stage.until(async () => (await stage.owner.call("jobs.show", { job })).last?.state === "ran");
    return stage.owner.call("jobs.output", { job });
  };

  expect(await fire()).toMatchObject({ outcome: "ok", output: "One card is open.", deliveries: [{ to: "inbox" }] });
  expect(await fire()).toMatchObject({ outcome: "silent", deliveries: [] });
  const [first, second, third] = stage.requests();
  expect(first.model).toBe("special");
  expect(textOf(first)).toMatch(/Count five, seven, five\..*Sum up the board/s);
  expect(first.tools).not.toContain(hermes.boardTool("cronjob_manage"));
  expect(textOf(second)).toContain("Water the plants");
  expect(textOf(third)).not.toContain("One card is open.");
});

test.each([
  ["profile", { profile: "nobody" }, {}, "hermes profile create nobody"],
  ["toolset", { toolsets: ["juggling"] }, {}, "no toolset juggling"],
  ["skill", {}, { skills: ["sonnet"] }, "no skill sonnet"],
  ["provider", {}, { provider: "nowhere", model: "usual" }, "nowhere"],
])("refuses to start with an unknown %s", async (_what, lane, card, error) => {
  const stage = await createStage(hermes, inOrder(), lane);
  const { id } = await stage.card({ assignee: "coder", max_retries: 1, ...card });
  await stage.dispatch();

  expect(await stage.run(id)).toMatchObject({ outcome: "spawn_failed", error: expect.stringContaining(error) });
  expect(stage.requests()).toEqual([]);
});

test("says how to install what its Python lacks", async () => {
  const stage = await createStage(hermes, inOrder(), { program: peerFile("ruff", "bin/python") });
  const { id } = await stage.card({ assignee: "coder", max_retries: 1 });
  await stage.dispatch();

  expect((await stage.run(id)).error).toContain("pip install 'hermes-agent[acp,mcp]'");
});
