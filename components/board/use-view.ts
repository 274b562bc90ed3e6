import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { useMemo } from "react";
import { read } from "@/components/data/api";
import type { Snapshot } from "@/components/data/live/board-cache";
import { useData } from "@/components/data/provider";
import { parseView, type SnapshotInput, type ViewSettings, viewQuery } from "@/lib/model/board-view";

/** The filters and layout in the address. */
export function useView(): ViewSettings {
  const query = viewQuery(parseView(useSearchParams()));
  return useMemo(() => parseView(new URLSearchParams(query)), [query]);
}

/** Changes the address with no page load. `replace` is for steps that Back should skip, such as typing. */
export function showView(settings: ViewSettings, replace = false): void {
  const url = location.pathname + viewQuery(settings);
  if (url !== location.pathname + location.search) history[replace ? "replaceState" : "pushState"](null, "", url);
}

export function changeView(change: ViewSettings, replace = false): void {
  showView({ ...parseView(new URLSearchParams(location.search)), ...change }, replace);
}

export function clearFilters(): void {
  const { view, group } = parseView(new URLSearchParams(location.search));
  showView({ view, group });
}

/** While another filter's cards are on their way, the last stay on screen. */
export function useSnapshot(input: SnapshotInput): UseQueryResult<Snapshot> {
  const { stream } = useData();
  return useQuery({
    queryKey: ["boards.snapshot", input],
    async queryFn() {
      const snapshot = await read("boards.snapshot", input);
      stream.owe(snapshot.cursor);
      stream.catchUp();
      return snapshot;
    },
    placeholderData: keepPreviousData,
    // It compares by position, and so would copy every card below one that moved.
    structuralSharing: false,
  });
}
