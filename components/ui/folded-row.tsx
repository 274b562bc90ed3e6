import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";

interface FoldedRowProps {
  summary: ReactNode;
  startsOpen?: boolean;
  /** Drawn only while the row is open. */
  children: ReactNode;
}

/** One of `Rows`, which opens to show more. */
export function FoldedRow({ summary, startsOpen = false, children }: FoldedRowProps): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  const row = useRef<HTMLDetailsElement>(null);
  // A row that was pressed before the page's scripts ran told nobody.
  useEffect(() => setOpen(Boolean(row.current?.open)), []);
  return (
    <li>
      <details open={open} ref={row} onToggle={(event) => setOpen(event.currentTarget.open)} className="group/row">
        <summary className="flex items-center gap-2 px-3.5 py-2.5 -outline-offset-2 hover:bg-sunken [&::-webkit-details-marker]:hidden">
          <ChevronRight className="size-3.5 shrink-0 text-muted group-open/row:rotate-90" />
          {summary}
        </summary>
        {open && <div className="flex flex-col gap-2 px-3.5 pt-1 pb-3.5 md:ps-9">{children}</div>}
      </details>
    </li>
  );
}
