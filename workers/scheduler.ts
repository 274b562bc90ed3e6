import { tickJobs } from "@/lib/jobs";
import type { App } from "@/lib/operations";
import { ClockLoop } from "./clock-loop";

/** Returns a function that stops it. */
export function startScheduler(app: App): () => Promise<void> {
  const loop = new ClockLoop(app, "scheduler");
  const running = loop.run(() => tickJobs(app));
  return () => {
    loop.stop();
    return running;
  };
}
