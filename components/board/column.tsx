import clsx from "clsx";
import { ChevronsRightLeft } from "lucide-react";
import { memo, type ReactNode } from "react";
import { useInteractive } from "@/components/ui/button";
import { STATUS_LOOKS, StatusIcon } from "@/components/ui/status";
import type { SnapshotInput } from "@/lib/model/board-view";
import type { Status } from "@/lib/model/statuses";
import { isSameCell, useDropCell } from "./cells";
import { Stack } from "./stack";
import type { CellCards } from "./use-cell-loader";

interface ColumnProps {
  input: SnapshotInput;
  cell: CellCards;
  folded: boolean;
  onFold: (status: Status, folded: boolean) => void;
}

/** A phone stacks the columns, with what needs a person first. */
const PHONE_ORDER: Partial<Record<Status, string>> = {
  review: "max-md:-order-3",
  blocked: "max-md:-order-2",
  running: "max-md:-order-1",
};

/** Seven open columns fit 1366 px, so Blocked and Review never leave the screen. */
export function columnWidth(folded: boolean): string {
  return folded ? "md:w-8 md:shrink-0" : "md:min-w-42 md:max-w-96 md:flex-1 md:basis-0";
}

/** A whole column, or one lane's part of it, whose heading is then above all lanes. */
export const Column = memo(
  function Column({ input, cell, folded, onFold }: ColumnProps): ReactNode {
    const { status, lane, count } = cell;
    const { label } = STATUS_LOOKS[status];
    const drop = useDropCell(cell);
    return (
      <section
        ref={drop.ref}
        role={lane === undefined ? undefined : "group"}
        aria-label={label}
        className={clsx(
          "flex flex-col rounded-lg bg-sunken max-md:shrink-0",
          columnWidth(folded),
          count === 0 && "max-md:hidden",
          lane !== undefined && "md:min-h-14",
          PHONE_ORDER[status],
          drop.className,
        )}
      >
        <div className={clsx("flex", folded && "flex-1", lane !== undefined && "md:hidden")}>
          <ColumnHead {...{ status, count, folded, onFold }} upright={folded} />
        </div>
        {lane !== undefined && folded && count > 0 && (
          <span className="pt-2 text-center text-muted text-xs tabular-nums max-md:hidden">{brief(count)}</span>
        )}
        {!folded && count > 0 && <Stack input={input} cell={cell} />}
      </section>
    );
  },
  (a, b) => a.input === b.input && a.folded === b.folded && isSameCell(a.cell, b.cell),
);

interface HeadProps extends Pick<ColumnProps, "folded" | "onFold"> {
  status: Status;
  count: number;
  /** Folded, it runs down the column. Otherwise a folded one is only its icon. */
  upright: boolean;
}

export function ColumnHead({ status, count, folded, onFold, upright }: HeadProps): ReactNode {
  const interactive = useInteractive();
  const { label } = STATUS_LOOKS[status];
  const iconOnly = folded && !upright;
  return (
    <h2 className="flex min-w-0 flex-1">
      <button
        type="button"
        aria-expanded={!folded}
        title={iconOnly ? label : undefined}
        disabled={count === 0 || !interactive}
        onClick={() => onFold(status, !folded)}
        className={clsx(
          "group flex flex-1 items-center gap-1.5 rounded-lg p-2.5 font-medium -outline-offset-2",
          folded && "enabled:hover:bg-hover md:min-w-0",
          upright && "md:px-3.25 md:py-0 md:[writing-mode:vertical-rl]",
          iconOnly && "justify-center px-0",
          count === 0 && "text-muted [&>svg]:text-muted",
        )}
      >
        <StatusIcon status={status} />
        <span className={clsx(iconOnly && "sr-only")}>
          {label} <span className="ms-0.5 font-normal text-muted tabular-nums">{count.toLocaleString("en")}</span>
        </span>
        {!folded && <ChevronsRightLeft className="ms-auto size-3.5 text-muted opacity-0 group-hover:opacity-100" />}
      </button>
    </h2>
  );
}

function brief(count: number): string {
  return count.toLocaleString("en", { notation: "compact", maximumFractionDigits: 0 });
}
