import { expect, test } from "vitest";
import { runUpkeep } from "@/lib/fleet/dispatch";
import { STATUSES } from "@/lib/model/statuses";
import { answerTo, refused } from "@/lib/testing/refusals";
import { cardIn } from "@/lib/testing/staging";
import { createWorld } from "@/lib/testing/world";

test.each([
  ["cards.claim", {}, { ready: "running", review: "running" }],
  ["cards.complete", { force: true }, { ready: "done", running: "done", review: "done" }],
  ["cards.requestReview", { force: true }, { ready: "review", running: "review" }],
  ["cards.approve", {}, { review: "done" }],
  ["cards.requestChanges", { reason: "No" }, { review: "ready" }],
  ["cards.reopenReview", {}, { review: "ready" }],
  ["cards.reject", {}, { review: "archived" }],
  ["cards.block", {}, { ready: "blocked", running: "blocked", review: "blocked" }],
  ["cards.unblock", {}, { blocked: "ready", scheduled: "ready" }],
  ["cards.schedule", {}, { todo: "scheduled", ready: "scheduled", running: "scheduled", blocked: "scheduled" }],
  ["cards.promote", { force: true }, { triage: "ready", blocked: "ready" }],
  ["cards.reclaim", {}, { running: "ready" }],
  ["cards.archive", {}, Object.fromEntries(STATUSES.slice(0, -1).map((status) => [status, "archived"]))],
] as const)("%s moves a card from its own statuses only, and a refusal changes nothing", async (name, input, moves) => {
  const world = createWorld();
  const ada = await world.person("ada", "admin");
  const made: Record<string, string> = {};

  for (const status of STATUSES) {
    const id = await cardIn(world, status);
    const before = await world.show(id);
    const answer = await answerTo(ada.call(name, { id, ...input }));
    if (answer === "ok") made[status] = await world.status(id);
    else expect([answer, await world.show(id)]).toEqual(["conflict", before]);
  }

  expect(made).toEqual(moves);
});

test("a scheduled card wakes at its time, into todo if a parent is unfinished", async () => {
  const world = createWorld();
  const [free, waiting, parked] = [
    await cardIn(world, "ready"),
    await cardIn(world, "todo"),
    await cardIn(world, "scheduled"),
  ];
  await refused(world.owner.call("cards.schedule", { id: free, wake_in: 5, wake_at: 5 }), "invalid", "not both");
  const now = world.clock.now().getTime() / 1000;
  await refused(world.owner.call("cards.schedule", { id: free, wake_at: 5 }), "invalid", "00:00:05 UTC has passed");
  await refused(world.owner.call("cards.schedule", { id: free, wake_at: now }), "invalid", "has passed");
  await world.owner.call("cards.schedule", { id: free, wake_in: "1m" });
  await world.owner.call("cards.schedule", { id: waiting, wake_at: "2030-01-07T10:01+01:00" });

  world.clock.advance(59);
  expect(await runUpkeep(world.app)).toMatchObject({ woken: [], nextAt: new Date("2030-01-07T09:01:00Z") });
  world.clock.advance(1);
  await runUpkeep(world.app);

  expect(await Promise.all([free, waiting, parked].map(world.status))).toEqual(["ready", "todo", "scheduled"]);
});

test("a running card is assigned only by reclaiming it, and a dry run promotes nothing", async () => {
  const world = createWorld();
  const id = await cardIn(world, "running");

  await refused(world.owner.call("cards.assign", { id, assignee: "b" }), "conflict", "Reclaim it first");
  const card = await world.owner.call("cards.reassign", { id, assignee: "b", reclaim: true });

  expect(card).toMatchObject({ status: "ready", assignee: "b", current_run_id: null });
  const draft = await cardIn(world, "triage");
  await world.owner.call("cards.promote", { id: draft, dry_run: true });
  expect(await world.status(draft)).toBe("triage");
});

test("hiding takes an archived card out of lists and counts, and keeps its events", async () => {
  const world = createWorld();
  const { id } = await world.card();
  await refused(world.owner.call("cards.hide", { id }), "conflict", "Archive it first");
  await world.owner.call("cards.archive", { id });

  await world.owner.call("cards.hide", { id });

  await refused(world.show(id), "not_found");
  expect(await world.owner.call("cards.list", { board: "default", archived: true })).toEqual([]);
  expect((await world.owner.call("boards.show", { board: "default" })).total).toBe(0);
  expect((await world.owner.call("events.list", { cursor: 0, task_id: id })).events).toHaveLength(3);
});
