import { CREDIT_COLUMNS, type Credit, HANDED_OFF } from "@/lib/cards";
import { NOBODY } from "@/lib/model/board-view";
import type { Status } from "@/lib/model/statuses";
import type { Context } from "@/lib/platform/context";

const EVENT_PAGE = 5000;
const CARD_BATCH = 500;

/** A time in one status. `kind` is the event that began it; the present one never ends. */
export interface Stay {
  kind: string;
  status: Status;
  start: number;
  end: number;
}

export interface History {
  stays: Stay[];
  /** The lane or person whose hand-off the card had then. */
  makerAt(time: number): string;
}

/** The whole history of each card that has moved since a time, a batch at a time. No other card is read. */
export async function* historiesSince(
  ctx: Context,
  boards: string[],
  since: Date,
  credit: Credit,
): AsyncIterable<History> {
  const moved = await movedSince(ctx, new Set(boards), since);
  for (let index = 0; index < moved.length; index += CARD_BATCH) {
    const ids = { in: moved.slice(index, index + CARD_BATCH) };
    const cards = await ctx.db.card.findMany({ where: { id: ids }, select: { id: true, reference: true } });
    const moves = await ctx.db.event.findMany({
      where: { cardId: ids, status: { not: null } },
      select: { id: true, cardId: true, kind: true, status: true, createdAt: true },
    });
    const runs = await ctx.db.run.findMany({
      where: { cardId: ids, ...HANDED_OFF },
      select: { ...CREDIT_COLUMNS, id: true, cardId: true, startedAt: true, endedAt: true },
    });
    const [movesOf, runsOf] = [byCard(moves), byCard(runs)];
    for (const { id } of cards.filter((card) => !card.reference)) {
      const own = movesOf.get(id) ?? [];
      yield {
        stays: own.map(({ kind, status, createdAt }, step) => ({
          kind,
          status: status as Status,
          start: createdAt.getTime(),
          end: own[step + 1]?.createdAt.getTime() ?? Number.POSITIVE_INFINITY,
        })),
        makerAt(time) {
          const run = runsOf.get(id)?.findLast(({ startedAt, endedAt }) => (endedAt ?? startedAt).getTime() <= time);
          return run ? credit(run) : NOBODY;
        },
      };
    }
  }
}

async function movedSince(ctx: Context, boards: Set<string>, since: Date): Promise<string[]> {
  const ids = new Set<string>();
  for (let after = { createdAt: since, id: 0 }; ; ) {
    // Naming the boards here would draw SQLite to the index that holds a board's whole history.
    const page = await ctx.db.event.findMany({
      where: {
        createdAt: { gte: after.createdAt },
        NOT: { createdAt: after.createdAt, id: { lte: after.id } },
        status: { not: null },
      },
      select: { id: true, createdAt: true, cardId: true, boardSlug: true },
      orderBy: [{ createdAt: "asc" }, { id: "asc" }],
      take: EVENT_PAGE,
    });
    for (const { cardId, boardSlug } of page) if (cardId && boardSlug && boards.has(boardSlug)) ids.add(cardId);
    const last = page[EVENT_PAGE - 1];
    if (!last) return [...ids];
    after = last;
  }
}

function byCard<Row extends { id: number; cardId: string | null }>(rows: Row[]): Map<string | null, Row[]> {
  const groups = new Map<string | null, Row[]>();
  for (const row of rows.sort((a, b) => a.id - b.id)) {
    const group = groups.get(row.cardId);
    if (group) group.push(row);
    else groups.set(row.cardId, [row]);
  }
  return groups;
}
