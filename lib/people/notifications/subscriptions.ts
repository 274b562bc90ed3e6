import { z } from "zod";
import { loadCard } from "@/lib/cards";
import { loadBoard } from "@/lib/cards/boards";
import { can, seesBoard } from "@/lib/model/access";
import {
  chatOf,
  conversationOf,
  DELIVERY_MODES,
  describeAddress,
  parseAddress,
  splitAddress,
} from "@/lib/model/addresses";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { subscriptionJson } from "@/lib/model/json-columns";
import { epoch } from "@/lib/model/time";
import { type SubscriptionView, subscriptionView } from "@/lib/model/views/notifications";
import { boardScope, type Context, forbid, read, write } from "@/lib/platform/context";
import type { Prisma, Subscription } from "@/lib/platform/db";
import { latestCursor } from "@/lib/platform/events";
import { boardSubject, cardSubject, INBOX_SUBJECT, recipientOn, requireAddress } from "@/lib/platform/outbox";

const MOST_SUBSCRIBERS = 200;

const subjectFields = {
  id: field.cardId.optional().describe("A card, with its children to come"),
  board: field.boardSlug.optional().describe("With no card, every card of this board"),
  inbox: z.boolean().default(false).describe("Whatever reaches the caller's inbox"),
};
const to = field.label.describe("An address, such as inbox, webhook:NAME or telegram:CHAT");

const hermesFields = z.object({
  user_id: field.label.optional(),
  user_id_alt: field.label.optional(),
  chat_type: field.label.optional(),
  notifier_profile: field.label.optional(),
  delivery_mode: z.enum(DELIVERY_MODES).optional().describe("Waking starts a turn, and only a conversation has turns"),
});

export const subscribe = write({
  summary: "Have word of a card, a board or one's inbox sent to an address",
  route: "POST /subscriptions",
  access: ["read"],
  input: z.strictObject({ ...subjectFields, to, ...hermesFields.shape }),
  output: subscriptionView,
  async run(ctx, { id, board, inbox, to: written, ...details }) {
    const { actor } = ctx;
    const { subject, boardSlug } = await subjectOf(ctx, { id, board, inbox });
    const to = inMode(ownInbox(ctx, await requireAddress(ctx, written, "to", boardSlug)), details.delivery_mode);
    const { kind, rest: name } = splitAddress(to);
    if (inbox) await requireWholeInbox(ctx, kind);
    let personId = actor.personId ?? null;
    if (kind === "inbox" && name) {
      personId = (await recipientOn(ctx, { name }, boardSlug))?.personId ?? null;
      if (personId === null) throw new Refusal("invalid", `${name} cannot see this board.`, { field: "to" });
    }
    const key = { subject, to, subscriberKey: actor.key };
    const otherModes = inAnyMode(to).filter((other) => other !== to);
    if (otherModes.length > 0) await ctx.db.subscription.deleteMany({ where: { ...key, to: { in: otherModes } } });
    const row = await ctx.db.subscription.upsert({
      where: { subject_to_subscriberKey: key },
      create: {
        ...key,
        boardSlug,
        personId,
        subscriber: actor.name,
        details: subscriptionJson.details.write(details),
        createdAt: ctx.now,
      },
      update: Object.values(details).some(Boolean) ? { details: subscriptionJson.details.write(details) } : {},
    });
    const peers = { subject, ...(inbox && { subscriberKey: actor.key }) };
    if ((await ctx.db.subscription.count({ where: peers })) > MOST_SUBSCRIBERS) {
      throw new Refusal("too_large", `That is over the limit of ${MOST_SUBSCRIBERS} subscriptions to one thing.`);
    }
    return toView(row, await latestCursor(ctx));
  },
});

export const unsubscribe = write({
  summary: "End a subscription: one's own, or as an orchestrator anyone's to a card or a board",
  route: "POST /subscriptions/remove",
  access: ["read"],
  input: z.strictObject({ ...subjectFields, to }),
  output: z.object({ removed: z.int() }),
  async run(ctx, { to: written, ...named }) {
    const { subject } = await subjectOf(ctx, named);
    const to = ownInbox(ctx, parseAddress(written)?.text ?? written);
    const { count } = await ctx.db.subscription.deleteMany({
      where: { subject, to: { in: inAnyMode(to) }, ...manageable(ctx) },
    });
    if (count === 0) throw new Refusal("not_found", `No such subscription for ${describeAddress(to)}.`);
    return { removed: count };
  },
});

