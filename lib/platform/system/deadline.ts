import { setMaxListeners } from "node:events";
import type { Clock } from "./clock";

export interface Deadline {
  seconds: number;
  /** Ends the work early. The work's own error is then passed on. */
  signal?: AbortSignal | undefined;
  /** The error to throw when the time is up, which is also the reason of the work's signal. */
  late?: () => Error;
}

/** Runs `work` with a signal that aborts when the time is up, or when the caller's signal does. */
export async function withDeadline<Value>(
  clock: Clock,
  { seconds, signal, late = () => new Error(`it took over the limit of ${seconds} seconds`) }: Deadline,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  signal?.throwIfAborted();
  // On Node 20, AbortSignal.any leaks a little into a long-lived signal with each call.
  const ended = new AbortController();
  const stop = (): void => ended.abort(signal?.reason);
  // Any number of calls may share one signal at a time, and Node would warn of a leak at the eleventh.
  if (signal) setMaxListeners(0, signal);
  signal?.addEventListener("abort", stop);
  const cancelTimer = clock.after(seconds * 1000, () => ended.abort(late()));
  try {
    return await work(ended.signal);
  } catch (error) {
    throw ended.signal.aborted && !signal?.aborted ? ended.signal.reason : error;
  } finally {
    cancelTimer();
    signal?.removeEventListener("abort", stop);
  }
}

/** Waits for work that cannot be aborted, but no longer than `seconds`. Undefined means that the time ran out. */
export function within<Value>(clock: Clock, seconds: number, promise: Promise<Value>): Promise<Value | undefined> {
  return withDeadline(clock, { seconds }, (signal) => {
    const expired = new Promise<undefined>((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
    return Promise.race([promise, expired]);
  });
}
