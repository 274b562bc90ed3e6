import type { Input } from "@/lib/api/operations/types";
import { instantsOf } from "@/lib/model/schedules/zones";
import { DAY_SECONDS, parseDay } from "@/lib/model/time";

export const RUN_PARAMS = ["board", "lane", "outcome", "from", "to", "zone", "before"] as const;

/** Run history's filters, as its address has them. Its days are those of `zone`, or else of UTC. */
export type RunFilter = Partial<Record<(typeof RUN_PARAMS)[number], string>>;

export const RUNS_PER_PAGE = 50;

export function runsInput({ board, lane, outcome, from = "", to = "", zone, before }: RunFilter): Input<"runs.list"> {
  const startOf = (text: string, daysLater = 0): number | undefined => {
    const day = parseDay(text);
    return day === null ? undefined : instantsOf(zone || "UTC", (day + daysLater * DAY_SECONDS) * 1000)[0] / 1000;
  };
  return {
    board,
    lane,
    outcome: outcome as Input<"runs.list">["outcome"],
    since: startOf(from),
    until: startOf(to, 1),
    before: before === undefined ? undefined : Number(before),
    limit: RUNS_PER_PAGE,
  };
}

export function runsPath(filter: RunFilter): string {
  const query = new URLSearchParams(Object.entries(filter).filter(([, value]) => value)).toString();
  return query ? `/runs?${query}` : "/runs";
}
