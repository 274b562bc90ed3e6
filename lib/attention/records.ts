import type { WriteContext } from "@/lib/core";
import type { Card } from "@/lib/db";
import { type Need, needOf } from "./needs";

const OUTDATES_PROPOSAL = ["running", "review", "done", "archived"];

/** Keeps a card's one open record in step with a change to the card. */
export async function syncAttention(ctx: WriteContext, before: Card | null, after: Card): Promise<void> {
  if (before && before.status !== after.status && OUTDATES_PROPOSAL.includes(after.status)) {
    await resolveAttention(ctx, `proposal:${after.id}`);
  }
  const old = before && needOf(before);
  const need = needOf(after);
  if (JSON.stringify(old) === JSON.stringify(need)) {
    if (need && before?.title !== after.title) {
      await ctx.db.attention.updateMany({ where: { openKey: after.id }, data: { title: after.title } });
    }
    return;
  }
  if (old) await resolveAttention(ctx, after.id);
  if (need)
    await openAttention(ctx, after.id, { ...need, title: after.title, boardSlug: after.boardSlug, cardId: after.id });
}

/** Does nothing if a record with this key is already open. */
export async function openAttention(
  ctx: WriteContext,
  openKey: string,
  record: Need & { title: string; boardSlug?: string; cardId?: string },
): Promise<void> {
  await ctx.db.attention.upsert({ where: { openKey }, create: { ...record, openKey, createdAt: ctx.now }, update: {} });
}

export async function resolveAttention(ctx: WriteContext, openKey: string): Promise<void> {
  await ctx.db.attention.updateMany({ where: { openKey }, data: { openKey: null, resolvedAt: ctx.now } });
}
