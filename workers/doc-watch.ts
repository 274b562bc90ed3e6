import { setTimeout as sleep } from "node:timers/promises";
import type { App } from "@/lib/api/operations";
import { runScan, waitingScans } from "@/lib/learning/doc-watch";
import { Latch } from "@/lib/platform/system/latch";

/** The safety net for a lost notification, and for a scan whose process died. */
const TICK_MS = 15_000;
/** Lets a burst of commits be answered by one look. */
const BREATHER_MS = 100;
const AT_ONCE = 2;

/** Does the scans of documentation that wait. Returns a function that stops it, and puts them back in line. */
export function startDocWatch(app: App): () => Promise<void> {
  const latch = new Latch(app.clock);
  const stopping = new AbortController();
  const running = new Map<number, Promise<void>>();
  const complain = (error: unknown): void => app.log.error({ err: error }, "a scan of documentation could not run");

  async function startWaiting(): Promise<void> {
    for (const id of await waitingScans(app)) {
      if (running.has(id) || running.size >= AT_ONCE || stopping.signal.aborted) continue;
      const work = runScan(app, id, stopping.signal).then(latch.raise, complain);
      running.set(
        id,
        work.finally(() => running.delete(id)),
      );
    }
  }

  const unlisten = app.database.notifier.listen(latch.raise);
  const loop = (async (): Promise<void> => {
    while (!stopping.signal.aborted) {
      await startWaiting().catch(complain);
      await latch.wait(TICK_MS);
      await sleep(BREATHER_MS);
    }
  })();
  return async () => {
    unlisten();
    stopping.abort();
    latch.raise();
    await loop;
    await Promise.all(running.values());
  };
}
