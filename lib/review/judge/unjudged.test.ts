import { expect, test } from "vitest";
import type { Input } from "@/lib/api/operations";
import { judgeRun } from "@/lib/review/checks";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { createJudgedFleet } from "@/lib/testing/workers/judged";
import { claimJudgments } from ".";

const DONE = { verdict: "done", reason: "Because" };

/** A goal with a child, which its worker has handed off. The judge is asked only when the test says so. */
async function handOff(card: Partial<Input<"cards.create">> = {}, reported = {}) {
  const world = await createJudgedFleet();
  const { owner, app, clock } = world;
  await world.lane("maker", "true");
  await world.lane("critic", "true", { roles: ["reviewer"] });
  const { id } = await world.card({ assignee: "maker", goal_mode: true, ...card });
  const child = await world.card({ parents: [id] });
  const runner = await scriptedRunner(world);
  const { client, runner_id } = runner;
  const worker = await (await runner.next()).turn();
  const ref = { runner_id, run_id: (await world.show(id)).task.current_run_id as number };
  await client.call("runner.usage", { ...ref, ...reported });
  return {
    ...world,
    id,
    runner,
    async submit(reviewer?: string) {
      if (reviewer) await worker.call("cards.requestReview", { id, reviewer });
      else await worker.call("cards.complete", { id });
      await client.call("runner.beginChecks", ref);
      await client.call("runner.settle", { ...ref, artifacts: [] });
    },
    release: () => client.call("runner.release", ref),
    restart: () => client.call("runner.adopt", { ...ref, from_runner_id: runner_id }),
    async ask(afterSeconds = 0) {
      clock.advance(afterSeconds);
      for (const run of (await claimJudgments(app, 10)).runs) await judgeRun(app, run.id, new AbortController().signal);
    },
    statuses: async () => [await world.status(id), await world.status(child.id)],
    alerts: async () => (await owner.call("attention.list", {})).items.filter(({ kind }) => kind === "alert"),
  };
}

test("a goal whose judge stays down goes to a person, with an alert, and its child waits", async () => {
  const goal = await handOff();
  const { id, judge } = goal;
  await goal.submit();
  judge.reply({ status: 401 }, { text: "Looks great to me!" }, { status: 401 });
  for (const seconds of [0, 5, 10]) await goal.ask(seconds);

  expect(await goal.statuses()).toEqual(["review", "todo"]);
  expect(await goal.show(id)).toMatchObject({
    task: { mark: "unjudged" },
    why: { who: expect.stringContaining("a person") },
  });
  expect(await goal.alerts()).toMatchObject([{ detail: expect.stringContaining("HTTP 401") }]);
  const ada = await goal.person("ada", "reviewer");
  const [{ hash, low_risk }] = (await ada.call("review.queue", {})).items;
  expect(low_risk).toBe(false);
  await refused(ada.call("review.decide", { decision: "approve", items: [{ id, hash }] }), "conflict", "unjudged");
  await ada.call("cards.approve", { id, hash });
  expect(await goal.statuses()).toEqual(["done", "ready"]);
});

test("the judge's provider is sent no secret of a lane", async () => {
  const goal = await handOff({ body: "Replace the key sk-0123456789" });
  await goal.lane("other", "true", { env: { API_KEY: "sk-0123456789" } });
  await goal.submit();
  await goal.ask();
  expect(JSON.stringify(goal.judge.requests)).toContain("Replace the key [redacted]");
});

test("no reviewing lane gets an unjudged goal, and none can approve it", async () => {
  const goal = await handOff();
  const { id, owner } = goal;
  await goal.submit("critic");
  for (const seconds of [0, 5, 10]) await goal.ask(seconds);
  await goal.release();
  expect((await goal.show(id)).task).toMatchObject({ status: "review", assignee: "maker" });
  await owner.call("cards.assign", { id, assignee: "critic" });
  expect(await goal.runner.claimedIds()).toEqual([]);

  // A reviewing run that 0.1 started may outlast the upgrade.
  const mark = (value: string | null) =>
    goal.app.database.write((db) => db.card.update({ where: { id }, data: { mark: value } }));
  await mark(null);
  const critic = await (await goal.runner.next()).turn();
  await mark("unjudged");
  for (const name of ["cards.approve", "cards.complete"] as const)
    await refused(critic.call(name, { id }), "forbidden", "only a person");
});

test.each([{}, { goal: { criteria: ["Has totals"] } }])(
  "a goal whose judge is removed goes to a person: %j",
  async (card) => {
    const goal = await handOff(card);
    await goal.owner.call("models.remove", { name: "judge", force: true });
    await goal.submit();
    expect(await goal.statuses()).toEqual(["review", "todo"]);
    expect((await goal.show(goal.id)).task.mark).toBe("unjudged");
  },
);

test("the judge is left alone for as long as it asks, across a restart", async () => {
  const goal = await handOff();
  await goal.submit();
  goal.judge.reply({ status: 429, headers: { "retry-after": "45" } }, { json: DONE });
  await goal.ask();
  for (const seconds of [5, 10, 29]) {
    await goal.restart();
    await goal.ask(seconds);
  }
  expect(goal.judge.requests).toHaveLength(1);
  await goal.ask(1);
  expect(await goal.statuses()).toEqual(["done", "ready"]);
});

test("a used-up output limit is paid for once, and the judge is asked again when an admin has raised it", async () => {
  const goal = await handOff({ consequence: "standard" });
  await goal.submit();
  goal.judge.reply({ text: "", cutOff: true }, { json: DONE });
  await goal.ask();
  await goal.restart();
  await goal.ask(3600);
  expect(goal.judge.requests).toHaveLength(1);
  expect(await goal.alerts()).toMatchObject([{ detail: expect.stringContaining("--max-output-tokens") }]);

  await goal.owner.call("models.update", { name: "judge", max_output_tokens: 64_000 });
  await goal.ask();
  expect(await goal.statuses()).toEqual(["done", "ready"]);
  expect(await goal.alerts()).toEqual([]);
  expect((await goal.owner.call("cards.usage", { id: goal.id })).tokens).toBe(2400);
});

test("a done on a prompt that the server has cut is no verdict", async () => {
  const goal = await handOff({ body: "Add up each month. ".repeat(400) });
  await goal.submit();
  const cut = { json: DONE, fields: { usage: { prompt_tokens: 2048, completion_tokens: 9 } } };
  goal.judge.reply(cut, cut);
  await goal.ask();
  expect(await goal.statuses()).toEqual(["review", "todo"]);
  expect(await goal.alerts()).toMatchObject([{ detail: expect.stringContaining("has cut the prompt") }]);
});

test.each([
  ["the card's alias", { model: "opus[1m]" }, {}, "claude-opus-4-1", "review"],
  ["what the agent reported", {}, { model: "anthropic/claude-opus-4.1" }, "claude-opus-4-1", "review"],
  ["a gateway's name for the judge", { model: "opus", consequence: "standard" }, {}, "smart", "running"],
] as const)("a model does not pass its own work, by %s", async (_how, card, reported, model_id, status) => {
  const goal = await handOff(card, reported);
  await goal.owner.call("models.update", { name: "judge", model_id });
  await goal.submit();
  goal.judge.reply({ json: DONE, fields: { model: "claude-opus-4-1-20250805" } });
  await goal.ask();
  expect(await goal.statuses()).toEqual([status, "todo"]);
  expect(await goal.alerts()).toMatchObject([{ detail: expect.stringContaining("the maker's own") }]);
});
