import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { mcpOverHttp } from "@/lib/testing/mcp";
import { createWorld, type World } from "@/lib/testing/world";

const board = "default";
const use = (world: World, key: string, values: Record<string, string> = {}, by = world.owner) =>
  by.call("blueprints.use", { board, key, values, timezone: "UTC", confirm: true });

function save({ app }: World, path: string, content: string) {
  mkdirSync(dirname(app.home.path(path)), { recursive: true });
  writeFileSync(app.home.path(path), content);
}

test("Hermes' sixteen keep their schedules, and every option of every built-in makes a job", async () => {
  const world = createWorld();
  const schedules: Record<string, string> = {};
  for (const { key, slots, needs } of (await world.owner.call("blueprints.list", {})).blueprints) {
    const required = slots.filter((slot) => slot.default === null && !slot.optional);
    const values = Object.fromEntries(
      required.map(({ name }) => [name, { url: "https://docs.test/", out: "/vault/Board.md" }[name] ?? "tea"]),
    );
    const job = await use(world, key, values);
    expect([job.state, job.blueprint, job.kind === "prompt"]).toEqual(["scheduled", key, needs !== null]);
    if (needs) schedules[key] = job.schedule;
    for (const [name, option] of slots.flatMap((slot) => slot.options.map((one) => [slot.name, one] as const))) {
      const { plan } = await world.owner.call("blueprints.preview", {
        board,
        key,
        values: { ...values, [name]: option },
      });
      expect(plan.what).not.toContain("undefined");
    }
  }
  expect(schedules).toEqual({
    "morning-brief": "0 8 * * *",
    "important-mail": "*/30 * * * *",
    "weekly-review": "0 18 * * 0",
    "workday-start": "0 9 * * 1-5",
    "custom-reminder": "0 14 * * *",
    "evening-winddown": "0 21 * * *",
    "news-digest": "0 18 * * 1-5",
    "bill-renewal-watch": "0 10 * * *",
    "price-watch": "0 */6 * * *",
    "competitor-watch": "0 9 * * 1",
    "habit-checkin": "0 20 * * *",
    "hydration-move": "0 9-17/1 * * 1-5",
    "meal-plan": "0 17 * * 0",
    "learn-daily": "30 8 * * 1-5",
    "gratitude-journal": "30 21 * * *",
    "on-this-day": "30 7 * * *",
  });
});

test("filling names what is wrong, and saves nothing", async () => {
  const world = createWorld();
  const digest = (values: Record<string, string>) => use(world, "news-digest", { topic: "tea", ...values });
  await expect(digest({ tme: "9:00" })).rejects.toThrow('no slot "tme"');
  await expect(digest({ topic: " " })).rejects.toThrow("needs a value for topic");
  await expect(digest({ count: "4" })).rejects.toThrow("count must be 3, 5 or 8");
  await expect(digest({ time: "24:00" })).rejects.toThrow("time must be a time");
  await expect(digest({ recurrence: "often" })).rejects.toThrow("recurrence must be");
  await expect(digest({ lane: "nobody" })).rejects.toThrow('no lane "nobody"');
  expect(await world.owner.call("jobs.list", {})).toEqual([]);
  const job = await digest({ time: "7:05", recurrence: "Thu, mon", deliver: "none" });
  expect(job).toMatchObject({ schedule: "5 7 * * 1,4", context_from: ["self"], deliver: [] });
});

test("names match by key, prefix, part and near spelling", async () => {
  const { owner } = createWorld();
  const find = async (name: string) => (await owner.call("blueprints.find", { name })).matches.map(({ key }) => key);
  expect(await find("MORN")).toEqual(["morning-brief"]);
  expect(await find("weekly")).toEqual(["weekly-flow-report", "weekly-review"]);
  expect(await find("shopping")).toEqual(["meal-plan"]);
  expect(await find("mornign-breif")).toEqual(["morning-brief"]);
  expect(await find("standpu")).toEqual(["board-standup"]);
  const far = await owner.call("blueprints.find", { name: "hydrant" });
  expect([far.matches, far.suggestions[0]]).toEqual([[], "hydration-move"]);
});

