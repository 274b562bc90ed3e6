import { z } from "zod";
import { type CardRow, cardGuard, toCardView } from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import type { EventKind } from "@/lib/model/events";
import * as field from "@/lib/model/fields";
import { runJson } from "@/lib/model/json-columns";
import { RUNNER_LEASE_SECONDS } from "@/lib/model/time";
import { cardView } from "@/lib/model/views/card";
import { runActor } from "@/lib/people/credentials";
import { type Context, forbid, requireAsSeen, seenField, type WriteContext, write } from "@/lib/platform/context";
import type { Run } from "@/lib/platform/db";
import { completeCard, requestReview } from "@/lib/review";
import { blockCard, handoffResult, openRun, redactorForRun } from "@/lib/runs";
import { loadHostRun } from "./ownership";

/** After any of these events, or any move, a late result may no longer be what the card asks for. */
const CHANGES: EventKind[] = ["edited", "assigned", "placed"];

export const deliverReport = write({
  summary: "Pass on a worker's hand-off or block. With an idempotency key it is applied once, however late",
  route: "POST /runners/runs/{run_id}/report",
  access: ["supervise"],
  input: z.strictObject({
    run_id: field.rowId,
    "cards.complete": completeCard.input.extend({ seen: seenField }).optional(),
    "cards.requestReview": requestReview.input.extend({ seen: seenField }).optional(),
    "cards.block": blockCard.input.extend({ seen: seenField }).optional(),
  }),
  output: z.object({
    card: cardView.extend({ handoff: handoffResult.shape.handoff.optional() }),
    too_late: z.string().nullable().describe("Why it was not applied, if the card has moved on"),
  }),
  async run(ctx, { run_id, ...given }) {
    const { run: original, card } = await loadHostRun(ctx, run_id);
    const [report, ...more] = Object.values(given).filter((one) => one !== undefined);
    if (!report || more.length > 0) throw new Refusal("invalid", "Give exactly one report.");
    if (report.id !== card.id) throw forbid(`Run ${run_id} can report only on ${card.id}.`);
    const tooLate = original.endedAt && (await howItMovedOn(ctx, original, card));
    if (tooLate) return { card: toCardView(card), too_late: tooLate };
    // A late report has just been held to more: nothing but its host's absence has touched the card.
    if (!original.endedAt) await requireAsSeen(ctx, cardGuard, report, report.seen);
    delete report.seen;

    const reports = (await redactorForRun(ctx, run_id)).input(given);
    const { "cards.complete": complete, "cards.requestReview": review, "cards.block": block } = reports;
    const run = original.endedAt ? await reopen(ctx, original, card) : original;
    const asWorker = { ...ctx, actor: await runActor(ctx.db, run, null) };
    const guard = { run_id: run.id };
    if (complete)
      return { card: await completeCard.run(asWorker, { ...complete, ...guard }, undefined), too_late: null };
    if (review) return { card: await requestReview.run(asWorker, { ...review, ...guard }, undefined), too_late: null };
    return {
      card: await blockCard.run(asWorker, { ...blockCard.input.parse(block), ...guard }, undefined),
      too_late: null,
    };
  },
});

/** Null if only the host's absence ended the run, and the card has waited untouched since. */
async function howItMovedOn(ctx: Context, run: Run, card: CardRow): Promise<string | null> {
  const later = await ctx.db.run.findFirst({ where: { cardId: card.id, id: { gt: run.id } }, orderBy: { id: "asc" } });
  if (later) return `The card had gone on to run ${later.id}.`;
  if (!runJson.metadata.read(run)?.lost_host) return `Its run had ended (${run.outcome}).`;
  if (card.status !== run.queue || card.assignee !== run.lane) return `The card had moved on, and was ${card.status}.`;
  const ending = await ctx.db.event.findFirst({ where: { cardId: card.id, runId: run.id, kind: "interrupted" } });
  const changes = await ctx.db.event.count({
    where: { cardId: card.id, id: { gt: ending?.id }, OR: [{ kind: { in: CHANGES } }, { status: { not: null } }] },
  });
  return changes > 0 ? "The card had been changed since." : null;
}

/**
 * An ended run stays ended, so this opens a new run with no runner. The host's runner picks it up and checks its
 * hand-off.
 */
async function reopen(ctx: WriteContext, run: Run, card: CardRow): Promise<Run> {
  const { claimedBy, claimedByKey, host, marker, sessionId, maxRuntimeSeconds } = run;
  const same = { claimedBy, claimedByKey, host, marker, sessionId, maxRuntimeSeconds };
  const claim = { ...same, turns: 1, phase: "checking", leaseSeconds: RUNNER_LEASE_SECONDS };
  return (await openRun(ctx, card, claim, { workspaceHost: host })).run;
}
