import { expect, test } from "vitest";
import { runUpkeep } from "@/lib/fleet/dispatch";
import { meteredBoard } from "@/lib/testing/breakers/board";
import { refused } from "@/lib/testing/refusals";

const GOAL = { goal_mode: true, goal_max_turns: 10, gates: ["true"] };

test("a worker that exits without reporting stops at one total cap, with one alert", async () => {
  const { id, runner, owner, task, alerts } = await meteredBoard({ policy: { failure_limit: 2, attempt_cap: 5 } });

  for (let attempt = 1; attempt <= 5; attempt++) {
    await (await runner.next()).fail("protocol_violation");
    if (attempt % 2 > 0) continue;
    expect(await task()).toMatchObject({ breaker: { name: "failures", reached: 2 }, hold: { needs_person: false } });
    await owner.call("cards.unblock", { id });
  }

  expect(await runner.claim()).toEqual([]);
  expect(await task()).toMatchObject({
    breaker: { name: "attempts", threshold: 5, reached: 5 },
    hold: { needs_person: true, reason: expect.stringContaining("Its work so far is kept") },
  });
  expect(await alerts()).toMatchObject([{ kind: "breaker", task_id: id }]);
  expect(await owner.call("cards.unblock", { id })).toMatchObject({ breaker: null, attempts: 0 });
  expect(await runner.claimedIds()).toEqual([id]);
});

test("a card that keeps running out of time is held for a person", async () => {
  const { runner, clock, task } = await meteredBoard({ card: { max_runtime_seconds: 60, max_retries: 1 } });
  const run = await runner.next();
  clock.advance(61);
  await run.fail("timed_out");
  expect(await task()).toMatchObject({
    breaker: { name: "run_time", threshold: 60, reached: 61 },
    hold: { needs_person: true },
  });
});

test("runs that end well with nothing new halt the card, and an agent's own comment never wakes it", async () => {
  const { id, runner, owner, clock, app, task, status, claim, card } = await meteredBoard();

  for (let hour = 10; hour < 14; hour++) {
    const run = await runner.next();
    const worker = await run.turn();
    await worker.call("cards.comment", { id, body: "All is well" });
    await worker.call("cards.schedule", { id, wake_in: 3600, reason: `Checked at ${hour}:00 in ${hour}s: no change` });
    await run.release();
    await runUpkeep(app);
    expect(await status(id)).toBe("scheduled");
    clock.advance(3600);
    await runUpkeep(app);
  }
  expect(await runner.claim()).toEqual([]);
  expect((await task()).breaker).toEqual({ name: "no_progress", threshold: 3, reached: 3 });

  const agent = await claim((await card()).id);
  await agent.call("cards.comment", { id, body: "Wake up" });
  await refused(agent.call("cards.unblock", { id }), "forbidden");
  await runUpkeep(app);
  expect(await runner.claim()).toEqual([]);
  await owner.call("cards.unblock", { id });
  expect(await runner.claimedIds()).toEqual([id]);
});

test("a goal warns once near its last turn, halts at it, and goes on with a grant or an unblock", async () => {
  const { id, runner, owner, count, task, events } = await meteredBoard({ card: GOAL });
  await count({ goalTurns: 9 });
  const run = await runner.next();
  for (const pid of [1, 2]) await runner.client.call("runner.spawned", { ...run.ref, pid, birth: null });
  expect(await events("budget_warning")).toHaveLength(1);
  expect((await (await run.turn()).call("me.notices", {})).budget_used).toMatch(/of 10 turns/);
  await run.fail("interrupted");

  await count({ goalTurns: 10 });
  expect(await runner.claim()).toEqual([]);
  expect((await task()).breaker).toEqual({ name: "turns", threshold: 10, reached: 10 });
  const granted = await owner.call("cards.grant", { id, turns: 2 });
  expect(granted).toMatchObject({ status: "ready", goal_turns: 10, goal_max_turns: 12 });

  await count({ goalTurns: 12 });
  expect(await runner.claim()).toEqual([]);
  await owner.call("cards.unblock", { id });
  expect(await runner.claimedIds()).toEqual([id]);
});

test("a card that is sent back too often is held until a person gives it more rounds", async () => {
  const { id, runner, owner, count, task } = await meteredBoard({ policy: { max_review_rounds: 2 } });
  await count({ reviewRounds: 2 });
  expect(await runner.claim()).toEqual([]);
  expect((await task()).breaker).toEqual({ name: "review_rounds", threshold: 2, reached: 2 });

  await refused(owner.call("cards.grant", { id, rounds: 3 }), "invalid", "2 review rounds");
  expect(await owner.call("cards.grant", { id, rounds: 1 })).toMatchObject({ status: "ready", review_rounds: 1 });
  await count({ reviewRounds: 2 });
  await runner.claim();
  await owner.call("cards.unblock", { id });
  expect(await runner.claimedIds()).toEqual([id]);
});

test("a card whose rounds are given back still returns to review", async () => {
  const { id, runner, owner, person, status } = await meteredBoard({ policy: { max_review_rounds: 1 } });
  await owner.call("cards.requestReview", { id, summary: "Look" });
  await (await person("rev", "reviewer")).call("cards.requestChanges", { id, reason: "No" });
  await runner.claim();
  expect(await owner.call("cards.unblock", { id })).toMatchObject({ review_rounds: 0 });
  await owner.call("cards.complete", { id, summary: "Mended" });
  expect(await status(id)).toBe("review");
});

test("a grant takes a person who routes, an amount, and a limit to raise", async () => {
  const { id, owner, runner, person } = await meteredBoard({ lane: { roles: ["orchestrator"] } });
  const agent = await (await runner.next()).turn();
  await refused(agent.call("cards.grant", { id, tokens: 1 }), "forbidden", "Only a person");
  await refused((await person("mem", "member")).call("cards.grant", { id, tokens: 1 }), "forbidden");
  await refused(owner.call("cards.grant", { id }), "invalid", "Give turns");
  await refused(owner.call("cards.grant", { id, turns: 1 }), "invalid", "not a goal");
  await refused(owner.call("cards.grant", { id, usd: 1 }), "invalid", "no limit on money");
});
