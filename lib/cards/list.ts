import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import { loadBoard } from "@/lib/cards/boards";
import { cardPages } from "@/lib/model/card-pages";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { CARD_SORTS, type CardSort, STATUSES } from "@/lib/model/statuses";
import { type CardView, cardView } from "@/lib/model/views/card";
import { type Context, read, tenantsMatching } from "@/lib/platform/context";
import { type Card, cardsInOrder, type Queries, type SortKey } from "@/lib/platform/db";
import { toCardView } from "./view";

const OLDEST: SortKey = ["seq", "asc"];

// As in Hermes, "priority" puts the most urgent first, and "priority-desc" is its reverse.
const ORDERS: Record<CardSort, SortKey[]> = {
  priority: [["priority", "desc"], OLDEST],
  "priority-desc": [["priority", "asc"], OLDEST],
  created: [OLDEST],
  "created-desc": [["seq", "desc"]],
  status: [["status", "asc"], OLDEST],
  assignee: [["assignee", "asc"], OLDEST],
  title: [["title", "asc"], OLDEST],
  updated: [
    ["updatedAt", "desc"],
    ["seq", "desc"],
  ],
};

const listInput = z.strictObject({
  board: field.boardSlug,
  status: z.enum(STATUSES).optional(),
  assignee: field.name.optional(),
  mine: z.boolean().default(false).describe("Only cards assigned to the caller"),
  tenant: field.label.optional(),
  session: field.label.optional(),
  workflow_template_id: field.label.optional(),
  step_key: field.label.optional(),
  archived: z.boolean().default(false).describe("Include archived cards"),
  sort: z.enum(CARD_SORTS).default("priority"),
  limit: z.int().min(1).max(100_000).optional().describe("Omit it for every card"),
  after: field.cardId.optional().describe("The last card of the page before"),
});

/** A list's input, once it is known what the caller may see of it. */
const listQuery = listInput.omit({ mine: true, tenant: true }).extend({
  tenants: z.array(z.string()).optional().describe("Those that it asks for and the caller may see"),
});
type ListQuery = z.output<typeof listQuery>;

export const listCards = read({
  summary: "List a board's cards",
  route: "GET /boards/{board}/cards",
  access: ["read"],
  input: listInput,
  output: z.array(cardView),
  run: async (ctx, input) => readPage(ctx.db, await narrow(ctx, input)),
});

export const streamCards = read({
  summary: "Stream a list of any length, as indented JSON. It is read in pages, so it is not one snapshot",
  route: "GET /boards/{board}/cards.json",
  access: ["read"],
  input: listInput,
  output: listQuery,
  run: narrow,
  download: (app, query) => ({
    filename: "cards.json",
    contentType: "application/json; charset=utf-8",
    size: null,
    content: asJson(cardPages(query, (bounds) => app.database.read((db) => readPage(db, { ...query, ...bounds })))),
  }),
});

async function narrow(ctx: Context, { mine, tenant, ...input }: z.output<typeof listInput>): Promise<ListQuery> {
  await loadBoard(ctx, input.board);
  await cardBefore(ctx.db, input);
  const tenants = await tenantsMatching(ctx, tenant, input.board);
  return { ...input, assignee: mine ? ctx.actor.name : input.assignee, tenants };
}

async function cardBefore(db: Queries, { board, after }: Pick<ListQuery, "board" | "after">): Promise<Card | null> {
  if (after === undefined) return null;
  const card = await db.direct.one("Card", { id: after });
  if (card?.boardSlug === board) return card;
  throw new Refusal("not_found", `There is no card ${after} on this board.`, { field: "after" });
}

async function readPage(db: Queries, query: ListQuery): Promise<CardView[]> {
  if (query.tenants?.length === 0) return [];
  const cards = await cardsInOrder(db, {
    match: {
      boardSlug: query.board,
      hiddenAt: null,
      assignee: query.assignee,
      tenant: query.tenants,
      sessionId: query.session,
      workflowTemplateId: query.workflow_template_id,
      currentStepKey: query.step_key,
    },
    statuses: query.status ? [query.status] : STATUSES.filter((status) => query.archived || status !== "archived"),
    order: ORDERS[query.sort],
    after: await cardBefore(db, query),
    limit: query.limit,
  });
  return cards.map(toCardView);
}

async function* asJson(pages: AsyncIterable<CardView[]>): AsyncGenerator<Uint8Array> {
  let started = false;
  for await (const page of pages) {
    // Each page is serialised as an array, and its brackets are dropped so that the pages join into one array.
    const bytes = Buffer.from(JSON.stringify(page, null, 2));
    if (started) bytes.write(",");
    started = true;
    yield bytes.subarray(0, -2);
    // A reader that keeps up must not keep other requests waiting.
    await nextTurn();
  }
  yield Buffer.from(started ? "\n]\n" : "[]\n");
}
