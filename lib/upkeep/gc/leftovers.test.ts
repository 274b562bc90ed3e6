import { existsSync, lutimesSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { createShop } from "@/lib/testing/workers/shop";
import { tempFolder } from "@/lib/testing/world";

const age = (path: string) => lutimesSync(path, 0, 0);
function left(path: string) {
  mkdirSync(path, { recursive: true });
  age(path);
  return path;
}

test("leftovers go, but nothing young, busy, foreign or still borrowed from", async () => {
  const shop = await createShop();
  const { owner, app } = shop;
  const { checks, checkouts, stores } = app.home;
  const { stop } = await shop.dispatch();
  const { id, task } = await shop.work("echo a > a.txt");
  await shop.land(id);
  await stop();
  const store = join(stores, readdirSync(stores)[0]);
  const busy = (await shop.card()).id;
  await shop.claim(busy);
  const outside = tempFolder();
  writeFileSync(join(outside, "precious"), "");
  const spent = [
    ...[id, `${id}-landing`, `${id}.draft`].map((name) => join(checks, name)),
    ...[`${task.workspace_path}.draft`, `${store}.${"0".repeat(12)}`, join(store, `${"0".repeat(12)}.bundle`)],
    ...[join(stores, `${"0".repeat(16)}.git`), join(stores, `${"1".repeat(16)}.git.removed`)],
  ].map(left);
  const kept = [join(checks, busy), join(checks, "mine"), join(stores, "mine.git"), task.workspace_path, store].map(
    left,
  );
  const [young, link] = [join(checkouts, "default", "t_00000000.draft"), join(stores, `${"2".repeat(16)}.git`)];
  mkdirSync(young);
  symlinkSync(outside, link);
  age(link);
  const transit = app.home.path("tmp", "parcel-7");
  writeFileSync(transit, "");
  age(transit);

  await owner.call("fleet.gc", {});
  expect([...spent, transit].filter(existsSync)).toEqual([]);
  expect([...kept, young, join(link, "precious")].filter((path) => !existsSync(path))).toEqual([]);

  await owner.call("repos.remove", { name: task.repo });
  age(store);
  await owner.call("fleet.gc", {});
  expect(existsSync(store)).toBe(true);

  // The runner removes the archived card's checkout, and then what it had borrowed from.
  await owner.call("cards.archive", { id });
  await shop.dispatch();
  await vi.waitUntil(() => !existsSync(store), { timeout: 100_000 });
  expect(existsSync(task.workspace_path)).toBe(false);
});
