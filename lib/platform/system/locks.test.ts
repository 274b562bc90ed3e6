import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";
import { writeAtomically } from "./files";
import { holdAlone, holdersOf } from "./locks";
import { identify } from "./processes";

test("a lock has one holder, outwaits a rival that only asks, and is not kept by the dead", async () => {
  const { home } = createWorld().app;
  const take = () => holdAlone(home, "runner", "runner", ({ pid }) => `held by ${pid}`);
  const plant = (name: string, claim: object) => {
    const file = join(home.locks, `runner-${name}.json`);
    writeAtomically(file, JSON.stringify({ ...identify(process.pid), purpose: "runner", ...claim }));
    return file;
  };
  (await take())();
  plant("dead", { birth: "another process had this pid" });
  const rival = plant("rival", { asking: true });

  const taking = take();
  expect(holdersOf(home, "runner")).toMatchObject([{ asking: true }]);
  rmSync(rival);
  const release = await taking;

  await refused(take(), "conflict", `held by ${process.pid}`);
  release();
  (await take())();
  expect(holdersOf(home, "runner")).toEqual([]);
});
