import type { App } from "@/lib/api/operations";
import { tickJobs } from "@/lib/automation/jobs";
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
