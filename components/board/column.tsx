import clsx from "clsx";
import { ChevronsRightLeft } from "lucide-react";
import { type ReactNode, useState } from "react";
import { COLUMN_PAGE } from "@/components/live/board-cache";
import { Button, useInteractive } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { STATUS_LOOKS, StatusIcon } from "@/components/ui/status";
import type { Status } from "@/lib/model/statuses";
import type { CardFace } from "@/lib/model/views/card";
import { Face } from "./face";
import { useColumnLoader } from "./use-column-loader";

interface ColumnProps {
  board: string;
  status: Status;
  cards: CardFace[];
  /** The true count, of which `cards` may be only the top. */
  count: number;
  startsFolded: boolean;
}

/** A phone stacks the columns, with what needs a person first. */
const PHONE_ORDER: Partial<Record<Status, string>> = {
  review: "max-md:-order-3",
  blocked: "max-md:-order-2",
  running: "max-md:-order-1",
};

export function Column({ startsFolded, ...column }: ColumnProps): ReactNode {
  const { status, count } = column;
  const [choice, setChoice] = useState<boolean>();
  const interactive = useInteractive();
  const folded = count === 0 || (choice ?? startsFolded);
  const { label } = STATUS_LOOKS[status];
  return (
    <section
      aria-label={label}
      className={clsx(
        "flex flex-col rounded-lg bg-sunken max-md:shrink-0",
        // Seven open columns fit 1366 px, so Blocked and Review never leave the screen.
        folded ? "md:w-8 md:shrink-0" : "md:min-w-42 md:max-w-96 md:flex-1",
        count === 0 && "max-md:hidden",
        PHONE_ORDER[status],
      )}
    >
      <h2 className={clsx("flex", folded && "flex-1")}>
        <button
          type="button"
          aria-expanded={!folded}
          disabled={count === 0 || !interactive}
          onClick={() => setChoice(!folded)}
          className={clsx(
            "group flex flex-1 items-center gap-1.5 rounded-lg p-2.5 font-medium -outline-offset-2",
            folded && "enabled:hover:bg-hover md:min-w-0 md:px-3.25 md:py-0 md:[writing-mode:vertical-rl]",
            count === 0 && "text-muted [&>svg]:text-muted",
          )}
        >
          <StatusIcon status={status} />
          {label} <span className="font-normal text-muted tabular-nums">{count.toLocaleString("en")}</span>
          {!folded && <ChevronsRightLeft className="ms-auto size-3.5 text-muted opacity-0 group-hover:opacity-100" />}
        </button>
      </h2>
      {!folded && <ColumnCards {...column} />}
    </section>
  );
}

function ColumnCards({ board, status, cards, count }: Omit<ColumnProps, "startsFolded">): ReactNode {
  const loader = useColumnLoader(board, status, cards.length, count);
  const rest = count - cards.length;
  return (
    <div className="relative flex min-h-0 flex-col gap-1.5 px-1.5 pb-1.5 md:overflow-y-auto">
      <ul className="flex flex-col gap-1.5">
        {cards.map((card) => (
          <Face key={card.id} card={card} />
        ))}
      </ul>
      {loader.error && <Notice tone="danger">{loader.error.message}</Notice>}
      {rest > 0 && (
        <Button look="quiet" busy={loader.isPending} onClick={() => loader.mutate(cards.length + COLUMN_PAGE)}>
          {loader.isPending ? "Loading…" : `Show more (${rest.toLocaleString("en")})`}
        </Button>
      )}
    </div>
  );
}
