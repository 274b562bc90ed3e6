import { useState } from "react";
import { byCell, cellKey, type Snapshot } from "@/components/data/live/board-cache";
import { type BoardFilter, type Cell, laneOf, NOBODY } from "@/lib/model/board-view";
import { STATUSES, type Status } from "@/lib/model/statuses";
import type { StatusCounts } from "@/lib/model/views/fleet";
import { useDropColumn } from "./moves";
import type { CellCards } from "./use-cell-loader";

export interface Row {
  /** Undefined for the one row of a board that is not grouped. */
  lane?: string;
  cells: CellCards[];
}

/** `shown` is `stored` with the moves that the server has not yet confirmed. */
export function rowsOf(shown: Snapshot, stored: Snapshot): Row[] {
  const grouped = stored.lanes !== undefined;
  const cells = byCell(shown.cards, grouped);
  const before = grouped ? byCell(stored.cards, true) : cells;
  const lanes: { name?: string; counts: StatusCounts }[] = stored.lanes ?? [{ counts: shown.board.counts }];
  const added = grouped ? shown.cards.map(laneOf).filter((name) => !lanes.some((lane) => lane.name === name)) : [];
  return [...lanes, ...[...new Set(added)].map((name) => ({ name, counts: {} as StatusCounts }))].map((lane) => ({
    lane: lane.name,
    cells: STATUSES.map((status) => {
      const key = cellKey({ status, lane: lane.name });
      const cards = cells.get(key) ?? [];
      const count = (lane.counts[status] ?? 0) + cards.length - (before.get(key)?.length ?? 0);
      return { status, lane: lane.name, cards, count };
    }),
  }));
}

export function isSameCell(a: CellCards, b: CellCards): boolean {
  return a.count === b.count && a.cards.length === b.cards.length && a.cards.every((card, n) => card === b.cards[n]);
}

export function useDropCell({ status, lane }: Cell): ReturnType<typeof useDropColumn> {
  return useDropColumn(status, lane === NOBODY ? null : lane);
}

export function laneLabel(lane: string): string {
  return lane === NOBODY ? "Unassigned" : lane;
}

/** Finished work starts folded, unless there is nothing else, or it is what a search found. */
export function startsFolded(status: Status, counts: StatusCounts, filter: BoardFilter): boolean {
  const searching = filter.q !== undefined || filter.unlanded === true;
  if (status === "archived") return !searching || STATUSES.some((other) => other !== status && counts[other]);
  return status === "done" && !searching && STATUSES.find((other) => counts[other]) !== "done";
}

/** What the user has folded or opened, by key, over what starts that way. */
export function useFolds(): [Record<string, boolean | undefined>, (key: string, folded: boolean) => void] {
  const [choices, setChoices] = useState<Record<string, boolean | undefined>>({});
  const [fold] = useState(() => (key: string, folded: boolean) => setChoices((old) => ({ ...old, [key]: folded })));
  return [choices, fold];
}
