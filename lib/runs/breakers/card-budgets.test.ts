import { expect, test } from "vitest";
import { runUpkeep } from "@/lib/fleet/dispatch";
import { SYSTEM } from "@/lib/model/access";
import { inWriteTransaction } from "@/lib/platform/context";
import { meteredBoard } from "@/lib/testing/breakers/board";
import { refused } from "@/lib/testing/refusals";
import { recordSpend } from ".";

test("free runs that fail still spend a token budget, which warns once, halts, and wants a grant", async () => {
  const { id, runner, owner, app, burn, task, alerts, events } = await meteredBoard({
    card: { max_tokens: 1000, max_usd: 1 },
  });
  await burn({ input_tokens: 200, output_tokens: 99, cached_tokens: 500, cost_usd: 0 });
  expect(await alerts()).toEqual([]);
  await burn({ input_tokens: 1, cost_usd: 0 }, { input_tokens: 100 });
  expect(await events("budget_warning")).toHaveLength(1);
  expect(await alerts()).toMatchObject([{ kind: "alert", detail: expect.stringContaining("800 of 1,000 tokens") }]);

  await burn({ input_tokens: 300, cost_usd: 0 });
  expect(await runner.claim()).toEqual([]);
  await runUpkeep(app);
  expect((await task()).breaker).toEqual({ name: "tokens", threshold: 1000, reached: 1200 });
  expect(await alerts()).toMatchObject([{ kind: "breaker" }]);

  await refused(owner.call("cards.unblock", { id }), "conflict", `muster grant ${id} --tokens`);
  expect((await owner.call("cards.grant", { id, usd: 1 })).status).toBe("blocked");
  expect(await owner.call("cards.grant", { id, tokens: 500 })).toMatchObject({ status: "ready", max_tokens: 1700 });
  expect(await runner.claimedIds()).toEqual([id]);
});

test("money counts the judge, and tokens and cost that are reported apart", async () => {
  const { id, runner, owner, app, burn, task } = await meteredBoard({ card: { max_usd: 0.8 } });
  await burn({ input_tokens: 10 }, { cost_usd: 0.7 }, { output_tokens: 5 });
  await inWriteTransaction({ app, actor: SYSTEM }, async (ctx) => {
    const card = await ctx.db.card.findUniqueOrThrow({ where: { id } });
    await recordSpend(ctx, { card, source: "judge", tokens: 5, costUsd: 0.1 });
  });

  expect(await runner.claim()).toEqual([]);
  expect((await task()).breaker).toMatchObject({ name: "money", threshold: 0.8 });
  expect(await owner.call("cards.usage", { id })).toMatchObject({ tokens: 20, cost_usd: expect.closeTo(0.8) });
  expect(await owner.call("cards.grant", { id, usd: 1 })).toMatchObject({ status: "ready", max_usd: 1.8 });
});

test("a card that has spent both tokens and money is released by the second grant", async () => {
  const { id, runner, owner, burn } = await meteredBoard({ card: { max_tokens: 10, max_usd: 1 } });
  await burn({ input_tokens: 10, cost_usd: 1 });
  await runner.claim();
  expect((await owner.call("cards.grant", { id, tokens: 5 })).status).toBe("blocked");
  expect((await owner.call("cards.grant", { id, usd: 1 })).status).toBe("ready");
});

test("what is not reported or has no price is unknown, never zero", async () => {
  const { id, owner, burn } = await meteredBoard({ card: { max_usd: 5 } });
  const today = async () => (await owner.call("fleet.status", {})).boards[0]?.spend_today;
  await burn();
  expect(await owner.call("cards.usage", { id })).toMatchObject({ tokens: null, cost_usd: null, unreported_runs: 1 });
  expect(await today()).toEqual({ tokens: null, cost_usd: null, priced_usd: 0 });

  await burn({ input_tokens: 10 });
  const { limits } = await owner.call("cards.usage", { id });
  expect(limits).toContainEqual({ name: "money", threshold: 5, value: null, of: null });
  await burn({ input_tokens: 10, cost_usd: 2 });
  expect(await today()).toEqual({ tokens: 20, cost_usd: null, priced_usd: 2 });
});

test("descendants share an ancestor's budget, and one grant releases all that it halted", async () => {
  const { id, runner, owner, card, use, task } = await meteredBoard({ card: { max_tokens: 100 } });
  const first = await runner.next();
  const child = await card({ assignee: "builder", priority: 1 }, await first.turn());
  await use(first, { input_tokens: 30 });
  await first.fail("crashed");
  const second = await runner.next();
  const grandchild = await card({ assignee: "builder" }, await second.turn());
  await use(second, { input_tokens: 70 });
  await second.fail("crashed");

  for (const _ of [id, child, grandchild]) expect(await runner.claim()).toEqual([]);
  expect((await task(grandchild.id)).hold?.reason).toContain(`shares with ${id}`);
  expect(await owner.call("cards.usage", { id })).toMatchObject({ tokens: 100, descendants: 2 });
  expect(await owner.call("cards.usage", { id: child.id })).toMatchObject({
    tokens: 70,
    limits: expect.arrayContaining([{ name: "tokens", threshold: 100, value: 100, of: id }]),
  });

  await owner.call("cards.grant", { id: grandchild.id, tokens: 50 });
  expect(await task()).toMatchObject({ status: "ready", max_tokens: 150 });
  expect([(await task(child.id)).status, (await task(grandchild.id)).status]).toEqual(["ready", "ready"]);
});

test("the worker is told once at nine tenths, and the warning clears when the card ends", async () => {
  const { id, runner, owner, app, use, alerts } = await meteredBoard({ card: { max_tokens: 100 } });
  const run = await runner.next();
  const worker = await run.turn();
  const told = [];
  for (const input_tokens of [89, 1, 1]) {
    await use(run, { input_tokens });
    told.push((await worker.call("me.notices", {})).budget_used);
  }
  expect(told).toEqual([undefined, "90 of 100 tokens", undefined]);
  expect(await alerts()).toHaveLength(1);

  await owner.call("cards.archive", { id });
  await runUpkeep(app);
  expect(await alerts()).toEqual([]);
});
