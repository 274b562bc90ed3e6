import { expect, test } from "vitest";
import type { Input } from "@/lib/api/operations";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";

async function listedWorld() {
  const world = createWorld();
  const a = await world.card({ title: "A", priority: 1, assignee: "zed", tenant: "acme" });
  await world.card({ title: "D", priority: 5, triage: true });
  await world.card({ title: "B", priority: 1, assignee: "amy", initial_status: "blocked" });
  await world.card({ title: "C", priority: -2 });
  await world.owner.call("cards.archive", { id: (await world.card({ title: "E" })).id });
  world.clock.advance(90);
  await world.owner.call("cards.edit", { id: a.id, body: "Edited" });
  const list = (input: Partial<Input<"cards.list">>) => world.owner.call("cards.list", { board: "default", ...input });
  return { ...world, list };
}

const titles = (cards: { title: string }[]) => cards.map((card) => card.title).join("");

test("every sort gives its order, whole or page by page", async () => {
  const { list } = await listedWorld();

  for (const [sort, expected] of [
    ["priority", "DABC"],
    ["priority-desc", "CABD"],
    ["created", "ADBC"],
    ["created-desc", "CBDA"],
    ["status", "BACD"],
    ["assignee", "DCBA"],
    ["title", "ABCD"],
    ["updated", "ACBD"],
  ] as const) {
    const paged = await list({ sort, limit: 1 });
    for (let page = 0; page < 4; page++) paged.push(...(await list({ sort, limit: 1, after: paged.at(-1)?.id })));
    expect([sort, titles(await list({ sort })), titles(paged)]).toEqual([sort, expected, expected]);
  }
  await refused(list({ after: "t_missing" }), "not_found");
});

test("filters, columns and statistics agree with the cards", async () => {
  const { list, owner } = await listedWorld();
  const board = "default";

  const found = await Promise.all(
    [{ status: "ready" } as const, { assignee: "Amy" }, { tenant: "acme" }, { archived: true }].map(list),
  );

  expect(found.map(titles)).toEqual(["AC", "B", "A", "DABEC"]);
  expect(titles((await owner.call("boards.snapshot", { board, limit: 1 })).cards)).toBe("DAB");
  expect(titles(await owner.call("boards.column", { board, status: "ready", offset: 1 }))).toBe("C");
  expect(await owner.call("boards.stats", { board })).toMatchObject({
    by_status: { ready: 2, triage: 1, blocked: 1 },
    by_assignee: { amy: { blocked: 1 }, zed: { ready: 1 } },
    oldest_ready_age_seconds: 90,
  });
  expect(await owner.call("boards.assignees", { board })).toMatchObject([{ name: "amy", kind: null }, { name: "zed" }]);
});
