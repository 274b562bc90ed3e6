import { policyOf } from "@/lib/boards";
import { forbid, requirePermission } from "@/lib/core";
import type { Board, Card } from "@/lib/db";
import type { Actor } from "@/lib/model/access";

export function needsReview(card: Pick<Card, "review">, board: Board): boolean {
  return card.review ?? policyOf(board).review === "always";
}

/** `origin` is the card whose checks are at stake: the one being edited, or the creating worker's own. */
export function requireMayWaiveReview(actor: Actor, board: Board, origin: Card | null): void {
  const boardAsks = policyOf(board).review === "always";
  if (actor.kind === "run" && (boardAsks || origin?.review !== false)) {
    throw forbid("A worker cannot waive review: the cards that it touches keep their checks.");
  }
  if (boardAsks) requirePermission(actor, ["route"], "waive review on a board that always asks for it");
}
