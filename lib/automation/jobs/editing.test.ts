import { expect, test } from "vitest";
import type { Input } from "@/lib/api/operations";
import { createWorld } from "@/lib/testing/world";
import { tickJobs } from "./scheduler";

async function start(fields: Partial<Input<"jobs.create">> = {}) {
  const world = createWorld();
  const base = { board: "default", schedule: "every 1h", timezone: "UTC", card: { title: "Count", priority: 3 } };
  const made = await world.owner.call("jobs.create", { ...base, confirm: true, ...fields });
  const job = made.id;
  return {
    ...world,
    job,
    made,
    shown: () => world.owner.call("jobs.show", { job }),
    edit: (changes: Partial<Input<"jobs.update">>) =>
      world.owner.call("jobs.update", { job, confirm: true, ...changes }),
    runsAfter: async (changes: Partial<Input<"jobs.preview">>) =>
      (await world.owner.call("jobs.preview", { board: "default", job, ...changes })).plan.next_runs,
    async pass(hours: number) {
      world.clock.advance(hours * 3600);
      while ((await tickJobs(world.app)).busy);
    },
  };
}

test("two edits of a job's card both survive, unless they are of one field", async () => {
  const { edit, runsAfter, shown } = await start({ workdir: "/srv/stock" });
  await edit({ card_changes: { body: "Every shelf" }, seen: { "card.body": null } });
  await edit({ card_changes: { title: "Recount", priority: null }, seen: { "card.title": "Count" } });

  const [card_changes, seen] = [{ body: "One shelf" }, { "card.body": null }];
  const conflict = { details: { changed: [{ field: "card.body", saw: null, now: "Every shelf" }] } };
  await expect(runsAfter({ card_changes, based_on: seen })).rejects.toMatchObject(conflict);
  await expect(edit({ card_changes, seen })).rejects.toMatchObject(conflict);
  const { card, workdir } = await shown();
  expect({ card, workdir }).toEqual({ card: { title: "Recount", body: "Every shelf" }, workdir: "/srv/stock" });
});

test("Stop names the run that was seen", async () => {
  const { owner, job, shown } = await start({ card: null, command: "true" });
  await owner.call("jobs.run", { job });
  const { under_way } = await shown();
  await owner.call("jobs.stop", { job, seen: { under_way } });
  const next = await owner.call("jobs.run", { job });

  await expect(owner.call("jobs.stop", { job, seen: { under_way } })).rejects.toThrow(`now is run ${next.id}`);
  expect((await shown()).under_way).toEqual([next.id]);
});

test("a request that someone else has rewritten is confirmed only by its hash", async () => {
  const { owner, person } = await start();
  const member = await person("mem", "member");
  const { id: job } = await member.call("jobs.create", {
    board: "default",
    schedule: "every 1d",
    card: { title: "A" },
  });
  const { hash } = await member.call("jobs.update", { job, schedule: "every 1m" });

  await expect(owner.call("jobs.confirm", { job })).rejects.toThrow(hash);
  await expect(owner.call("jobs.update", { job, name: "B", confirm: true })).rejects.toThrow(hash);
  expect(await owner.call("jobs.confirm", { job, hash })).toMatchObject({ state: "scheduled" });
});

test("the next runs are those that are left, and an edit of the zone changes none of them", async () => {
  const { made, pass, shown, edit, runsAfter } = await start({ repeat: 3 });
  expect(made.plan.next_runs).toHaveLength(3);
  for (const hours of [1, 1.5]) await pass(hours);

  const left = made.plan.next_runs.slice(2);
  expect((await shown()).plan.next_runs).toEqual(left);
  expect(await runsAfter({ repeat: 4 })).toHaveLength(2);
  expect(await runsAfter({ schedule: "every 2h" })).toHaveLength(3);
  expect(await edit({ timezone: "Asia/Seoul" })).toMatchObject({ times_run: 2, plan: { next_runs: left } });
});

test("a paused job has no next runs, and stays paused through an edit and its confirmation", async () => {
  const { owner, job, edit, runsAfter } = await start();
  const off = { state: "paused", next_run_at: null, plan: { next_runs: [] } };
  expect(await owner.call("jobs.pause", { job })).toMatchObject(off);
  expect(await runsAfter({ schedule: "every 2h" })).toEqual([]);
  expect(await edit({ schedule: "every 2h" })).toMatchObject(off);
  await edit({ name: "Recount", confirm: false });
  expect(await owner.call("jobs.confirm", { job })).toMatchObject(off);

  expect((await owner.call("jobs.resume", { job, confirm: false })).plan.next_runs).toHaveLength(5);
  expect(await owner.call("jobs.confirm", { job })).toMatchObject({ state: "scheduled" });
});

test.each([
  { schedule: "in 30m" },
  { schedule: "today at 9:30" },
  { schedule: "every 1h", repeat: 1 },
  { schedule: "0 * * * *", repeat: 1 },
])("a job that has finished ($schedule) starts again only with a new schedule", async (fields) => {
  const { owner, job, pass, edit } = await start(fields);
  await pass(1);
  const over = { state: "completed", times_run: 1, next_run_at: null, plan: { next_runs: [] } };

  expect(await edit({ timezone: "America/Lima" })).toMatchObject({ ...over, timezone: "America/Lima" });
  expect(await edit({ name: "Recount", repeat: fields.repeat })).toMatchObject(over);
  await edit({ timezone: "Pacific/Honolulu", confirm: false });
  expect(await owner.call("jobs.confirm", { job })).toMatchObject(over);
  expect(await edit({ schedule: "in 2h" })).toMatchObject({ state: "scheduled", times_run: 0 });
});

test.each(["in 3 days at 9pm", "weekly at 9pm", "every 3 days at 9pm"])(
  'a new zone leaves "%s" on its days',
  async (schedule) => {
    const { pass, shown, edit } = await start({ schedule });
    await pass(24);
    const before = (await shown()).plan.next_runs;

    const { plan } = await edit({ timezone: "Africa/Lagos" });

    expect(plan.next_runs).toEqual(before.map((run) => run - 3600));
  },
);
