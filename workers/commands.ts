import { setTimeout as sleep } from "node:timers/promises";
import type { App } from "@/lib/api/operations";
import { answerCommand, pendingCommands } from "@/lib/automation/conversations";
import { runEmbedded } from "@/lib/cli";
import { Latch } from "@/lib/platform/system/latch";

type Pending = Awaited<ReturnType<typeof pendingCommands>>[number];

/** The safety net for a lost notification, and the wait after a failure. */
const TICK_MS = 10_000;
/** Lets a burst of commits be answered by one look. */
const BREATHER_MS = 25;
const AT_ONCE = 8;

/** Runs the slash commands that are the CLI's verbs. Returns a function that stops it. */
export function startCommands(app: App): () => Promise<void> {
  const latch = new Latch(app.clock);
  const stopping = new AbortController();
  // One person's commands run in order, and a slow one holds up nobody else's.
  const running = new Map<string, Promise<void>>();

  async function answer({ id, line, board, actor }: Pending): Promise<void> {
    const text = actor
      ? await runEmbedded(app, { line, board, actor, key: `slash-command:${id}`, signal: stopping.signal })
      : "It was not run, because its sender no longer has access.";
    // One that was cut off stays pending, and the next start finishes it.
    if (text !== null) await answerCommand(app, id, text);
  }

  async function startPending(): Promise<void> {
    // A command that ends during the read may still be in its result.
    const busy = new Set(running.keys());
    for (const command of await pendingCommands(app)) {
      const sender = command.actor?.key ?? "";
      if (busy.has(sender) || running.size >= AT_ONCE || stopping.signal.aborted) continue;
      busy.add(sender);
      const work = answer(command).then(latch.raise, complain);
      running.set(
        sender,
        work.finally(() => running.delete(sender)),
      );
    }
  }

  function complain(error: unknown): void {
    app.log.error({ err: error }, "a slash command could not be answered");
  }

  const unlisten = app.database.notifier.listen(latch.raise);
  const loop = (async (): Promise<void> => {
    while (!stopping.signal.aborted) {
      await startPending().catch(complain);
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
