import { STATUSES, type Status } from "@/lib/model/statuses";
import type { CardFace } from "@/lib/model/views/card";
import type { StatusCounts } from "@/lib/model/views/fleet";
import type { Output } from "@/lib/operations/types";

export type Snapshot = Output<"boards.snapshot">;

export const COLUMN_PAGE = 50;

/** Each column of the result is the top of the true column, with no card missing from its middle. */
export function patchBoard(snapshot: Snapshot, faces: CardFace[], counts: StatusCounts): Snapshot {
  const touched = new Set(faces.map((face) => face.id));
  const cards = STATUSES.flatMap((status) => {
    const before = snapshot.cards.filter((card) => card.status === status);
    const arrivals = faces.filter((face) => face.status === status && !face.hidden);
    const column = [...before.filter((card) => !touched.has(card.id)), ...arrivals].sort(inColumnOrder);
    const last = before.at(-1);
    // Past the last card that was loaded, there may be others that come first.
    const known =
      column.length >= (counts[status] ?? 0) ? column : column.filter((card) => last && inColumnOrder(card, last) <= 0);
    return known.slice(0, Math.ceil(Math.max(1, before.length) / COLUMN_PAGE) * COLUMN_PAGE);
  });
  return { ...snapshot, board: { ...snapshot.board, counts }, cards };
}

export function replaceColumn(snapshot: Snapshot, status: Status, faces: CardFace[]): Snapshot {
  const column = new Map(faces.map((face) => [face.id, face]));
  const others = snapshot.cards.filter((card) => card.status !== status && !column.has(card.id));
  return { ...snapshot, cards: [...others, ...column.values()] };
}

/** The server's order: finished cards newest first, the others as they would be claimed. */
function inColumnOrder(a: CardFace, b: CardFace): number {
  if (a.status === "done" || a.status === "archived") return b.status_since - a.status_since || b.seq - a.seq;
  return b.priority - a.priority || a.seq - b.seq;
}
