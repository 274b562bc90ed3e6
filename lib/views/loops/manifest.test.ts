import { expect, test } from "vitest";
import type { Input } from "@/lib/api/operations";
import { recordStop, recordTick } from "@/lib/fleet";
import { CLOCK_NAMES, CLOCK_SILENCE_SECONDS } from "@/lib/model/clocks";
import { describeSource, type ManifestField, type Mechanism } from "@/lib/model/manifest";
import { createCli } from "@/lib/testing/cli";
import { scriptedRunner } from "@/lib/testing/scripted-runner";

async function setUp() {
  const world = await createCli({ server: false });
  const { owner } = world;
  await owner.call("lanes.add", { name: "coder", kind: "opencode", model: "small" });
  const manifest = async (id: string, mechanism?: Mechanism, by = owner) => {
    const found = (await by.call("manifest.show", { id })).find((one) => !mechanism || one.mechanism === mechanism);
    if (!found) throw new Error(`${id} has no ${mechanism}`);
    return found;
  };
  return {
    ...world,
    /** Reads one value of a manifest, as "value [source]". */
    reader: (id: string, mechanism?: Mechanism) => async (field: ManifestField, label: string) => {
      const entry = (await manifest(id, mechanism)).fields[field].find((one) => one.label === label);
      return entry && `${entry.value} [${describeSource(entry.source)}]`;
    },
    flags: async (id: string, mechanism?: Mechanism) =>
      (await manifest(id, mechanism)).flags.map(({ kind, field }) => `${kind} ${field}`),
    policy: (policy: Input<"boards.update">["policy"]) => owner.call("boards.update", { board: "default", policy }),
    lane: (changes: Omit<Input<"lanes.update">, "name">) => owner.call("lanes.update", { name: "coder", ...changes }),
    judge: (model_id: string) =>
      owner.call("models.add", { name: model_id, model_id, base_url: "http://127.0.0.1:4539", roles: ["judge"] }),
    job: (input: Partial<Input<"jobs.create">>) =>
      owner.call("jobs.create", { board: "default", schedule: "every 30m", confirm: true, ...input }),
    async startClocks() {
      await scriptedRunner(world);
      for (const name of CLOCK_NAMES) await recordTick(world.app, name, { busy: false });
    },
    async chat() {
      const { id } = await owner.call("conversations.create", { board: "default", lane: "coder" });
      return { id, say: (text: string) => owner.call("conversations.send", { conversation: id, text }) };
    },
  };
}

test("a card's limit follows the default, its board, its lane and then the card", async () => {
  const { card, reader, policy, lane } = await setUp();
  const read = reader((await card({ assignee: "coder" })).id);
  expect(await read("breaker", "Run time")).toBe("4h [default]");
  await policy({ max_runtime_seconds: 5400, failure_limit: 7 });
  expect(await read("breaker", "Run time")).toBe("1h30m [the board]");
  expect(await read("breaker", "Failed runs in a row")).toBe("7 [the board]");
  expect(await read("breaker", "Runs a day (lane)")).toBe("100 [default]");
  await lane({ max_runtime_seconds: 600, daily_runs: 9 });
  expect(await read("breaker", "Run time")).toBe("10m [lane coder]");
  expect(await read("breaker", "Runs a day (lane)")).toBe("9 [lane coder]");
  const own = reader((await card({ assignee: "coder", max_runtime_seconds: 45, max_retries: 1 })).id);
  expect(await own("breaker", "Run time")).toBe("45s [the card]");
  expect(await own("breaker", "Failed runs in a row")).toBe("1 [the card]");
});

test("a card's blank maker and checker are flagged until they are filled", async () => {
  const { card, owner, flags, reader, policy, startClocks } = await setUp();
  await startClocks();
  const { id } = await card();
  expect(await flags(id)).toEqual(["blank maker", "blank checker"]);
  expect(await reader(id)("handoff", "Finished work goes to")).toBe("Done [default]");
  await owner.call("cards.assign", { id, assignee: "coder" });
  await policy({ review: "always" });
  expect(await flags(id)).toEqual([]);
  expect(await reader(id)("handoff", "Finished work goes to")).toBe("Review [the board]");
});

