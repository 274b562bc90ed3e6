import { type CardRow, consequenceOf, requireOpenGate } from "@/lib/cards";
import type { CheckView } from "@/lib/model/checks";
import { Refusal } from "@/lib/model/errors";
import { handoffJson } from "@/lib/model/json-columns";
import type { Consequence } from "@/lib/model/statuses";
import { verdictOf } from "@/lib/model/verdicts";
import { type Context, forbid } from "@/lib/platform/context";
import type { Board, Handoff } from "@/lib/platform/db";
import { requireMayReview } from "@/lib/runs";
import { handoffUnderReview } from "./under-review";

export interface Subject {
  card: CardRow;
  board: Board;
}

/** Checks every rule of an approval, and returns the hand-off that would be approved. */
export async function requireApprovable(ctx: Context, { card, board }: Subject, hash?: string): Promise<Handoff> {
  await requireMayReview(ctx, card, "approve");
  if (consequenceOf(card, board) === "critical" && ctx.actor.kind !== "person") {
    throw forbid(`${card.id} is critical, so only a person can approve it.`);
  }
  const handoff = await handoffUnderReview(ctx, card, hash);
  if (card.mark === "unjudged" && ctx.actor.kind !== "person")
    throw forbid(`No judge has passed ${card.id}, so only a person can approve it.`);
  if (card.verifier && verdictOf(handoffJson.metadata.read(handoff)) !== "pass") {
    const message = `${card.id} is a check, and its hand-off has no verdict of pass. Request changes, so that it gets one.`;
    throw new Refusal("conflict", message);
  }
  if (card.landing === "queued") throw new Refusal("conflict", `${card.id} has been approved, and waits to land.`);
  await requireOpenGate(ctx, card);
  requireCheckedEnough(card.id, consequenceOf(card, board), handoffJson.checks.read(handoff));
  return handoff;
}

/** The board's consequence may have risen since the hand-off was checked. */
function requireCheckedEnough(id: string, consequence: Consequence, checks: CheckView[]): void {
  if (consequence === "routine" || checks.some(({ kind }) => kind === "override")) return;
  const needed = consequence === "critical" ? ["gate", "judge"] : ["judge"];
  const missing = needed.filter((kind) => !checks.some((check) => check.kind === kind && check.passed));
  if (missing.length === 0) return;
  throw new Refusal(
    "conflict",
    `${id} is now ${consequence}, and no ${missing.join(" or ")} has passed its hand-off. Reopen it, so that it is checked again.`,
  );
}