test("a member may ask for a fleet report, but neither confirm it nor use the registry", async () => {
  const world = createWorld();
  const member = await world.person("mia", "member");
  expect(await use(world, "board-standup", {}, member)).toMatchObject({ state: "pending", kind: "script" });
  await expect(use(world, "job-registry", {}, member)).rejects.toThrow("may not use the blueprint job-registry");
});

test("a skill's block is a blueprint, and a malformed one hides no other", async () => {
  const world = createWorld();
  const skill = (block: string) => `---\nmetadata:\n  hermes:\n    blueprint: ${block}\n---\nDo it.`;
  save(world, "skills/ops/backup/SKILL.md", skill('{ schedule: "0 3 * * *", deliver: origin, prompt: Be brief }'));
  save(world, "skills/a/SKILL.md", skill("{ prompt: Hello }"));
  save(world, "skills/b/SKILL.md", skill("{ schedule: every 2h, enabled_toolsets: web }"));
  save(world, "skills/c/SKILL.md", skill("{ schedule: whenever }"));
  expect((await world.owner.call("blueprints.list", {})).problems).toEqual([
    { file: "skills/a/SKILL.md", cause: "metadata.hermes.blueprint.schedule: is required." },
    { file: "skills/b/SKILL.md", cause: "metadata.hermes.blueprint.enabled_toolsets: must be a list." },
    { file: "skills/c/SKILL.md", cause: expect.stringContaining("whenever") },
  ]);
  expect(await world.owner.call("jobs.list", {})).toEqual([]);
  const job = await use(world, "skill:backup");
  expect(job).toMatchObject({ name: "blueprint:backup", skills: ["backup"], prompt: "Be brief", deliver: ["inbox"] });
});

test("a plugin's blueprints carry its name, quote their values, and leave their jobs when it is disabled", async () => {
  const world = createWorld();
  const entry = "{ title: T, description: D, schedule: every 1h, slots: [{ name: x }], command: [echo, 'a {x}'] }";
  save(world, "plugins/ops.blueprints.yaml", `morning-brief: ${entry}\nbroken: { title: B }`);
  save(world, "plugins/ops.mjs", "throw new Error('Listing must not run this')");
  const job = await use(world, "ops:morning-brief", { x: "it's $HOME {hour}" });
  expect(job.command).toBe("'echo' 'a it'\\''s $HOME {hour}'");
  expect((await use(world, "morning-brief")).kind).toBe("prompt");
  const orchestrator = await world.person("olu", "orchestrator");
  await expect(use(world, "ops:morning-brief", { x: "1" }, orchestrator)).rejects.toThrow("role admin");

  const plugin = await world.owner.call("plugins.update", { name: "ops", enabled: false });
  expect(plugin).toMatchObject({ lane: true, problems: [expect.stringContaining("broken.schedule: is required")] });
  await expect(use(world, "ops:morning-brief", { x: "1" })).rejects.toThrow("There is no blueprint");
  expect((await world.owner.call("jobs.show", { job: job.id })).state).toBe("scheduled");
});

test("the CLI schedules only with --yes, and an agent never does", async () => {
  const cli = await createCli();
  expect((await cli.json(["blueprint", "recurring", "title=a=b"])).state).toBe("pending");
  expect(await cli.json(["blueprint", "recurring", "title=a=b", "--yes"])).toMatchObject({
    state: "scheduled",
    name: "a=b",
  });
  expect(await cli.muster(["blueprint", "weekly", "--yes"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("weekly-review"),
  });

  const agent = await mcpOverHttp(cli.url, (await cli.person("olu", "orchestrator")).token);
  expect((await agent.call("blueprint_list", { name: "probe" })).blueprints).toMatchObject([{ key: "fleet-probe" }]);
  const asked = await agent.call("blueprint_request", {
    key: "fleet-probe",
    values: { interval_min: 15 },
    confirm: true,
  });
  expect(asked.state).toBe("pending");
});
