import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createShop } from "@/lib/testing/workers/shop";

/** Git runs a filter in the middle of its work on the files. This one kills it there, once `armed` exists. */
async function trapped(filter: "clean" | "smudge") {
  const shop = await createShop();
  const armed = join(shop.shared, "armed");
  const where = filter === "smudge" ? `[ "$PWD" = '${shop.repo.path}' ] && ` : "";
  shop.repo.git("config", `filter.trap.${filter}`, `${where}rm '${armed}' 2> /dev/null && kill -9 $PPID; cat`);
  shop.repo.commit({ ".gitattributes": "b.txt filter=trap\n" });
  await shop.dispatch();
  return { ...shop, armed, ...(await shop.work('echo new | tee a.txt b.txt > c.txt; touch "$SHARED/armed"')) };
}

test("a hand-off whose git is killed is begun again, and costs the worker no turn", async () => {
  const { armed, runs, changes } = await trapped("clean");
  expect(existsSync(armed)).toBe(false);
  expect([runs.map(({ turns }) => turns), changes.file_count]).toEqual([[1], 3]);
});

test("a landing whose git is killed among the person's files is begun again", async () => {
  const { armed, id, land, repo } = await trapped("smudge");
  expect(await land(id)).toMatchObject({ merge: { outcome: "merged" } });
  expect([existsSync(armed), repo.read("c.txt"), repo.git("status", "--porcelain")]).toEqual([false, "new\n", ""]);
});

test("a checkout whose git is killed as it is made, and as it catches up, costs no attempt and gains no junk", async () => {
  const { repo, shared, dispatch, work, reviewer, settled } = await createShop();
  const armed = join(shared, "armed");
  repo.commit({ ".gitattributes": "b.txt filter=trap\n", "b.txt": "one" });
  repo.git("config", "filter.trap.smudge", `rm '${armed}' 2> /dev/null && kill -9 $PPID; cat`);
  writeFileSync(armed, "");
  await dispatch();
  const { id } = await work("echo more >> work.txt");
  repo.commit({ "a.txt": "new", "b.txt": "two" });
  writeFileSync(armed, "");
  await reviewer.call("cards.requestChanges", { id, reason: "Again" });

  const { runs, handoffs } = await settled(id);
  const outcomes = runs.map(({ outcome }) => outcome).filter((outcome) => outcome !== "changes_requested");
  expect(outcomes).toEqual(["interrupted", "review_requested", "interrupted", "review_requested"]);
  expect(handoffs.at(-1).changes.files).toMatchObject([{ path: "work.txt", added: 2 }]);
});
