import clsx from "clsx";
import type { ReactNode } from "react";
import { StatusLabel } from "@/components/ui/status";
import { STATUSES, type Status } from "@/lib/model/statuses";
import { useDropColumn } from "./drop-column";

/** A phone and the list show only some of the columns, so while a card is held, all of them are offered here. */
export function DropTray(): ReactNode {
  return (
    <section
      aria-label="Drop on a column"
      className="fixed inset-x-0 bottom-0 z-30 grid grid-cols-3 gap-1.5 border-t bg-surface p-2 shadow-2xl md:grid-cols-9 md:[body:not(:has([data-stack=list]))_&]:hidden"
    >
      {STATUSES.map((status) => (
        <TrayColumn key={status} status={status} />
      ))}
    </section>
  );
}

function TrayColumn({ status }: { status: Status }): ReactNode {
  const { ref, className } = useDropColumn(status, undefined, true);
  return (
    <div ref={ref} className={clsx("grid h-14 place-items-center rounded-lg bg-sunken", className)}>
      <StatusLabel status={status} />
    </div>
  );
}
