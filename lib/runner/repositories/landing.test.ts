import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { cardIn } from "@/lib/testing/staging";
import { createShop, inTurns } from "@/lib/testing/workers/shop";

/** A card in review whose commit changes a.txt and adds new.txt. Its second run only waits. */
async function reviewed() {
  const shop = await createShop({ "a.txt": "first", "b.txt": "first" });
  const { stop } = await shop.dispatch();
  const script =
    'cat > "$SHARED/told"; test ! -e new.txt || muster block Waiting; printf reviewed | tee a.txt > new.txt';
  const { id, changes, task } = await shop.work(script);
  return { ...shop, id, stop, approved: changes.commit, workspace: task.workspace_path };
}

test("exactly the approved commit is merged, once, and uncommitted work elsewhere stays", async () => {
  const { id, repo, approved, reviewer, workspace } = await reviewed();
  execFileSync("sh", ["-c", "echo x > late.txt; git add .; git commit -m Late"], { cwd: workspace });
  const head = repo.commit({ "c.txt": "meanwhile" });
  repo.put({ "b.txt": "uncommitted" });
  const merge = () => reviewer.call("cards.approve", { id, merge: true }, { idempotencyKey: "k" });

  const answer = await merge();

  expect(answer).toMatchObject({
    status: "done",
    landing: "landed",
    merge: { outcome: "merged", branch: "main", commit: repo.git("rev-parse", "main") },
  });
  expect(repo.git("log", "-1", "--format=%P %an")).toBe(`${head} ${approved} rev`);
  expect([repo.read("a.txt"), repo.read("b.txt")]).toEqual(["reviewed", "uncommitted"]);
  expect(repo.files()).toEqual(["a.txt", "b.txt", "c.txt", "new.txt"]);
  expect(await merge()).toEqual(answer);
});

test("a conflict leaves the checkout alone, and goes back to the maker with the files", async () => {
  const { id, repo, land, ...shop } = await reviewed();
  const head = repo.commit({ "a.txt": "other" });

  expect(await land(id)).toMatchObject({
    review_rounds: 1,
    merge: { outcome: "conflict", commit: head, conflicts: ["a.txt"] },
  });

  expect([repo.git("rev-parse", "HEAD"), repo.git("status", "--porcelain")]).toEqual([head, ""]);
  await shop.reaches(id, "blocked");
  expect(shop.read("told")).toMatch(new RegExp(`a\\.txt[^]*git merge ${head}`));
});

test.each(["a.txt", "new.txt"])("uncommitted work in %s stops the merge and the approval", async (name) => {
  const { id, repo, land, status } = await reviewed();
  const base = repo.git("rev-parse", "HEAD");
  repo.git("config", "merge.autoStash", "true");
  repo.put({ [name]: "uncommitted" });
  await refused(land(id), "conflict", name);
  expect([repo.git("rev-parse", "HEAD"), repo.read(name), await status(id)]).toEqual([base, "uncommitted", "review"]);

  repo.git("stash", "--include-untracked");
  expect(await land(id)).toMatchObject({ status: "done", merge: { outcome: "merged" } });
});

test("nothing is merged for a refused approval or a card with no commit", async () => {
  const { id, repo, reviewer, land, ...shop } = await reviewed();
  const base = repo.git("rev-parse", "main");
  await refused(reviewer.call("cards.approve", { id, merge: true, hash: "older" }), "conflict", "newer hand-off");
  await refused(land(await cardIn(shop, "review")), "conflict", "no commit");
  expect(repo.git("rev-parse", "main")).toBe(base);
});

test("a card lands on the branch that it started from, whatever is checked out since", async () => {
  const { id, repo, land, approved } = await reviewed();
  repo.git("switch", "--create", "experiment");
  await land(id);
  expect([repo.git("rev-parse", "main"), repo.read("a.txt")]).toEqual([approved, "first"]);
});

