import { expect, test } from "vitest";
import type { BoardPolicy } from "@/lib/model/policy";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld } from "@/lib/testing/world";
import { runUpkeep } from "./upkeep";

async function oneCard(policy: Partial<BoardPolicy>) {
  const world = createWorld();
  await world.owner.call("boards.update", { board: "default", policy });
  await world.owner.call("lanes.add", { name: "builder", command: "true" });
  const { id } = await world.card({ assignee: "builder" });
  return { ...world, id, runner: await scriptedRunner(world), task: async () => (await world.show(id)).task };
}

test("the wait doubles with each failure, and the limit blocks the card", async () => {
  const { id, runner, task, clock, ...world } = await oneCard({ failure_limit: 3 });

  for (const wait of [5, 10]) {
    await (await runner.next()).fail("crashed");
    clock.advance(wait - 1);
    expect(await runner.claim()).toEqual([]);
    expect((await world.show(id)).why.reason).toBe("Retries in 1s: It ended as crashed");
    clock.advance(1);
    expect((await runUpkeep(world.app)).nextAt).toBeNull();
  }
  await (await runner.next()).fail("stale");

  expect((await task()).hold).toMatchObject({
    kind: "breaker",
    reason: expect.stringContaining("3 failed runs in a row"),
  });
  expect(await world.owner.call("cards.unblock", { id })).toMatchObject({ consecutive_failures: 0, attempts: 3 });
});

test("setting the date back does not put off a retry by as much", async () => {
  const { id, runner, clock, app } = await oneCard({ failure_limit: 3 });
  await (await runner.next()).fail("crashed");
  await runUpkeep(app);
  expect(await runner.claim()).toEqual([]);

  clock.jump(-86_400);
  await runUpkeep(app);

  expect(await runner.claimedIds()).toEqual([id]);
});

test.each(["a fault", "a block"])(
  "every kind of ending counts toward one cap, reached by %s, with one alert",
  async (last) => {
    const { id, runner, task, owner, eventKinds } = await oneCard({
      attempt_cap: 3,
      failure_limit: 9,
      backoff_seconds: 0,
    });
    const block = async (reason: string) => {
      const run = await runner.next();
      await (await run.turn()).call("cards.block", { id, reason });
      await run.release();
      await owner.call("cards.unblock", { id });
    };

    await (await runner.next()).fail("protocol_violation");
    await block("First");
    await (last === "a block" ? block("Second") : (await runner.next()).fail("stale"));

    expect([await runner.claim(), await runner.claim()]).toEqual([[], []]);
    expect(await task()).toMatchObject({ attempts: 3, hold: { kind: "breaker", needs_person: true } });
    expect((await eventKinds(id)).filter((kind) => kind === "gave_up")).toHaveLength(1);
    expect((await owner.call("attention.list", {})).items).toMatchObject([{ kind: "breaker", task_id: id }]);
  },
);

test("a rate limit pauses the lane for its cool-down, and like a restart costs the card nothing", async () => {
  const { runner, task, clock, app, owner } = await oneCard({ failure_limit: 1, attempt_cap: 1 });

  await (await runner.next()).fail("rate_limited");
  clock.advance(299);
  expect(await runner.claim()).toEqual([]);
  clock.advance(1);
  await runUpkeep(app);
  await (await runner.next()).fail("interrupted");

  expect(await task()).toMatchObject({ status: "ready", attempts: 0, consecutive_failures: 0 });
  expect((await owner.call("events.list", { cursor: 0, kinds: ["lane_paused", "lane_resumed"] })).events).toHaveLength(
    2,
  );
});

test("a rate limit does not cut short a pause that a person set", async () => {
  const { runner, clock, app, owner } = await oneCard({});
  const run = await runner.next();
  await owner.call("fleet.pause", { lane: "builder" });

  await run.fail("rate_limited");
  clock.advance(86_400);
  await runUpkeep(app);

  expect(await runner.claim()).toEqual([]);
});

test("an assignee that resolves to nothing is reported once, and the card starts when the lane appears", async () => {
  const world = createWorld();
  await world.person("mem", "member");
  await world.card({ assignee: "mem" });
  const { id } = await world.card({ assignee: "ghost" });

  const passes = [await runUpkeep(world.app), await runUpkeep(world.app)];

  expect(passes.map((pass) => pass.skipped_nonspawnable)).toEqual([[id], []]);
  expect(await world.eventKinds(id)).toEqual(["created", "skipped_nonspawnable"]);
  expect(await world.show(id)).toMatchObject({
    task: { status: "ready" },
    why: { reason: 'No lane is named "ghost"' },
  });
  expect((await world.owner.call("attention.list", {})).items).toMatchObject([{ kind: "unroutable" }]);
  await world.owner.call("lanes.add", { name: "ghost", command: "true" });
  expect(await (await scriptedRunner(world)).claimedIds()).toEqual([id]);
  expect((await world.owner.call("attention.list", {})).total).toBe(0);
});
