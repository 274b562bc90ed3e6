import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { readIfPresent } from "@/lib/platform/system/files";
import { identify, isAlive, type ProcessIdentity } from "@/lib/platform/system/processes";
import { dumpDatabase } from "./database";
import type { Install } from "./install";

export { isAlive };

export function webProcess(install: Install): ProcessIdentity {
  return JSON.parse(readFileSync(join(install.home, "server.json"), "utf8"));
}

/** The live workers process of this install, by its own record. */
export function workersProcess(install: Install) {
  return (dumpDatabase(install).Runner as unknown as ProcessIdentity[]).filter(isAlive)[0];
}

/** Checks the birth too, so that a reused pid is never hit. */
export async function killHard(target: ProcessIdentity) {
  expect(isAlive(target)).toBe(true);
  process.kill(target.pid, "SIGKILL");
  await expect.poll(() => isAlive(target)).toBe(false);
}

/**
 * Adds the lane "lingering". Its first worker starts a child and a detached grandchild, and waits; any later one
 * finishes at once. Returns a function that waits for the first, and gives its three processes.
 */
export async function addLingeringLane(install: Install) {
  const file = join(install.folder, "pids");
  const detach = `const c = require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "ignore" }); c.unref(); console.log(c.pid)`;
  const command = `
    if [ -e "$PIDS" ]; then echo "Finished by a later run"; exit; fi
    detached=$(node -e '${detach}')
    sleep 600 &
    echo "$$ $! $detached" > "$PIDS.draft" && mv "$PIDS.draft" "$PIDS"
    wait`;
  await install.call("lanes.add", { name: "lingering", command, finish_on_exit: true, env: { PIDS: file } });
  return async () => {
    await expect.poll(() => readIfPresent(file)).not.toBeNull();
    const tree = readFileSync(file, "utf8").trim().split(" ").map(Number).map(identify);
    expect(tree.filter(isAlive)).toHaveLength(3);
    return tree;
  };
}
