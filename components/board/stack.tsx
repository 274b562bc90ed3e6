import clsx from "clsx";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { LANE_PAGE, type SnapshotInput } from "@/lib/model/board-view";
import { BoardCard } from "./board-card";
import { type CellCards, useCellLoader } from "./use-cell-loader";
import { useWindow } from "./use-window";

const IN_COLUMN = { row: 122, firstScreen: 700, overscan: 2 };
const IN_LANE = { row: 122, firstScreen: 360, overscan: 1 };
/** How near the last loaded card may come before the next page is asked for. */
const LOAD_AHEAD = 8;

/** The cards of one cell, loaded and rendered as they are scrolled to. */
export function Stack({ input, cell }: { input: SnapshotInput; cell: CellCards }): ReactNode {
  const { cards, count, lane } = cell;
  const { scroller, items, padding, measure } = useWindow(cards, lane === undefined ? IN_COLUMN : IN_LANE);
  const reached = items.at(-1)?.index ?? 0;
  const ahead = cards.length > LANE_PAGE || lane === undefined ? LOAD_AHEAD : 1;
  const loader = useCellLoader(input, cell, reached >= cards.length - ahead);
  return (
    <div
      ref={scroller}
      data-stack={cell.status}
      className={clsx(
        "relative min-h-0 scroll-py-12 overflow-y-auto px-1.5 pt-1.5 [overflow-anchor:none]",
        lane === undefined ? "-mt-1.5 max-md:max-h-[65dvh] md:flex-1" : "max-h-96",
      )}
    >
      <ul style={padding}>
        {items.map(({ index, key }) => {
          const card = cards[index];
          return (
            <li
              key={key}
              ref={measure}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={count}
              className="pb-1.5"
            >
              {card && <BoardCard card={card} look="face" />}
            </li>
          );
        })}
      </ul>
      {cards.length < count && <More loader={loader} rest={count - cards.length} className="mb-1.5 w-full" />}
    </div>
  );
}

interface MoreProps {
  loader: ReturnType<typeof useCellLoader>;
  rest: number;
  className?: string;
}

export function More({ loader, rest, className }: MoreProps): ReactNode {
  return (
    <>
      {loader.error && (
        <p role="alert" className="px-2 py-1 text-danger text-xs">
          {loader.error.message}
        </p>
      )}
      <Button
        look="quiet"
        className={className}
        busy={loader.isPending}
        onClick={() => loader.isPending || loader.mutate()}
      >
        {loader.isPending ? "Loading…" : `Show more (${rest.toLocaleString("en")})`}
      </Button>
    </>
  );
}
