import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { recordTick } from "@/lib/fleet";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { servedWorld } from "@/lib/testing/served";
import { createWorld } from "@/lib/testing/world";

async function watched() {
  const world = createWorld();
  await world.owner.call("boards.update", { board: "default", policy: { backoff_seconds: 0, failure_limit: 9 } });
  await world.owner.call("lanes.add", { name: "builder", command: "true", slots: 2 });
  async function scrape() {
    const { text } = await world.owner.call("fleet.metrics", {});
    const samples = [...text.matchAll(/^muster_(\S+) (\S+)$/gm)];
    return Object.fromEntries(samples.map(([, series, value]) => [series.replaceAll('"', ""), Number(value)]));
  }
  return { ...world, scrape, runner: await scriptedRunner(world) };
}

test("the gauges give each queue's depth and longest wait", async () => {
  const { card, clock, runner, owner, scrape } = await watched();
  for (let cards = 0; cards < 3; cards++) {
    await card({ assignee: "builder" });
    clock.advance(10);
  }
  await runner.next();
  await owner.call("fleet.pause", { lane: "builder" });

  expect(await scrape()).toMatchObject({
    "queue_depth{lane=builder}": 2,
    "lane_running{lane=builder}": 1,
    "lane_paused{lane=builder}": 1,
    "cards{board=default,status=ready}": 2,
    "cards{board=default,status=done}": 0,
    "oldest_card_seconds{board=default,status=ready}": 20,
    "oldest_card_seconds{board=default,status=review}": 0,
  });
});

test("a clock's age grows until it is down, and one that never ticked has no age", async () => {
  const { app, clock, scrape } = await watched();
  expect(Object.keys(await scrape()).filter((series) => series.startsWith("clock_age"))).toEqual([]);
  await recordTick(app, "scheduler", { busy: false });

  clock.advance(20);
  expect(await scrape()).toMatchObject({ "clock_age_seconds{clock=scheduler}": 20, "clock_up{clock=scheduler}": 1 });
  clock.advance(100);
  expect(await scrape()).toMatchObject({ "clock_age_seconds{clock=scheduler}": 120, "clock_up{clock=scheduler}": 0 });
});

test("each outcome is counted once, whenever its run began and however many scrape at once", async () => {
  const { card, runner, scrape } = await watched();
  await card({ assignee: "builder" });
  await (await runner.next()).fail("stale");
  const underWay = await runner.next();
  expect(await scrape()).toMatchObject({
    "runs_total{lane=builder,outcome=stale}": 0,
    "runs_total{lane=builder,outcome=crashed}": 0,
  });

  await underWay.fail("crashed");
  await (await runner.next()).fail("crashed");
  const last = await runner.next();
  await Promise.all([scrape(), scrape()]);
  await last.fail("timed_out");
  await scrape();

  expect(await scrape()).toMatchObject({
    "runs_total{lane=builder,outcome=crashed}": 2,
    "runs_total{lane=builder,outcome=timed_out}": 1,
  });
});

test("the dispatch delay runs from when a card became ready, not from when it was made", async () => {
  const { card, clock, owner, runner, scrape } = await watched();
  await scrape();
  const parent = await card();
  await card({ assignee: "builder", parents: [parent.id] });
  clock.advance(40);
  await owner.call("cards.complete", { id: parent.id });
  clock.advance(3);
  await runner.next();
  await scrape();

  expect(await scrape()).toMatchObject({
    "dispatch_delay_seconds_count{lane=builder}": 1,
    "dispatch_delay_seconds_sum{lane=builder}": 3,
    "dispatch_delay_seconds_bucket{le=1,lane=builder}": 0,
    "dispatch_delay_seconds_bucket{le=5,lane=builder}": 1,
  });
});

test("imported history is not counted as new work", async () => {
  const { app, scrape } = await watched();
  await scrape();
  const then = new Date("2020-01-01");
  const run = { boardSlug: "default", lane: "builder", host: "hermes", claimedBy: "a", claimedByKey: "a" };
  const over = { status: "crashed", outcome: "crashed", startedAt: then, endedAt: then, releasedAt: then };
  await app.database.write((db) => db.run.create({ data: { ...run, ...over } }));

  expect(await scrape()).toMatchObject({ "runs_total{lane=builder,outcome=crashed}": 0 });
});

test("metrics take a credential that sees every board", async () => {
  const world = await servedWorld();
  const { token } = await world.person("prometheus", "viewer");
  const bound = await world.owner.call("users.add", { name: "bound", roles: ["admin"], boards: ["default"] });
  const worker = await world.claim((await world.card()).id);

  const response = await world.send("GET /metrics", undefined, { authorization: `Bearer ${token}` });

  expect(response.headers.get("content-type")).toBe("text/plain; version=0.0.4; charset=utf-8");
  expect(await response.text()).toContain('muster_cards{board="default",status="running"} 1\n');
  expect((await world.send("GET /metrics", undefined, {})).status).toBe(401);
  for (const client of [world.as(bound.token), worker]) await refused(client.call("fleet.metrics", {}), "forbidden");
});

test("the manual names every metric, and no other", async () => {
  const { owner } = await watched();
  const { text } = await owner.call("fleet.metrics", {});
  const named = readFileSync("docs/operate/monitoring.md", "utf8").matchAll(/\b(muster_\w+?)(?:_bucket)?\b/g);

  expect(new Set([...named].map(([, name]) => name))).toEqual(new Set(text.match(/(?<=^# TYPE )\S+/gm)));
});
