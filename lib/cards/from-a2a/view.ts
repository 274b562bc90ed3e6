import { type CardRow, requireMayRelease } from "@/lib/cards";
import { withoutRemoved } from "@/lib/cards/attachments";
import { standingOf } from "@/lib/cards/forms";
import { type Actor, can } from "@/lib/model/access";
import { isRefusal } from "@/lib/model/errors";
import { readPayload } from "@/lib/model/events";
import { handoffJson } from "@/lib/model/json-columns";
import type { InboundState, InboundView } from "@/lib/model/views/inbound";
import type { Context } from "@/lib/platform/context";
import type { Event } from "@/lib/platform/db";
import { serveEvents } from "@/lib/platform/events";

const SHOWN_MESSAGES = 50;

/** All that `stateOf` reads, and what a list is ordered by. */
export const STATE_COLUMNS = {
  id: true,
  seq: true,
  status: true,
  statusSince: true,
  startedAt: true,
  completedAt: true,
  reference: true,
  requesterId: true,
  holdKind: true,
  holdClearer: true,
  holdNeedsPerson: true,
} as const;

export async function toInboundView(ctx: Context, card: CardRow): Promise<InboundView> {
  const state = await stateOf(ctx, card);
  return {
    id: card.id,
    board: card.boardSlug,
    context_id: await contextOf(ctx, card),
    state,
    words: await wordsOf(ctx, card, state),
    since: card.statusSince.toISOString(),
    messages: await messagesOf(ctx, card),
    outcome: state === "completed" ? await outcomeOf(ctx, card) : null,
  };
}

export async function contextOf({ db }: Context, card: CardRow): Promise<string> {
  const first = await db.inboundMessage.findFirst({ where: { cardId: card.id }, orderBy: { id: "asc" } });
  return first?.contextId ?? card.id;
}

export function senderOf({ key, boards, tenant }: Actor): string {
  return JSON.stringify([key, boards, tenant]);
}

async function messagesOf({ db, actor }: Context, card: CardRow): Promise<InboundView["messages"]> {
  const last = await db.inboundMessage.findMany({
    where: { cardId: card.id, sender: senderOf(actor) },
    orderBy: { id: "desc" },
    take: SHOWN_MESSAGES,
  });
  return last.reverse().map(({ messageId: id, excerpt, question }) => ({ id, excerpt: excerpt ?? "", question }));
}

export async function stateOf(ctx: Context, card: CardRow): Promise<InboundState> {
  if (card.completedAt !== null) return "completed";
  if (card.status === "archived") return (await closing(ctx, card))?.kind === "rejected" ? "rejected" : "canceled";
  if (asks(ctx.actor, card)) return "input-required";
  return card.startedAt !== null || card.status === "review" ? "working" : "submitted";
}

async function wordsOf(ctx: Context, card: CardRow, state: InboundState): Promise<string> {
  if (state === "input-required") return card.holdReason ?? "";
  // A question for another requester is not this caller's to answer.
  const [, words] = standingOf({ ...card, holdClearer: null });
  const event = state === "canceled" || state === "rejected" ? await closing(ctx, card) : null;
  const [served] = await serveEvents(ctx, event ? [event] : []);
  const reason = readPayload("archived", served?.payload ?? null).reason ?? card.holdReason;
  return reason?.trim() ? `${words} The reason: ${reason}` : words;
}

function closing({ db }: Context, card: CardRow): Promise<Event | null> {
  return db.event.findFirst({ where: { cardId: card.id, status: "archived" }, orderBy: { id: "desc" } });
}

/** Whether the card is held by a question that this actor's answer would clear. */
export function asks(actor: Actor, card: CardRow): boolean {
  if (card.status !== "blocked" || card.holdKind !== "needs_input" || !can(actor, "comment")) return false;
  try {
    requireMayRelease(actor, card);
    return true;
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}

async function outcomeOf(ctx: Context, card: CardRow): Promise<InboundView["outcome"]> {
  const handoff = card.handoffId === null ? null : await ctx.db.handoff.findUnique({ where: { id: card.handoffId } });
  const files = handoff ? handoffJson.artifacts.read(handoff) : [];
  const id = handoffJson.changes.read(handoff)?.diff_id;
  const diff = id ? await ctx.db.attachment.findUnique({ where: { id } }) : null;
  if (diff) {
    const { filename, contentType: content_type, size, sha256 } = diff;
    files.push({ attachment_id: diff.id, filename, content_type, size, sha256 });
  }
  return {
    text: [...new Set([handoff?.summary, card.result])].filter(Boolean).join("\n\n") || "It is finished.",
    metadata: handoffJson.metadata.read(handoff),
    files: await withoutRemoved(ctx, files),
  };
}
