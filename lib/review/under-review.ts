import type { CardRow } from "@/lib/cards";
import { SYSTEM } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { firstLine } from "@/lib/model/format";
import type { Context } from "@/lib/platform/context";
import type { Handoff } from "@/lib/platform/db";

const SHORT_HASH = 7;

export const decisionFields = {
  ...field.cardRef,
  ...field.runGuard,
  hash: field.label
    .optional()
    .describe("The hash of the hand-off that was read, or its first 7 digits or more; refused if there is a newer one"),
};

/** Whether the card is in review, or a reviewer has claimed it from there. */
export function isUnderReview(card: CardRow): boolean {
  return card.status === "review" || (card.status === "running" && card.queue === "review");
}

/** The hand-off that a decision is about. */
export async function handoffUnderReview(ctx: Context, card: CardRow, expectedHash?: string): Promise<Handoff> {
  if (!isUnderReview(card) || card.handoffId === null) {
    throw new Refusal("conflict", `${card.id} is not in review: its status is ${card.status}.`);
  }
  const handoff = await ctx.db.handoff.findUniqueOrThrow({ where: { id: card.handoffId } });
  requireHash(card, handoff, expectedHash);
  return handoff;
}

/** Refuses a write whose sender read another hand-off than the one in force. */
export function requireHash(card: CardRow, handoff: Handoff | null, expected: string | undefined): void {
  if (expected === undefined || (expected.length >= SHORT_HASH && handoff?.hash.startsWith(expected))) return;
  throw new Refusal("conflict", `${card.id} has a newer hand-off than the one that you read. Look at it again.`, {
    field: "hash",
  });
}

/** A decision with no hash is about the work that its sender last dealt with, which someone else may have had redone. */
export async function requireNotRedone(ctx: Context, card: CardRow, handoff: Handoff): Promise<void> {
  const kinds = ["changes_requested", "review_reopened", "reopened"];
  const sentBack = await ctx.db.event.findFirst({
    where: { cardId: card.id, kind: { in: kinds } },
    orderBy: { id: "desc" },
  });
  if (!sentBack || sentBack.actor === ctx.actor.name || sentBack.actor === SYSTEM.name) return;
  const summary = handoff.summary ? `: "${firstLine(handoff.summary, 200)}"` : "";
  throw new Refusal(
    "conflict",
    `${sentBack.actor} had ${card.id} redone, and it has a new hand-off${summary}. Read it, and approve it with its hash, ${handoff.hash.slice(0, 12)}.`,
    { field: "hash" },
  );
}