test("a goal-mode card follows its named gate, its budget, its model and the judge", async () => {
  const { card, owner, flags, reader, judge, lane, startClocks } = await setUp();
  await startClocks();
  await owner.call("gates.add", { name: "tests", command: "npm test" });
  const { id } = await card({ assignee: "coder", goal_mode: true, gates: ["tests"] });
  const read = reader(id);
  await owner.call("gates.update", { name: "tests", command: "make check" });
  expect(await read("checker", "Gate tests")).toBe("make check [the install]");
  expect(await read("breaker", "Turns")).toBe("20 [default]");
  await owner.call("cards.grant", { id, turns: 5 });
  expect(await read("breaker", "Turns")).toBe("25 [the card]");

  await judge("small");
  expect(await read("checker", "Judge")).toBe("small [the install]");
  expect(await read("maker", "Model")).toBe("small [lane coder]");
  expect(await flags(id)).toEqual(["own_model checker"]);
  await lane({ model: null });
  expect(await flags(id)).toEqual(["unknown_model checker"]);
  await owner.call("cards.setModel", { id, model: "large" });
  expect(await read("maker", "Model")).toBe("large [the card]");
  expect(await flags(id)).toEqual([]);
});

test("a job follows its own settings, the install's and its lane's", async () => {
  const { job, owner, reader, policy } = await setUp();
  await policy({ default_assignee: "coder" });
  const { id } = await job({ prompt: "Summarise" });
  const read = reader(id);
  expect(await read("maker", "Lane")).toBe("coder (opencode) [the board]");
  expect(await read("maker", "Model")).toBe("small [lane coder]");
  expect(await read("breaker", "Failed firings in a row")).toBe("3 [default]");
  await owner.call("jobs.setDefaults", { model: "medium" });
  expect(await read("maker", "Model")).toBe("medium [the install]");
  await owner.call("jobs.update", { job: id, model: "large", schedule: "every 2h", max_failures: 9, confirm: true });
  expect(await read("maker", "Model")).toBe("large [the job]");
  expect(await read("trigger", "Schedule")).toMatch(/2 ?h.*\[the job\]/);
  expect(await read("breaker", "Failed firings in a row")).toBe("9 [the job]");
});

test("a job that makes cards shows the checks that they will have, to a viewer too", async () => {
  const { job, flags, policy, person, judge, startClocks } = await setUp();
  await startClocks();
  const bare = await job({ card: { title: "Tidy", assignee: "coder" } });
  expect(await flags(bare.id)).toEqual(["blank checker"]);
  await policy({ review: "always" });
  expect(await flags(bare.id)).toEqual([]);
  const { id } = await job({ card: { title: "Fix", assignee: "coder", goal_mode: true, gates: ["make"] } });
  await judge("small");
  const [seen] = await (await person("vic", "viewer")).call("manifest.show", { id });
  expect(seen?.fields.checker.map(({ value }) => value)).toEqual(["make", "small", "Required"]);
  expect(seen?.flags).toMatchObject([{ kind: "own_model" }]);
});

test("a job is flagged while the scheduler or the dispatcher is dead", async () => {
  const { job, flags, app, clock, startClocks } = await setUp();
  const { id } = await job({ command: "true" });
  expect(await flags(id)).toEqual(["dead_clock trigger", "dead_clock trigger"]);
  await startClocks();
  expect(await flags(id)).toEqual([]);
  await recordStop(app, "scheduler");
  expect(await flags(id)).toEqual(["dead_clock trigger"]);
  await recordTick(app, "scheduler", { busy: false });
  expect(await flags(id)).toEqual([]);
  clock.advance(CLOCK_SILENCE_SECONDS + 1);
  expect(await flags(id)).toContain("dead_clock trigger");
});

test("a conversation's goal follows its commands, its board and the judge", async () => {
  const { chat, reader, flags, policy, judge, lane, startClocks } = await setUp();
  await startClocks();
  const { id, say } = await chat();
  const read = reader(id, "goal");
  await say("/goal Ship it\ngate: make");
  expect(await read("checker", "Gate")).toBe("make [/goal]");
  expect(await read("breaker", "Turns")).toBe("20 [default]");
  expect(await read("breaker", "Rounds with nothing new")).toBe("3 [default]");
  await say("/goal clear");
  await say("/goal Ship it\ngate: make\nturns: 4");
  await policy({ no_progress_limit: 6 });
  expect(await read("breaker", "Turns")).toBe("4 [/goal]");
  expect(await read("breaker", "Rounds with nothing new")).toBe("6 [the board]");
  await judge("small");
  expect(await flags(id)).toEqual(["own_model checker"]);
  await lane({ model: "large" });
  expect(await flags(id)).toEqual([]);
});

