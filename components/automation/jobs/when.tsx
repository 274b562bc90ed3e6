import type { ReactNode } from "react";
import { useTimed } from "@/components/data/live/clock";
import { formatAge } from "@/lib/model/format";

const PARTS = {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
} as const;

/** A time on the clocks of a job's zone. Joined by hand, since the server and the browser punctuate differently. */
export function When({ at, zone }: { at: number; zone: string }): ReactNode {
  const date = new Date(at * 1000);
  const parts = new Intl.DateTimeFormat("en-US", { ...PARTS, timeZone: zone }).formatToParts(date);
  const { weekday, day, month, year, hour, minute } = Object.fromEntries(parts.map(({ type, value }) => [type, value]));
  return (
    <time dateTime={date.toISOString()} title={zone} className="whitespace-nowrap tabular-nums">
      {`${weekday} ${day} ${month} ${year}, ${hour}:${minute}`}
    </time>
  );
}

export function Until({ at }: { at: number }): ReactNode {
  return useTimed((now) => (at <= now ? "due now" : `in ${formatAge(at - now)}`));
}

export function NextRuns({ runs, zone }: { runs: number[]; zone: string }): ReactNode {
  return (
    <ol aria-label="Next runs" className="mt-1 text-muted text-xs/5">
      {runs.map((at) => (
        <li key={at}>
          <When at={at} zone={zone} />
        </li>
      ))}
    </ol>
  );
}
