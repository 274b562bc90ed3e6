import { type CardRow, consequenceOf, requireOpenGate } from "@/lib/cards";
import { type Context, forbid } from "@/lib/core";
import type { Board, Handoff } from "@/lib/db";
import { requireMayReview } from "@/lib/runs";
import { handoffUnderReview } from "./under-review";

export interface Subject {
  card: CardRow;
  board: Board;
}

/** Every rule of an approval. Gives the hand-off that it would be about. */
export async function requireApprovable(ctx: Context, { card, board }: Subject, hash?: string): Promise<Handoff> {
  await requireMayReview(ctx, card, "approve");
  if (consequenceOf(card, board) === "critical" && ctx.actor.kind !== "person") {
    throw forbid(`${card.id} is critical, so only a person can approve it.`);
  }
  const handoff = await handoffUnderReview(ctx, card, hash);
  await requireOpenGate(ctx, card);
  return handoff;
}
