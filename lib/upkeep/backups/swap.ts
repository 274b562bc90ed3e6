import { lstatSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "@/lib/model/errors";
import { isOpenElsewhere, liveMarkers } from "@/lib/platform/db";
import { flush } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { holdersOf } from "@/lib/platform/system/locks";
import { processTable } from "@/lib/platform/system/processes";
import { makeFolder } from "./disk";
import { DATABASE } from "./listing";

const LOOK_AGAIN_MS = 50;
/** Longer than a supervisor gives its workers to stop. */
const SERVER_PATIENCE_MS = 60_000;
/** Enough for a command that was in the middle of a call. */
const COMMAND_PATIENCE_MS = 3000;

const DATABASE_PARTS = [DATABASE, `${DATABASE}-wal`, `${DATABASE}-shm`, `${DATABASE}-journal`];

/** For the holder of the `swap` lock, at the sight of which every supervisor stops its processes. It signals none. */
export async function untilUnused(home: Home): Promise<void> {
  const refuse = (problem: string): Refusal => new Refusal("conflict", `Nothing was restored: ${problem}`);
  if (await persists(() => holdersOf(home, "serving").length > 0, SERVER_PATIENCE_MS)) {
    const pids = holdersOf(home, "serving").map(({ pid }) => pid);
    throw refuse(`Muster (process ${pids.join(", ")}) did not make way. Stop it, and try again.`);
  }
  if (await persists(() => isOpenElsewhere(home.database), COMMAND_PATIENCE_MS)) {
    throw refuse(
      "another program has the database open, such as `muster watch`, `muster dispatch` or sqlite3. " +
        "End it, and try again.",
    );
  }
  // Only this database knows of them, and their cards are about to be queued again.
  const markers = new Set(liveMarkers(home.database));
  const strays =
    markers.size > 0 ? processTable.all().filter(({ pid }) => markers.has(processTable.marker(pid) ?? "")) : [];
  if (strays.length > 0) {
    const pids = strays.map(({ pid }) => pid).join(", ");
    throw refuse(`workers outlived a Muster that was killed (process ${pids}). End them, and try again.`);
  }
}

async function persists(condition: () => boolean, patienceMs: number): Promise<boolean> {
  for (let waitedMs = 0; condition(); waitedMs += LOOK_AGAIN_MS) {
    if (waitedMs >= patienceMs) return true;
    await sleep(LOOK_AGAIN_MS);
  }
  return false;
}

/**
 * Moves the database and the named folders aside, and the staged ones in. The database leaves first and arrives last,
 * so a crash in between leaves a folder that Muster refuses to open, never a mixture that it would run on.
 */
export function swap(home: Home, staged: Home, folders: readonly string[], aside: string): void {
  const present = (root: string, names: readonly string[]): string[] =>
    names.filter((name) => lstatSync(join(root, name), { throwIfNoEntry: false }));
  const moves = [
    ...present(home.root, [...DATABASE_PARTS, ...folders]).map((name) => [home.path(name), join(aside, name)] as const),
    ...present(staged.root, [...folders, ...DATABASE_PARTS.toReversed()]).map(
      (name) => [staged.path(name), home.path(name)] as const,
    ),
  ];
  makeFolder(aside);
  flush(home.root);
  let done = 0;
  try {
    for (const [from, to] of moves) {
      renameSync(from, to);
      done += 1;
      flush(aside);
      flush(home.root);
    }
  } catch (error) {
    for (const [from, to] of moves.slice(0, done).reverse()) renameSync(to, from);
    throw error;
  }
}
