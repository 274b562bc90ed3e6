import type { BreakerView } from "@/lib/model/checks";
import type { Payload } from "@/lib/model/events";
import { cardJson } from "@/lib/model/json-columns";
import type { BlockKind, Clearer, Queue } from "@/lib/model/statuses";
import { type Context, requirePermission, type WriteContext } from "@/lib/platform/context";
import { sha256 } from "@/lib/platform/system/random";
import { mayWork, requireNoSubmission, type Standing } from "./actor-relation";
import { addComment } from "./comment";
import { openParents } from "./dependencies";
import { moveCard, requireMove } from "./move";
import { type RunEnding, recordInstantRun } from "./run-ending";
import type { CardRow } from "./store";

/** A card that is blocked for the same reason this many times is in a loop, which only a person may end. */
const LOOP_LIMIT = 3;

export interface Block {
  reason: string;
  kind: BlockKind;
  clearer?: Clearer;
}

export function requireMayBlock({ actor }: Context, card: CardRow, standing: Standing): void {
  requireNoSubmission(standing);
  requireMove(card, "block");
  if (standing.isWorker || mayWork(actor, card)) return;
  const reviewerMay = card.queue === "review" && actor.kind !== "run";
  requirePermission(actor, reviewerMay ? ["route", "review"] : ["route"], "block this card");
}

export async function holdCard(ctx: WriteContext, card: CardRow, standing: Standing, block: Block): Promise<CardRow> {
  const { reason } = block;
  requireMayBlock(ctx, card, standing);
  const inReview = card.queue === "review";
  await addComment(ctx, card, { body: reason, move: "block" });
  const ending: RunEnding = { outcome: "blocked", summary: reason };
  const source_status: Queue = card.queue;

  if (block.kind === "dependency" && card.status === "running" && (await openParents(ctx, card.id)).length > 0) {
    const payload = { reason, kind: block.kind, source_status };
    return moveCard(ctx, card, { move: "wait_for_parent", to: "todo", event: "dependency_wait", payload, ending });
  }

  // With no parent to wait for, a dependency block becomes a question, since in todo the card would start again at
  // once.
  const kind = block.kind === "dependency" ? "needs_input" : block.kind;
  const digest = sha256(reason.toLowerCase().replace(/\s+/g, " ").trim()).slice(0, 16);
  const counts = cardJson.blockCounts.read(card) ?? {};
  const recurrences = (counts[digest] ?? 0) + 1;
  const looping = recurrences >= LOOP_LIMIT;
  const asksRequester = standing.isWorker && kind === "needs_input" && card.requesterId !== null;
  const clearer = block.clearer ?? (inReview ? "reviewer" : asksRequester ? "requester" : "orchestrator");
  return moveCard(ctx, card, {
    move: "block",
    to: "blocked",
    event: looping ? "block_loop_detected" : "blocked",
    payload: { reason, kind, recurrences, source_status, clearer },
    runId: card.currentRunId ?? (await recordInstantRun(ctx, card, "blocked", ending)),
    ending,
    set: {
      holdKind: kind,
      holdReason: reason,
      holdClearer: clearer,
      holdNeedsPerson: looping,
      blockCounts: cardJson.blockCounts.write({ ...counts, [digest]: recurrences }),
    },
  });
}

export interface Trip {
  reason: string;
  breaker: BreakerView;
  payload: Omit<Payload<"gave_up">, "breaker" | "reason" | "retry_status">;
  /** No agent may release the card. */
  needsPerson: boolean;
  ending?: RunEnding;
  failures?: number;
}

/** Halts a card that has reached one of its limits. */
export function tripBreaker(ctx: WriteContext, card: CardRow, trip: Trip): Promise<CardRow> {
  return moveCard(ctx, card, {
    move: "give_up",
    to: "blocked",
    event: "gave_up",
    payload: { ...trip.payload, breaker: trip.breaker, reason: trip.reason, retry_status: card.queue },
    ending: trip.ending,
    set: {
      holdKind: "breaker",
      breaker: cardJson.breaker.write(trip.breaker),
      holdReason: trip.reason,
      holdClearer: "orchestrator",
      holdNeedsPerson: trip.needsPerson,
      failures: trip.failures,
      lastError: trip.ending?.error ?? undefined,
    },
  });
}
