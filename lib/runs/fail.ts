import { policyOf } from "@/lib/boards";
import { type CardRow, landing, moveCard, noteOnCard, type RunEnding, tripBreaker } from "@/lib/cards";
import type { WriteContext } from "@/lib/core";
import type { Board } from "@/lib/db";
import { clip, plural } from "@/lib/model/format";
import { backoffSeconds, costsAttempt, type Fault } from "@/lib/model/outcomes";
import { addSeconds } from "@/lib/model/time";

export interface Failure {
  outcome: Fault;
  error: string;
  details?: Record<string, unknown>;
}

/** Ends a card's open run with a fault, and queues the card again unless it has reached a limit. */
export async function failRun(ctx: WriteContext, card: CardRow, board: Board, failure: Failure): Promise<CardRow> {
  const { outcome, details } = failure;
  const policy = policyOf(board);
  const error = clip(ctx.app.redactor.text(failure.error), 4000);
  const ending: RunEnding = { outcome, error, metadata: details };
  const event = { event: outcome, payload: { ...details, error, retry_status: card.queue }, runId: card.currentRunId };
  const requeue = { ...event, move: "requeue", to: await landing(ctx, card, card.queue), ending } as const;
  if (!costsAttempt(outcome)) return moveCard(ctx, card, requeue);

  const failures = card.failures + 1;
  const limit = card.maxRetries ?? policy.failure_limit;
  const capped = card.attempts + 1 >= policy.attempt_cap;
  if (failures < limit && !capped) {
    const notBefore = addSeconds(ctx.now, backoffSeconds(policy.backoff_seconds, failures));
    return moveCard(ctx, card, { ...requeue, set: { failures, lastError: error, notBefore } });
  }
  await noteOnCard(ctx, card, event);
  const count = capped
    ? `${plural(card.attempts + 1, "attempt")} in all`
    : `${plural(failures, "failed run")} in a row`;
  return tripBreaker(ctx, card, {
    reason: `${error}\n\nGave up after ${count}.`,
    payload: { failures, effective_limit: capped ? policy.attempt_cap : limit, error, trigger_outcome: outcome },
    needsPerson: capped,
    ending,
    failures,
  });
}

/** For a card that came back to its queue by some other way than a fault, having used up its attempts. */
export function tripAttemptCap(ctx: WriteContext, card: CardRow, cap: number): Promise<CardRow> {
  return tripBreaker(ctx, card, {
    reason: `Gave up after ${plural(card.attempts, "attempt")} in all, none of which finished the card.`,
    payload: { attempts: card.attempts, effective_limit: cap },
    needsPerson: true,
  });
}
