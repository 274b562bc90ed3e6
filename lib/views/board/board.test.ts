import { expect, test } from "vitest";
import { indexBatch } from "@/lib/cards/search";
import type { BoardFilter } from "@/lib/model/board-view";
import { loadCards } from "@/lib/testing/bulk";
import { createWorld } from "@/lib/testing/world";

const board = "default";

test("each filter chooses the cards and their counts", async () => {
  const { card, owner, person } = createWorld();
  await person("mina", "member");
  await card({ title: "A", assignee: "mina", tenant: "acme", priority: 2, body: "주간회의록" });
  await card({ title: "B", assignee: "mina", initial_status: "blocked" });
  await card({ title: "C", tenant: "acme" });
  const lost = await card({ title: "D", assignee: "nobody-known", priority: 1 });
  await owner.call("cards.comment", { id: lost.id, body: "about the invoices" });
  await owner.call("boards.create", { slug: "other" });
  const far = await card({ title: "E invoices", board: "other", tenant: "acme" });
  const cases: [BoardFilter, string][] = [
    [{ assignee: "mina" }, "AB"],
    [{ assignee: "-" }, "C"],
    [{ tenant: "acme" }, "AC"],
    [{ priority: 1 }, "AD"],
    [{ q: "회의" }, "A"],
    [{ q: "invoice" }, "D"],
    [{ q: "invoice", assignee: "mina" }, ""],
    [{ problems: true }, "DCB"],
    [{ problems: true, tenant: "acme" }, "C"],
  ];
  for (const [filter, titles] of cases) {
    const snapshot = await owner.call("boards.snapshot", { board, ...filter });
    expect(snapshot.cards.map((face) => face.title).join(""), JSON.stringify(filter)).toBe(titles);
    expect(Object.values(snapshot.board.counts).reduce((a, b) => a + b, 0)).toBe(titles.length);
    const matches = await owner.call("boards.matches", { board, ids: [lost.id, far.id], ...filter });
    expect(matches.cards.map((face) => face.id)).toEqual(titles.includes("D") ? [lost.id] : []);
    expect(matches.counts).toEqual(snapshot.board.counts);
  }
  expect((await owner.call("boards.snapshot", { board, group: "lane" })).lanes).toEqual([
    { name: "-", counts: { ready: 1 } },
    { name: "mina", counts: { ready: 1, blocked: 1 } },
    { name: "nobody-known", counts: { ready: 1 } },
  ]);
});

test.each([{}, { q: "t_0" }])("a long column is counted whole, and paged from a card: %o", async (filter) => {
  const world = createWorld();
  const ids = await loadCards(world, 1700, "coder");
  while (await indexBatch(world.app));
  expect((await world.owner.call("boards.snapshot", { board, ...filter })).board.counts).toEqual({ ready: 1700 });
  await world.owner.call("cards.archive", { id: ids[0] });
  const page = (from: string) =>
    world.owner.call("boards.column", { board, status: "ready", from, limit: 1000, ...filter });
  expect((await page(ids[500])).map((face) => face.id)).toEqual(ids.slice(500, 1500));
  expect(await page(ids[0])).toEqual([]);
});
