import { docQueueKey, docQueueTitle, isDocHold } from "@/lib/model/doc-watch";
import { PROBE_BOARD } from "@/lib/model/statuses";
import type { WriteContext } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { forwardAttention, retitleNotices } from "@/lib/platform/outbox";
import { isAddressedTo } from "./address";
import { type Need, needOf } from "./needs";

const OUTDATES_PROPOSAL = ["running", "review", "done", "archived"];
const DEMANDS = ["assignee", "hostLabels", "workspaceHost", "gates"] as const;

/** The key of the record that a ready card has while it fits no host. */
export function unplacedKey(cardId: string): string {
  return `unplaced:${cardId}`;
}

/** Keeps a card's one open record in step with a change to the card. */
export async function syncAttention(ctx: WriteContext, before: Card | null, after: Card): Promise<void> {
  if (before && before.status !== after.status && OUTDATES_PROPOSAL.includes(after.status)) {
    await resolveAttention(ctx, `proposal:${after.id}`);
  }
  if (before && before.status !== after.status) await outdateNotices(ctx, after);
  if (before && before.title !== after.title) {
    await ctx.db.attention.updateMany({ where: { cardId: after.id, resolvedAt: null }, data: { title: after.title } });
    await retitleNotices(ctx, after);
  }
  if (before?.status === "ready" && after.status === "ready" && DEMANDS.some((key) => before[key] !== after[key])) {
    await resolveAttention(ctx, unplacedKey(after.id));
  }
  if (before && isDocHold(before) && !isDocHold(after)) await leaveDocQueue(ctx, after.id);
  const old = before && needOf(before);
  const need = needOf(after);
  if (JSON.stringify(old) === JSON.stringify(need)) return;
  if (old) await resolveAttention(ctx, after.id);
  if (need)
    await openAttention(ctx, after.id, { ...need, title: after.title, boardSlug: after.boardSlug, cardId: after.id });
}

/**
 * A mention lapses when its card moves on. So does the notice that a card has finished, if the card is taken up again.
 */
async function outdateNotices(ctx: WriteContext, card: Card): Promise<void> {
  const kinds = card.status === "archived" ? ["mention"] : ["mention", "watched"];
  for (const { id, kind, createdAt } of await ctx.db.direct.all("Attention", { cardId: card.id, resolvedAt: null })) {
    // A record made in this very transaction comes from the reason for the move, and so stays open.
    if (kind === "unplaced" || (kinds.includes(kind) && createdAt < ctx.now))
      await ctx.db.direct.update("Attention", { id }, { openKey: null, resolvedAt: ctx.now });
  }
}

/** The held cards of one site share one record, which counts them and closes when the last has left. */
async function leaveDocQueue(ctx: WriteContext, cardId: string): Promise<void> {
  const change = await ctx.db.docChange.findUnique({ where: { cardId }, select: { site: true } });
  if (!change) return;
  const { id: siteId, prefix } = change.site;
  await ctx.db.docChange.updateMany({ where: { cardId }, data: { held: false } });
  const left = await ctx.db.docChange.count({ where: { siteId, held: true } });
  const openKey = docQueueKey(siteId);
  if (left === 0) await resolveAttention(ctx, openKey);
  else await ctx.db.attention.updateMany({ where: { openKey }, data: { title: docQueueTitle(prefix, left) } });
}

/** The only function that opens an attention record. Does nothing if a record with this key is already open. */
export async function openAttention(
  ctx: WriteContext,
  openKey: string,
  record: Need & { title: string; boardSlug?: string; cardId?: string; link?: string },
): Promise<void> {
  // A test waits for a permission that its agent asks, and tells whoever runs it of all else.
  if (record.boardSlug === PROBE_BOARD && record.kind !== "permission") return;
  if (await ctx.db.attention.findUnique({ where: { openKey }, select: { id: true } })) return;
  const opened = await ctx.db.attention.create({ data: { ...record, openKey, createdAt: ctx.now } });
  await forwardAttention(ctx, opened, (person) => isAddressedTo(opened, person));
}

export async function resolveAttention(ctx: WriteContext, openKey: string): Promise<void> {
  await ctx.db.direct.update("Attention", { openKey }, { openKey: null, resolvedAt: ctx.now });
}
