import type { Input } from "@/lib/api/operations/types";
import { DAY_SECONDS, parseDay } from "@/lib/model/time";

export const RUN_PARAMS = ["board", "lane", "outcome", "from", "to", "before"] as const;

/** Run history's filters, as its address has them. */
export type RunFilter = Partial<Record<(typeof RUN_PARAMS)[number], string>>;

export const RUNS_PER_PAGE = 50;

export function runsInput({ board, lane, outcome, from = "", to = "", before }: RunFilter): Input<"runs.list"> {
  const lastDay = parseDay(to);
  return {
    board,
    lane,
    outcome: outcome as Input<"runs.list">["outcome"],
    since: parseDay(from) ?? undefined,
    until: lastDay === null ? undefined : lastDay + DAY_SECONDS,
    before: before === undefined ? undefined : Number(before),
    limit: RUNS_PER_PAGE,
  };
}

export function runsPath(filter: RunFilter): string {
  const query = new URLSearchParams(Object.entries(filter).filter(([, value]) => value)).toString();
  return query ? `/runs?${query}` : "/runs";
}
