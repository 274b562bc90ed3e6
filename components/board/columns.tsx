import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, useInteractive } from "@/components/ui/button";
import { LANES_AT_FIRST, type SnapshotInput } from "@/lib/model/board-view";
import { STATUSES, type Status } from "@/lib/model/statuses";
import type { StatusCounts } from "@/lib/model/views/fleet";
import { laneLabel, type Row, startsFolded, useFolds } from "./cells";
import { Column, ColumnHead, columnWidth } from "./column";
import { useShownCards } from "./moves";

export interface LayoutProps {
  input: SnapshotInput;
  rows: Row[];
  counts: StatusCounts;
}

/** The board as columns: one row of them, or a swimlane for each assignee. */
export function Columns({ input, rows, counts }: LayoutProps): ReactNode {
  const [choices, fold] = useFolds();
  const [lanesShown, setLanesShown] = useState(LANES_AT_FIRST);
  const isFolded = (status: Status): boolean =>
    !counts[status] || (choices[status] ?? startsFolded(status, counts, input));
  const [closedLanes, closeLane] = useFolds();
  const openRows = rows.slice(0, lanesShown).filter(({ lane }) => lane === undefined || closedLanes[lane] !== true);
  useShownCards(openRows.flatMap((row) => row.cells.flatMap((cell) => (isFolded(cell.status) ? [] : cell.cards))));
  const columnsOf = (row: Row): ReactNode =>
    row.cells.map((cell) => (
      <Column key={cell.status} input={input} cell={cell} folded={isFolded(cell.status)} onFold={fold} />
    ));

  if (rows[0] && rows[0].lane === undefined) {
    return (
      <div className="relative flex min-h-0 flex-1 gap-1.5 overflow-auto px-3 pb-3 max-md:flex-col">
        {columnsOf(rows[0])}
      </div>
    );
  }
  return (
    <div className="relative min-h-0 flex-1 scroll-pt-12 overflow-auto px-3 pb-3">
      <div className="sticky top-0 z-10 flex gap-1.5 bg-canvas max-md:hidden">
        {STATUSES.map((status) => (
          <div key={status} className={clsx("flex", columnWidth(isFolded(status)))}>
            <ColumnHead
              status={status}
              count={counts[status] ?? 0}
              folded={isFolded(status)}
              onFold={fold}
              upright={false}
            />
          </div>
        ))}
      </div>
      {rows.slice(0, lanesShown).map((row) => (
        <Swimlane key={row.lane} row={row} open={openRows.includes(row)} onFold={closeLane}>
          {columnsOf(row)}
        </Swimlane>
      ))}
      {rows.length > lanesShown && (
        <Button look="quiet" className="mt-2" onClick={() => setLanesShown(lanesShown + LANES_AT_FIRST)}>
          Show more lanes ({rows.length - lanesShown})
        </Button>
      )}
    </div>
  );
}

interface SwimlaneProps {
  row: Row;
  open: boolean;
  onFold(lane: string, folded: boolean): void;
  children: ReactNode;
}

function Swimlane({ row, open, onFold, children }: SwimlaneProps): ReactNode {
  const interactive = useInteractive();
  const label = laneLabel(row.lane ?? "");
  const total = row.cells.reduce((sum, cell) => sum + cell.count, 0);
  return (
    <section aria-label={label} className="pb-1.5">
      <h2>
        <button
          type="button"
          aria-expanded={open}
          disabled={!interactive}
          onClick={() => onFold(row.lane ?? "", open)}
          className="flex h-8 max-w-full items-center gap-1.5 rounded-md px-2 font-medium -outline-offset-2 hover:bg-hover"
        >
          <ChevronRight className={clsx("size-3.5 shrink-0 text-muted", open && "rotate-90")} />
          <bdi className="truncate">{label}</bdi>{" "}
          <span className="font-normal text-muted tabular-nums">{total.toLocaleString("en")}</span>
        </button>
      </h2>
      {open && <div className="flex gap-1.5 max-md:flex-col">{children}</div>}
    </section>
  );
}
