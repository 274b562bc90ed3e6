import { z } from "zod";
import {
  addComment,
  type CardRow,
  loadOpenCard,
  moveCard,
  releaseChildren,
  requireOpenGate,
  standingOn,
  toCardView,
} from "@/lib/cards";
import { type WriteContext, write } from "@/lib/core";
import * as field from "@/lib/model/fields";
import { cardView } from "@/lib/model/views/card";
import { requireMayReview } from "@/lib/runs";
import { decisionFields, handoffUnderReview } from "./under-review";

export const approveCard = write({
  summary: "Approve a card in review",
  route: "POST /boards/{board}/cards/{id}/approve",
  access: ["approve"],
  input: z.strictObject({ ...decisionFields, note: field.note.optional() }),
  output: cardView,
  async run(ctx, { run_id, hash, note, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    const { isWorker } = await standingOn(ctx, card, run_id);
    return toCardView(await approve(ctx, card, { isWorker, hash, note }));
  },
});

export async function approve(
  ctx: WriteContext,
  card: CardRow,
  { isWorker, hash, note }: { isWorker: boolean; hash?: string; note?: string | null },
): Promise<CardRow> {
  await requireMayReview(ctx, card, "approve");
  const handoff = await handoffUnderReview(ctx, card, hash);
  await requireOpenGate(ctx, card);
  if (note?.trim()) await addComment(ctx, card, { body: note, move: "approve" });
  const done = await moveCard(ctx, card, {
    move: "approve",
    to: "done",
    event: "approved",
    payload: { reviewer: ctx.actor.name, implementer: card.implementer, hash: handoff.hash },
    ending: isWorker ? { outcome: "completed", summary: note } : undefined,
    set: { completedAt: ctx.now, failures: 0, lastError: null },
  });
  await releaseChildren(ctx, card.id);
  return done;
}
