// Locks between the processes of one data folder. Each holder has a file of its own that names its process, so a
// holder that dies leaves nothing to clear by hand, and two can never both take over the same stale lock.
import { randomInt } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "@/lib/model/errors";
import { namesIn, readIfPresent, writeAtomically } from "./files";
import type { Home } from "./home";
import { identify, isAlive, type ProcessIdentity } from "./processes";
import { randomHex } from "./random";

/**
 * `maintenance`: one backup, restore or repair at a time. `swap`: a restore wants every process off the database.
 * `serving`: a supervisor has processes on it. `web`, `workers`, `runner`: a folder has one of each.
 */
export type LockName = "maintenance" | "swap" | "serving" | "web" | "workers" | "runner";

export interface Holder extends ProcessIdentity {
  purpose: string;
  /** It has asked for the lock, and does not know yet whether it is alone. */
  asking?: boolean;
}

const TRIES_AMONG_RIVALS = 100;
const LONGEST_PAUSE_MS = 50;

export function holdersOf(home: Home, name: LockName): Holder[] {
  return claimsOn(home, name).flatMap(({ holder }) => (holder && isAlive(holder) ? holder : []));
}

/** Takes the lock beside any other holders. Returns a function that gives it up. */
export function share(home: Home, name: LockName, purpose: string): () => void {
  const file = freshClaim(home, name);
  sign(file, { purpose });
  return () => rmSync(file, { force: true });
}

/** Takes the lock alone, or is refused with what `refusal` says of its holder. Of several that ask at once, one gets it. */
export async function holdAlone(
  home: Home,
  name: LockName,
  purpose: string,
  refusal: (holder: Holder) => string,
): Promise<() => void> {
  const file = freshClaim(home, name);
  const release = (): void => rmSync(file, { force: true });
  try {
    for (let tries = 1; ; tries++) {
      // Each writes before it looks, so of any two at least one sees the other.
      sign(file, { purpose, asking: true });
      const others = claimsOn(home, name).flatMap((claim) =>
        claim.file !== file && claim.holder && isAlive(claim.holder) ? claim.holder : [],
      );
      if (others.length === 0) {
        sign(file, { purpose });
        return release;
      }
      const holder = others.find(({ asking }) => !asking || tries === TRIES_AMONG_RIVALS);
      if (holder) throw new Refusal("conflict", refusal(holder));
      release();
      await sleep(randomInt(LONGEST_PAUSE_MS));
    }
  } catch (error) {
    release();
    throw error;
  }
}

export async function maintaining<Value>(home: Home, purpose: string, work: () => Promise<Value>): Promise<Value> {
  const refusal = (other: Holder): string =>
    `A ${other.purpose} is under way, in process ${other.pid}. Try again after it.`;
  const release = await holdAlone(home, "maintenance", purpose, refusal);
  try {
    return await work();
  } finally {
    release();
  }
}

/** Clears away the claims of the dead, and returns the path for a new one. */
function freshClaim(home: Home, name: LockName): string {
  home.create();
  mkdirSync(home.locks, { recursive: true });
  for (const { file, holder } of claimsOn(home, name)) if (!holder || !isAlive(holder)) rmSync(file, { force: true });
  return join(home.locks, `${name}-${randomHex(6)}.json`);
}

function sign(file: string, claim: Pick<Holder, "purpose" | "asking">): void {
  writeAtomically(file, JSON.stringify({ ...identify(process.pid), ...claim }));
}

function claimsOn(home: Home, name: LockName): { file: string; holder: Holder | null }[] {
  return namesIn(home.locks)
    .filter((entry) => entry.startsWith(`${name}-`) && entry.endsWith(".json"))
    .map((entry) => join(home.locks, entry))
    .flatMap((file) => {
      // A file that has gone may be written again at any moment, so it must not be cleared away as a dead one.
      const text = readIfPresent(file);
      if (text === null) return [];
      try {
        return { file, holder: JSON.parse(text) as Holder | null };
      } catch {
        return { file, holder: null };
      }
    });
}
