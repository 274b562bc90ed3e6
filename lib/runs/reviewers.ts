import { type Context, forbid, requirePermission } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";

export async function hasSubmitted(ctx: Context, card: Card, actorKey: string): Promise<boolean> {
  return (await ctx.db.handoff.count({ where: { cardId: card.id, submittedByKey: actorKey } })) > 0;
}

/** `approve` is the stricter right: the owner lacks it, and so does anyone who handed off work on this card. */
export async function requireMayReview(ctx: Context, card: Card, right: "review" | "approve"): Promise<void> {
  const { actor } = ctx;
  requirePermission(actor, [right], right === "approve" ? "approve a card" : "review a card");
  if (actor.run && actor.run.id !== card.currentRunId) throw forbid("A reviewing run may decide its own card only.");
  if (right === "approve" && (await hasSubmitted(ctx, card, actor.key))) {
    throw forbid(`${actor.name} submitted a hand-off for ${card.id}, and so cannot approve it. Another reviewer must.`);
  }
}
