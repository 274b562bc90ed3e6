import type { EventKind, NewEvent } from "@/lib/model/events";
import { clip, firstLine } from "@/lib/model/format";
import { cardPath } from "@/lib/model/paths";
import type { AttentionKind } from "@/lib/model/views/people";
import type { WriteContext } from "@/lib/platform/context";
import type { Attention, Card } from "@/lib/platform/db";
import { enqueue } from "./enqueue";
import { audienceOf, type Recipient } from "./recipients";

/** The events that subscribers hear of. Any other costs no query. */
const HEADLINES = new Map<EventKind, string>([
  ["completed", "Done"],
  ["approved", "Approved"],
  ["review_requested", "Ready for review"],
  ["changes_requested", "Changes requested"],
  ["landing_failed", "Could not land"],
  ["rejected", "Rejected"],
  ["blocked", "Blocked"],
  ["block_loop_detected", "Blocked again"],
  ["goal_paused", "Paused"],
  ["unblocked", "Unblocked"],
  ["gave_up", "Halted"],
  ["crashed", "Crashed"],
  ["timed_out", "Timed out"],
  ["reopened", "Reopened"],
  ["archived", "Archived"],
]);

const NEEDS: Partial<Record<AttentionKind, string>> = {
  review: "Ready for review",
  question: "Question",
  breaker: "Halted",
  permission: "Asks permission",
  proposal: "Proposal",
  docs: "Docs",
  mention: "You were mentioned",
  watched: "Finished",
  assigned: "Assigned to you",
  triage: "New request",
  unassigned: "Unassigned",
  unroutable: "No such lane",
  unplaced: "No host",
  orphaned: "Stranded",
  alert: "Alert",
};

/** A notice points to its card, which holds the rest. */
export const DETAIL_CHARACTERS = 2000;

export const INBOX_SUBJECT = "inbox";
export const cardSubject = (id: string): string => `card:${id}`;
export const boardSubject = (slug: string): string => `board:${slug}`;

/** The key of the one alert that an address has while it fails. */
export const alertKey = (to: string): string => `delivery:${to}`;

export async function tellSubscribers(ctx: WriteContext, event: NewEvent): Promise<void> {
  const { kind, boardSlug, cardId } = event;
  const headline = event.kind === "archived" && event.payload.cancelled ? "Cancelled" : HEADLINES.get(kind);
  if (!headline || !cardId || !boardSlug) return;
  const subject = cardSubject(cardId);
  const subscriptions = await ctx.db.direct.all("Subscription", { subject: [subject, boardSubject(boardSlug)] });
  if (subscriptions.length === 0) return;
  const card = await ctx.db.card.findUniqueOrThrow({ where: { id: cardId }, select: { title: true } });
  const payload: Record<string, unknown> = event.payload ?? {};
  // An event has only the first line of a hand-off's summary.
  const isHandoff = typeof payload.summary === "string" && typeof payload.hash === "string";
  const handoff = isHandoff ? await ctx.db.direct.one("Handoff", { cardId, hash: String(payload.hash) }) : null;
  const said = [payload.reason, handoff?.summary, payload.summary, payload.error].find(
    (text) => typeof text === "string",
  );
  const notice = {
    kind: `card.${kind}`,
    title: `${headline}: ${firstLine(card.title)} (${cardId})`,
    text: clip(ctx.app.redactor.text(said ?? ""), DETAIL_CHARACTERS, { mark: "… (The card has the rest.)" }),
    link: cardPath({ board: boardSlug, id: cardId }),
  };
  for (const { to, personId } of await audienceOf(ctx, subscriptions, boardSlug)) {
    await enqueue(ctx, { ...notice, to, personId, boardSlug, cardId });
  }
  if (event.status === "archived") await ctx.db.subscription.deleteMany({ where: { subject } });
}

/** Sends a new inbox entry on to wherever its addressees have asked for their inbox. */
export async function forwardAttention(
  ctx: WriteContext,
  record: Attention,
  concerns: (recipient: Recipient) => boolean,
): Promise<void> {
  const subscriptions = await ctx.db.subscription.findMany({ where: { subject: INBOX_SUBJECT } });
  const { kind, boardSlug, cardId, title, detail } = record;
  const need = NEEDS[kind as AttentionKind];
  for (const { to, personId } of await audienceOf(ctx, subscriptions, boardSlug, concerns)) {
    // The alert that an address is failing is not sent to that address, where it could arrive only once it is no longer
    // true.
    if (record.openKey === alertKey(to)) continue;
    await enqueue(ctx, {
      ...{ to, personId, boardSlug, cardId },
      kind: `inbox.${kind}`,
      title: `${need ? `${need}: ` : ""}${firstLine(title)}${cardId ? ` (${cardId})` : ""}`,
      text: detail ?? "",
      link: boardSlug && cardId ? cardPath({ board: boardSlug, id: cardId }) : (record.link ?? "/inbox"),
    });
  }
}

/** Whoever follows a card follows its children too. */
export async function inheritSubscriptions(
  ctx: WriteContext,
  child: Pick<Card, "id" | "boardSlug">,
  parentIds: string[],
): Promise<void> {
  if (parentIds.length === 0) return;
  const subject = cardSubject(child.id);
  const inherited = await ctx.db.subscription.findMany({ where: { subject: { in: parentIds.map(cardSubject) } } });
  for (const { id: _, ...copy } of inherited) {
    await ctx.db.subscription.upsert({
      where: { subject_to_subscriberKey: { subject, to: copy.to, subscriberKey: copy.subscriberKey } },
      create: { ...copy, subject, boardSlug: child.boardSlug, createdAt: ctx.now },
      update: {},
    });
  }
}
