import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createMachine } from "@/lib/testing/workers/machine";

test("a data folder that cannot be written is refused with the path and the cause", () => {
  const { home, muster } = createMachine({ mechanism: "bubblewrap", user: "an ordinary user" });
  const folder = join(home, "data");
  expect(muster(["create", "Kept"], folder).status).toBe(0);

  for (const [path, args] of [
    [join(folder, "muster.db"), ["create", "Lost"]],
    [folder, ["daemon"]],
  ] as const) {
    chmodSync(path, 0o500);
    const { status, stderr } = muster(args, folder);
    chmodSync(path, 0o700);
    expect([status, stderr]).toEqual([
      1,
      expect.stringContaining(`cannot write to ${path}: this user has no permission`),
    ]);
  }
});
