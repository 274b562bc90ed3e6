import { Latch } from "@/lib/platform/system/latch";
import { type Context, inReadTransaction } from "./context";

/** The safety net for what comes true without a commit, such as a lease that runs out. */
const LOOK_AGAIN_MS = 5000;

/** Reads again after each commit, until `look` finds something. Null if `limitMs` passes first. */
export async function waitFor<Found>(
  scope: Pick<Context, "app" | "actor">,
  look: (ctx: Context) => Promise<Found | null>,
  limitMs?: number,
): Promise<Found | null> {
  const { clock, database } = scope.app;
  const latch = new Latch(clock);
  let isOver = false;
  const giveUp = (): void => {
    isOver = true;
    latch.raise();
  };
  const cancel = limitMs === undefined ? undefined : clock.after(limitMs, giveUp);
  const unlisten = database.notifier.listen(latch.raise);
  try {
    for (;;) {
      const found = await inReadTransaction(scope, look);
      if (found !== null || isOver) return found;
      await latch.wait(LOOK_AGAIN_MS);
    }
  } finally {
    cancel?.();
    unlisten();
  }
}
