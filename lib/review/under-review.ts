import type { CardRow } from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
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
