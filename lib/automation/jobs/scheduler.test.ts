import { expect, test } from "vitest";
import type { Input } from "@/lib/api/operations";
import { createWorld } from "@/lib/testing/world";
import { tickJobs } from "./scheduler";

const HOUR = 3600;
const DAY = 24 * HOUR;

/** The clock starts on Monday 7 January 2030, at 09:00 UTC. */
async function start(fields: Partial<Input<"jobs.create">>) {
  const world = createWorld();
  const base = { board: "default", schedule: "every 1h", timezone: "UTC", card: { title: "Due {date} {time}" } };
  const { id: job } = await world.owner.call("jobs.create", { ...base, confirm: true, ...fields });
  const settle = async () => {
    while ((await tickJobs(world.app)).busy);
  };
  return {
    ...world,
    job,
    settle,
    pass(seconds: number) {
      world.clock.advance(seconds);
      return settle();
    },
    shown: () => world.owner.call("jobs.show", { job }),
    records: async () => (await world.owner.call("jobs.firings", { job, limit: 500 })).reverse(),
    titles: async () =>
      (await world.owner.call("cards.list", { board: "default", sort: "created" })).map(({ title }) => title),
    notices: () => world.app.database.read((db) => db.delivery.findMany({ where: { failure: true } })),
  };
}

test("a due time makes one card, however many ticks race for it", async () => {
  const world = await start({});
  await world.pass(HOUR - 1);
  expect(await world.titles()).toEqual([]);

  world.clock.advance(1);
  await Promise.all([world.settle(), world.settle(), world.settle()]);

  expect(await world.titles()).toEqual(["Due 2030-01-07 10:00"]);
  expect(await world.records()).toMatchObject([{ state: "ran", outcome: "pending", trigger: "schedule" }]);
  expect(await world.owner.call("subscriptions.list", {})).toMatchObject([{ scope: "card", to: "inbox" }]);
});

test("a weekly slot that is two days late leaves a record and a notice, and does not run", async () => {
  const world = await start({ schedule: "every tuesday at 9am" });

  await world.pass(3 * DAY);

  expect(await world.records()).toMatchObject([
    { state: "missed", reason: expect.stringContaining("past its window") },
  ]);
  expect(await world.titles()).toEqual([]);
  expect(await world.notices()).toMatchObject([{ title: expect.stringContaining("missed a run") }]);
  await world.pass(5 * DAY);
  expect(await world.titles()).toEqual(["Due 2030-01-15 09:00"]);
});

test.each([
  ["latest", ["missed", "missed", "missed", "ran"]],
  ["all", ["missed", "ran", "ran", "ran"]],
  ["none", ["missed", "missed", "missed", "missed"]],
] as const)("after an outage, catching up on %s leaves one record for each due time", async (catch_up, states) => {
  const world = await start({ catch_up, window_seconds: "3h" });

  await world.pass(4.5 * HOUR);

  const records = await world.records();
  expect(records.map(({ state }) => state)).toEqual(states);
  expect(new Set(records.map(({ due_at }) => due_at)).size).toBe(4);
});

test("a long outage of a frequent job is recorded whole", async () => {
  const world = await start({ schedule: "every 1m" });

  await world.pass(450 * 60);

  expect((await world.records()).map(({ state }) => state)).toEqual([...Array(449).fill("missed"), "ran"]);
});

test.each([
  ["0 9 * * *", "2030-03-30", ["03-30T08:00", "03-31T07:00", "04-01T07:00"]],
  ["30 2 * * *", "2030-03-30", ["03-30T01:30", "03-31T01:", "04-01T00:30"]],
  ["30 2 * * *", "2030-10-26", ["10-26T00:30", "10-27T00:30", "10-28T01:30"]],
])("%s in Berlin runs once a day from %s, as the clocks change", async (schedule, from, expected) => {
  const world = await start({ schedule, timezone: "Europe/Berlin" });
  await world.owner.call("jobs.pause", { job: world.job });
  world.clock.advance((Date.parse(from) - world.clock.now().getTime()) / 1000);
  await world.owner.call("jobs.resume", { job: world.job });

  for (let step = 0; step < 35; step++) await world.pass(2 * HOUR);

  const ran = (await world.records()).map(
    ({ state, due_at }) => `${state} ${new Date((due_at ?? 0) * 1000).toISOString()}`,
  );
  expect(ran).toEqual(expected.map((time) => expect.stringContaining(`ran 2030-${time}`)));
});

test("a due time that comes round again, after the system's time was set back, is not run twice", async () => {
  const world = await start({ schedule: "0 * * * *" });
  await world.pass(HOUR);
  world.clock.advance(-600);
  await world.owner.call("jobs.pause", { job: world.job });
  await world.owner.call("jobs.resume", { job: world.job });

  for (const seconds of [600, HOUR]) await world.pass(seconds);

  expect(await world.titles()).toEqual(["Due 2030-01-07 10:00", "Due 2030-01-07 11:00"]);
});

test("an unfinished card skips the next, or holds it back, as the job says", async () => {
  const skipping = await start({ overlap: "skip" });
  const queueing = await start({ overlap: "queue" });
  for (const world of [skipping, queueing, skipping, queueing]) await world.pass(HOUR);

  expect((await skipping.records()).map(({ state }) => state)).toEqual(["ran", "skipped"]);
  const [first, second] = await queueing.records();
  expect((await queueing.show(second.task_id ?? "")).parents).toEqual([first.task_id]);
});

test("a one-shot, and a job with a count, complete", async () => {
  const once = await start({ schedule: "in 30m" });
  const twice = await start({ repeat: 2 });
  for (let hour = 0; hour < 3; hour++) for (const world of [once, twice]) await world.pass(HOUR);

  expect(await once.shown()).toMatchObject({ state: "completed", times_run: 1, next_run_at: null });
  expect(await twice.shown()).toMatchObject({ state: "completed", times_run: 2 });
});

test("failures go to their own target, and three in a row pause the job and alert", async () => {
  const world = await start({ card: null, script: "gone.sh", deliver: [], failure_deliver: ["inbox"] });

  for (let hour = 0; hour < 4; hour++) await world.pass(HOUR);

  expect(await world.records()).toMatchObject(Array(3).fill({ outcome: "failed", deliveries: [{ to: "inbox" }] }));
  expect(await world.shown()).toMatchObject({ state: "paused", paused_reason: "It failed 3 times in a row" });
  const alerts = async () =>
    (await world.owner.call("attention.list", {})).items.filter(({ kind }) => kind === "alert");
  expect(await alerts()).toMatchObject([{ detail: expect.stringContaining("no file gone.sh") }]);
  await world.owner.call("jobs.resume", { job: world.job });
  expect(await alerts()).toEqual([]);
});

test("a run that no runner takes within its window is missed, and those due meanwhile are skipped", async () => {
  const world = await start({ card: null, command: "true", window_seconds: "90m" });

  for (const seconds of [HOUR, HOUR, HOUR * 0.75]) await world.pass(seconds);

  expect((await world.records()).map(({ state }) => state)).toEqual(["missed", "skipped"]);
});

test("a card that can no longer be made is a failed run, and no half of it", async () => {
  const world = await start({});
  const lead = await world.person("lead", "orchestrator");
  await lead.call("jobs.update", { job: world.job, name: "Mine now", confirm: true });
  await world.owner.call("users.update", { name: "lead", roles: ["viewer"] });

  await world.pass(HOUR);

  expect(await world.records()).toMatchObject([{ outcome: "failed", reason: expect.stringContaining("lead may not") }]);
  expect(await world.titles()).toEqual([]);
});
