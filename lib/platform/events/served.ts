import { eventJson } from "@/lib/model/json-columns";
import type { Status } from "@/lib/model/statuses";
import { epoch } from "@/lib/model/time";
import { seesEarlierVersion, withAmendments } from "@/lib/model/versions";
import type { EventView } from "@/lib/model/views/history";
import type { Context } from "@/lib/platform/context";
import type { Event } from "@/lib/platform/db";

type Payload = Record<string, unknown>;
type CardEventView = EventView & { task_id: string; payload: Payload };

const COMMENT_CHANGES = ["comment_edited", "comment_deleted"];
const CARD_TEXTS = ["title", "body"];

/**
 * The only way from stored events to a caller. Events never change, so what has since been edited away or hidden is
 * taken out here, which also covers the rows of older releases.
 */
export async function serveEvents(ctx: Context, rows: Event[]): Promise<EventView[]> {
  const views = rows.map(toEventView);
  const ofCards = views.filter((view): view is CardEventView => view.task_id !== null && view.payload !== null);
  if (ofCards.length === 0) return views;
  const hidden = await ctx.db.direct.all("Card", { id: cardsOf(ofCards), hiddenAt: { gte: new Date(0) } }, ["id"]);
  for (const view of ofCards) {
    if (!hidden.some(({ id }) => id === view.task_id)) continue;
    const wordless = Object.entries(view.payload).filter(([, value]) => ["number", "boolean"].includes(typeof value));
    view.payload = Object.fromEntries(wordless);
  }
  const holding = (key: string): CardEventView[] => ofCards.filter(({ payload }) => payload[key]);
  await withholdPrevious(ctx, holding("previous"));
  await followComments(ctx, holding("reason"));
  await withholdAmended(ctx, holding("summary"));
  return views;
}

function toEventView(event: Event): EventView {
  return {
    kind: event.kind,
    payload: eventJson.payload.read(event),
    created_at: epoch(event.createdAt),
    run_id: event.runId,
    id: event.id,
    board: event.boardSlug,
    task_id: event.cardId,
    status: event.status as Status | null,
    actor: event.actor,
  };
}

const cardsOf = (views: CardEventView[]): string[] => [...new Set(views.map(({ task_id }) => task_id))];
const previousIn = (payload: Payload | null): Payload => Object(payload?.previous);

/** A version of a title or a body is by whoever made the edit before, or else the card. */
async function withholdPrevious(ctx: Context, views: CardEventView[]): Promise<void> {
  if (seesEarlierVersion(ctx.actor, null)) return;
  for (const { kind, actor, payload } of views) {
    if (COMMENT_CHANGES.includes(kind) && !seesEarlierVersion(ctx.actor, actor)) delete payload.previous;
  }
  const edits = views.filter(({ kind }) => kind === "edited");
  for (const cardId of cardsOf(edits)) {
    const [card] = await ctx.db.direct.all("Card", { id: cardId }, ["createdBy"]);
    const stored = await ctx.db.event.findMany({ where: { cardId, AND: { kind: "edited" } }, orderBy: { id: "asc" } });
    const authors = new Map(CARD_TEXTS.map((field) => [field, card?.createdBy]));
    for (const event of stored) {
      const served = previousIn(edits.find(({ id }) => id === event.id)?.payload ?? null);
      for (const field of CARD_TEXTS.filter((name) => name in previousIn(eventJson.payload.read(event)))) {
        if (!seesEarlierVersion(ctx.actor, authors.get(field))) delete served[field];
        authors.set(field, event.actor);
      }
    }
  }
}

/** The reason for a move is a comment too, written in the same moment, and reads as that comment does now. */
async function followComments(ctx: Context, views: CardEventView[]): Promise<void> {
  if (views.length === 0) return;
  const comments = await ctx.db.direct.all("Comment", { cardId: cardsOf(views), version: { gt: 1 } });
  if (comments.length === 0) return;
  const changes = await ctx.db.direct.all("Event", { cardId: cardsOf(views), kind: COMMENT_CHANGES }, ["payload"]);
  const payloads = changes.map(eventJson.payload.read);
  for (const { id, cardId, createdAt, body } of comments) {
    const earlier = payloads.filter((change) => change?.comment === id).map((change) => previousIn(change).body);
    for (const { task_id, created_at, payload } of views) {
      if (task_id !== cardId || created_at !== epoch(createdAt)) continue;
      if (earlier.includes(payload.reason)) payload.reason = body;
    }
  }
}

/** An event holds the first line of a hand-off's summary, which an amendment may have replaced. */
async function withholdAmended(ctx: Context, views: CardEventView[]): Promise<void> {
  if (views.length === 0 || seesEarlierVersion(ctx.actor, null)) return;
  const amendments = await ctx.db.direct.all("Handoff", { cardId: cardsOf(views), kind: "amendment" }, ["cardId"]);
  for (const cardId of new Set(amendments.map((amendment) => amendment.cardId))) {
    const pairs = withAmendments(await ctx.db.handoff.findMany({ where: { cardId }, orderBy: { id: "asc" } }));
    for (const { payload } of views.filter(({ task_id }) => task_id === cardId)) {
      const start = String(payload.summary).replace(/…$/, "");
      const says = ({ summary }: { summary: string | null }): boolean => !!summary?.trimStart().startsWith(start);
      const replaced = pairs.find(([first, last]) => says(first) && !says(last));
      if (replaced && !seesEarlierVersion(ctx.actor, replaced[0].submittedBy)) payload.summary = null;
    }
  }
}
