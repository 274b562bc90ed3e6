import { z } from "zod";
import { loadBoard, toBoardView } from "@/lib/boards";
import { loadFaces } from "@/lib/cards";
import { type Context, read } from "@/lib/core";
import type { Prisma } from "@/lib/db";
import { latestCursor } from "@/lib/events";
import { type Cell, COLUMN_PAGE, LANE_PAGE, LANES_AT_FIRST, NOBODY } from "@/lib/model/board-view";
import * as field from "@/lib/model/fields";
import { COLUMNS, STATUSES, type Status } from "@/lib/model/statuses";
import { cardFace } from "@/lib/model/views/card";
import { boardView, type StatusCounts, statusCounts } from "@/lib/model/views/fleet";
import { filterCards, filterFields, groupField, inLane, type Tally, tallyCards } from "./filter";

type Where = Prisma.CardWhereInput;
type FaceQuery = Parameters<typeof loadFaces>[1];

const pageSize = z.int().min(1).max(1000);
const laneCounts = z
  .array(z.object({ name: z.string(), counts: statusCounts }))
  .optional()
  .describe("The counts of each assignee, when grouped");

export const boardSnapshot = read({
  summary: "Show the top of each column, the true counts, and the cursor from which to follow changes",
  route: "GET /boards/{board}/snapshot",
  access: ["read"],
  input: z.strictObject({ board: field.boardSlug, limit: pageSize.optional(), group: groupField, ...filterFields }),
  output: z.object({
    board: boardView.describe("Its counts are of the cards that pass the filter; its total is of all"),
    cards: z.array(cardFace),
    lanes: laneCounts,
    cursor: z.int(),
  }),
  async run(ctx, { board: slug, group, limit = group ? LANE_PAGE : COLUMN_PAGE, ...filter }) {
    const board = await toBoardView(ctx, await loadBoard(ctx, slug));
    const where = await filterCards(ctx, slug, filter);
    const { counts, lanes } = summarise(await tallyCards(ctx, slug, filter, where), group);
    const rows = lanes?.slice(0, LANES_AT_FIRST) ?? [{ name: undefined, counts }];
    const cells = rows.flatMap((row) =>
      COLUMNS.filter((status) => row.counts[status]).map((status) => ({ status, lane: row.name })),
    );
    const cards = await loadFaces(ctx, ...cells.map((cell) => cellQuery(where, cell, limit)));
    return { board: { ...board, counts }, cards, ...(lanes && { lanes }), cursor: await latestCursor(ctx) };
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
    const tests = [await filterCards(ctx, board, filter)];
    if (from !== undefined) tests.push(await startingAt(ctx, board, status, from));
    return loadFaces(ctx, { ...cellQuery({ AND: tests }, { status }, limit), skip: offset });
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
  output: z.object({ cards: z.array(cardFace), counts: statusCounts, lanes: laneCounts }),
  async run(ctx, { board, ids, group, ...filter }) {
    await loadBoard(ctx, board);
    const where = await filterCards(ctx, board, filter);
    const cards = await loadFaces(ctx, { where: { AND: [where, { id: { in: ids } }] } });
    return { cards, ...summarise(await tallyCards(ctx, board, filter, where), group) };
  },
});

function summarise(tallies: Tally[], group?: "lane"): { counts: StatusCounts; lanes?: z.output<typeof laneCounts> } {
  const counts: StatusCounts = {};
  const byLane = new Map<string, StatusCounts>();
  for (const { status, lane, count } of tallies) {
    counts[status] = (counts[status] ?? 0) + count;
    byLane.set(lane, { ...byLane.get(lane), [status]: count });
  }
  if (!group) return { counts };
  const lanes = [...byLane].map(([name, own]) => ({ name, counts: own }));
  // Unassigned cards wait for someone to route them, so they come first.
  lanes.sort((a, b) => Number(b.name === NOBODY) - Number(a.name === NOBODY) || a.name.localeCompare(b.name, "en"));
  return { counts, lanes };
}

function isFinished(status: Status): boolean {
  return status === "done" || status === "archived";
}

/** Finished cards come newest first; the others in the order in which they would be claimed. */
function cellQuery(where: Where, { status, lane }: Cell, take: number): FaceQuery {
  return {
    where: { AND: [where, { status }, inLane(lane)] },
    orderBy: isFinished(status) ? [{ statusSince: "desc" }, { seq: "desc" }] : [{ priority: "desc" }, { seq: "asc" }],
    take,
  };
}

/** Unlike an offset, this skips nothing when the cards above have moved. */
async function startingAt(ctx: Context, boardSlug: string, status: Status, id: string): Promise<Where> {
  const card = await ctx.db.card.findFirst({
    where: { id, boardSlug, status },
    select: { seq: true, priority: true, statusSince: true },
  });
  if (!card) return { id: { in: [] } };
  const { seq, priority, statusSince } = card;
  return isFinished(status)
    ? { statusSince: { lte: statusSince }, OR: [{ statusSince: { lt: statusSince } }, { seq: { lte: seq } }] }
    : { priority: { lte: priority }, OR: [{ priority: { lt: priority } }, { seq: { gte: seq } }] };
}
