import type { Output } from "@/lib/api/operations/types";
import { type Cell, COLUMN_PAGE, laneOf } from "@/lib/model/board-view";
import { STATUSES } from "@/lib/model/statuses";
import type { CardFace } from "@/lib/model/views/card";

export type Snapshot = Output<"boards.snapshot">;

export interface Patch extends Output<"boards.matches"> {
  /** Every card that changed. Those that are not among `cards` have left the view. */
  ids: string[];
}

/** Each cell of the result is the top of the true one, with no card missing from its middle. */
export function patchBoard(snapshot: Snapshot, { ids, cards: faces, counts, lanes, capped }: Patch): Snapshot {
  const touched = new Set(ids);
  const had = byCell(snapshot.cards, lanes !== undefined);
  const arrived = byCell(
    faces.filter((face) => !face.hidden),
    lanes !== undefined,
  );
  const cards = (lanes ?? [{ name: undefined, counts }]).flatMap((row) =>
    STATUSES.flatMap((status) => {
      const key = cellKey({ status, lane: row.name });
      const before = had.get(key) ?? [];
      const cell = [...before.filter((card) => !touched.has(card.id)), ...(arrived.get(key) ?? [])].sort(inColumnOrder);
      const last = before.at(-1);
      // Past the last card that was loaded, there may be others that come first.
      const known =
        cell.length >= (row.counts[status] ?? 0) ? cell : cell.filter((card) => last && inColumnOrder(card, last) <= 0);
      return known.slice(0, Math.ceil(Math.max(1, before.length) / COLUMN_PAGE) * COLUMN_PAGE);
    }),
  );
  return { ...snapshot, board: { ...snapshot.board, counts }, cards, lanes, capped };
}

/**
 * Adds a page that starts at `anchor`, or at the top without one. If the anchor has moved since, cards might be
 * missing between the two, so the page is left out.
 */
export function extendCell(snapshot: Snapshot, cell: Cell, page: CardFace[], anchor?: CardFace): Snapshot {
  const own = cardsIn(snapshot.cards, cell);
  const joint = anchor ? own.findIndex((card) => isAt(card, anchor)) : 0;
  if (joint < 0 || (anchor && !isAt(page[0], anchor))) return snapshot;
  const paged = new Set(page.map((card) => card.id));
  const replaced = new Set(own.slice(joint));
  const kept = snapshot.cards.filter((card) => !paged.has(card.id) && !replaced.has(card));
  return { ...snapshot, cards: [...kept, ...page] };
}

export function cardsIn(cards: CardFace[], { status, lane }: Cell): CardFace[] {
  return cards.filter((card) => card.status === status && (lane === undefined || laneOf(card) === lane));
}

export function cellKey({ status, lane = "" }: Cell): string {
  return `${status} ${lane}`;
}

export function byCell(cards: CardFace[], grouped: boolean): Map<string, CardFace[]> {
  const cells = new Map<string, CardFace[]>();
  for (const card of cards) {
    const key = cellKey({ status: card.status, lane: grouped ? laneOf(card) : undefined });
    const cell = cells.get(key);
    if (cell) cell.push(card);
    else cells.set(key, [card]);
  }
  return cells;
}

function isAt(card: CardFace | undefined, anchor: CardFace): boolean {
  return card?.id === anchor.id && inColumnOrder(card, anchor) === 0;
}

/** The server's order: finished cards newest first, the others as they would be claimed. */
function inColumnOrder(a: CardFace, b: CardFace): number {
  if (a.status === "done" || a.status === "archived") return b.status_since - a.status_since || b.seq - a.seq;
  return b.priority - a.priority || a.seq - b.seq;
}
