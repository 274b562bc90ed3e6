import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { read } from "@/components/data/api";
import { cardsIn, extendCell, type Snapshot } from "@/components/data/live/board-cache";
import { useData } from "@/components/data/provider";
import { type Cell, COLUMN_PAGE, type SnapshotInput } from "@/lib/model/board-view";
import type { CardFace } from "@/lib/model/views/card";
import { useMovesStore } from "./moves";

export interface CellCards extends Cell {
  cards: CardFace[];
  /** The true count, of which `cards` may be only the top. */
  count: number;
}

/** Loads the next page of a cell: when asked, and by itself while `wanted`. */
export function useCellLoader(
  input: SnapshotInput,
  { status, lane, cards, count }: CellCards,
  wanted: boolean,
): UseMutationResult<void, Error, void> {
  const { cache, stream } = useData();
  const store = useMovesStore();
  const loader = useMutation({
    networkMode: "always",
    async mutationFn() {
      const key = ["boards.snapshot", input];
      const snapshot = cache.getQueryData<Snapshot>(key);
      if (!snapshot) return;
      const { cursor } = stream;
      const { group: _group, ...filter } = input;
      const anchor = cardsIn(snapshot.cards, { status, lane }).at(-1);
      const page = await read("boards.column", {
        ...filter,
        assignee: lane ?? filter.assignee,
        status,
        from: anchor?.id,
        limit: anchor ? 2 * COLUMN_PAGE + 1 : COLUMN_PAGE,
      });
      cache.setQueryData<Snapshot>(key, (old) => old && extendCell(old, { status, lane }, page, anchor));
      // The person has scrolled here, so the page must not wait for their pointer to rest.
      store.noteAct();
      stream.owe(cursor);
      stream.catchUp();
    },
  });
  const { mutate, isPending } = loader;
  // A count can be ahead of the cards for a moment, so each state of the cell is tried once.
  const state = JSON.stringify([input, count, cards.length, cards.at(-1)?.id, cards.at(-1)?.priority]);
  const tried = useRef("");
  const due = wanted && cards.length < count;
  useEffect(() => {
    if (!due) tried.current = "";
    if (!due || isPending || tried.current === state) return;
    tried.current = state;
    mutate();
  }, [due, isPending, state, mutate]);
  return loader;
}
