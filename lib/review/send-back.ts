import { z } from "zod";
import {
  addComment,
  type CardRow,
  cancelCard,
  cardGuard,
  landing,
  loadOpenCard,
  moveCard,
  requireMove,
  standingOn,
  toCardView,
} from "@/lib/cards";
import { recordOutcome } from "@/lib/learning/skills";
import * as field from "@/lib/model/fields";
import { cardView } from "@/lib/model/views/card";
import { type Context, type WriteContext, write } from "@/lib/platform/context";
import { requireMayReview } from "@/lib/runs";
import { composeRequest, lineComments } from "./line-comments";
import { decisionFields, decisionGuard, handoffUnderReview } from "./under-review";

export const requestChanges = write({
  summary: "Send a card in review back to whoever did the work",
  route: "POST /boards/{board}/cards/{id}/request-changes",
  access: ["review"],
  guard: decisionGuard,
  input: z.strictObject({
    ...decisionFields,
    reason: field.note.optional().describe("Required unless there are line comments"),
    comments: lineComments,
  }),
  output: cardView,
  async run(ctx, { run_id, hash, reason: general, comments, ...ref }) {
    const reason = composeRequest(general, comments);
    const { card } = await loadOpenCard(ctx, ref);
    const { isWorker } = await standingOn(ctx, card, run_id);
    await requireMayTurnDown(ctx, card, hash);
    await recordOutcome(ctx, card.id, "changes_requested");
    return toCardView(await sendBack(ctx, card, "request_changes", { reason, isWorker }));
  },
});

export const reopenReview = write({
  summary: "Take a card out of review, undecided, and queue it again",
  route: "POST /boards/{board}/cards/{id}/reopen-review",
  access: ["route", "review"],
  guard: cardGuard,
  input: z.strictObject({ ...field.cardRef, reason: field.note.optional() }),
  output: cardView,
  async run(ctx, { reason, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    await requireMayReopenReview(ctx, card);
    return toCardView(await sendBack(ctx, card, "reopen_review", { reason, isWorker: false }));
  },
});

export const rejectCard = write({
  summary: "Reject a card in review. It is cancelled, and its children wait",
  route: "POST /boards/{board}/cards/{id}/reject",
  access: ["review"],
  guard: decisionGuard,
  input: z.strictObject({ ...decisionFields, reason: field.note.optional() }),
  output: cardView,
  async run(ctx, { run_id, hash, reason, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    await standingOn(ctx, card, run_id);
    return toCardView(await reject(ctx, card, hash, reason));
  },
});

/** The rules of requesting changes, and of rejecting. */
export async function requireMayTurnDown(ctx: Context, card: CardRow, hash?: string): Promise<void> {
  await requireMayReview(ctx, card, "review");
  await handoffUnderReview(ctx, card, hash);
}

export async function requireMayReopenReview(ctx: Context, card: CardRow): Promise<void> {
  if (ctx.actor.kind === "run" && !ctx.actor.roles.includes("orchestrator"))
    await requireMayReview(ctx, card, "review");
  requireMove(card, "reopen_review");
}

export async function reject(ctx: WriteContext, card: CardRow, hash?: string, reason?: string): Promise<CardRow> {
  await requireMayTurnDown(ctx, card, hash);
  await recordOutcome(ctx, card.id, "rejected");
  return cancelCard(ctx, card, "reject", reason);
}

export async function sendBack(
  ctx: WriteContext,
  card: CardRow,
  move: "request_changes" | "reopen_review",
  { reason, isWorker }: { reason?: string; isWorker: boolean },
): Promise<CardRow> {
  if (reason?.trim()) await addComment(ctx, card, { body: reason, move });
  const to = await landing(ctx, card, "ready");
  return moveCard(ctx, card, {
    move,
    to,
    event: move === "request_changes" ? "changes_requested" : "review_reopened",
    payload: { reason: reason ?? null, implementer: card.implementer, reviewer: ctx.actor.name, status: to },
    ending: isWorker ? { outcome: "changes_requested", summary: reason } : undefined,
    set: { queue: "ready", assignee: card.implementer, failures: 0, reviewRounds: card.reviewRounds + 1 },
  });
}
