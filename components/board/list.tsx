import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { cellKey } from "@/components/data/live/board-cache";
import { useInteractive } from "@/components/ui/button";
import { STATUS_LOOKS, StatusIcon } from "@/components/ui/status";
import { LANE_PAGE, type SnapshotInput } from "@/lib/model/board-view";
import type { Status } from "@/lib/model/statuses";
import type { CardFace } from "@/lib/model/views/card";
import { BoardCard } from "./board-card";
import { laneLabel, startsFolded, useDropCell, useFolds } from "./cells";
import type { LayoutProps } from "./columns";
import { useShownCards } from "./moves";
import { More } from "./stack";
import { type CellCards, useCellLoader } from "./use-cell-loader";
import { useWindow } from "./use-window";

const SIZES = { row: 37, firstScreen: 700, overscan: 6 };

/** What needs a person comes first, so that a long queue does not bury it. */
const ORDER: Status[] = ["review", "blocked", "running", "ready", "scheduled", "todo", "triage", "done", "archived"];

type Line = { id: string; cell: CellCards } & (
  | { kind: "head"; folded: boolean }
  | { kind: "card"; card: CardFace }
  | { kind: "more"; last: boolean }
);

/** The board as one list, in groups by status, and by lane if asked. */
export function List({ input, rows, counts }: LayoutProps): ReactNode {
  const [choices, fold] = useFolds();
  const lines = useMemo(() => {
    const cells = rows.flatMap((row) =>
      ORDER.flatMap((status) => row.cells.filter((cell) => cell.status === status && cell.count > 0)),
    );
    const isFolded = (cell: CellCards): boolean => choices[cellKey(cell)] ?? startsFolded(cell.status, counts, input);
    const lastOpen = cells.findLast((cell) => !isFolded(cell));
    return cells.flatMap((cell): Line[] => {
      const head: Line = { id: cellKey(cell), cell, kind: "head", folded: isFolded(cell) };
      if (head.folded) return [head];
      const cards = cell.cards.map((card): Line => ({ id: card.id, cell, kind: "card", card }));
      const more: Line = { id: `${head.id} more`, cell, kind: "more", last: cell === lastOpen };
      return cell.cards.length < cell.count ? [head, ...cards, more] : [head, ...cards];
    });
  }, [rows, choices, counts, input]);
  useShownCards(useMemo(() => lines.flatMap((line) => (line.kind === "card" ? line.card : [])), [lines]));
  const { scroller, items, padding, measure } = useWindow(lines, SIZES);
  return (
    <div
      ref={scroller}
      data-stack="list"
      className="relative min-h-0 flex-1 scroll-py-12 overflow-y-auto border-t [overflow-anchor:none]"
    >
      <ul aria-label="Cards" style={padding}>
        {items.map(({ index, key }) => {
          const line = lines[index];
          return (
            <li key={key} ref={measure} data-index={index} className="border-b bg-surface">
              {line?.kind === "head" && <GroupHead cell={line.cell} folded={line.folded} onFold={fold} />}
              {line?.kind === "card" && <CardRow card={line.card} cell={line.cell} />}
              {line?.kind === "more" && <Rest input={input} cell={line.cell} last={line.last} />}
            </li>
          );
        })}
      </ul>
    </div>
  );
}

function CardRow({ card, cell }: { card: CardFace; cell: CellCards }): ReactNode {
  const drop = useDropCell(cell);
  return (
    <div ref={drop.ref} className={drop.className}>
      <BoardCard card={card} look="row" />
    </div>
  );
}

interface GroupHeadProps {
  cell: CellCards;
  folded: boolean;
  onFold: (key: string, folded: boolean) => void;
}

function GroupHead({ cell, folded, onFold }: GroupHeadProps): ReactNode {
  const interactive = useInteractive();
  const drop = useDropCell(cell);
  return (
    <h2 ref={drop.ref} className={clsx("bg-sunken", drop.className)}>
      <button
        type="button"
        aria-expanded={!folded}
        disabled={!interactive}
        onClick={() => onFold(cellKey(cell), !folded)}
        className="flex h-9 w-full items-center gap-1.5 px-4 font-medium -outline-offset-2"
      >
        <ChevronRight className={clsx("size-3.5 shrink-0 text-muted", !folded && "rotate-90")} />
        {cell.lane !== undefined && <bdi className="me-1.5 truncate">{laneLabel(cell.lane)}</bdi>}{" "}
        <StatusIcon status={cell.status} />
        {STATUS_LOOKS[cell.status].label}{" "}
        <span className="font-normal text-muted tabular-nums">{cell.count.toLocaleString("en")}</span>
      </button>
    </h2>
  );
}

/** Only the last group grows as it is scrolled: any other would keep pushing the next one out of reach. */
function Rest({ input, cell, last }: { input: SnapshotInput; cell: CellCards; last: boolean }): ReactNode {
  const loader = useCellLoader(input, cell, last || cell.cards.length < LANE_PAGE);
  return (
    <div className="px-7 py-1">
      <More loader={loader} rest={cell.count - cell.cards.length} />
    </div>
  );
}
