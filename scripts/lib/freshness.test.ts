import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { tempFolder } from "@/lib/testing/world";
import { hashOf, unlessFresh } from "./freshness.mjs";

test("the hash follows contents and names, but not ignored files", () => {
  const base = tempFolder();
  const hash = () => hashOf(base, ["src", "absent"], /\.test$/);
  mkdirSync(join(base, "src"));
  writeFileSync(join(base, "src/a"), "one");
  const first = hash();
  writeFileSync(join(base, "src/a.test"), "ignored");
  expect(hash()).toBe(first);
  writeFileSync(join(base, "src/a"), "two");
  const edited = hash();
  renameSync(join(base, "src/a"), join(base, "src/b"));
  expect(new Set([first, edited, hash()]).size).toBe(3);
});

test("a step runs once for a state, and again after a failure has left its output half made", async () => {
  const stamp = join(tempFolder(), "out/.stamp");
  const work = vi.fn(async () => {});
  await unlessFresh(stamp, "a", work);
  await unlessFresh(stamp, "a", work);
  expect(work).toHaveBeenCalledTimes(1);

  await expect(unlessFresh(stamp, "b", () => Promise.reject(new Error("cut short")))).rejects.toThrow("cut short");
  await unlessFresh(stamp, "a", work);
  expect(work).toHaveBeenCalledTimes(2);
});
