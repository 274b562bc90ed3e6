import { isRefusal } from "@/lib/model/errors";
import { Latch } from "@/lib/platform/system/latch";
import type { CardRef, Session } from "./session";

const STOP_WAIT_SECONDS = 20;

interface Pace {
  /** Look again after this long, even if no change was announced. */
  intervalSeconds: number;
  timeoutSeconds?: number;
  /** A further reason to stop. */
  signal?: AbortSignal;
}

/**
 * Calls `look` now and after every change, until it returns true. Resolves to false if the time runs out, the
 * caller presses Ctrl-C or the reader leaves. A server that goes away after the first look is waited for.
 */
export async function follow(session: Session, pace: Pace, look: () => Promise<boolean>): Promise<boolean> {
  if (await look()) return true;
  const { clock } = session.io;
  const latch = new Latch(clock);
  const ended = new AbortController();
  const end = (): void => {
    ended.abort();
    latch.raise();
  };
  const reasonsToEnd = [session.io.interruption(), session.print.readerGone, pace.signal ?? []].flat();
  if (reasonsToEnd.some((reason) => reason.aborted)) return false;
  for (const reason of reasonsToEnd) reason.addEventListener("abort", end, { signal: ended.signal });
  const cancelTimeout = pace.timeoutSeconds === undefined ? undefined : clock.after(pace.timeoutSeconds * 1000, end);
  (await session.connection()).listen(latch.raise, ended.signal);
  // Something may have changed between the first look and the start of listening.
  latch.raise();

  let reachable = true;
  try {
    for (;;) {
      await latch.wait(Math.max(0.05, pace.intervalSeconds) * 1000);
      if (ended.signal.aborted) return false;
      try {
        if (await look()) return true;
        reachable = true;
      } catch (error) {
        if (!isRefusal(error, "unavailable")) throw error;
        if (reachable) session.warn(`${error.message} Still trying.`);
        reachable = false;
      }
    }
  } finally {
    cancelTimeout?.();
    ended.abort();
  }
}

/** Gives the dispatcher a moment to end the card's worker, so that a script's next step finds it gone. */
export async function awaitWorkerStop(session: Session, ref: CardRef): Promise<void> {
  // A worker that ends its own run has no token left to ask with.
  if (ref.id === session.ownCard) return;
  const stopped = async (): Promise<boolean> => !(await session.call("cards.runs", ref)).some((run) => run.stopping);
  if (await stopped()) return;
  if (!(await session.call("fleet.status", {})).dispatcher.alive) {
    return session.warn(`No dispatcher is running, so the worker of ${ref.id} will be stopped when one starts.`);
  }
  if (!(await follow(session, { intervalSeconds: 0.2, timeoutSeconds: STOP_WAIT_SECONDS }, stopped))) {
    session.warn(`The worker of ${ref.id} is still being stopped.`);
  }
}
