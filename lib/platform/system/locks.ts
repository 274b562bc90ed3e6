// Locks between the processes of one data folder. Each holder has a file of its own that names its process, so a
// holder that dies leaves nothing to clear by hand, and two can never both take over the same stale lock.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "@/lib/model/errors";
import { namesIn, readIfPresent, writeAtomically } from "./files";
import type { Home } from "./home";
import { identify, isAlive, type ProcessIdentity } from "./processes";
import { randomHex } from "./random";

/**
 * `maintenance`: one backup, restore or repair at a time. `swap`: a restore wants every process off the database.
 * `serving`: a supervisor has processes on it.
 */
export type LockName = "maintenance" | "swap" | "serving";

export interface Holder extends ProcessIdentity {
  purpose: string;
}

export function holdersOf(home: Home, name: LockName): Holder[] {
  return claimsOn(home, name).flatMap(({ holder }) => (holder && isAlive(holder) ? holder : []));
}

/** Takes the lock beside any other holders. Returns a function that gives it up. */
export function share(home: Home, name: LockName, purpose: string): () => void {
  home.create();
  mkdirSync(home.locks, { recursive: true });
  for (const { file, holder } of claimsOn(home, name)) if (!holder || !isAlive(holder)) rmSync(file, { force: true });
  const file = join(home.locks, `${name}-${randomHex(6)}.json`);
  writeAtomically(file, JSON.stringify({ ...identify(process.pid), purpose }));
  return () => rmSync(file, { force: true });
}

export async function maintaining<Value>(home: Home, purpose: string, work: () => Promise<Value>): Promise<Value> {
  const release = share(home, "maintenance", purpose);
  try {
    const holders = holdersOf(home, "maintenance");
    const other = holders.find(({ pid }) => pid !== process.pid) ?? holders[1];
    if (other) {
      throw new Refusal("conflict", `A ${other.purpose} is under way, in process ${other.pid}. Try again after it.`);
    }
    return await work();
  } finally {
    release();
  }
}

function claimsOn(home: Home, name: LockName): { file: string; holder: Holder | null }[] {
  return namesIn(home.locks)
    .filter((entry) => entry.startsWith(`${name}-`) && entry.endsWith(".json"))
    .map((entry) => join(home.locks, entry))
    .map((file) => {
      try {
        return { file, holder: JSON.parse(readIfPresent(file) ?? "null") as Holder | null };
      } catch {
        return { file, holder: null };
      }
    });
}
