import type { CardRow } from "@/lib/cards";
import { SYSTEM } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import type { Context } from "@/lib/platform/context";
import type { Event, Handoff } from "@/lib/platform/db";
import { payloadOf } from "@/lib/platform/events";
import { toHandoffView } from "@/lib/runs";
import { describeHandoff, quotableHash } from "./under-review";

const OFFERS = ["review_requested", "completed"];
const SENDS_BACK = ["changes_requested", "review_reopened", "reopened"];
const ALTERS = ["edited", "repository_changed", "overridden"];

/**
 * An approval with no hash is about the card as its sender last dealt with it: as it first came to review, as they asked to
 * have it redone, or as they claimed it for review. It is refused if anyone else has changed it since.
 */
export async function requireNothingUnread(
  ctx: Context,
  card: CardRow,
  handoff: Handoff,
  hasClaimed: boolean,
): Promise<void> {
  const events = await ctx.db.event.findMany({
    where: { cardId: card.id, kind: { in: [...OFFERS, ...SENDS_BACK, ...ALTERS, "claimed"] } },
    orderBy: { id: "asc" },
  });
  const claim = events.findLastIndex(({ kind }) => kind === "claimed");
  const news = hasClaimed ? alteration(ctx, card, events.slice(claim + 1)) : unreadNews(ctx, card, events);
  if (news === undefined) return;
  const shown = describeHandoff(toHandoffView(handoff));
  throw new Refusal("conflict", `${news}${shown}. Read it, and approve it with its hash, ${quotableHash(handoff)}.`, {
    field: "hash",
  });
}

function unreadNews(ctx: Context, card: CardRow, events: Event[]): string | undefined {
  const sentBack = events.findLast(({ kind }) => SENDS_BACK.includes(kind));
  if (sentBack && sentBack.actor !== ctx.actor.name) {
    const who = sentBack.actor === SYSTEM.name ? "Muster" : sentBack.actor;
    return `${who} had ${card.id} redone, and it has a new hand-off`;
  }
  const since = events.filter(({ id }) => id > (sentBack?.id ?? 0));
  const offers = since.filter(({ kind }) => OFFERS.includes(kind));
  if (offers.length > 1) return `${card.id} has been redone, and it has a new hand-off`;
  const known = sentBack ?? offers[0];
  return known && alteration(ctx, card, events.slice(events.indexOf(known) + 1));
}

function alteration(ctx: Context, card: CardRow, events: Event[]): string | undefined {
  const deeds = events.flatMap((event) => {
    const deed = event.actor !== ctx.actor.name && deedOf(event);
    return deed ? `${event.actor} has ${deed} of ${card.id}` : [];
  });
  return deeds.length === 0 ? undefined : `${[...new Set(deeds)].join(", and ")}. Its hand-off is this one`;
}

function deedOf(event: Event): string | undefined {
  if (event.kind === "overridden") return "overridden the checks";
  if (event.kind === "repository_changed") return "changed the repository";
  if (event.kind !== "edited") return undefined;
  const asked = (payloadOf("edited", event).fields ?? []).filter((name) => name === "title" || name === "body");
  return asked.length > 0 ? `changed the ${asked.join(" and ")}` : undefined;
}
