import { type CardRow, landing, moveCard, noteOnCard, type RunEnding, tripBreaker } from "@/lib/cards";
import { policyOf } from "@/lib/cards/boards";
import { backoffSeconds } from "@/lib/model/backoff";
import type { BreakerView } from "@/lib/model/checks";
import { asSentence, clip } from "@/lib/model/format";
import { costsAttempt, type Fault } from "@/lib/model/outcomes";
import { type BoardPolicy, failureLimit } from "@/lib/model/policy";
import { addSeconds, epoch } from "@/lib/model/time";
import type { WriteContext } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";
import { tripFor } from "@/lib/runs/breakers";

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
  const breaker = await breakerOn(ctx, card, policy, failure);
  if (!breaker) {
    const notBefore = addSeconds(ctx.now, backoffSeconds(policy.backoff_seconds, failures));
    return moveCard(ctx, card, { ...requeue, set: { failures, lastError: error, notBefore } });
  }
  await noteOnCard(ctx, card, event);
  const trip = tripFor(breaker);
  const effective_limit = breaker.name === "attempts" ? breaker.threshold : failureLimit(card, policy);
  return tripBreaker(ctx, card, {
    ...trip,
    reason: `${asSentence(error)}\n\n${trip.reason}`,
    payload: { failures, effective_limit, error, trigger_outcome: outcome },
    ending,
    failures,
  });
}

/** The breaker that one more fault trips. A run that is out of time is tried again like any other, up to the limit. */
async function breakerOn(
  ctx: WriteContext,
  card: CardRow,
  policy: BoardPolicy,
  { outcome, details }: Failure,
): Promise<BreakerView | null> {
  if (outcome === "tool_loop") {
    // The runner stops at the limit that the run began with.
    const limit = typeof details?.limit === "number" ? details.limit : policy.tool_failure_limit;
    return { name: "tool_loop", threshold: limit, reached: limit };
  }
  const attempts = card.attempts + 1;
  if (attempts >= policy.attempt_cap) return { name: "attempts", threshold: policy.attempt_cap, reached: attempts };
  const failures = { name: "failures", threshold: failureLimit(card, policy), reached: card.failures + 1 } as const;
  if (failures.reached < failures.threshold) return null;
  if (outcome !== "timed_out" || card.currentRunId === null) return failures;
  const { startedAt, maxRuntimeSeconds } = await ctx.db.run.findUniqueOrThrow({ where: { id: card.currentRunId } });
  const reached = epoch(ctx.now) - epoch(startedAt);
  return { name: "run_time", threshold: maxRuntimeSeconds ?? policy.max_runtime_seconds, reached };
}
