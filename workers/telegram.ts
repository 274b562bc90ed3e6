import { setTimeout as sleep } from "node:timers/promises";
import type { App } from "@/lib/api/operations";
import { poll, TelegramStore } from "@/lib/automation/conversations/telegram";
import { Latch } from "@/lib/platform/system/latch";
import { receiverFor } from "./telegram-messages";

/** Lets a burst of commits be answered by one look at the target. */
const BREATHER_MS = 50;
const SAFETY_NET_MS = 30_000;

/** Polls Telegram for as long as a bot is set up, and follows changes to it. Returns a function that stops it. */
export function startTelegram(app: App): () => Promise<void> {
  const store = new TelegramStore(app);
  const latch = new Latch(app.clock);
  let stopped = false;
  let current: { key: string; stopper: AbortController; ended: Promise<void> } | null | undefined;

  async function stopPolling(): Promise<void> {
    current?.stopper.abort();
    await current?.ended;
  }

  async function follow(): Promise<void> {
    const target = await store.target();
    const key = JSON.stringify([target?.location, target?.variable]);
    if (target ? key === current?.key : current === null) return;
    await stopPolling();
    // An alert about a bot that has since been changed or removed no longer holds.
    if (current || !target) await store.clearAlert();
    const stopper = new AbortController();
    current = target && { key, stopper, ended: poll(app, target, receiverFor(app), stopper.signal) };
  }

  async function run(): Promise<void> {
    const unlisten = app.database.notifier.listen(latch.raise);
    while (!stopped) {
      await follow().catch((err: unknown) => app.log.error({ err }, "could not read the Telegram target"));
      await sleep(BREATHER_MS);
      await latch.wait(SAFETY_NET_MS);
    }
    unlisten();
    await stopPolling();
  }

  const running = run();
  return () => {
    stopped = true;
    latch.raise();
    return running;
  };
}
