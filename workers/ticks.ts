import { ConversationClock } from "@/lib/automation/conversations";
import { tickJobs } from "@/lib/automation/jobs";
import { indexBatch } from "@/lib/cards/search";
import { runScan, waitingScans } from "@/lib/learning/doc-watch";
import { OutboxSender } from "@/lib/people/notifications";
import type { MakeTick } from "./worker-loop";

/** The pause between the batches of an indexing backlog, in which other writers get the lock. */
const INDEX_YIELD_MS = 25;
const SCANS_AT_ONCE = 2;

export const scheduler: MakeTick = (app) => ({ name: "scheduler", clock: "scheduler", run: () => tickJobs(app) });

export const outbox: MakeTick = (app, loop) => {
  const sender = new OutboxSender(app, loop.wake);
  return { name: "outbox", clock: "outbox", run: () => sender.tick(), close: () => sender.stop() };
};

export const conversationTimers: MakeTick = (app) => {
  const timers = new ConversationClock(app);
  return { name: "conversation timers", clock: "conversations", run: () => timers.tick(), close: () => timers.stop() };
};

export const indexer: MakeTick = (app) => ({
  name: "search indexer",
  // A burst of changes is indexed in one write. A search finds the changed cards meanwhile all the same.
  gatherMs: 1000,
  async run() {
    const indexed = await indexBatch(app);
    return { nextAt: indexed ? new Date(app.clock.now().getTime() + INDEX_YIELD_MS) : null };
  },
});

/** Runs the scans of documentation that wait. Stopping puts a scan back in the queue. */
export const docWatch: MakeTick = (app, { tasks }) => ({
  name: "documentation watch",
  // The timer also finds a scan whose process died.
  intervalSeconds: 15,
  gatherMs: 100,
  async run() {
    for (const id of await waitingScans(app)) {
      const name = `scan ${id} of documentation`;
      if (tasks.size < SCANS_AT_ONCE && !tasks.names().has(name))
        tasks.start(name, (signal) => runScan(app, id, signal));
    }
  },
});
