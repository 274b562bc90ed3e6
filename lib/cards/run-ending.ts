import { noteEvidence } from "@/lib/cards/budgets";
import { can } from "@/lib/model/access";
import type { Metadata } from "@/lib/model/fields";
import { runJson } from "@/lib/model/json-columns";
import { costsAttempt, type Outcome } from "@/lib/model/outcomes";
import type { Status } from "@/lib/model/statuses";
import { FENCE_MESSAGE, forbid, type WriteContext } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";

export interface RunEnding {
  outcome: Outcome;
  summary?: string | null;
  error?: string | null;
  metadata?: Metadata | null;
}

/** Closes a card's open run, and returns what that changes on the card. Only `moveCard` calls it. */
export async function endRun(
  ctx: WriteContext,
  card: Card,
  runId: number,
  to: Status,
  ending: RunEnding,
): Promise<Partial<Card>> {
  const endedByWorker = ctx.actor.run?.id === runId;
  if (endedByWorker && !can(ctx.actor, "report")) throw forbid(FENCE_MESSAGE);
  const { host } = await ctx.db.direct.get("Run", { id: runId });
  const ended = {
    ...endingColumns(ending, to),
    phase: null,
    leaseExpiresAt: null,
    endedAt: ctx.now,
    endedByWorker,
    // A supervised run is released by its runner, once its processes are gone.
    releasedAt: host === null ? ctx.now : null,
  };
  await ctx.db.direct.update("Run", { id: runId }, ended);
  const putOff = endedByWorker && host !== null && (ending.outcome === "blocked" || ending.outcome === "scheduled");
  return {
    ...(putOff && noteEvidence(card, ending.summary ?? "")),
    attempts: card.attempts + Number(costsAttempt(ending.outcome)),
    stoppingRunId: host === null ? null : runId,
  };
}

/** What is said about a card that nobody claimed is kept as a run of no length, as Hermes keeps it. */
export async function recordInstantRun(ctx: WriteContext, card: Card, to: Status, ending: RunEnding): Promise<number> {
  const { id } = await ctx.db.run.create({
    data: {
      ...endingColumns(ending, to),
      boardSlug: card.boardSlug,
      cardId: card.id,
      lane: card.assignee,
      claimedBy: ctx.actor.name,
      claimedByKey: ctx.actor.key,
      startedAt: ctx.now,
      endedAt: ctx.now,
      releasedAt: ctx.now,
    },
    select: { id: true },
  });
  return id;
}

interface EndingColumns extends Omit<RunEnding, "metadata"> {
  status: string;
  metadata: string | null;
}

function endingColumns({ outcome, summary, error, metadata }: RunEnding, to: Status): EndingColumns {
  // In Hermes a run's status repeats its outcome, except for these three, where it is the card's status.
  const named = outcome === "completed" || outcome === "review_requested" || outcome === "changes_requested";
  return { status: named ? to : outcome, outcome, summary, error, metadata: runJson.metadata.write(metadata) };
}
