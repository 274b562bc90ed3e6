import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadCards } from "@/lib/testing/bulk";
import { brokenInvariants } from "@/lib/testing/invariants";
import { race } from "@/lib/testing/racers";
import { createWorld, tempFolder } from "@/lib/testing/world";

test("four processes racing over 5,000 cards claim each exactly once, with no busy error", async () => {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "wide", command: "true", slots: 10_000 });
  await world.owner.call("fleet.update", { slots: 10_000 });
  const ids = await loadCards(world, 5000, "wide");

  const won = await race(world.app.home.root, ["claimAsOutsider", "claimAsRunner", "claimAsOutsider", "claimAsRunner"]);

  expect(won.flat().sort()).toEqual(ids);
  expect(won.filter((share) => share.length > 0).length).toBeGreaterThan(1);
  expect(await world.app.database.read((db) => db.run.count())).toBe(5000);
  expect(brokenInvariants(world.app.home)).toEqual([]);
}, 600_000);

test("sixty creates at once from four processes make one card for each kind of idempotency key", async () => {
  const world = createWorld();

  const ids = (await race(world.app.home.root, Array(4).fill("createWithKeys"))).flat();

  const cards = await world.owner.call("cards.list", { board: "default" });
  expect(cards.map((card) => ids.filter((id) => id === card.id).length)).toEqual([60, 60]);
});

test("no write is lost when processes read and then write the same row", async () => {
  const world = createWorld();

  const seen = (await race(world.app.home.root, Array(4).fill("increment"))).flat();

  expect(new Set(seen).size).toBe(200);
  expect((await world.owner.call("boards.show", { board: "default" })).description).toBe("200");
});

test("processes that start together in a new folder share one database and one key", async () => {
  const home = join(tempFolder(), "new");

  const keys = (await race(home, Array(4).fill("open"))).flat();

  expect(new Set(keys).size).toBe(1);
  expect(readdirSync(home).filter((name) => name.includes("draft"))).toEqual([]);
});
