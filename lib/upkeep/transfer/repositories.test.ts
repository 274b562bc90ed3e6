import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { brokenInvariants } from "@/lib/testing/invariants";
import { refused } from "@/lib/testing/refusals";
import { exported, imported } from "@/lib/testing/transfer/archives";
import { createRepository } from "@/lib/testing/workers/repository";
import { createShop } from "@/lib/testing/workers/shop";
import { tempFolder } from "@/lib/testing/world";

/** A board on the repository `shop`, whose runner has stopped with two landings queued, and a clone without that work. */
async function aboutToLand() {
  const shop = await createShop({ "shop.txt": "A shop" });
  const { owner, repo, reviewer, work } = shop;
  const clone = tempFolder();
  repo.git("clone", "--no-local", ".", clone);
  const { stop } = await shop.dispatch();
  await owner.call("repos.add", { name: "shop", location: repo.path });
  await owner.call("boards.create", { slug: "ops" });
  await owner.call("boards.update", { board: "ops", default_repo: "shop" });
  await owner.call("forms.add", { name: "bug", board: "ops", title: "Bug", repo: "shop" });
  const job = { name: "Nightly", schedule: "every 30m", card: { title: "Tidy", repo: "shop" } };
  await owner.call("jobs.create", { board: "ops", ...job });
  const [inReview, done] = await Promise.all(
    ["a", "b"].map(async (name) => (await work(`echo ${name} > ${name}.txt`, { board: "ops", review: true })).id),
  );
  await reviewer.call("cards.approve", { id: done });
  await stop();
  await reviewer.call("cards.approve", { id: inReview, merge: true, wait: false });
  await reviewer.call("cards.land", { id: done, wait: false });
  const inClone = (...args: string[]) => repo.git("-C", clone, ...args);
  return { ...shop, inReview, done, clone, inClone };
}

test("imported work lands only on request, from its parcel, and only in its own project", async () => {
  const from = await aboutToLand();
  const { inReview, done, clone, inClone } = from;
  const archive = await exported(from, { board: "ops" });
  const to = await createShop({ "other.txt": "Another project" });
  await to.dispatch();
  await to.owner.call("repos.add", { name: "shop", location: to.repo.path });
  // Both the name and the path are another project's here.
  renameSync(from.repo.path, join(tempFolder(), "away"));
  renameSync(createRepository({ "third.txt": "A third" }).path, from.repo.path);

  const { warnings } = await imported(to, archive);
  expect(warnings.join()).toMatch(/called off.*shop is now shop-2.*new here/);
  expect((await to.show(inReview)).task).toMatchObject({ status: "review", landing: null, repo: "shop-2" });
  expect((await to.show(done)).task.landing).toBe("unlanded");
  expect((await to.owner.call("attention.list", {})).items.map(({ kind }) => kind)).toContain("review");
  expect(brokenInvariants(to.app.home)).toEqual([]);
  await refused(to.land(inReview), "conflict", "is another project than shop-2");

  await to.owner.call("repos.update", { name: "shop-2", location: clone });
  await to.land(inReview);
  await to.reviewer.call("cards.land", { id: done });
  expect(inClone("ls-files").split("\n")).toEqual(["a.txt", "b.txt", "shop.txt"]);
  expect([to.repo.files(), from.repo.files()]).toEqual([["other.txt"], ["third.txt"]]);

  const again = await imported(to, archive, { as: "again" });
  expect(again.warnings.join()).not.toContain("new here");
  const named = await to.app.database.read(async (db) => [
    (await db.board.findUnique({ where: { slug: "again" } }))?.defaultRepo,
    (await db.form.findFirst({ where: { boardSlug: "again" } }))?.repo,
    JSON.parse((await db.job.findFirstOrThrow({ where: { boardSlug: "again" } })).spec).card.repo,
    (await db.card.findFirst({ where: { boardSlug: "again" } }))?.repoPath,
  ]);
  expect(named).toEqual(["shop-2", "shop-2", "shop-2", clone]);
});

test("a copy takes the commits along, but not the place in the queue, and can be reverted once landed", async () => {
  const shop = await aboutToLand();
  const { owner, reviewer, repo, inReview, done } = shop;
  await refused(owner.call("boards.archive", { board: "ops" }), "conflict", "2 cards in the landing queue");
  const { cards } = await owner.call("cards.port", { ids: [inReview, done], to: "default" });
  const copies = await Promise.all(cards.map(async ({ id }) => (await shop.show(id)).task));
  expect(copies).toMatchObject([
    { status: "review", landing: null, repo: "shop" },
    { status: "done", landing: "unlanded" },
  ]);
  expect(await shop.app.database.read((db) => db.parcel.count({ where: { cardId: copies[0].id } }))).toBe(1);

  await shop.dispatch();
  await shop.until(async () => (await shop.show(done)).task.landing === "landed");
  const tip = repo.git("rev-parse", "main");
  await shop.land(copies[0].id);
  expect(repo.git("rev-parse", "main")).toBe(tip);

  await owner.call("boards.create", { slug: "later" });
  const [landed] = (await owner.call("cards.port", { ids: [done], to: "later" })).cards;
  const revert = await reviewer.call("cards.revert", { id: landed.id });
  await shop.reaches(revert.id, "review");
  await shop.land(revert.id);
  expect(repo.files()).toEqual(["a.txt", "shop.txt"]);
});
