import { existsSync } from "node:fs";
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
