import { expect, it } from "vitest";
import { loadCards } from "@/lib/testing/bulk";
import { createWorld } from "@/lib/testing/world";

const board = "default";

it("shows open cards, and a cancelled parent, but no finished one", async () => {
  const { card, owner } = createWorld();
  const [done, cancelled] = [await card(), await card()];
  const child = await card({ parents: [done.id, cancelled.id] });
  await owner.call("cards.complete", { id: done.id, summary: "Done" });
  await owner.call("cards.archive", { id: cancelled.id });
  expect(await owner.call("boards.graph", { board })).toMatchObject({
    cards: [{ id: cancelled.id, cancelled: true }, { id: child.id }],
    links: [{ parent: cancelled.id, child: child.id, kind: "gates" }],
    omitted: 0,
  });
});

it("keeps to its limit, with what holds the asked card back first", async () => {
  const world = createWorld();
  await loadCards(world, 50, "coder");
  const first = await world.card();
  const second = await world.card({ parents: [first.id] });
  const third = await world.card({ parents: [second.id] });
  await world.card({ parents: [third.id] });
  const graph = await world.owner.call("boards.graph", { board, card: third.id, limit: 3 });
  expect(graph.cards.map(({ id }) => id)).toEqual([first.id, second.id, third.id]);
  expect(graph.omitted).toBe(51);
});

it("refuses a card of another board", async () => {
  const { card, owner } = createWorld();
  await owner.call("boards.create", { slug: "other" });
  const { id } = await card({ board: "other" });
  await expect(owner.call("boards.graph", { board, card: id })).rejects.toMatchObject({ code: "not_found" });
});
