import { expect, test } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld } from "@/lib/testing/world";

async function fleetWith(slots: Record<string, number>) {
  const world = createWorld();
  for (const [name, count] of Object.entries(slots))
    await world.owner.call("lanes.add", { name, command: "true", slots: count });
  await world.owner.call("boards.create", { slug: "other" });
  const runner = await scriptedRunner(world);
  const queue = async (assignee: string, priority = 0, board = "default") =>
    (await world.card({ assignee, priority, board })).id;
  const why = async (id: string) => (await world.owner.call("cards.why", { id })).code;
  return { ...world, runner, queue, why };
}

test("cards start by priority, then by age, across lanes, as the preview says", async () => {
  const { runner, queue, owner } = await fleetWith({ a: 5, b: 5 });
  const [old, young, urgent, low] = [await queue("b"), await queue("a"), await queue("b", 9), await queue("a", -1)];

  const { spawned } = await owner.call("fleet.preview", {});

  expect(spawned.map((start) => start.task_id)).toEqual([urgent, old, young, low]);
  expect([await runner.claimedIds(1), await runner.claimedIds()]).toEqual([[urgent], [old, young, low]]);
});

test("boards take turns at one slot, whatever their priorities", async () => {
  const { runner, queue, owner } = await fleetWith({ a: 1 });
  const loud = [await queue("a", 9), await queue("a", 9), await queue("a", 9)];
  const quiet = [await queue("a", 0, "other"), await queue("a", 0, "other")];
  const started: string[] = [];

  while (started.length < 5) {
    const run = await runner.next();
    started.push(run.cardId);
    await owner.call("cards.archive", { id: run.cardId });
    await run.release();
  }

  expect(started).toEqual([loud[0], quiet[0], loud[1], quiet[1], loud[2]]);
});

test("a lane, a board and the host each limit the runs, and a full lane holds up no other", async () => {
  const { runner, queue, why, owner } = await fleetWith({ narrow: 1, wide: 9 });
  await owner.call("boards.update", { board: "default", policy: { slots: 2 } });
  await owner.call("fleet.update", { slots: 3 });
  const here = [await queue("narrow", 5), await queue("narrow", 5), await queue("wide"), await queue("wide")];
  const there = [await queue("wide", 0, "other"), await queue("wide", 0, "other")];

  await runner.claim();

  const codes = await Promise.all([...here, ...there].map(why));
  expect(codes).toEqual(["running", "lane_full", "running", "board_full", "running", "host_full"]);
  expect(await runner.claim()).toEqual([]);
});

test("an ended run keeps its slot until its processes are gone", async () => {
  const { runner, queue, owner } = await fleetWith({ a: 1 });
  const [id, next] = [await queue("a"), await queue("a")];
  const run = await runner.next();
  await refused(run.release(), "conflict", "has not ended");
  await owner.call("cards.archive", { id });

  expect(await runner.claim()).toEqual([]);
  await refused(owner.call("lanes.remove", { name: "a" }), "conflict", "Drain it first");
  await run.release();
  expect(await runner.claimedIds()).toEqual([next]);
});

test.each([{ lane: "a" }, { board: "default" }, { all: true }])(
  "a pause of %o drains, or stops runs at no cost",
  async (scope) => {
    const { runner, queue, why, owner, ...world } = await fleetWith({ a: 2 });
    const running = await queue("a");
    const run = await runner.next();

    await owner.call("fleet.pause", scope);
    const waiting = await queue("a");

    expect([await runner.claim(), await why(running), await why(waiting)]).toEqual([[], "running", "paused"]);
    await refused(world.claim(waiting), "conflict", "is paused");
    await owner.call("fleet.pause", { ...scope, now: true });
    await run.release();
    expect((await world.show(running)).task).toMatchObject({ status: "ready", attempts: 0, consecutive_failures: 0 });
    await owner.call("fleet.resume", scope);
    expect(await runner.claimedIds()).toEqual([running, waiting]);
  },
);

test("a manual lane starts nothing, and limits its claimers", async () => {
  const { runner, queue, why, ...world } = await fleetWith({});
  await world.owner.call("lanes.add", { name: "desk", kind: "manual", slots: 1 });
  const [first, second] = [await queue("desk"), await queue("desk")];

  expect([await runner.claim(), await why(first)]).toEqual([[], "manual"]);
  await world.claim(first);
  await refused(world.claim(second), "conflict", "Every slot");
});

test("an archived board starts nothing, says so, and can only be read until it is restored", async () => {
  const { runner, queue, why, owner } = await fleetWith({ a: 1 });
  const id = await queue("a", 0, "other");

  await owner.call("boards.archive", { board: "other" });

  expect([await runner.claim(), await why(id)]).toEqual([[], "board_archived"]);
  await refused(owner.call("cards.comment", { id, body: "Hi" }), "conflict", "is archived");
  await owner.call("boards.restore", { board: "other" });
  expect(await runner.claimedIds()).toEqual([id]);
  await refused(owner.call("boards.archive", { board: "other" }), "conflict", "1 running card");
  await refused(owner.call("boards.archive", { board: "default" }), "conflict");
});
