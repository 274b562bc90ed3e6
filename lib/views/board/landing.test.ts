import { expect, test } from "vitest";
import { createShop } from "@/lib/testing/workers/shop";

test("work that has not landed shows on the card, the board, in diagnostics and, if it failed, in the inbox", async () => {
  const shop = await createShop({ "a.txt": "one\n" });
  const { owner, reviewer, repo } = shop;
  await shop.dispatch();
  const { id, destination } = await shop.work("echo two > a.txt");
  const seen = async () => {
    const { why, moves } = await reviewer.call("cards.show", { id });
    const { cards } = await owner.call("fleet.diagnostics", {});
    return {
      why: why.code,
      moves: moves.filter((verb) => verb === "land" || verb === "revert"),
      count: (await owner.call("fleet.status", {})).boards[0]?.unlanded,
      filtered: (await owner.call("boards.snapshot", { board: "default", unlanded: true })).cards.length,
      diagnosed: cards.flatMap((card) => card.diagnostics.map(({ kind }) => kind)),
      inbox: (await owner.call("attention.list", {})).items.map(({ kind }) => kind),
    };
  };
  const nothing = { moves: [], count: 0, filtered: 0, diagnosed: [], inbox: [] };
  const noticed = { moves: ["land"], count: 1, filtered: 1 };
  expect(destination).toEqual({ branch: "main", method: "merge" });
  expect(await seen()).toEqual({ ...nothing, why: "review", inbox: ["review"] });

  await reviewer.call("cards.approve", { id });
  expect(await seen()).toEqual({ ...noticed, why: "unlanded", diagnosed: ["unlanded"], inbox: [] });

  repo.put({ "a.txt": "an edit of my own\n" });
  await expect(reviewer.call("cards.land", { id })).rejects.toThrow("a.txt");
  expect(await seen()).toEqual({ ...noticed, why: "landing_failed", diagnosed: ["landing_failed"], inbox: ["alert"] });
  expect((await shop.show(id)).why.reason).toContain("a.txt");

  repo.git("checkout", "a.txt");
  await reviewer.call("cards.land", { id });
  expect(await seen()).toEqual({ ...nothing, why: "done", moves: ["revert"] });
  const { task } = await shop.show(id);
  expect(await owner.call("runs.list", { limit: 1 })).toMatchObject([{ landing_of: id, title: task.title }]);
});
