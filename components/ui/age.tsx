import type { ReactNode } from "react";
import { useTimed } from "@/components/data/live/clock";
import { formatAge } from "@/lib/model/format";

/** How long ago a time was. `bare` leaves out the word "ago". */
export function Age({ of, bare }: { of: number; bare?: boolean }): ReactNode {
  const text = useTimed((now) => {
    if (now - of < 60) return bare ? "now" : "just now";
    return formatAge(now - of) + (bare ? "" : " ago");
  });
  const date = new Date(of * 1000);
  return (
    <time
      dateTime={date.toISOString()}
      className="shrink-0 whitespace-nowrap text-muted text-xs tabular-nums"
      // The server does not know the reader's time zone.
      onPointerEnter={(event) => event.currentTarget.setAttribute("title", date.toLocaleString())}
    >
      {text}
    </time>
  );
}
