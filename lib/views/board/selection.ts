import type { loadFaces } from "@/lib/cards";
import { matchingSeqs } from "@/lib/cards/search";
import { type BoardFilter, type Cell, laneOf, MOST_TEXT_MATCHES } from "@/lib/model/board-view";
import type { Status } from "@/lib/model/statuses";
import type { Context } from "@/lib/platform/context";
import type { Card, Prisma } from "@/lib/platform/db";
import { filterCards, inLane, type Tally, tallyCards } from "./filter";

type Where = Prisma.CardWhereInput;
type FaceQuery = Parameters<typeof loadFaces>[1];
type Place = Pick<Card, "seq" | "priority" | "statusSince">;

interface Page {
  take: number;
  skip?: number;
  /** Unlike `skip`, this misses nothing when the cards above have moved. */
  from?: Place;
}

/** The cards of a board that pass a filter. */
export interface Selection {
  tallies(): Promise<Tally[]>;
  /** Finished cards come newest first; the others in the order in which they would be claimed. */
  page(cell: Cell, page: Page): FaceQuery[];
  among(ids: string[]): FaceQuery;
  /** The text matches more cards than are considered. */
  capped?: true;
}

/** Prisma binds 999 values in one statement, and the filter needs some. */
const SEQS_AT_ONCE = 800;

export async function selectCards(ctx: Context, board: string, filter: BoardFilter): Promise<Selection> {
  const where = await filterCards(ctx, board, filter);
  if (filter.q !== undefined) return selectByText(ctx, where, { board, text: filter.q });
  return {
    tallies: () => tallyCards(ctx, board, filter, where),
    page: ({ status, lane }, { from, ...range }) => [
      {
        where: { AND: [where, { status }, inLane(lane), from ? startingAt(status, from) : {}] },
        orderBy: orderOf(status),
        ...range,
      },
    ],
    among: (ids) => ({ where: { AND: [where, { id: { in: ids } }] } }),
  };
}

/** Prisma cannot join the text index, so its matches are ordered and counted here. */
async function selectByText(ctx: Context, where: Where, search: { board: string; text: string }): Promise<Selection> {
  const { seqs, more } = await matchingSeqs(ctx, { ...search, limit: MOST_TEXT_MATCHES });
  const select = { id: true, seq: true, status: true, assignee: true, priority: true, statusSince: true } as const;
  // The index has kept to the board, and naming it again would have SQLite scan the board's own index.
  const rest = { ...where, boardSlug: undefined };
  const batches = inBatches(seqs).map((some) =>
    ctx.db.card.findMany({ where: { ...rest, seq: { in: some } }, select }),
  );
  const found = (await Promise.all(batches)).flat();
  const foundIds = new Set(found.map((card) => card.id));
  return {
    ...(more && { capped: true }),
    tallies: async () => found.map((card) => ({ status: card.status as Status, lane: laneOf(card), count: 1 })),
    page({ status, lane }, { from, take, skip = 0 }) {
      const cards = found
        .filter((card) => card.status === status && (lane === undefined || laneOf(card) === lane))
        .filter((card) => !from || compare(status, card, from) >= 0)
        .sort((a, b) => compare(status, a, b))
        .slice(skip, skip + take);
      const pages = inBatches(cards.map((card) => card.seq));
      return pages.map((some) => ({ where: { seq: { in: some } }, orderBy: orderOf(status) }));
    },
    among: (ids) => ({ where: { id: { in: ids.filter((id) => foundIds.has(id)) } } }),
  };
}

function inBatches(seqs: number[]): number[][] {
  const length = Math.ceil(seqs.length / SEQS_AT_ONCE);
  return Array.from({ length }, (_, n) => seqs.slice(n * SEQS_AT_ONCE, (n + 1) * SEQS_AT_ONCE));
}

function isFinished(status: Status): boolean {
  return status === "done" || status === "archived";
}

function orderOf(status: Status): FaceQuery["orderBy"] {
  return isFinished(status) ? [{ statusSince: "desc" }, { seq: "desc" }] : [{ priority: "desc" }, { seq: "asc" }];
}

function compare(status: Status, a: Place, b: Place): number {
  if (isFinished(status)) return b.statusSince.getTime() - a.statusSince.getTime() || b.seq - a.seq;
  return b.priority - a.priority || a.seq - b.seq;
}

function startingAt(status: Status, { seq, priority, statusSince }: Place): Where {
  return isFinished(status)
    ? { statusSince: { lte: statusSince }, OR: [{ statusSince: { lt: statusSince } }, { seq: { lte: seq } }] }
    : { priority: { lte: priority }, OR: [{ priority: { lt: priority } }, { seq: { gte: seq } }] };
}
