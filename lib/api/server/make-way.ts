import { systemClock } from "@/lib/platform/system/clock";
import { watchFolder } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { Latch } from "@/lib/platform/system/latch";
import { holdersOf, share } from "@/lib/platform/system/locks";

/** The safety net for a lost notice, and for a restore that dies with its lock in hand. */
const LOOK_MS = 5000;

export interface WayMaker {
  /** Ends every process that has the database open. */
  standDown(): Promise<void>;
  standUp(): void;
}

/** Keeps a supervisor's processes off the database for as long as a restore asks. Resolves once `signal` aborts. */
export async function makeWayForRestores(home: Home, signal: AbortSignal, maker: WayMaker): Promise<void> {
  const latch = new Latch(systemClock);
  const unwatch = watchFolder(home.locks, latch.raise);
  signal.addEventListener("abort", latch.raise);
  const until = async (wanted: boolean): Promise<boolean> => {
    while (!signal.aborted && holdersOf(home, "swap").length > 0 !== wanted) await latch.wait(LOOK_MS);
    return !signal.aborted;
  };
  let release = announce(home);
  try {
    while (await until(true)) {
      await maker.standDown();
      release();
      if (!(await until(false))) break;
      release = announce(home);
      maker.standUp();
    }
  } finally {
    unwatch();
    release();
  }
}

function announce(home: Home): () => void {
  try {
    return share(home, "serving", "server");
  } catch {
    // A full disk must not stop Muster. A restore still sees that the database is open.
    return () => {};
  }
}
