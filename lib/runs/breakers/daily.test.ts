import { expect, test } from "vitest";
import { nextDay } from "@/lib/cards/budgets";
import { runUpkeep } from "@/lib/fleet/dispatch";
import { UNMETERED_DAILY_RUNS } from "@/lib/model/budgets";
import { meteredBoard } from "@/lib/testing/breakers/board";
import { refused } from "@/lib/testing/refusals";

const BUDGETS = [
  [{ daily_tokens: 50 }, "50 of 50 tokens"],
  [{ daily_usd: 5 }, "$5.00 of $5.00"],
  [{ daily_runs: 5 }, "5 of 5 runs"],
] as const;

test.each(BUDGETS.flatMap((row) => [["lane", ...row] as const, ["policy", ...row] as const]))(
  "a %s with %o warns once, then pauses until the next day with one alert",
  async (scope, budget, spent) => {
    const { id, runner, app, clock, burn, alerts, events, show } = await meteredBoard({ [scope]: budget });
    const spend = () => burn({ input_tokens: 10, cost_usd: 1 });
    for (let run = 1; run <= 3; run++) await spend();
    expect(await alerts()).toEqual([]);
    await spend();
    expect(await alerts()).toMatchObject([{ title: expect.stringContaining("nearly spent") }]);
    await spend();

    expect([await runner.claim(), await runner.claim()]).toEqual([[], []]);
    expect(await events("budget_warning")).toHaveLength(1);
    expect(await alerts()).toMatchObject([{ kind: "alert", title: expect.stringContaining("is paused") }]);
    expect((await show(id)).why).toMatchObject({ code: "paused", reason: expect.stringContaining(spent) });

    const midnight = nextDay(clock.now());
    expect((await runUpkeep(app)).nextAt).toEqual(midnight);
    clock.advance((midnight.getTime() - clock.now().getTime()) / 1000);
    await runUpkeep(app);
    expect(await alerts()).toEqual([]);
    expect(await runner.claimedIds()).toEqual([id]);
  },
);

test("free slots do not carry one pass past the day's runs", async () => {
  const { runner, card } = await meteredBoard({ lane: { slots: 3, daily_runs: 2 } });
  await card({ assignee: "builder" });
  await card({ assignee: "builder" });
  expect(await runner.claim()).toHaveLength(2);
});

test("a spent lane is resumed only once its budget has been raised", async () => {
  const { id, runner, owner, burn, alerts } = await meteredBoard({ lane: { daily_tokens: 10 } });
  await burn({ input_tokens: 10, cost_usd: 0 });
  await refused(owner.call("fleet.resume", { lane: "builder" }), "conflict", "Raise the budget");

  await owner.call("lanes.update", { name: "builder", daily_tokens: 100 });
  await owner.call("fleet.resume", { lane: "builder" });
  expect(await alerts()).toEqual([]);
  expect(await runner.claimedIds()).toEqual([id]);
});

test("a new day does not lift a pause that a person set", async () => {
  const { runner, owner, app, clock, use } = await meteredBoard({ policy: { daily_tokens: 10 } });
  const run = await runner.next();
  await owner.call("fleet.pause", { board: "default" });
  await use(run, { input_tokens: 10 });
  await run.fail("crashed");
  clock.advance(86_400);
  await runUpkeep(app);
  expect(await runner.claim()).toEqual([]);
});

test.each([
  ["acp", {}, 0],
  ["acp", { input_tokens: 1 }, 1],
  ["command", {}, 1],
] as const)("after a day's default runs, a lane of kind %s that reported %o starts %i", async (kind, usage, starts) => {
  const { runner, app, burn } = await meteredBoard({ lane: { kind } });
  await burn(usage);
  await app.database.write(async (db) => {
    const { id: _, ...run } = await db.run.findFirstOrThrow();
    await db.run.createMany({ data: Array.from({ length: UNMETERED_DAILY_RUNS - 1 }, () => run) });
  });
  expect(await runner.claim()).toHaveLength(starts);
});
