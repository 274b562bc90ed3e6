import { type Api, GrammyError, HttpError } from "grammy";
import type { Message } from "grammy/types";
import { SYSTEM } from "@/lib/model/access";
import { backoffSeconds } from "@/lib/model/backoff";
import { messageOf } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import { addSeconds } from "@/lib/model/time";
import { telegramApi } from "@/lib/people/notifications";
import type { App } from "@/lib/platform/context";
import type { Target } from "@/lib/platform/db";
import { Latch } from "@/lib/platform/system/latch";
import { TelegramStore, type UpdateRef } from "./store";

/** A long poll must be shorter than the time limit of a request. */
const POLL_SECONDS = 25;
const BATCH = 20;
const FIRST_WAIT_SECONDS = 2;
const LONGEST_WAIT_SECONDS = 60;
const LONGEST_RETRY_AFTER_SECONDS = 3600;
const FAILURES_BEFORE_ALERT = 5;
/** Two pollers take turns to succeed, so one success does not show that the other has gone. */
const CONFLICT_SECONDS = 300;

/** The receiver must settle the update in the store, or Telegram sends the update again. */
export type Receive = (update: UpdateRef, message: Message, api: Api) => Promise<void>;

/** Long-polls one bot, and hands over its messages one at a time. Resolves once the signal has stopped it. */
export async function poll(app: App, target: Target, receive: Receive, signal: AbortSignal): Promise<void> {
  const store = new TelegramStore(app);
  const token = app.env[target.variable ?? ""] ?? "";
  const bot = /^\d+(?=:)/.exec(token)?.[0] ?? "";
  const stopped = new Latch(app.clock);
  signal.addEventListener("abort", stopped.raise);
  let failures = 0;
  let contestedUntil = new Date(0);

  async function round(): Promise<void> {
    const api = telegramApi({ app, actor: SYSTEM, target, signal });
    const offset = await store.offset(bot);
    const updates = await api.getUpdates({ offset, limit: BATCH, timeout: POLL_SECONDS, allowed_updates: ["message"] });
    for (const { update_id: id, message } of updates) {
      if (signal.aborted) return;
      await (message ? receive({ bot, id }, message, api) : store.pass({ bot, id }));
    }
    failures = 0;
    if (app.clock.now() >= contestedUntil) await store.clearAlert();
  }

  while (!signal.aborted) {
    const began = app.clock.now().getTime();
    try {
      await round();
    } catch (error) {
      if (signal.aborted) return;
      failures++;
      const refusal = error instanceof GrammyError ? error : undefined;
      if (refusal?.error_code === 409) contestedUntil = addSeconds(app.clock.now(), CONFLICT_SECONDS);
      const lasting = lastingCause(refusal, target);
      const cause = lasting ?? messageOf(error instanceof HttpError ? error.error : error);
      const detail = clip(app.redactor.with(token ? [token] : []).text(cause), 500);
      app.log.warn({ failures }, `could not poll Telegram: ${detail}`);
      if (lasting || !token || failures >= FAILURES_BEFORE_ALERT) {
        await store.raiseAlert(detail).catch((err: unknown) => app.log.error({ err }, "could not raise an alert"));
      }
      // A try that hung has already waited.
      const waitedMs = app.clock.now().getTime() - began;
      const backOffMs = backoffSeconds(FIRST_WAIT_SECONDS, failures, LONGEST_WAIT_SECONDS) * 1000 - waitedMs;
      const askedMs = Math.min(refusal?.parameters.retry_after ?? 0, LONGEST_RETRY_AFTER_SECONDS) * 1000;
      if (backOffMs > 0 || askedMs > 0) await stopped.wait(Math.max(backOffMs, askedMs));
    }
  }
}

/** Describes a failure that will not fix itself. */
function lastingCause(refusal: GrammyError | undefined, { variable }: Target): string | undefined {
  switch (refusal?.error_code) {
    case 409:
      return `Another program takes this bot's messages. Stop it, or give Muster a bot of its own. ${refusal.description}`;
    case 401:
    case 404:
      return `Telegram does not accept the token in ${variable}. Correct it, and restart Muster.`;
    default:
      return undefined;
  }
}