export const listSubscriptions = read({
  summary: "List subscriptions, newest first: one's own, and as an orchestrator all to cards and boards",
  route: "GET /subscriptions",
  access: ["read"],
  input: z.strictObject({
    id: field.cardId.optional(),
    board: field.boardSlug.optional(),
    before: field.rowId.optional().describe("The id of the last one of the page before"),
    limit: z.int().min(1).max(1000).default(200),
  }),
  output: z.array(subscriptionView),
  async run(ctx, { id, board, before, limit }) {
    const subject = id && cardSubject((await loadCard(ctx, { id, board })).id);
    const rows = await ctx.db.subscription.findMany({
      where: { subject, boardSlug: board, id: { lt: before }, ...manageable(ctx) },
      orderBy: { id: "desc" },
      take: limit,
    });
    const cursor = await latestCursor(ctx);
    return rows.map((row) => toView(row, cursor));
  },
});

async function subjectOf(
  ctx: Context,
  { id, board, inbox }: { id?: string; board?: string; inbox: boolean },
): Promise<{ subject: string; boardSlug: string | null }> {
  if (inbox && !id && !board) return { subject: INBOX_SUBJECT, boardSlug: null };
  if (!inbox && id) {
    const card = await loadCard(ctx, { id, board });
    return { subject: cardSubject(card.id), boardSlug: card.boardSlug };
  }
  if (!inbox && board) return { subject: boardSubject((await loadBoard(ctx, board)).slug), boardSlug: board };
  throw new Refusal("invalid", "Name a card, a board or your inbox, and only one of them.");
}

/** A token that is bound to one board must not have the other boards' news sent out. */
async function requireWholeInbox(ctx: Context, toKind: string): Promise<void> {
  const { kind, personId: id } = ctx.actor;
  const person = kind === "person" && id !== undefined ? await recipientOn(ctx, { id }, null) : null;
  if (!person) throw forbid("Only a person has an inbox to subscribe to. Sign in, or set MUSTER_TOKEN.");
  const whole = person.boards?.every((slug) => seesBoard(ctx.actor, slug)) ?? ctx.actor.boards === null;
  if (!whole) throw forbid("This token is bound to one board, and your inbox is not.");
  if (toKind === "inbox") throw new Refusal("invalid", "An inbox cannot be sent to an inbox.", { field: "to" });
}

function ownInbox({ actor }: Context, to: string): string {
  return to === "inbox" && actor.kind === "person" ? `inbox:${actor.name}` : to;
}

/** The mode is kept in the address, where a job has it too. */
function inMode(to: string, mode: (typeof DELIVERY_MODES)[number] | undefined): string {
  const [quiet = to, waking] = inAnyMode(to);
  if (mode === "wake" && !waking) {
    throw new Refusal("invalid", "Only a conversation can be woken. Send to conversation:ID.", {
      field: "delivery_mode",
    });
  }
  if (mode === undefined) return to;
  return mode === "notify" ? quiet : (waking ?? to);
}

function inAnyMode(to: string): string[] {
  const { kind, rest } = splitAddress(to);
  const quiet = `${kind}:${conversationOf(rest).id}`;
  return kind === "conversation" ? [quiet, `${quiet}:wake`] : [to];
}

function manageable({ actor }: Context): Prisma.SubscriptionWhereInput {
  const own = { OR: [{ subscriberKey: actor.key }, { personId: actor.personId ?? -1 }] };
  const onBoards = { boardSlug: { not: null }, ...boardScope(actor), ...(!can(actor, "route") && own) };
  return { OR: [{ subject: INBOX_SUBJECT, subscriberKey: actor.key }, onBoards] };
}

function toView(row: Subscription, cursor: number): SubscriptionView {
  const { kind: platform, rest } = splitAddress(row.to);
  const { chat, thread = "" } = platform === "inbox" ? { chat: rest } : chatOf(rest);
  const wakes = platform === "conversation" && conversationOf(rest).wake;
  const [scope, name = null] = row.subject.split(":");
  const details = subscriptionJson.details.read(row) ?? {};
  return {
    task_id: scope === "card" ? name : null,
    platform,
    chat_id: chat,
    thread_id: wakes ? "" : thread,
    user_id: details.user_id ?? null,
    user_id_alt: details.user_id_alt ?? null,
    chat_type: details.chat_type ?? null,
    notifier_profile: details.notifier_profile ?? null,
    delivery_mode: details.delivery_mode ?? (wakes ? "notify+wake" : "notify"),
    delivery_metadata: {},
    created_at: epoch(row.createdAt),
    last_event_id: cursor,
    id: row.id,
    scope: scope as SubscriptionView["scope"],
    board: row.boardSlug,
    to: row.to,
    subscriber: row.subscriber,
  };
}
