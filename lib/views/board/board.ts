import { z } from "zod";
import { loadFaces } from "@/lib/cards";
import { loadBoard, toBoardView } from "@/lib/cards/boards";
import { COLUMN_PAGE, LANE_PAGE, LANES_AT_FIRST, NOBODY } from "@/lib/model/board-view";
import * as field from "@/lib/model/fields";
import { COLUMNS, STATUSES } from "@/lib/model/statuses";
import { cardFace } from "@/lib/model/views/card";
import { boardView, type StatusCounts, statusCounts } from "@/lib/model/views/fleet";
import { read } from "@/lib/platform/context";
import { latestCursor } from "@/lib/platform/events";
import { filterFields, groupField } from "./filter";
import { type Selection, selectCards } from "./selection";

const pageSize = z.int().min(1).max(1000);
const laneCounts = z
  .array(z.object({ name: z.string(), counts: statusCounts }))
  .optional()
  .describe("The counts of each assignee, when grouped");

const capped = z.literal(true).optional().describe("The text matches too many cards for all to be counted");

export const boardSnapshot = read({
  summary: "Show the top of each column, the true counts, and the cursor from which to follow changes",
  route: "GET /boards/{board}/snapshot",
  access: ["read"],
  input: z.strictObject({ board: field.boardSlug, limit: pageSize.optional(), group: groupField, ...filterFields }),
  output: z.object({
    board: boardView.describe("Its counts are of the cards that pass the filter; its total is of all"),
    cards: z.array(cardFace),
    lanes: laneCounts,
    capped,
    cursor: z.int(),
  }),
  async run(ctx, { board: slug, group, limit = group ? LANE_PAGE : COLUMN_PAGE, ...filter }) {
    const board = await toBoardView(ctx, await loadBoard(ctx, slug));
    const selection = await selectCards(ctx, slug, filter);
    const { counts, ...more } = await summarise(selection, group);
    const rows = more.lanes?.slice(0, LANES_AT_FIRST) ?? [{ name: undefined, counts }];
    const cells = rows.flatMap((row) =>
      COLUMNS.filter((status) => row.counts[status]).map((status) => ({ status, lane: row.name })),
    );
    const cards = await loadFaces(ctx, ...cells.flatMap((cell) => selection.page(cell, { take: limit })));
    return { board: { ...board, counts }, cards, ...more, cursor: await latestCursor(ctx) };
  },
});

export const boardColumn = read({
  summary: "Show more of one column",
  route: "GET /boards/{board}/columns/{status}",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug,
    status: z.enum(STATUSES),
    from: field.cardId.optional().describe("Start at this card, which comes first if it is still in the column"),
    offset: z.int().min(0).default(0),
    limit: pageSize.default(50),
    ...filterFields,
  }),
  output: z.array(cardFace),
  async run(ctx, { board, status, from, offset, limit, ...filter }) {
    await loadBoard(ctx, board);
    const select = { seq: true, priority: true, statusSince: true };
    const start = from
      ? await ctx.db.card.findFirst({ where: { id: from, boardSlug: board, status }, select })
      : undefined;
    if (start === null) return [];
    const selection = await selectCards(ctx, board, filter);
    return loadFaces(ctx, ...selection.page({ status }, { take: limit, skip: offset, from: start }));
  },
});

export const boardMatches = read({
  summary: "Show which of some cards pass a filter now, with the counts of all that do",
  route: "GET /boards/{board}/matches",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug,
    ids: z.array(field.cardId).max(500).default([]),
    group: groupField,
    ...filterFields,
  }),
  output: z.object({ cards: z.array(cardFace), counts: statusCounts, lanes: laneCounts, capped }),
  async run(ctx, { board, ids, group, ...filter }) {
    await loadBoard(ctx, board);
    const selection = await selectCards(ctx, board, filter);
    return { cards: await loadFaces(ctx, selection.among(ids)), ...(await summarise(selection, group)) };
  },
});

interface Summary {
  counts: StatusCounts;
  lanes?: z.output<typeof laneCounts>;
  capped?: true;
}

async function summarise(selection: Selection, group?: "lane"): Promise<Summary> {
  const counts: StatusCounts = {};
  const byLane = new Map<string, StatusCounts>();
  for (const { status, lane, count } of await selection.tallies()) {
    counts[status] = (counts[status] ?? 0) + count;
    const own = byLane.get(lane) ?? {};
    own[status] = (own[status] ?? 0) + count;
    byLane.set(lane, own);
  }
  const summary = { counts, ...(selection.capped && { capped: selection.capped }) };
  if (!group) return summary;
  const lanes = [...byLane].map(([name, own]) => ({ name, counts: own }));
  // Unassigned cards wait for someone to route them, so they come first.
  lanes.sort((a, b) => Number(b.name === NOBODY) - Number(a.name === NOBODY) || a.name.localeCompare(b.name, "en"));
  return { ...summary, lanes };
}