test("plain approval lands nothing and says so, a later landing does, and a revert takes it back", async () => {
  const { id, repo, reviewer, owner, land, settled } = await reviewed();
  expect(await reviewer.call("cards.approve", { id })).toMatchObject({ status: "done", landing: "unlanded" });
  expect(repo.read("a.txt")).toBe("first");

  expect(await owner.call("cards.land", { id })).toMatchObject({ landing: "landed", merge: { outcome: "merged" } });
  repo.commit({ "c.txt": "later" });
  const revert = await reviewer.call("cards.revert", { id });
  await refused(reviewer.call("cards.revert", { id }), "conflict", revert.id);
  expect((await settled(revert.id)).task.status).toBe("review");
  await land(revert.id);
  expect([repo.read("a.txt"), repo.files()]).toEqual(["first", ["a.txt", "b.txt", "c.txt"]]);
});

test("a stale page neither lands nor reverts newer work, and a card that lands again can be reverted again", async () => {
  const shop = await createShop();
  const { repo, reviewer, land, settled } = shop;
  await shop.dispatch();
  const { id, handoffs } = await shop.work(inTurns("touch one", "touch two"));
  const stale = { id, hash: handoffs.at(-1)?.hash };
  const revert = async (hash?: string) =>
    land((await settled((await reviewer.call("cards.revert", { id, hash })).id)).task.id);
  await land(id);
  await revert(stale.hash);

  await reviewer.call("cards.reopen", { id, reason: "Try another way" });
  const hash = (await settled(id)).handoffs.at(-1)?.hash;
  await reviewer.call("cards.approve", { id });
  await refused(reviewer.call("cards.land", stale), "conflict", "newer hand-off");
  shop.clock.advance(1);
  await reviewer.call("cards.land", { id, hash });
  expect(repo.files()).toContain("two");
  await refused(reviewer.call("cards.revert", stale), "conflict", "newer hand-off");
  await revert(hash);
  expect(repo.files()).not.toContain("two");
});

test("a revert leaves in the work of a parent that landed with the card", async () => {
  const { id, repo, reviewer, work, land, settled } = await reviewed();
  await reviewer.call("cards.approve", { id });
  const child = await work("echo child > c.txt", { parents: [id] });
  repo.commit({ "d.txt": "meanwhile" });
  await land(child.id);

  const revert = await settled((await reviewer.call("cards.revert", { id: child.id })).id);
  expect(revert.handoffs.at(-1)?.changes?.files).toMatchObject([{ path: "c.txt" }]);
});

test("an approval waits for an absent runner, and a rejection meanwhile calls its landing off", async () => {
  const { id, repo, reviewer, owner, land, stop } = await reviewed();
  await stop();
  expect(await land(id)).toMatchObject({
    status: "review",
    merge: { outcome: "queued", landing: { waits_for_host: "local" } },
  });
  expect(await owner.call("review.queue", {})).toEqual({ items: [], total: 0 });

  await reviewer.call("cards.reject", { id });
  expect(await owner.call("cards.landings", { id })).toMatchObject([{ status: "cancelled" }]);
  expect(repo.read("a.txt")).toBe("first");
});

test("of two cards that pass alone and fail together, the second goes back to its maker", async () => {
  const shop = await createShop({ "lib.sh": "old() { :; }\n", "a.use": "old\n" });
  await shop.dispatch();
  const gates = ['set -e; . ./lib.sh; for use in *.use; do . "./$use"; done'];
  const renamer = await shop.work("sed -i s/old/new/ lib.sh a.use", { gates });
  const caller = await shop.work('cat > "$SHARED/told"; cp a.use b.use', { gates });
  await shop.land(renamer.id);
  const tip = shop.repo.git("rev-parse", "main");

  expect(await shop.land(caller.id)).toMatchObject({ merge: { outcome: "returned", commit: tip } });
  expect(shop.repo.git("rev-parse", "main")).toBe(tip);

  const { changes } = (await shop.settled(caller.id)).handoffs.at(-1);
  expect(shop.read("told")).toContain("old: not found");
  expect(changes.files).toMatchObject([{ path: "b.use" }]);
  expect((await shop.diffOf(changes.since)).match(/^[-+]\w+/gm)).toEqual(["-old", "+new"]);
  expect(await shop.land(caller.id)).toMatchObject({ merge: { outcome: "merged" } });
});

test("what a merge writes belongs to the repository's owner", async () => {
  const { id, repo, land } = await reviewed();
  if (process.getuid?.() === 0) execFileSync("chown", ["-R", "65534:65534", repo.path]);
  await land(id);
  expect(statSync(join(repo.path, "new.txt")).uid).toBe(statSync(repo.path).uid);
});