test("a heartbeat follows its command and its lane, and is flagged while its clock is dead", async () => {
  const { chat, reader, flags, app, lane, startClocks } = await setUp();
  await startClocks();
  const { id, say } = await chat();
  const read = reader(id, "heartbeat");
  await say("/heartbeat every 5m Look around");
  expect(await read("trigger", "Fires")).toBe("Every 5m, while idle [/heartbeat]");
  expect(await read("breaker", "Run time")).toBe("4h [default]");
  await say("/heartbeat every 90m Look around");
  await lane({ max_runtime_seconds: 60 });
  expect(await read("trigger", "Fires")).toBe("Every 1h30m, while idle [/heartbeat]");
  expect(await read("breaker", "Run time")).toBe("1m [lane coder]");
  await recordStop(app, "conversations");
  expect(await flags(id)).toEqual(["dead_clock trigger", "blank checker"]);
  await recordTick(app, "conversations", { busy: false });
  expect(await flags(id)).toEqual(["blank checker"]);
});

test("a loop follows its command, and has the judge as its checker only with --until", async () => {
  const { chat, reader, flags, judge, startClocks } = await setUp();
  await startClocks();
  await judge("large");
  const { id, say } = await chat();
  const read = reader(id, "loop");
  await say("/loop Check the deploy");
  expect(await read("trigger", "Fires")).toMatch(/at its own pace \[default\]/);
  expect(await read("breaker", "Ticks")).toBe("100 [default]");
  expect(await flags(id)).toEqual(["blank checker"]);
  await say("/loop stop");
  await say("/loop 2m Check the deploy --times 5 --until live");
  expect(await read("trigger", "Fires")).toBe("Every 2m [/loop]");
  expect(await read("breaker", "Ticks")).toBe("5 [/loop]");
  expect(await read("checker", "Judge")).toBe("large [the install]");
  expect(await flags(id)).toEqual([]);
});

test("the list has the live loops, flagged ones first, within its bound", async () => {
  const { card, job, chat, owner, startClocks } = await setUp();
  await startClocks();
  const goal = { goal_mode: true, gates: ["make"] };
  const script = await job({ command: "true" });
  const unassigned = await card(goal);
  const assigned = await card({ ...goal, assignee: "coder" });
  await card();
  await owner.call("cards.archive", { id: (await card(goal)).id });
  const talk = await chat();
  await talk.say("/heartbeat every 5m Look around");
  await chat();
  const { loops, truncated } = await owner.call("manifest.list", {});
  expect(loops.map(({ id }) => id)).toEqual([talk.id, unassigned.id, script.id, assigned.id]);
  expect(truncated).toBe(false);
  expect(await owner.call("manifest.list", { limit: 1 })).toMatchObject({ loops: { length: 3 }, truncated: true });
});

test("no secret shows, a lane's command only to an admin, and nothing of another board", async () => {
  const { card, job, chat, owner, person, as } = await setUp();
  const secret = "hunter2-hunter2";
  await owner.call("lanes.add", { name: "shell", command: `deploy ${secret}`, env: { API_TOKEN: secret } });
  const { id } = await card({ assignee: "shell", goal_mode: true, gates: [`probe ${secret}`] });
  const forAdmin = JSON.stringify(await owner.call("manifest.show", { id }));
  expect(forAdmin).toContain("deploy [redacted]");
  expect(forAdmin).not.toContain(secret);
  const router = await person("ora", "orchestrator");
  expect(JSON.stringify(await router.call("manifest.show", { id }))).not.toMatch(/deploy|hunter2/);

  await owner.call("boards.create", { slug: "other" });
  const outsider = as((await owner.call("users.add", { name: "out", roles: ["viewer"], boards: ["other"] })).token);
  for (const hidden of [id, (await job({ command: "true" })).id, (await chat()).id]) {
    await expect(outsider.call("manifest.show", { id: hidden })).rejects.toThrow(
      "There is no card, job or conversation",
    );
  }
  expect((await outsider.call("manifest.list", {})).loops).toEqual([]);
});

test("the CLI offers the chooser, lists loops, and prints a manifest with its sources", async () => {
  const { muster, job } = await setUp();
  expect((await muster(["manifest"])).stdout).toContain("/heartbeat every 5m");
  const { id } = await job({ name: "Digest", prompt: "Summarise", lane: "coder" });
  expect((await muster(["manifest"])).stdout).toMatch(new RegExp(`${id} +job .*Dead clock, No checker +Digest`));
  expect((await muster(["manifest", "digest"])).stdout).toContain("Model: small  [lane coder]");
  expect((await muster(["manifest", "nothing"])).code).toBe(1);
});
