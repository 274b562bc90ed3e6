import { expect, test } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";
import { periodOf } from "./period";
import { spreadOf } from "./spread";

const HOUR = 3600;

/**
 * In UTC, January 2030:
 *   7th 09:00  held is blocked, and never moves again; a reference card is filed
 *   8th 09:00  a and b are claimed   10:00 both go to review   12:00 a is approved, b is sent back and claimed
 *       13:00  b goes to review
 *   9th 01:00  b is approved; c is completed with no claim; a is archived   03:00 now
 */
async function workedHistory() {
  const world = createWorld();
  const { owner, clock } = world;
  const reviewer = await world.person("reviewer", "reviewer");
  for (const name of ["coder", "writer"]) await owner.call("lanes.add", { name, kind: "manual" });
  const [a, b, c, held] = [
    (await world.card({ assignee: "coder" })).id,
    (await world.card({ assignee: "coder" })).id,
    (await world.card({ assignee: "writer" })).id,
    (await world.card()).id,
  ];
  await world.card({ reference: true });
  await owner.call("cards.block", { id: held });
  clock.advance(24 * HOUR);
  for (const id of [a, b]) await owner.call("cards.claim", { id });
  clock.advance(HOUR);
  for (const id of [a, b]) await owner.call("cards.requestReview", { id });
  clock.advance(2 * HOUR);
  await reviewer.call("cards.approve", { id: a });
  await reviewer.call("cards.requestChanges", { id: b, reason: "Add a test" });
  await owner.call("cards.claim", { id: b });
  clock.advance(HOUR);
  await owner.call("cards.requestReview", { id: b });
  clock.advance(12 * HOUR);
  await reviewer.call("cards.approve", { id: b });
  await owner.call("cards.complete", { id: c });
  await owner.call("cards.archive", { id: a });
  clock.advance(2 * HOUR);
  return world;
}

test("the numbers match a history worked out by hand", async () => {
  const { owner } = await workedHistory();
  const insights = await owner.call("fleet.insights", { days: 2 });
  const none = { triage: 0, todo: 0, scheduled: 0, running: 0 };
  expect(insights.days).toEqual([
    {
      date: "2030-01-08",
      accepted: 1,
      flow: { ...none, ready: 1, blocked: 1, review: 1, done: 1 },
      cycle_time: { count: 1, median_seconds: 3 * HOUR, p85_seconds: 3 * HOUR },
      waiting_seconds: { review: (2 + 2 + 11) * HOUR, blocked: 24 * HOUR, triage: 0 },
    },
    {
      date: "2030-01-09",
      accepted: 2,
      flow: { ...none, ready: 0, blocked: 1, review: 0, done: 3 },
      cycle_time: { count: 1, median_seconds: 16 * HOUR, p85_seconds: 16 * HOUR },
      waiting_seconds: { review: HOUR, blocked: 3 * HOUR, triage: 0 },
    },
  ]);
  expect(insights.cycle_time).toEqual({ count: 2, median_seconds: 9.5 * HOUR, p85_seconds: 16 * HOUR });
  expect(insights.waits).toEqual({ count: 3, median_seconds: 2 * HOUR, p85_seconds: 12 * HOUR });
  expect(insights.lanes).toMatchObject([
    { lane: "coder", accepted: 2, first_pass_rate: 0.5, rework_per_accepted: 0.5, cost_per_accepted_usd: null },
    { lane: "owner", accepted: 1, first_pass_rate: null, rework_per_accepted: 0, cost_per_accepted_usd: null },
  ]);
});

test("days are the viewer's, and a past period leaves out what came after", async () => {
  const { owner } = await workedHistory();
  const west = await owner.call("fleet.insights", { days: 1, time_zone: "America/New_York" });
  expect(west.days).toMatchObject([{ date: "2030-01-08", accepted: 3 }]);
  const past = await owner.call("fleet.insights", { days: 2, until: "2030-01-07" });
  expect(past.days.map(({ flow }) => [flow.ready, flow.blocked])).toEqual([
    [0, 0],
    [3, 1],
  ]);
  expect(past).toMatchObject({ accepted: 0, cycle_time: { median_seconds: null }, lanes: [] });
});

test("a lane's cost is its spend in the period over its accepted cards, and unknown if part has no price", async () => {
  const { owner, app, clock } = await workedHistory();
  const spend = (costUsd: number | null, createdAt = clock.now(), cardId: string | null = "t_00000001") =>
    app.database.write((db) =>
      db.spend.create({
        data: { boardSlug: "default", lane: "coder", cardId, source: "worker", tokens: 1, costUsd, createdAt },
      }),
    );
  const coder = async () => (await owner.call("fleet.insights", { days: 2 })).lanes[0];
  await spend(3);
  await spend(50, clock.now(), null);
  await spend(100, new Date("2030-01-07T23:59:59Z"));
  expect(await coder()).toMatchObject({ priced_usd: 3, cost_per_accepted_usd: null });
  await app.database.write((db) => db.run.updateMany({ where: { lane: "coder" }, data: { costUsd: 1 } }));
  expect(await coder()).toMatchObject({ cost_per_accepted_usd: 1.5 });
  await spend(null);
  expect(await coder()).toMatchObject({ priced_usd: 3, cost_per_accepted_usd: null });
});

test("another board's people see none of it, and bad input is named", async () => {
  const world = await workedHistory();
  await world.owner.call("boards.create", { slug: "other" });
  const outsider = world.as(
    (await world.owner.call("users.add", { name: "out", roles: ["viewer"], boards: ["other"] })).token,
  );
  expect(await outsider.call("fleet.insights", {})).toMatchObject({
    accepted: 0,
    lanes: [],
    waiting_seconds: { blocked: 0 },
  });
  await refused(outsider.call("fleet.insights", { board: "default" }), "not_found", "default");
  await refused(world.owner.call("fleet.insights", { time_zone: "Mars/Base" }), "invalid", "time zone");
  await refused(world.owner.call("fleet.insights", { until: "2031-01-01" }), "invalid", "today");
});

test("a day on which the clocks go forward has 23 hours", () => {
  const { days } = periodOf(new Date("2030-04-02T12:00Z"), 3, "Europe/Paris", "2030-04-01");
  expect(days.map(({ start, end }) => (end - start) / 1000 / HOUR)).toEqual([24, 23, 24]);
});

test("the 85th percentile of twenty values is the seventeenth", () => {
  const values = Array.from({ length: 20 }, (_, index) => 20 - index);
  expect(spreadOf(values)).toEqual({ count: 20, median_seconds: 10.5, p85_seconds: 17 });
});
