import { useVirtualizer, type VirtualItem } from "@tanstack/react-virtual";
import { type CSSProperties, type RefObject, useCallback, useRef } from "react";

interface Windowed {
  scroller: RefObject<HTMLDivElement | null>;
  items: VirtualItem[];
  /** Stands in for the rows that are not rendered. */
  padding: CSSProperties;
  measure: (element: Element | null) => void;
}

export interface Sizes {
  row: number;
  /** The height that the server renders for: it does not know the screen. */
  firstScreen: number;
  overscan: number;
}

/** Renders only the rows near the screen. They stay in normal flow, so the server's render needs no measuring. */
export function useWindow(rows: readonly { id: string }[], { row, firstScreen, overscan }: Sizes): Windowed {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => row,
    getItemKey: useCallback((index: number) => rows[index]?.id ?? index, [rows]),
    initialRect: { width: 0, height: firstScreen },
    overscan,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();
  const padding = {
    paddingTop: items[0]?.start ?? 0,
    paddingBottom: virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0),
  };
  return { scroller, items, padding, measure: virtualizer.measureElement };
}
