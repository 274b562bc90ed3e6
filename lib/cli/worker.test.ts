import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { createFleet, DIST } from "@/lib/testing/workers/fleet";

function muster(env: NodeJS.ProcessEnv, ...argv: string[]) {
  return promisify(execFile)(process.execPath, [join(DIST, "muster.mjs"), ...argv], { env });
}

test("a supervised worker's files are kept, from inside its workspace and from outside", async () => {
  const fleet = createFleet();
  await fleet.lane(
    "maker",
    `echo top > out.txt; mkdir sub; cd sub; echo inner > in.txt; echo outside > "$SHARED/out.txt"
     muster complete --metadata '{"artifacts": ["in.txt"]}' --artifact "$SHARED/out.txt"`,
  );
  const { id } = await fleet.card({ assignee: "maker" });
  await fleet.dispatch();
  await fleet.released(id);
  const { artifacts } = (await fleet.show(id)).handoffs[0];
  expect(Object.fromEntries(artifacts.map(({ filename, size }) => [filename, size]))).toEqual({
    "in.txt": "inner\n".length,
    "out-2.txt": "outside\n".length,
  });
});

test("archive returns once the worker is gone, and log prints what it said", async () => {
  const fleet = createFleet();
  const command = `echo $$ > "$SHARED/pids"; printf '\\033[31mred\\033[0m\\n'; muster heartbeat --note up >/dev/null; sleep 600`;
  await fleet.lane("sleeper", command);
  const { id } = await fleet.card({ assignee: "sleeper" });
  await fleet.dispatch();
  await fleet.noted(id, "up");
  const followed = muster(fleet.env, "log", id, "--follow");

  await muster(fleet.env, "archive", id);
  expect(fleet.survivors()).toEqual([]);
  expect((await followed).stdout).toMatch(/^red$/m);
});

test("the CLI starts without loading the engine", () => {
  const loaded = new Set(["muster.mjs"]);
  let code = "";
  for (const name of loaded) {
    const source = readFileSync(join(DIST, name), "utf8");
    for (const [, chunk] of source.matchAll(/(?:from|import) ?"\.\/([^"]+)"/g)) loaded.add(chunk);
    code += source;
  }
  expect(loaded.size).toBeGreaterThan(1);
  expect(/ZodError|PrismaClient|pino\.metadata/.exec(code)?.[0]).toBeUndefined();
});
