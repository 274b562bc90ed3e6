import { poll, TelegramStore } from "@/lib/automation/conversations/telegram";
import { receiverFor } from "./telegram-messages";
import type { MakeTick } from "./worker-loop";

/** Polls Telegram for as long as a bot is set up, and follows changes to the bot's target. */
export const telegram: MakeTick = (app) => {
  const store = new TelegramStore(app);
  /** Undefined before the first tick, and null while no bot is set up. */
  let current: { key: string; stopper: AbortController; ended: Promise<void> } | null | undefined;

  async function stopPolling(): Promise<void> {
    current?.stopper.abort();
    await current?.ended;
  }

  async function follow(): Promise<undefined> {
    const target = await store.target();
    const key = JSON.stringify([target?.location, target?.variable]);
    if (target ? key === current?.key : current === null) return;
    await stopPolling();
    // An alert about a bot that has since been changed or removed no longer holds.
    if (current || !target) await store.clearAlert();
    const stopper = new AbortController();
    current = target && { key, stopper, ended: poll(app, target, receiverFor(app), stopper.signal) };
  }

  return { name: "Telegram bot", gatherMs: 50, run: follow, close: stopPolling };
};
