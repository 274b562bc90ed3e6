import type { Clock } from "@/lib/platform/system/clock";

/** Runs `work` with a signal that aborts when the time is up, or when the caller's own does. */
export async function withDeadline<Result>(
  clock: Clock,
  milliseconds: number,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const deadline = new AbortController();
  const cancel = clock.after(milliseconds, () => deadline.abort());
  try {
    return await work(signal ? AbortSignal.any([signal, deadline.signal]) : deadline.signal);
  } finally {
    cancel();
  }
}
