import type { openApp } from "@/lib/api/operations";
import { indexBatch } from "@/lib/cards/search";

/** Long enough for a burst of changes to be indexed in one write. A search finds them meanwhile all the same. */
const GATHER_MS = 1000;
/** Between the batches of a backlog, so that other writers get their turn at the lock. */
const YIELD_MS = 25;

/** Keeps the search index current. Returns a function that stops it. */
export function startIndexer(app: ReturnType<typeof openApp>): () => Promise<void> {
  let cancel: (() => void) | undefined;
  let working = Promise.resolve();
  let stopped = false;

  const schedule = (delay: number): void => {
    if (stopped || (cancel && delay === GATHER_MS)) return;
    cancel?.();
    cancel = app.clock.after(delay, () => {
      cancel = undefined;
      working = working.then(work);
    });
  };
  const work = async (): Promise<void> => {
    try {
      if (await indexBatch(app)) schedule(YIELD_MS);
    } catch (error) {
      app.log.error({ err: error }, "the search index could not be updated");
    }
  };

  const unlisten = app.database.notifier.listen(() => schedule(GATHER_MS));
  schedule(0);
  return () => {
    stopped = true;
    unlisten();
    cancel?.();
    return working;
  };
}
