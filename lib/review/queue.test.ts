import { expect, test } from "vitest";
import type { CheckView } from "@/lib/model/checks";
import { createCli } from "@/lib/testing/cli";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { cardIn } from "@/lib/testing/staging";
import { createWorld, type World } from "@/lib/testing/world";

const gate = { name: null, command: "true", exit_code: 0, timed_out: false, duration_ms: 1, output: "", touched: [] };
const PASSED: CheckView = { kind: "gate", name: "true", passed: true, detail: "", gate };

interface Evidence {
  checks?: CheckView[];
  added?: number | null;
  card?: { consequence?: string; mark?: string };
}

/** A card in review, with this evidence stored on its hand-off. */
async function withEvidence(world: World, { checks = [PASSED], added = 1, card = {} }: Evidence = {}) {
  const id = await cardIn(world, "review");
  const files = [{ path: "a", renamed_from: null, added, removed: 0 }];
  const changes = { branch: "b", base: "0", commit: "1", file_count: 1, files, diff_id: null, truncated: false };
  await world.app.database.write(async (db) => {
    const { id: _id, ...plain } = await db.handoff.findFirstOrThrow({ where: { cardId: id } });
    const evidence = { hash: `hash-of-${id}`, checks: JSON.stringify(checks), changes: JSON.stringify(changes) };
    const handoff = await db.handoff.create({ data: { ...plain, ...evidence } });
    await db.card.update({ where: { id }, data: { ...card, handoffId: handoff.id } });
  });
  return { id, hash: `hash-of-${id}` };
}

test("the queue puts first what holds up the most unfinished work, then priority, then age", async () => {
  const world = createWorld();
  const [old, young, wide, deep] = [
    await cardIn(world, "review"),
    await cardIn(world, "review"),
    await cardIn(world, "review"),
    await cardIn(world, "review"),
  ];
  const urgent = (await world.card({ priority: 9 })).id;
  await world.owner.call("cards.requestReview", { id: urgent });
  const child = async (...parents: string[]) => (await world.card({ parents })).id;
  await child(wide);
  await child(wide);
  await world.owner.call("cards.archive", { id: await child(young) });
  const top = await child(deep);
  await child(await child(top), await child(top));

  const { items } = await world.owner.call("review.queue", {});

  expect(items.map((item) => [item.id, item.holds_up])).toEqual([
    [deep, 4],
    [wide, 2],
    [urgent, 0],
    [old, 0],
    [young, 0],
  ]);
  expect(await world.owner.call("review.queue", { limit: 1 })).toMatchObject({ total: 5, items: [{ id: deep }] });

  let last = old;
  for (let depth = 0; depth < 31; depth++) last = await child(last);
  expect((await world.owner.call("review.queue", { limit: 2 })).items).toMatchObject([
    { id: old, holds_up: 30, may_hold_up_more: true },
    { id: deep, may_hold_up_more: false },
  ]);
});

test.each<[string, Evidence]>([
  ["consequence is standard", { card: { consequence: "standard" } }],
  ["marked unjudged", { card: { mark: "unjudged" } }],
  ["Not every check passed", { checks: [PASSED, { kind: "judge", name: "Judge", passed: null, detail: "" }] }],
  ["No gate or judge", { checks: [{ kind: "exit", name: "Exit", passed: true, detail: "" }] }],
  ["files that a gate names", { checks: [{ ...PASSED, gate: { ...gate, touched: ["a"] } }] }],
  ["diff is large", { added: 201 }],
  ["binary file", { added: null }],
])("a bulk decision changes nothing if one card is not low-risk: %s", async (risk, evidence) => {
  const world = createWorld();
  const reviewer = await world.person("rev", "reviewer");
  const safe = await withEvidence(world);
  const risky = await withEvidence(world, evidence);
  expect((await reviewer.call("review.queue", {})).items).toMatchObject([
    { ...safe, low_risk: true, risks: [] },
    { ...risky, low_risk: false, risks: [expect.stringContaining(risk)] },
  ]);
  await refused(reviewer.call("review.decide", { decision: "approve", items: [safe, risky] }), "conflict", risk);
  expect(await world.status(safe.id)).toBe("review");
});

test("a bulk decision keeps every rule of a single one", async () => {
  const world = await createCli();
  const reviewer = await world.person("rev", "reviewer");
  const [a, b, c] = [await withEvidence(world), await withEvidence(world), await withEvidence(world)];
  const decision = "approve";
  await refused(reviewer.call("review.decide", { decision, items: [a, { ...b, hash: "older" }] }), "conflict", "newer");
  await refused(world.owner.call("review.decide", { decision, items: [a] }), "forbidden", "own credential");

  const pairs = (await world.muster(["reviews"])).stdout.match(/^t_\S+/gm) ?? [];
  await world.json(["decide", "approve", ...pairs.slice(0, 2)], {
    env: { MUSTER_URL: world.url, MUSTER_TOKEN: reviewer.token },
  });
  await reviewer.call("review.decide", { decision: "reject", items: [c] });

  expect(await Promise.all([a, b, c].map(({ id }) => world.status(id)))).toEqual(["done", "done", "archived"]);
});

test("only a person approves a critical card", async () => {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "critic", command: "true", roles: ["reviewer"] });
  const { id } = await world.card();
  await world.owner.call("cards.requestReview", { id, reviewer: "critic" });
  const critic = await (await (await scriptedRunner(world)).next()).turn();
  await world.app.database.write((db) => db.card.update({ where: { id }, data: { consequence: "critical" } }));
  for (const name of ["cards.approve", "cards.complete"] as const) {
    await refused(critic.call(name, { id }), "forbidden", "only a person");
  }
  const rev = await world.person("rev", "reviewer");
  const unjudged = await withEvidence(world, { card: { consequence: "critical" } });
  await refused(rev.call("cards.approve", unjudged), "conflict", "no judge has passed");
  const checks = [PASSED, { ...PASSED, kind: "judge" as const }];
  const other = await withEvidence(world, { card: { consequence: "critical" }, checks });
  expect((await rev.call("cards.approve", { id: other.id, hash: other.hash.slice(0, 12) })).status).toBe("done");
});

test("line comments go back as one comment that names each place", async () => {
  const world = await createCli();
  const id = await cardIn(world, "review");
  await refused(world.owner.call("cards.requestChanges", { id, reason: " " }), "invalid", "reason");
  const comments = [
    { path: "b.js", line: 2, side: "old" as const, body: "Keep this" },
    { path: "a.js", line: 10, body: "Why?", quote: "  say(`hi`)" },
  ];
  expect(await world.owner.call("cards.requestChanges", { id, comments })).toMatchObject({ review_rounds: 1 });
  await world.owner.call("cards.requestReview", { id });
  expect(await world.json(["request-changes", id, "Close", "--line", "a.js:3:See: b.js:1:x"])).toMatchObject({
    review_rounds: 2,
  });
  expect((await world.show(id)).comments.map((comment) => comment.body)).toEqual([
    "`a.js:10`\n\n> `` say(`hi`) ``\n\nWhy?\n\n`b.js:2` (a removed line)\n\nKeep this",
    "Close\n\n`a.js:3`\n\nSee: b.js:1:x",
  ]);
});
