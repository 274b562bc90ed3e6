import { type CardRow, cardGuard, loadCard } from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { firstLine } from "@/lib/model/format";
import type { HandoffContent } from "@/lib/model/views/history";
import type { Context, SeenGuard } from "@/lib/platform/context";
import type { Handoff } from "@/lib/platform/db";
import { toHandoffView } from "@/lib/runs";

const SHORT_HASH = 7;
const QUOTED_HASH = 12;

export const decisionFields = {
  ...field.cardRef,
  ...field.runGuard,
  hash: field.label
    .optional()
    .describe("The hash of the hand-off that was read, or its first 7 digits or more; refused if there is a newer one"),
};

/** A newer hand-off is told first, since it is the cause of whatever else has changed. */
export const decisionGuard: SeenGuard<{ id: string; board?: string; hash?: string }> = {
  async look(ctx, { id, board, hash }) {
    const card = await loadCard(ctx, { id, board });
    if (hash !== undefined && isUnderReview(card)) await handoffUnderReview(ctx, card, hash);
    return cardGuard.look(ctx, { id, board });
  },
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
  requireHash(card, toHandoffView(handoff), expectedHash);
  return handoff;
}

/** Refuses a write whose sender read another hand-off than the one that it would act on. */
export function requireHash(
  card: CardRow,
  handoff: (HandoffContent & { hash: string }) | null,
  expected: string | undefined,
): void {
  if (expected === undefined || (expected.length >= SHORT_HASH && handoff?.hash.startsWith(expected))) return;
  const message = handoff
    ? `${card.id} has a newer hand-off than the one that you read${describeHandoff(handoff)}. Look at it again. Its hash is ${quotableHash(handoff)}.`
    : `${card.id} has no hand-off.`;
  throw new Refusal("conflict", message, { field: "hash" });
}

/** What is amiss with a hand-off's checks, and then its words. It follows a mention of the hand-off in a sentence. */
export function describeHandoff({ summary, checks }: HandoffContent): string {
  const amiss = checks.flatMap(({ kind, name, passed }) => {
    if (kind === "override") return name.replace(/^O/, "o");
    return passed === true ? [] : `${firstLine(name, 60)} ${passed === false ? "failed" : "gave no verdict"}`;
  });
  return `${amiss.length > 0 ? ` (${amiss.join("; ")})` : ""}${summary ? `: "${firstLine(summary, 200)}"` : ""}`;
}

export function quotableHash({ hash }: { hash: string }): string {
  return hash.slice(0, QUOTED_HASH);
}
